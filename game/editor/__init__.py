"""What TrenchBroom needs to edit Surefoot's levels: a game configuration, entity definitions and textures."""

"""The rules of movement. The built-in modes and actions use only what the package exports, as a game's own would."""

"""Finding where a player can go, from below: by real play from the spawn."""

"""Settings: their declaration, and reading and writing config files."""

"""The demo game. Its public surface is the command line and the file formats; its modules may change."""

"""The music: scores, the instruments that play them, and a player that answers to the game. See docs/sound.md."""

"""The motor: moving one capsule through a world. It knows nothing of buttons, modes or a game's rules."""

"""Drawing a level's [[decor]]. It all moves in the vertex shader, so it costs no Python in a frame."""

"""What a game needs round a character: a fixed tick, interpolation for drawing, and a camera.

It uses only what the package exports, and none of the four layers depends on it.
"""

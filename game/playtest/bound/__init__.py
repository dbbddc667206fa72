"""Finding where a player can go, from above: a flood through the air that is generous in everything.

Whatever it doesn't reach, no player can. Whatever it does reach may still be impossible.
"""

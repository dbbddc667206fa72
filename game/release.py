"""Which release this is. Recordings and records store both numbers."""

RELEASE = "2.0.0"

MOVEMENT_RULES = 2
"""Raise it in a release in which the same input, settings and level can give another path."""

FIRST_MOVEMENT_RULES = 1
"""Those of every file that names none."""

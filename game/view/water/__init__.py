"""Water: its surface, its shores, and the light under it."""

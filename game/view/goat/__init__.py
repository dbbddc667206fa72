"""The goat: its model, its animation, and what is seen of it in first person."""

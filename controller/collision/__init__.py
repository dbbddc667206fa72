"""Collision: the world, finding what is near with Bullet, and exact queries on what was found."""

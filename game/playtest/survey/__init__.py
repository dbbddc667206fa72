"""Cutting a level into the patches where a body can stand or climb, from its geometry alone."""

"""Geometry: poses, shapes, exact closest points and the plane solver. It knows nothing of worlds or bodies."""

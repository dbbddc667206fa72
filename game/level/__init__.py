"""Levels: what they hold, and reading them from level files and 3D models."""

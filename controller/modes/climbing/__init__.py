"""Holding on to walls, and pulling up over their tops."""

"""Bots that play levels with no window, and what they report."""

"""Sound, all of it made by code."""

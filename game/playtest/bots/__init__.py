"""Bots that steer with the controls of a player."""

"""How the level's logic is seen: switches and what they work, timers, keys and teleporters."""

"""The game in its window: devices, pacing, live reloading, records and menus."""

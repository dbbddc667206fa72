"""The flat part of the picture: the HUD, the menus and the tuning panel."""

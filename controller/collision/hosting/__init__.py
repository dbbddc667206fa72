"""The bodies of a game's own `BulletWorld`, seen as solids."""

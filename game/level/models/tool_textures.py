"""The textures that mean something to a map's compiler, in a .map file or in an OBJ that TrenchBroom exported."""

from __future__ import annotations

import re
from enum import IntEnum
from typing import Any


class Tool(IntEnum):
    """What a texture makes of its face. Of a brush's faces, the highest says what the brush is."""

    SKIP = 0  # The face isn't drawn. A brush with no others is an invisible solid.
    CLIP = 1  # an invisible solid
    LADDER = 2  # an invisible solid that can be climbed
    SKY = 3
    ORDINARY = 4
    MIST = 5  # It is drawn, but isn't solid.
    WATER = 6
    SLIME = 7
    LAVA = 8
    NOTHING = 9  # It is for the compiler, the monsters or a trigger, and is neither drawn nor solid.
    ORIGIN = 10  # As that, but it marks the point that its entity turns about.


UNSEEN = (Tool.SKIP, Tool.CLIP, Tool.LADDER, Tool.NOTHING, Tool.ORIGIN)
LIQUIDS = (Tool.WATER, Tool.SLIME, Tool.LAVA)
FINISHES: dict[Tool, dict[str, Any]] = {
    Tool.LADDER: {"climbable": True},
    Tool.MIST: {"collide": False},
    Tool.WATER: {"water": True},
    Tool.SLIME: {"water": True},  # It only hurts slowly, and levels expect the player to wade through it.
    Tool.LAVA: {"deadly": True, "collide": False},
}
"""The keys of a solid that each kind of brush has."""

# Quake marks a liquid with a star, which is a hash in a file's name. Half-Life uses an exclamation mark.
_NAMES = {
    Tool.ORIGIN: r"origin",
    Tool.NOTHING: r"hint(skip)?|(aaa)?trigger|(area|cluster)portal|donotenter|(monster|weap(on)?|bot)_?clip|clip_mon",
    Tool.SKIP: r"skip|caulk|nodraw|null|bevel|[*#](water|slime|lava)skip",
    Tool.CLIP: r"(player|full)?_?clip",
    Tool.LADDER: r"ladder_?clip|clip_?ladder",
    Tool.SKY: r"sky(?!scraper|light).*",
    Tool.MIST: r"[*#]tele.*",
    Tool.LAVA: r"lava|[*#!].*lava.*",
    Tool.SLIME: r"slime|[*#!].*slime.*",
    Tool.WATER: r"water|[*#!].+",
}
_PATTERN = re.compile("|".join(f"(?P<{tool.name}>{pattern})" for tool, pattern in _NAMES.items()))


def tool_of(texture: str) -> Tool:
    """The folder doesn't count, so `special/clip` is `clip`."""
    found = _PATTERN.fullmatch(texture.lower().replace("\\", "/").rpartition("/")[2])
    return Tool[found.lastgroup] if found and found.lastgroup else Tool.ORDINARY

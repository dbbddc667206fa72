"""The textures that stand for the game's materials and tools in the editor. The game itself never reads them."""

from __future__ import annotations

from collections.abc import Iterator
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw

from ..level.finish import MATERIALS
from ..level.maps.reader import UNITS_PER_METRE
from ..view.grain import STUFFS, picture_of

_TOOLS = {
    "grid": "#a9a296",
    "clip": "#b8468c",
    "skip": "#5a7f46",
    "trigger": "#d98a2b",
    "origin": "#b5532f",
    "sky": "#4f97e0",
    "water": "#2f7fb5",
    "lava": "#d4391c",
}
_TOOL_SIDE = 2 * UNITS_PER_METRE


def pictures() -> Iterator[tuple[str, bytes]]:
    """Each one's name, and its PNG file. A pixel is one of the map's units."""
    for name in MATERIALS:
        stuff = STUFFS[name]
        pixels = (picture_of(stuff.wall)[::-1, :, :3] * 2.0 * stuff.color).clip(0, 255).astype(np.uint8)
        yield name, _png(Image.fromarray(pixels).resize((round(stuff.wall.metres * UNITS_PER_METRE),) * 2))
    for name, color in _TOOLS.items():
        picture = Image.new("RGB", (_TOOL_SIDE, _TOOL_SIDE), color)
        pen = ImageDraw.Draw(picture)
        pen.rectangle((0, 0, _TOOL_SIDE - 1, _TOOL_SIDE - 1), outline="#ffffff")
        pen.text((6, 26), name.upper(), "#ffffff")
        yield name, _png(picture)


def _png(picture: Image.Image) -> bytes:
    file = BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()

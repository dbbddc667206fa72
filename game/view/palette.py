"""The looks that mean the same in every level. Each has its own pattern as well as its own colour."""

from __future__ import annotations

from typing import NamedTuple

from ..level.model import Color, Part, color_of

CLIMBABLE = color_of("#25b3a2")
MOVING = color_of("#f7b03c")
DANGER = color_of("#e8404f")
GOLD = color_of("#ffd23f")
SECRET = color_of("#f06bff")
WHITE = color_of("#fffaf0")
INK = color_of("#2b2742")

GRID, HOLDS, CHEVRONS, STRIPES = (1.0, 0, 0, 0), (0, 1.0, 0, 0), (0, 0, 1.0, 0), (0, 0, 0, 1.0)
PLAIN = (0, 0, 0, 0)

Pattern = tuple[float, float, float, float]


class Paint(NamedTuple):
    side: Color
    top: Color  # where there is footing
    pattern: Pattern = PLAIN
    glow: float = 0.0  # the share of the colour that needs no light
    climbable: bool = False


def rgba(color: tuple[float, ...]) -> tuple[float, float, float, float]:
    """A colour with no alpha is opaque."""
    return color[0], color[1], color[2], color[3] if len(color) > 3 else 1.0


def flat_paint(color: Color, glow: float = 0.0) -> Paint:
    return Paint(color, color, PLAIN, glow)


def paint_of(part: Part) -> Paint:
    finish = part.finish
    if finish.deadly or finish.warning:
        return Paint(DANGER, DANGER, STRIPES, 0.3)
    if finish.climbable and part.motion:
        return Paint(CLIMBABLE, MOVING, (0, 1.0, 0.7, 0), 0.2, climbable=True)
    if finish.climbable:
        return Paint(CLIMBABLE, finish.top_color or CLIMBABLE, HOLDS, 0.2, climbable=True)
    if part.motion and finish.collide:
        return Paint(MOVING, MOVING, CHEVRONS, 0.15)
    return Paint(finish.color, finish.top_color or finish.color, GRID if finish.grid else PLAIN)

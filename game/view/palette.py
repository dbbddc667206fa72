"""The looks that mean the same in every level. Each has its own pattern as well as its own colour."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from controller.vec import ZERO

from ..level.finish import Color, Finish, color_of
from ..level.model import Part
from .grain import STUFFS

CLIMBABLE = color_of("#31c1b3")
MOVING = color_of("#fbb542")
DANGER = color_of("#db2849")
GOLD = color_of("#ffd23f")
SECRET = color_of("#f06bff")
WHITE = color_of("#fffaf0")
INK = color_of("#2b2742")
ICE = color_of("#a8e0f7")
ROUGH = color_of("#6f4a23")
BELT = color_of("#4b4a68")
BOUNCY = color_of("#ff5a94")
CRUMBLY = color_of("#e38a57")
SWITCH = color_of("#9468e8")
WIND = color_of("#52c7ff")
UNSEEN = color_of("#f06bff")
BOUNDS = color_of("#fff53f")

GRID, HOLDS, CHEVRONS, STRIPES = (1.0, 0, 0, 0), (0.6, 1.0, 0, 0), (0, 0, 1.0, 0), (0, 0, 0, 1.0)
PLAIN = (0, 0, 0, 0)
_NO_COLOR = Finish().color

Pattern = tuple[float, float, float, float]


class Mark(IntEnum):
    """What is printed on a surface to say how it behaves. patterns.py draws each."""

    NONE = 0
    GLINTS = 1
    GRIT = 2
    ARROWS = 3
    DOTS = 4
    CRACKS = 5
    RINGS = 6


class Paint(NamedTuple):
    side: Color
    top: Color  # where there is footing
    pattern: Pattern = PLAIN
    glow: float = 0.0  # the share of the colour that needs no light
    climbable: bool = False
    mark: Mark = Mark.NONE
    special: bool = False  # It means something, so it also shows over a model's own look.


def rgba(color: tuple[float, ...]) -> tuple[float, float, float, float]:
    """A colour with no alpha is opaque."""
    return color[0], color[1], color[2], color[3] if len(color) > 3 else 1.0


def flat_paint(color: Color, glow: float = 0.0) -> Paint:
    return Paint(color, color, PLAIN, glow)


def paint_of(part: Part, color: Color | None = None) -> Paint:
    """`color` takes the place of an ordinary part's own."""
    finish = part.looks_like or part.finish
    paint, (marked_color, mark) = _paint_by_role(part, finish), _mark_of(finish)
    if paint and (not mark or finish.deadly or finish.warning):
        return paint._replace(mark=mark, special=True)
    if mark:  # A marked solid that also moves or can be climbed has that colour on its sides.
        side = paint.side if paint and mark is not Mark.RINGS else marked_color
        return Paint(
            side, marked_color, HOLDS if finish.climbable else PLAIN, 0.2, finish.climbable, mark, special=True
        )
    color = color or (STUFFS[finish.material].color if finish.material and finish.color == _NO_COLOR else finish.color)
    return Paint(color, _top_color(finish) or color, GRID if finish.grid else PLAIN)


def _top_color(finish: Finish) -> Color | None:
    differs = finish.top_material not in ("", finish.material)
    return finish.top_color or (STUFFS[finish.top_material].color if differs else None)


def _paint_by_role(part: Part, finish: Finish) -> Paint | None:
    if finish.deadly or finish.warning:
        return Paint(DANGER, DANGER, STRIPES, 0.3)
    # What a switch moves has the switch's colour.
    moving = SWITCH if part.motion and any(layer.switch for layer in part.motion.layers()) else MOVING
    if finish.climbable and part.motion:
        return Paint(CLIMBABLE, moving, (0, 1.0, 0.7, 0), 0.2, climbable=True)
    if finish.climbable:
        return Paint(CLIMBABLE, _top_color(finish) or CLIMBABLE, HOLDS, 0.2, climbable=True)
    if part.motion and finish.collide:
        return Paint(moving, moving, CHEVRONS, 0.15)
    return None


def _mark_of(finish: Finish) -> tuple[Color, Mark]:
    """A solid that is several things shows the first of them, and takes the second's colour."""
    looks = (
        (bool(finish.switch), SWITCH, Mark.RINGS),
        (finish.crumble is not None, CRUMBLY, Mark.CRACKS),
        (finish.belt != ZERO, BELT, Mark.ARROWS),
        (finish.bounce > 0, BOUNCY, Mark.DOTS),
        (finish.friction < 1, ICE, Mark.GLINTS),
        (finish.friction > 1, ROUGH, Mark.GRIT),
    )
    found = [(color, mark) for applies, color, mark in looks if applies] or [(WHITE, Mark.NONE)]
    return found[0 if finish.switch else min(1, len(found) - 1)][0], found[0][1]

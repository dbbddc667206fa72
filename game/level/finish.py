"""What a solid is like, apart from its shape and motion, and reading that from its keys.

Each field of `Finish` is a key of a [[solid]] and a custom property of a model's object, by the same name.
"""

from __future__ import annotations

import re
from typing import Annotated, NamedTuple

from controller.vec import ZERO, Vec, vec

from ..errors import suggestion
from ..table import Table
from .schema import Declared, Palette, keys_of, read_keys
from .switches import Switch, read_switch

Color = Vec
"""Red, green and blue as on screen, from 0 to 1."""


def color_of(code: str) -> Color:
    return vec(int(code[i : i + 2], 16) / 255 for i in (1, 3, 5))


def read_color(table: Table, key: str, palette: Palette, default: Color = ZERO) -> Color:
    if key not in table:
        return default
    text = table.text(key).strip().lower()
    if re.fullmatch("#[0-9a-f]{6}", text):
        return color_of(text)
    if text not in palette:
        hint = suggestion(text, palette) if palette else ""
        table.fail(key, f'is "{text[:40]}"; it must be a colour such as "#ff8800", or a name from [palette]. {hint}')
    return palette[text]


def color_key(help: str) -> Declared:
    return Declared("color", help, reader=read_color)


MATERIALS = ("grass", "rock", "sand", "snow", "wood", "brick", "tile", "metal", "stone", "plaster", "leaves")


class Crumble(NamedTuple):
    after: Annotated[float, Declared("number", "The seconds from being stood on until it goes", 0)] = 1.0
    back: Annotated[float, Declared("number", "The seconds from then until it returns", 0)] = 3.0


def _read_crumble(table: Table, key: str, palette: Palette) -> Crumble | None:
    if isinstance(table.values[key], bool):
        return Crumble() if table.flag(key) else None
    return Crumble(**read_keys(table.table(key).allow(*Crumble._fields), keys_of(Crumble), palette))


class Finish(NamedTuple):
    """What a solid is like. Vectors are in its own axes."""

    color: Annotated[Color, color_key("Its colour")] = color_of("#cfc6b8")
    top_color: Annotated[Color | None, color_key("The colour of the faces that give footing")] = None
    climbable: Annotated[bool, Declared("flag", "The player can climb it")] = False
    deadly: Annotated[bool, Declared("flag", "Touching it kills the player")] = False
    warning: Annotated[bool, Declared("flag", "It looks deadly, but is safe to touch")] = False
    collide: Annotated[bool, Declared("flag", "It stops the body")] = True
    grid: Annotated[bool, Declared("flag", "It is drawn with grid lines")] = True
    visible: Annotated[bool, Declared("flag", "It is drawn outside the debug view")] = True
    friction: Annotated[float, Declared("number", "Scales the acceleration on it. Ice is about 0.1", 0, 100)] = 1.0
    belt: Annotated[Vec, Declared("vec", "The velocity of its surface", -1000, 1000)] = ZERO
    bounce: Annotated[float, Declared("number", "The share of a landing's speed that it gives back", 0, 1)] = 0.0
    wind: Annotated[Vec, Declared("vec", "The acceleration of a body inside it", -1000, 1000)] = ZERO
    crumble: Annotated[
        Crumble | None, Declared("table", "It goes after it is stood on", table=Crumble, reader=_read_crumble)
    ] = None
    switch: Annotated[
        Switch | None, Declared("table", "The switch that pressing it works", table=Switch, reader=read_switch)
    ] = None
    bounds: Annotated[bool, Declared("flag", "The player's feet are meant to stay inside it")] = False
    material: Annotated[str, Declared("choice", "What it is made of, in place of the grid", choices=MATERIALS)] = ""
    top_material: Annotated[str, Declared("choice", "The material of faces that give footing", choices=MATERIALS)] = ""
    water: Annotated[bool, Declared("flag", "It is water, which the player wades and swims in")] = False
    current: Annotated[Vec, Declared("vec", "The velocity of its water", -1000, 1000)] = ZERO
    kick: Annotated[bool | None, Declared("flag", "A wall kick works on it. By default, if it is visible")] = None
    grab: Annotated[bool | None, Declared("flag", "Its ledges can be caught. By default, if it is visible")] = None
    camera: Annotated[bool | None, Declared("flag", "It stops the camera. By default, if it is visible")] = None

    @property
    def underfoot(self) -> str:
        """The material that a body stands on."""
        return self.top_material or self.material

    @property
    def is_zone(self) -> bool:
        """Whether it acts on a body that is inside it."""
        return not self.collide and (self.deadly or self.bounds or self.water or self.wind != ZERO or bool(self.switch))

    def under(self, own: Finish) -> Finish:
        """This finish, with whatever `own` changes from the defaults on top."""
        base = self if own.collide else self._for_scenery()
        return Finish._make(new if new != usual else old for old, new, usual in zip(base, own, _USUAL, strict=True))

    def _for_scenery(self) -> Finish:
        """What a piece that doesn't collide inherits. The trimmings of a plate mustn't become zones that press it."""
        return self._replace(switch=None) if self.collide else self


_USUAL = Finish()
SCENERY = Finish(collide=False)
_NEED_FOOTING = ("friction", "belt", "bounce", "crumble")
_NEED_ROOM = ("bounds", "wind", "water")


def read_finish(table: Table, palette: Palette, base: Finish = _USUAL) -> Finish:
    """`base`, with the keys that the table sets."""
    values = read_keys(table, keys_of(Finish), palette)
    changed = [key for key, value in values.items() if value != getattr(_USUAL, key)]
    if key := next((key for key in _NEED_ROOM if key in changed), None):
        if values.get("collide"):
            table.fail(key, "needs a solid that the body can be inside. Set collide = false.")
        values["collide"] = False
    if values.get("bounds"):
        values["visible"] = False
    finish = (base if values.get("collide", True) else base._for_scenery())._replace(**values)
    for key in _NEED_FOOTING:
        if not finish.collide and key in changed:
            table.fail(key, "does nothing on a solid that can't be stood on. Remove it, or let the solid collide.")
    if "current" in changed and not finish.water:
        table.fail("current", "does nothing without water = true.")
    return finish

"""What a solid is like, apart from its shape and motion, and reading that from its keys.

Each field of `Finish` is a key of a [[solid]] and a custom property of a model's object, by the same name.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from controller.vec import ZERO, Vec, vec

from ..errors import suggestion
from ..table import Table

Color = Vec
"""Red, green and blue as on screen, from 0 to 1."""


def color_of(code: str) -> Color:
    return vec(int(code[i : i + 2], 16) / 255 for i in (1, 3, 5))


MATERIALS = ("grass", "rock", "sand", "snow", "wood", "brick", "tile", "metal", "stone", "plaster", "leaves")


class Crumble(NamedTuple):
    after: float = 1.0  # seconds from being stood on until it goes
    back: float = 3.0  # seconds from then until it returns


class Finish(NamedTuple):
    """What a solid is like. Vectors are in its own axes."""

    color: Color = color_of("#cfc6b8")
    top_color: Color | None = None  # of faces that give footing under the current slope limit
    climbable: bool = False
    deadly: bool = False
    warning: bool = False  # drawn as dangerous, like a press, though a touch does no harm
    collide: bool = True
    grid: bool = True
    visible: bool = True
    friction: float = 1.0
    belt: Vec = ZERO
    bounce: float = 0.0
    wind: Vec = ZERO
    crumble: Crumble | None = None
    switch: str = ""  # the one that standing on it throws
    bounds: bool = False  # The player's feet are meant to stay inside it.
    material: str = ""  # one of MATERIALS. With none, it wears the grid.
    top_material: str = ""  # of faces that give footing

    @property
    def underfoot(self) -> str:
        """The material that a body stands on."""
        return self.top_material or self.material

    @property
    def is_zone(self) -> bool:
        """Whether it acts on a body that is inside it."""
        return not self.collide and (self.deadly or self.bounds or self.wind != ZERO)

    def under(self, own: Finish) -> Finish:
        """This finish, with whatever `own` changes from the defaults on top."""
        return Finish._make(new if new != usual else old for old, new, usual in zip(self, own, _USUAL, strict=True))


_USUAL = Finish()
SCENERY = Finish(collide=False)
_NEED_FOOTING = ("friction", "belt", "bounce", "crumble", "switch")


def read_color(table: Table, key: str, palette: Mapping[str, Color], default: Color) -> Color:
    if key not in table:
        return default
    text = table.text(key).strip().lower()
    if re.fullmatch("#[0-9a-f]{6}", text):
        return color_of(text)
    if text not in palette:
        hint = suggestion(text, palette) if palette else ""
        table.fail(key, f'is "{text[:40]}"; it must be a colour such as "#ff8800", or a name from [palette]. {hint}')
    return palette[text]


def _crumble(table: Table, key: str) -> Crumble | None:
    if isinstance(table.values[key], bool):
        return Crumble() if table.flag(key) else None
    times, usual = table.table(key).allow(*Crumble._fields), Crumble()
    return Crumble(times.number("after", usual.after, 0), times.number("back", usual.back, 0))


_READERS: dict[str, Callable[[Table, str], Any]] = {
    "friction": lambda table, key: table.number(key, None, 0, 100),
    "belt": lambda table, key: table.vec(key, None, -1000, 1000),
    "bounce": lambda table, key: table.number(key, None, 0, 1),
    "wind": lambda table, key: table.vec(key, None, -1000, 1000),
    "crumble": _crumble,
    "switch": Table.name,
}
"""For the keys that are not colours, materials or flags."""


def _read_key(table: Table, key: str, palette: Mapping[str, Color]) -> Any:
    if key.endswith("color"):
        return read_color(table, key, palette, ZERO)
    if key.endswith("material"):
        return table.choice(key, MATERIALS)
    return _READERS.get(key, Table.flag)(table, key)


def read_finish(table: Table, palette: Mapping[str, Color], base: Finish = _USUAL) -> Finish:
    """`base`, with the keys that the table sets."""
    values = {key: _read_key(table, key, palette) for key in Finish._fields if key in table}
    if values.get("bounds") or any(values.get("wind", ZERO)):
        key = "bounds" if values.get("bounds") else "wind"
        if values.get("collide"):
            table.fail(key, "needs a solid that the body can be inside. Set collide = false.")
        values["collide"] = False
    if values.get("bounds"):
        values["visible"] = False
    finish = base._replace(**values)
    for key in _NEED_FOOTING:
        if not finish.collide and values.get(key, getattr(_USUAL, key)) != getattr(_USUAL, key):
            table.fail(key, "does nothing on a solid that can't be stood on. Remove it, or let the solid collide.")
    return finish

"""The entity definitions, in Valve's FGD format. They are written from the declarations of the level file's keys."""

from __future__ import annotations

from collections.abc import Iterator

from ..files import toml_value
from ..level.markers import MARKERS
from ..level.models.properties import SOLID_KEYS
from ..level.schema import Declared, Keys, keys_of
from ..paths import ASSETS

_FROM_THE_EDITOR = ("position", "positions", "heading", "turn")  # An entity's origin and angle give these.
_TYPES = {"number": "float", "whole": "integer", "color": "color255", "point": "target_destination"}
_HINTS = {
    "vec": "Three numbers, in metres",
    "direction": "Three numbers, in metres",
    "offsets": "Three numbers for each, in metres",
    "point": "The name of another entity",
    "names": "Put commas between names",
}
_STANDING, _FLOATING = "size(-12 -12 0, 12 12 56)", "size(-10 -10 -10, 10 10 10)"
_IN_THE_AIR = ("collectible", "key", "relay")
_COLORS = {"spawn": "90 220 120", "goal": "255 200 60", "checkpoint": "90 220 120", "collectible": "240 110 190"}


def definitions() -> str:
    surface = {key: about for key, about in SOLID_KEYS.items() if not about.table}
    groups = {key: about for key, about in SOLID_KEYS.items() if about.table}
    classes = [
        "// Written by Surefoot. The keys of these entities are those of a level file, in metres and seconds.\n",
        _class("@BaseClass = Surface", surface),
        _class('@SolidClass base(Surface) color(150 110 230) = solid : "Brushes with the keys of a solid"', groups),
    ]
    for name, kind in MARKERS.items():
        look = f"{_FLOATING if name in _IN_THE_AIR else _STANDING} color({_COLORS.get(name, '120 170 240')})"
        classes.append(_class(f'@PointClass {look} = {name} : "The level file\'s {name}"', kind.keys))
    return "\n".join([*classes, (ASSETS / "trenchbroom" / "stock.fgd").read_text("utf-8")])


def _class(head: str, keys: Keys) -> str:
    return "\n".join([head, "[", *(f"\t{line}" for line in _properties(keys)), "]\n"])


def _properties(keys: Keys, prefix: str = "") -> Iterator[str]:
    """A default goes in the help alone. TrenchBroom can set all defaults at once, and `crumble.after` is no default."""
    for key, about in keys.items():
        if about.table:
            yield from _properties(keys_of(about.table), f"{prefix}{key}.")
        elif key not in _FROM_THE_EDITOR:
            options = ['0 : "no"', '1 : "yes"'] if about.kind == "flag" else [f'"{c}" : "{c}"' for c in about.choices]
            line = f'{prefix}{key}({"choices" if options else _TYPES.get(about.kind, "string")}) : "{_help(about)}"'
            yield f"{line} = [ {' '.join(options)} ]" if options else line


def _help(about: Declared) -> str:
    worth_saying = about.default and about.kind in ("number", "numbers", "whole", "choice", "flag")
    sentences = (about.help, _HINTS.get(about.kind), f"By default, {toml_value(about.default)}" if worth_saying else "")
    return ". ".join(filter(None, sentences)).replace('"', "")

"""Declaring a key of a level file once, on the field that holds its value.

    class Pad(NamedTuple):
        radius: Annotated[float, Declared("number", "How far it reaches", 0.05, 50)] = 1.0

The level reader, a model's custom properties and the map editor's definitions all go by these declarations.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple, get_type_hints

from controller.vec import Vec

from ..errors import printable, shown
from ..table import FAR, Table

Palette = Mapping[str, Vec]
"""A level file's own colours, by name."""

_MOST_NAMES = 100
_LONGEST_NAME = 100


class Declared(NamedTuple):
    """What one key may hold. Its `kind` is one of these:

    flag, number, whole, text, choice, color
    numbers     one number, or a list with one for each leg of a path
    point       a place in the level
    direction   a vector in the level's axes, which turns with whatever it belongs to
    vec         a size, or a vector in a solid's own axes
    offsets     a list of directions, at most `high` long
    heading     degrees about Z, which turn with whatever they belong to
    name        a switch's name
    names       one of those, or a list
    table       the keys of the class `table`
    """

    kind: str
    help: str
    low: float = -FAR
    high: float = FAR  # For text, this is its greatest length.
    choices: tuple[str, ...] = ()
    table: type | None = None
    reader: Callable[[Table, str, Palette], Any] | None = None  # in place of the usual one for its kind
    required: bool = False  # So is any field that has no default.
    default: Any = None  # `keys_of` takes it from the field.

    def read(self, table: Table, key: str, palette: Palette) -> Any:
        if self.reader:
            return self.reader(table, key, palette)
        match self.kind:
            case "flag":
                return table.flag(key)
            case "number" | "heading":
                return table.number(key, None, self.low, self.high)
            case "whole":
                return table.whole(key, None, int(self.low), int(self.high))
            case "point" | "direction" | "vec":
                return table.vec(key, None, self.low, self.high)
            case "offsets":
                return table.vecs(key, int(self.high))
            case "text":
                return table.text(key, None, int(self.high))
            case "choice":
                return table.choice(key, self.choices)
            case "name":
                return table.name(key) or table.fail(key, 'must be the name of a switch, such as "gate".')
            case "names":
                return read_names(table, key)
        raise NotImplementedError(f"a key of the kind {self.kind} needs a reader of its own")


Keys = Mapping[str, Declared]


@cache
def keys_of(holder: Any) -> Keys:
    """The declared fields of a NamedTuple, in order."""
    defaults, hints = holder._field_defaults, get_type_hints(holder, include_extras=True)
    declared = ((name, hint.__metadata__[0]) for name, hint in hints.items() if hasattr(hint, "__metadata__"))
    return {
        name: about._replace(required=about.required or name not in defaults, default=defaults.get(name))
        for name, about in declared
    }


def read_keys(table: Table, keys: Keys, palette: Palette) -> dict[str, Any]:
    """The values that a table gives to these keys. A required one that is missing is an error."""
    return {key: about.read(table, key, palette) for key, about in keys.items() if about.required or key in table}


def read_names(table: Table, key: str) -> tuple[str, ...]:
    value = table.values.get(key, "")
    if isinstance(value, str):
        return (name,) if (name := table.name(key)) else ()
    if not (isinstance(value, list) and len(value) <= _MOST_NAMES and all(map(_is_name, value))):
        table.fail(key, f"is {shown(value)}; it must be a switch's name in quotes, or a list of up to {_MOST_NAMES}.")
    return tuple(dict.fromkeys(printable(name).strip().lower() for name in value))


def _is_name(value: object) -> bool:
    return isinstance(value, str) and len(value) <= _LONGEST_NAME and bool(printable(value).strip())

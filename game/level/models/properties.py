"""An object's custom properties, or an entity's keys, as the keys of a solid or a marker.

A modelling tool has fewer kinds of value than TOML, so they are read leniently, by the level file's own declarations.
One that can't be used gets a warning and is left out: it may be meant for another program.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from controller import Pose
from controller.vec import Vec, vec

from ...errors import BadInput
from ...table import Table
from .. import limits
from ..animation import Clip
from ..art import Array, screen_colors
from ..finish import Finish, read_finish
from ..markers import MARKERS, Found
from ..motion import Motion, MotionKeys, read_motion
from ..schema import Declared, Keys, keys_of
from .scene import Scene

T = TypeVar("T")

SOLID_KEYS: Keys = {**keys_of(Finish), "motion": Declared("table", "How it moves", table=MotionKeys)}
_KEYS: Keys = {**SOLID_KEYS, **dict.fromkeys(MARKERS, Declared("marker", ""))}
_MAIN_KEYS = {
    "switch": "name",
    "crumble": "after",
    "key": "switch",
    "relay": "switch",
    "teleporter": "target",
    "pad": "target",
    "sign": "text",
    "gate": "level",
    "decor": "kind",
    "creature": "kind",
}
"""What a group's own property gives. So `key = "gold"` is short for `key.switch = "gold"`."""
_OFF = ("false", "no", "off", "0", "0.0", "none")
_FIRST = ("collide", "bounds", "wind", "water")  # They decide which of the other keys make sense.
_LONGEST_VALUE = 50_000


class Place(NamedTuple):
    """Where an object is, in the level's axes."""

    position: Vec
    heading: float


class Properties:
    def __init__(self, given: Mapping[str, Any], name: str, scene: Scene) -> None:
        """`name` is that of whatever has them, for warnings."""
        self._name, self._scene = name, scene
        self.values: dict[str, Any] = {}
        """The keys of a solid."""
        given = {key.strip().lower(): value for key, value in given.items()}
        loose = [key for key, value in given.items() if not _file(self.values, _KEYS, key, value)]
        found = {kind: self.values.pop(kind, False) for kind in MARKERS}
        self.markers: dict[str, dict[str, Any]] = {kind: keys for kind, keys in found.items() if keys is not False}
        """The keys of each of its markers, by kind."""
        for key, value in given.items():
            # A marker's keys need no prefix. One that a solid has too counts for both.
            if [kind for kind, keys in self.markers.items() if _file(keys, MARKERS[kind].keys, key, value, weak=True)]:
                continue
            if key in loose and (meant := _misspelt(key[:40], tuple(self.markers))):
                scene.note(f'The custom property "{key}" is not known. If "{meant}" was meant, rename it on', name)
            elif key in loose:
                scene.omit("custom properties that mean nothing here", key)

    def read(self, reader: Callable[[Table], T], values: Mapping[str, Any], otherwise: T) -> T:
        try:
            return reader(Table(dict(values), self._scene.path))
        except BadInput as error:
            problem = str(error).removeprefix(f"{self._scene.path}: ").rstrip(".")
            self._scene.note(f"A custom property is left out, since {problem}. It is on", self._name)
            return otherwise

    def finish(self, inherited: Finish, axes: Array) -> Finish:
        """`axes` turns the object's own vectors into the model's."""
        finish = inherited
        for key in dict.fromkeys((*_FIRST, *Finish._fields)):
            if key in self.values:
                value = _changed(self.values[key], axes) if SOLID_KEYS[key].kind == "vec" else self.values[key]
                finish = self.read(lambda table, base=finish: read_finish(table, {}, base), {key: value}, finish)  # type: ignore[misc]
        return finish

    def motion(self, origin: Vec, scale: float, clip: Clip | None = None) -> Motion | None:
        def read(table: Table) -> Motion | None:
            keys = table.table("motion")
            if scale != 1:
                keys.values["path"] = [[scale * k for k in point] for point in keys.vecs("path", 1000)]
                keys.values["pivot"] = [scale * k for k in keys.vec("pivot", vec((0, 0, 0)))]
            return read_motion(keys, origin, clip)

        animated = Motion(origin, origin, clip=clip) if clip else None
        return self.read(read, {"motion": self.values["motion"]}, animated) if "motion" in self.values else animated

    def add_markers(self, into: Found, place: Place, find: Callable[[str], Place | None], scale: float) -> None:
        """`find` gives the place of another object by its name, for a key such as a teleporter's `target`."""
        for kind, given in self.markers.items():
            declared, own = MARKERS[kind].keys, {"position": list(place.position)}
            # A marker with a target takes its heading from there, if at all.
            facing = ("turn",) * ("size" in given) + ("heading",) * ("target" not in declared)
            own |= {key: place.heading for key in facing if key in declared}  # type: ignore[misc]
            keys = self._placed(given, declared, place, find, scale)
            needed = {key: value for key, value in keys.items() if key == _MAIN_KEYS.get(kind)} if keys else {}
            for values in (keys, needed) if keys is not None and keys != needed else (keys,):
                if values is not None and (marker := self.read(marker_reader(kind), values | own, None)):
                    add_marker(into, kind, marker, self._name, self._scene)
                    break

    def _placed(
        self, given: Mapping[str, Any], declared: Keys, place: Place, find: Callable[[str], Place | None], scale: float
    ) -> dict[str, Any] | None:
        """The keys in the level's axes. None if one names an object that isn't there."""
        keys = dict(given)
        for key, value in given.items():
            kind = declared[key].kind if key in declared else ""
            if kind == "point" and isinstance(value, str):
                if not (other := find(value)):
                    self._scene.note(f'Nothing is named "{value[:80]}", so these markers are left out', self._name)
                    return None
                keys[key] = list(other.position)
                if key == "target" and "heading" in declared:
                    keys.setdefault("heading", other.heading)
            elif kind in ("point", "vec"):
                keys[key] = _changed(value, scale * np.eye(3))
            elif kind == "direction":
                keys[key] = _changed(value, np.array(Pose.at(place.position, (place.heading, 0.0, 0.0))[1:]).T)
        return keys


def marker_reader(kind: str) -> Callable[[Table], Any]:
    return lambda table: MARKERS[kind].read(table, {})


def add_marker(into: Found, kind: str, marker: Any, name: str, scene: Scene) -> None:
    if MARKERS[kind].single and into[kind]:
        scene.note(f"There is more than one {kind}, so these are left out", name)
        return
    into[kind].append(marker)
    if len(into[kind]) > limits.MARKERS:
        scene.fail(f"it is past the limit of {limits.MARKERS:,} markers of one kind, with its {kind}s.")


def group_of(key: str) -> tuple[str, str]:
    """`motion.path`, `motion_path` and `motion path` are all the key `path` of the group `motion`."""
    group, inner = [*re.split(r"[._ ]", key.strip().lower(), maxsplit=1), ""][:2]
    return group, inner


def _inner_keys(keys: Keys, group: str) -> Keys | None:
    if group in keys and keys[group].kind == "marker":
        return MARKERS[group].keys
    return keys_of(keys[group].table) if group in keys and keys[group].table else None


def _file(into: dict[str, Any], keys: Keys, key: str, value: Any, *, weak: bool = False) -> bool:
    """Put a value where a level file has it, and say whether there is such a place. A weak one replaces nothing."""
    group, inner = (key, "") if key in keys else group_of(key)
    inner_keys = _inner_keys(keys, group)
    if not inner_keys:
        if key in keys and not (weak and key in into):
            into[key] = _coerced(keys[key], value)
        return key in keys
    entries = {inner: value} if inner else _entries(group, value)
    if isinstance(entries, dict):
        into[group] = into.get(group) if isinstance(into.get(group), dict) else {}
        for name, item in ((str(name).strip().lower(), item) for name, item in entries.items()):
            if not _file(into[group], inner_keys, name, item, weak=weak):
                into[group][name] = item  # The reader will say what is wrong with it.
    else:
        into.setdefault(group, entries)
    return True


def _entries(group: str, value: Any) -> Any:
    """The keys that a group's own property gives, or False where it turns the group off."""
    parsed, main = _parsed(value), _MAIN_KEYS.get(group)
    if isinstance(parsed, dict):
        return parsed
    if group == "motion" or (group == "switch" and value == ""):
        return value
    if group != "switch" and str(value).strip().lower() in _OFF:
        return False
    # A flag is the number 1 in Blender, which only a group that takes a number can mean as its value.
    is_flag = parsed is True or (parsed == 1 and group in MARKERS)
    return {main: value} if main and not (is_flag and group != "switch") else {}


@lru_cache(1024)
def _misspelt(key: str, markers: tuple[str, ...]) -> str:
    known = [*_KEYS, *(name for kind in markers for name in MARKERS[kind].keys)]
    return next(iter(get_close_matches(key, known, 1, 0.8)), "")


def _coerced(about: Declared, value: Any) -> Any:
    """The value as a level file would have it."""
    match about.kind, value:
        case "flag", list() | dict():
            return value
        case "flag", _:
            return str(value).strip().lower() not in _OFF
        case "name" | "names" | "text", int() | float():
            return f"{value:g}" if isinstance(value, float) else str(value)
        case "names", str():
            return _parsed(value) if value.lstrip().startswith("[") else list(filter(str.strip, value.split(",")))
        case "color", _:
            return _color_code(value)
        case "name" | "text" | "choice", _:
            return value
    value = _parsed(value)
    if about.kind == "offsets" and isinstance(value, list) and value and not isinstance(value[0], list):
        return [value[start : start + 3] for start in range(0, len(value), 3)]
    return value


def _parsed(value: Any) -> Any:
    """Text may be a TOML value, or numbers with spaces or commas between them."""
    if isinstance(value, str) and len(value) < _LONGEST_VALUE:
        with suppress(ValueError, RecursionError):
            return tomllib.loads(f"value = {value if '{' in value else value.lower()}")["value"]
        with suppress(ValueError):
            numbers = [float(word) for word in re.split(r"[\s,]+", value.strip("()[] "))]
            return numbers if len(numbers) > 1 else numbers[0]
    return value


def _changed(value: Any, matrix: Array) -> Any:
    """A vector times a matrix. Anything else is left for the reader to refuse."""
    with suppress(TypeError, ValueError, OverflowError):
        if isinstance(value, list) and np.shape(value) == (3,):
            return (matrix @ np.array(value, float)).round(9).tolist()
    return value


def _color_code(value: Any) -> Any:
    """Blender's colours are lists of linear amounts. TrenchBroom's are text, of three numbers up to 1 or to 255."""
    with suppress(TypeError, ValueError, OverflowError):
        if isinstance(numbers := _parsed(value), list) and np.shape(numbers) in ((3,), (4,)):
            color = np.array(numbers[:3], float)
            color = (
                (color / (255 if color.max() > 1 else 1)).clip(0, 1) if isinstance(value, str) else screen_colors(color)
            )
            return "#" + "".join(f"{round(255 * k):02x}" for k in color)
    return value

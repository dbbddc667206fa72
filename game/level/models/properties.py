"""An object's custom properties, as the keys of a solid or a marker.

A modelling tool has fewer kinds of value than TOML, so they are read leniently. One that can't be used gets a
warning and is left out: it may be meant for another program.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from controller.vec import Vec, vec

from ...errors import BadInput
from ...table import Table
from ..animation import Clip
from ..art import Array, screen_colors
from ..finish import Finish, read_finish
from ..markers import IN_MODELS
from ..motion import Motion, read_motion
from .scene import Node, Scene

T = TypeVar("T")

_OFF = ("false", "no", "off", "0", "0.0", "none")
_GROUPS = ("motion", "crumble")
_FLAGS = (
    *(key for key, usual in Finish()._asdict().items() if isinstance(usual, bool)),
    *IN_MODELS,
    *("secret", "locked", "loop", "upright"),
)
_KEYS = (*Finish._fields, *IN_MODELS, "motion", "secret", "locked", "radius")
_FIRST = ("collide", "bounds", "wind")  # They decide which of the other keys make sense.


class Properties:
    def __init__(self, node: Node, scene: Scene) -> None:
        self._node, self._scene = node, scene
        self.values: dict[str, Any] = {}
        for given, value in node.properties.items():
            key = given.strip().lower()
            group, inner = [*re.split(r"[._ ]", key, maxsplit=1), ""][:2]
            if group in _GROUPS and inner:
                if not isinstance(self.values.get(group), dict):
                    self.values[group] = {}
                self.values[group][inner] = _coerced(inner, value)
            elif key in _KEYS:
                if not isinstance(self.values.get(key), dict):
                    self.values[key] = _coerced(key, value)
            elif meant := _misspelt(key[:40]):
                scene.note(f'The custom property "{key}" is not known. If "{meant}" was meant, rename it on', node.name)
            else:
                scene.omit("custom properties that mean nothing here", key)

    def read(self, reader: Callable[[Table], T], values: Mapping[str, Any], otherwise: T) -> T:
        try:
            return reader(Table(dict(values), self._scene.path))
        except BadInput as error:
            problem = str(error).removeprefix(f"{self._scene.path}: ").rstrip(".")
            self._scene.note(f"A custom property is left out, since {problem}. It is on", self._node.name)
            return otherwise

    def finish(self, inherited: Finish, axes: Array) -> Finish:
        """`axes` turns the object's own vectors into the model's."""
        finish = inherited
        for key in dict.fromkeys((*_FIRST, *Finish._fields)):
            if key in self.values:
                value = self.values[key]
                if key in ("belt", "wind"):
                    with suppress(TypeError, ValueError, OverflowError):
                        value = (axes @ np.array(value, float)).round(9).tolist() if len(value) == 3 else value
                finish = self.read(lambda table, base=finish: read_finish(table, {}, base), {key: value}, finish)  # type: ignore[misc]
        return finish

    def motion(self, origin: Vec, scale: float, clip: Clip | None) -> Motion | None:
        def read(table: Table) -> Motion | None:
            keys = table.table("motion")
            if scale != 1:
                keys.values["path"] = [[scale * k for k in point] for point in keys.vecs("path", 1000)]
                keys.values["pivot"] = [scale * k for k in keys.vec("pivot", vec((0, 0, 0)))]
            return read_motion(keys, origin, clip)

        animated = Motion(origin, origin, clip=clip) if clip else None
        return self.read(read, {"motion": self.values["motion"]}, animated) if "motion" in self.values else animated


@lru_cache(1024)
def _misspelt(key: str) -> str:
    return next(iter(get_close_matches(key, _KEYS, 1, 0.8)), "")


def _coerced(key: str, value: Any) -> Any:
    """The value as a level file would have it."""
    if key in _FLAGS:
        return value if isinstance(value, list | dict) else str(value).strip().lower() not in _OFF
    if key == "switch":
        return f"{value:g}" if isinstance(value, float) else str(value) if isinstance(value, int) else value
    if key.endswith("color"):
        return _color_code(value)
    if isinstance(value, str) and len(value) < 50_000:
        for text in (value.lower(), f"[{value.strip('() ')}]"):
            with suppress(ValueError, RecursionError):
                value = tomllib.loads(f"value = {text}")["value"]
                break
    if isinstance(value, dict) and key in _GROUPS:
        return {
            inner.strip().lower(): _coerced(inner.strip().lower(), item)
            for inner, item in value.items()
            if inner not in _GROUPS
        }
    if key == "path" and isinstance(value, list) and value and not isinstance(value[0], list):
        return [value[start : start + 3] for start in range(0, len(value), 3)]
    if key == "crumble" and isinstance(value, int | float) and not isinstance(value, bool):
        return {"after": value} if value else False
    return value


def _color_code(value: Any) -> Any:
    """Blender's colour properties are lists of linear amounts."""
    with suppress(TypeError, ValueError, OverflowError):
        if isinstance(value, list) and np.shape(value) in ((3,), (4,)):
            return "#" + "".join(f"{round(255 * k):02x}" for k in screen_colors(np.array(value[:3], float)))
    return value

"""What a map's entities come to, in the keys of a level file, before any face is cut."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from math import cos, isfinite, radians, sin
from typing import Any, NamedTuple, NoReturn

import numpy as np

from .. import limits
from ..arrays import Array
from ..models.scene import Scene
from ..models.tool_textures import Tool
from .brushes import Brushes
from .rays import Rays
from .syntax import FURTHEST, Entity, Indices

Keys = dict[str, Any]

UP = np.array([0.0, 0.0, 1.0])
_UPWARD, _DOWNWARD = -1, -2  # Quake's codes, in place of an angle
_THINNEST = 0.001  # of a marker's box, in metres


class Limit(Enum):
    """How many a map may have of each thing that is slow to make."""

    MOVERS = 2_000, "doors, buttons, lifts and trains"
    CORNERS = 20_000, "corners on the ways of its trains"
    SIGHTS = 1_000, "places where coming near stands in for combat"
    DROPS = 1_000, "keys, and items that set something off"
    ZONES = limits.MAP_TRIGGERS, "triggers and what they set off"


class Bounds(NamedTuple):
    low: Array
    high: Array

    @property
    def size(self) -> Array:
        return self.high - self.low

    @property
    def middle(self) -> Array:
        return (self.low + self.high) / 2

    def grown(self, by: float | Sequence[float]) -> Bounds:
        return Bounds(self.low - by, self.high + by)


@dataclass
class Solid:
    """What becomes of an entity's brushes."""

    keys: Keys = field(default_factory=dict)
    motions: list[Keys] = field(default_factory=list)  # Each carries the next.
    shift: Array = field(default_factory=lambda: np.zeros(3))  # from where it was built to where it starts


class Plan:
    def __init__(
        self, scene: Scene, entities: list[Entity], brushes: Brushes, tools: Indices, textured: set[int], metres: float
    ) -> None:
        """`tools` has a `Tool` for each brush, and `metres` is the length of one of the map's units."""
        self.scene, self.entities, self.brushes, self.tools, self.metres = scene, entities, brushes, tools, metres
        self.textured = textured
        """The brushes that have been given a texture."""
        self.solids: dict[Entity, Solid] = {}
        self.zones: list[tuple[Entity, Bounds, Keys]] = []
        self.markers: list[tuple[Entity, str, Keys]] = []
        self._spent = Counter[Limit]()
        self.settings: tuple[Entity, Keys] | None = None
        self.left_out: dict[Entity, str] = {}
        self.stood_in_for: dict[Entity, str] = {}

    def leave_out(self, entities: Iterable[Entity], reason: str) -> None:
        """Take entities away before anything is made of them, so that no other can name them."""
        self.left_out |= dict.fromkeys(entities, reason)
        self.entities = [entity for entity in self.entities if entity not in self.left_out]

    @cached_property
    def _named(self) -> dict[str, list[Entity]]:
        named: dict[str, list[Entity]] = {}
        for entity in self.entities:
            named.setdefault(entity.keys.get("targetname", "").strip().lower(), []).append(entity)
        return named

    def add_zone(self, entity: Entity, bounds: Bounds, **keys: Any) -> None:
        self.spend(entity, Limit.ZONES)
        self.zones.append((entity, bounds, {"collide": False, "visible": False} | keys))

    def spend(self, entity: Entity, limit: Limit, count: int = 1) -> None:
        self._spent[limit] += count
        if self._spent[limit] > limit.value[0]:
            self.fail(entity, "takes the map past the limit of {:,} {}.".format(*limit.value))

    def add_marker(self, entity: Entity, kind: str, **keys: Any) -> None:
        self.markers.append((entity, kind, keys))

    def named(self, name: str) -> list[Entity]:
        """The entities with this `targetname`."""
        return self._named.get(name.strip().lower(), []) if name.strip() else []

    def fail(self, entity: Entity, problem: str) -> NoReturn:
        self.scene.fail(f"{entity.name} {problem}", entity.line)

    def numbers(self, entity: Entity, key: str, count: int) -> list[float]:
        """Zeros, where the key is missing or empty."""
        text = entity.keys.get(key, "").strip()
        try:
            values = list(map(float, text.split())) or [0.0] * count
        except ValueError:
            values = []
        if len(values) != count or not all(isfinite(value) and abs(value) <= 2**32 for value in values):
            wanted = "a number" if count == 1 else f"{count} numbers with spaces between them"
            self.fail(entity, f'has "{key}" "{text[:40]}"; it must be {wanted}. Decimals take a point, not a comma.')
        return values

    def number(self, entity: Entity, key: str, default: float = 0.0) -> float:
        """As in Quake, 0 asks for the default."""
        return self.numbers(entity, key, 1)[0] or default

    def flagged(self, entity: Entity, flag: int) -> bool:
        return bool(int(self.number(entity, "spawnflags")) & flag)

    def origin(self, entity: Entity) -> Array:
        """Of a point entity. For one with brushes it is their middle."""
        if entity.brushes:
            return self.bounds(entity).middle
        point = np.array(self.numbers(entity, "origin", 3))
        if abs(point).max() > FURTHEST:
            self.fail(entity, f"is over {FURTHEST:,.0f} units from the origin.")
        return point

    def bounds(self, entity: Entity) -> Bounds:
        if not entity.brushes:
            return Bounds(self.origin(entity), self.origin(entity))
        own = [brush for brush in entity.brushes if self.tools[brush] != Tool.ORIGIN] or entity.brushes
        return Bounds(self.brushes.low[own].min(0), self.brushes.high[own].max(0))

    def yaw(self, entity: Entity) -> float:
        """In degrees from +X."""
        return self.number(entity, "angle") or self.numbers(entity, "angles", 3)[1]

    def heading(self, entity: Entity) -> float:
        return (self.yaw(entity) + 90) % 360 - 180

    def direction(self, entity: Entity) -> Array:
        """The way that it moves or pushes. A positive pitch is downward."""
        pitch, yaw = radians(self.numbers(entity, "angles", 3)[0]), self.yaw(entity)
        if yaw in (_UPWARD, _DOWNWARD):
            return UP if yaw == _UPWARD else -UP
        return np.array([cos(pitch) * cos(radians(yaw)), cos(pitch) * sin(radians(yaw)), -sin(pitch)]).round(12)

    def in_metres(self, units: Array | Sequence[Array]) -> Any:
        """As a level file has them, in lists."""
        return (np.asarray(units) * self.metres).tolist()

    def box(self, bounds: Bounds) -> Keys:
        """The keys of a marker that fills a box."""
        base = np.array([*bounds.middle[:2], bounds.low[2]])
        return {"position": self.in_metres(base), "size": np.maximum(_THINNEST, bounds.size * self.metres).tolist()}

    @cached_property
    def walls(self) -> Rays:
        """The brushes of the world, its groups and its detail, which nothing sees through."""
        kinds = ("worldspawn", "func_group", "func_detail")
        fixed = np.array([brush for e in self.entities if e.kind in kinds for brush in e.brushes], np.intp)
        fixed = fixed[np.isin(self.tools[fixed], (Tool.ORDINARY, Tool.SKY))]
        return Rays(self.brushes.polygons.taken(self.brushes.polygons_of(fixed)), self.brushes.normals)

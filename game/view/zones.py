"""Drawing what the body can enter: deadly zones and wind, and for the debug view all that is otherwise unseen."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import prod, sqrt

import numpy as np
from panda3d.core import TransparencyAttrib

from controller.easing import clamp
from controller.vec import ZERO, length, unit, vec

from ..level.model import Part
from ..level.tessellate import QUAD, Skin, skin_of, tolerance_for
from ..level.volumes import contains
from .geometry import Batch, Node, never_cull
from .palette import BOUNDS, DANGER, GRID, STRIPES, UNSEEN, WHITE, WIND, Paint, flat_paint
from .stage import SUN, Stage

Carrier = Callable[[Part], Node]
"""Gives the node that moves as a part does."""

_DANGER_OPACITY, _UNSEEN_OPACITY = 0.36, 0.1
_STREAKS_PER_SQUARE_METRE = 0.8  # of the side of a cube that has the zone's volume
_FEWEST_STREAKS, _MOST_STREAKS, _STREAKS_IN_ALL = 8, 250, 8_000
_LONGEST_TRIP = 4.0
_INSIDE = 0.45  # the share of a streak's way that must be in the zone. It fades in and out at the ends.
_MOST_FACES_TESTED = 500


def draw_zones(stage: Stage, parts: Sequence[Part], carrier: Carrier, repeats: int) -> None:
    zones = [part for part in parts if part.finish.visible and part.finish.is_zone]
    deadly = [(part, Paint(DANGER, DANGER, STRIPES, _DANGER_OPACITY)) for part in zones if part.finish.deadly]
    _draw_fields(stage, deadly, carrier, repeats)
    windy = [part for part in zones if part.finish.wind != ZERO]
    batches: dict[Node, Batch] = defaultdict(Batch)
    for number, part in enumerate(windy):
        skin = _streaks(part, max(1, _STREAKS_IN_ALL // len(windy)), np.random.default_rng(number))
        batches[carrier(part)].add(skin, flat_paint(WHITE), part.pose)
    for parent, batch in batches.items():
        node = see_through(batch.attach_to(parent))
        node.set_shader(stage.shader("streak", REPEATS=repeats))
        never_cull(node)


def draw_unseen(stage: Stage, parts: Sequence[Part], carrier: Carrier, repeats: int) -> list[Node]:
    painted = []
    for part in parts:
        finish = part.finish
        if not finish.visible or (finish.is_zone and not finish.deadly):
            color = BOUNDS if finish.bounds else DANGER if finish.deadly else UNSEEN if finish.collide else WIND
            painted.append((part, Paint(color, color, GRID, _UNSEEN_OPACITY * (0.4 if finish.bounds else 1))))
    return _draw_fields(stage, painted, carrier, repeats)


def _draw_fields(stage: Stage, painted: list[tuple[Part, Paint]], carrier: Carrier, repeats: int) -> list[Node]:
    """A paint's glow is its opacity here."""
    batches: dict[Node, Batch] = defaultdict(Batch)
    tolerance = tolerance_for([part.shape for part, _ in painted])
    for part, paint in painted:
        batches[carrier(part)].add(skin_of(part.shape, tolerance=tolerance), paint, part.pose)
    nodes = [see_through(batch.attach_to(parent)) for parent, batch in batches.items()]
    for node in nodes:
        node.set_shader(stage.shader("field", REPEATS=repeats))
        node.set_depth_offset(1)  # One of its faces often lies on the floor.
    return nodes


def see_through(node: Node) -> Node:
    node.set_transparency(TransparencyAttrib.M_alpha)
    node.set_depth_write(False)
    node.set_two_sided(True)
    node.hide(SUN)
    return node


def _streaks(part: Part, most: int, rng: np.random.Generator) -> Skin:
    """The streaks that show a wind.

    They are faster and longer in a stronger one. streak.vert explains their columns.
    """
    extent, way, strength = np.array(part.shape.extent), np.array(unit(part.finish.wind)), length(part.finish.wind)
    wanted = _STREAKS_PER_SQUARE_METRE * prod(2 * extent) ** (2 / 3)
    count = min(most, round(clamp(wanted, _FEWEST_STREAKS, _MOST_STREAKS)))
    trip = max(0.01, min(_LONGEST_TRIP, 0.9 * float((extent / np.maximum(abs(way), 1e-9)).min())))
    middles = rng.uniform(-1, 1, (count, 3)) * (extent - abs(way) * trip * _INSIDE / 2)
    if len(getattr(part.shape, "triangles", ())) <= _MOST_FACES_TESTED:
        middles = middles[[contains(part.shape, vec(middle)) for middle in middles]]
    speeds = clamp(2 * sqrt(strength), 1.5, 16) * rng.uniform(0.7, 1.3, len(middles))
    columns = np.stack([rng.random(len(middles)), speeds / trip, 0 * speeds + trip, (0.3 * speeds).clip(0.8, trip)], 1)
    points = np.repeat(middles, 6, 0).reshape(-1, 3, 3)
    uvs = np.tile(QUAD, (len(middles), 1, 1))
    return Skin(points, np.broadcast_to(way, points.shape), uvs, np.repeat(columns, 6, 0).reshape(-1, 3, 4))

"""Drawing what the body can enter: zones, wind and currents, and for the debug view all that is otherwise unseen."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from math import prod, sqrt

import numpy as np
from panda3d.core import TransparencyAttrib

from controller.easing import clamp
from controller.vec import ZERO, Vec, capped, length, scale, sub, unit, vec

from ..level.model import Level, Part
from ..level.tessellate import QUAD, Skin, skin_of, tolerance_for
from ..level.volumes import contains
from ..sim.triggers import region_of
from .geometry import Batch, Node, never_cull
from .palette import BOUNDS, DANGER, GRID, STRIPES, SWITCH, UNSEEN, WHITE, WIND, Paint, flat_paint
from .stage import SUN, Stage
from .switches.emblems import emblems_of

Carrier = Callable[[Part], Node]
"""Gives the node that moves as a part does."""

_DANGER_OPACITY, _SWITCH_OPACITY, _UNSEEN_OPACITY = 0.36, 0.12, 0.1
_STREAKS_PER_SQUARE_METRE = 0.6  # of the side of a cube that has the zone's volume
_FEWEST_STREAKS, _MOST_STREAKS, _STREAKS_IN_ALL = 8, 250, 8_000
_LONGEST_TRIP, _FASTEST_STREAK = 4.0, 16.0
_INSIDE = 0.45  # the share of a streak's way that must be in the zone. It fades in and out at the ends.
_MOST_FACES_TESTED = 500


def draw_zones(stage: Stage, level: Level, carrier: Carrier, repeats: int) -> None:
    zones, emblems = [part for part in level.parts if part.finish.visible and part.finish.is_zone], emblems_of(level)
    fields = [(part, Paint(DANGER, DANGER, STRIPES, _DANGER_OPACITY)) for part in zones if part.finish.deadly]
    for part in zones:
        if part.finish.switch and not (part.finish.deadly or part.finish.water):
            fields.append((part, flat_paint(emblems[part.finish.switch.name].color, _SWITCH_OPACITY)))
    _draw_fields(stage, fields, carrier, repeats)
    flows = [(part, part.finish.current) for part in zones if part.finish.current != ZERO]
    flows += [(part, _gust(part.finish.wind)) for part in zones if part.finish.wind != ZERO]
    for pad in level.pads:
        if pad.size and isinstance(box := region_of(pad), Part):
            push = sub(pad.target, pad.position) if pad.target else pad.velocity
            flows.append((box, capped(box.pose.unrotate(push), _FASTEST_STREAK)))
    batches: dict[Node, Batch] = defaultdict(Batch)
    for number, (part, velocity) in enumerate(flows):
        skin = _streaks(part, velocity, max(1, _STREAKS_IN_ALL // len(flows)), np.random.default_rng(number))
        batches[carrier(part)].add(skin, flat_paint(WHITE), part.pose)
    for parent, batch in batches.items():
        node = see_through(batch.attach_to(parent))
        node.set_shader(stage.shader("streak", REPEATS=repeats))
        never_cull(node)


def draw_unseen(stage: Stage, level: Level, carrier: Carrier, repeats: int) -> list[Node]:
    markers = (*level.pads, *level.teleporters, *level.checkpoints, *filter(None, [level.goal]))
    boxes = [box for marker in markers if isinstance(box := region_of(marker), Part)]
    painted = [(box, Paint(SWITCH, SWITCH, GRID, _UNSEEN_OPACITY)) for box in boxes]
    for part in level.parts:
        finish = part.finish
        if not finish.visible or (finish.is_zone and not finish.deadly):
            color = BOUNDS if finish.bounds else DANGER if finish.deadly else UNSEEN if finish.collide else WIND
            color = SWITCH if finish.switch else color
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


def _gust(wind: Vec) -> Vec:
    """A velocity that looks as strong as a wind's acceleration."""
    return scale(unit(wind), clamp(2 * sqrt(length(wind)), 1.5, _FASTEST_STREAK))


def _streaks(part: Part, velocity: Vec, most: int, rng: np.random.Generator) -> Skin:
    """Streaks that move through a zone at about this velocity, in its own axes. streak.vert explains their columns."""
    extent, way = np.array(part.shape.extent), np.array(unit(velocity))
    wanted = _STREAKS_PER_SQUARE_METRE * prod(2 * extent) ** (2 / 3)
    count = min(most, round(clamp(wanted, _FEWEST_STREAKS, _MOST_STREAKS)))
    trip = max(0.01, min(_LONGEST_TRIP, 0.9 * float((extent / np.maximum(abs(way), 1e-9)).min())))
    middles = rng.uniform(-1, 1, (count, 3)) * (extent - abs(way) * trip * _INSIDE / 2)
    if len(getattr(part.shape, "triangles", ())) <= _MOST_FACES_TESTED:
        middles = middles[[contains(part.shape, vec(middle)) for middle in middles]]
    speeds = length(velocity) * rng.uniform(0.7, 1.3, len(middles))
    columns = np.stack([rng.random(len(middles)), speeds / trip, 0 * speeds + trip, (0.3 * speeds).clip(0.8, trip)], 1)
    points = np.repeat(middles, 6, 0).reshape(-1, 3, 3)
    uvs = np.tile(QUAD, (len(middles), 1, 1))
    return Skin(points, np.broadcast_to(way, points.shape), uvs, np.repeat(columns, 6, 0).reshape(-1, 3, 4))

"""Where an item comes to rest. Quake drops each to the floor, and one that lands on a door goes along with it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..models.tool_textures import Tool
from .plan import UP, Plan
from .polygons import ON_PLANE
from .syntax import Entity

_LONGEST_DROP, _LIFT, _HALF_WIDTH = 280.0, 6.0, 15.0  # in units
_FOOTPRINT = _HALF_WIDTH * np.array([(0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)])


class Travel(NamedTuple):
    """Offsets from where a mover was built."""

    start: Array
    end: Array


class Rest(NamedTuple):
    """Places on the floor."""

    start: Array
    carrier: Entity | None = None
    end: Array | None = None  # where the carrier takes it


class Floors:
    def __init__(self, plan: Plan, travels: Mapping[Entity, Travel]) -> None:
        self._plan, self._travels = plan, travels
        solid = [e for e in plan.entities if e.kind.startswith(("worldspawn", "func_", "solid"))]
        self._owners = {brush: e for e in solid for brush in e.brushes if plan.tools[brush] <= Tool.ORDINARY}
        self._brushes = np.array(list(self._owners), np.intp)
        self._moves = np.array([entity in travels for entity in self._owners.values()], bool)
        self._shifts = np.reshape(
            [travels[e].start if e in travels else 0 * UP for e in self._owners.values()], (-1, 3)
        )
        self._low, self._high = (side[self._brushes] + self._shifts for side in (plan.brushes.low, plan.brushes.high))

    def rest_of(self, origin: Array) -> Rest | None:
        """None where no floor is near enough."""
        height, owner = self._under(origin, np.ones_like(self._moves))
        if not owner:
            return None
        start = np.append(origin[:2], height)
        if owner not in self._travels:
            return Rest(start)
        move = self._travels[owner].end - self._travels[owner].start
        end, raised = start + move, start + _HALF_WIDTH * UP
        if across := float(np.linalg.norm(move[:2])):  # A wall sweeps it off.
            reach = move * (1 + _HALF_WIDTH / across)
            share = self._plan.walls.cast(raised.tolist(), (raised + reach).tolist())[1]
            end = end if share == 1 else start + share * reach - (reach - move) - _LONGEST_DROP * UP
        end[2] = max(end[2], self._under(np.append(end[:2], max(height, end[2])), ~self._moves)[0])
        return Rest(start, owner, end)

    def _under(self, point: Array, which: Array) -> tuple[float, Entity | None]:
        """The highest top of these brushes that is under the item's footprint."""
        top, brushes = point[2] + _LIFT, self._plan.brushes
        near = (self._low <= (*(point[:2] + _HALF_WIDTH), top)) & (self._high >= (*(point[:2] - _HALF_WIDTH), -np.inf))
        found: tuple[float, Entity | None] = (-np.inf, None)
        for row in np.flatnonzero(which & near.all(1) & (self._high[:, 2] > top - _LONGEST_DROP)):
            brush, shift = self._brushes[row], self._shifts[row]
            planes = brushes.planes[brushes.polygons.faces[brushes.polygons_of(np.array([brush]))]]
            room, upward = planes[:, 3] - (point[:2] + _FOOTPRINT - shift[:2]) @ planes[:, :2].T, planes[:, 2] > 1e-6
            heights = (room[:, upward] / planes[upward, 2]).min(1)
            on_it = (heights[:, None] * planes[:, 2] <= room + ON_PLANE).all(1) & (heights + shift[2] <= top)
            if (height := heights[on_it].max(initial=-np.inf) + shift[2]) > max(found[0], top - _LONGEST_DROP):
                found = height, self._owners[brush]
        return found

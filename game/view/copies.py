"""Which copies of a repeating level are in view. They are drawn as instances of the one home cell."""

from __future__ import annotations

from math import prod

import numpy as np

from controller import Pose

from ..level.model import Level
from .geometry import Node, Rows, never_cull, node_of, shader_array
from .stage import EYE, SUN

MOST_COPIES = 160
_MOST_CANDIDATES = 1400
_BOOM = 22.0  # how far outside the home cell the camera can be


class Copies:
    def __init__(self, level: Level, cell: Node) -> None:
        """`cell` holds all that repeats."""
        self._details: list[tuple[Node, float]] = []
        size, (low, high) = np.array(level.wrap), map(np.array, level.bounds)
        self._centre, self._half = (low + high) / 2, (high - low) / 2 + 4  # with room for flags and signs
        self.fog = level.look.fog
        """The level's own, or less where that would take too many copies."""
        while (
            self.fog > 5 and prod(2 * ((self.fog + self._half) / size.clip(1e-9))[size > 0] + 1) > _MOST_CANDIDATES / 2
        ):
            self.fog *= 0.9
        counts = np.where(size, np.ceil((self.fog + _BOOM + self._half + abs(self._centre)) / size.clip(1e-9)), 0)
        counts = counts.clip(0, round(_MOST_CANDIDATES ** (1 / np.count_nonzero(size))) // 2)
        self._shifts = np.stack(np.meshgrid(*[np.arange(-n, n + 1) for n in counts]), -1).reshape(-1, 3) * size
        self.shown = self._shifts[:0]
        self._array, self._view = shader_array(MOST_COPIES)

        parent = cell.get_parent()
        self._seen, casting = parent.attach_new_node("copies"), parent.attach_new_node("home cell")
        cell.reparent_to(self._seen)
        cell.instance_to(casting)
        self._seen.hide(SUN)
        casting.hide(EYE)
        parent.set_shader_input("copies", self._array)
        never_cull(self._seen)

    def attach_near(self, parent: Node, rows: Rows, reach: float) -> Node:
        """As `geometry.attach_near`: triangles that are drawn only in the copies that come within `reach`."""
        return self.draw_near(parent.attach_new_node(node_of(rows)), reach)

    def draw_near(self, node: Node, reach: float) -> Node:
        """Leave a node of the cell out of the copies that are further off than `reach`."""
        self._details.append((node, reach))
        return node

    def update(self, camera: Pose, tan_across: float, tan_up: float) -> None:
        """Keep those that reach into the view and the fog, nearest first."""
        offsets = self._shifts + (self._centre - camera.origin)
        right, ahead, up = np.array(camera[1:])
        inward = np.array(
            [ahead * tan_across + right, ahead * tan_across - right, ahead * tan_up + up, ahead * tan_up - up]
        )
        in_view = np.flatnonzero((offsets @ inward.T > -(abs(inward) @ self._half)).all(1))
        distances = ((abs(offsets[in_view]) - self._half).clip(0) ** 2).sum(1)
        order = np.argsort(distances)[: min(MOST_COPIES, np.count_nonzero(distances < self.fog**2))]
        self.shown = self._view[: len(order), :3] = self._shifts[in_view[order]]
        self._seen.set_instance_count(max(1, len(order)))
        for node, reach in self._details:
            node.set_instance_count(max(1, int(np.count_nonzero(distances[order] < reach**2))))

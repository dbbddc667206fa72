"""From where a marker may be in sight. It isn't touched through a wall, but it is through a slit."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from math import atan2, cos, inf, sin
from random import Random

import numpy as np

from controller.vec import Vec, Z, along

from ...level.markers import MARKERS
from ...level.model import Part
from ...sim.outlook import Ball
from ..context import Context
from ..survey.arrays import Array, norms, raised
from ..survey.scenery import ray_world
from .lattice import Lattice

_SUNK = 0.9  # A marker counts through this much of the ground that it is set into.
_EYES = 60  # places round a span's line that are looked from
_CLEAR = 0.05
_SQUEEZED = 0.6  # of the body's radius, since only a few places are tried


class Sight:
    def __init__(self, context: Context, lattice: Lattice, triangles: Array) -> None:
        self._context, self._lattice, self._triangles = context, lattice, triangles
        self._lift = max(kind.lift for kind in MARKERS.values())

    @cached_property
    def _cast(self) -> Callable[[Vec, Vec], bool]:
        world = ray_world(self._triangles)
        return lambda start, end: world.ray_test_closest(start, end).has_hit()

    def lowest_feet(self, ball: Ball, span: Array) -> Array:
        """For some spans round a ball, in order: how high the feet must be to see it, or inf where it is hidden."""
        lattice, body, centre = self._lattice, self._context.feel.body, np.array([ball.centre])
        foot, crown = ball.centre[2] - self._lift, ball.centre[2] + _SUNK
        if self._context.scenery().sensor.nearby(ball.centre, _CLEAR / 2):  # A buried one shows through a face.
            return np.full(len(span), -inf)
        own = lattice.spans_in(raised(centre, -min(ball.radius, _SUNK)), raised(centre, _SUNK))[1]
        labels = lattice.joined(span, foot - ball.radius - body.height, crown)
        lowest = np.where(np.isin(labels, labels[np.isin(span, own)]), -inf, inf)
        points = [ball.centre, along(ball.centre, Z, _CLEAR - self._lift)]
        rng, top = Random(0), ball.centre[2] + ball.radius + body.height
        for row in np.flatnonzero(lowest == inf).tolist():
            (x, y), size = lattice.where(span[row : row + 1])[0].tolist(), lattice.spacing
            low = max(lattice.bottom[span[row]] + _CLEAR, ball.centre[2] - ball.radius - body.height)
            high = min(lattice.top[span[row]] - _CLEAR, top)
            for z in np.linspace(low, high, _EYES * (low < high)).tolist():
                eye = (x + rng.uniform(-size, size) / 2, y + rng.uniform(-size, size) / 2, z)
                if any(not self._cast(eye, point) for point in points) and not self._cast((x, y, z), eye):
                    lowest[row] = z - body.height - size
                    break
        fringe = norms(lattice.where(span) - ball.centre[:2]) > ball.radius + body.radius
        for row in np.flatnonzero(fringe & (lowest < inf)).tolist():
            lowest[row] = max(lowest[row], self._lowest_room(ball, int(span[row])))
        return lowest

    def _lowest_room(self, ball: Ball, span: int) -> float:
        """A line that is just out of reach stands for a body a little nearer, if there is room for one."""
        lattice, body, scenery = self._lattice, self._context.feel.body, self._context.scenery()
        (x, y), reach = (lattice.where(np.array([span]))[0] - ball.centre[:2]).tolist(), ball.radius + body.radius
        turns = (atan2(y, x) + side * lattice.spacing / 2 / reach for side in (0, -1, 1))
        spots = [(ball.centre[0] + reach * cos(turn), ball.centre[1] + reach * sin(turn)) for turn in turns]
        low = max(float(lattice.bottom[span]), ball.centre[2] - ball.radius - body.height)
        for z in np.arange(low, ball.centre[2] + ball.radius + body.radius, body.radius).tolist():
            for spot in spots:
                hits = scenery.sensor.nearby((*spot, z + 2 * body.radius), _SQUEEZED * body.radius)
                if not any(isinstance(part := hit.solid.owner, Part) and part.finish.collide for hit in hits):
                    return float(z) - body.radius
        return inf

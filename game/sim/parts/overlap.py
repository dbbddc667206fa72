"""Whether the body is inside a part that doesn't stop it, or passed through one."""

from __future__ import annotations

from math import ceil, dist

from controller import Sensor, Shape, World
from controller.vec import Vec, Z, along, lerp, sub

from ...level.model import Part
from ...level.volumes import contains
from .base import Tick

_SPHERE_SPACING = 0.3  # in radii. The row of spheres then falls short of the capsule by about 1% of its radius.
_TURN_STEPS = 4  # A turning part's motion is followed in this many straight steps for each tick.


class Overlap:
    """Tests the capsule against a part, as a row of spheres in the part's own axes."""

    def __init__(self, tick: Tick) -> None:
        self._tick = tick
        self._sensors: dict[Shape, Sensor] = {}

    def now(self, part: Part, shift: Vec, margin: float = 0.0) -> bool:
        """Whether the body reaches more than `margin` into the copy of a part that is moved by `shift`."""
        tick = self._tick
        pose, radius = part.pose_at(tick.world.time, tick.thrown), tick.hero.settings.body.radius - margin
        feet = sub(tick.hero.position, shift)
        centres = [pose.unapply(along(feet, Z, height)) for height in self._heights()]
        centres = [centre for centre in centres if _may_touch(part.shape, centre, centre, radius)]
        # Where no sphere touches the surface, they are all on the same side of it.
        touches = any(self._sensor(part.shape).nearby(centre, radius) for centre in centres)
        return touches or (bool(centres) and contains(part.shape, centres[0]))

    def during_tick(self, part: Part, shift: Vec) -> bool:
        """Whether they met at any time in the tick, however fast either moved."""
        tick, radius = self._tick, self._tick.hero.settings.body.radius
        turns = part.motion and any(m.spin or m.swing or m.clip for m in part.motion.layers())
        steps = _TURN_STEPS if turns else 1
        shares = [step / steps for step in range(steps + 1)]
        poses = [part.pose_at(tick.world.time - tick.world.dt * (1 - share), tick.thrown) for share in shares]
        feet = [sub(lerp(tick.start, tick.hero.position, share), shift) for share in shares]
        for height in self._heights():
            centres = [pose.unapply(along(point, Z, height)) for pose, point in zip(poses, feet, strict=True)]
            for step in range(steps):
                start, end = centres[step : step + 2]
                moved = dist(start, end) > 1e-9 and _may_touch(part.shape, start, end, radius)
                if moved and self._sensor(part.shape).sweep(start, sub(end, start), radius):
                    return True
        return self.now(part, shift)

    def _heights(self) -> list[float]:
        radius = self._tick.hero.settings.body.radius
        span = max(0.0, self._tick.hero.height - 2 * radius)
        gaps = max(1, min(16, ceil(span / (_SPHERE_SPACING * radius))))
        return [radius + span * gap / gaps for gap in range(gaps + 1)]

    def _sensor(self, shape: Shape) -> Sensor:
        if shape not in self._sensors:
            world = World()
            world.add(shape)
            self._sensors[shape] = Sensor(world)
        self._sensors[shape].look_at(0.0)
        return self._sensors[shape]


def _may_touch(shape: Shape, start: Vec, end: Vec, radius: float) -> bool:
    return all(
        min(a, b) <= half + radius and max(a, b) >= -half - radius
        for a, b, half in zip(start, end, shape.extent, strict=True)
    )

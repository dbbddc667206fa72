"""Whether the body was inside a part, touched it or stood on it at any time in a tick, however fast either moved."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, dist

from controller import Mode, Sensor, Shape, World
from controller.vec import Vec, Z, along, lerp, sub, vec

from ...level.model import Part
from ...level.volumes import PartIndex, contains
from .base import Tick

Near = list[tuple[Part, Vec]]
"""Parts, each with the shift to the copy that is meant in a repeating level."""

TOUCH_GAP = 0.01
_UNDERFOOT_GAP = 0.03
_UNDERFOOT_NORMAL_Z = 0.9
_MARGIN = 0.1  # Parts this near to the body are looked at. It is more than any gap that counts as a touch.
_SHORT_MOVE = 0.15  # The round base touches a line over a longer stretch than this, so such a move skips nothing.
_MOST_FOOTSTEPS = 256  # This bounds the cost of a tick beside an absurdly fast solid.
_SPHERE_SPACING = 0.3  # in radii. The row of spheres then falls short of the capsule by about 1% of its radius.
_TURN_STEPS = 4  # A turning part's motion is followed in this many straight steps for each tick.


class Overlap:
    """Tests the body against some parts. Its way through the tick is followed in each part's own axes."""

    def __init__(self, tick: Tick, parts: Sequence[Part]) -> None:
        self._tick = tick
        self.index = PartIndex(parts, tick.world.period)
        self._sensors: dict[Shape, Sensor] = {}

    def near(self) -> Near:
        """The parts whose bounds the body came close to in this tick."""
        if not self.index.parts:
            return []
        (x0, y0, z0), (x1, y1, z1), settings = self._tick.start, self._tick.end, self._tick.hero.settings
        body, climb = settings.body, settings.climb
        wide, half = max(body.radius, climb.radius) + _MARGIN, max(body.height, climb.center_height) / 2
        x, y, z = (x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2 + half
        a, b, c = abs(x1 - x0) / 2 + wide, abs(y1 - y0) / 2 + wide, abs(z1 - z0) / 2 + half + wide
        found = []
        for part, shift in self.index.near((x, y, z), max(a, b, c)):
            ((lx, ly, lz), (hx, hy, hz)), (sx, sy, sz) = part.bounds, shift
            if lx - a <= x - sx <= hx + a and ly - b <= y - sy <= hy + b and lz - c <= z - sz <= hz + c:
                found.append((part, shift))
        return found

    def inside(self, part: Part, shift: Vec, margin: float = 0.0) -> bool:
        """Whether the body now reaches more than `margin` into a part."""
        tick = self._tick
        pose, radius = part.pose_at(tick.world.time, tick.runs), tick.hero.settings.body.radius - margin
        feet = sub(tick.hero.position, shift)
        heights = self._heights()
        low, high = (pose.unapply(along(feet, Z, height)) for height in (heights[0], heights[-1]))
        if not _may_touch(part.shape, low, high, radius):
            return False
        # Where no sphere touches the surface, they are all on the same side of it.
        centres = (lerp(low, high, n / (len(heights) - 1)) for n in range(len(heights)))
        return contains(part.shape, low) or any(self._sensor(part.shape).nearby(centre, radius) for centre in centres)

    def entered(self, part: Part, shift: Vec) -> bool:
        """Whether the body was in a part that doesn't stop it."""
        return self.inside(part, shift) or self._swept(part, shift, 0.0)

    def touched(self, near: Near, gap: float = TOUCH_GAP) -> list[Part]:
        """Those of some solid parts that the body touched."""
        hero, solids = self._tick.hero, self._tick.solids
        if not near:
            return []
        met = {*hero.touching(gap), *(hit.solid for hit in hero.contacts)}
        return [
            part
            for part, shift in near
            if solids[part] in met or (self._passing(part, shift) and self._swept(part, shift, gap))
        ]

    def stood_on(self, near: Near) -> list[Part]:
        """Those of some solid parts that the body stood on, or dived onto. One flush with its floor counts."""
        hero, solids = self._tick.hero, self._tick.solids
        below = set()
        if near and (hero.motor.grounded or hero.mode == Mode.SWIM or "bounce" in self._tick.events):
            below = {hero.support and hero.support.owner}
            if any(solids[part] is not hero.support for part, _ in near):
                below |= self.beneath(_UNDERFOOT_GAP, _UNDERFOOT_NORMAL_Z)
        return [part for part, shift in near if part in below or self._crossed(part, shift)]

    def beneath(self, gap: float, least_normal_z: float) -> set[object]:
        """The owners of the solids that the round base is now this near to, from above."""
        hero = self._tick.hero
        radius = hero.settings.body.radius
        hits = self._tick.sensor.nearby(along(hero.position, Z, radius), radius + gap)
        return {hit.solid.owner for hit in hits if hit.normal[2] > least_normal_z}

    def _passing(self, part: Part, shift: Vec) -> tuple[Vec, Vec] | None:
        """The way of the round base's centre past a solid part, if it is long enough to have skipped something."""
        tick = self._tick
        hero, time = tick.hero, tick.world.time
        if not part.motion and dist(tick.start, tick.end) <= _SHORT_MOVE:
            return None
        if hero.mode in (Mode.CLIMB, Mode.MANTLE) or not tick.solids[part].enabled:
            return None
        offset = along(shift, Z, -hero.settings.body.radius)
        start = tick.solids[part].pose_at(time - tick.world.dt).unapply(sub(tick.start, offset))
        end = tick.solids[part].pose_at(time).unapply(sub(tick.end, offset))
        return (start, end) if dist(start, end) > _SHORT_MOVE else None

    def _crossed(self, part: Part, shift: Vec) -> bool:
        """Whether the feet skimmed a part between the two ends of the tick."""
        way, reach = self._passing(part, shift), self._tick.hero.settings.body.radius + _UNDERFOOT_GAP
        if not way or not _may_touch(part.shape, *way, reach):
            return False
        pose, sensor = self._tick.solids[part].pose_at(self._tick.world.time), self._sensor(part.shape)
        across = pose.rotate(sub(way[1], way[0]))[:2]
        steps = min(_MOST_FOOTSTEPS, ceil(dist(across, (0.0, 0.0)) / _SHORT_MOVE))
        hits = (hit for step in range(1, steps) for hit in sensor.nearby(lerp(*way, step / steps), reach))
        return any(pose.rotate(hit.normal)[2] > _UNDERFOOT_NORMAL_Z for hit in hits)

    def _swept(self, part: Part, shift: Vec, gap: float) -> bool:
        """Whether the capsule, as a row of spheres, ran into a part's surface or came within `gap` of it."""
        tick, radius = self._tick, self._tick.hero.settings.body.radius + gap
        steps = _TURN_STEPS if part.motion and part.motion.turns else 1
        shares = [step / steps for step in range(steps + 1)]
        poses = [part.pose_at(tick.world.time - tick.world.dt * (1 - share), tick.runs) for share in shares]
        feet = [sub(lerp(tick.start, tick.end, share), shift) for share in shares]
        heights = self._heights()

        def centres_at(height: float) -> list[Vec]:
            return [pose.unapply(along(point, Z, height)) for pose, point in zip(poses, feet, strict=True)]

        axes = list(zip(*centres_at(heights[0]), *centres_at(heights[-1]), strict=True))
        if not _may_touch(part.shape, vec(map(min, axes)), vec(map(max, axes)), radius):
            return False
        for centres in map(centres_at, heights):
            for step in range(steps):
                start, end = centres[step : step + 2]
                moved = dist(start, end) > 1e-9 and _may_touch(part.shape, start, end, radius)
                if moved and self._sensor(part.shape).sweep(start, sub(end, start), radius):
                    return True
        return False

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

"""The boom: which way from the body, and how far, the third-person eye should be.

It plans with rays from where the body is and from where it is about to be, and eases toward the plan. The eye
follows the boom as closely as collision allows.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import copysign, inf
from operator import itemgetter
from typing import NamedTuple

from ...collision.sensor import Sensor
from ...easing import Damper, clamp
from ...modes.intent import Mode
from ...vec import ZERO, Vec, Z, add, along, direction, dot, flat, length, scale, sub, unit
from .body import Subject
from .sight import backward, between

_PLAN_INTERVAL = 0.045  # The seconds between two plans, which is every third frame at 60 a second.
_ROUNDS = 3  # To save rays, the swings take turns over this many plans.
_LOOK_AHEAD = (0.25, 0.5)  # A plan also casts rays from where the body will be after these many seconds.
_MOST_TURN_AHEAD = 35.0  # No more degrees than this of the player's own turning are anticipated.
_TURNING = 15.0  # A player who looks round at more degrees a second than this is turning.
_MOVING = 1.0  # A body that goes faster than this, in m/s, is moving.
_RAY_SPREAD = (0.75, 0.55)  # How far sideways and up the outer rays start, as shares of the body's radius.
_WALL_MARGIN = 0.3  # The plan leaves this gap between the eye and a surface.
_GRAZING = 0.3  # The margin is worked out as if no ray met a surface at a shallower sine than this.
_FLOOR_NORMAL_Z = 0.5  # A surface with a higher normal than this stops the feet, and any other the body's side.
_COMFORT = 1.5  # Nearer than this many body heights, the figure fills too much of the picture.
_SHORTEST = 0.8  # The plan never makes the boom shorter than this share of that distance.
_STEEPEST_PITCH = 89.0  # A boom that pointed straight up or down would have no heading.
_SWING_TIME, _PULL_IN_TIME = 0.2, 0.16  # The seconds that the boom takes to swing, and to shorten.

# A plan takes the swing for which the sum of these costs is least.
_SHORT_COST = 0.6  # This is the cost of losing the whole length of the boom.
_CRAMPED_COST = 5.0  # This is the further cost of losing the whole of the comfortable distance.
_COLLISION_COST = 0.45  # This is the cost of a swing with which the eye would run into something.
_CHANGE_COST = 0.08  # This is the cost of changing to another swing, so that two equal ones don't alternate.
# Turning costs 1 for each `_DEGREES_PER_COST`. The square of the pitch and of the yaw, in these units, is added.
_DEGREES_PER_COST, _LARGE_PITCH, _LARGE_YAW = 70.0, 60.0, 55.0


class Swing(NamedTuple):
    """A way round an obstacle."""

    yaw: float = 0.0  # The degrees that are added to the wanted heading.
    pitch: float | None = None  # It takes the place of the wanted pitch.
    share: float = 1.0  # The share of the wanted length that is used.


_STRAIGHT = Swing()
_SWINGS = (
    _STRAIGHT,
    *(Swing(pitch=pitch) for pitch in (12.0, 3.0, -4.0, -12.0, -21.0, -31.0, -43.0, -56.0, -70.0, -86.0)),
    *(Swing(share=share) for share in (0.75, 0.5)),
    *(Swing(side * yaw) for yaw in (14.0, 30.0) for side in (1, -1)),
    *(Swing(side * yaw, -3.0) for yaw in (55.0, 88.0) for side in (1, -1)),
)


class WantedBoom(NamedTuple):
    """The boom as it would be with nothing in the way."""

    focus: Vec  # The point that it starts from.
    heading: float
    pitch: float
    length: float
    turn_rate: float = 0.0  # How fast the player is looking round, in degrees a second.
    patient: bool = True  # Whatever hides the figure now may still be about to pass.


class _Sample(NamedTuple):
    """One of the present and future places that a plan is tried from."""

    time: float
    origin: Vec  # Where its rays start.
    heading: float


class Boom:
    """Makes a plan a few times a second, and eases its direction and length toward that."""

    def __init__(self) -> None:
        self.target: Vec = ZERO
        """Where the plan wants the eye in the end."""
        self._swing, self._room, self._plan_in = _STRAIGHT, 0.0, 0.0
        self._round, self._urgent = 0, False
        self._yaw, self._pitch, self._length = Damper(), Damper(), Damper()

    def update(self, wanted: WantedBoom, subject: Subject, sensor: Sensor, return_time: float, dt: float) -> Vec:
        """Returns where the eye should be now."""
        cut = subject.body.cut
        self._plan_in -= dt
        urgent, self._urgent = cut or self._urgent, False
        if urgent or self._plan_in <= 0:
            self._plan_in, self._round = _PLAN_INTERVAL, 0 if cut else (self._round + 1) % _ROUNDS
            self._swing, self._room = _Planner(wanted, subject, sensor).best(
                _STRAIGHT if cut else self._swing, self._round, urgent=urgent
            )
            sensor.look_at(subject.body.time)
        swing, pace = self._swing, 0.0 if cut else 1.0
        goal_pitch = wanted.pitch if swing.pitch is None else swing.pitch
        swing_time = pace * (_SWING_TIME if swing != _STRAIGHT else max(_SWING_TIME, return_time))
        yaw = self._yaw.update(swing.yaw, swing_time, dt)
        pitch = wanted.pitch + self._pitch.update(goal_pitch - wanted.pitch, swing_time, dt)
        room = min(self._room, wanted.length)
        size = self._length.update(room, pace * (_PULL_IN_TIME if room < self._length.value else return_time), dt)
        self.target = along(wanted.focus, backward(wanted.heading + swing.yaw, goal_pitch), room)
        return along(
            wanted.focus, backward(wanted.heading + yaw, clamp(pitch, -_STEEPEST_PITCH, _STEEPEST_PITCH)), size
        )

    @property
    def tilt(self) -> float:
        """The degrees by which its pitch now differs from the wanted one. Below 0 it has been raised."""
        return self._pitch.value

    def shorten(self, size: float) -> None:
        """The eye has had to come in this far, so let the boom ease out from there."""
        if size < self._length.value:
            self._length.value, self._length.speed = size, 0.0

    def replan(self) -> None:
        """Try every swing in the next update."""
        self._urgent = True


class _Planner:
    """Finds the cheapest swing.

    A swing's room is the median of three rays: one from now, and two from the near future, which are also spread
    apart. So a wall counts before it is in the way, and a thin post or something that flashes past never does.
    """

    def __init__(self, wanted: WantedBoom, subject: Subject, sensor: Sensor) -> None:
        self._wanted, self._sensor = wanted, sensor
        self._lift = sub(wanted.focus, subject.pivot)
        self._comfort = min(wanted.length, _COMFORT * subject.height)
        right = direction(wanted.heading - 90)
        # The spread goes the way of travel, or the two would cancel at a slow walk.
        sideways = copysign(_RAY_SPREAD[0], dot(subject.body.velocity, right))
        spread = scale(along(scale(Z, _RAY_SPREAD[1]), right, sideways), subject.radius)
        times = _LOOK_AHEAD if wanted.patient else (0.0, 0.0)
        places = (subject.pivot, *_places_ahead(subject, sensor, times))
        self._now, self._soon, self._later = (
            _Sample(
                subject.body.time + seconds,
                along(place, spread, side),
                wanted.heading + clamp(wanted.turn_rate * seconds, -_MOST_TURN_AHEAD, _MOST_TURN_AHEAD),
            )
            for seconds, place, side in zip((0.0, *times), places, (-1, 0, 1), strict=True)
        )
        # Backing toward the camera, the room shrinks, so the eye's own path can't be followed as far ahead.
        backing = dot(subject.body.velocity, direction(wanted.heading)) < -_MOVING
        ahead = self._soon if backing else self._later._replace(origin=places[2])
        self._eye_path = (self._now._replace(origin=places[0]), ahead)
        self._moving = length(subject.velocity) > _MOVING or abs(wanted.turn_rate) > _TURNING

    def best(self, current: Swing, round_: int, *, urgent: bool) -> tuple[Swing, float]:
        """The cheapest swing, and how long the boom can be with it.

        Swings are tried in the order of their least cost, so open ground takes only the first.
        Unless it is urgent, a plan tries only this round's share of the swings that aren't in use.
        """
        best, best_room, lowest = current, 0.0, inf
        for least, swing in self._in_order(current):
            if least >= lowest:
                break
            if not (urgent or swing in (current, _STRAIGHT) or _SWINGS.index(swing) % _ROUNDS == round_):
                continue
            soon = self._room(swing, self._soon)
            if swing not in (current, _STRAIGHT) and least + self._room_cost(soon) >= lowest:
                continue  # One ray is enough to pass over most of them.
            now = self._room(swing, self._now)
            room = soon if now == soon else sorted((now, soon, self._room(swing, self._later)))[1]
            cost = least + self._room_cost(room)
            if cost < lowest and self._eye_would_collide(swing, room):
                cost += _COLLISION_COST
            if cost < lowest:
                best, best_room, lowest = swing, room, cost
            if lowest <= 0:
                break
        return best, max(best_room, _SHORTEST * self._comfort)

    def _in_order(self, current: Swing) -> Iterator[tuple[float, Swing]]:
        """Each with its least cost. The others are priced only if the first won't do."""
        yield 0.0, _STRAIGHT
        others = (swing for swing in _SWINGS if swing != _STRAIGHT)
        yield from sorted(((self._swing_cost(swing, current), swing) for swing in others), key=itemgetter(0))

    def _swing_cost(self, swing: Swing, current: Swing) -> float:
        """A small turn is cheaper than pulling far in, and a large one is the last resort."""
        pitch, yaw = 0.0 if swing.pitch is None else abs(swing.pitch - self._wanted.pitch), abs(swing.yaw)
        if abs(self._wanted.turn_rate) > _TURNING:  # Swinging sideways now would work against the player's own look.
            yaw *= 2
        turning = (pitch + yaw) / _DEGREES_PER_COST + (pitch / _LARGE_PITCH) ** 2 + (yaw / _LARGE_YAW) ** 2
        return turning + _CHANGE_COST * (swing != current)

    def _room_cost(self, room: float) -> float:
        return _SHORT_COST * (1 - room / self._wanted.length) + _CRAMPED_COST * max(0.0, 1 - room / self._comfort)

    def _eye(self, swing: Swing, sample: _Sample, size: float) -> Vec:
        pitch = self._wanted.pitch if swing.pitch is None else swing.pitch
        return along(add(sample.origin, self._lift), backward(sample.heading + swing.yaw, pitch), size)

    def _room(self, swing: Swing, sample: _Sample) -> float:
        """How long the boom can be, at one sample's place and time."""
        size = self._wanted.length * swing.share
        end = self._eye(swing, sample, size + _WALL_MARGIN / _GRAZING)
        self._sensor.look_at(sample.time)
        hit = between(self._sensor, sample.origin, end)
        if not hit:
            return size
        way = sub(end, sample.origin)
        reached = hit.distance / length(way) * (size + _WALL_MARGIN / _GRAZING)
        return clamp(reached - _WALL_MARGIN / max(_GRAZING, abs(dot(hit.normal, unit(way)))), 0.0, size)

    def _eye_would_collide(self, swing: Swing, room: float) -> bool:
        """Whether the eye itself would run into something, such as a pillar or a beam that the body goes past."""
        if not self._moving:
            return False
        self._sensor.look_at(self._now.time)
        start, end = (self._eye(swing, sample, room) for sample in self._eye_path)
        return bool(between(self._sensor, start, end))


def _places_ahead(subject: Subject, sensor: Sensor, times: tuple[float, float]) -> list[Vec]:
    """Where the pivot will be after each of these times, going straight on until it meets something."""
    body, own = subject.body, subject.body.velocity
    if body.mode == Mode.AIR:  # A jump comes down again, and the plan shouldn't bob with it. A fall gets quicker.
        own = flat(own) if subject.velocity[2] > 0 else along(own, Z, -subject.gravity * times[0])
    stop, way = inf, unit(own)
    # The platform's part of the move is left out of the ray, since the walls that ride along are no obstacle.
    end = along(along(subject.pivot, own, times[1]), way, subject.radius)
    if hit := between(sensor, subject.pivot, end):
        above_feet = subject.pivot[2] - body.position[2]
        margin = above_feet * hit.normal[2] if hit.normal[2] > _FLOOR_NORMAL_Z else subject.radius
        stop = max(0.0, hit.distance - margin / max(_GRAZING, abs(dot(hit.normal, way)))) / length(own)
    return [along(along(subject.pivot, body.carry, seconds), own, min(seconds, stop)) for seconds in times]

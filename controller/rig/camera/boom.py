"""The boom: which way from the body, and how far, the third-person eye should be.

It plans with rays from where the body is and from where it is about to be, and eases toward the plan. The eye
follows the boom as closely as collision allows.
"""

from __future__ import annotations

from math import copysign, inf
from operator import itemgetter
from typing import NamedTuple

from ...collision.sensor import Sensor
from ...easing import Damper, clamp
from ...modes.intent import Mode
from ...vec import ZERO, Vec, Z, add, along, direction, dot, flat, length, scale, sub, unit
from .body import Subject
from .sight import backward, between

_PLAN_INTERVAL = 0.045  # seconds; every third frame at 60 a second
_ROUNDS = 3  # To save rays, the swings take turns over so many plans.
_LOOK_AHEAD = (0.25, 0.5)  # seconds
_MOST_TURN_AHEAD = 35.0  # degrees of the player's own turning that are anticipated
_TURNING = 15.0  # degrees a second
_RAY_SPREAD = (0.75, 0.55)  # how far sideways and up the outer rays start, as shares of the body's radius
_WALL_MARGIN = 0.3  # that the plan leaves between the eye and a surface
_GRAZING = 0.3  # The margin is worked out as if no ray met a surface at a shallower sine than this.
_COMFORT = 1.5  # Nearer than so many body heights, the figure fills too much of the picture.
_SWING_TIME, _PULL_IN_TIME = 0.2, 0.16

# What a choice costs. Losing the whole length of the boom is the first of these.
_SHORT_COST, _CRAMPED_COST, _COLLISION_COST, _CHANGE_COST = 0.6, 5.0, 0.45, 0.08


class Swing(NamedTuple):
    """A way round an obstacle."""

    yaw: float = 0.0  # from the wanted heading
    pitch: float | None = None  # in place of the wanted pitch
    share: float = 1.0  # of the wanted length


_SWINGS = (
    Swing(),
    *(Swing(pitch=pitch) for pitch in (12.0, 3.0, -4.0, -12.0, -21.0, -31.0, -43.0, -56.0, -70.0, -86.0)),
    *(Swing(share=share) for share in (0.75, 0.5)),
    *(Swing(side * yaw) for yaw in (14.0, 30.0) for side in (1, -1)),
    *(Swing(side * yaw, -3.0) for yaw in (55.0, 88.0) for side in (1, -1)),
)


class Wish(NamedTuple):
    """The boom as it would be with nothing in the way."""

    focus: Vec  # the point that it starts from
    heading: float
    pitch: float
    length: float
    turn_rate: float = 0.0  # of the player's look, in degrees a second
    patient: bool = True  # Whatever hides the figure now may still be about to pass.


class _Moment(NamedTuple):
    """One of the present and future places that a plan is tried from."""

    time: float
    origin: Vec  # of its rays
    heading: float


class Boom:
    def __init__(self) -> None:
        self.target: Vec = ZERO
        """Where the plan wants the eye in the end."""
        self._swing, self._room, self._plan_in = Swing(), 0.0, 0.0
        self._round, self._urgent = 0, False
        self._yaw, self._pitch, self._length = Damper(), Damper(), Damper()

    def update(self, wish: Wish, subject: Subject, sensor: Sensor, return_time: float, dt: float) -> Vec:
        """Returns where the eye should be now."""
        cut = subject.body.cut
        self._plan_in -= dt
        urgent, self._urgent = cut or self._urgent, False
        if urgent or self._plan_in <= 0:
            self._plan_in, self._round = _PLAN_INTERVAL, 0 if cut else (self._round + 1) % _ROUNDS
            self._swing, self._room = _Planner(wish, subject, sensor).best(
                Swing() if cut else self._swing, self._round, urgent=urgent
            )
            sensor.look_at(subject.body.time)
        swing, pace = self._swing, 0.0 if cut else 1.0
        goal_pitch = wish.pitch if swing.pitch is None else swing.pitch
        swing_time = pace * (_SWING_TIME if swing != Swing() else max(_SWING_TIME, return_time))
        yaw = self._yaw.update(swing.yaw, swing_time, dt)
        pitch = wish.pitch + self._pitch.update(goal_pitch - wish.pitch, swing_time, dt)
        room = min(self._room, wish.length)
        size = self._length.update(room, pace * (_PULL_IN_TIME if room < self._length.value else return_time), dt)
        self.target = along(wish.focus, backward(wish.heading + swing.yaw, goal_pitch), room)
        return along(wish.focus, backward(wish.heading + yaw, clamp(pitch, -89, 89)), size)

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

    def __init__(self, wish: Wish, subject: Subject, sensor: Sensor) -> None:
        self._wish, self._sensor = wish, sensor
        self._lift = sub(wish.focus, subject.pivot)
        self._comfort = min(wish.length, _COMFORT * subject.height)
        right = direction(wish.heading - 90)
        # The spread goes the way of travel, or the two would cancel at a slow walk.
        sideways = copysign(_RAY_SPREAD[0], dot(subject.body.velocity, right))
        spread = scale(along(scale(Z, _RAY_SPREAD[1]), right, sideways), subject.radius)
        times = _LOOK_AHEAD if wish.patient else (0.0, 0.0)
        places = (subject.pivot, *_places_ahead(subject, sensor, times))
        self._now, self._soon, self._later = (
            _Moment(
                subject.body.time + seconds,
                along(place, spread, side),
                wish.heading + clamp(wish.turn_rate * seconds, -_MOST_TURN_AHEAD, _MOST_TURN_AHEAD),
            )
            for seconds, place, side in zip((0.0, *times), places, (-1, 0, 1), strict=True)
        )
        # Backing toward the camera, the room shrinks, so the eye's own path can't be followed as far ahead.
        backing = dot(subject.body.velocity, direction(wish.heading)) < -1
        ahead = self._soon if backing else self._later._replace(origin=places[2])
        self._eye_path = (self._now._replace(origin=places[0]), ahead)
        self._moving = length(subject.velocity) > 1 or abs(wish.turn_rate) > _TURNING

    def best(self, current: Swing, round_: int, *, urgent: bool) -> tuple[Swing, float]:
        """With its room. Swings are tried in the order of their least cost, so open ground takes only the first.

        Unless it is urgent, a plan tries only this round's share of the swings that aren't in use.
        """
        best, best_room, lowest = current, 0.0, inf
        for least, swing in sorted(((self._swing_cost(swing, current), swing) for swing in _SWINGS), key=itemgetter(0)):
            if least >= lowest:
                break
            if not (urgent or swing in (current, Swing()) or _SWINGS.index(swing) % _ROUNDS == round_):
                continue
            soon = self._room(swing, self._soon)
            if swing not in (current, Swing()) and least + self._room_cost(soon) >= lowest:
                continue  # One ray is enough to pass over most of them.
            now = self._room(swing, self._now)
            room = soon if now == soon else sorted((now, soon, self._room(swing, self._later)))[1]
            cost = least + self._room_cost(room)
            if cost < lowest and self._eye_would_collide(swing, room):
                cost += _COLLISION_COST
            if cost < lowest:
                best, best_room, lowest = swing, room, cost
        return best, max(best_room, 0.8 * self._comfort)

    def _swing_cost(self, swing: Swing, current: Swing) -> float:
        """A small turn is cheaper than pulling far in, and a large one is the last resort."""
        if swing == Swing():
            return 0.0
        pitch, yaw = 0.0 if swing.pitch is None else abs(swing.pitch - self._wish.pitch), abs(swing.yaw)
        if abs(self._wish.turn_rate) > _TURNING:  # Swinging sideways now would work against the player's own look.
            yaw *= 2
        return (pitch + yaw) / 70 + (pitch / 60) ** 2 + (yaw / 55) ** 2 + _CHANGE_COST * (swing != current)

    def _room_cost(self, room: float) -> float:
        return _SHORT_COST * (1 - room / self._wish.length) + _CRAMPED_COST * max(0.0, 1 - room / self._comfort)

    def _eye(self, swing: Swing, moment: _Moment, size: float) -> Vec:
        pitch = self._wish.pitch if swing.pitch is None else swing.pitch
        return along(add(moment.origin, self._lift), backward(moment.heading + swing.yaw, pitch), size)

    def _room(self, swing: Swing, moment: _Moment) -> float:
        """How long the boom can be, at that moment."""
        size = self._wish.length * swing.share
        end = self._eye(swing, moment, size + _WALL_MARGIN / _GRAZING)
        self._sensor.look_at(moment.time)
        hit = between(self._sensor, moment.origin, end)
        if not hit:
            return size
        way = sub(end, moment.origin)
        reached = hit.distance / length(way) * (size + _WALL_MARGIN / _GRAZING)
        return clamp(reached - _WALL_MARGIN / max(_GRAZING, abs(dot(hit.normal, unit(way)))), 0.0, size)

    def _eye_would_collide(self, swing: Swing, room: float) -> bool:
        """Whether the eye itself would run into something, such as a pillar or a beam that the body goes past."""
        if not self._moving:
            return False
        self._sensor.look_at(self._now.time)
        start, end = (self._eye(swing, moment, room) for moment in self._eye_path)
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
        margin = above_feet * hit.normal[2] if hit.normal[2] > 0.5 else subject.radius
        stop = max(0.0, hit.distance - margin / max(_GRAZING, abs(dot(hit.normal, way)))) / length(own)
    return [along(along(subject.pivot, body.carry, seconds), own, min(seconds, stop)) for seconds in times]

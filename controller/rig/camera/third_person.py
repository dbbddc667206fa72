"""The third-person view: a boom that plans, an eye that follows it, and the framing of the figure."""

from __future__ import annotations

from math import dist, radians, sin

from ...collision.sensor import Sensor
from ...easing import ease, fade
from ...vec import ZERO, Vec, add, along, dot, length, lerp, sub, unit, wrap_angle
from .aim import Aim
from .body import Subject
from .boom import Boom, Wish
from .eye import TOP_SPEED, Eye
from .sight import between, turned

_NEAREST = 0.97  # The eye keeps so many body heights from the body's middle, where there is room.
_UPWARD_SWING = 0.42  # As the player looks up, the boom sinks by only this share of the angle, and shortens.
_LOWEST_SWING = 24.0  # degrees
_LOWEST_EYE = 0.3  # over the feet, in body heights
_SHORTEST_UPWARD = 1.7  # body heights
_CATCH_UP_TIME = 0.12  # for the eye to rejoin the boom after something has held it back
_FLICK = 1.2  # A look that moves the eye so many metres in one frame is the player's own cut.
_PATIENCE = 0.3  # seconds for which something may hide the figure before the boom stops waiting for it to pass
_WAKE_SPEED = 24.0  # m/s
_DODGE_TIMES = (0.2, 0.025)  # seconds out of the wake, and into it
_LEASH = 2.0  # how much further than the boom's end the eye may be left behind
# While the player turns quicker than so many degrees a second, an obstacle may hold the eye only this share of its
# distance off the boom. Past that it jumps to the boom, since it would otherwise hold the view back.
_QUICK_LOOK, _MOST_HELD_BACK = 240.0, 0.3


class ThirdPerson:
    def __init__(self) -> None:
        self.eye = Eye()
        self.boom = Boom()
        self._looked = Aim()
        self._turn_rate = self._dodge = self._wake_left = 0.0
        self._wake = ZERO  # the direction of the last fast travel
        self._offset = self._astray = ZERO  # of the eye, from the feet and from the boom's end

    def update(
        self, aim: Aim, wish: Wish, subject: Subject, sensor: Sensor, radius: float, return_time: float, dt: float
    ) -> Vec:
        """Returns the eye's position. The wish differs from the aim by any tilt that has been added."""
        body, eye, boom = subject.body, self.eye, self.boom
        left, up = wrap_angle(aim.heading - self._looked.heading), aim.pitch - self._looked.pitch
        self._looked = Aim(aim.heading, aim.pitch)
        arm = length(self._offset)
        flick = arm * radians(abs(left) + abs(up)) > _FLICK
        self._turn_rate = 0.0 if body.cut or flick or not dt else ease(self._turn_rate, left / dt, 0.1, dt)
        if flick:
            boom.replan()
        wish = _off_the_floor(wish, subject)._replace(turn_rate=self._turn_rate, patient=eye.hidden_time < _PATIENCE)
        focus, size = wish.focus, wish.length
        ideal = boom.update(wish, subject, sensor, return_time, dt)

        if body.shift != ZERO:
            eye.shift(body.shift)
        ideal = self._in_the_wake(ideal, subject, sensor, dt)
        held_back = left and length(self._astray) > _MOST_HELD_BACK * arm and abs(self._turn_rate) > _QUICK_LOOK
        flown = False
        if not (body.cut or flick or held_back or eye.lost):
            carried = add(body.position, turned(self._offset, left))
            goal = along(ideal, turned(self._astray, left), fade(_CATCH_UP_TIME, dt))
            goal = eye.steer(sensor, subject, goal, boom.target, arm > dist(ideal, body.position) + _LEASH, dt)
            limit = TOP_SPEED * dt + arm * radians(abs(up))
            flown = eye.fly(sensor, subject, carried, goal, limit, radius, min(_NEAREST * subject.height, size))
        if not flown:
            eye.place(sensor, subject, ideal, radius)
        if not flown or eye.reeling > 0.3:
            shorter = dist(eye.position, focus)
            if shorter < dist(ideal, focus):
                boom.shorten(shorter)
                ideal = along(focus, sub(ideal, focus), shorter / dist(ideal, focus))
        self._offset, self._astray = sub(eye.position, body.position), sub(eye.position, ideal)
        return eye.position

    def _in_the_wake(self, ideal: Vec, subject: Subject, sensor: Sensor, dt: float) -> Vec:
        """At high speed the eye can't slide round anything. It dodges into the path that the body has just cleared."""
        speed, arm = length(subject.body.velocity), dist(ideal, subject.pivot)
        # A body that flies at the camera has no wake on this side.
        fast = speed > _WAKE_SPEED and dot(sub(subject.pivot, ideal), subject.velocity) > 0.7 * arm * speed
        threatened = fast and between(sensor, ideal, along(ideal, subject.velocity, arm / speed))
        self._wake_left = 0.0 if subject.body.cut else arm / speed if threatened else self._wake_left - dt
        if fast:
            self._wake = unit(subject.velocity)
        dodging = self._wake_left > 0
        self._dodge = ease(self._dodge, dodging, 0.0 if subject.body.cut else _DODGE_TIMES[dodging], dt)
        return lerp(ideal, along(subject.pivot, self._wake, -arm), self._dodge)


def _off_the_floor(wish: Wish, subject: Subject) -> Wish:
    """A boom that followed an upward look would end under the figure. It stays low and behind it instead."""
    if wish.pitch <= 0:
        return wish
    pitch = min(_UPWARD_SWING * wish.pitch, _LOWEST_SWING)
    drop = wish.focus[2] - subject.body.position[2] - _LOWEST_EYE * subject.height
    longest = max(_SHORTEST_UPWARD * subject.height, drop / sin(radians(pitch)))
    return wish._replace(pitch=pitch, length=min(wish.length, longest))

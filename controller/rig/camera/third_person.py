"""The third-person view: a boom that plans, an eye that follows it, and the framing of the figure."""

from __future__ import annotations

from math import dist, radians, sin

from ...collision.sensor import Sensor
from ...easing import ease, fade
from ...vec import ZERO, Vec, add, along, dot, length, lerp, sub, unit, wrap_angle
from .aim import Aim
from .body import Subject
from .boom import Boom, WantedBoom
from .eye import TOP_SPEED, Eye
from .sight import between, turned

_NEAREST = 0.97  # The eye keeps so many body heights from the body's middle, where there is room.
_UPWARD_SWING = 0.42  # As the player looks up, the boom sinks by only this share of the angle, and shortens.
_LOWEST_SWING = 24.0  # It sinks by no more degrees than this.
_LOWEST_EYE = 0.3  # It shortens to keep the eye this many body heights over the feet.
_SHORTEST_UPWARD = 1.7  # It doesn't shorten to fewer body heights than this.
_CATCH_UP_TIME = 0.12  # The seconds that the eye takes to rejoin the boom, after something has held it back.
_FLICK = 1.2  # A look that moves the eye this many metres in one frame is the player's own cut.
_TURN_RATE_TIME = 0.1  # The speed of the player's look is averaged over about this many seconds.
_PATIENCE = 0.3  # The boom waits this many seconds for something that hides the figure to pass.
_WAKE_SPEED = 24.0  # Above this speed, in m/s, the eye dodges obstacles by following in the body's wake.
_BEHIND = 0.7  # For that, the cosine between the travel and the line from the eye to the body must exceed this.
_LEAVE_WAKE_TIME, _ENTER_WAKE_TIME = 0.2, 0.025
_MOST_LEFT_BEHIND = 2.0  # An eye that is this much further off than the boom's end is reeled in.
_REELED_IN = 0.3  # Once the eye follows the tether by more than this share, the boom shortens with it.
# While the player turns quicker than so many degrees a second, an obstacle may hold the eye only this share of its
# distance off the boom. Past that it jumps to the boom, since it would otherwise hold the view back.
_QUICK_LOOK, _MOST_HELD_BACK = 240.0, 0.3


class ThirdPerson:
    """Moves the eye after the boom in each frame, or cuts to the boom where the eye can't follow."""

    def __init__(self) -> None:
        self.eye = Eye()
        self.boom = Boom()
        self._last_aim = Aim()
        self._turn_rate = self._dodge = self._wake_left = 0.0
        self._wake = ZERO  # The direction of the last fast travel.
        self._offset = self._off_boom = ZERO  # Where the eye is, from the feet and from the boom's end.

    def update(
        self,
        aim: Aim,
        wanted: WantedBoom,
        subject: Subject,
        sensor: Sensor,
        radius: float,
        return_time: float,
        dt: float,
    ) -> Vec:
        """Returns the eye's position. The wanted boom differs from the aim by any tilt that has been added."""
        body, eye, boom = subject.body, self.eye, self.boom
        left, up = wrap_angle(aim.heading - self._last_aim.heading), aim.pitch - self._last_aim.pitch
        self._last_aim = Aim(aim.heading, aim.pitch)
        arm = length(self._offset)
        flick = arm * radians(abs(left) + abs(up)) > _FLICK
        self._turn_rate = 0.0 if body.cut or flick or not dt else ease(self._turn_rate, left / dt, _TURN_RATE_TIME, dt)
        if flick:
            boom.replan()
        patient = eye.hidden_time < _PATIENCE
        wanted = _off_the_floor(wanted, subject)._replace(turn_rate=self._turn_rate, patient=patient)
        ideal = boom.update(wanted, subject, sensor, return_time, dt)

        if body.shift != ZERO:
            eye.remap(lambda point: add(point, body.shift))
        ideal = self._in_the_wake(ideal, subject, sensor, dt)
        held_back = left and length(self._off_boom) > _MOST_HELD_BACK * arm and abs(self._turn_rate) > _QUICK_LOOK
        flown = False
        if not (body.cut or flick or held_back or eye.lost):
            carried = add(body.position, turned(self._offset, left))
            goal = along(ideal, turned(self._off_boom, left), fade(_CATCH_UP_TIME, dt))
            too_far = arm > dist(ideal, body.position) + _MOST_LEFT_BEHIND
            goal = eye.steer(sensor, subject, goal, boom.target, too_far, dt)
            limit = TOP_SPEED * dt + arm * radians(abs(up))
            nearest = min(_NEAREST * subject.height, wanted.length)
            flown = eye.fly(sensor, subject, carried, goal, limit, radius, nearest)
        if not flown:
            eye.place(sensor, subject, ideal, radius)
        if not flown or eye.reeling > _REELED_IN:
            ideal = self._shorten_boom(wanted.focus, ideal)
        self._offset, self._off_boom = sub(eye.position, body.position), sub(eye.position, ideal)
        return eye.position

    def _shorten_boom(self, focus: Vec, end: Vec) -> Vec:
        """Make the boom no longer than the eye is far from its focus. Returns the boom's new end."""
        shorter, size = dist(self.eye.position, focus), dist(end, focus)
        if shorter >= size:
            return end
        self.boom.shorten(shorter)
        return along(focus, sub(end, focus), shorter / size)

    def _in_the_wake(self, ideal: Vec, subject: Subject, sensor: Sensor, dt: float) -> Vec:
        """At high speed the eye can't slide round anything. It dodges into the path that the body has just cleared."""
        speed, arm = length(subject.body.velocity), dist(ideal, subject.pivot)
        # A body that flies at the camera has no wake on this side.
        fast = speed > _WAKE_SPEED and dot(sub(subject.pivot, ideal), subject.velocity) > _BEHIND * arm * speed
        threatened = fast and between(sensor, ideal, along(ideal, subject.velocity, arm / speed))
        self._wake_left = 0.0 if subject.body.cut else arm / speed if threatened else self._wake_left - dt
        if fast:
            self._wake = unit(subject.velocity)
        dodging = self._wake_left > 0
        seconds = _ENTER_WAKE_TIME if dodging else _LEAVE_WAKE_TIME
        self._dodge = ease(self._dodge, dodging, 0.0 if subject.body.cut else seconds, dt)
        return lerp(ideal, along(subject.pivot, self._wake, -arm), self._dodge)


def _off_the_floor(wanted: WantedBoom, subject: Subject) -> WantedBoom:
    """A boom that followed an upward look would end under the figure. It stays low and behind it instead."""
    if wanted.pitch <= 0:
        return wanted
    pitch = min(_UPWARD_SWING * wanted.pitch, _LOWEST_SWING)
    drop = wanted.focus[2] - subject.body.position[2] - _LOWEST_EYE * subject.height
    longest = max(_SHORTEST_UPWARD * subject.height, drop / sin(radians(pitch)))
    return wanted._replace(pitch=pitch, length=min(wanted.length, longest))

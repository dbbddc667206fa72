"""Long falls: where the body will land, and the tilt that brings that place into view."""

from __future__ import annotations

from math import atan2, degrees
from typing import NamedTuple

from ...collision.sensor import Sensor
from ...collision.solid import Solid
from ...easing import Damper, clamp, ease
from ...modes.intent import Mode
from ...motor.flight import Flight
from ...settings import Settings
from ...vec import Vec, Z, along, direction, dot, flat, sub
from .aim import Aim
from .body import Subject
from .sight import between

_ARC_STEPS = (0.15, 0.2, 0.3, 0.45, 0.6, 0.8)  # The arc is followed as chords of so many seconds.
_FLOOR_NORMAL_Z = 0.35  # The predicted body slides down anything steeper.
_LONG_FALL = 6.0  # A fall is long if it goes down further than this from the top of the flight, and than two jumps.
_ALREADY_FALLEN = 0.3  # The tilt waits for this much of it, since the landing is far from settled at the apex.
_PAST_A_JUMP = 1.2  # A body that has fallen by this many jump heights is no longer just coming down from a jump.
_LANDING_BELOW_CENTRE = 14.0  # The view points this many degrees above the line from the body to the landing.
_STEEPEST_TILT = -78.0
_TILT_TIME, _LEVEL_TIME = 0.22, 0.4  # The seconds that the view takes to tilt down, and to come level again.
_UNTILTED = 0.05  # With less than this share of the last tilt left, a new one starts at its own pitch.


class Landing(NamedTuple):
    """Where a fall will end, if nobody steers it."""

    point: Vec
    normal: Vec
    seconds: float  # The time until the body is there.
    solid: Solid


def predict_landing(sensor: Sensor, subject: Subject, flight: Flight) -> tuple[Vec, Landing | None]:
    """Where the body's flight ends if nobody steers it, and the landing if it meets one within 2.5 seconds."""
    place, drift, rise = along(subject.body.position, Z, subject.radius), flat(subject.velocity), subject.velocity[2]
    elapsed = 0.0
    for seconds in _ARC_STEPS:
        gain, rise = flight.advance(rise, seconds)
        end = along(along(place, drift, seconds), Z, gain)
        hit = between(sensor, place, end)
        if hit and hit.normal[2] < _FLOOR_NORMAL_Z:
            drift = flat(along(drift, hit.normal, -min(0.0, dot(drift, hit.normal))))
            place = along(hit.point, hit.normal, subject.radius)
            end = along(end, hit.normal, -dot(sub(end, place), hit.normal))
            hit = between(sensor, place, end)
        if hit:
            share = clamp((hit.point[2] - place[2]) / gain) if gain else 0.0
            return hit.point, Landing(hit.point, hit.normal, elapsed + share * seconds, hit.solid)
        place, elapsed = end, elapsed + seconds
    return place, None


class FallWatch:
    """Notices a long fall, and tilts the view toward its landing."""

    def __init__(self) -> None:
        self.landing: Landing | None = None
        """Known only during a long fall."""
        self.long = False
        self._fallen = 0.0  # How far the body has come down since the top of the flight.
        self._risen = 0.0  # How far it is above its take-off.
        self._weight = Damper()
        self._pitch = _STEEPEST_TILT  # The pitch that shows the landing.
        self._aimed = 0.0  # The player's pitch when the tilt began.

    def update(self, aim: Aim, subject: Subject, sensor: Sensor, settings: Settings, dt: float) -> None:
        body = subject.body
        falling = body.mode == Mode.AIR and subject.velocity[2] < 0 and not body.cut
        self._fallen = self._fallen - body.moved[2] if falling else 0.0
        self._risen = self._risen + body.moved[2] if body.mode == Mode.AIR and not body.cut else 0.0
        self.landing = None
        if self._fallen < _ALREADY_FALLEN:
            self.long = False
            return
        # A jump that is still above its take-off may be steered onto something, however deep the void below it is.
        below_take_off = self._risen < -_ALREADY_FALLEN
        if not (self.long or below_take_off or self._fallen > min(_PAST_A_JUMP * settings.jump.height, _LONG_FALL)):
            return
        end, landing = predict_landing(sensor, subject, Flight.of(settings))
        way = sub(end, body.position)
        ahead = max(0.0, dot(way, direction(aim.heading)))
        pitch = max(_STEEPEST_TILT, degrees(atan2(way[2], ahead)) + _LANDING_BELOW_CENTRE)
        if not self.long and self._fallen - way[2] > max(_LONG_FALL, 2 * settings.jump.height):
            self.long, self._aimed = True, aim.pitch
            self._pitch = pitch if self._weight.value < _UNTILTED else self._pitch
        if self.long:
            self.landing, self._pitch = landing, ease(self._pitch, pitch, _TILT_TIME, dt)

    def tilted(self, pitch: float, enabled: bool, cut: bool, dt: float) -> float:
        """The player's pitch with the tilt added. What they turn during the fall still counts in full."""
        tilting = self.long and enabled
        weight = self._weight.update(tilting, 0.0 if cut else _TILT_TIME if tilting else _LEVEL_TIME, dt)
        return max(min(pitch, -Aim.STEEPEST_PITCH), pitch + weight * min(0.0, self._pitch - self._aimed))

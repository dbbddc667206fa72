"""Where the eye is, in first and in third person. It is always in free space, with room for the near plane."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from math import exp

from controller import Mode, Pose, Sensor
from controller.vec import ZERO, Vec, Z, add, along, dot, length, lerp, scale, sub, unit, wrap_angle

from ..config.schema import Config
from .easing import Spring, clamp, ease, fade, smooth
from .interpolation import InterpolatedBody

EYE_HEIGHT = 0.86
"""In first person, as a share of the body's."""
_POST = 0.65  # Anything that can be seen past at this distance on both sides doesn't pull the camera in.
_PAST_A_POST = 1.2
_MOST_LAG = 0.7


@dataclass
class Aim:
    """Where the player looks."""

    heading: float = 0.0
    pitch: float = -12.0

    def turn(self, left: float, up: float) -> None:
        self.heading, self.pitch = wrap_angle(self.heading + left), clamp(self.pitch + up, -88, 88)


class Camera:
    def __init__(self, first_person: bool) -> None:
        self.first_person = first_person
        self.pose = Pose()
        self.field_of_view = 60.0
        self.clearance = 0.2
        self.distance = 0.0
        """From the body's head."""
        self._zoom = 0.0
        self._height = self._lag = self._rush = self._facing = self._ducked = 0.0
        self._lean = ZERO
        self._dip = Spring(9.0, 9.0)

    def zoom(self, steps: float) -> None:
        self._zoom = clamp(self._zoom - 0.12 * steps, -1.1, 0.9)

    def land(self, impact: float) -> None:
        self._dip.speed -= min(9.0, 0.22 * impact)

    def steer(self, aim: Aim, body: InterpolatedBody, config: Config, dt: float) -> None:
        """Turn the view with a turntable, and round the corners of a wall."""
        if body.mode is Mode.CLIMB and not body.cut:
            turn = wrap_angle(body.facing - self._facing) * (1 - fade(0.2, dt))
            self._facing += turn
            # Turning to face a wall that is already in view must not drag the view off it.
            if turn * wrap_angle(body.facing - aim.heading) > 0:
                aim.turn(turn, 0.0)
            return
        self._facing = body.facing
        if config.camera.turn_with_platform:
            aim.turn(body.turned, 0.0)

    def update(self, aim: Aim, body: InterpolatedBody, sensor: Sensor, config: Config, dt: float) -> None:
        settings, size = config.camera, config.body
        height = clamp(size.crouch_height, 2 * size.radius, size.height) if body.crouched else size.height
        self.clearance = min(0.24, 0.7 * min(size.radius, config.climb.radius))
        self._height = height if body.cut else ease(self._height, height, settings.step_time, dt)
        self._follow_height(body, config, dt)
        effects = settings.motion_effects
        rush = smooth((length(body.velocity) / config.move.speed - 1.1) / 4) ** 0.6
        self._rush = ease(self._rush, rush, 0.25, dt)
        self.field_of_view = settings.field_of_view + 16 * self._rush * effects
        dip = self._dip.update(0.0, dt) * effects

        climbing = body.mode in (Mode.CLIMB, Mode.MANTLE)
        core = along(body.position, Z, config.climb.center_height if climbing else height / 2)
        # Under a low ceiling the camera gets down behind the body, where it would otherwise be pushed into it.
        may_duck = not self.first_person and body.mode is Mode.GROUND
        low = may_duck and sensor.sweep(core, (0.0, 0.0, height / 2 + 0.45), self.clearance)
        self._ducked = ease(self._ducked, bool(low), 0.08 if low else 0.5, dt)
        share = EYE_HEIGHT if self.first_person else 0.95 - 0.25 * self._ducked
        head = along(body.position, Z, self._height * share - self._lag + dip)
        self._lean = lerp(scale(body.normal, 0.3 * (climbing and self.first_person)), self._lean, fade(0.15, dt))
        head = add(head, self._lean)  # With the nose on the wall there would be nothing to see.
        head = _reach(sensor, core, head, self.clearance)
        self.pose = Pose.at(head, (aim.heading, max(aim.pitch, aim.pitch * (1 - self._ducked)), 0.0))
        if self.first_person:
            self.distance = 0.0
        else:
            self._pull_back(sensor, settings.distance * exp(self._zoom), settings.return_time * (not body.cut), dt)

    def _follow_height(self, body: InterpolatedBody, config: Config, dt: float) -> None:
        """Only the body's own rise is smoothed, so the view never lags behind a lift."""
        rise = body.step_rise if self.first_person else body.moved[2]
        seconds = config.camera.step_time if self.first_person else config.camera.follow_time
        left = fade(seconds, dt)
        lag = self._lag * left + (rise * (1 - left) * seconds / dt if dt else 0.0)
        self._lag = 0.0 if body.cut else clamp(lag, -_MOST_LAG, _MOST_LAG)

    def _pull_back(self, sensor: Sensor, wanted: float, return_time: float, dt: float) -> None:
        """In at once, since the eye may never be inside anything, and out slowly."""
        head, back = self.pose.origin, scale(self.pose.y, -1)
        room, passed_a_post = 0.0, False
        for _ in range(4):
            hit = sensor.sweep(along(head, back, room), scale(back, wanted - room), self.clearance)
            room = room + hit.distance if hit else wanted
            if not hit or not self._is_post(sensor, hit.point, along(head, back, room + _PAST_A_POST)):
                break
            room, passed_a_post = min(wanted, room + _PAST_A_POST), True
        else:
            room -= _PAST_A_POST
        self.distance = min(room, ease(self.distance, room, return_time, dt))
        eye = along(head, back, self.distance)
        if passed_a_post:
            eye = sensor.pushed_out(eye, self.clearance) or _reach(sensor, head, eye, self.clearance)
        self.pose = self.pose._replace(origin=eye)

    def _is_post(self, sensor: Sensor, touched: Vec, behind: Vec) -> bool:
        """Whether there is a clear way round an obstacle on both sides, to a free place behind it."""
        head, right, ahead, _ = self.pose
        for side in (_POST, -_POST):
            beside = along(touched, right, side)
            corners = (head, beside, along(beside, ahead, dot(sub(behind, beside), ahead)), behind)
            if any(sensor.sweep(a, sub(b, a), 0.02) for a, b in pairwise(corners)):
                return False
        return not sensor.nearby(behind, self.clearance)


def _reach(sensor: Sensor, start: Vec, end: Vec, radius: float) -> Vec:
    """As far toward `end` as a sphere gets."""
    move = sub(end, start)
    hit = sensor.sweep(start, move, radius) if move != ZERO else None
    return along(start, unit(move), hit.distance) if hit else add(start, move)

"""Turning the player's aim for them: with a turntable, round a climbed corner, behind a run, and back on request."""

from __future__ import annotations

from math import atan2, degrees, hypot, radians, sin

from ...easing import Damper, clamp, ease, fade, smooth
from ...modes.intent import Mode
from ...vec import heading_of, turn_toward, wrap_angle
from .aim import Aim
from .body import InterpolatedBody
from .settings import CameraSettings
from .sight import turned

# Each of these turns eases over this many seconds, at no more than this many degrees a second.
_CORNER_TIME, _CORNER_SPEED = 0.2, 150.0
_RECENTRE_TIME, _RECENTRE_SPEED = 0.07, 600.0
_RECENTRED = 0.2  # Within this many degrees of its goal, recentring is done.
_MANUAL_LOOK_TIME = 1.2  # For this many seconds after the player's own look, the view doesn't follow a run.
_FULL_FOLLOW_SPEED = 5.0  # A run that is slower than this, in m/s, is followed less eagerly.
_TOWARD_THE_CAMERA = 125.0  # A run more than this many degrees off the view isn't followed.
_FOLLOW_FADE = 30.0  # Following fades out over this many degrees before that.
_FOLLOW_TIME = 0.15  # The seconds that the swing takes to start and to stop.
_SLOWEST_SWING = 0.01  # A swing of fewer degrees a second than this has stopped.
_STICK_WOBBLE = 5.0  # A held stick may wander by this many degrees without counting as steering.
_RELEASED = 0.05  # A stick that is pushed less far than this has been let go.
_SLACK_PER_DEGREE = 0.6  # Each degree that the player steers takes this much off the turn that their input ignores.


class Steering:
    """Turns an `Aim` for the player.

    While it swings the view behind a run, held input keeps its direction in the world, so the path stays straight.
    Pass each tick's move through `held_course` for that.
    """

    def __init__(self) -> None:
        self.follow = False
        """Whether the view swings round behind the direction of travel."""
        self._facing = self._manual_time_left = 0.0
        self._recentring: float | None = None  # The heading that the view is being recentred to.
        self._follow_rate = Damper()
        self._swing_offset = 0.0  # The degrees that the view has swung while the input was held.
        self._stick = 0.0

    def look(self, aim: Aim, left: float, up: float, highest_pitch: float) -> None:
        """The player's own look, which always wins."""
        aim.turn(left, up, highest_pitch)
        if left or up:
            self._manual_time_left, self._recentring, self._follow_rate = _MANUAL_LOOK_TIME, None, Damper()

    def recentre(self, facing: float) -> None:
        """Swing the view round behind a body that faces this way, and level it."""
        self._recentring = facing

    def update(self, aim: Aim, body: InterpolatedBody, settings: CameraSettings, dt: float) -> None:
        """Call it once in each frame, before the camera is updated."""
        body = body.in_own_frame()
        self._manual_time_left -= dt
        if body.cut:
            self._recentring, self._swing_offset, self._follow_rate = None, 0.0, Damper()
        if body.mode == Mode.CLIMB and not body.cut:
            self._round_corners(aim, body, dt)
        else:
            self._facing = body.facing
            if settings.turn_with_platform:
                aim.turn(body.turned, 0.0)
        swing = self._follow_travel(aim, body, settings, dt)
        if self._recentring is not None:
            swing = self._recentre(aim, self._recentring, dt)
        aim.turn(swing, 0.0)
        # On a wall, input means right and up, whatever the view does.
        self._swing_offset = 0.0 if body.climbing else wrap_angle(self._swing_offset + swing)

    def held_course(self, move: tuple[float, float]) -> tuple[float, float]:
        """The move, relative to the aim, that leaves out what the view has been swung while the input was held."""
        stick = degrees(atan2(-move[0], move[1]))
        steered = abs(wrap_angle(stick - self._stick))
        if hypot(*move) < _RELEASED:
            self._swing_offset = 0.0
        elif steered > _STICK_WOBBLE:
            self._stick, self._swing_offset = stick, turn_toward(self._swing_offset, 0.0, _SLACK_PER_DEGREE * steered)
        if not self._swing_offset:
            return move
        right, forward, _ = turned((*move, 0.0), -self._swing_offset)
        return round(right, 3), round(forward, 3)

    def _round_corners(self, aim: Aim, body: InterpolatedBody, dt: float) -> None:
        turn = wrap_angle(body.facing - self._facing) * (1 - fade(_CORNER_TIME, dt))
        turn = clamp(turn, -_CORNER_SPEED * dt, _CORNER_SPEED * dt)
        self._facing += turn
        # Turning to face a wall that is already in view must not drag the view off it.
        if turn * wrap_angle(body.facing - aim.heading) > 0:
            aim.turn(turn, 0.0)

    def _follow_travel(self, aim: Aim, body: InterpolatedBody, settings: CameraSettings, dt: float) -> float:
        rate, speed = 0.0, hypot(*body.velocity[:2])
        if self.follow and self._manual_time_left <= 0 and not body.climbing and speed:
            off = wrap_angle(heading_of(body.velocity) - aim.heading)
            eagerness = clamp(speed / _FULL_FOLLOW_SPEED) * smooth((_TOWARD_THE_CAMERA - abs(off)) / _FOLLOW_FADE)
            rate = settings.swing_speed * eagerness * sin(radians(off))
        rate = self._follow_rate.update(rate, _FOLLOW_TIME, dt)
        return rate * dt if abs(rate) > _SLOWEST_SWING else 0.0

    def _recentre(self, aim: Aim, heading: float, dt: float) -> float:
        off = wrap_angle(heading - aim.heading)
        if abs(off) + abs(aim.pitch - Aim.pitch) < _RECENTRED:
            self._recentring, aim.pitch = None, Aim.pitch
            return off
        aim.pitch = ease(aim.pitch, Aim.pitch, _RECENTRE_TIME, dt)
        return clamp(off * (1 - fade(_RECENTRE_TIME, dt)), -_RECENTRE_SPEED * dt, _RECENTRE_SPEED * dt)

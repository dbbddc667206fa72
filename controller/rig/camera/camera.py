"""The camera itself: what both views share, and the glide from one to the other."""

from __future__ import annotations

from math import dist, exp
from operator import attrgetter

from ...collision.sensor import Sensor
from ...collision.world import World
from ...easing import Damper, Spring, clamp, ease, fade, smooth
from ...geometry.pose import Pose
from ...settings import Settings
from ...vec import Vec, Z, along, cross, direction, length, lerp, scale, sub, turn_toward, wrap_angle
from .aim import Aim
from .body import InterpolatedBody, Subject
from .boom import WantedBoom
from .fall import FallWatch, Landing
from .first_person import FirstPerson
from .framing import pitch_to_frame, turn_to_frame
from .settings import CameraSettings
from .sight import TiltedSensor, backward, reach
from .third_person import ThirdPerson

_UPRIGHT = Pose()
_FOCUS_HEIGHT = 0.95  # The third-person boom starts at this share of the body's height.
_MOST_LAG = 0.7  # The view's height trails the body's by no more than this.
_CLEARANCE, _CLEARANCE_SHARE = 0.24, 0.7  # The eye keeps this much room, or this share of a thin body's radius.
_LEAST_CLEARANCE = 0.05  # At the surface of water. A nearer near plane would make distant faces flicker.
_SWITCH_SPEED = 14.0  # The eye glides between first and third person at this mean speed, in m/s.
_SHORTEST_SWITCH = 4.0  # A shorter glide takes as long as one of this many metres.
_HIGHEST_THIRD_PERSON_PITCH = 55.0
_QUICKEST_TURN = 720.0  # The framing turns the view by no more degrees a second than this.
_DOWN_THE_BOOM = 0.6  # When a slope or a wall raises the boom, the view tilts down by this share of the angle.
_ZOOM_STEP, _NEAREST_ZOOM, _FURTHEST_ZOOM = 0.12, -1.1, 0.9  # These are logarithms of a factor on the distance.

_SOFT_LANDING = 2.0  # A slower landing than this, in m/s, doesn't dip the view.
_DIP_SHARE, _QUICKEST_DIP = 0.22, 9.0  # A dip starts at this share of the landing's speed, up to this many m/s.
_DIP_RATE, _DIP_DAMPING = 9.0, 9.0

_CLOSE_UP_DISTANCE = 2.3  # In body heights.
_CLOSE_UP_PITCH, _CLOSE_UP_TIME = -4.0, 0.3

# The field of view widens by up to these degrees: at speed, near the figure, on looking up, and on a wall.
_RUSH_WIDENING, _CLOSE_WIDENING, _UPWARD_WIDENING, _CLIMB_WIDENING = 16.0, 14.0, 18.0, 16.0
_RUSH_START, _RUSH_RANGE = 1.1, 4.0  # It widens from this multiple of move.speed, over this many more.
_RUSH_CURVE = 0.6  # An exponent under 1 makes the first of that widening come early.
_CLOSE_START = 1.8  # It widens when the eye is nearer to the figure than this many body heights.
_UPWARD_START, _UPWARD_RANGE = 15.0, 40.0  # It widens from this pitch, over this many more degrees.
_WIDENING_TIME = 0.25
_WIDEST = 120.0


class _Lag:
    """How far a smoothed height trails behind the true one."""

    def __init__(self) -> None:
        self.value = 0.0

    def update(self, rise: float, seconds: float, dt: float) -> float:
        left = fade(seconds, dt)
        self.value = clamp(self.value * left + (rise * (1 - left) * seconds / dt if dt else 0.0), -_MOST_LAG, _MOST_LAG)
        return self.value


class Camera:
    """Works out where the eye is, and where it looks. It draws nothing itself."""

    EYE_HEIGHT = 0.86
    """In first person, as a share of the body's height."""

    def __init__(self, first_person: bool = False) -> None:
        self.first_person = first_person
        """It can be changed at any time, and the camera glides to the other view."""
        self.close_up = False
        """While this is set, the camera comes in close to the figure, from either view."""
        self.aside = 0.0
        """The degrees by which the third-person view eases to the right, to leave room for a menu by the figure."""
        self.pose = Pose()
        """The eye in the world. Its X is to the right, its Y along the view, and its Z up the picture."""
        self.heading = self.pitch = 0.0
        """The pose's angles about the body's up, which are the player's aim with all that the camera adds."""
        self.field_of_view = 60.0
        self.clearance = 0.2
        """The radius of the free space round the eye. The near plane's corners must stay within it."""
        self.distance = 0.0
        """How far the eye is from the body's head."""
        self.outside = 0.0 if first_person else 1.0
        """0 in first person and 1 in third, and between them during a change."""
        self.underwater = False
        """Whether the eye is under water."""
        self._first, self._third, self._fall = FirstPerson(), ThirdPerson(), FallWatch()
        self._step_lag, self._follow_lag, self._dip = _Lag(), _Lag(), Spring(_DIP_RATE, _DIP_DAMPING)
        self._zoom = self._height = self._widening = self._turn = 0.0
        self._closeness, self._aside = Damper(), Damper()
        self._started = False
        self._frame = Pose()  # All that the camera's parts hold is in these axes, whose Z is up.
        self._sensors: tuple[Sensor, Sensor, Sensor] | None = None

    @property
    def landing(self) -> Landing | None:
        """Where a long fall will end."""
        found, frame = self._fall.landing, self._frame
        return found and found._replace(point=frame.rotate(found.point), normal=frame.rotate(found.normal))

    @property
    def highest_pitch(self) -> float:
        """Aiming higher than this would change nothing in the picture."""
        return Aim.STEEPEST_PITCH if self.first_person else _HIGHEST_THIRD_PERSON_PITCH

    def zoom(self, steps: float) -> None:
        """Bring the third-person view nearer, by steps of a mouse wheel. Negative steps take it further off."""
        self._zoom = clamp(self._zoom - _ZOOM_STEP * steps, _NEAREST_ZOOM, _FURTHEST_ZOOM)

    def land(self, impact: float) -> None:
        """Dip the view, for a landing at this speed."""
        if impact > _SOFT_LANDING:
            self._dip.speed -= min(_QUICKEST_DIP, _DIP_SHARE * impact)

    def update(
        self, aim: Aim, body: InterpolatedBody, sensor: Sensor, settings: CameraSettings, feel: Settings, dt: float
    ) -> None:
        """Call it once in each frame. It leaves the sensor looking at the body's time."""
        body = body.in_own_frame()._replace(cut=body.cut or not self._started)
        self._started = True
        everything, sensor = self._sensors_for(sensor, body)
        subject = Subject.of(body, feel)
        radius = min(_CLEARANCE, _CLEARANCE_SHARE * subject.radius)
        eye_height, focus = self._smoothed_heights(subject, settings, dt)
        self._fall.update(aim, subject, everything, feel, dt)
        wanted = self._wanted_boom(aim, focus, body.cut, settings, feel, dt)

        was_outside = self.outside
        step = 1.0 if body.cut else dt * _SWITCH_SPEED / max(wanted.length, _SHORTEST_SWITCH)
        self.outside = clamp(self.outside + (step if self.close_up or not self.first_person else -step))
        inner = self._first.update(subject, eye_height, sensor, radius, dt) if self.outside < 1 else None
        outer = None
        if self.outside:
            # The third-person eye isn't updated in first person, so it starts with a cut.
            arriving = subject if was_outside else subject._replace(body=body._replace(cut=True))
            outer = self._third.update(aim, wanted, arriving, sensor, radius, settings.return_time, dt)
        self._widen(aim, subject, outer, settings, feel, dt)

        self.clearance = min(radius, self._third.eye.clearance) if outer else radius
        eye = inner or outer or focus
        if inner and outer:
            eye = reach(sensor, inner, lerp(inner, outer, smooth(self.outside)), self.clearance)
        if outer:
            self.heading, self.pitch = self._framed(aim, wanted.pitch, body, outer, dt)
            self.distance = dist(eye, focus)
        else:
            self.heading, self.pitch, self.distance = aim.heading, aim.pitch, 0.0
        right, ahead = direction(self.heading - 90), scale(backward(self.heading, self.pitch), -1)
        pose = Pose(eye, right, ahead, cross(right, ahead))
        self.pose = pose if body.frame == _UPRIGHT else body.frame.holding(pose)
        self._note_water(sensor.world, body)

    def _note_water(self, world: World, body: InterpolatedBody) -> None:
        """The near plane comes in as the eye nears the surface, which would otherwise cut the picture in two."""
        eye, up = self.pose.origin, body.frame.z
        water = world.water_at(eye, up, body.time)
        self.underwater, room = water is not None, self.clearance
        if water:
            room = water.depth
        elif world.has_water and (below := world.water_at(along(eye, up, -room), up, body.time)):
            room -= below.depth
        self.clearance = min(self.clearance, max(room, _LEAST_CLEARANCE))

    def _sensors_for(self, sensor: Sensor, body: InterpolatedBody) -> tuple[Sensor, Sensor]:
        """Two like the game's, in the body's frame and at its time. The second sees only what blocks the eye."""
        old, new = self._frame, body.frame
        kind = Sensor if new == _UPRIGHT else TiltedSensor
        if self._sensors is None or self._sensors[0] is not sensor or type(self._sensors[1]) is not kind:
            also = sensor.filter
            blocks = (lambda solid: solid.blocks_camera and also(solid)) if also else attrgetter("blocks_camera")
            self._sensors = sensor, kind(sensor.world, sensor.ignore, also), kind(sensor.world, sensor.ignore, blocks)
        if new != old:
            self._frame = new
            self._third.eye.remap(lambda point: new.unrotate(old.rotate(point)))
        for each in self._sensors:
            each.look_at(body.time)
            if isinstance(each, TiltedSensor):
                each.frame = new
        return self._sensors[1:]

    def _smoothed_heights(self, subject: Subject, settings: CameraSettings, dt: float) -> tuple[float, Vec]:
        """The first-person eye's height over the feet, and the point that the third-person boom starts from."""
        body = subject.body
        step_time, follow_time = (0.0, 0.0) if body.cut else (settings.step_time, settings.follow_time)
        self._height = ease(self._height, subject.height, step_time, dt)
        # Only the body's own rise is smoothed, so the view never lags behind a lift.
        step_lag = self._step_lag.update(body.step_rise, step_time, dt)
        follow_lag = self._follow_lag.update(body.moved[2], follow_time, dt)
        dip = self._dip.update(0.0, dt) * settings.motion_effects
        focus = along(body.position, Z, _FOCUS_HEIGHT * self._height - follow_lag + dip)
        return self.EYE_HEIGHT * self._height - step_lag + dip, focus

    def _wanted_boom(
        self, aim: Aim, focus: Vec, cut: bool, settings: CameraSettings, feel: Settings, dt: float
    ) -> WantedBoom:
        """The player's aim and zoom, with the tilt of a long fall and the close-up on top."""
        seconds = 0.0 if cut else _CLOSE_UP_TIME
        pitch = self._fall.tilted(aim.pitch, settings.look_down_in_falls, cut, dt)
        pitch += (_CLOSE_UP_PITCH - pitch) * self._closeness.update(self.close_up, seconds, dt)
        self._aside.update(self.aside, seconds, dt)
        size = _CLOSE_UP_DISTANCE * feel.body.height if self.close_up else settings.distance * exp(self._zoom)
        return WantedBoom(focus, aim.heading, pitch, size)

    def _framed(self, aim: Aim, pitch: float, body: InterpolatedBody, outer: Vec, dt: float) -> tuple[float, float]:
        """The heading and pitch that keep the figure in the picture, from the third-person eye."""
        to_figure, share = sub(along(body.position, Z, self._height / 2), outer), smooth(self.outside)
        turn = turn_to_frame(to_figure, aim.heading, self.field_of_view)
        self._turn = turn if body.cut else turn_toward(self._turn, turn, _QUICKEST_TURN * dt)
        pitch += _DOWN_THE_BOOM * min(0.0, self._third.boom.tilt)
        pitch = pitch_to_frame(to_figure, self._height, aim.heading + self._turn, pitch, self.field_of_view)
        heading = wrap_angle(aim.heading + share * (self._turn - self._aside.value))
        return heading, aim.pitch + share * (pitch - aim.pitch)

    def _widen(
        self, aim: Aim, subject: Subject, outer: Vec | None, settings: CameraSettings, feel: Settings, dt: float
    ) -> None:
        """The view widens at speed, and where it would show too little. `outer` is the third-person eye."""
        body = subject.body
        rush = smooth((length(body.velocity) / feel.move.speed - _RUSH_START) / _RUSH_RANGE) ** _RUSH_CURVE
        if outer is None:
            needed = _CLIMB_WIDENING * body.climbing
        else:
            close = smooth(_CLOSE_START - dist(outer, subject.middle) / min(feel.body.height, settings.distance / 2))
            upward = smooth((aim.pitch - _UPWARD_START) / _UPWARD_RANGE)
            needed = max(_CLOSE_WIDENING * close, _UPWARD_WIDENING * upward)
        wanted = max(needed, _RUSH_WIDENING * rush * settings.motion_effects)
        self._widening = ease(self._widening, wanted, 0.0 if body.cut else _WIDENING_TIME, dt)
        self.field_of_view = min(_WIDEST, settings.field_of_view + self._widening)

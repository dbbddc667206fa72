"""Turning what the controller does into postures."""

from __future__ import annotations

from collections.abc import Callable
from math import asin, atan2, cos, degrees, hypot, pi, sin, tau

from controller import Event, InterpolatedBody, Mode, Pose, Sensor
from controller.easing import Spring, clamp, ease, fade, smooth
from controller.vec import ZERO, Vec, Z, add, along, dot, flat, length, lerp, scale, sub, toward, unit, wrap_angle

from . import postures
from .figure import ANKLE, HEIGHT, HIPS, Posture
from .limbs import LimbPair
from .parts import SIDES

PUSH, CHEER = "push", "cheer"
"""The stances that aren't named after a mode of the controller."""
FLOURISHES = (Event.WALL_KICK, Event.AIR_JUMP)
"""Each of these events has a stance of its name, which is held for a moment."""
_FLOURISH_TIME = 0.24
_SUDDEN = (Mode.DASH, *FLOURISHES)  # These are so brief that they blend in twice as quickly.
_BLEND_TIME = 0.07
_QUICKEST = 9.0  # the top speed of a foot or a hand, in m/s, on a body at rest
_LIMBS = slice(3, 7)  # the feet and hands of a posture
_STANDING_PACE, _RESTING_PACE = 1.5, 0.1  # m/s
_PUSH_AFTER = 0.15  # seconds of walking into a wall
_HIPS_RADIUS = 0.2
_WADING_DEPTH = 0.9
_TREADING_TILT, _PADDLING_TILT, _PADDLING_PACE = 12.0, 66.0, 2.5  # degrees from upright, and the m/s of the second
_CHEST = 1.1
_HANDS, _FEET = (0.41, 0.2), (0.19, -0.85)  # on a wall: how far apart, and how far over the chest


class Animator:
    """Where the stance changes, the difference between the two postures fades away, so none pops.

    It works at the figure's own size: `size` is the body's over that. With no sensor, surfaces are taken as flat.
    """

    def __init__(self) -> None:
        self.sensor: Sensor | None = None
        self.size = 1.0
        self.stepped = False
        """Whether a foot or a hand came down in the last frame."""
        self.cheering: float | None = None
        """The seconds since the goal was reached, while the figure should celebrate."""
        self.water = 0.0
        """How deep the feet are under water, at the figure's size."""
        self.stroke = 0.0
        """How many cycles of swimming it has made."""
        self.stance = ""
        self.squash = Spring(17.0, 9.0)
        self._body = InterpolatedBody(0.0, ZERO, 0.0, Mode.AIR)
        self._frame = Pose()
        self._feet = self._hands = LimbPair((ZERO, ZERO), lambda place: place)
        self._posture: Posture | None = None
        self._offsets: list[Vec] = []
        self._clock = self._since = self._pace = self._bank = self._crouch = self._rise = self._sink = 0.0
        self._overhang = self._glance = self._pushed = self._tilt = self._under = 0.0
        self._wall = ZERO
        self._flourish, self._flourish_ends = "", 0.0
        self._stances: dict[str, Callable[[float], Posture]] = {
            Mode.GROUND: self._walk,
            Mode.AIR: self._fly,
            Mode.SLIDE: self._slide,
            Mode.CLIMB: self._climb,
            Mode.MANTLE: self._mantle,
            Mode.SWIM: self._swim,
            Mode.DASH: lambda dt: postures.butting(self._clock),
            Mode.SKID: lambda dt: postures.skidding(self._frame.unrotate(unit(flat(self._body.velocity))), self._clock),
            Mode.CROUCH_SLIDE: lambda dt: postures.sliding_low(self._frame.unrotate(self._body.normal), self._clock),
            Event.WALL_KICK: lambda dt: postures.kicking_off(),
            Event.AIR_JUMP: lambda dt: postures.springing(),
            PUSH: self._push,
            CHEER: self._cheer,
        }

    def update(self, body: InterpolatedBody, dt: float) -> Posture:
        last, shrink = self._body, 1 / self.size
        self._body = body._replace(moved=scale(body.moved, shrink), velocity=scale(body.velocity, shrink))
        self._frame = Pose().turned(Z, body.facing)
        self._clock, self._since, self.stepped = self._clock + dt, self._since + dt, False
        self._follow(wrap_angle(body.facing - last.facing - body.turned) / dt if dt and not body.cut else 0.0, dt)
        before = None if body.cut else self._posture
        stance = self._stance_now()
        changed, self.stance = stance != self.stance or not before, stance
        if changed:
            self._begin(stance)
        posture = self._stances.get(stance, self._fly)(dt)  # A mode with no stance of its own looks like a jump.
        if body.climbing:
            posture = self._with_legs_clear(posture)
        if changed:
            self._offsets = list(map(sub, before, posture)) if before else []
        self._posture = self._eased_from(before, posture, dt) if before else posture
        return self._posture

    @property
    def standing(self) -> bool:
        """Whether it is upright and at rest, with nothing to do."""
        return self.stance == Mode.GROUND and self._pace < _RESTING_PACE and not self._body.crouched

    def flourish(self, event: str) -> None:
        """Show one of the `FLOURISHES`."""
        self._flourish, self._flourish_ends = event, self._clock + _FLOURISH_TIME

    def _stance_now(self) -> str:
        body = self._body
        if body.mode == Mode.AIR and self._clock < self._flourish_ends and not body.crouched:
            return self._flourish
        if body.mode == Mode.GROUND and self._pace < _STANDING_PACE:
            if self.cheering is not None:
                return CHEER
            if self._pushed > _PUSH_AFTER and not body.crouched:
                return PUSH
        return body.mode

    def _with_legs_clear(self, posture: Posture) -> Posture:
        """A climber's collider is only a ball at the chest, so the hips and feet are drawn up over what is below it."""
        if not self.sensor:
            return posture
        chest = (0.0, 0.0, _CHEST)
        hips = self._reachable(self.sensor, chest, posture.hips, _HIPS_RADIUS)
        left, right = (
            along(self._reachable(self.sensor, chest, along(foot, Z, ANKLE), ANKLE), Z, -ANKLE) for foot in posture[3:5]
        )
        return posture._replace(hips=hips, left_foot=left, right_foot=right)

    def _reachable(self, sensor: Sensor, start: Vec, end: Vec, radius: float) -> Vec:
        """As far toward `end` as a ball gets, in the figure's space."""
        origin = along(self._body.position, self._frame.rotate(start), self.size)
        hit = sensor.sweep(origin, scale(self._frame.rotate(sub(end, start)), self.size), radius * self.size)
        return toward(start, end, hit.distance / self.size) if hit and hit.distance else end

    def _follow(self, turn_rate: float, dt: float) -> None:
        """Bring the quantities that postures are made from smoothly after the body's."""
        body = self._body
        speed, rising = hypot(*body.velocity[:2]), body.velocity[2]
        overhang = -degrees(asin(clamp(body.normal[2], -0.9, 0.9))) if body.mode == Mode.CLIMB else 0.0
        self._pushed = self._pushed + dt if body.pushing else 0.0
        self._pace = ease(self._pace, speed, 0.08, dt)
        self._rise = ease(self._rise, rising, 0.06, dt)
        self._bank = ease(self._bank, clamp(-turn_rate * speed * 0.012, -22, 22), 0.1, dt)
        self._overhang = ease(self._overhang, overhang, 0.08, dt)
        self._crouch = ease(self._crouch, body.crouched, 0.06, dt)
        self.squash.update(clamp(abs(rising) * 0.008, 0, 0.14) if body.mode == Mode.AIR else 0.0, dt)

    def _eased_from(self, before: Posture, posture: Posture, dt: float) -> Posture:
        parts = list(posture)
        if self._offsets and self._since < 7 * _BLEND_TIME:
            left = fade(_BLEND_TIME / (2 if self.stance in _SUDDEN else 1), self._since + dt)
            parts = [along(part, offset, left) for part, offset in zip(parts, self._offsets, strict=True)]
        # The ground under a foot can turn out to be anywhere, so limbs have a top speed too.
        most = (_QUICKEST + 1.5 * length(self._body.velocity)) * dt
        parts[_LIMBS] = (toward(old, new, most) for old, new in zip(list(before)[_LIMBS], parts[_LIMBS], strict=True))
        return Posture._make(parts)

    def _begin(self, mode: str) -> None:
        self._since = self._sink = self._glance = 0.0
        if mode == Mode.GROUND:
            self._feet = LimbPair(self._homes(0.125, 0.0, 0.0), self._on_ground, 0.05)
        elif mode == Mode.CLIMB:
            self._feet = LimbPair(self._wall_homes(*_FEET), self._on_wall, 0.52)
            self._hands = LimbPair(self._wall_homes(*_HANDS), self._on_wall, 0.02)
        elif mode == Mode.MANTLE:
            self._hands = LimbPair(self._homes(0.3, 0.52, _CHEST + 0.25), self._on_ground)

    def _homes(self, apart: float, ahead: float, up: float) -> list[Vec]:
        """The resting places of a left and a right limb. On the ground they follow its slope."""
        nx, ny, nz = self._body.normal if self._body.mode == Mode.GROUND else Z
        places = [self._frame.rotate((side * apart, ahead, up)) for side in SIDES]
        return [(x, y, z - (nx * x + ny * y) / nz) for x, y, z in places]

    def _wall_frame(self) -> Pose:
        """A frame at the chest that leans with the wall."""
        return Pose.at((0.0, 0.0, _CHEST), (self._body.facing, self._overhang, 0.0))

    def _wall_homes(self, apart: float, up: float) -> list[Vec]:
        wall = self._wall_frame()
        return [wall.apply((side * apart, 0.4, up)) for side in SIDES]

    def _on_ground(self, place: Vec) -> Vec:
        start = along(self._body.position, along(place, Z, 0.45), self.size)
        hit = self.sensor and self.sensor.sweep(start, (0.0, 0.0, -0.9 * self.size), 0.04 * self.size)
        return along(place, Z, 0.41 - hit.distance / self.size) if hit and hit.distance else place

    def _on_wall(self, place: Vec) -> Vec:
        # Search from in front of the wall, or a hand that starts behind a thin one would find its far side.
        start = along(self._body.position, along(place, self._body.normal, 0.2), self.size)
        for hit in self.sensor.nearby(start, 0.6 * self.size) if self.sensor else ():
            if hit.solid.climbable:
                return along(scale(sub(hit.point, self._body.position), 1 / self.size), hit.normal, 0.06)
        return place

    def _walk(self, dt: float) -> Posture:
        body, feet, crouch = self._body, self._feet, self._crouch
        run, moving = smooth((self._pace - 1.5) / 4), clamp(self._pace / 1.2)
        cycle = (0.8 + 0.27 * length(body.velocity)) * (1 - 0.3 * crouch)
        wade = smooth(self.water / _WADING_DEPTH)  # It lifts its knees, and holds its arms out of the water.
        gait = (cycle, min(0.58, 0.66 / cycle), (0.0, 0.0, (0.07 + 0.2 * max(run, wade)) * (1 - 0.6 * crouch)))
        feet.update(self._homes(0.125 + 0.05 * crouch, 0.0, 0.0), body.velocity, body.moved, body.turned, gait, dt)
        self.stepped = feet.landed
        left, right = map(self._frame.unrotate, feet.places)
        stride, breath = cos(tau * (feet.phase + 0.12)) * moving, sin(2.3 * self._clock) * (1 - moving)
        # The hips don't follow each stair, and they sink to let the lower foot reach.
        lowest = min(0.0, left[2], right[2])
        self._sink = clamp(ease(self._sink - 0.7 * body.step_rise, 0.6 * lowest, 0.08, dt), -0.25, 0.1)
        bob = -cos(2 * tau * (feet.phase - gait[1] / 2)) * (0.05 * run - 0.012 * moving)
        hips = (
            HIPS - 0.04 * run - 0.35 * crouch + bob + 0.008 * breath + self._sink + 0.55 * min(0.0, self.squash.value)
        )
        lean = -2.1 * min(self._pace, 11) * (1 - crouch) - 58 * crouch
        gaze = 28 * sin(0.6 * self._clock) ** 5 * (1 - moving)
        hands = [
            (
                side * (0.33 - 0.02 * run + 0.2 * wade),
                0.05 + 0.3 * crouch + 0.08 * run + side * stride * (0.14 + 0.2 * run),
                hips + max(0.2 * run, 0.52 * wade) - 0.03 + 0.1 * side * stride * run,
            )
            for side in SIDES
        ]
        ahead = -degrees(atan2(dot(flat(body.normal), self._frame.y), body.normal[2]))
        toes = [ahead - (15 + 40 * run) * sin(pi * swing) * (1.3 - 1.6 * swing) for swing in feet.swings]
        return Posture(
            (0.004 * self._bank, -0.2 * crouch, hips),
            (9 * stride * (1 - crouch), lean, self._bank),
            (gaze - 7 * stride, -0.75 * lean + 1.5 * breath, -0.4 * self._bank),
            left,
            right,
            hands[0],
            hands[1],
            (toes[0], toes[1], 0.0),
        )

    def _fly(self, dt: float) -> Posture:
        return postures.flying(self._rise, self._pace, self._crouch, self._bank, self._clock)

    def _slide(self, dt: float) -> Posture:
        return postures.sliding(self._frame.unrotate(self._body.normal), self._clock)

    def _swim(self, dt: float) -> Posture:
        """At the surface it leans into its stroke. Under water it points the way that it goes."""
        effort, before = smooth(length(self._body.velocity) / _PADDLING_PACE), self.stroke
        self._under = ease(self._under, self.water > HEIGHT, 0.15, dt)
        heading_for = degrees(atan2(self._pace, self._rise))
        wanted = (
            _PADDLING_TILT * smooth(self._pace / _PADDLING_PACE) * (1 - self._under)
            + heading_for * effort * self._under
        )
        self._tilt = ease(self._tilt, max(_TREADING_TILT, wanted), 0.16, dt)
        self.stroke += (0.6 + 0.9 * effort) * dt
        self.stepped = effort > 0.3 and int(2 * self.stroke) > int(2 * before)
        surface = clamp(self.water, 0.6 * HEIGHT, 0.85 * HEIGHT)
        return postures.swimming(self.stroke, self._tilt, effort, surface, self._under)

    def _push(self, dt: float) -> Posture:
        self._wall = self._body.pushing or self._wall
        return postures.pushing(self._frame.unrotate(unit(flat(self._wall))), self._clock)

    def _cheer(self, dt: float) -> Posture:
        return postures.cheering(self.cheering or 0.0)

    def _climb(self, dt: float) -> Posture:
        body, wall = self._body, self._wall_frame()
        gait = (0.55 + 0.17 * length(body.velocity), 0.52, scale(body.normal, 0.1))
        self._feet.update(self._wall_homes(*_FEET), body.velocity, body.moved, body.turned, gait, dt)
        self._hands.update(self._wall_homes(*_HANDS), body.velocity, body.moved, body.turned, gait, dt)
        self.stepped = self._hands.landed
        feet = [self._frame.unrotate(along(place, body.normal, 0.09)) for place in self._feet.places]
        hands = list(map(self._frame.unrotate, self._hands.places))
        sway = sin(tau * self._hands.phase) * clamp(length(body.velocity))
        hips = self._frame.unrotate(wall.apply((0.04 * sway, 0.06, HIPS - _CHEST)))
        across = clamp(dot(body.velocity, self._frame.x) / 2, -1, 1)
        self._glance = ease(self._glance, across, 0.12, dt)
        head = (-45 * self._glance, 22 + 4 * clamp(self._rise, -4, 3), 0.0)
        return Posture(hips, (0.0, self._overhang, 5 * sway), head, feet[0], feet[1], hands[0], hands[1], (10, 10, 0))

    def _mantle(self, dt: float) -> Posture:
        self._hands.hold(self._body.moved, self._body.turned)
        lip = self._frame.unrotate(self._hands.places[0])[2]
        over, done = smooth(1.25 - lip / 0.9), smooth(1 - lip / 0.3)  # by how far the feet have come up to the top
        hands = [
            lerp(add(self._frame.unrotate(place), (0.0, 0.0, 0.06)), (side * 0.34, 0.1, 0.5), done)
            for side, place in zip(SIDES, self._hands.places, strict=True)
        ]
        left = lerp((-0.14, 0.22, 0.2 + 0.35 * over), (-0.13, 0.12, 0.03), done)
        right = lerp((0.14, 0.1 - 0.3 * over, 0.1), (0.13, -0.12, 0.1), done)
        lean = -42 * over + 16 * done
        return Posture(
            (0.0, 0.0, HIPS - 0.16 * over),
            (0.0, lean, 0.0),
            (0.0, -0.6 * lean, 0.0),
            left,
            right,
            hands[0],
            hands[1],
            (0, -30, 0),
        )

"""All that is seen of the goat in first person: its forelegs, while they climb, mantle or swim.

The rest of the body is never drawn there, since it would cover a ledge's edge or a landing.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import cos, dist, pi, sin, tau

from panda3d.core import LPoint3f, LVector3f, TransparencyAttrib

from controller import Hit, InterpolatedBody, Mode, Pose, Sensor
from controller.easing import clamp, smooth
from controller.vec import ZERO, Vec, Z, add, along, capped, cross, dot, flat, length, lerp, scale, sub, unit

from ..geometry import Node
from ..modelling import Model
from ..stage import SUN, Stage
from .animator import Animator
from .holds import holds_round
from .parts import FUR, HOOF, SIDES, Knit
from .wardrobe import Garment, knit_of

# Lengths are at the figure's own size, and in axes at the eye that face the wall.
_SWIMMING_SHOULDER = (0.42, -0.1, -0.55)
_SHOULDER, _STOWED = (0.4, 0.22, -0.75), (0.5, 0.45, -0.95)
_GRIP = (0.36, 0.7, 0.0)  # where a hoof would like to be
_LEDGE_GRIP = 0.3  # how far to the side
_NEAREST_TO_AIM, _WIDEST = 0.22, 0.7  # A hold is no nearer to the middle than this, and no further out.
_HOLD_SLACK = 0.06  # A hoof can be this far to the side of a hold's middle.
_AHEAD = 0.42  # A moving climber reaches this far ahead of the usual grip.
_LEFT_BEHIND, _OUT_OF_REACH = 0.2, 0.62  # It takes a new hold when its own is this far behind, or this far off.
_REACH_TIME, _RETRY_TIME, _FADE_TIME = 0.14, 0.4, 0.08
_LIFT = 0.12  # how far off the wall it swings
_MOVING, _PADDLING = 0.3, 1.0  # m/s
_STAND_OFF = 0.2  # The wall is searched for from this far in front of it, or a hoof would find a thin one's far side.
_ON_THE_WALL = 0.04  # A hold that is further from the solid than this is past its edge.
_LOOKING_AWAY, _LOOKING_AT = 0.42, 0.58  # They fade between these cosines, before a sleeve's loose end comes into view.
_BESIDE_AIM, _ACROSS_AIM = (
    0.975,
    0.988,
)  # A leg fades between these cosines, or the clear aim would cut it in two.
_ALONG_A_LEG = (0.55, 0.7, 0.85, 1.0)


@cache
def _foreleg(knit: Knit) -> Model:
    """It lies along Y, with its toes at the origin, hooked toward -Z."""
    lengths = (-1.8, -0.52, -0.48, -0.44, -0.37, -0.355, -0.3, -0.295)
    radii = (0.078, 0.078, 0.078, 0.078, 0.075, 0.067, 0.066, 0.05)
    wool, trim = knit
    model = Model(nearness=4).tube([wool, trim, wool, wool, wool, trim, trim], [(0, y, 0.04) for y in lengths], radii)
    model.tube(FUR, [(0, y, 0.04) for y in (-0.31, -0.25, -0.2, -0.17)], (0.046, 0.047, 0.053, 0.054))
    for turn in (-1.3, -0.65, 0.0, 0.65, 1.3):  # a fringe of fur over the hoof
        lock = [(out * sin(turn), y, 0.04 + out * cos(turn)) for y, out in ((-0.2, 0.036), (-0.15, 0.05), (-0.1, 0.06))]
        model.tube(FUR, lock, (0.016, 0.019, 0.003), inked=False)
    for side in SIDES:
        toe = [
            (0.02, -0.15, 0.04),
            (0.036, -0.08, 0.048),
            (0.042, -0.02, 0.046),
            (0.036, 0.035, 0.026),
            (0.026, 0.06, 0),
        ]
        model.tube(HOOF, [(side * x, y, z) for x, y, z in toe], (0.032, 0.04, 0.038, 0.024, 0.008))
        shine = [(side * 0.047, -0.06, 0.086), (side * 0.048, -0.01, 0.082)]
        model.tube(lerp(HOOF, FUR, 0.4), shine, (0.007, 0.004), inked=False)
    return model


@dataclass
class _Hoof:
    """Places are offsets from the body, in the world's axes."""

    node: Node
    side: float
    start: Vec = ZERO
    goal: Vec = ZERO
    seconds: float = 0.0  # since it set off for its goal

    @property
    def place(self) -> Vec:
        return lerp(self.start, self.goal, smooth(self.seconds / _REACH_TIME))

    def reach_for(self, goal: Vec) -> None:
        self.start, self.goal, self.seconds = self.place, goal, 0.0


class Hooves:
    def __init__(self, stage: Stage) -> None:
        self.root = stage.root.attach_new_node("hooves")
        self.root.set_shader(stage.shader("figure", AIM_CLEAR=1))
        self.root.set_transparency(TransparencyAttrib.M_alpha)
        self.root.set_bin("fixed", 1)
        self.root.hide(SUN)
        self.root.stash()
        self._hooves = [_Hoof(self.root.attach_new_node("hoof"), side) for side in SIDES]
        self._knit: Knit | None = None
        self._mode, self._opacity, self._out = "", 0.0, Z
        self._frame, self._size, self._shoulder = Pose(), 1.0, _SHOULDER
        self.gripped = False
        """Whether a hoof came down on a hold in the last frame."""

    def wear(self, garments: Sequence[Garment]) -> None:
        if (knit := knit_of(garments)) != self._knit:
            self._knit, model = knit, _foreleg(knit)
            for hoof in self._hooves:
                hoof.node.node().remove_all_children()
                model.on(hoof.node)

    def update(self, body: InterpolatedBody, eye: Pose | None, sensor: Sensor, animator: Animator, dt: float) -> None:
        """`eye` is None outside first person."""
        paddling = body.mode == Mode.SWIM and length(body.velocity) > _PADDLING
        mode, self._size = body.mode if eye and (body.climbing or paddling) else "", animator.size
        was_shown, self.gripped = self._opacity > 0, False
        self._opacity = clamp(self._opacity + (dt if mode else -dt) / _FADE_TIME) if eye and not body.cut else 0.0
        if was_shown != (self._opacity > 0):
            (self.root.stash if was_shown else self.root.unstash)()
        if not (eye and self._opacity):
            self._mode = ""
            return
        self._face(mode, body, eye)
        turn = Pose().turned(Z, body.turned).rotate
        for hoof in self._hooves:
            hoof.start, hoof.goal = (turn(sub(place, body.moved)) for place in (hoof.start, hoof.goal))
            if not was_shown:
                hoof.start = hoof.goal = self._at(hoof, _STOWED)
            self.gripped |= hoof.seconds < _REACH_TIME <= hoof.seconds + dt and bool(mode)
            hoof.seconds += dt
        if mode == Mode.CLIMB:
            self._climb(body, sensor)
        elif mode == Mode.SWIM:
            self._paddle(animator.stroke)
        elif mode != self._mode:
            for hoof in self._hooves:
                hoof.reach_for((self._on_ledge(hoof, body, sensor) if mode else None) or self._at(hoof, _STOWED))
        self._mode = mode
        self._show(body.position, eye.y)

    def _face(self, mode: str, body: InterpolatedBody, eye: Pose) -> None:
        """Set the axes at the eye. They face the wall, or in a swim the way that the player looks."""
        axes = self._frame[1:]
        if mode == Mode.SWIM:
            axes, self._out, self._shoulder = eye[1:], eye.z, _SWIMMING_SHOULDER
        elif mode and flat(body.normal) != ZERO:
            ahead = scale(body.normal if mode == Mode.CLIMB else unit(flat(body.normal)), -1)
            right = unit(cross(ahead, Z))
            axes, self._shoulder = (right, ahead, cross(right, ahead)), _SHOULDER
            self._out = body.normal if mode == Mode.CLIMB else Z
        self._frame = Pose(sub(eye.origin, body.position), *axes)

    def _at(self, hoof: _Hoof, place: Vec) -> Vec:
        """A place that is given for the right side, on a hoof's own."""
        return self._frame.apply(scale((hoof.side * place[0], place[1], place[2]), self._size))

    def _climb(self, body: InterpolatedBody, sensor: Sensor) -> None:
        """The hooves take turns to reach for the next hold, unless one would be torn from its own."""
        way, starting = unit(body.velocity) if length(body.velocity) > _MOVING else ZERO, self._mode != Mode.CLIMB
        for hoof, other in zip(self._hooves, self._hooves[::-1], strict=True):
            grip = self._at(hoof, _GRIP)
            off = scale(sub(hoof.goal, grip), 1 / self._size)
            behind, far = -dot(off, way) > _LEFT_BEHIND, length(off) > _OUT_OF_REACH and dot(off, way) <= 0
            crossed = hoof.side * dot(off, self._frame.x) < _NEAREST_TO_AIM - _GRIP[0] - _HOLD_SLACK
            astray = (far or crossed) and hoof.seconds > (_RETRY_TIME if way == ZERO else _REACH_TIME)
            if starting or astray or (behind and min(hoof.seconds, other.seconds) > _REACH_TIME):
                # It aims for where the body will be. At the start one hoof reaches less far, so that they alternate.
                travel = capped(scale(body.velocity, _REACH_TIME), _OUT_OF_REACH * self._size)
                wanted = along(add(grip, travel), way, _AHEAD * self._size * (not starting or hoof.side > 0))
                hoof.reach_for(self._on_hold(hoof, wanted, travel, body, sensor) or self._at(hoof, _STOWED))

    def _paddle(self, stroke: float) -> None:
        """Each reaches out in turn, low in the view, and pulls back under it."""
        for hoof in self._hooves:
            if self._mode != Mode.SWIM:
                hoof.reach_for(hoof.goal)
            out, down = hoof.side * sin(tau * stroke), hoof.side * cos(tau * stroke)
            hoof.goal = self._at(hoof, (0.29 - 0.04 * out, 0.62 + 0.17 * out, -0.33 + 0.07 * down + 0.02 * out))

    def _on_hold(self, hoof: _Hoof, wanted: Vec, travel: Vec, body: InterpolatedBody, sensor: Sensor) -> Vec | None:
        """The hold nearest to a place, on the hoof's own side. Where there is none, the bare wall."""
        size, frame = self._size, self._frame.moved(add(body.position, travel))

        def wall_near(point: Vec, out: Vec, reach: float) -> Hit | None:
            hits = sensor.nearby(along(point, out, _STAND_OFF * size), (_STAND_OFF + reach) * size)
            return next((hit for hit in hits if hit.solid.climbable), None)

        if not (wall := wall_near(add(body.position, wanted), body.normal, _OUT_OF_REACH)):
            return None
        holds = [(hoof.side * frame.unapply(hold)[0] / size, hold) for hold in holds_round(wall, body.time)]
        usable = [(aside, hold) for aside, hold in holds if _NEAREST_TO_AIM - _HOLD_SLACK < aside < _WIDEST]
        for aside, hold in sorted(usable, key=lambda found: dist(found[1], wall.point))[:2]:
            # On a curved wall the hold is found again from close by.
            if (close := wall_near(hold, wall.normal, _STAND_OFF)) and (again := holds_round(close, body.time)):
                place = min(again, key=lambda middle: dist(middle, close.point))
                there = wall_near(place, close.normal, _ON_THE_WALL)
                if there and dist(there.point, place) < _ON_THE_WALL * size:
                    slid = hoof.side * clamp((_GRIP[0] - aside) * size, -_HOLD_SLACK, _HOLD_SLACK)
                    return sub(along(place, frame.x, slid), body.position)
        return sub(wall.point, body.position)

    def _on_ledge(self, hoof: _Hoof, body: InterpolatedBody, sensor: Sensor) -> Vec | None:
        """The first of some places ahead that has a top under it."""
        for ahead in (0.55, 0.7, 0.9):
            start = add(body.position, self._at(hoof, (_LEDGE_GRIP, ahead, 0.7)))
            hit = sensor.ray(start, (0.0, 0.0, -1.7 * self._size))
            if hit and hit.normal[2] > 0.5:
                return sub(hit.point, body.position)
        return None

    def _show(self, feet: Vec, aim: Vec) -> None:
        toward_them = dot(aim, unit(along(self._frame.y, self._frame.z, 0.45)))
        self.root.set_pos(*feet)
        self.root.set_alpha_scale(self._opacity * smooth((toward_them - _LOOKING_AWAY) / (_LOOKING_AT - _LOOKING_AWAY)))
        for hoof in self._hooves:
            swing = sin(pi * clamp(hoof.seconds / _REACH_TIME))
            place = along(hoof.place, self._out, (0.012 + _LIFT * swing) * self._size)
            hoof.node.set_pos_hpr_scale(*place, 0, 0, 0, self._size, self._size, self._size)
            shoulder = self._at(hoof, self._shoulder)
            onward = add(place, sub(place, shoulder))
            nearest = max(dot(aim, unit(sub(lerp(shoulder, place, k), self._frame.origin))) for k in _ALONG_A_LEG)
            hoof.node.set_alpha_scale(smooth((_ACROSS_AIM - nearest) / (_ACROSS_AIM - _BESIDE_AIM)))
            hoof.node.look_at(LPoint3f(*onward), LVector3f(*self._out))

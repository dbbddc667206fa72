"""The figure in the scene: animated, faded near the camera, and shown through whatever hides it."""

from __future__ import annotations

from collections.abc import Iterable
from math import atan2, degrees, hypot, sin

from panda3d.core import ColorWriteAttrib, DepthTestAttrib, RenderAttrib, TransparencyAttrib

from controller import InterpolatedBody, Mode
from controller.easing import Damper, Spring, clamp, ease, smooth
from controller.vec import Vec, Z, along, flat, heading_of, length, scale, sub, wrap_angle

from ...level.finish import Color
from ..stage import EYE, SUN, Stage
from . import face
from .acts import Actor
from .animator import CHEER, FLOURISHES, PUSH, Animator
from .face import Expression, Face
from .figure import HEIGHT, NECK, Figure, Posture
from .postures import leap_height, leap_spin
from .wardrobe import Garment, outfit

_TURN_TIME, _ACT_TURN_TIME = 0.1, 0.3
_SLIDING_SPEED = 2.0  # Past this many m/s down a slope, the figure turns to face downhill.
_HARD_LANDING, _FRIGHTENING_FALL = 20.0, 30.0  # m/s
_BLEAT_TIME, _DRYING_TIME = 0.55, 12.0
_WIDEST_LOOK = 75.0  # It loses interest in a thing that is more degrees to the side than this.


class Avatar:
    def __init__(self, stage: Stage, *, ghost: Color | None = None) -> None:
        """A ghost is see-through and washed with that colour. It has no idle acts."""
        self.animator, self.actor, self.face = Animator(), Actor(), Face()
        self.root = stage.root.attach_new_node("avatar")
        self.feet = self.head = (0.0, 0.0, 0.0)
        """Where they are drawn, with any leap for joy."""
        self.facing = 0.0
        self.interest: Vec | None = None
        """A place that it turns its head to."""
        self.calls: list[str] = []
        """The sounds that it has made. Whoever takes them empties the list."""
        self.garments: tuple[Garment, ...] = ()
        self._ghost, self._first_person, self._frightened = bool(ghost), False, False
        self._ears, self._turn = Spring(15.0, 5.0), Damper()
        self._wind = self._clock = self._bleat_left = self._look_aside = self._look_up = 0.0
        self._opacity = -1.0

        self._shaders = stage.shader("figure"), stage.shader("figure", FACE=1)
        self.root.set_shader(self._shaders[0])
        if ghost:
            self.root.set_shader_input("wash", (*ghost, 0.7))
        self._skin = self.root.attach_new_node("skin")
        self._model = self._skin.attach_new_node("figure")
        self._figure = Figure(self._model, self._shaders[1])
        # A see-through figure is drawn into the depth buffer first, so that its insides don't show.
        self._mask = self.root.attach_new_node("mask")
        self._model.instance_to(self._mask)
        self._mask.set_attrib(ColorWriteAttrib.make(ColorWriteAttrib.C_off))
        self._mask.set_bin("fixed", 0)
        self._skin.set_attrib(DepthTestAttrib.make(RenderAttrib.M_less_equal))
        self._silhouette = self.root.attach_new_node("silhouette")
        if not ghost:
            self._model.instance_to(self._silhouette)
        self._silhouette.set_shader_inputs(wash=(0.27, 0.25, 0.5, 1.0), pull=0.45)
        self._silhouette.set_attrib(DepthTestAttrib.make(RenderAttrib.M_greater))
        self._silhouette.set_depth_write(False)
        self._silhouette.set_bin("silhouette", 0)
        for node in (self._mask, self._silhouette, *([self.root] if ghost else [])):
            node.hide(SUN)

    def wear(self, names: Iterable[str]) -> None:
        if (garments := outfit(names)) != self.garments:
            self.garments = garments
            self._model.node().remove_all_children()
            self._figure = Figure(self._model, self._shaders[1], garments)
            self.face.flash(face.DELIGHTED, 0.6)

    def set_opacity(self, opacity: float) -> None:
        """At 0 it still casts its shadow."""
        if opacity == self._opacity:
            return
        self._opacity = opacity
        for node, shown in ((self._skin, opacity > 0), (self._mask, 0 < opacity < 1), (self._silhouette, opacity == 1)):
            (node.show if shown else node.hide)(EYE)
        self._skin.set_alpha_scale(opacity or 1)
        self._skin.set_transparency(TransparencyAttrib.M_alpha if 0 < opacity < 1 else TransparencyAttrib.M_none)
        self._skin.set_bin(*(("fixed", 1) if opacity < 1 else ("figure", 0)))

    def bleat(self, call: str = "bleat") -> None:
        """It can't start again until the last one is half over."""
        if self._bleat_left < _BLEAT_TIME / 2:
            self._bleat_left = _BLEAT_TIME
            self.calls.append(call)
            if not self.actor.asked:
                self.actor.rouse()

    def react(self, event: str, impact: float) -> None:
        """Show one of a tick's events. `impact` is the speed of a landing."""
        squash = self.animator.squash
        if event in face.OF_EVENTS:
            self.face.flash(*face.OF_EVENTS[event])
        if event == "land" and impact > 2:
            squash.speed -= clamp(0.55 * impact, 0, 13)
            if impact > _HARD_LANDING:
                self.face.flash(face.HURT, 0.7)
        elif event in ("jump", "pad", "bounce"):
            squash.speed += 4.5
        elif event == "teleport":
            squash.value = 0.3
        elif event == "bonk":
            squash.speed -= 6
        elif event in FLOURISHES:
            self.animator.flourish(event)

    def update(
        self, body: InterpolatedBody, height: float, dt: float, view_heading: float = 0.0, *, first_person: bool = False
    ) -> None:
        """In first person only its shadow is seen, which faces the way that the player looks."""
        self._first_person, self._clock = first_person, self._clock + dt
        if body.cut:
            self.actor.cut()
            self._turn = Damper()
        animator, self.facing = self.animator, self._drawn_facing(body, view_heading, dt)
        body = body._replace(facing=self.facing)
        size = animator.size = height / HEIGHT
        posture = animator.update(body, dt)
        idle = animator.standing and not (self._ghost or first_person or body.cut)
        idle &= not animator.water or bool(self.actor.asked)
        self.actor.wet = _DRYING_TIME if body.mode == Mode.SWIM else self.actor.wet
        if call := self.actor.update(dt, standing=idle, level_ground=body.normal[2] > 0.97):
            self.calls.append(call)
        cheered = animator.cheering if animator.stance == CHEER and animator.cheering else 0.0
        self.feet = along(body.position, Z, leap_height(cheered) * size)
        posture = self.actor.over(posture)
        self.head = along(body.position, Z, (posture.hips[2] + NECK + 0.22) * size)
        posture = self._with_head_turned(posture, dt)
        self._figure.set_posture(posture, clamp(animator.squash.value, -0.45, 0.3))
        self._model.set_pos_hpr_scale(*body.position, body.facing + leap_spin(cheered), 0, 0, size, size, size)
        expression = self.face.update(self._mood(body, dt), dt)
        gaze = (clamp(-posture.head[0] / 45, -1, 1), clamp(self._look_up / 25, -1, 1))
        self._figure.set_face(expression, gaze, self.actor.sprig)
        self._flutter(body, expression, posture.trunk[1], dt)

    def _drawn_facing(self, body: InterpolatedBody, view_heading: float, dt: float) -> float:
        """The body's own facing follows the input. A stance or an act may need the figure to face another way."""
        wanted, stance, act, seconds = body.facing, self.animator.stance, self.actor.act, _TURN_TIME
        if self._first_person and not body.climbing:
            wanted, seconds = view_heading, 0.0
        elif stance == CHEER:
            wanted = view_heading + 180
        elif act and act.to_camera:
            wanted, seconds = view_heading + 180, _ACT_TURN_TIME
        elif stance == PUSH and body.pushing:
            wanted = heading_of(scale(body.pushing, -1))
        elif body.mode == Mode.SLIDE and body.velocity[2] < -_SLIDING_SPEED:
            wanted = heading_of(flat(body.normal))
        elif self.animator.standing:  # After an act it stays as it has turned, until the player moves it.
            wanted, seconds = body.facing + self._turn.value, _ACT_TURN_TIME
        turn = self._turn
        turn.value = wrap_angle(turn.value)
        goal = turn.value + wrap_angle(wanted - body.facing - turn.value)
        return body.facing + turn.update(goal, 0.0 if body.cut else seconds, dt)

    def _with_head_turned(self, posture: Posture, dt: float) -> Posture:
        """Toward what interests it, and thrown back in a bleat."""
        aside = up = 0.0
        if self.interest and self.animator.stance == Mode.GROUND and not self.actor.act:
            x, y, z = way = sub(self.interest, self.head)
            if abs(turn := wrap_angle(heading_of(way) - self.facing)) < _WIDEST_LOOK:
                aside, up = 0.8 * turn, clamp(degrees(atan2(z, hypot(x, y))), -22, 28)
        self._look_aside, self._look_up = ease(self._look_aside, aside, 0.14, dt), ease(self._look_up, up, 0.14, dt)
        cry = smooth(self._bleat_left / 0.15) * smooth((_BLEAT_TIME - self._bleat_left) / 0.08)
        heading, pitch, roll = posture.head
        head = (heading + self._look_aside, pitch + self._look_up + 17 * cry, roll + 3.5 * cry * sin(45 * self._clock))
        return Posture(posture.hips, posture.trunk, head, *posture[3:])

    def _mood(self, body: InterpolatedBody, dt: float) -> Expression:
        act, falling = self.actor.act, body.velocity[2] < -_FRIGHTENING_FALL and body.mode == Mode.AIR
        if falling and not self._frightened:
            self.bleat("bleat scared")
        self._frightened, self._bleat_left = falling, max(0.0, self._bleat_left - dt)
        if falling:
            return face.SCARED
        if self._bleat_left:
            return face.DELIGHTED._replace(smile=0.4, mouth=0.9 + 0.25 * sin(45 * self._clock))
        if self.animator.water > HEIGHT:
            return face.HOLDING_BREATH
        if act:
            return act.mood(self.actor.seconds)
        usual = face.CURIOUS if self.interest else face.EAGER if self._wind > 0.9 else face.CALM
        return face.OF_STANCES.get(self.animator.stance, usual)

    def _flutter(self, body: InterpolatedBody, expression: Expression, lean: float, dt: float) -> None:
        clock, rising = self._clock, body.velocity[2] * (body.mode != Mode.GROUND)
        wind = self._wind = ease(
            self._wind, clamp(length(body.velocity) / 6 + 0.5 * (body.mode == Mode.SWIM)), 0.15, dt
        )
        self._ears.speed += 260 * wind * self.animator.stepped
        ears = self._ears.update(clamp(expression.ears + 4 * rising, -55, 60), dt)
        waves = [(3 + 17 * wind) * sin(clock * 14 - 1.7 * link) * wind + 3 * sin(2 * clock - link) for link in range(3)]
        droop = 1 - wind
        scarf = [
            (22 + 22 * droop, 18 * droop + 1.3 * ears * wind - 22 * wind - 0.7 * lean + waves[0]),
            (waves[2] / 2, 45 * droop + waves[1]),
            (0.0, 18 * droop + waves[2]),
        ]
        self._figure.flutter(ears, 38 * expression.wag * sin(19 * clock), scarf)

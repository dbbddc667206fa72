"""The figure in the scene: animated, faded near the camera, and shown through whatever hides it."""

from __future__ import annotations

from math import sin

from panda3d.core import ColorWriteAttrib, DepthTestAttrib, Material, RenderAttrib, TransparencyAttrib

from controller import InterpolatedBody, Mode
from controller.easing import Damper, Spring, clamp, ease
from controller.vec import Z, along, flat, heading_of, length, scale, wrap_angle

from ..geometry import add_tangents
from ..stage import EYE, SUN, Stage
from .animator import CHEER, PUSH, Animator
from .figure import BRIGHTEST, HEIGHT, Figure
from .postures import leap_height, leap_spin

_TURN_TIME = 0.1
_SLIDING_SPEED = 2.0  # Past this many m/s down a slope, the figure turns to face downhill.


class Avatar:
    def __init__(self, stage: Stage, *, ghost: bool = False) -> None:
        self.animator = Animator()
        self.root = stage.root.attach_new_node("avatar")
        self._skin = self.root.attach_new_node("skin")
        self._figure = Figure(self._skin)
        self._ears, self._wind, self._clock, self._opacity = Spring(15.0, 5.0), 0.0, 0.0, -1.0
        self._turn, self._headless = Damper(), False
        self.feet = (0.0, 0.0, 0.0)
        """Where it is drawn, with any leap for joy."""
        shader = stage.shader("figure")
        self.root.set_shader_input("wash", (0.4, 0.78, 0.86, 0.7 if ghost else 0.0))
        if ghost or stage.quality == "low":
            self.root.set_shader(shader)
        else:
            add_tangents(self._skin)
            material = Material()
            material.set_base_color((BRIGHTEST, BRIGHTEST, BRIGHTEST, 1))
            material.set_roughness(0.7)
            material.set_metallic(0)
            self.root.set_material(material)

        # A see-through figure is drawn into the depth buffer first, so that its insides don't show.
        self._mask = self.root.attach_new_node("mask")
        self._figure.root.instance_to(self._mask)
        self._mask.set_attrib(ColorWriteAttrib.make(ColorWriteAttrib.C_off))
        self._mask.set_bin("fixed", 0)
        self._skin.set_attrib(DepthTestAttrib.make(RenderAttrib.M_less_equal))
        self._outline = self.root.attach_new_node("silhouette")
        if not ghost:
            self._figure.root.instance_to(self._outline)
        self._outline.set_shader(shader)
        self._outline.set_shader_inputs(wash=(0.27, 0.25, 0.5, 1.0), pull=0.45)
        self._outline.set_attrib(DepthTestAttrib.make(RenderAttrib.M_greater))
        self._outline.set_depth_write(False)
        self._outline.set_bin("silhouette", 0)
        for node in (self._mask, self._outline, *([self.root] if ghost else [])):
            node.hide(SUN)

    def set_opacity(self, opacity: float) -> None:
        """At 0 it still casts its shadow."""
        if opacity == self._opacity:
            return
        self._opacity = opacity
        for node, shown in (
            (self._skin, opacity > 0),
            (self._mask, 0 < opacity < 1),
            (self._outline, opacity == 1 and not self._headless),
        ):
            (node.show if shown else node.hide)(EYE)
        self._skin.set_alpha_scale(opacity or 1)
        self._skin.set_transparency(TransparencyAttrib.M_alpha if 0 < opacity < 1 else TransparencyAttrib.M_none)
        self._skin.set_bin(*(("fixed", 1) if opacity < 1 else ("figure", 0)))

    def look_through(self, first_person: bool) -> None:
        """Seen through its own eyes it has no head, though its shadow does."""
        if first_person != self._headless:
            self._headless, self._opacity = first_person, -1.0
            self.animator.first_person = first_person
            self._figure.hide_from(EYE, first_person)

    def _drawn_facing(self, body: InterpolatedBody, view_heading: float, dt: float) -> float:
        """The body's own facing follows the input. A stance may need the figure to face another way."""
        wanted, stance = body.facing, self.animator.stance
        if self._headless and not body.climbing:
            wanted = view_heading
        elif stance == CHEER:
            wanted = view_heading + 180
        elif stance == PUSH and body.pushing:
            wanted = heading_of(scale(body.pushing, -1))
        elif body.mode == Mode.SLIDE and body.velocity[2] < -_SLIDING_SPEED:
            wanted = heading_of(flat(body.normal))
        turn = self._turn
        turn.value = wrap_angle(turn.value)
        goal = turn.value + wrap_angle(wanted - body.facing - turn.value)
        at_once = body.cut or (self._headless and not body.climbing)
        return body.facing + turn.update(goal, 0.0 if at_once else _TURN_TIME, dt)

    def update(self, body: InterpolatedBody, height: float, dt: float, view_heading: float = 0.0) -> None:
        animator, body = self.animator, body._replace(facing=self._drawn_facing(body, view_heading, dt))
        size = animator.size = height / HEIGHT
        self._figure.set_posture(animator.update(body, dt), clamp(animator.squash.value, -0.45, 0.3))
        cheered = animator.cheering if animator.stance == CHEER and animator.cheering else 0.0
        self._figure.root.set_pos_hpr_scale(*body.position, body.facing + leap_spin(cheered), 0, 0, size, size, size)
        self.feet = along(body.position, Z, leap_height(cheered) * size)

        self._clock += dt
        clock, rising = self._clock, body.velocity[2] * (body.mode != Mode.GROUND)
        wind = self._wind = ease(self._wind, clamp(length(body.velocity) / 6), 0.15, dt)
        self._ears.speed += 260 * wind * animator.stepped
        ears = self._ears.update(clamp(22 + 4 * rising, -55, 60), dt)
        waves = [(3 + 17 * wind) * sin(clock * 14 - 1.7 * link) * wind + 3 * sin(2 * clock - link) for link in range(3)]
        droop = 1 - wind
        scarf = [
            (14 + 40 * droop, 42 * droop + 1.3 * ears * wind - 14 * wind + waves[0]),
            (waves[2] / 2, 30 * droop + waves[1]),
            (0.0, 10 * droop + waves[2]),
        ]
        self._figure.flutter(ears, scarf, clamp(abs(clock % 3.7 - 3.5) * 12, 0.1))

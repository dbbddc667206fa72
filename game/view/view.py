"""Everything in the 3D picture, brought up to date once for each frame."""

from __future__ import annotations

import gc
from math import atan, cos, degrees, hypot, radians, tan
from typing import TYPE_CHECKING

from panda3d.core import PTA_float, PTA_LVecBase3f, PTA_LVecBase4f

from controller import Camera, InterpolatedBody, Mode, Pose, Sensor
from controller.easing import clamp, ease, smooth
from controller.vec import Vec, Z, along, direction, scale, sub

from ..sim.simulation import Simulation
from .geometry import matrix_of
from .goat.animator import FLOURISHES
from .goat.avatar import Avatar
from .landing_mark import LandingMark
from .overlays import DebugView, JumpArc
from .palette import CLIMBABLE, CRUMBLY, DANGER, GOLD, SECRET, SWITCH, WHITE, WIND
from .particles import Particles
from .props import Props, flag_place
from .scene import Scene
from .stage import Stage
from .trophies import CATCH_TIME, Cheer

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

_BLOB_SEARCH = 10.0  # Past this, the blob is drawn on everything below.
_CORNERED_OPACITY = 0.5
_NARROWEST = 4 / 3


class View:
    def __init__(self, base: ShowBase, quality: str, sim: Simulation, camera: Camera) -> None:
        self._base, self._sim, self.camera = base, sim, camera
        self.stage = Stage(base, quality)
        # What changes in every frame is written in place: setting an input would make new render states.
        self._eye, self._blob = PTA_LVecBase3f.empty_array(1), PTA_LVecBase4f.empty_array(1)
        self._clock, self._depth, self._footing = (PTA_float.empty_array(1) for _ in range(3))
        self.stage.root.set_shader_inputs(
            eye=self._eye, blob=self._blob, clock=self._clock, blob_depth=self._depth, least_footing=self._footing
        )
        self.avatar, self._ghost = Avatar(self.stage), Avatar(self.stage, ghost=True)
        self._particles = Particles(self.stage)
        self.arc, self.debug = JumpArc(self.stage), DebugView(self.stage)
        self.eye = Pose()
        """Where the picture is seen from, in free flight too."""
        self._landing = LandingMark(self.stage)
        self._puff_due, self._ghost_presence = 0.0, 1.0
        self._follow_world()
        self._build_scenery()

    def _build_scenery(self) -> None:
        self.scene = Scene(self.stage, self._sim.level)
        self.props = Props(self.stage, self.scene)

    def _follow_world(self) -> None:
        self._world = self._sim.world
        self.sensor = self.avatar.animator.sensor = Sensor(self._world, self._sim.hero.solid)

    def follow_level(self) -> bool:
        """Catch up with a change of level, and say whether that took new scenery."""
        if self._sim.world is self._world:
            return False
        self._follow_world()
        rebuild = self._sim.level is not self.scene.level
        if rebuild:
            self.scene.root.remove_node()
            del self.scene, self.props
        gc.collect()  # The old world holds much memory in a cycle of few objects, which Python would collect late.
        if rebuild:
            self._build_scenery()
        return rebuild

    def react(self) -> None:
        """Show dust and sparks for the last tick's events."""
        if self._sim.world is not self._world:
            return
        hero = self._sim.hero
        # The frame is still on the near side of a wrap, and will carry the particles over with it.
        feet = sub(hero.position, hero.wrap_shift)
        chest = along(feet, Z, hero.height / 2)
        for event in self._sim.events:
            self._react_to_move(event, feet, chest)
            self._react_to_level(event, feet, chest)

    def _react_to_move(self, event: str, feet: Vec, chest: Vec) -> None:
        sim, dust, squash = self._sim, self._particles, self.avatar.animator.squash
        if event == "land" and (impact := sim.hero.impact) > 2:
            count, speed = round(clamp(0.7 * impact, 4, 20)), clamp(0.35 * impact, 2, 14)
            dust.ring(feet, count, speed, clamp(0.02 * impact, 0.16, 0.5))
            squash.speed -= clamp(0.55 * impact, 0, 13)
        elif event in ("jump", "pad", "bounce"):
            dust.ring(feet, 6, 2.5, 0.17)
            squash.speed += 4.5
        elif event in FLOURISHES:
            self.avatar.animator.flourish(event)
            dust.burst(feet, 5, 1.6, WHITE, WIND)
        elif event == "dash":
            dust.ring(along(feet, Z, 0.3), 8, 4.0, 0.16)
        elif event == "bonk":
            dust.burst(along(chest, direction(sim.hero.facing), 0.4), 8, 2.4, GOLD, WHITE)
            squash.speed -= 6
        elif event == "grab":
            dust.burst(along(chest, sim.hero.wall_normal or Z, -0.35), 3, 0.8, WHITE, CLIMBABLE)

    def _react_to_level(self, event: str, feet: Vec, chest: Vec) -> None:
        sim, dust, level = self._sim, self._particles, self._sim.level
        if event == "collect":
            gem = level.collectibles[sim.progress.collected[-1]]
            dust.burst(level.nearest_copy(gem.position, feet), 18, 4, SECRET if gem.secret else GOLD, WHITE)
        elif event == "checkpoint":
            pole = level.nearest_copy(flag_place(level.checkpoints[sim.progress.checkpoint]), feet)
            dust.burst(along(pole, Z, 2.2), 14, 3, DANGER, GOLD, WHITE)
        elif event in ("crack", "crumble", "restore", "switch"):
            count, color = 20 if event == "crumble" else 8, SWITCH if event == "switch" else CRUMBLY
            dust.burst(level.nearest_copy(sim.place_of(event), feet), count, 2.2, color, color, WHITE)
        elif event == "goal":
            dust.burst(chest, 18, 5, GOLD, WHITE)
        elif event in ("crush", "burn"):
            dust.burst(chest, 44, 7, WHITE)

    def update(self, body: InterpolatedBody, flight: Pose | None, dt: float, cheering: float | None = None) -> None:
        """Call it after the camera has moved. `dt` is the time for which things move.

        `flight` is the free camera, if it is in use. `cheering` is the time since the goal, during a celebration.
        """
        sim, camera, size = self._sim, self.camera, self._sim.feel.body
        self.sensor.look_at(body.time)
        self._particles.shift(body.shift)
        self._particles.clock = self._clock[0] = (self._particles.clock + dt) % 3600
        pose = self.eye = flight or camera.pose
        self._show_figure(body, bool(flight), cheering, dt)
        self._trail_dust(body, dt)
        self._cast_blob(body)
        self._look_from(pose)
        self._landing.update(None if flight else camera.landing, pose.origin, dt)
        self._blob[0] = (*sub(body.position, pose.origin), (1.25 * size.radius) ** -2)
        self._footing[0] = cos(radians(sim.feel.slope.limit + 0.001))
        self.stage.follow(along(pose.origin, pose.y, 18.0))
        self.scene.update(body.time, pose.origin, sim)
        cheer = None if cheering is None else Cheer(cheering, self.avatar.feet, size.height, camera.heading)
        if cheer:
            self._throw_confetti(cheer, dt)
        self.props.update(
            self._particles.clock, 0.0 if body.cut else dt, pose.origin, sim.progress, sim.goal_locked, cheer
        )

    def _show_figure(self, body: InterpolatedBody, flying: bool, cheering: float | None, dt: float) -> None:
        camera, height = self.camera, self._sim.feel.body.height
        inside = not (flying or camera.outside)
        self.avatar.look_through(inside)
        self.avatar.animator.cheering = cheering
        self.avatar.update(body, height, dt, camera.heading + camera.aside)
        # The figure fades as the camera glides into it. When the camera is only cornered, it stays to be seen.
        opacity = smooth((camera.distance / height - 0.2) / 0.25)
        opacity = max(opacity, _CORNERED_OPACITY) if camera.outside == 1 else opacity
        self.avatar.set_opacity(0.0 if self._sim.progress.dying else 1.0 if flying or inside else opacity)

    def _throw_confetti(self, cheer: Cheer, dt: float) -> None:
        above = along(cheer.feet, Z, 1.4 * cheer.height)
        if cheer.seconds - dt < CATCH_TIME + 0.3 <= cheer.seconds:
            self._particles.burst(above, 44, 4.5, GOLD, SECRET, CLIMBABLE, WHITE)
        elif cheer.seconds > 2 * CATCH_TIME and cheer.seconds % 0.22 < dt:
            self._particles.burst(above, 3, 2.2, GOLD, WHITE, GOLD)

    def show_ghost(self, ghost: InterpolatedBody | None, watcher: Vec, dt: float, *, grounded: bool = True) -> None:
        """It fades out right beside the point that it is watched from, far from it, and where it isn't `grounded`."""
        distance = self._sim.level.distance(ghost.position, watcher) if ghost else 0.0
        self._ghost_presence = ease(self._ghost_presence, grounded, 0.06, dt)
        presence = smooth(2 * self._ghost_presence - 0.5)
        self._ghost.set_opacity(0.62 * presence * smooth(distance - 0.5) * smooth((45 - distance) / 10))
        if ghost and distance < 45:
            place = self._sim.level.nearest_copy(ghost.position, watcher)
            self._ghost.update(ghost._replace(position=place), self._sim.feel.body.height, dt)

    def _look_from(self, pose: Pose) -> None:
        base, lens = self._base, self._base.camLens
        aspect = base.get_aspect_ratio()
        up = tan(radians(self.camera.field_of_view / 2)) * max(1.0, _NARROWEST / aspect)
        lens.set_fov(2 * degrees(atan(up * aspect)), 2 * degrees(atan(up)))
        # The near plane's corners stay within the room that the camera keeps.
        lens.set_near_far(self.camera.clearance / hypot(1, up, up * aspect), self.scene.fog * 1.02)
        base.camera.set_mat(matrix_of(pose))
        self._eye[0] = pose.origin
        if self.scene.copies:
            self.scene.copies.update(pose, up * aspect, up)

    def _cast_blob(self, body: InterpolatedBody) -> None:
        depth = 0.0
        if body.mode != Mode.GROUND:
            hit = self.sensor.sweep(along(body.position, Z, 0.3), (0.0, 0.0, -_BLOB_SEARCH), 0.05)
            depth = hit.distance if hit else 1e6
        self._depth[0] = depth + self._sim.feel.body.step_height + 0.5

    def _trail_dust(self, body: InterpolatedBody, dt: float) -> None:
        dust, speed = self._particles, hypot(*body.velocity)
        self._puff_due -= dt
        if body.mode == Mode.GROUND and self.avatar.animator.stepped and speed > 4:
            dust.ring(along(body.position, body.velocity, -0.03), 2, 1.3, 0.02 * min(speed, 10))
        elif self._puff_due < 0 and body.mode == Mode.DASH:
            self._puff_due = 0.015
            # Two low, thin trails. Larger puffs would hide the goat from a camera that follows through them.
            for side in (-0.35, 0.35):
                place = along(along(body.position, Z, 0.3), direction(body.facing + 90), side)
                dust.emit(along(place, body.velocity, -0.02), (0.0, 0.0, 0.3), 0.07, WIND)
        elif self._puff_due < 0 and body.mode in (Mode.SLIDE, Mode.SKID, Mode.CROUCH_SLIDE):
            self._puff_due = 0.035
            dust.burst(along(body.position, body.normal, -0.1), 2, 0.7, WHITE)
            dust.emit(body.position, scale(body.normal, 2.0), clamp(0.03 * speed, 0.1, 0.26))
        elif self._puff_due < 0 and body.velocity[2] < -24:
            self._puff_due = 0.02
            dust.streak(along(body.position, body.velocity, 0.2))

"""Everything in the 3D picture, brought up to date once for each frame."""

from __future__ import annotations

import gc
from collections.abc import Iterable
from math import atan, cos, degrees, hypot, radians, tan
from typing import TYPE_CHECKING

from panda3d.core import PTA_float, PTA_LVecBase3f, PTA_LVecBase4f

from controller import Camera, InterpolatedBody, Mode, Pose, Sensor
from controller.easing import ease, smooth
from controller.vec import ZERO, Vec, Z, along, sub

from ..level.model import Part
from ..sim.simulation import Simulation
from .creatures.wildlife import Wildlife
from .effects import Effects
from .ending import CROWNED_AT, DANCE_AT, Ending
from .geometry import matrix_of
from .goat.acts import DANCE, SHOW_OFF, WONDER
from .goat.avatar import Avatar
from .goat.hooves import Hooves
from .landing_mark import LandingMark
from .overlays import DebugView
from .particles import Particles
from .props import Props
from .scene import Scene
from .stage import Stage
from .switches.keys import Keys
from .switches.teleporters import Teleporters
from .trophies import CATCH_TIME, Cheer
from .water.depths import Depths
from .water.surface import color_of_water

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

_BLOB_SEARCH = 10.0  # Past this, the blob is drawn on everything below.
_CORNERED_OPACITY = 0.5
_NARROWEST = 4 / 3
_GHOST = (0.4, 0.78, 0.86)


class View:
    def __init__(self, base: ShowBase, quality: str, sim: Simulation, camera: Camera) -> None:
        self._base, self._sim, self.camera = base, sim, camera
        self.stage = Stage(base, quality)
        # What changes in every frame is written in place: setting an input would make new render states.
        self._eye, self._blob = PTA_LVecBase3f.empty_array(1), PTA_LVecBase4f.empty_array(1)
        self._aim, self._diver = PTA_LVecBase3f.empty_array(1), PTA_LVecBase4f.empty_array(1)
        self._clock, self._depth, self._footing = (PTA_float.empty_array(1) for _ in range(3))
        self.stage.root.set_shader_inputs(
            eye=self._eye, blob=self._blob, clock=self._clock, blob_depth=self._depth, least_footing=self._footing
        )
        self.stage.root.set_shader_inputs(aim=self._aim, diver=self._diver, wash=(0.0, 0.0, 0.0, 0.0))
        self.avatar, self._ghost = Avatar(self.stage), Avatar(self.stage, ghost=_GHOST)
        self.hooves, self._depths = Hooves(self.stage), Depths(self.stage)
        self._particles = Particles(self.stage)
        self._effects = Effects(sim, self._particles)
        self.calls: list[tuple[str, Vec]] = []
        """The sounds that the goat and the creatures made in this frame, and where."""
        self.submerged = False
        """Whether the eye is under water."""
        self.posing = False
        """While this is set, the goat faces the camera and shows off its clothes."""
        self.ending: float | None = None
        """The seconds since the ending began, while it is to be shown."""
        self._ending: Ending | None = None
        self._worn: tuple[str, ...] = ()
        self._dressed_in: tuple[str, ...] | None = None
        self.debug = DebugView(self.stage)
        self.eye = Pose()
        """Where the picture is seen from, in free flight too."""
        self._landing = LandingMark(self.stage)
        self._ghost_presence = 1.0
        self._follow_world()
        self._build_scenery()

    def _build_scenery(self) -> None:
        self.scene = Scene(self.stage, self._sim.level)
        self.props = Props(self.stage, self.scene)
        self._keys = Keys(self.stage, self._sim.level, self.scene.root, self._particles)
        self._teleporters = Teleporters(self.stage, self.scene, self.sensor)

    def _follow_world(self) -> None:
        self._world = self._sim.world
        self.sensor = self.avatar.animator.sensor = Sensor(self._world, self._sim.hero.solid)
        self._wildlife = Wildlife(self.stage, self._sim.level, self.sensor)

    def follow_level(self) -> bool:
        """Catch up with a change of level, and say whether that took new scenery."""
        if self._sim.world is self._world:
            return False
        self._wildlife.remove()
        self._follow_world()
        rebuild = self._sim.level is not self.scene.level
        if rebuild:
            self.scene.root.remove_node()
            del self.scene, self.props, self._keys, self._teleporters
        gc.collect()  # The old world holds much memory in a cycle of few objects, which Python would collect late.
        if rebuild:
            self._build_scenery()
        return rebuild

    def react(self) -> None:
        """Show the last tick's events."""
        if self._sim.world is self._world:
            self._effects.react()
            for event in self._sim.events:
                self.avatar.react(event, self._sim.hero.impact)

    def bleat(self) -> None:
        self.avatar.bleat()

    def wear(self, names: Iterable[str]) -> None:
        """Dress the goat in these things from the wardrobe."""
        self._worn = tuple(names)

    def update(self, body: InterpolatedBody, flight: Pose | None, dt: float, cheering: float | None = None) -> None:
        """Call it after the camera has moved. `dt` is the time for which things move.

        `flight` is the free camera, if it is in use. `cheering` is the time since the goal, during a celebration.
        """
        sim, camera, size, avatar = self._sim, self.camera, self._sim.feel.body, self.avatar
        self.sensor.look_at(body.time)
        self._particles.advance(dt, body.shift)
        self._clock[0] = self._particles.clock
        pose = self.eye = flight or camera.pose
        depth = self._depth_of(body.position)
        avatar.animator.water = depth / avatar.animator.size
        self._show_water(body, depth, bool(flight))
        self.calls = self._wildlife.update(body, pose, "bleat" in avatar.calls, dt)
        self._direct_figure(cheering, dt)
        self._show_figure(body, bool(flight), dt)
        self._effects.trail(body, avatar.animator.stepped, depth, dt)
        self._cast_blob(body)
        self._look_from(pose)
        self._landing.update(None if flight else camera.landing, pose.origin, dt)
        self._blob[0] = (*sub(body.position, pose.origin), (1.25 * size.radius) ** -2)
        self._footing[0] = cos(radians(sim.feel.slope.limit + 0.001))
        self.stage.follow(along(pose.origin, pose.y, 18.0))
        self.scene.update(body.time, pose.origin, sim)
        cheer = None if cheering is None else Cheer(cheering, avatar.feet, size.height, camera.heading)
        if cheer:
            self._effects.throw_confetti(cheer, dt)
        self._show_ending(body)
        self.props.update(
            self._particles.clock, 0.0 if body.cut else dt, pose.origin, sim.progress, sim.goal_locked, cheer
        )
        self._keys.update(pose.origin, sim)
        self._teleporters.update(sim)
        self.props.follow_switches(sim.switches.on)
        self._particles.show()

    def _direct_figure(self, cheering: float | None, dt: float) -> None:
        """Say what it wears, looks at and acts out. It leaps for its crown as it does for a star."""
        avatar, ending, worn = self.avatar, self.ending, self._worn
        act = SHOW_OFF if self.posing else None
        if ending is not None:
            leap = ending - CROWNED_AT + CATCH_TIME
            act, cheering = (WONDER, None) if leap < 0 else (None, leap) if ending < DANCE_AT else (DANCE, None)
            worn = (*worn, "crown") if ending >= CROWNED_AT else tuple(name for name in worn if name != "crown")
        if cheering is not None and cheering - dt < CATCH_TIME <= cheering:
            avatar.bleat("bleat happy")
        if worn != self._dressed_in:
            self._dressed_in = worn
            avatar.wear(worn)
            self.hooves.wear(avatar.garments)
        avatar.actor.asked, avatar.animator.cheering = act, cheering
        avatar.interest = self._wildlife.nearest or self.props.nearest_gem

    def _show_figure(self, body: InterpolatedBody, flying: bool, dt: float) -> None:
        avatar, camera, height = self.avatar, self.camera, self._sim.feel.body.height
        inside, dying = not (flying or camera.outside), self._sim.progress.dying
        avatar.update(body, height, dt, camera.heading + camera.aside, first_person=inside)
        # The figure fades as the camera glides into it. When the camera is only cornered, it stays to be seen.
        opacity = smooth((camera.distance / height - 0.2) / 0.25)
        opacity = max(opacity, _CORNERED_OPACITY) if camera.outside == 1 else opacity
        avatar.set_opacity(0.0 if dying or inside else 1.0 if flying else opacity)
        self._aim[0] = self.eye.y if inside else ZERO
        self.hooves.update(body, self.eye if inside and not dying else None, self.sensor, avatar.animator, dt)
        if inside and body.mode == Mode.CLIMB:
            avatar.animator.stepped = self.hooves.gripped
        while avatar.calls:
            self.calls.append((avatar.calls.pop(), avatar.head))
            self._effects.voice(*self.calls[-1], avatar.facing)

    def _depth_of(self, point: Vec) -> float:
        water = self._world.water_at(point)
        return water.depth if water else 0.0

    def _show_water(self, body: InterpolatedBody, depth: float, flying: bool) -> None:
        height = self._sim.feel.body.height
        self._diver[0] = (
            *sub(along(body.position, Z, height / 2), self.eye.origin),
            smooth(2 * depth / height - 1.5) * self.camera.outside,
        )
        water = self._world.water_at(self.eye.origin) if flying or self.camera.underwater else None
        part = water and water.solid.owner
        self.submerged = bool(water)
        self._depths.update(color_of_water(part.finish) if isinstance(part, Part) else None, self._sim.level.look)

    def _show_ending(self, body: InterpolatedBody) -> None:
        if self.ending is not None:
            self._ending = self._ending or Ending(self.stage, self._particles)
            self.calls += self._ending.update(
                self.ending, body.position, self._sim.feel.body.height, self.camera.heading
            )
        elif self._ending:
            self._ending.root.remove_node()
            self._ending = None

    def show_ghost(self, ghost: InterpolatedBody | None, watcher: Vec, dt: float, *, grounded: bool = True) -> None:
        """It fades out right beside the point that it is watched from, far from it, and where it isn't `grounded`."""
        distance = self._sim.level.distance(ghost.position, watcher) if ghost else 0.0
        self._ghost_presence = ease(self._ghost_presence, grounded, 0.06, dt)
        presence = smooth(2 * self._ghost_presence - 0.5)
        self._ghost.set_opacity(0.62 * presence * smooth(distance - 0.5) * smooth((45 - distance) / 10))
        if ghost and distance < 45:
            place = self._sim.level.nearest_copy(ghost.position, watcher)
            self._ghost.animator.water = self._depth_of(place) / self._ghost.animator.size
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

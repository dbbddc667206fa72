"""The tuning trail: while the panel is open, the player's last move is played again with each feel, and drawn."""

from __future__ import annotations

from collections.abc import Mapping
from math import dist
from time import perf_counter

import numpy as np
from numpy.typing import NDArray
from panda3d.core import Lens

from controller import InterpolatedBody, Pose
from controller.vec import ZERO, Vec, add, sub

from ..config.schema import Feel
from ..sim.retake import Retake, Take, last_take
from ..sim.simulation import Simulation
from ..sim.timeline import Timeline
from ..view.interpolation import BodyInterpolator
from ..view.trail import FEEL_COLORS, Framing, SideView, TrailLine, slopes_of
from ..view.view import View

# The replays get this much of a frame: so many seconds, or this share of it where the drawing is slow anyway.
_WORK_TIME, _WORK_SHARE = 0.008, 0.25
_PAUSED_WORK_TIME = 0.024  # While the game waits, a prompt trail matters more than the frame rate.
# Finding the last move means reading back through the idle ticks. After so many seconds, it is done only this often.
_IDLE_AFTER, _IDLE_LOOK = 1.0, 0.1
_SAME_PLACE = 0.15  # metres
_DEEPEST_FALL = 2.5  # The side view follows a missed jump only so many metres down, or the jump would be a speck.


def _points(retake: Retake, moment: float | None) -> NDArray[np.float64]:
    """Those that the side view must show. The ghost's place is always among them."""
    points = np.array([sample.position for sample in retake.samples])
    footing = np.array([not sample.flying for sample in retake.samples])
    wanted = points[:, 2] >= points[footing, 2].min(initial=points[0, 2]) - _DEEPEST_FALL
    wanted[min(round((moment or 0.0) / retake.dt), len(points) - 1)] = True
    return np.compress(wanted, points, axis=0)


class Trail:
    def __init__(self, timeline: Timeline, lens: Lens) -> None:
        self._timeline, self._lens = timeline, lens
        self._take: Take | None = None
        self._sim: Simulation | None = None  # for the retakes, made when it is first needed
        self._level = timeline.sim.level
        self._view: View | None = None
        self._lines: dict[str, TrailLine] = {}
        self._drawn: dict[str, tuple[Retake, int]] = {}
        self._next: tuple[str, Retake] | None = None  # It replaces that feel's retake once it is complete.
        self._framing: Framing | None = None
        self._shift, self._looked_at = ZERO, -1.0
        self._side: SideView | None = None
        self._ghost_at: Vec | None = None
        self._active = "A"
        self.retakes: dict[str, Retake] = {}
        """What is shown, by the feel's name."""
        self.moment: float | None = None
        """The seconds into the take at which the ghosts stand. The game waits meanwhile."""
        self.from_side = False

    def attach(self, view: View) -> None:
        """After an edit of the level, the same move is played in the new version."""
        if view is not self._view:
            self._view, self._lines, self._drawn = view, {}, {}
        level = self._timeline.sim.level
        if level is self._level:
            return
        if self._take and self._sim and level.path == self._level.path:
            self._sim.restore(self._take.start)
            Timeline(self._sim).reload(level)
            self._take = self._take._replace(start=self._sim.save())
        else:
            self._take = self._sim = None
        self._level, self._next, self.retakes = level, None, {}
        self.release()

    @property
    def seconds(self) -> float:
        return max(((len(retake.samples) - 1) * retake.dt for retake in self.retakes.values()), default=0.0)

    @property
    def settled(self) -> bool:
        """Whether what is shown had caught up with the play and the settings in the last frame."""
        return not self._next and all(retake.complete for retake in self.retakes.values())

    def scrub(self, seconds: float) -> None:
        if self.retakes:
            self.moment = seconds

    def switch_view(self) -> None:
        """The side view starts where the last flight comes down, since that is when a platform has to be there."""
        if self.from_side or not (retake := self.retakes.get(self._active)):
            self.release()
            return
        self.from_side = True
        if self.moment is None:
            self.moment = round(retake.last_landing * retake.dt, 2)

    def release(self) -> None:
        """Go back to the game."""
        self.moment, self.from_side, self._framing = None, False, None

    def update(self, feels: Mapping[str, Feel], frame_time: float) -> bool:
        """`feels` has the active one first, and is empty while the panel is closed. Returns whether there is news."""
        if not feels:
            self.release()
            self._next, self.retakes = None, {}
            return False
        self._active, seconds = next(iter(feels)), round(self.seconds, 1)
        self._follow_play()
        least = _WORK_TIME if self.moment is None else _PAUSED_WORK_TIME
        deadline = perf_counter() + max(least, _WORK_SHARE * frame_time)
        while (take := self._take) and (retake := self._unfinished(take, feels)) and perf_counter() < deadline:
            self._sim = self._sim or Simulation(self._level, retake.feel)
            retake.play(self._sim, lambda: perf_counter() < deadline)
        return round(self.seconds, 1) != seconds

    def _follow_play(self) -> None:
        time, old = self._timeline.sim.world.time, self._take
        idle = old and time - old.moments[old.steered - 1].before.time > _IDLE_AFTER
        if time == self._looked_at or (idle and 0 < time - self._looked_at < _IDLE_LOOK):
            return
        self._looked_at, take = time, last_take(self._timeline.recent)
        # The timeline forgets old moments, which must not eat into a move that is over.
        if take and not (
            old
            and take.moments[take.steered - 1] is old.moments[old.steered - 1]
            and take.moments[0] is not old.moments[0]
        ):
            self._take = take

    def _unfinished(self, take: Take, feels: Mapping[str, Feel]) -> Retake | None:
        """The retake to work on. One that has begun is finished first, or none would ever be during a drag."""
        if self._next and self._next[1].complete:
            (name, self.retakes[name]), self._next = self._next, None
        if self._next:
            return self._next[1]
        for name, feel in feels.items():
            retake = next((old for old in self.retakes.values() if old.feel == feel and old.go_on_with(take)), None)
            if not retake:
                self._next = name, Retake(take, feel)
                return self._next[1]
            self.retakes[name] = retake
        return next((retake for retake in self.retakes.values() if not retake.complete), None)

    def _body_at_moment(self, retake: Retake, moment: float) -> InterpolatedBody:
        """It leaves the retakes' simulation at that moment."""
        assert self._sim
        sample = retake.samples[min(round(moment / retake.dt), len(retake.samples) - 1)]
        retake.show(self._sim, sample.snapshot._replace(time=retake.take.start.time + moment))
        body = BodyInterpolator(self._sim).interpolated(1.0)
        return body._replace(position=add(sample.position, self._shift), cut=False)

    def subject(self, player: InterpolatedBody) -> InterpolatedBody:
        """The body that the picture is of: the active feel's ghost at the chosen moment, or else the player."""
        body, before, self._ghost_at = player, self._ghost_at, None
        if retake := self.retakes.get(self._active):
            # In a repeating level, it is the copy of the trail that is nearest to the camera.
            self._shift, anchor, near = ZERO, retake.samples[-1].position, player.position
            if self.from_side and self._view:
                self._framing = self._framing or Framing(_points(retake, self.moment), self._view.sensor)
                anchor, near = self._framing.middle, ZERO
            elif self.moment is not None:
                anchor, near = self._body_at_moment(retake, self.moment).position, ZERO
            self._shift = sub(self._level.nearest_copy(anchor, near), anchor)
            if self.moment is not None:
                body = self._body_at_moment(retake, self.moment)
                self._ghost_at = body.position
        return body if self._ghost_at == before else body._replace(cut=True)

    def side_view(self, free_share: float) -> Pose | None:
        """The camera, where it is at the side. The panel leaves that share of the picture's width free."""
        self._side = None
        if self._framing and self._view:
            for retake in self.retakes.values():
                self._framing.include(_points(retake, self.moment), retake.feel.body.height)
            self._side = self._framing.view(self._shift, slopes_of(self._lens), free_share)
        return self._side and self._side.eye

    def show(self, dt: float) -> None:
        """Call it after the view's own update, which it overrides while a moment is chosen."""
        view, active = self._view, self.retakes.get(self._active)
        if not view or not (active or self._lines):
            return
        cut = bool(self._side and self._side.near)
        if cut != view.scene.root.get_two_sided():  # A solid that is cut open would otherwise vanish.
            view.scene.root.set_two_sided(cut)
            view.scene.root.set_shader_input("two_sided", float(cut))
        self._lines = self._lines or {name: TrailLine(view.stage, name) for name in FEEL_COLORS}
        for name in sorted(self._lines, key=self._active.__eq__):  # The active feel's level is the one to stay.
            line, retake = self._lines[name], self.retakes.get(name)
            if not retake or (retake is active and name != self._active):
                line.place(None)
                line.show_ghost(None, 0.0, dt)
                continue
            if self._drawn.get(name) != (retake, len(retake.samples)):
                self._drawn[name] = retake, len(retake.samples)
                line.draw(retake.samples, retake.dt)
            line.place(self._shift, on_top=retake is active)
            ghost = None if self.moment is None else self._body_at_moment(retake, self.moment)
            if retake is active:
                hidden = not (self.from_side or view.camera.outside)  # The camera is in it.
            else:  # Two ghosts in one place would flicker through each other.
                hidden = bool(ghost and self._ghost_at and dist(ghost.position, self._ghost_at) < _SAME_PLACE)
            line.show_ghost(None if hidden else ghost, retake.feel.body.height, dt)
        if self._sim and active and self.moment is not None:
            view.avatar.set_opacity(0.0)
            view.scene.update(self._sim.world.time, view.eye.origin, self._sim)
        if self._side:
            self._lens.set_near(max(self._lens.get_near(), self._side.near))

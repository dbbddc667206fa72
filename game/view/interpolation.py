"""The body between two ticks."""

from __future__ import annotations

from typing import NamedTuple

from controller import Intent, Mode, Pose, Solid
from controller.vec import ZERO, Vec, Z, add, dot, lerp, sub, unit, wrap_angle

from ..sim.simulation import Simulation
from .camera import InterpolatedBody

__all__ = ["BodyInterpolator", "InterpolatedBody"]

_LEANING_IN = 0.7  # Input within 45 degrees of head-on counts as pushing against a wall.


class _Tick(NamedTuple):
    time: float
    position: Vec
    facing: float
    turned: float  # by platforms, since the last cut


class BodyInterpolator:
    def __init__(self, sim: Simulation) -> None:
        self._sim = sim
        self._support: tuple[Solid, Vec] | None = None
        self.cut()

    def cut(self) -> None:
        hero = self._sim.hero
        self._before = self._after = self._shown = _Tick(self._sim.world.time, hero.position, hero.facing, 0.0)
        self._shift, self._cut, self._support = ZERO, True, None
        self._pushing: Vec | None = None

    def note_tick(self, intent: Intent | None = None, *, cut: bool = False) -> None:
        """Call it after each tick, forward or back."""
        sim, hero, last = self._sim, self._sim.hero, self._after
        if cut:
            self.cut()
            return
        shift = sub(sim.level.nearest_copy(last.position, hero.position), last.position)
        if shift != ZERO:
            last, self._shown = (tick._replace(position=add(tick.position, shift)) for tick in (last, self._shown))
            self._shift = add(self._shift, shift)
        turned = hero.turned if sim.world.time > last.time and not sim.progress.dying else 0.0
        self._before, self._after = last, _Tick(sim.world.time, hero.position, hero.facing, last.turned + turned)
        wall = hero.wall_normal if intent and hero.mode == Mode.GROUND else None
        wish = Pose().turned(Z, intent.heading).rotate((*intent.move, 0.0)) if intent and wall else ZERO
        self._pushing = wall if wall and -dot(wall, unit(wish)) > _LEANING_IN else None
        support = hero.support
        self._support = (support, hero.save().anchor_offset) if support and support.moves else None

    def _carried(self, tick: _Tick, time: float) -> Vec:
        """A rider is interpolated on its platform, which need not go straight from one tick to the next."""
        if self._support is None:
            return tick.position
        solid, offset = self._support
        return add(solid.carried(sub(tick.position, offset), tick.time, time), offset)

    def interpolated(self, share: float) -> InterpolatedBody:
        """Call it once for each frame."""
        hero, a, b, shown = self._sim.hero, self._before, self._after, self._shown
        time = a.time + (b.time - a.time) * share
        now = self._shown = _Tick(
            time,
            lerp(self._carried(a, time), self._carried(b, time), share),
            a.facing + wrap_angle(b.facing - a.facing) * share,
            a.turned + (b.turned - a.turned) * share,
        )
        dying = self._sim.progress.dying
        normal = hero.wall_normal if hero.mode in (Mode.CLIMB, Mode.MANTLE) else hero.ground_normal
        moved = sub(now.position, self._carried(shown, time))
        shift, cut, self._shift, self._cut = self._shift, self._cut, ZERO, False
        return InterpolatedBody(
            time,
            now.position,
            now.facing,
            hero.mode,
            hero.crouched,
            hero.own_velocity,
            normal or Z,
            moved,
            now.turned - shown.turned,
            shift,
            cut,
            ZERO if dying else sub(hero.velocity, hero.own_velocity),
            self._pushing,
        )

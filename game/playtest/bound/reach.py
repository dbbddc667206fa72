"""What may be possible from a moment of play: the flood, with the level's switches, teleporters and respawns."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from controller import Intent, Pose, Sphere
from controller.vec import ZERO, Vec, Z, along, vec

from ...level.model import Part
from ...sim.outlook import Fate, Influence
from ...sim.simulation import Snapshot
from ..bots.runner import Moment
from ..context import Context
from ..survey.arrays import Array, raised
from ..survey.scenery import outward_triangles
from ..targets import CHECKPOINT, Target, volume_of
from .flood import Flood, generous
from .lattice import Lattice
from .supports import Supports, level_triangles, supports_in

_LINES = (12_000, 130_000, 500_000)  # A trap is mostly small, so a small lattice is tried before a large one.
_LINE_WORK = 10  # of making a lattice and its supports
_LATTICES_KEPT = 3
_EYE = 0.5


@dataclass
class Reach:
    """All that a player may be able to do. One that is open rules nothing out."""

    context: Context
    lattice: Lattice
    flood: Flood
    is_open: bool = False
    is_cut_off: bool = False  # It is open only because its lattice is too small.
    touched: set[int] = field(default_factory=set)  # the numbers of targets

    def may_touch(self, target: int) -> bool:
        return self.is_open or target in self.touched

    def may_reach(self, points: Sequence[Vec] | Array) -> Array:
        return np.asarray(self.flood.covers(points) | self.is_open)

    @cached_property
    def _air(self) -> Array:
        """Which spans are joined by air to any that was reached."""
        labels = self.lattice.joined(np.arange(len(self.lattice.line)))
        return np.isin(labels, labels[self.flood.height > -np.inf])

    def is_sealed(self, points: Array) -> Array:
        """Whether not even flying would get a body to each point."""
        span = self.lattice.span_of(raised(points, self.context.feel.climb.center_height / 2))
        return np.asarray((span >= 0) & ~self._air[span] & self._is_plain)

    @property
    def _is_plain(self) -> bool:
        """Whether its air is all that there is, with nothing to take a body elsewhere or to open more."""
        level, influences = self.context.level, self.context.influences
        is_simple = not any(level.wrap) and not any(one.sets or one.leads_to or one.unknown for one in influences)
        return self.lattice.is_whole and (is_simple or not self.is_open)

    def may_leave_the_bounds(self) -> bool:
        lattice, span = self.lattice, np.flatnonzero(self.flood.height > self.lattice.bottom)
        ends = (
            lattice.bottom[span],
            np.minimum(self.flood.height[span], lattice.top[span] - self.context.scenery().crouched_head),
        )
        points = (np.column_stack([lattice.where(span), np.maximum(z, ends[0]).clip(-1e6, 1e6)]).tolist() for z in ends)
        return self.is_open or not all(self.context.is_in_bounds(vec(point)) for lot in points for point in lot)


def _inside_of(context: Context, target: Target) -> Array:
    """Triangles that no body can touch without working a target. A ball doesn't act through a wall, so ends at one."""
    source, scenery, (low, high) = target.source, context.scenery(), volume_of(target.source).bounds
    context.sim.restore(context.start)
    is_armed = context.sim.foresee([target.influence]) if target.influence else not context.level.goal_locked
    if not is_armed or context.frames_near(vec(low), vec(high), 0.0):
        return np.zeros((0, 3, 3))
    if isinstance(source, Part):
        return outward_triangles(source, source.pose)
    ball = outward_triangles(Part(Sphere(source.radius), Pose()), Pose())
    shares = [scenery.free_share(source.centre, vec(end)) for end in (source.centre + ball).reshape(-1, 3).tolist()]
    return np.asarray(source.centre + ball * np.reshape(shares, (-1, 3, 1)))


class Bound:
    def __init__(self, context: Context, tick: Callable[[], object], avoids: Target | None = None) -> None:
        """`tick` is called from time to time, and may raise to stop it. The player never works what it `avoids`."""
        self._context, self._tick = context, tick
        self._barred = _inside_of(context, avoids) if avoids else np.zeros((0, 3, 3))
        self._things = [None if target is avoids else target.influence for target in context.targets]
        self._things += [one for one in context.influences if one.kills or one.carries]
        self._lattices: dict[object, tuple[Lattice, Supports]] = {}
        self._work_left = 0.0

    def reach(
        self,
        start: Moment,
        played: Sequence[Moment],
        work: float,
        known: Sequence[Influence] = (),
        enough: Callable[[Reach], bool] = lambda reach: False,
    ) -> Reach:
        """What may follow from a moment. It is left open as soon as `enough` says that the answer will be no use.

        `played` are moments that real play has reached from there. A bound that misses one is wrong about this
        level, and is left open too. So is one that takes more than `work`, of which a million is about a second.
        `known` are influences that are sure to be within reach.
        """
        self._work_left, positions = work, np.array([moment.position for moment in (start, *played)])
        least = float(abs(positions - start.position)[:, :2].max() * 2 / self._context.feel.body.radius) ** 2 / 2
        affordable = [lines for lines in _LINES if lines * _LINE_WORK < work]
        sizes = [lines for lines in affordable if lines >= min(least, _LINES[-1])]
        if (period := self._context.level.wrap[2]) and not all(
            self._context.scenery().blocked(along(at, Z, _EYE), along(at, Z, _EYE + period))
            for at in map(vec, positions.tolist())
        ):
            sizes = []  # A fall would come round again, so there is nothing to work out.
        for lines in sizes or [1]:
            reach = self._reach_within(lines, start, known, enough)
            if not reach.is_cut_off:
                break
        reach.is_open |= not reach.flood.covers(positions).all()
        return reach

    def _reach_within(
        self, lines: int, start: Moment, known: Sequence[Influence], enough: Callable[[Reach], bool]
    ) -> Reach:
        """Flood again for as long as that reaches more switches, teleporters or checkpoints to respawn at."""
        context, worked, snapshots = self._context, list(known), {-2: start.snapshot}
        bodies = [(start.position, start.velocity, start.place is not None)]
        bodies += [(one.leads_to, ZERO, False) for one in known if one.leads_to]
        while True:
            solids, fates, dormant = self._outlook(list(snapshots.values()), worked)
            lattice, supports = self._lattice(solids, fates, start.position, lines)
            reach = Reach(context, lattice, Flood(lattice, supports, context.feel, self._work))
            things = [one for one in self._spread(reach, supports, bodies, enough) if one.subject not in dormant]
            news = [one for one in things if one not in worked]
            dies = any(one.kills for one in things) or supports.crushes[reach.flood.used].any()
            dies |= (lattice.bottom[reach.flood.height > -np.inf] < context.level.floor).any()
            flags = [t.number for n, t in enumerate(context.targets) if t.kind == CHECKPOINT and n in reach.touched]
            respawns = [flag for flag in (start.snapshot.progress.checkpoint, *flags) if dies and flag not in snapshots]
            if reach.is_open or not (respawns or any(one.sets or one.leads_to for one in news)):
                return reach
            worked += news
            bodies += [(one.leads_to, ZERO, False) for one in news if one.leads_to]
            for flag in respawns:
                snapshots[flag] = self._respawned(start.snapshot, flag)
                bodies.append((context.sim.hero.position, ZERO, False))

    def _work(self, amount: int) -> bool:
        self._tick()
        self._work_left -= amount
        return self._work_left > 0

    def _spread(
        self, reach: Reach, supports: Supports, bodies: list[tuple[Vec, Vec, bool]], enough: Callable[[Reach], bool]
    ) -> list[Influence]:
        """Returns the influences that were touched."""
        lattice, flood, wrap, things = reach.lattice, reach.flood, self._context.level.wrap, list[Influence]()

        def look() -> bool:
            numbers = np.unique(supports.thing[flood.used & (supports.thing >= 0)]).astype(int).tolist()
            reach.touched = {number for number in numbers if number < len(self._context.targets)}
            things[:] = filter(None, (self._things[number] for number in numbers))
            span = np.flatnonzero(flood.height > -np.inf)
            # Past the lattice's edge, or once round a level that repeats, anything may happen.
            at_border = lattice.at_border(span).any(0)
            repeats = (at_border & np.array(wrap[:2], bool)).any() and lattice.is_whole
            repeats |= bool(wrap[2]) and np.isinf([lattice.bottom[span], lattice.top[span]]).any()
            is_useless = bool(repeats) or self._work_left <= 0 or any(one.unknown for one in things) or enough(reach)
            reach.is_cut_off = bool(at_border.any()) and not (lattice.is_whole or is_useless)
            reach.is_open = is_useless or reach.is_cut_off
            return reach.is_open

        reach.is_open = reach.is_cut_off = not all(
            flood.start(position, velocity, can_jump=stands) for position, velocity, stands in bodies
        )
        if not reach.is_open:
            flood.spread(look)
        return things

    def _respawned(self, snapshot: Snapshot, checkpoint: int) -> Snapshot:
        sim = self._context.sim
        sim.restore(snapshot)
        if checkpoint != snapshot.progress.checkpoint:
            sim.hero.teleport(sim.level.checkpoints[checkpoint].position)
            sim.step(Intent())
            sim.progress = sim.progress._replace(checkpoint=checkpoint)
        sim.step(Intent(), respawn=True)
        return sim.save()

    def _outlook(
        self, snapshots: list[Snapshot], worked: list[Influence]
    ) -> tuple[dict[Part, Pose], dict[Part, Fate], set[str]]:
        """Whichever of these moments play goes on from: the solids that stay put, all fates, and what never acts."""
        sim, outlooks, dormant = self._context.sim, [], []
        for snapshot in snapshots:
            sim.restore(snapshot)
            outlooks.append({part: (fate, sim.pose_of(part)) for part, fate in sim.fates(worked).items()})
            dormant.append(sim.dormant(worked))
        fates = {
            part: own[0] if all(other[part] == own for other in outlooks) else Fate.CHANGES
            for part, own in outlooks[0].items()
        }
        stays = (part for part, fate in fates.items() if fate == Fate.STAYS and part in self._context.frame_of)
        return {part: outlooks[0][part][1] for part in stays}, fates, set.intersection(*dormant)

    def _lattice(
        self, solids: Mapping[Part, Pose], fates: Mapping[Part, Fate], centre: Vec, lines: int
    ) -> tuple[Lattice, Supports]:
        context, level, feel = self._context, self._context.level, self._context.feel
        whole = frozenset(solids.items()), frozenset(fates.items())
        if found := self._lattices.get(whole) or self._lattices.get((whole, centre, lines)):
            return found
        boxes = [level.bounds, (centre, centre), (level.spawn.position,) * 2]
        boxes += [part.bounds for part in level.parts if part.finish.deadly]
        things = [source.bounds if isinstance(source, Part) else volume_of(source).bounds for source in context.sources]
        corners = np.array([*boxes, *things]).reshape(-1, 3)
        box = corners.min(0) - level.wrap, corners.max(0) + level.wrap
        climbs = any(part.finish.climbable for part in level.parts)
        radius = min(feel.body.radius, feel.climb.radius) if climbs else feel.body.radius
        triangles, numbers = level_triangles(context, solids)
        height = 2 * radius if climbs else context.scenery().crouched_head
        lattice = Lattice(triangles, self._barred, box, centre, lines, radius, height)
        key = whole if lattice.is_whole else (whole, centre, lines)
        self._work(_LINE_WORK * len(lattice.line))
        self._lattices[key] = lattice, supports_in(context, lattice, triangles, numbers, fates, generous(feel).grab)
        if len(self._lattices) > _LATTICES_KEPT:
            del self._lattices[next(iter(self._lattices))]
        return self._lattices[key]

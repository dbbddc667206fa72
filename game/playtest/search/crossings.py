"""The crossings between regions, and what has become of the attempts at each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from math import inf, log2
from typing import NamedTuple

import numpy as np

from controller.vec import ZERO, Vec, Z, add, along, direction, flat, scale, unit, vec

from ..bots.moves import Move
from ..jobs import Pool
from ..survey.arrays import best_of, folded, labels_of, norms, ranks_in
from ..survey.atlas import Atlas
from ..survey.patches import FLOOR, WALL
from ..survey.sites import Sites
from ..targets import GOAL, volume_of
from .aiming import Aimer, Leaps
from .graph import Node, State, T, Visit, reachable
from .weights import WEIGHTS

WAIT, PROBE = -1, -2
"""What a crossing has in place of a region to lead to: it is a wait, or a step off an edge to see where that ends."""

_BETWEEN_TWO, _INTO_ONE = 4, 24  # the most crossings between two regions, and the most regions with some into one
_APART = 4.0  # metres between the starts of those
_ELSEWHERE = 0.15  # what a failure under other facts counts as
_LANDED = 0.15  # A body that is falling from no higher than this can go nowhere else first.
_FROM_THE_AIR = 14
_BEST_KEPT = 4  # tries at a crossing, to vary
_MATTERS_WITHIN = 3.0  # A changing solid that comes this near to a crossing may decide it.
_PROBE_SPACING, _PROBE_LENGTH, _PROBE_DEPTH = 9.0, 2.0, 200.0
_MOST_HAZARDS, _HAZARD_RANGE = 2, 5.0
_STRAIGHT_EDGE = 2.4  # the length of `Sites.open_side` in the middle of one
_MOST_BRIDGES, _BRIDGE_SAMPLES = 12, 1200


class Try(NamedTuple):
    """A leap that was played at a crossing."""

    miss: float
    node: Node  # that it started from
    move: Move


@dataclass
class Tally:
    """What became of the attempts at one crossing, under the same nearby facts."""

    attempts: int = 0
    played: int = 0  # those that got as far as their leap
    failures: float = 0.0  # since it last worked. They count for more while all have missed by far.
    has_worked: bool = False
    is_walled: bool = False  # A solid was in the way, and the crossing is no higher than a jump.
    is_shut: bool = False  # A solid that waits for a switch was in the way.
    nearest: float = inf  # the least miss
    plans: set[Hashable] = field(default_factory=set)
    best: dict[Visit, list[Try]] = field(default_factory=dict)

    def note_miss(self, visit: Visit, one: Try) -> None:
        self.nearest = min(self.nearest, one.miss)
        self.best[visit] = sorted([*self.best.get(visit, ()), one], key=lambda one: one.miss)[:_BEST_KEPT]


@dataclass(eq=False)
class Crossing:
    source: int
    target: int  # a region, WAIT or PROBE
    start: int  # the patch to take off from, or -1 for wherever the node is
    end: int  # the patch to aim at, or -1
    offset: Vec
    gap: float
    rise: float
    cost: float  # before it is tried
    at: Vec = ZERO  # where it starts, when the level does
    frames: list[int] = field(default_factory=list)  # those that change nearby
    subjects: frozenset[str] | None = frozenset()  # of the facts that may decide it, or None where any may
    known: Move | None = None  # that has worked
    indirect: bool = False  # It gets to its target by way of something else at `end`, such as a pad.
    blind: bool = False  # A probe with nothing unusual under it, which is of use only as a way out.
    tallies: dict[Hashable, Tally] = field(default_factory=lambda: defaultdict(Tally))

    @property
    def far_end(self) -> Vec:
        return add(self.at, self.offset)

    @property
    def least_cost(self) -> float:
        return 1.0 if self.known and self.target >= 0 else self.cost

    def is_timed(self, state: State) -> bool:
        """Whether a fact that may decide it is about to lapse."""
        return any(fact.subject in (self.subjects or ()) for fact in state.passing)

    def local(self, state: State) -> Hashable:
        """The facts that may decide it."""
        if self.subjects is None:
            return state.passing if self.target == WAIT else state.lasting
        return self.subjects and _facts_by_subjects(state)(self.subjects)


@lru_cache(maxsize=50_000)
def _shared(facts: frozenset[T]) -> frozenset[T]:
    """One object for all equal sets, since planning compares them more often than it does anything else."""
    return facts


@lru_cache(maxsize=2000)
def _facts_by_subjects(state: State) -> Callable[[frozenset[str]], Hashable]:
    """Of those that lapse, only the subjects are kept: a door that is opening is as good as one that is open."""
    known: list[tuple[str, Hashable]] = [(fact.subject, fact) for fact in state.lasting]
    known += [(fact.subject, fact.subject) for fact in state.passing]
    return cache(lambda subjects: _shared(frozenset(one for subject, one in known if subject in subjects)))


class Crossings:
    def __init__(self, pool: Pool, atlas: Atlas) -> None:
        self._atlas, self._context = atlas, atlas.context
        self.sites = Sites(atlas)
        self._aimer = Aimer(atlas, self.sites)
        self.leaps = self._aimer.between_sites(pool)
        """All that were found. Only the best between two regions are crossings from the start."""
        self.out: dict[int, list[Crossing]] = defaultdict(list)
        self.into: dict[int, list[Crossing]] = defaultdict(list)
        self.probes: dict[int, list[Crossing]] = defaultdict(list)
        self.failures: dict[Hashable, float] = defaultdict(float)
        """By the target, and by that together with the facts that may decide a crossing into it."""
        self.all: dict[tuple[int, ...], Crossing] = {}
        self._opened: set[int] = set()
        self.regroup()

    def cost(self, crossing: Crossing, state: State, failures: float = 0.0) -> float:
        """`failures` are those from one visit, which count where they are more."""
        local = crossing.local(state)
        tally = crossing.tallies.get(local)
        failures = max(failures, tally.failures if tally else 0)
        if tally and tally.has_worked and crossing.target >= 0:
            return 1 + WEIGHTS.failure * log2(1 + failures)
        others = self.failures.get((crossing.target, local), 0) if crossing.target >= 0 else 0
        if crossing.subjects:  # Most changes nearby make no difference.
            failures += max(0.0, _ELSEWHERE * (self.failures.get(crossing.target, 0) - others))
        return crossing.least_cost + WEIGHTS.failure * log2(1 + failures) + WEIGHTS.neighbour_failure * log2(1 + others)

    def _file(self, key: tuple[int, ...], crossing: Crossing) -> Crossing:
        self.all[key] = crossing
        if crossing.target >= 0:
            self.out[crossing.source].append(crossing)
            self.into[crossing.target].append(crossing)
        elif crossing.target == PROBE:
            self.probes[crossing.source].append(crossing)
        return crossing

    def of_leap(self, leaps: Leaps, row: int, source: int | None = None, at: Vec | None = None) -> Crossing:
        """A leap that starts at no patch needs its `source` region, and where that is."""
        atlas, context = self._atlas, self._context
        start, end, offset = int(leaps.start[row]), int(leaps.end[row]), vec(leaps.offset[row].tolist())
        key = (start if source is None else ~source, end)
        if key in self.all:
            return self.all[key]
        at, target = at or vec(atlas.at_start[start].tolist()), int(atlas.region[end])
        under = [int(frame) for frame in atlas.patches.frame[[end, end if start < 0 else start]] if frame]
        frames = sorted({*context.frames_near(at, add(at, offset), _MATTERS_WITHIN), *under})
        subjects = _shared(frozenset(part.key for frame in frames for part in context.frames[frame].parts))
        sizes = float(leaps.gap[row]), float(leaps.rise[row]), float(leaps.cost[row])
        source = int(atlas.region[start]) if source is None else source
        crossing = Crossing(source, target, start, end, offset, *sizes, at, frames, subjects)
        if target < len(context.targets):
            kind, influence = context.targets[target].kind, context.targets[target].influence
            own = [influence.subject] if influence and influence.subject else []
            crossing.subjects = None if kind == GOAL and context.level.goal_locked else _shared(subjects.union(own))
        return self._file(key, crossing)

    def between(self, start: int, end: int) -> Crossing:
        offset = folded(self._atlas.at_start[end] - self._atlas.at_start[start], self._context.level.wrap)
        return self.of_leap(self._aimer.priced(np.array([start]), np.array([end]), np.array([offset])), 0)

    def learn(self, crossing: Crossing, move: Move, region: int) -> None:
        """Note that a move at a crossing has led to some other region than its target."""
        if (key := (crossing.source, region, 0)) not in self.all:
            self._file(key, replace(crossing, target=region, known=move, indirect=True, tallies=defaultdict(Tally)))

    def regroup(self) -> None:
        """Choose the crossings from among the leaps, at first and whenever a region has been split."""
        region, leaps = self._atlas.region, self.leaps
        self.out.clear()
        self.into.clear()
        self.probes.clear()
        for key, crossing in self.all.items():
            crossing.source = int(region[crossing.start]) if crossing.start >= 0 else crossing.source
            if crossing.end >= 0 and not crossing.indirect:
                crossing.target = int(region[crossing.end])
            self._file(key, crossing)
        rows = np.flatnonzero(region[leaps.start] != region[leaps.end])
        pair = labels_of(region[leaps.start[rows]], region[leaps.end[rows]])
        cells = np.floor(self._atlas.at_start[leaps.start[rows]] / _APART)
        spread = best_of(labels_of(pair, *cells.T), -leaps.cost[rows])
        rows, pair = rows[spread], pair[spread]
        best = rows[best_of(pair, -leaps.cost[rows])]
        wanted = ranks_in(region[leaps.end[best]], -leaps.cost[best]) < _INTO_ONE
        wanted |= ranks_in(region[leaps.start[best]], -leaps.cost[best]) < _BETWEEN_TWO
        most = np.where(leaps.cost[rows] < WEIGHTS.mapping, _BETWEEN_TWO, 1)  # Of hopeless ones, one is enough.
        for row in rows[wanted[pair] & (ranks_in(pair, -leaps.cost[rows]) < most)].tolist():
            self.of_leap(leaps, row)

    def open(self, node: Node) -> None:
        """Add the crossings that a region gets once it has been reached: a wait, probes, and aims from the air."""
        region, moment, scenery = node.visit.region, node.moment, self._context.scenery()
        if region in self._opened:
            return
        self._opened.add(region)
        cost = WEIGHTS.wait if moment.place else 0.0
        self._file((region, WAIT, 0), Crossing(region, WAIT, -1, -1, ZERO, 0.0, 0.0, cost, subjects=None))
        probes, at = self._probes(region) if node.patch >= 0 else [], moment.position
        has_landed = not moment.place and moment.velocity[2] <= 0 and scenery.blocked(at, along(at, Z, -_LANDED))
        if node.patch < 0 and not has_landed:
            leaps = self._aimer.from_the_air(at, ZERO if moment.place else moment.velocity, _FROM_THE_AIR)
            for row in range(len(leaps.end)):
                self.of_leap(leaps, row, region, at)
            probes = [(-1, direction(heading), True) for heading in (0, 90, 180, 270) if moment.place]
        for number, (start, way, blind) in enumerate(probes):
            probe = Crossing(region, PROBE, start, -1, scale(way, _PROBE_LENGTH), 0, 0, WEIGHTS.probe, blind=blind)
            self._file((region, PROBE, number), probe)

    def _probes(self, region: int) -> list[tuple[int, Vec, bool]]:
        """Edges of a region that are well apart: the patch, the way out, and whether all under it is known."""
        atlas, context, patches = self._atlas, self._context, self._atlas.patches
        rows = np.flatnonzero(atlas.region == region)
        rows = rows[np.isin(patches.kind[rows], (FLOOR, WALL))]
        ways = np.where(patches.kind[rows, None] == WALL, patches.normal[rows], self.sites.open_side[rows])
        if len(rows) == 1:
            rows, ways = np.repeat(rows, 4), np.array([direction(heading) for heading in (0, 90, 180, 270)])
        edges = norms(ways[:, :2]) > 0.5
        rows, ways, scenery, found = rows[edges], ways[edges], context.scenery(), []
        sides = np.round(np.arctan2(ways[:, 1], ways[:, 0]) * 2 / np.pi) % 4
        cells = labels_of(*np.floor(atlas.at_start[rows] / _PROBE_SPACING).T, sides)
        for index in best_of(cells, -abs(norms(ways) - _STRAIGHT_EDGE)).tolist():
            row, way = int(rows[index]), unit(flat(vec(ways[index].tolist())))
            knee = along(vec(atlas.at_start[row].tolist()), Z, scenery.knee)
            beyond = along(knee, way, _PROBE_LENGTH)
            if scenery.blocked(knee, beyond):
                found += [(row, way, True)] * bool(context.level.play_area.parts)
            else:
                is_floor = scenery.ground(*beyond, beyond[2] - _PROBE_DEPTH) is not None
                found.append((row, way, is_floor or not scenery.blocked(beyond, along(beyond, Z, -_PROBE_DEPTH))))
        return found + self._probes_at_hazards(region)

    def _probes_at_hazards(self, region: int) -> list[tuple[int, Vec, bool]]:
        """Dying may be the only way out."""
        atlas, found = self._atlas, []
        rows = np.flatnonzero(atlas.region == region)
        for volume in (volume_of(one.source) for one in self._context.influences if one.kills):
            distances = volume.distances(atlas.at_start[rows])
            row = int(rows[distances.argmin()])
            way = flat(vec((volume.nearest(atlas.at_start[row]) - atlas.at_start[row]).tolist()))
            found.append((float(distances.min()), row, unit(way) if any(way) else direction(0)))
        return [(row, way, True) for distance, row, way in sorted(found)[:_MOST_HAZARDS] if distance < _HAZARD_RANGE]

    def bridge(self, reached: set[int], target: int) -> None:
        """Add crossings over the shortest gaps, however hopeless, until some lead from reached regions to a target."""
        atlas, sites = self._atlas, self.sites
        for _ in range(_MOST_BRIDGES):
            leads = set(reachable([target], lambda n: (one.source for one in self.into[n] if one.start >= 0)))
            is_near = np.isin(atlas.region[sites.patch], list(leads))
            sides = [sites.patch[side] for side in (~is_near & sites.can_start, is_near)]
            if leads & reached or not all(map(len, sides)):
                return
            for _ in range(2):  # First between sites, and then between the patches of the nearest two.
                a, b = (side[:: 1 + len(side) // _BRIDGE_SAMPLES] for side in sides)
                apart = norms(folded(atlas.at_start[b] - atlas.at_start[a, None], self._context.level.wrap))
                first, last = divmod(int(apart.argmin()), len(b))
                start, end = int(a[first]), int(b[last])
                sides = [sites.members[sites.of_patch[row]] for row in (start, end)]
            self.between(start, end)

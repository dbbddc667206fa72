"""The search's working state, and its one step: play some tries, and put what they showed into the graph."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import dist, hypot
from random import Random

import numpy as np

from controller import Intent
from controller.vec import Vec

from ..bots.moves import ARRIVED, LAUNCHED, Move
from ..bots.techniques import SPRINT, Style
from ..context import Context
from ..jobs import Pool
from ..survey.arrays import Array, folded, norms, ranks_in
from ..survey.atlas import Atlas
from ..survey.patches import AIR
from ..watch import Finding
from .aiming import aim, place_of, try_of
from .candidates import BLOCKED, CLEAR, CLOSED, ROUGH, Candidates
from .graph import DEATH, Edge, Flood, Graph, in_any_layer
from .landings import Landings
from .probes import Probes
from .tries import Outcome, Try, jump_all_ways, play_tries

QUICK, PATIENT, THOROUGH = range(3)
"""How hard a gap is tried before it is given up."""

_TRIES_OF_A_CANDIDATE = (1, 3, 6)
_TRIES_OF_A_PAIR = (2, 5, 16)  # of islands, before more for their size
_AIMED_AT_ONCE = 24  # for each group
_MOST_IN_A_ROUND = 320
_TRIES_IN_A_JOB = 8
_WATCHED_JOBS = 6  # One in this many is watched for faults.
_MOST_FAULTS = 12
_AIMING_COST = 0.5  # in ticks for each candidate


class Explorer:
    def __init__(self, pool: Pool, atlas: Atlas, seed: int, budget: int, tell: Callable[[], object]) -> None:
        """`budget` is in ticks, so that no result depends on the machine. `tell` is called as they are spent."""
        self.pool, self.atlas, self.budget, self._tell = pool, atlas, budget, tell
        self.context: Context = pool.context
        self.graph, self.candidates = Graph(atlas), Candidates(atlas)
        self.random, self.rng = Random(seed), np.random.default_rng(seed % 2**63)
        self.ticks = self._jobs = 0
        self._barren_rounds = 0  # in a row, in which all that was aimed was blocked
        self.limit = budget
        """The ticks at which the present phase must end."""
        self.faults: list[Finding] = []
        self.landings = Landings(atlas)
        self.released: set[int] = set()
        """The sites of crumbling floors that have been stood on until they went."""
        self._rows: dict[int, int] = {}  # the candidate that each edge came of
        self.probes = Probes(self.candidates, self.random)

    @property
    def spent(self) -> bool:
        return self.ticks >= self.limit

    def allow(self, share: float) -> None:
        """Let the next phase use this share of the ticks that are left."""
        self.limit = self.ticks + round(share * max(0, self.budget - self.ticks))

    def spend(self, ticks: float) -> None:
        self.ticks += round(ticks)
        self._tell()

    def flood(self) -> Flood:
        """A respawn gets a player nowhere new, unless it undoes a switch."""
        return self.graph.flood(respawns=bool(self.context.level.switches))

    def reached(self, flood: Flood) -> dict[int, Array]:
        """For each set of thrown switches, the zones that are reached.

        A marker's own point counts once it is touched.
        """
        atlas = self.atlas
        layers = flood.zones(atlas.zone_count)
        touched = np.zeros(len(atlas.points) + 1, bool)
        touched[list(flood.touched)] = True
        anywhere = in_any_layer(layers)
        for number, marker in enumerate(self.context.markers):
            if marker.kind == "collect":
                touched[number] |= anywhere[atlas.zone[atlas.touching[number]]].any()
        points = atlas.zone[touched[atlas.marker_at]]
        for thrown, zones in layers.items():
            own = np.array(
                [
                    self.context.markers[m].kind != "pad" or _in_layer(flood, m, thrown)
                    for m in atlas.marker_at[touched[atlas.marker_at]]
                ],
                bool,
            )
            zones[points[own]] = True
        return layers

    def reached_anywhere(self) -> Array:
        """The zones that are reached with any set of thrown switches."""
        return in_any_layer(self.reached(self.flood()))

    def rows_between(self, sources: dict[int, Array], targets: dict[int, Array]) -> Array:
        """The open candidates from some zones to others, both given for each set of thrown switches."""
        c, zone = self.candidates, self.atlas.sites.zone
        wanted = np.zeros(len(c), bool)
        for thrown, starts in sources.items():
            fits = starts[zone][c.a] & targets[thrown][zone][c.b]
            wanted |= fits & (c.switches & thrown == c.thrown) if self.context.level.switches else fits
        return np.flatnonzero(wanted & (c.status != CLOSED))

    def try_best(self, rows: Array, groups: Array, worth: Array, patience: int) -> bool:
        """Try the likeliest few candidates of each group, the worthiest groups first. False if none is left."""
        c = self.candidates
        allowed = _TRIES_OF_A_PAIR[patience] * (1 + np.sqrt(c.pair_sizes[c.pair[rows]]) / 4)
        left = (c.tries[rows] < _TRIES_OF_A_CANDIDATE[patience]) & (c.pair_tries[c.pair[rows]] < allowed)
        left &= (c.status[rows] != BLOCKED) | (patience == THOROUGH and c.tries[rows] < 2)
        rows, groups, worth = rows[left], groups[left], worth[left]
        if not len(rows) or self.spent:
            return False

        def scores() -> Array:
            failures = 0.5 * c.tries[rows] + 0.15 * c.pair_tries[c.pair[rows]]
            return np.asarray(c.ease[rows] - failures - 50 * (c.status[rows] == BLOCKED))

        ranks = ranks_in(groups, scores())
        lacking = np.bincount(groups, (c.status[rows] == CLEAR) & (ranks < _AIMED_AT_ONCE)) < 2
        wide = _AIMED_AT_ONCE * (1 + 8 // (1 + (np.bincount(groups) > 0).sum() // 8))
        wide <<= self._barren_rounds
        rough = (c.status[rows] == ROUGH) & (ranks < np.where(lacking[groups], wide, 3))
        self.aim(rows[rough][np.argsort(ranks[rough], kind="stable")[: 40 * _MOST_IN_A_ROUND]])
        status = c.status[rows]
        waiting = np.bincount(groups, status == ROUGH) > 0
        ready = (status == CLEAR) | ((status == BLOCKED) & (patience == THOROUGH) & ~waiting[groups])
        ranks = ranks_in(groups, np.where(ready, scores(), -np.inf))
        chosen = np.flatnonzero(ready & (ranks < 1 + patience + np.minimum(c.pair_tries[c.pair[rows]], 6) // 2))
        self._barren_rounds = 0 if len(chosen) else min(5, self._barren_rounds + 1)
        self.try_rows(rows[chosen[np.lexsort((ranks[chosen], -worth[chosen]))[:_MOST_IN_A_ROUND]]])
        return True

    def aim(self, rows: Array) -> None:
        for first in range(0, len(rows), 6000):
            aim(self.pool, self.candidates, rows[first : first + 6000], self.rng)
        self.spend(_AIMING_COST * len(rows) + len(self.candidates) / 5000)

    def try_rows(self, rows: Array, *, jump: bool = False, follows_a_miss: bool = True) -> None:
        """Play a try of each of some candidates. With `jump`, each starts with a jump, whether it needs one or not."""
        c, atlas = self.candidates, self.atlas
        tries = []
        for row in rows.tolist():
            attempt = try_of(c, row, self.random)._replace(follows_a_miss=follows_a_miss)
            if jump and attempt.move.start.kind != AIR and self.context.feel.jump.height:
                attempt = attempt._replace(move=attempt.move._replace(style=Style("jump", SPRINT, 0.0, run_up=True)))
            tries.append(attempt)
            c.tries[row] += 1
            c.pair_tries[c.pair[row]] += 1
        sources, targets = c.source[rows].tolist(), c.target[rows].tolist()
        results = self._play(tries, sources, c.switches[rows].tolist(), c.spare[rows].tolist())
        for row, target, (outcome, edge) in zip(rows.tolist(), targets, results, strict=True):
            marker = atlas.marker_at[target]
            if edge and (marker in edge.touches or (edge.target != DEATH and atlas.site[edge.target] == c.b[row])):
                c.status[row], self._rows[id(edge)] = CLOSED, row
            elif edge and outcome.how == LAUNCHED:
                c.status[row] = CLOSED if c.tries[row] > 1 else c.status[row]
            elif c.tries[row] % 2 == 0 or max(outcome.move.start.part, place_of(atlas, target).part) >= 0:
                c.status[row] = ROUGH

    def release(self, patches: Sequence[int]) -> None:
        """See where the body ends up from some patches with no steering."""
        moves = [Move(place_of(self.atlas, patch), None) for patch in patches]
        frames = self.atlas.patches.frame[list(patches)].tolist()
        tries = [Try(move, frame) for move, frame in zip(moves, frames, strict=True)]
        self._play(tries, list(patches), [0] * len(tries), [None] * len(tries))

    def probe(self, sites: Sequence[int], layers: dict[int, Array], *, jump: bool = False) -> None:
        tries, sources, switches = self.probes.make(sites, layers, jump=jump)
        self._play(tries, sources, switches, [None] * len(tries))

    def try_from(self, source: int, tries: list[Try], switches: int) -> None:
        """Play some tries whose start is a step away from a patch, and that depend on some switches."""
        self._play(tries, [source] * len(tries), [switches] * len(tries), [None] * len(tries))

    def _play(
        self, tries: list[Try], sources: list[int], switches: list[int], spares: Sequence[float | None]
    ) -> list[tuple[Outcome, Edge | None]]:
        """Play some tries, add what they showed to the graph, and follow up any new places and launches."""
        outcomes = self._outcomes_of(tries)
        first_site, first_launch = len(self.atlas.sites.patch), len(self.landings.launches)
        ends, results = self.landings.locate(outcomes), []
        for attempt, source, mask, spare, outcome, end in zip(
            tries, sources, switches, spares, outcomes, ends, strict=True
        ):
            self.note_faults(outcome.faults)
            edge = None if end is None else self._edge_of(attempt, outcome, source, end, mask, spare)
            if edge and self._is_useful(edge):
                self.graph.add(edge)
            results.append((outcome, edge))
        if len(self.atlas.sites.patch) > first_site:
            self.candidates.extend(np.arange(first_site, len(self.atlas.sites.patch)))
        if launches := self.landings.launches[first_launch:]:
            self.release([patch for patch, _, _ in launches])
        return results

    def _outcomes_of(self, tries: list[Try]) -> list[Outcome]:
        size = 1 if len(tries) < 4 * _TRIES_IN_A_JOB else _TRIES_IN_A_JOB
        jobs = []
        for first in range(0, len(tries), size):
            self._jobs += 1
            jobs.append((tries[first : first + size], self._jobs % _WATCHED_JOBS == 0))
        outcomes = [outcome for lot in self.pool.map(play_tries, jobs) for outcome in lot]
        self.spend(sum(outcome.ticks for outcome in outcomes))
        return outcomes

    def _edge_of(
        self, attempt: Try, outcome: Outcome, source: int, end: int, switches: int, spare: float | None
    ) -> Edge:
        if not outcome.jumped or end == DEATH:
            spare = None
        elif spare is None or outcome.how != ARRIVED:  # The jump came down somewhere that it wasn't aimed at.
            x, y, z = outcome.travel
            spare = max(0.0, float(self.candidates.table.reach(z)) - hypot(x, y))
        return Edge(
            source=source,
            target=end,
            move=outcome.move,
            seconds=outcome.ticks * self.context.sim.dt,
            switches=switches,
            thrown=attempt.thrown & switches,
            touches=outcome.touches,
            throws=outcome.throws,
            spare=spare,
            exit=outcome.exit,
            time=attempt.time,
            wait=attempt.wait if outcome.how == ARRIVED else None,
        )

    def _is_useful(self, edge: Edge) -> bool:
        """A move that ends at the site where it began is kept only if it does something on the way."""
        stays = edge.target != DEATH and self.atlas.site[edge.target] == self.atlas.site[edge.source]
        return not stays or any((edge.touches, edge.throws, edge.exit))

    def ends_from(self, intents: list[Intent]) -> list[int]:
        """The patches at which jumps in all directions end, from where a run from the spawn does."""
        outcomes = self.pool.map(jump_all_ways, [intents])[0]
        self.spend(len(intents) + sum(outcome.ticks for outcome in outcomes))
        return [end for end in self.landings.locate(outcomes) if end is not None and end != DEATH]

    def note_faults(self, faults: Sequence[Finding]) -> None:
        for fault in faults:
            known = any(old.kind == fault.kind and dist(old.position, fault.position) < 4 for old in self.faults)
            if not known and len(self.faults) < _MOST_FAULTS:
                self.faults.append(fault)

    def disprove(self, edge: int) -> None:
        """A move that worked from rest could not be played on the way from the spawn, so try its gap in other ways."""
        self.graph.disproved.add(edge)
        if (row := self._rows.get(id(self.graph.edges[edge]))) is not None:
            self.candidates.status[row] = ROUGH
            self.candidates.pair_tries[self.candidates.pair[row]] //= 2

    def cut_links(self, point: Vec, frame: int, reach: float) -> None:
        """A predicted walk failed here, so leave the links nearby to the simulation."""
        atlas = self.atlas
        middles = atlas.patches.position[atlas.links[:, 0]] - point
        ways = atlas.patches.position[atlas.links[:, 1]] - atlas.patches.position[atlas.links[:, 0]]
        period = self.context.period(frame)
        apart = norms(folded(middles + folded(ways, period) / 2, period)) + 1e6 * (
            atlas.patches.frame[atlas.links[:, 0]] != frame
        )
        atlas.cut_links(apart <= max(reach, apart.min(initial=1e5)))
        self.graph.rebuild()
        self.probes.find_rims()
        patch = atlas.sites.patch
        near = norms(folded(atlas.patches.position[patch] - point, period)) < reach + 6
        self.candidates.extend(np.flatnonzero(near & (atlas.patches.frame[patch] == frame)), afresh=True)


def _in_layer(flood: Flood, marker: int, thrown: int) -> bool:
    return any(progression.thrown == thrown for _, progression in flood.touched.get(marker, ()))

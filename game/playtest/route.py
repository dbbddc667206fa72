"""Following a level's route, with the same pilot and techniques as the search."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from math import dist, hypot, inf
from typing import NamedTuple

from controller import Intent, Mode
from controller.vec import ZERO, Vec, Z, add, along, dot, flat, length, scale, sub, unit

from ..config.schema import Feel
from ..level.model import Level, Waypoint
from ..sim.reach import run_up_length
from ..sim.simulation import Simulation, Snapshot
from .bots.legs import WAIT_STEP, Miss, Stage, rehearse
from .bots.pilot import DEATHS, Pilot, Place, located
from .bots.techniques import JUMPING, RUN, SPRINT, WALK, Style, techniques_for
from .survey.patches import FLOOR, WALL

_NEAR = 0.55
_PATIENCE = 2.0  # seconds without getting any closer
_LONGEST_LEG = 90.0
_LONGEST_WAIT = 30.0
_MOST_LAPS = 6
_JUMPS, _MOST_JUMPS = ("jump", "leap"), 3
_MOST_REHEARSAL = 900.0  # seconds of play that may go into getting one waypoint further
_HOW = {"crush": "was crushed on the way to", "burn": "was burnt on the way to", "respawn": "fell short of"}


class Failure(NamedTuple):
    number: int  # of the waypoint, from 1
    how: str
    position: Vec
    intents: list[Intent]  # from the spawn

    def __str__(self) -> str:
        return f"{self.how} waypoint {self.number} at {place(self.position)}"


class RouteRun(NamedTuple):
    intents: list[Intent]
    end: Snapshot
    failure: Failure | None
    missed_detours: list[Failure]


def place(position: Vec) -> str:
    return "({}, {}, {})".format(*map(round, position))


def follow_route(level: Level, feel: Feel, *, detours: bool) -> RouteRun:
    """A detour that can't be done is noted and left out."""
    sim = Simulation(level, feel)
    waypoints = [(number, waypoint) for number, waypoint in enumerate(level.route, 1) if detours or not waypoint.detour]
    stages = [Stage(sim.save(), level.spawn.heading, [])]
    missed: list[Failure] = []
    while True:
        starts = [Waypoint(level.spawn.position), *(waypoint for _, waypoint in waypoints)]
        legs = [_RouteLeg(level, start, end) for start, (_, end) in zip(starts, waypoints, strict=False)]
        miss, failure = rehearse(sim, stages, legs, _MOST_REHEARSAL).miss, None
        first = last = len(stages) - 1
        if miss:
            failure = Failure(waypoints[first][0], miss.how, miss.position, miss.stage.intents + miss.intents)
        if failure is None or not waypoints[first][1].detour:
            return RouteRun(stages[-1].intents, stages[-1].snapshot, failure, missed)
        missed.append(failure)
        while first and waypoints[first - 1][1].detour:
            first -= 1
        while last < len(waypoints) and waypoints[last][1].detour:
            last += 1
        del waypoints[first:last], stages[first + 1 :]


class _RouteLeg:
    def __init__(self, level: Level, start: Waypoint, end: Waypoint) -> None:
        self._level, self._start, self._end = level, start, end
        self._from, self._to = (
            Place(w.to, level.parts.index(w.on) if w.on else -1, WALL if w.do in ("climb", "leap") else FLOOR, ZERO)
            for w in (start, end)
        )

    def attempts(self, sim: Simulation, stage: Stage) -> Iterator[Stage | Miss]:
        """Try each style after each wait, the likeliest first."""
        starts: list[Stage] = []
        for count, style in enumerate(self._styles(sim.feel)):
            for later in starts[:: 1 + len(starts) // 8] if count else self._waits(sim, stage):
                if not count:
                    starts.append(later)
                pilot = later.pilot(sim)
                if style.run_up:
                    self._back_up(pilot, later)
                yield self._fly(pilot, later, style) or later.then(pilot)

    def _styles(self, feel: Feel) -> list[Style]:
        do, usual = self._end.do, SPRINT if self._end.sprint else RUN
        plain = Style(pace=usual, crouch=do == "crouch", early=do == "fall")
        paces = dict.fromkeys((usual, SPRINT, WALK))
        others = [technique for technique in techniques_for(feel) if technique.in_air]
        if do not in _JUMPS:
            return [
                *(plain._replace(pace=pace) for pace in paces),
                *(s for t in others if not t.jumps for s in t.styles),
                *(plain._replace(technique=t.name, knack=k) for t in others if self._start.air for k in (0.0, 1.0)),
            ]
        styles = [Style("jump", pace, jump_at) for pace, jump_at in product(paces, (0.9, 0.0, 1.25, 0.6))]
        styles[8:8] = [Style("jump", SPRINT, 0.0, late=True), *JUMPING.at_the_limit]
        return [*styles, *(style for technique in others for style in (*technique.at_the_limit, *technique.styles))]

    def _back_up(self, pilot: Pilot, stage: Stage) -> None:
        """Walk away from the waypoint for a run-up, as far as there is floor."""
        sim, hero = pilot.sim, pilot.hero
        needed = run_up_length(sim.feel)
        for share in (1.0, 0.6, 0.3) if hero.motor.grounded else ():
            away = unit(flat(sub(hero.position, sim.level.nearest_copy(located(sim, self._to), hero.position))))
            point, motion = along(hero.position, away, share * needed), self._start.on and self._start.on.motion
            point = motion.frame_at(sim.world.time, sim.thrown).unapply(point) if motion else point
            pilot.aim(Place(point, self._from.part), Style())
            if pilot.settle(0.1):
                return
            sim.restore(stage.snapshot)
            pilot.intents.clear()

    def _fly(self, pilot: Pilot, stage: Stage, style: Style) -> Miss | None:
        """Play until the waypoint is reached, or it is plain that it won't be."""
        sim, hero, period = pilot.sim, pilot.hero, self._level.wrap[2]
        falls = self._end.do == "fall" and period
        pilot.aim(self._to, style, offset=scale(Z, -period / 2 - 1) if falls else ZERO)
        pilot.grabs_anywhere, pilot.jumps_left = True, pilot.jumps_left * _MOST_JUMPS * (self._end.do in _JUMPS)
        best, waited, where = length(pilot.offset()), 0.0, hero.position
        deepest, laps = max(0.0, pilot.offset()[2]) + 3, 0
        for _ in range(round(_LONGEST_LEG / sim.dt)):
            start = hero.position
            pilot.tick()
            offset = pilot.offset()
            if lost := next((event for event in DEATHS if event in sim.events), ""):
                return Miss(best, _HOW[lost], start, stage, pilot.intents)
            if self._has_arrived(pilot, offset, sub(hero.position, add(start, hero.wrap_shift))):
                return None
            if hero.mode in (Mode.CLIMB, Mode.MANTLE) and pilot.jumped_in is not None:
                pilot.jumps_left = 0
            waited += sim.dt * (0.3 if hero.mode == Mode.AIR else 1.0)
            if length(offset) < best - 0.02:
                best, waited, where = length(offset), 0.0, hero.position
            if offset[2] > 1 and falls and laps < _MOST_LAPS:
                pilot.shift, laps = along(pilot.shift, Z, -period), laps + 1  # It comes round again.
            elif offset[2] > deepest and hero.mode in (Mode.AIR, Mode.SLIDE):
                return Miss(best, "fell short of", where, stage, pilot.intents)
            if waited > _PATIENCE:
                break
        return Miss(
            best, "got stuck before" if pilot.jumped_in is None else "fell short of", where, stage, pilot.intents
        )

    def _has_arrived(self, pilot: Pilot, offset: Vec, moved: Vec) -> bool:
        if self._end.air:
            back = max(0.0, min(1.0, -dot(offset, moved) / (dot(moved, moved) or 1.0)))
            return length(along(offset, moved, back)) < 0.75
        if pilot.hero.mode == Mode.CLIMB:
            return pilot.is_within(_NEAR)
        return pilot.hero.motor.grounded and hypot(offset[0], offset[1]) < _NEAR and abs(offset[2]) < 0.9

    def _waits(self, sim: Simulation, stage: Stage) -> Iterator[Stage]:
        """The moments at which to set off. Only something that moves nearby is worth waiting for."""
        sim.restore(stage.snapshot)
        rides = self._end.do == "jump" and (self._end.on or self._start.on)
        longest = self._longest_cycle(sim.hero.position) if sim.hero.mode != Mode.AIR else 0.0
        closest, tried = (inf, stage), False
        for _ in range(1 + round(min(_LONGEST_WAIT, 2 * longest) / WAIT_STEP)):
            beyond = self._out_of_reach(sim) if rides else 0.0
            if beyond <= 0:
                tried = True
                yield stage
            elif beyond < closest[0]:
                closest = (beyond, stage)
            pilot = stage.pilot(sim)
            pilot.aim(self._from, Style(crouch=pilot.hero.crouched))
            if not pilot.wait(WAIT_STEP):
                break
            stage = stage.then(pilot)
        if not tried:
            yield closest[1]

    def _longest_cycle(self, here: Vec) -> float:
        level, cycles = self._level, [0.0]
        there = level.nearest_copy(self._end.to, here)
        for part in level.parts:
            if part.motion and (part.finish.collide or part.finish.deadly):
                low, high = part.bounds
                middle = level.nearest_copy(scale(add(low, high), 0.5), here)
                if part is self._end.on or dist(middle, here) < dist(low, high) / 2 + dist(here, there):
                    cycles.append(part.motion.cycle)
        return max(cycles)

    def _out_of_reach(self, sim: Simulation) -> float:
        """Roughly how many metres a run-up and a jump from here would fall short."""
        feel, hero = sim.feel, sim.hero
        seconds = hero.flight.duration + 0.3
        offset = sub(self._level.nearest_copy(located(sim, self._to, seconds), hero.position), hero.position)
        carry = sub(hero.velocity, hero.own_velocity)
        reach = (feel.move.speed + length(flat(carry))) * seconds + 1.5
        return max(length(flat(offset)) - reach, offset[2] - feel.jump.height - max(0.0, carry[2]) * seconds - 0.1)

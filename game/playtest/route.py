"""Following a level's route. The bot rehearses each leg, as a player would who retries it, and keeps what works."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import dist, inf
from typing import NamedTuple

from controller import Intent, Mode
from controller.vec import Vec, flat, length, sub

from ..config.schema import Feel
from ..level.model import Level, Waypoint
from ..sim.simulation import Simulation, Snapshot
from .pilot import Miss, Pilot, Style

_WAIT_STEP = 0.2
_LONGEST_WAIT = 30.0
_BACKTRACKS = 6
_MOST_REHEARSAL = 400.0  # seconds of play that may go into getting one waypoint further


class Stage(NamedTuple):
    """The run up to a waypoint."""

    snapshot: Snapshot
    heading: float
    intents: list[Intent]
    at: Waypoint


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
    start = Stage(sim.save(), level.spawn.heading, [], Waypoint(level.spawn.position))
    legs = [(number, waypoint) for number, waypoint in enumerate(level.route, 1) if detours or not waypoint.detour]
    stages = [start]
    missed: list[Failure] = []
    while True:
        failure = _search(sim, stages, legs)
        if failure is None or not level.route[failure.number - 1].detour:
            return RouteRun(stages[-1].intents, stages[-1].snapshot, failure, missed)
        missed.append(failure)
        first = last = next(index for index, (number, _) in enumerate(legs) if number == failure.number)
        while first and legs[first - 1][1].detour:
            first -= 1
        while last < len(legs) and legs[last][1].detour:
            last += 1
        del legs[first:last], stages[first + 1 :]


def _search(sim: Simulation, stages: list[Stage], legs: Sequence[tuple[int, Waypoint]]) -> Failure | None:
    """Extend `stages` to the last leg, or as far as they will go.

    Where a leg can't be done, the fault may lie in how the one before it ended, so that one is done differently.
    """
    tries: dict[int, Iterator[Stage | Miss]] = {}
    furthest, failure, backtracks, rehearsed = list(stages), None, 0, 0.0
    while (index := len(stages) - 1) < len(legs):
        number, waypoint = legs[index]
        if index not in tries:
            tries[index] = _ways(sim, stages[-1], waypoint)
        closest: Miss | None = None
        while isinstance(outcome := next(tries[index], None), Miss) and rehearsed < _MOST_REHEARSAL:
            closest = outcome if closest is None or outcome.distance < closest.distance else closest
            rehearsed += outcome.seconds
        if isinstance(outcome, Stage):
            stages.append(outcome)
        else:
            if failure is None and closest:
                failure = Failure(number, closest.how, closest.position, stages[-1].intents + closest.intents)
            backtracks += 1
            if backtracks > _BACKTRACKS or index - 1 not in tries or index < len(furthest) - 3:
                stages[:] = furthest
                return failure
            del tries[index]
            stages.pop()
        if len(stages) > len(furthest):
            furthest, failure, backtracks, rehearsed = list(stages), None, 0, 0.0
    return None


def _ways(sim: Simulation, stage: Stage, waypoint: Waypoint) -> Iterator[Stage | Miss]:
    """Tries at one leg, the likeliest first: each style, after each wait."""
    jumps = (0.9, 0.0, 1.25, 0.6) if waypoint.do in ("jump", "leap") else (0.9,)
    starts: list[tuple[Snapshot, list[Intent]]] = []
    for count, (pace, jump_at) in enumerate(product((1.0, 1.5, 0.6), jumps)):
        for snapshot, waited in starts[:: 1 + len(starts) // 8] if count else _waits(sim, stage, waypoint):
            if not count:
                starts.append((snapshot, waited))
            sim.restore(snapshot)
            pilot = Pilot(sim, waypoint, stage.heading, Style(jump_at, pace))
            if miss := pilot.fly():
                yield miss._replace(intents=waited + miss.intents, seconds=len(miss.intents) * sim.dt)
            else:
                yield Stage(sim.save(), pilot.heading, stage.intents + waited + pilot.intents, waypoint)


def _waits(sim: Simulation, stage: Stage, waypoint: Waypoint) -> Iterator[tuple[Snapshot, list[Intent]]]:
    """The moments at which to set off. Only something that moves nearby is worth waiting for."""
    sim.restore(stage.snapshot)
    rides = waypoint.do == "jump" and (waypoint.on or stage.at.on)
    longest = _longest_cycle(sim.level, sim.hero.position, waypoint) if sim.hero.mode is not Mode.AIR else 0.0
    waiter, snapshot, tried = Pilot(sim, stage.at._replace(do="walk"), stage.heading), stage.snapshot, False
    closest: tuple[float, Snapshot, list[Intent]] = (inf, snapshot, [])
    for _ in range(1 + round(min(_LONGEST_WAIT, 2 * longest) / _WAIT_STEP)):
        beyond = _out_of_reach(sim, waypoint) if rides else 0.0
        if beyond <= 0:
            tried = True
            yield snapshot, list(waiter.intents)
            sim.restore(snapshot)
        elif beyond < closest[0]:
            closest = (beyond, snapshot, list(waiter.intents))
        if not waiter.hold(_WAIT_STEP):
            break
        snapshot = sim.save()
    if not tried:
        yield closest[1:]


def _longest_cycle(level: Level, here: Vec, waypoint: Waypoint) -> float:
    there = level.nearest_copy(waypoint.to, here)
    cycles = [0.0]
    for part in level.parts:
        if part.motion and part.finish.collide:
            low, high = part.bounds
            middle = level.nearest_copy(((low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2), here)
            if part is waypoint.on or dist(middle, here) < dist(low, high) / 2 + dist(here, there):
                cycles.append(part.motion.cycle)
    return max(cycles)


def _out_of_reach(sim: Simulation, waypoint: Waypoint) -> float:
    """Roughly how many metres a run-up and a jump from here would fall short."""
    feel, flight = sim.feel, sim.hero.flight
    seconds = flight.duration + 0.3
    offset = sub(Pilot(sim, waypoint, 0.0).target(seconds), sim.hero.position)
    carry = sub(sim.hero.velocity, sim.hero.own_velocity)
    reach = (feel.move.speed + length(flat(carry))) * seconds + 1.5
    return max(length(flat(offset)) - reach, offset[2] - feel.jump.height - max(0.0, carry[2]) * seconds - 0.1)

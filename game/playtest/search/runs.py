"""Playing a planned way from the spawn, and checking the result on a fresh simulation. Workers do this."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from controller import Intent, Mode
from controller.vec import Vec, add, scale

from ...sim.simulation import Order, Progress, Simulation, Snapshot
from ..bots.legs import Stage, rehearse
from ..bots.moves import Move, play_move
from ..bots.planned import Hop, Walk, WalkLeg, legs_of
from ..context import Context
from ..oracle import Oracle
from ..survey.atlas import is_in_bounds
from ..watch import FaultWatcher, Finding

PATH_STEP = 0.1  # seconds between the points of a run's path

_FURTHEST_CAUSE = 4  # legs
_PATIENCE = 250.0  # seconds of play that may go into one leg


class Run(NamedTuple):
    """Input from the spawn, and what it does when it is played."""

    intents: list[Intent]
    progress: Progress
    path: list[Vec]
    thrown: int
    exit: Vec | None  # where it last left the bounds
    faults: list[Finding]


class Milestone(NamedTuple):
    """The end of a step of a run."""

    snapshot: Snapshot
    heading: float
    ticks: int


class Attempt(NamedTuple):
    run: Run | None
    ticks: int
    failed_step: int = -1
    failed_at: Vec = (0.0, 0.0, 0.0)  # in that step's frame
    milestones: Sequence[Milestone] = ()  # one for each step


class Way(NamedTuple):
    steps: Sequence[Walk | Hop]
    then: Move | None = None  # a move to play at the end, whatever comes of it
    watched: bool = False
    played: Sequence[Milestone] = ()  # its first steps, where an earlier run has played them
    intents: Sequence[Intent] = ()  # of those steps


def play_way(context: Context, way: Way) -> Attempt:
    sim = context.sim
    legs, owners = legs_of(context, way.steps[len(way.played) :])
    owners = [len(way.played) + owner for owner in owners]
    start = way.played[-1] if way.played else Milestone(context.start, context.level.spawn.heading, 0)
    stages = [Stage(start.snapshot, start.heading, list(way.intents))]
    miss, ticks = rehearse(sim, stages, legs, _PATIENCE)
    if miss and way.played and len(stages) <= _FURTHEST_CAUSE:  # The fault may lie in the steps that were resumed.
        again = play_way(context, way._replace(played=(), intents=()))
        return again._replace(ticks=again.ticks + ticks)
    if miss:
        leg, step = legs[len(stages) - 1], owners[len(stages) - 1]
        if isinstance(leg, WalkLeg):
            return Attempt(None, ticks, step, _failed_link(context, leg.walk, miss.position))
        return Attempt(None, ticks, step)
    pilot = stages[-1].pilot(sim)
    if way.then:
        pilot.aim(way.then.start, way.then.style)
        pilot.settle(0.05)
        play_move(pilot, way.then, max(context.void, pilot.hero.position[2] - 25))
    for _ in range(round(0.6 / sim.dt) if sim.hero.mode == Mode.GROUND and not sim.progress.finished else 0):
        pilot.let_go()
    run = replay(context, stages[-1].intents + pilot.intents, watched=way.watched)
    ends = dict(zip(owners, stages[1:], strict=True)).values()
    milestones = [*way.played, *(Milestone(stage.snapshot, stage.heading, len(stage.intents)) for stage in ends)]
    return Attempt(run, ticks + len(run.intents), milestones=milestones)


def _failed_link(context: Context, walk: Walk, stuck_at: Vec) -> Vec:
    """The middle of the link at which a walk got stuck. On a moving solid, the first link is blamed."""
    level, points = context.level, [place.point for place in walk.places]
    moves = context.frames.all[walk.frame].motion
    nearest = 0 if moves else min(range(len(points)), key=lambda i: level.distance(points[i], stuck_at))
    first, second = points[max(0, min(nearest, len(points) - 2))], points[min(nearest + 1, len(points) - 1)]
    return scale(add(first, level.nearest_copy(second, first)), 0.5)


def replay(context: Context, intents: list[Intent], *, watched: bool) -> Run:
    """Play a run on a fresh simulation as `simulate` would, so that the report claims only what its file shows."""
    level = context.level
    sim = Simulation(level, context.base_feel)
    watcher = FaultWatcher(sim.hero, Oracle(sim.world, changing=context.has_changing_parts)) if watched else None
    path, every, inside, left_at = [sim.hero.position], max(1, round(PATH_STEP / sim.dt)), True, None
    for tick, intent in enumerate(intents, 1):
        sim.step(intent)
        if watcher:
            watcher.note(intent, dying=sim.progress.dying > 0, jumped="respawn" in sim.events)
        if tick % every == 0 or tick == len(intents):
            path.append(sim.hero.position)
        if level.play_area.parts:
            was_inside, inside = inside, is_in_bounds(sim, sim.hero.position)
            left_at = sim.hero.position if was_inside and not inside else left_at
    faults = [
        Finding(kind, detail, position, [Order(intent) for intent in intents[: ticks + round(0.5 / sim.dt)]])
        for ticks, kind, detail, position in (watcher.faults() if watcher else ())
    ]
    return Run(intents, sim.progress, path, context.frames.bits(sim.thrown), left_at, faults)

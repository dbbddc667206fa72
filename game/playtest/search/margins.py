"""Measuring a jump's margins with the real controller. Workers do this."""

from __future__ import annotations

from typing import NamedTuple

from controller import Intent, Mode
from controller.vec import Vec, add, dot, flat, length, sub, unit

from ...sim.reach import distance_gained, gap_flown, lip_height, longest_gap, time_to_land
from ..bots.moves import ARRIVED, DIED, LOST, play_move
from ..bots.pilot import Pilot, Place, located
from ..bots.techniques import SPRINT, technique_of
from ..context import Context
from ..results import Jump
from ..survey.patches import FLOOR
from .tries import Try, put_at_start, with_run_up

_WIDEST_WINDOW = 1.0  # seconds each way


class _Flight(NamedTuple):
    worked: bool
    tick: int  # of the press
    footing: Vec  # where the body last stood
    landing: Vec
    spare: float | None


def measure_jump(context: Context, job: tuple[Try, Place, float]) -> Jump:
    """The job has a try that worked, where it ended, and its spare metres by arithmetic."""
    attempt, end, spare = job
    move, ticks = attempt.move, [0]
    utmost = move.style._replace(pace=SPRINT, jump_at=0.0, late=True, run_up=True, hold=99.0, bend=0.0)
    flight = _fly(context, attempt, end, None, ticks)
    if move.take_off:
        best = attempt._replace(move=move._replace(style=utmost))
        best = best._replace(move=with_run_up(context, best))
        if (better := _fly(context, best, end, None, ticks)).worked:
            attempt, flight = best, better
    spares, edges = [flight.spare], []
    for way in (-1, 1):
        works, fails = 0, round(_WIDEST_WINDOW / context.sim.dt) + 1
        fails = min(fails, flight.tick + 1) if way < 0 else fails
        while flight.worked and fails - works > 1:
            middle = (works + fails) // 2
            other = _fly(context, attempt, end, flight.tick + way * middle, ticks)
            works, fails = (middle, fails) if other.worked and other.tick >= 0 else (works, middle)
            spares.append(other.spare if other.worked else None)
        edges.append(works)
    measured = [value for value in spares if value is not None]
    spare = max(measured) if measured and flight.worked else spare
    window = (sum(edges) + 1) * context.sim.dt
    return Jump(flight.footing, flight.landing, move.style.technique, max(0.0, spare), window)


def _fly(context: Context, attempt: Try, end: Place, jump_tick: int | None, ticks: list[int]) -> _Flight:
    sim, hero, move = context.sim, context.sim.hero, attempt.move
    heading = put_at_start(context, attempt)
    footing, landing, spare = hero.position, None, None

    def watch(intent: Intent) -> None:
        nonlocal footing, landing, spare
        holding = hero.motor.grounded or hero.mode == Mode.CLIMB
        if pilot.jumped_in is None:
            footing = hero.position if holding else footing
        elif holding:
            landing = landing or hero.position
        elif spare is None and move.take_off and move.lip and move.lip.kind == FLOOR and move.lip.part < 0:
            spare = _spare_now(pilot, add(move.lip.point, pilot.shift))

    pilot = Pilot(sim, heading or 0.0, watch)
    how = play_move(pilot, move, max(context.void, min(footing[2], located(sim, end)[2]) - 4), jump_tick=jump_tick)
    ticks[0] += len(pilot.intents)
    worked = how == ARRIVED or (how not in (DIED, LOST) and sim.level.distance(located(sim, end), hero.position) < 1.5)
    tick = -1 if pilot.jumped_in is None else pilot.jumped_in
    return _Flight(worked and heading is not None, tick, footing, landing or located(sim, end), spare)


def _spare_now(pilot: Pilot, lip: Vec) -> float | None:
    """How far past a lip the flight that has just begun would go, if nothing were in its way."""
    hero, feel = pilot.hero, pilot.sim.feel
    way = sub(lip, hero.position)
    seconds = time_to_land(pilot.flight, hero.velocity[2], way[2] - lip_height(feel))
    if seconds is None:
        return None
    speed = dot(hero.velocity, unit(flat(way)))
    steered = distance_gained(feel.move, feel.move.speed - speed, seconds)
    beyond_a_jump = technique_of(pilot.style).reach(feel, way[2]) - longest_gap(feel, sprint=True, rise=way[2])
    return gap_flown(feel, speed, seconds) + steered + beyond_a_jump - length(flat(way))

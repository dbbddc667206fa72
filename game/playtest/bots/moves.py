"""A move: one aimed walk, drop, jump or leap, played until the body is at rest again."""

from __future__ import annotations

from math import hypot
from typing import NamedTuple

from controller import Mode
from controller.vec import ZERO, Vec, length

from ...level.model import Part
from ..survey.patches import AIR, POINT
from .pilot import Pilot, Place
from .techniques import Style

ARRIVED, STOPPED, LAUNCHED, DIED, LOST = "arrived", "stopped", "launched", "died", "lost"
"""How a move can end. STOPPED is at rest anywhere but at the target, and LOST is still in flight."""

_PATIENCE = 0.35  # seconds on the ground or on a wall without getting any closer
_LONGEST = 20.0
_LONGEST_ENDLESS_FALL = 7.0
_WALK_IN = 2.5  # After a landing this near its target, the body goes the rest of the way.
_LEAST_BOUNCE = 0.6  # of a jump's speed: a weaker bounce is only a landing


class Move(NamedTuple):
    start: Place
    target: Place | None  # With none, the body is left to itself.
    style: Style = Style()
    offset: Vec = ZERO  # roughly, from the start to the target
    take_off: Place | None = None
    lip: Place | None = None  # the nearest point of the target's patch
    updraft: bool = False  # The move ends at the top of the wind that the target is in.


def play_move(
    pilot: Pilot, move: Move, void: float, *, rest: bool = True, to_the_end: bool = True, jump_tick: int | None = None
) -> str:
    """Play a move, and return how it ended. A body that falls below the height `void` has died.

    Without `rest`, it ends as soon as the body is down near the target, at whatever speed.

    Without `to_the_end`, a slide that has missed its target is not followed down.
    """
    hero, target = pilot.hero, move.target
    pilot.aim(target or move.start, move.style, offset=move.offset, take_off=move.take_off)
    pilot.jump_tick = jump_tick
    endless = bool(pilot.sim.level.wrap[2]) and (not target or target.kind == POINT)
    closest, idle, flown, lifted = length(pilot.offset()), 0.0, 1.0 if move.start.kind == AIR else 0.0, False
    longest = max(1.0, pilot.flight.duration) * (_LONGEST_ENDLESS_FALL if endless else _LONGEST)
    for _ in range(round(longest / pilot.dt)):
        pilot.tick() if target else pilot.let_go()
        if ending := _sudden_end(pilot, void):
            return ending
        if move.updraft:
            rising = hero.wind[2] > 0 and hero.velocity[2] > 0
            if lifted and not rising:
                return LAUNCHED
            lifted = rising
        offset = pilot.offset()
        if not (hero.motor.grounded or hero.mode == Mode.CLIMB):
            flown, idle = flown + pilot.dt * (hero.mode != Mode.MANTLE), 0.0
            gives_up = not endless if pilot.sim.level.wrap[2] else not to_the_end and hero.mode == Mode.SLIDE
            if gives_up and offset[2] > _WALK_IN and hero.velocity[2] < 0:
                return LOST
            continue
        came_down = flown > 0.25 or (flown > 0 and pilot.jumped_in is not None)
        if target and target.kind != POINT:
            near = hypot(offset[0], offset[1]) < _WALK_IN and abs(offset[2]) < 0.6 * _WALK_IN
            if pilot.is_within(1.0 if came_down else 0.5):
                if not rest or pilot.settle(0.3):
                    return ARRIVED
                return DIED if pilot.dead else LAUNCHED if _is_launched(pilot) else _come_to_rest(pilot, void)
            came_down = came_down and not near
        idle += 0.0 if pilot.is_turning() else pilot.dt
        if length(offset) < closest - 0.02:
            closest, idle = length(offset), 0.0
        if came_down or (idle > _PATIENCE and (target or not _waits_to_fall(pilot))):
            return _come_to_rest(pilot, void) if rest else STOPPED
    return LOST


def _sudden_end(pilot: Pilot, void: float) -> str | None:
    """DIED or LAUNCHED, if the last tick ended the move in one of those ways."""
    if pilot.dead or pilot.hero.position[2] < void:
        return DIED
    return LAUNCHED if _is_launched(pilot) else None


def _is_launched(pilot: Pilot) -> bool:
    events = pilot.sim.events
    return "pad" in events or (
        "bounce" in events and pilot.hero.velocity[2] > _LEAST_BOUNCE * pilot.flight.take_off_speed
    )


def _waits_to_fall(pilot: Pilot) -> bool:
    support = pilot.hero.support and pilot.hero.support.owner
    return isinstance(support, Part) and support.finish.crumble is not None


def _come_to_rest(pilot: Pilot, void: float) -> str:
    hero, steady = pilot.hero, 0
    for _ in range(round(_LONGEST / 2 / pilot.dt)):
        pilot.let_go()
        if ending := _sudden_end(pilot, void):
            return ending
        steady = steady + 1 if hero.mode in (Mode.GROUND, Mode.CLIMB) else 0
        if steady > 2 and length(hero.own_velocity) < 0.3:
            return STOPPED
    return LOST

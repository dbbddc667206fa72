"""Measuring a jump's margins, by playing it again with earlier and later presses."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import NamedTuple

from controller import Event
from controller.vec import Vec, Z, add, along, dot, flat, length, scale, sub, unit

from ..bots.moves import Move, Place, Style
from ..bots.runner import ARRIVED, LAUNCHED, Moment, Runner, play_moves
from ..context import Context
from ..results import Jump
from ..survey.patches import FLOOR

_WIDEST_WINDOW, _WIDEST_TIMING = 0.8, 2.0  # seconds each way
_TIMING_STEP = 0.1
_SAME_FLOOR = 0.5  # A jump that lands away from its place has still worked, if it is within this of the same height.
_EDGE_STEP, _MOST_EDGE_STEPS = 0.05, 120  # by which the edge of a floor is looked for
_TRIVIAL_GAP, _TRIVIAL_RISE = 0.2, 0.65  # A hop within these shares of a jump's length and height isn't listed.
_EASY_WINDOW, _EASY_TIMING = 0.7, 1.5  # Nor is one with these seconds for its press, and for setting off.
_NAMES = {Event.WALL_KICK: "wall kick", Event.DASH: "dash", Event.AIR_JUMP: "air jump", Event.SKID: "skid jump"}
_NAMES |= {Event.CROUCH_SLIDE: "slide jump", Event.GRAB: "leap to a wall", Event.MANTLE: "ledge grab"}


class Leap(NamedTuple):
    """A leap that worked, as the easiest run played it."""

    start: Moment
    move: Move
    wait: tuple[Moment, Move] | None  # that came just before it
    during: tuple[float, float]


class _Flight(NamedTuple):
    worked: bool
    tick: int | None  # of the press
    take_off: Vec  # where the body last had a footing
    start: Vec  # where it was just after the press,
    velocity: Vec  # and how it moved
    landing: Vec
    place: Place | None
    events: set[str]
    has_grip: bool


def measure(context: Context, leap: Leap) -> Jump | None:
    """None for a hop that nobody would miss."""
    move, dt = leap.move, context.sim.dt
    played = _fly(context, leap.start, move, None)
    if played.tick is None or not played.place or not move.to or not played.worked:
        return None
    start, end = _edges(context, played, move)
    gap, rise, plain = length(flat(sub(end, start))), end[2] - start[2], context.plain
    timing = _timing(context, leap) if leap.wait else None
    is_free = (timing or inf) > _EASY_TIMING
    if is_free and gap < _TRIVIAL_GAP * plain.gap(0.0) and rise < _TRIVIAL_RISE * plain.apex(plain.upward):
        return None
    move = move.styled(pace=1.0, hold=inf, coasts=False)
    if not (usual := _fly(context, leap.start, move, None)).worked or usual.tick is None:
        move, usual = leap.move, played
    flights, tick = {0: usual}, usual.tick or 0

    def works(shift: int) -> bool:
        flights[shift] = _fly(context, leap.start, move, tick + shift)
        return flights[shift].worked and flights[shift].tick is not None

    steps = round(_WIDEST_WINDOW / dt)
    earlier, later = _furthest(lambda n: works(-n), min(tick, steps)), _furthest(works, steps)
    window, last = (earlier + later + 1) * dt, flights[later]
    way, (start, end) = unit(flat(sub(last.landing, last.take_off))), _edges(context, last, move)
    name = next((name for event, name in _NAMES.items() if event in played.events), "jump")
    envelope = plain if name == "jump" else context.utmost
    # The flight is worked out from the latest press that worked, as if nothing were in its way.
    envelope = envelope._replace(extra_time=envelope.extra_time - envelope.late)
    seconds = envelope.seconds(end[2] - last.start[2], last.velocity[2])
    # The bot may have run no faster than it had to. A slippery floor may allow no more than it got.
    speed = max(dot(last.velocity, way), plain.speed if last.has_grip else context.feel.move.speed)
    spare = float(speed * seconds + envelope.burst - dot(sub(end, last.start), way))
    if earlier == tick:  # The run-up was too short to show how early a press may come.
        window = max(window, min(spare / speed, 2 * _WIDEST_WINDOW))
    is_trivial = is_free and window > _EASY_WINDOW
    return None if is_trivial else Jump(start, end, name, max(0.0, spare), window, timing, leap.during)


def _edges(context: Context, flight: _Flight, move: Move) -> tuple[Vec, Vec]:
    way = unit(flat(sub(flight.landing, flight.take_off)))
    start = _edge(context, flight.take_off, way, move.via)
    end = _edge(context, flight.landing, scale(way, -1), flight.place)
    return start, end if dot(sub(end, start), way) > 0 else (start[0], start[1], end[2])


def _furthest(works: Callable[[int], bool], most: int) -> int:
    """The highest number up to `most` that works, where 0 does."""
    low, high = 0, most + 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if works(middle) else (low, middle)
    return low


def _timing(context: Context, leap: Leap) -> float:
    assert leap.wait
    (start, wait), steps = leap.wait, round(_WIDEST_TIMING / _TIMING_STEP)
    # Most of a long wait is played only once.
    (earliest,) = play_moves(context, (start, [wait.styled(delay=wait.style.delay - _WIDEST_TIMING)]))
    lead = leap.start.snapshot.time - earliest.moment.snapshot.time

    def works(shift: int) -> bool:
        moment, delay = (leap.start, 0.0) if shift > 0 else (earliest.moment, lead)
        outcomes = play_moves(context, (moment, [Move(None, Style(delay=delay + shift * _TIMING_STEP)), leap.move]))
        return len(outcomes) == 2 and outcomes[-1].end in (ARRIVED, LAUNCHED)

    return round((_furthest(works, steps) + _furthest(lambda n: works(-n), steps) + 1) * _TIMING_STEP, 1)


def _fly(context: Context, moment: Moment, move: Move, jump_tick: int | None) -> _Flight:
    runner, hero = Runner(context, moment, move), context.sim.hero
    pilot, events, has_grip = runner.pilot, set[str](), not hero.support or hero.support.friction >= 1
    take_off, start, velocity = moment.position, None, moment.velocity

    def watch() -> None:
        nonlocal take_off, start, velocity
        events.update(context.sim.events)
        if pilot.jumped_in is None:
            take_off = hero.position if pilot.has_footing else take_off
        elif not start:
            start, velocity = hero.position, hero.velocity

    runner.observe, pilot.jump_tick = watch, jump_tick
    outcome = runner.play()
    landing, place = context.level.nearest_copy(outcome.moment.position, take_off), outcome.moment.place
    worked = outcome.end in (ARRIVED, LAUNCHED)
    if place and move.to and (place.frame, place.kind) == (move.to.frame, move.to.kind):
        worked |= abs(place.point[2] - move.to.point[2]) < _SAME_FLOOR and length(sub(landing, take_off)) > outcome.miss
    start, place = start or take_off, place or move.to
    return _Flight(worked, pilot.jumped_in, take_off, start, velocity, landing, place, events, has_grip)


def _edge(context: Context, point: Vec, way: Vec, place: Place | None) -> Vec:
    """Where the floor that a body is on ends, in a direction. On a moving solid, it is where the body is."""
    if not place or place.kind != FLOOR or context.frames[place.frame].motion:
        return point
    scenery = context.scenery(place.frame)
    point = along(point, way, -context.feel.body.radius)
    for _ in range(_MOST_EDGE_STEPS):
        x, y, z = along(point, way, _EDGE_STEP)
        ground = scenery.ground(x, y, z + scenery.step, z - scenery.step)
        if ground is None or scenery.blocked(along(point, Z, scenery.knee), add((x, y, z), (0, 0, scenery.knee))):
            break
        point = (x, y, ground)
    return point

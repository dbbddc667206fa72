"""Following a level's route with the search's own runner. The bot retries each leg, as a player would."""

from __future__ import annotations

from math import inf
from random import Random
from typing import NamedTuple

from controller import Intent
from controller.vec import ZERO, Vec, Z, add, along, flat, scale, sub, unit

from ..config.schema import Feel
from ..level.model import Level, Waypoint
from ..sim.reach import run_up_length
from ..sim.simulation import Snapshot
from .bots.acrobatics import techniques_for
from .bots.moves import ARRIVAL, JUMP, PASSING, WALK, Move, Place, Style
from .bots.runner import ARRIVED, DIED, Moment, Outcome, moment_of, play_moves, unpacked
from .bots.styles import varied
from .context import Context
from .results import place
from .survey.frames import STATIC
from .survey.patches import FLOOR, WALL

_MOST_TRIES = 240  # at one waypoint
_LEGS_BACK = (0, 0, 0, 1, 1, 2, 3)  # A retry starts this many legs back, since the fault may lie in how those ended.
_PATIENCE, _GAIN = 50, 0.1  # Where nothing moves, it gives up after this many tries that gain less than this.
_WAIT_STEP = 0.25  # between the moments at which a leg past something that moves is tried
_MATTERS_WITHIN = 2.0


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


class _Leg(NamedTuple):
    """The play up to one waypoint."""

    start: Moment
    moves: list[Move]
    outcomes: list[Outcome]


def follow_route(level: Level, feel: Feel, *, detours: bool) -> RouteRun:
    """A detour that can't be done is noted and left out."""
    return play_route(Context(level, feel), detours)


def play_route(context: Context, detours: bool) -> RouteRun:
    level, missed = context.level, list[Failure]()
    waypoints = [(number, waypoint) for number, waypoint in enumerate(level.route, 1) if detours or not waypoint.detour]
    context.sim.restore(context.start)
    start = moment_of(context, level.spawn.heading)
    legs = [_Leg(start, [Move(None)], play_moves(context, (start, [Move(None)])))]
    while (index := len(legs) - 1) < len(waypoints):
        points = [Waypoint(level.spawn.position), *(waypoint for _, waypoint in waypoints), None][index : index + 3]
        if not (miss := _rehearse(context, legs, _ways_to_play(context, *points))):
            continue
        last, tried = miss.outcomes[-1], [*legs, miss]
        how = "was killed on the way to" if last.end == DIED and last.blocker >= 0 else "fell short of"
        how = "got stuck before" if all(m.style.technique == WALK for m in miss.moves) and last.moment.place else how
        failure = Failure(waypoints[index][0], how, last.closest, _intents_of(tried))
        if not waypoints[index][1].detour:
            return RouteRun(_intents_of(legs), legs[-1].outcomes[-1].moment.snapshot, failure, missed)
        missed.append(failure)
        first = next((n + 1 for n in range(index, -1, -1) if not waypoints[n][1].detour), 0)
        end = next((n for n in range(index, len(waypoints)) if not waypoints[n][1].detour), len(waypoints))
        del waypoints[first:end], legs[first + 1 :]
    return RouteRun(_intents_of(legs), legs[-1].outcomes[-1].moment.snapshot, None, missed)


def _intents_of(legs: list[_Leg]) -> list[Intent]:
    return [intent for leg in legs for outcome in leg.outcomes for intent in unpacked(outcome.packed)]


def _rehearse(context: Context, legs: list[_Leg], ways: tuple[list[list[Move]], float]) -> _Leg | None:
    """Add a leg, and perhaps play the last few differently. If that can't be done, returns the best try."""
    (plans, longest_wait), rng, best = ways, Random(len(legs)), None
    gained_at = len(plans)
    for number in range(len(plans) + _MOST_TRIES):
        if number > gained_at + _PATIENCE and not longest_wait:
            break
        back = 0 if number < len(plans) else min(rng.choice(_LEGS_BACK), len(legs) - 1)
        plan = (
            plans[number] if number < len(plans) else best.moves if best and rng.random() < 0.5 else rng.choice(plans)
        )
        again = [*(leg.moves for leg in legs[len(legs) - back :]), plan]
        played, moment = [], legs[-1 - back].outcomes[-1].moment
        for index, moves in enumerate(again):
            if number >= len(plans) and (not index or rng.random() < 0.5):
                moves = [varied(context, move, rng, rng.random() ** 2, longest_wait) for move in moves]
            played.append(_Leg(moment, moves, play_moves(context, (moment, moves))))
            moment = played[-1].outcomes[-1].moment
            if len(played[-1].outcomes) < len(moves) or played[-1].outcomes[-1].end != ARRIVED:
                break
        else:
            legs[len(legs) - back :] = played
            return None
        if not back and (not best or _miss_of(played[0]) < _miss_of(best)):
            gained_at = max(gained_at, number * (not best or _miss_of(played[0]) < _miss_of(best) - _GAIN))
            best = played[0]
    return best


def _miss_of(leg: _Leg) -> float:
    return leg.outcomes[-1].miss if len(leg.outcomes) == len(leg.moves) else inf


def _place_of(context: Context, waypoint: Waypoint) -> Place:
    frame = context.frame_of.get(waypoint.on, STATIC) if waypoint.on else STATIC
    return Place(waypoint.to, frame, WALL if waypoint.do in ("climb", "leap") else FLOOR, ZERO)


def _ways_to_play(
    context: Context, start: Waypoint | None, end: Waypoint | None, after: Waypoint | None = None
) -> tuple[list[list[Move]], float]:
    """The moves to try for a leg, the likeliest first, and the longest that it may be worth waiting before it."""
    assert start and end
    feel, period, here, there = context.feel, context.level.wrap[2], _place_of(context, start), _place_of(context, end)
    paces = dict.fromkeys((1.0 if end.sprint else 1 / feel.move.sprint_factor, 1.0, 0.6 / feel.move.sprint_factor))
    if end.do in ("jump", "leap"):
        styles = [Style(JUMP, pace, jump_at) for pace in paces for jump_at in (0.9, 0.0, 1.25)]
        styles += [
            Style(name, 1.0, at, late) for name in (JUMP, *techniques_for(feel)) for at, late in ((0, 1), (0.9, 0))
        ]
    else:
        styles = [Style(pace=pace, crouch=end.do == "crouch", early=end.do == "fall") for pace in paces]
        styles += [Style(name) for name in techniques_for(feel)[:1] if start.air]
    offset = scale(Z, -period / 2 - 1) if end.do == "fall" and period else ZERO
    move = Move(there, until=PASSING if end.air else ARRIVAL, onward=_place_of(context, after or end), offset=offset)
    plans = [[move._replace(style=style)] for style in styles]
    if end.do == "jump" and not start.air:
        away = unit(flat(sub(start.to, context.level.nearest_copy(end.to, start.to))))
        backs = (here._replace(point=along(start.to, away, share * run_up_length(feel))) for share in (1.0, 0.4))
        plans += [[Move(back, until=ARRIVAL), move._replace(style=style)] for back in backs for style in styles[9:]]
    frames = context.frames_near(start.to, add(end.to, offset), _MATTERS_WITHIN)
    longest = context.longest_cycle([*frames, here.frame, there.frame])
    if here.frame != there.frame and context.longest_cycle([here.frame, there.frame]):
        wait = Move(None, Style(moment=0.0), via=here, onward=there)
        plans = [plans[0], *([wait, *plan] for plan in plans)]
    if longest and not start.air:
        waits = (
            Move(None, Style(delay=n * _WAIT_STEP))
            for n in range(1, min(_MOST_TRIES // 2, round(longest / _WAIT_STEP)))
        )
        plans[3:3] = [[wait, *plans[0]] for wait in waits]
    return plans, longest

"""Turning a recording into a route."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from math import dist
from typing import NamedTuple

import numpy as np

from controller import Mode
from controller.vec import Vec, vec

from ..files import toml_value
from ..level.model import Level, Part, Waypoint
from ..sim.steps import label_of
from .playthroughs import Playthrough
from .survey.arrays import folded, norms

_TOLERANCE = 0.3  # metres by which a straight leg may differ from the way that was taken
_STEADY = 0.12  # The body is clear of an edge this many seconds after a landing, and twice as many before a jump.
_STUMBLE = 0.25  # A shorter flight, with no jump, is part of a walk.
_SAME_WAYPOINT = 0.6  # A waypoint that is nearer than this to the one before adds nothing.
_HOLDING = (Mode.GROUND, Mode.CLIMB)


class _Tick(NamedTuple):
    point: Vec  # as if its solid stood where the level file puts it
    mode: str
    on: Part | None
    crouched: bool
    sprint: bool
    jumped: bool
    fell_round: bool


def route_of(level: Level, playthrough: Playthrough) -> tuple[Waypoint, ...]:
    """The way that was taken from the spawn, without the tries that ended in a respawn."""
    playthrough, dt = playthrough.until_the_goal(), 1 / playthrough.feel.simulation.tick_rate
    route: list[Waypoint] = []
    flight: list[_Tick] = []
    stretches = [
        list(own)
        for _, own in groupby(
            _ticks(level, playthrough), lambda t: (t.mode, t.on, t.crouched) if t.mode in _HOLDING else None
        )
    ]
    for ticks, following in zip(stretches, [*stretches[1:], []], strict=True):
        if ticks[0].mode not in _HOLDING:
            flight = ticks
            continue
        for waypoint in _waypoints_along(level, dt, flight, ticks, following):
            if not (route and waypoint.do == _usual_action(ticks[0]) and _repeats(route[-1], waypoint)):
                route.append(waypoint)
        flight = []
    if playthrough.ends_at_the_goal and level.goal:
        end = _rounded(playthrough.steps[-1].position) if flight else level.goal.position
        route.append(Waypoint(end, "jump" if any(tick.jumped for tick in flight) else "walk", air=bool(flight)))
    return tuple(route)


def _waypoints_along(
    level: Level, dt: float, flight: list[_Tick], ticks: list[_Tick], following: list[_Tick]
) -> Iterator[Waypoint]:
    """The waypoints of one stretch on the ground or on a wall. `flight` led to it, and `following` comes after."""
    usual, arrival, margin = _usual_action(ticks[0]), _arrival(flight, ticks[0]), round(_STEADY / dt)
    leaves = usual != "climb" and any(tick.jumped or tick.mode == Mode.CLIMB for tick in following)
    first = min(margin, len(ticks) // 2)
    last = max(first, len(ticks) - 1 - 2 * margin * leaves)
    kept = ticks[first : last + 1]
    corners = _corners(level, [tick.point for tick in kept])
    if arrival == usual == "walk" and len(flight) * dt < _STUMBLE and len(corners) > 1:
        corners = corners[1:]
    for index in corners:
        do = usual if index else arrival
        sprint = do in ("walk", "jump", "leap") and (flight[0] if flight and not index else kept[index]).sprint
        yield Waypoint(_rounded(kept[index].point), do, kept[index].on, sprint)


def _usual_action(tick: _Tick) -> str:
    return "climb" if tick.mode == Mode.CLIMB else "crouch" if tick.crouched else "walk"


def _arrival(flight: list[_Tick], landing: _Tick) -> str:
    """The action that names a flight."""
    climbs = landing.mode == Mode.CLIMB
    if any(tick.fell_round for tick in flight) and not climbs:
        return "fall"
    if any(tick.jumped for tick in flight):
        return "leap" if climbs else "jump"
    return "climb" if any(tick.mode == Mode.MANTLE for tick in flight) else _usual_action(landing)


def _repeats(last: Waypoint, waypoint: Waypoint) -> bool:
    return last.do == waypoint.do and last.on is waypoint.on and dist(last.to, waypoint.to) < _SAME_WAYPOINT


def _rounded(point: Vec) -> Vec:
    return vec(round(k, 2) + 0.0 for k in point)


def _ticks(level: Level, playthrough: Playthrough) -> list[_Tick]:
    moving = {label_of(part): part for part in reversed(level.parts) if part.motion}
    ticks: list[_Tick] = []
    safe = 0  # how many of them lead to the present checkpoint
    height = playthrough.steps[0].position[2]
    for order, step in zip(playthrough.orders, playthrough.steps, strict=True):
        if "respawn" in step.events:
            del ticks[safe:]
        on = moving.get(step.on) if step.mode in _HOLDING else None
        point = step.resting_position if on else step.position
        fell_round = "wrap" in step.events and step.position[2] - height > level.wrap[2] / 2 > 0
        jumped, height = "jump" in step.events, step.position[2]
        ticks.append(_Tick(point, step.mode, on, step.crouched, order.intent.sprint, jumped, fell_round))
        safe = len(ticks) if "checkpoint" in step.events else safe
    return ticks


def _corners(level: Level, points: list[Vec]) -> list[int]:
    """The points to keep of a path, by Douglas and Peucker's method."""
    path = np.cumsum(np.concatenate([[points[0]], folded(np.diff(points, axis=0), level.wrap)]), axis=0)
    longest = min((size / 3 for size in level.wrap if size), default=np.inf)  # A bot heads for the nearest copy.
    kept, stack = {0, len(path) - 1}, [(0, len(path) - 1)]
    while stack:
        first, last = stack.pop()
        way, offsets = path[last] - path[first], path[first : last + 1] - path[first]
        shares = (offsets @ way / max(way @ way, 1e-12)).clip(0, 1)
        errors = norms(offsets - shares[:, None] * way)
        if last - first > 1 and (errors.max() > _TOLERANCE or norms(way) > longest):
            middle = first + int(errors.argmax()) if errors.max() > _TOLERANCE else (first + last) // 2
            kept.add(middle)
            stack += [(first, middle), (middle, last)]
    return sorted(kept)


def route_text(route: tuple[Waypoint, ...]) -> str:
    blocks = []
    for waypoint in route:
        values: dict[str, object] = {
            "to": waypoint.to,
            "do": waypoint.do != "walk" and waypoint.do,
            "on": waypoint.on and waypoint.on.name,
        }
        values |= {"sprint": waypoint.sprint, "air": waypoint.air}
        blocks.append(
            "[[route]]\n" + "".join(f"{key} = {toml_value(value)}\n" for key, value in values.items() if value)
        )
    return "\n".join(blocks)

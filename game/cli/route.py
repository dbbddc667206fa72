"""The `route` command."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from ..errors import BadInput, printable
from .arguments import add_level, config_of, level_of


def add_arguments(parser: ArgumentParser) -> None:
    add_level(parser)
    parser.add_argument("--input", type=Path, required=True, metavar="FILE", help="a recording of the level")


def run(args: Namespace) -> int:
    """Print the way that a recording takes, as [[route]] tables. Exits 1 if the route's bot can't follow it."""
    from ..playtest.plays import attempts_in
    from ..playtest.route import follow_route
    from ..playtest.route_maker import route_of, route_text
    from ..sim.simulation import Simulation

    level, made = level_of(args), []
    for feel, orders in attempts_in(
        args.input, level, config_of(args).feel, starts_here=True, own_settings=not args.config
    ):
        if not any(order.state or order.teleport for order in orders):
            sim = Simulation(level, feel)
            route = route_of(sim, orders)
            made.append((sim.progress.finished, len(route), route, feel))
    if not made:
        raise BadInput(f"{args.input}: it has no play of {level.path.name} from the spawn, without a teleport.")
    finished, _, route, feel = max(made, key=lambda attempt: attempt[:2])
    if unnamed := next((waypoint.on for waypoint in route if waypoint.on and not waypoint.on.name), None):
        raise BadInput(f"{level.path}: the recording rides {unnamed.source}. Give that a name, for the route's `on`.")
    print(route_text(route), end="")
    followed = follow_route(replace(level, route=route), feel, detours=False)
    problem = followed.failure or (finished and not followed.end.progress.finished and "missed the goal")
    outcome = (
        f"but the bot {problem}; mend the route there"
        if problem
        else f"which the bot follows in {followed.end.progress.clock:.1f} s"
    )
    print(printable(f"{len(route)} waypoints, {outcome}."), file=sys.stderr)
    return int(bool(problem))

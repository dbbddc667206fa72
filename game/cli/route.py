"""The `route` command."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from ..errors import BadInput, printable, say, warn
from ..release import MOVEMENT_RULES
from ..sim.recording import read_recording
from .arguments import add_level, config_of, level_of, recording_of


def add_arguments(parser: ArgumentParser) -> None:
    add_level(parser)
    parser.add_argument("--input", type=Path, required=True, metavar="FILE", help="a recording of the level")


def run(args: Namespace) -> int:
    """Print the way that a recording takes, as [[route]] tables. Exits 1 if the route's bot can't follow it."""
    from ..playtest.playthroughs import is_of, replayed_playthroughs, stored_playthroughs
    from ..playtest.route import follow_route
    from ..playtest.route_maker import route_of, route_text

    level, feel = level_of(args), config_of(args).feel
    recording = read_recording(args.input, feel, own_settings=True, level=level, for_path=True)
    if recording.path:
        playthroughs = stored_playthroughs(recording)
        if own := [playthrough for playthrough in playthroughs if is_of(playthrough.steps[0].level, level)]:
            playthroughs = own
        else:
            warn(f"{args.input}: it was not recorded in {level.path.name}, so its path may not fit.")
    else:
        if recording.rules != MOVEMENT_RULES:
            warn(f"{args.input}: it is from an earlier release, which stored no path, so it may replay differently.")
        playthroughs = replayed_playthroughs(recording_of(args, config_of(args), level), level, starts_here=True)
    made = [
        (playthrough.until_the_goal().ends_at_the_goal, route_of(level, playthrough), playthrough.feel)
        for playthrough in playthroughs
        if not (playthrough.orders[0].state or any(order.teleport for order in playthrough.orders))
    ]
    if not made:
        raise BadInput(f"{args.input}: it has no play of {level.path.name} from the spawn, without a teleport.")
    finished, route, own_feel = max(made, key=lambda playthrough: (playthrough[0], len(playthrough[1])))
    if unnamed := next((waypoint.on for waypoint in route if waypoint.on and not waypoint.on.name), None):
        raise BadInput(f"{level.path}: the recording rides {unnamed.source}. Give that a name, for the route's `on`.")
    say(route_text(route).rstrip())
    followed = follow_route(replace(level, route=route), feel if args.config else own_feel, detours=False)
    problem = followed.failure or (finished and not followed.end.progress.finished and "missed the goal")
    outcome = (
        f"but the bot {problem}; mend the route there"
        if problem
        else f"which the bot follows in {followed.end.progress.clock:.1f} s"
    )
    print(printable(f"{len(route)} waypoints, {outcome}."), file=sys.stderr)
    return int(bool(problem))

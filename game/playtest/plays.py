"""People's play: where they went, fell and gave up in a folder of recordings, and the runs with which they won."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import dist
from pathlib import Path
from typing import Any, NamedTuple

from controller import Intent, Mode
from controller.vec import Vec

from ..config.schema import Feel
from ..errors import BadInput
from ..level.model import Level
from ..release import MOVEMENT_RULES
from ..sim.recording import read_recording
from ..sim.steps import stamp_of
from .jobs import Pool
from .playthroughs import Playthrough, is_of, replayed_playthroughs, stored_playthroughs
from .report.entry import point

_SAME_PLACE = 4.0  # metres
_LEAST_PLAY = 1.0  # seconds on the clock. Less is no playthrough.
_MOST_PROOFS = 10  # Each is played again, so more would take time from the search.
_HOLDING = (Mode.GROUND, Mode.CLIMB, "swim")


class People(NamedTuple):
    summary: dict[str, Any]  # for the report's entry
    visits: list[list[float]]  # each cubic metre, and the seconds spent in it
    proofs: list[list[Intent]]  # runs from the spawn that won when they were played


@dataclass
class _Play:
    """What one recording shows of one level."""

    visits: dict[tuple[int, int, int], float] = field(default_factory=lambda: defaultdict(float))
    events: list[tuple[str, Vec]] = field(default_factory=list)  # fell, died, respawned (by the key) and gave up
    times: list[float] = field(default_factory=list)  # of the finishes
    proofs: list[list[Intent]] = field(default_factory=list)
    playthroughs: int = 0
    caveat: str = ""  # why it may not replay as it was played
    problem: str = ""  # why it was left out


def recordings_in(folder: Path) -> list[Path]:
    hint = "--recordings takes a folder of input files, as --record saves them."
    if not folder.is_dir():
        raise BadInput(f"{folder}: there is no such folder. {hint}")
    found = sorted(path for path in folder.rglob("*") if path.suffix.lower() == ".toml" and path.is_file())
    if not found:
        raise BadInput(f"{folder}: there is no .toml file in it. {hint}")
    return found


def study_plays(pool: Pool, level: Level, recordings: Sequence[Path], tested: list[Level]) -> People:
    """A file with no stored path counts as this level's if no other is tested, or if it or its folder has its name."""
    name, names = level.path.stem, [other.path.stem for other in tested]

    def owner(path: Path) -> str:
        named = [other for other in names if path.parent.name == other or path.stem.startswith(other)]
        return max(named, key=len, default=name if len(names) == 1 else "")

    pool.share(_itself, level)
    plays = pool.map(_watch, [(path, owner(path) == name) for path in recordings])
    visits = defaultdict[tuple[int, int, int], float](float)
    for cell, seconds in (visit for play in plays for visit in play.visits.items()):
        visits[cell] += seconds
    places: list[dict[str, Any]] = []
    for kind, position in (event for play in plays for event in play.events):
        near = (place for place in places if place["kind"] == kind and dist(place["position"], position) < _SAME_PLACE)
        if (place := next(near, None)) is None:
            places.append(place := {"kind": kind, "position": point(position), "count": 0})
        place["count"] += 1
    caveats = Counter(play.caveat for play in plays if play.caveat)
    summary = {
        "recordings": sum(play.playthroughs > 0 for play in plays),
        "attempts": sum(play.playthroughs for play in plays),
        "finishes": sorted(round(time, 2) for play in plays for time in play.times),
        "places": sorted(places, key=lambda place: -place["count"]),
        "notes": [f"{count} of the {len(plays)} recordings: {caveat}" for caveat, count in caveats.items()],
        "skipped": [play.problem for play in plays if play.problem],
    }
    proofs = [(bool(play.caveat), proof) for play in plays for proof in play.proofs]
    proofs.sort(key=lambda item: (item[0], len(item[1])))  # Those that are likeliest to win again come first.
    return People(
        summary,
        [[*cell, round(seconds, 2)] for cell, seconds in sorted(visits.items())],
        [proof for _, proof in proofs[:_MOST_PROOFS]],
    )


def _itself(level: Level) -> Level:
    return level


def _watch(level: Level, job: tuple[Path, bool]) -> _Play:
    path, starts_here = job
    try:
        recording = read_recording(path, Feel(), own_settings=True, level=level, for_path=True)
    except BadInput as error:
        return _Play(problem=str(error))
    play, old_rules = _Play(), recording.rules != MOVEMENT_RULES
    if recording.path:
        playthroughs = [
            playthrough for playthrough in stored_playthroughs(recording) if is_of(playthrough.steps[0].level, level)
        ]
        if not playthroughs:
            play.caveat = "made in other levels, and not counted here"
        elif old_rules or any(
            playthrough.steps[0].level.version != stamp_of(level).version for playthrough in playthroughs
        ):
            play.caveat = "made with another version of the level or the game, and shown as they were played"
    else:
        playthroughs = replayed_playthroughs(recording, level, starts_here=starts_here)
        if playthroughs and old_rules:
            play.caveat = "from an earlier release that stored no path, so they were replayed and may have gone astray"
    for playthrough in playthroughs:
        _watch_one(playthrough.until_the_goal(), level, play)
    return play


def _watch_one(playthrough: Playthrough, level: Level, play: _Play) -> None:
    before = playthrough.steps[0]
    footing, died = before.position, False
    for order, step in zip(playthrough.orders, playthrough.steps, strict=True):
        if "crush" in step.events or "burn" in step.events:
            play.events.append(("died", step.position))
            died = True
        elif "respawn" in step.events:
            if not died:
                play.events.append(("respawned" if order.respawn and before.mode in _HOLDING else "fell", footing))
            died = False
        if step.mode in _HOLDING and step.clock > before.clock:
            x, y, z = footing = step.position
            play.visits[round(x), round(y), round(z)] += step.clock - before.clock
        before = step
    if playthrough.ends_at_the_goal:
        play.playthroughs += 1
        play.times.append(before.clock)
        if not any(order.state or order.teleport or order.respawn or order.impulse for order in playthrough.orders):
            play.proofs.append([order.intent for order in playthrough.orders])
    elif before.clock >= _LEAST_PLAY:
        play.playthroughs += 1
        if level.goal and not playthrough.left_by_a_gate:
            play.events.append(("gave up", footing))

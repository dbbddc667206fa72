"""People's play: replaying a folder of recordings, to see where they went, fell and gave up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from math import dist
from pathlib import Path
from typing import Any, NamedTuple

from controller import Mode
from controller.vec import Vec

from ..config.schema import Feel
from ..errors import BadInput
from ..level.model import Level
from ..level.reader import find_level, read_level
from ..sim.recording import read_recording
from ..sim.simulation import Order, Simulation
from .context import Context
from .jobs import Pool
from .report.entry import point

_SAME_PLACE = 4.0  # metres
_LEAST_PLAY = 1.0  # seconds on the clock. Less is no attempt.


class Play(NamedTuple):
    """What one recording shows of one level."""

    visits: Counter[tuple[int, int, int]]  # seconds in each cubic metre
    events: list[tuple[str, Vec]]  # fell, died, respawned (by the key) and gave up
    times: list[float]  # of the finishes
    attempts: int
    problem: str = ""


def recordings_in(folder: Path) -> list[Path]:
    hint = "--recordings takes a folder of input files, as --record saves them."
    if not folder.is_dir():
        raise BadInput(f"{folder}: there is no such folder. {hint}")
    found = sorted(path for path in folder.rglob("*") if path.suffix.lower() == ".toml" and path.is_file())
    if not found:
        raise BadInput(f"{folder}: there is no .toml file in it. {hint}")
    return found


def study_plays(pool: Pool, recordings: list[Path], names: list[str]) -> dict[str, Any]:
    """The pool's context is the level's. `names` are those of all the levels that are being tested.

    A recording doesn't say which level it starts in. It counts as this one's if this is the only level, or if the
    recording or its folder is named after it.
    """
    name = pool.context.level.path.stem

    def owner(path: Path) -> str:
        named = [other for other in names if path.parent.name == other or path.stem.startswith(other)]
        return max(named, key=len, default=name if len(names) == 1 else "")

    plays = pool.map(_watch, [(path, owner(path) == name) for path in recordings])
    visits = sum((play.visits for play in plays), Counter[tuple[int, int, int]]())
    places: list[dict[str, Any]] = []
    for kind, position in (event for play in plays for event in play.events):
        near = (place for place in places if place["kind"] == kind and dist(place["position"], position) < _SAME_PLACE)
        if (place := next(near, None)) is None:
            places.append(place := {"kind": kind, "position": point(position), "count": 0})
        place["count"] += 1
    return {
        "recordings": sum(play.attempts > 0 for play in plays),
        "attempts": sum(play.attempts for play in plays),
        "finishes": sorted(round(time, 2) for play in plays for time in play.times),
        "places": sorted(places, key=lambda place: -place["count"]),
        "visits": [[*cell, round(ticks / 100, 2)] for cell, ticks in sorted(visits.items())],
        "skipped": [play.problem for play in plays if play.problem],
    }


def attempts_in(
    path: Path, level: Level, feel: Feel, *, starts_here: bool, own_settings: bool = True
) -> Iterator[tuple[Feel, list[Order]]]:
    """Each stretch of a recording from a start of this level to the next change of level."""
    recording = read_recording(path, feel, own_settings=own_settings)
    stretches: list[tuple[Level | None, Feel, list[Order]]] = [(None, recording.feel, [])]
    feel = recording.feel
    for order in recording.orders():
        feel = order.feel or feel
        if order.level:
            stretches.append((order.level, feel, []))
        stretches[-1][2].append(order._replace(level=None))
    if len(stretches) > 1 and _ends_at_a_hub_gate(*stretches[0][1:]):
        starts_here = level.path.resolve() == find_level("hub").resolve()
    for played, feel, orders in stretches:
        if orders and (played.path.resolve() == level.path.resolve() if played else starts_here):
            yield feel, orders


def _ends_at_a_hub_gate(feel: Feel, orders: list[Order]) -> bool:
    sim, gate_at = Simulation(read_level(find_level("hub")), feel), -1e9
    for order in orders:
        sim.play(order)
        gate_at = sim.world.time if sim.gate >= 0 else gate_at
    return sim.world.time - gate_at < 0.5


def _watch(context: Context, job: tuple[Path, bool]) -> Play:
    play, attempts = Play(Counter(), [], [], 0), 0
    try:
        for feel, orders in attempts_in(job[0], context.level, Feel(), starts_here=job[1]):
            attempts += _watch_attempt(Simulation(context.level, feel), orders, play)
    except BadInput as error:
        return Play(Counter(), [], [], 0, str(error))
    return play._replace(attempts=attempts)


def _watch_attempt(sim: Simulation, orders: list[Order], play: Play) -> bool:
    """Returns whether there was any play to speak of. Visits are counted in hundredths of a second."""
    footing, died, left = sim.hero.position, False, False
    seconds: dict[tuple[int, int, int], float] = {}
    for order in orders:
        was_holding = sim.hero.mode in (Mode.GROUND, Mode.CLIMB)
        sim.play(order)
        (x, y, z), left = sim.hero.position, sim.gate >= 0
        if "crush" in sim.events or "burn" in sim.events:
            play.events.append(("died", sim.hero.position))
            died = True
        elif "respawn" in sim.events:
            if not died:
                play.events.append(("respawned" if order.respawn and was_holding else "fell", footing))
            died = False
        if sim.hero.mode in (Mode.GROUND, Mode.CLIMB) and sim.progress.clock:
            footing, cell = sim.hero.position, (round(x), round(y), round(z))
            seconds[cell] = seconds.get(cell, 0.0) + sim.dt
        if sim.progress.finished:
            play.times.append(sim.progress.clock)
            break
    play.visits.update({cell: round(100 * time) for cell, time in seconds.items()})
    played = sim.progress.finished or sim.progress.clock >= _LEAST_PLAY
    if played and sim.level.goal and not (sim.progress.finished or left):
        play.events.append(("gave up", footing))
    return played

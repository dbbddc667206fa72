"""The playtest command: examine each level, say what was found, and save the report."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from controller import Intent

from ..config.schema import Feel
from ..errors import printable, say
from ..level.model import Level
from ..level.reader import reference_to
from ..shell import level_arguments
from ..sim.recording import recording_text
from ..sim.simulation import Order
from .context import Context
from .examine import examine
from .floor_map import FloorMap
from .jobs import Pool, above_the_bar, progress_bar
from .plays import study_plays
from .report.acceptance import accept_findings
from .report.changes import changes_between, reached_only_in
from .report.entry import Entry, entry_of, open_questions, point, runs_of
from .report.folder import PAGE_NAME, ReportFolder
from .report.junit import JUNIT, junit_xml
from .report.lines import conclusion, lines_of
from .report.page import drawing_of
from .report.runs import Mover, Replay, movers_of, replay
from .report.stored import REPORT_NAME, StoredLevel, read_report, remember
from .results import Result

CLEAN, FOUND, INCOMPLETE = 0, 1, 4
"""The exit statuses."""

_MORE_EFFORT = 4  # the factor that is suggested after an incomplete playtest


class Options(NamedTuple):
    seed: int = 0
    effort: float = 1.0
    cores: int | None = None  # by default, all
    only_goal: bool = False
    time_limit: float | None = None  # seconds for each level
    config: Path | None = None  # that was given on the command line
    earlier_feel: Feel | None = None  # to compare with
    earlier_report: Path | None = None
    recordings: Sequence[Path] = ()
    junit: Path | None = None


def playtest(levels: list[Level], feel: Feel, folder: Path, options: Options, inputs: Sequence[Path]) -> int:
    """Returns the exit status. `inputs` are all the files that the command has read."""
    report = ReportFolder(folder, inputs, [(options.junit, JUNIT)])
    against = options.earlier_report
    earlier = [read_report(against, level, or_namesake=True) if against else None for level in levels]
    seconds = []
    with Pool(options.cores) as pool:
        for level, stored in zip(levels, earlier, strict=True):
            start = perf_counter()
            _LevelTest(pool, level, levels, options, report).run(feel, stored)
            seconds.append(perf_counter() - start)
    entries = list(report.entries)
    junit = {options.junit: junit_xml(entries, seconds, report.command)} if options.junit else {}
    report.save({"seed": options.seed, "effort": options.effort}, junit)
    for level in levels:
        remember(level, folder / REPORT_NAME)
    timed_out = options.time_limit is not None and max(seconds) >= options.time_limit
    advice = "try a longer --time-limit" if timed_out else f"try --effort {_MORE_EFFORT * options.effort:g}"
    say(f"{conclusion(entries, advice)}. Report: {folder / PAGE_NAME}")
    if any(entry["findings"] for entry in entries):
        return FOUND
    return INCOMPLETE if any(map(open_questions, entries)) else CLEAN


class _LevelTest:
    """One level's part of the command."""

    def __init__(self, pool: Pool, level: Level, levels: list[Level], options: Options, report: ReportFolder) -> None:
        self._pool, self._level, self._levels, self._options, self._report = pool, level, levels, options, report
        self._started, self._summary = perf_counter(), ""

    def run(self, feel: Feel, stored: StoredLevel | None) -> None:
        pool, level, options = self._pool, self._level, self._options
        people = study_plays(pool, level, options.recordings, self._levels) if options.recordings else None
        proofs = people.proofs if people else ()
        before = stored and (stored.entry, stored.floor)
        if options.earlier_feel:
            other = self._examine(options.earlier_feel, proofs, lambda verdict, summary: None, is_first_of_two=True)
            before = self._entry(other, {}), other.floor
        result = self._examine(feel, proofs, lambda verdict, summary: self._say_summary(summary))
        names, replays = self._record(result, feel)
        entry, extras = self._entry(result, names), dict[str, Any]()
        entry["notes"] += self._comparison_notes(stored)
        if before:
            entry["changes"] = changes_between(*before, entry, result.floor)
            if not (entry["only"] or before[0]["only"]):
                extras["lost"] = _patches_only_in(before[1], result.floor)
                extras["gained"] = _patches_only_in(result.floor, before[1])
        if people:
            entry["plays"], extras["visits"] = people.summary, people.visits
        self._say_summary(entry["summary"])
        for line in lines_of(entry, self._report.command):
            self._say(line)
        drawing = drawing_of(level, feel, result.floor, entry, replays) | extras
        for_the_game = {"run": list(map(point, result.path)), "route": list(map(point, result.route_path))}
        self._report.add_level(entry, drawing, {"patches": result.floor.stored(), **for_the_game})

    def _examine(
        self,
        feel: Feel,
        proofs: Sequence[Sequence[Intent]],
        on_verdict: Callable[[str, str], object],
        *,
        is_first_of_two: bool = False,
    ) -> Result:
        """Two examinations of a level share its time limit."""
        level, options, seconds = self._level, self._options, None
        if options.time_limit is not None:
            seconds = max(0.0, options.time_limit - (perf_counter() - self._started)) / (2 if is_first_of_two else 1)
        label = f"{level.path.stem} {self._levels.index(level) + 1}/{len(self._levels)}"
        with progress_bar(printable(label + ", other config" * is_first_of_two)) as show:
            return examine(
                self._pool,
                level,
                feel,
                seed=options.seed,
                effort=options.effort,
                only_goal=options.only_goal,
                time_limit=seconds,
                proofs=proofs,
                tell=show,
                on_verdict=on_verdict,
            )

    def _record(self, result: Result, feel: Feel) -> tuple[dict[str, str], dict[str, Replay]]:
        """Make a recording of each run. Returns each run's file name, and what each file played."""
        runs = runs_of(result)
        roles = {orders: role for role, orders in reversed(runs.items())}  # Equal runs share the first one's file.
        movers = movers_of(self._level)
        taken = self._pool.map(_replay, [(feel, orders, movers) for orders in roles])
        names, replays = {}, {}
        for (orders, role), played in zip(roles.items(), taken, strict=True):
            text = recording_text(feel, orders, played.steps)
            names[role] = self._report.add_file(self._level.path.stem, role, ".toml", text)
            replays[names[role]] = played
        return {role: names[roles[orders]] for role, orders in runs.items()}, replays

    def _entry(self, result: Result, names: dict[str, str]) -> Entry:
        options = self._options
        entry = entry_of(result, names) | {
            "arguments": level_arguments(self._level, options.config),
            "seed": options.seed,
            "effort": options.effort,
            "only": "goal" if options.only_goal else None,
        }
        accept_findings(entry, self._level)
        return entry

    def _comparison_notes(self, stored: StoredLevel | None) -> list[str]:
        against = self._options.earlier_report
        if against and not stored:
            return [f"nothing was compared, since {against} doesn't have this level, or just one of its name"]
        if stored and stored.entry["level"] != reference_to(self._level.path):
            return [f"it is compared with another file of the same name, {stored.entry['level']}"]
        return []

    def _say_summary(self, summary: str) -> None:
        """It is said as soon as the verdict is known, and again if a quicker finish has been found since."""
        if summary != self._summary:
            self._summary = summary
            self._say(summary)

    def _say(self, line: str) -> None:
        with above_the_bar():
            say(line if line.startswith(" ") else f"{self._level.path.stem}: {line}")


def _replay(context: Context, job: tuple[Feel, Sequence[Order], list[Mover]]) -> Replay:
    return replay(context.level, *job)


def _patches_only_in(floor: FloorMap, other: FloorMap) -> list[list[float]]:
    """For the page: the position and the size of each patch that is reached in one map, and not in the other."""
    return [[*point(floor.position[row]), float(floor.size[row])] for row in reached_only_in(floor, other)]

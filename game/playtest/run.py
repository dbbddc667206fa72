"""The playtest command: the route and the roamers for each level, then the report."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from controller import Intent
from controller.vec import Vec

from .. import files
from ..config.schema import Feel
from ..errors import printable
from ..level.model import Level
from ..level.reader import read_level, reference_to
from ..sim.recording import recording_text
from ..sim.simulation import Order
from .jobs import run_jobs
from .maps import level_map
from .report import Section, page
from .roam import Roamer
from .route import RouteRun, follow_route, place
from .watch import Finding

_ROAM_SECONDS = 200.0
_PIT_SECONDS = 400.0


class Job(NamedTuple):
    path: Path
    feel: Feel
    seed: int


@dataclass
class Verdict:
    summary: str = ""
    notes: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    run: list[Intent] = field(default_factory=list)  # the quickest that the route was done
    route: list[Vec] = field(default_factory=list)
    paths: list[list[Vec]] = field(default_factory=list)
    falls: list[Vec] = field(default_factory=list)


def playtest(paths: list[Path], feel: Feel, seed: int, folder: Path) -> bool:
    """Returns whether anything was found."""
    levels = [read_level(path) for path in paths]
    files.check_savable(folder / "index.html")
    verdicts = run_jobs("playtest", judge, [Job(path, feel, seed) for path in paths])
    sections = []
    stems: set[str] = set()
    for level, verdict in zip(levels, verdicts, strict=True):
        name = level.path.stem
        stem = name if name not in stems else f"{name}-{len(stems)}"
        stems.add(stem)
        print(printable(f"{name}: {verdict.summary}"))
        for note in verdict.notes:
            print(printable(f"{name}: note: {note}"))
        shown = [(f.text, folder / f"{stem}-{n}-{f.kind}.toml", f.orders) for n, f in enumerate(verdict.findings, 1)]
        for text, path, _ in shown:
            print(printable(f"{name}: {text}\n    watch it with --input {path}"))
        if verdict.run:
            shown.append(("The bot's run of the route", folder / f"{stem}-route.toml", list(map(Order, verdict.run))))
        for _, path, orders in shown:
            files.save(path, recording_text(feel, orders))
        maps = level_map(level, verdict.route, verdict.paths, verdict.falls, [f.position for f in verdict.findings])
        links = [(text, path) for text, path, _ in shown]
        sections.append(
            Section(
                level.name, reference_to(level.path), verdict.summary, verdict.notes, len(verdict.findings), links, maps
            )
        )
    files.save(folder / "index.html", page(sections))
    count = sum(len(verdict.findings) for verdict in verdicts)
    print(printable(f"{count or 'No'} finding{'' if count == 1 else 's'}. Maps: {folder / 'index.html'}"))
    return count > 0


def judge(job: Job) -> Verdict:
    level, verdict = read_level(job.path), Verdict()
    roamer = Roamer(level, job.feel, job.seed)
    roamer.settle()
    if level.route:
        run = _judge_route(level, job.feel, verdict)
        verdict.route = roamer.replay_route(run.intents, finishes=not verdict.findings)
    roamer.roam(_ROAM_SECONDS)
    roamer.hunt_pits(_PIT_SECONDS)
    if not level.route:
        luck = "a roaming bot reached the goal" if roamer.reached_goal else "no roaming bot reached the goal"
        verdict.summary = f"no route; {luck}" if level.goal else "no route and no goal"
    verdict.summary += f"; roamed {roamer.ticks * roamer.sim.dt:.0f} s, with {len(roamer.falls)} falls off an edge"
    verdict.findings += roamer.findings
    verdict.paths, verdict.falls = roamer.paths, roamer.falls
    return verdict


def _judge_route(level: Level, feel: Feel, verdict: Verdict) -> RouteRun:
    """Returns the run that covers most of the level."""
    run = follow_route(level, feel, detours=False)
    if failure := run.failure:
        verdict.summary = "can't be finished"
        verdict.findings.append(Finding("route", str(failure), failure.position, list(map(Order, failure.intents))))
        return run
    if level.goal and not run.end.progress.finished:
        end = run.end.body.position
        verdict.summary = "can't be finished"
        text = f"the route ends at {place(end)}, short of the goal at {place(level.goal.position)}"
        verdict.findings.append(Finding("route", text, end, list(map(Order, run.intents))))
        return run
    verdict.run = run.intents
    verdict.summary = f"{'finished' if level.goal else 'route done'} in {run.end.progress.clock:.1f} s"
    if any(waypoint.detour for waypoint in level.route):
        run = follow_route(level, feel, detours=True)
        verdict.notes += [f"on a detour, {miss}" for miss in (*run.missed_detours, run.failure) if miss]
    if level.collectibles:
        verdict.summary += f", {len(run.end.progress.collected)} of {len(level.collectibles)} collectibles reached"
    return run

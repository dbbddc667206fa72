"""The soak command: random play over the levels, over random clutter and with random settings."""

from __future__ import annotations

import traceback
from collections.abc import Sequence
from dataclasses import fields
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from controller import Character, Event, Settings
from controller.vec import ZERO, Vec, add, vec

from .. import files, shell
from ..config.schema import Feel, SimulationSettings
from ..errors import printable, say
from ..level.model import Corrections, Level
from ..level.reader import read_level
from ..playtest.jobs import run_jobs
from ..playtest.oracle import Oracle
from ..playtest.results import place
from ..playtest.watch import FaultWatcher, random_intents
from ..sim.recording import recording_text
from ..sim.simulation import Order, Simulation
from .clutter import clutter, furnish, random_settings

_JOB = 10_000  # ticks
_STRETCH = 500
_TICK_RATES = (30.0, 60.0, 60.0, 60.0, 120.0, 240.0)


class Job(NamedTuple):
    level: Path | None  # or else clutter
    corrections: Corrections
    feel: Feel
    seed: str
    ticks: int


class Fault(NamedTuple):
    text: str
    recording: str = ""
    level: Sequence[str] = ()  # the arguments that open the level that it was recorded in


def soak(levels: list[Path], corrections: Corrections, feel: Feel, ticks: int, seed: int, folder: Path) -> bool:
    """Half of the ticks go to the levels and half to clutter. Returns whether there was a fault."""
    for path in levels:
        read_level(path, corrections=corrections)
    size = min(_JOB, -(-ticks // (2 * len(levels))))
    jobs = [
        Job(None if n % 2 else levels[n // 2 % len(levels)], corrections, feel, f"{seed}/{n}", min(size, ticks - start))
        for n, start in enumerate(range(0, ticks, size))
    ]
    faults = [fault for found in run_jobs("soak", soak_job, jobs) for fault in found]
    for number, (text, recording, level) in enumerate(faults, 1):
        say(printable(text))
        if recording:
            files.save(path := folder / f"soak-{number}.toml", recording)
            say(f"    watch it with: {shell.command(*level, '--input', path)}")
    say(f"{ticks:,} ticks, {len(faults)} faults")
    return bool(faults)


def soak_job(job: Job) -> list[Fault]:
    sim = Simulation(read_level(job.level, corrections=job.corrections), job.feel) if job.level else None
    oracle, faults = sim and Oracle(sim.world, changing=sim.level.changes_in_play), []
    for start in range(0, job.ticks, _STRETCH):
        name, count = f"{job.seed}/{start}", min(_STRETCH, job.ticks - start)
        rng = Random(name)
        feel = job.feel if rng.random() < 0.4 else _random_feel(rng)
        try:
            found = _in_level(sim, oracle, feel, rng, count) if sim and oracle else _in_clutter(feel, rng, count)
        except Exception:  # Whatever it is, it is a finding, and the rest should still be played.
            found = [Fault(traceback.format_exc())]
        where = job.level.stem if job.level else "clutter"
        faults += [fault._replace(text=f"{where}, stretch {name}: {fault.text}") for fault in found]
    return faults


def _random_feel(rng: Random) -> Feel:
    settings = random_settings(rng)
    groups = {group.name: getattr(settings, group.name) for group in fields(Settings)}
    return Feel(**groups, simulation=SimulationSettings(rng.choice(_TICK_RATES)))


def _shove(rng: Random) -> Vec | None:
    strength = rng.choice((3, 10, 40)) if rng.random() < 0.004 else 0
    return vec(rng.gauss(0, strength) for _ in range(3)) if strength else None


def _faults(watch: FaultWatcher) -> list[str]:
    # With settings at the ends of their ranges, a body may be flung to and fro by rights. That is for playtests.
    return [f"{detail} at {place(at)}" for _, kind, detail, at in watch.faults() if kind != "shaking"]


def _starts(level: Level, rng: Random) -> list[Vec]:
    """Places along the route, or else at the level's parts, which random play would seldom find by itself."""
    at_parts = [pad.position for pad in level.pads] + [key.position for key in level.keys]
    at_parts += [teleporter.position for teleporter in level.teleporters]
    for part in level.parts:
        finish = part.finish
        if finish.switch or finish.water or finish.wind != ZERO or finish.belt != ZERO or part.switched_motions:
            at_parts.append(part.pose_at(0.0).apply((0.0, 0.0, part.shape.extent[2] * finish.collide)))
    on_route = [level.spawn.position, *(waypoint.to for waypoint in level.route)]
    return at_parts if at_parts and rng.random() < 0.5 else on_route


def _in_level(sim: Simulation, oracle: Oracle, feel: Feel, rng: Random, ticks: int) -> list[Fault]:
    level = sim.level
    start = rng.choice(_starts(level, rng))
    orders = [
        Order(intent, impulse=_shove(rng)) for intent in islice(random_intents(rng, feel.simulation.tick_rate), ticks)
    ]
    orders[0] = orders[0]._replace(feel=feel, state=sim.save(), teleport=add(start, (0.0, 0.0, 0.3)))
    watch = FaultWatcher(sim.hero, oracle)
    for order in orders:
        sim.play(order)
        watch.note_tick(sim, order.intent)
    return [Fault(text, recording_text(feel, orders), shell.level_arguments(level)) for text in _faults(watch)]


def _in_clutter(feel: Feel, rng: Random, ticks: int) -> list[Fault]:
    world, spawn = clutter(rng)
    act_on = furnish(rng, world)
    hero, rate = Character(world, spawn, feel), feel.simulation.tick_rate
    watch = FaultWatcher(hero, Oracle(world))
    for intent in islice(random_intents(rng, rate), ticks):
        if shove := _shove(rng):
            hero.push(shove)
        act_on(hero)
        world.step(1 / rate)
        lost = Event.CRUSH in hero.step(intent) or hero.position[2] < -60
        watch.note(intent, dying=lost)
        if lost:
            hero.teleport(spawn)
    return [Fault(text) for text in _faults(watch)]

"""What the HUD shows, from the state of play."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from math import acos, degrees, hypot

from controller.easing import clamp

from ..level.model import Gate, Part
from ..sim.simulation import Simulation
from ..ui.canvas import medal_within
from ..ui.gauges import Countdown, HeldKey
from ..ui.hud import RunStatus
from ..view.palette import SWITCH
from ..view.switches.emblems import emblems_of
from ..view.trophies import Course
from .journey import Journey
from .play import Play
from .prompts import Prompts

_READING_DISTANCE = 6.0


def run_status(play: Play, journey: Journey) -> RunStatus:
    level, progress, race = play.sim.level, play.sim.progress, play.race
    return RunStatus(
        level,
        progress.collected,
        race.found,
        len(progress.visited),
        medal_within(level.medals, round(progress.clock, 2)),
        mark="Doesn't count" if race.void else "Assisted" if race.assist.on else "",
        totals=journey.totals(len(race.found), len(level.collectibles)),
    )


def gauges(sim: Simulation) -> tuple[list[HeldKey], list[Countdown]]:
    """Each has the colour of its switch's emblem in the level."""
    if not sim.switches.on:
        return [], []
    emblems, timers = emblems_of(sim.level), sim.switches.timers()
    keys = [HeldKey(key.title, emblems[key.switch].color) for key in sim.switches.keys_held()]
    return keys, [Countdown(emblems[name].color if name in emblems else SWITCH, *timers[name]) for name in timers]


def hint(play: Play, prompts: Prompts, courses: Mapping[Gate, Course]) -> str:
    """The nearest sign or gate's words. Signs are hard to read at a run, and a gate's is overhead."""
    if play.flying:
        return prompts.fill_in("Fly with {move}, {jump} and {crouch}.  {drop} drops you here.  {fly} goes back.")
    if play.celebration:
        return ""
    level, here = play.sim.level, play.sim.hero.position
    standing = (sign for sign in level.signs if sign.until not in play.sim.switches.on)
    signs = [(sign.position, sign.text) for sign in standing if "{" in sign.text or len(sign.text) > 34]
    signs += [(gate.position, f"{course.title}  ·  {course.caption}") for gate, course in courses.items()]
    distance, text = min(((level.distance(place, here), text) for place, text in signs), default=(0.0, ""))
    return prompts.fill_in(text).replace("\n", " ") if distance < _READING_DISTANCE else ""


def modes(play: Play, others: Iterable[str]) -> str:
    states = {
        "REPLAY": play.script,
        "REWIND": play.rewinding,
        "FREE FLIGHT": play.flying,
        "TIME STOPPED": play.frozen,
        "SLOW MOTION": play.slow,
    }
    return "  ·  ".join([*(name for name, on in states.items() if on), *filter(None, others)])


def readout(sim: Simulation, frame_time: float, work_time: float, tick_time: float) -> str:
    hero = sim.hero
    (x, y, z), (vx, vy, vz), normal = hero.position, hero.velocity, hero.ground_normal or hero.wall_normal
    owner = hero.support and hero.support.owner
    support = (owner.name or type(owner.shape).__name__.lower()) if isinstance(owner, Part) else "nothing"
    slope = f", at {degrees(acos(clamp(normal[2], -1, 1))):.1f}°" if normal else ""
    return (
        f"State: {hero.mode}{', crouched' if hero.crouched else ''}\n"
        f"Position: {x:.2f}, {y:.2f}, {z:.2f}\n"
        f"Speed: {hypot(vx, vy):.2f} across, {vz:.2f} up\n"
        f"On: {support[:20]}{slope}\n"
        f"Frame: {1000 * frame_time:.1f} ms, {1000 * work_time:.2f} ms of it Python\n"
        f"Tick: {1e6 * tick_time:.0f} µs, at t = {sim.world.time:.2f}\n"
        "Green walks, red is steep, blue climbs\n"
        "Trail: white ground, blue air, red slide"
    )

"""Playing a recording again, and saying when and why the replay leaves the path that was recorded."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import dist

from ..config.schema import Feel, changes
from ..errors import printable
from ..release import MOVEMENT_RULES
from ..shell import correction_arguments
from .recording import Recording
from .simulation import Order, Simulation
from .steps import LevelStamp, Step, stamp_of

_ASTRAY = 0.02  # metres. Less would take the rounding of the stored path, or of another machine, for a difference.
_MILESTONES = frozenset({"goal", "checkpoint", "collect"})  # A marker can move or go, and leave the path as it was.
_SETTINGS_NAMED = 3


def replayed(recording: Recording, sim: Simulation, tell: Callable[[str], object]) -> Iterator[Order]:
    """The recording's orders. Play each on `sim` before asking for the next, which is when its result is checked."""
    if caveat := _caveat(recording):
        tell(printable(caveat))
    feel, seconds, astray = recording.own_feel, 0.0, False
    for tick, order in enumerate(recording.orders(), 1):
        yield order
        feel, seconds = order.feel or feel, seconds + sim.dt
        astray = astray and not (order.level or order.state)  # Each of these puts the replay back on its path.
        step = recording.path.get(tick) if recording.keeps_ticks and not astray else None
        if step and (difference := _difference(step, sim)):
            astray, why = True, _reason(recording, step.level, feel, sim)
            tell(printable(f"After {seconds:.2f} s the replay leaves the recorded path: {difference}. {why}."))


def _caveat(recording: Recording) -> str:
    if recording.rules != MOVEMENT_RULES:
        return f"It was recorded with {_other_release(recording)}, so it may replay differently."
    if recording.path and not recording.keeps_ticks:
        return "It was recorded at another tick rate, so it may replay differently, and its path isn't checked."
    return ""


def _other_release(recording: Recording) -> str:
    which = "an earlier release" if recording.rules < MOVEMENT_RULES else "a later release"
    return f"{which}{f' ({recording.release})' if recording.release else ''}, whose movement rules were different"


def _difference(step: Step, sim: Simulation) -> str:
    here = sim.hero.position
    if (apart := dist(sim.level.nearest_copy(step.position, here), here)) > _ASTRAY:
        return f"the body is {apart:.2f} m from ({', '.join(f'{value + 0:.1f}' for value in step.position)})"
    if missed := _MILESTONES.intersection(step.events).difference(sim.events):
        return f'the "{min(missed)}" event did not happen'
    return ""


def _reason(recording: Recording, then: LevelStamp, feel: Feel, sim: Simulation) -> str:
    now, reasons = stamp_of(sim.level), []
    if then.version != now.version:
        if then.file_name != now.file_name:
            reasons.append(f"it was recorded in another level, {then.reference}")
        elif then.corrections != now.corrections:
            given = " ".join(correction_arguments(then.corrections))
            reasons.append(f"it was recorded with {given or 'no --scale or --spawn'}")
        else:
            reasons.append("the level has changed since it was recorded")
    if keys := list(changes(feel, sim.base_feel)):
        more = f" and {len(keys) - _SETTINGS_NAMED} more" if len(keys) > _SETTINGS_NAMED else ""
        reasons.append(f"it was recorded with other settings for {', '.join(keys[:_SETTINGS_NAMED])}{more}")
    if recording.rules != MOVEMENT_RULES:
        reasons.append(f"it was recorded with {_other_release(recording)}")
    text = ", and ".join(reasons) or "its input has been edited, or it is from a machine that rounds differently"
    return text[0].upper() + text[1:]

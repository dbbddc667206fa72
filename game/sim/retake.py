"""The player's last move, played again from the same start with other settings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import floor
from typing import NamedTuple

from controller import Mode
from controller.vec import Vec, length

from ..config.schema import Feel
from .simulation import Order, Simulation, Snapshot
from .timeline import Moment

_PAUSE = 1.5  # So many seconds with no input come between two moves.
# A long move is cut to its last seconds. Its start goes forward in strides, since each new start costs a new replay.
_SHORTEST, _STRIDE = 3.0, 2.0
_AFTERMATH = 4.0  # The seconds after the last input for which a flight or a slide is followed.
_AT_REST = 0.05  # m/s
_FLYING = (Mode.AIR, Mode.DASH)


class Take(NamedTuple):
    """One move, as it was played."""

    start: Snapshot
    moments: Sequence[Moment]
    steered: int  # how many of them there are up to the last one with any input


def _steers(moment: Moment) -> bool:
    intent = moment.order.intent
    return intent.jump or intent.dash or intent.climb or any(intent.move)


def _is_cut(moment: Moment) -> bool:
    return bool(moment.order.respawn or moment.order.teleport)


def last_take(recent: Sequence[Moment]) -> Take | None:
    """Standing still is left out, so that the move stays while the player's hands are on the sliders."""
    moments = list(recent)
    last = next((i for i in reversed(range(len(moments))) if _steers(moments[i]) and not _is_cut(moments[i])), None)
    if last is None:
        return None
    first, end, time = last, last + 1, moments[last].before.time
    earliest = _STRIDE * floor((time - _SHORTEST) / _STRIDE)
    for index in reversed(range(last)):
        moment = moments[index]
        if _is_cut(moment) or moment.before.time < max(earliest, moments[first].before.time - _PAUSE):
            break
        first = index if _steers(moment) else first
    while end < len(moments) and moments[end].before.time < time + _AFTERMATH and not _is_cut(moments[end]):
        end += 1
    return Take(moments[first].before, moments[first:end], last + 1 - first)


class Sample(NamedTuple):
    snapshot: Snapshot
    position: Vec  # It goes on past the edge of a repeating level, where the body wraps.
    flying: bool
    cut: bool  # The body has respawned or been teleported since the last one.


class Retake:
    """A take with one feel. It is played a little at a time, on a simulation that others may use in between."""

    def __init__(self, take: Take, feel: Feel) -> None:
        # The take's orders are one for each tick, so they mean the same only at its own tick rate.
        self.take, self.feel, self._simulation = take, feel, (take.moments[0].order.feel or feel).simulation
        self.samples: list[Sample] = []
        self._over = False  # The body came to rest or died after the last input.

    @property
    def dt(self) -> float:
        return 1 / self._simulation.tick_rate

    @property
    def complete(self) -> bool:
        played = len(self.samples) - 1
        return played >= len(self.take.moments) or (self._over and played >= self.take.steered)

    @property
    def last_landing(self) -> int:
        """The sample at which the last flight lands, or falls well below where it began; or else the last one."""
        samples, end = self.samples, len(self.samples) - 1
        start = max((n for n in range(end) if samples[n + 1].flying and not samples[n].flying), default=end)
        low = samples[start].position[2] - self.feel.body.height / 2
        return next((n for n in range(start + 1, end) if not samples[n].flying or samples[n].position[2] < low), end)

    def go_on_with(self, take: Take) -> bool:
        """Follow a take that has grown. Returns False for another one, as after a rewind."""
        played = len(self.samples) - 1
        same = (
            take.start is self.take.start
            and take.moments[played - 1 : played] == self.take.moments[played - 1 : played]
        )
        if same:
            self.take = take
        return same

    def show(self, sim: Simulation, snapshot: Snapshot) -> None:
        """Put the simulation at one of this retake's moments."""
        sim.prepare(Order(feel=replace(self.feel, simulation=self._simulation), state=snapshot))

    def play(self, sim: Simulation, has_time: Callable[[], bool]) -> None:
        """Go on for at least one tick, and then for as long as there is time."""
        samples, hero = self.samples, sim.hero
        self.show(sim, samples[-1].snapshot if samples else self.take.start)
        if not samples:
            samples.append(Sample(self.take.start, hero.position, hero.mode in _FLYING, cut=False))
        while not self.complete:
            order = self.take.moments[len(samples) - 1].order
            sim.step(order.intent)
            cut, idle = "respawn" in sim.events or "teleport" in sim.events, len(samples) > self.take.steered
            self._over = idle and (
                "respawn" in sim.events or (hero.mode == Mode.GROUND and length(hero.own_velocity) < _AT_REST)
            )
            if not (self._over and cut):
                position = sim.level.nearest_copy(hero.position, samples[-1].position)
                samples.append(Sample(sim.save(), position, hero.mode in _FLYING, cut))
            if not has_time():
                break

"""One tick of the game: move the solids, step the controller, fire the triggers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from controller import Character, Intent, Pose, State
from controller.vec import ZERO, Vec, add

from ..config.schema import Feel
from ..level.model import Level, Part
from .markers import RULES
from .parts import KINDS, Crumbling, PartStates, Reactive, Switches, Tick
from .parts.switches import thrown_long_ago
from .triggers import Trigger, Triggers

DYING_TIME = 0.3
_UNTOUCHED: PartStates = {}
R = TypeVar("R", bound=Reactive)


class Progress(NamedTuple):
    clock: float = 0.0  # It starts with the first move, and stops at the goal.
    checkpoint: int = -1
    visited: tuple[int, ...] = ()  # checkpoints
    collected: tuple[int, ...] = ()
    finished: bool = False
    respawns: int = 0
    dying: float = 0.0  # seconds until a respawn
    pad: int = -1  # the one that is being touched


class Snapshot(NamedTuple):
    time: float
    body: State
    progress: Progress
    parts: PartStates = _UNTOUCHED

    def with_switches(self, names: Iterable[str]) -> Snapshot:
        """The same moment, with just these switches thrown, and long ago."""
        return self._replace(parts={**self.parts, Switches.name: thrown_long_ago(names)})


class Order(NamedTuple):
    """All that is done to the simulation in one tick. The same orders always give the same trace."""

    intent: Intent = Intent()
    level: Level | None = None  # start it afresh
    feel: Feel | None = None
    state: Snapshot | None = None
    teleport: Vec | None = None
    respawn: bool = False
    impulse: Vec | None = None
    pitch: float | None = None  # of the view; the simulation ignores it

    def held(self) -> Order:
        """The order for the ticks after the first."""
        return Order(self.intent, pitch=self.pitch)


class Simulation:
    def __init__(self, level: Level, feel: Feel) -> None:
        self.base_feel = feel
        """The player's own settings."""
        self.events: list[str] = []
        self.gate = -1
        """The gate that the body was in during the last tick."""
        self._start(level)

    def _start(self, level: Level) -> None:
        self.feel = level.feel_in_force(self.base_feel)
        """The settings in force: the player's, with the level's own on top."""
        self.thrown: dict[str, float] = {}
        """When each switch was thrown, by its name."""
        self.level, self.world = level, level.make_world(self.thrown)
        self.hero = Character(self.world, level.spawn.position, self.feel, facing=level.spawn.heading)
        self.progress = Progress()
        self._triggers = Triggers(level, self.world)
        self._tick = Tick(self.world, self.hero, self.thrown)
        self._kinds = [kind(level, self._tick) for kind in KINDS]
        self.reactive_parts = [kind for kind in self._kinds if kind.parts]
        """The kinds that this level has."""

    def reactive(self, kind: type[R]) -> R:
        """The level's parts of one kind."""
        return next(found for found in self._kinds if isinstance(found, kind))

    def pose_of(self, part: Part, time: float | None = None) -> Pose:
        """Where a part is now, or at another time if no more switches are thrown."""
        return part.pose_at(self.world.time if time is None else time, self.thrown)

    def place_of(self, event: str) -> Vec:
        """Where one of the last tick's events happened: at the part that fired it, or else at the feet."""
        return self.level.nearest_copy(self._tick.places.get(event, self.hero.position), self.hero.position)

    def is_solid(self, part: Part) -> bool:
        return part.finish.collide and not (part.finish.crumble and part.key in self.reactive(Crumbling).gone)

    @property
    def dt(self) -> float:
        return 1 / self.feel.simulation.tick_rate

    @property
    def goal_locked(self) -> bool:
        return self.level.goal_locked and len(self.progress.visited) < len(self.level.checkpoints)

    def prepare(self, order: Order) -> None:
        """The part of an order that comes before its tick."""
        if order.feel:
            self.base_feel = order.feel
            self.feel = self.hero.settings = self.level.feel_in_force(order.feel)
        if order.level:
            self._start(order.level)
        if order.state:
            self.restore(order.state)
        if order.teleport:
            self.hero.teleport(order.teleport, order.intent.heading)
            self.progress = self.progress._replace(dying=0.0)
        if order.impulse:
            self.hero.push(order.impulse)

    def play(self, order: Order) -> None:
        self.prepare(order)
        self.step(order.intent, respawn=order.respawn)

    def step(self, intent: Intent, *, respawn: bool = False) -> None:
        hero, dt = self.hero, self.dt
        self.events = self._tick.events = []
        self.gate = -1
        self.world.step(dt)
        self._run_clock(intent, dt)
        dying = self.progress.dying > dt and not respawn
        if not dying and (respawn or self.progress.dying or hero.position[2] < self.level.floor):
            self._respawn()
        for kind in self.reactive_parts:
            kind.before_move()
        if dying:
            self.progress = self.progress._replace(dying=self.progress.dying - dt)
            return
        start = hero.position
        self.events += hero.step(intent)
        start = self._tick.start = add(start, hero.wrap_shift)
        for kind in self.reactive_parts:
            kind.after_move()
        if "crush" in self.events or "burn" in self.events:
            self.progress = self.progress._replace(dying=DYING_TIME)
            return
        passed = self._triggers.passed(start, hero.position, self.feel.body.radius, hero.height)
        if passed or self.progress.pad >= 0:
            self._fire(passed)

    def _run_clock(self, intent: Intent, dt: float) -> None:
        progress = self.progress
        if not progress.finished and (progress.clock or intent.jump or any(intent.move)):
            self.progress = Progress(progress.clock + dt, *progress[1:])

    def _respawn(self) -> None:
        progress = self.progress
        spot = self.level.checkpoints[progress.checkpoint] if progress.checkpoint >= 0 else self.level.spawn
        self.hero.teleport(add(spot.position, self.world.shift_home(spot.position)), spot.heading)
        self.progress = progress._replace(dying=0.0, respawns=progress.respawns + 1)
        self.events.append("respawn")
        for kind in self.reactive_parts:
            kind.on_respawn()

    def _fire(self, passed: list[Trigger]) -> None:
        for trigger in passed:
            if RULES[trigger.kind](self, trigger.number):
                self.events.append(trigger.kind)
        pad = next((trigger.number for trigger in reversed(passed) if trigger.kind == "pad"), -1)
        self.progress = self.progress._replace(pad=pad)

    def save(self) -> Snapshot:
        parts = {kind.name: kind.state for kind in self.reactive_parts if kind.state}
        return Snapshot(self.world.time, self.hero.save(), self.progress, parts)

    def restore(self, snapshot: Snapshot) -> None:
        """A snapshot of another version of the level may name markers that are gone; those are dropped."""
        self.world.time, progress = snapshot.time, snapshot.progress
        for kind in self.reactive_parts:
            kind.restore(snapshot.parts.get(kind.name, {}))
        self.hero.restore(snapshot.body)
        self.hero.wrap_shift, self.events = ZERO, []
        self.progress = progress._replace(
            checkpoint=progress.checkpoint if progress.checkpoint < len(self.level.checkpoints) else -1,
            visited=tuple(n for n in progress.visited if n < len(self.level.checkpoints)),
            collected=tuple(n for n in progress.collected if n < len(self.level.collectibles)),
        )

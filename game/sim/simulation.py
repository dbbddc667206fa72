"""One tick of the game: move the solids, step the controller, fire the triggers."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, TypeVar

from controller import Character, Intent, Pose, State
from controller.vec import ZERO, Vec, add

from ..config.schema import Feel
from ..level.model import Level, Part, Teleporter, Wired
from ..level.motion import Motion, Run
from .markers import Markers
from .outlook import Cause, Facts, Fate, Influence
from .parts import KINDS, Crumbling, PartStates, Reactive, Switches, Tick
from .parts.board import on_for_good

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
    arrived: tuple[int, ...] = ()  # the teleporters that a teleporter has put the body in, until it leaves them


class Snapshot(NamedTuple):
    time: float
    body: State
    progress: Progress
    parts: PartStates = _UNTOUCHED

    def with_switches(self, names: Iterable[str]) -> Snapshot:
        """The same moment, with just these switches on, and since long ago."""
        return self._replace(parts={**self.parts, Switches.name: on_for_good(names)})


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
    level: Level
    progress: Progress
    switches: Switches

    def __init__(self, level: Level, feel: Feel) -> None:
        self.base_feel = feel
        """The player's own settings."""
        self.events: list[str] = []
        self.gate = -1
        """The gate that the body was in during the last tick."""
        self.teleporter: Teleporter | None = None
        """The last one that fired. It is for the tick that has the event."""
        self._start(level)

    def _start(self, level: Level) -> None:
        self.feel = level.feel_in_force(self.base_feel)
        """The settings in force: the player's, with the level's own on top."""
        self.runs: dict[str, Run] = {}
        """What `Part.pose_at` needs to pose the solids that follow switches, at any time in the last tick."""
        self.level, self.world = level, level.make_world(self.runs)
        self.hero = Character(self.world, level.spawn.position, self.feel, facing=level.spawn.heading)
        self.progress = Progress()
        self._tick = Tick(self.world, self.hero, self.runs)
        self._markers = Markers(self, self._tick)
        self._kinds = [kind(level, self._tick) for kind in KINDS]
        self.reactive_parts = [kind for kind in self._kinds if kind.present]
        """The kinds that this level has."""
        self.switches = self.reactive(Switches)

    def reactive(self, kind: type[R]) -> R:
        """The level's parts of one kind."""
        return next(found for found in self._kinds if isinstance(found, kind))

    def pose_of(self, part: Part, time: float | None = None) -> Pose:
        """Where a part is now, or at another time if until then the player does nothing."""
        if time is None or not part.switched_motions:
            return part.pose_at(self.world.time if time is None else time, self.runs)
        return part.pose_at(time, self.switches.runs_at(time))

    def frame_of(self, motion: Motion, time: float | None = None) -> Pose:
        """The same, for a motion's frame."""
        time = self.world.time if time is None else time
        return motion.frame_at(time, self.switches.runs_at(time) if motion.switched else self.runs)

    def position_of(self, thing: Wired) -> Vec | None:
        """Where something that sets or follows a switch is now. A relay may have no place."""
        return self._tick.position_of(thing)

    def place_of(self, event: str) -> Vec:
        """Where one of the last tick's events happened: at the part that fired it, or else at the feet."""
        return self.level.nearest_copy(self._tick.places.get(event) or self.hero.position, self.hero.position)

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
        dying, start = self.progress.dying > dt and not respawn, hero.position
        if not dying and (respawn or self.progress.dying or start[2] < self.level.floor):
            self._respawn()
            start = hero.position
        for kind in self.reactive_parts:
            kind.before_move()
        if dying:
            self.progress = self.progress._replace(dying=self.progress.dying - dt)
            return
        self.events += self._move_body(intent)
        self._tick.start, self._tick.end = add(start, hero.wrap_shift), hero.position
        passed, teleporter = self._markers.passed()
        for kind in self.reactive_parts:
            kind.after_move()
        if "crush" in self.events or "burn" in self.events:
            self.progress = self.progress._replace(dying=DYING_TIME)
        elif passed or teleporter or self.progress.pad >= 0 or self.progress.arrived:
            self._markers.fire(passed, teleporter)

    def _move_body(self, intent: Intent) -> tuple[str, ...]:
        """Where a door that waits for the body would crush it, the tick is played again with the door held still."""
        if not (doors := self.switches.yielding()):
            return self.hero.step(intent)
        body, board, events = self.hero.save(), self.switches.state, self.hero.step(intent)
        # Each door is tried alone first, so that one which is only nearby goes on.
        for held in [[door] for door in doors] + [doors] * (len(doors) > 1):
            if "crush" not in events:
                break
            self.switches.stall(board, held)
            self.hero.restore(body)
            events = self.hero.step(intent)
        return events

    def _run_clock(self, intent: Intent, dt: float) -> None:
        progress = self.progress
        if not progress.finished and (progress.clock or intent.jump or intent.dash or any(intent.move)):
            self.progress = Progress(progress.clock + dt, *progress[1:])

    def _respawn(self) -> None:
        progress = self.progress
        spot = self.level.checkpoints[progress.checkpoint] if progress.checkpoint >= 0 else self.level.spawn
        self.hero.teleport(add(spot.position, self.world.shift_home(spot.position)), spot.heading)
        self.progress = progress._replace(dying=0.0, arrived=(), respawns=progress.respawns + 1)
        self.events.append("respawn")
        for kind in self.reactive_parts:
            kind.on_respawn()

    def save(self) -> Snapshot:
        parts = {kind.name: kind.state for kind in self.reactive_parts if kind.state}
        return Snapshot(self.world.time, self.hero.save(), self.progress, parts)

    def restore(self, snapshot: Snapshot) -> None:
        """A snapshot of another version of the level may name markers that are gone; those are dropped."""
        self.world.time, progress = snapshot.time, snapshot.progress
        for kind in self.reactive_parts:
            kind.restore(snapshot.parts.get(kind.name))
        self.hero.restore(snapshot.body)
        self.hero.wrap_shift, self.events, self.gate = ZERO, [], -1
        self.progress = _fitted(progress, self.level)

    # What a search asks. Each kind of part, and the markers, give their share.

    def facts(self) -> Facts:
        """How play has changed the level, as far as that may decide where the player can go."""
        facts = self._markers.facts()
        for kind in self.reactive_parts:
            facts |= kind.facts()
        return facts

    def influences(self) -> list[Influence]:
        return [*self._markers.influences(), *(found for kind in self.reactive_parts for found in kind.influences())]

    def fates(self, touched: Collection[Influence]) -> dict[Part, Fate]:
        """What may become of each part that play can change, from now on and with no respawn.

        The player is taken to work these influences at will and in any order, and no others.
        """
        fates: dict[Part, Fate] = {}
        for kind in self.reactive_parts:
            for part, fate in kind.fates(touched).items():
                fates[part] = max(fate, fates.get(part, fate))
        return fates

    def dormant(self, touched: Collection[Influence]) -> set[str]:
        """The subjects of the influences that never act, on the same terms."""
        return {subject for kind in self.reactive_parts for subject in kind.dormant(touched)}

    def foresee(self, touched: Sequence[Influence]) -> Facts:
        """The standing facts that touching these influences in turn would bring about or end. It is only a prediction.

        It starts from the present as it will be once all has settled, and takes the player to be quick enough for any
        timer. A fact has `inf` if the change is still there when all has settled again, and otherwise 0.
        """
        facts = self._markers.foresee(touched)
        for kind in self.reactive_parts:
            facts |= kind.foresee(touched)
        return facts

    def causes(self) -> dict[str, Cause]:
        return {subject: cause for kind in self.reactive_parts for subject, cause in kind.causes().items()}

    def explain(self, part: Part) -> str:
        """A clause on why a solid is as it is now, or nothing."""
        return ", and ".join(filter(None, (kind.explain(part) for kind in self.reactive_parts)))


def _fitted(progress: Progress, level: Level) -> Progress:
    checkpoints, gems = len(level.checkpoints), len(level.collectibles)
    last = max((progress.checkpoint, *progress.visited))
    if last < checkpoints and max(progress.collected, default=-1) < gems and progress.pad < len(level.pads):
        return progress
    return progress._replace(
        checkpoint=progress.checkpoint if progress.checkpoint < checkpoints else -1,
        visited=tuple(n for n in progress.visited if n < checkpoints),
        collected=tuple(n for n in progress.collected if n < gems),
        pad=progress.pad if progress.pad < len(level.pads) else -1,
    )

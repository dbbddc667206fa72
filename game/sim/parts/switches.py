"""Switches in play: what the body presses, and what presentation and a search ask. circuit.py has the rules."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from math import dist, inf
from typing import NamedTuple

from controller.vec import Vec, Z, along

from ...level.model import Key, Level, Part
from ...level.motion import LONG_AGO, UNSTARTED, Motion, Runs
from ...level.switches import GAME_SWITCH, Names, Relay, Switch
from ...level.volumes import PartIndex
from ..outlook import LONGEST_WAIT, Cause, Fact, Facts, Fate, Influence, lapse, teleporter_fact
from .base import Keyed, Reactive, Tick
from .board import HOLDING, REFUSED, Board, keyed_board, read_board
from .circuit import Circuit, key_of
from .foresight import Foresight, causes_in, subject_of
from .overlap import Overlap

# A press goes on until the body is clearly off the plate. Otherwise one that wavers on the edge would toggle twice.
_RELEASE_GAP, _RELEASE_NORMAL_Z = 0.06, 0.5
_LIFT_TRAVEL = 1.0  # A plate that moves further than this when it is pressed is taken for a lift.
_UNTOUCHED = Board()
_NOTHING: dict[str, Part] = {}

Door = frozenset[str]
"""All the solids that follow just these switches. They wait together, so that a door of many solids stays whole."""


class Timer(NamedTuple):
    left: float
    whole: float


class Switches(Reactive):
    """A respawn puts each switch, and what it moves, back as it was when the checkpoint was reached."""

    name = "switch"
    state: Board

    def __init__(self, level: Level, tick: Tick) -> None:
        super().__init__(level, tick)
        self.state, self._circuit = _UNTOUCHED, Circuit(level)
        self._presses = {part: (key_of(p), p) for part in self.parts if (p := part.finish.switch)}
        self._overlap = Overlap(tick, list(self._presses))
        self._followers = PartIndex([part for part in self.parts if part.switched_motions], level.wrap)
        self._posed: Runs = self.state.runs  # what the world's solids go by
        # While the board and the presses are these, nothing changes before this time.
        self._quiet: tuple[Board | None, Collection[str], float] = (None, (), 0.0)
        self._forecast: tuple[Board | None, float, list[tuple[float, Board]]] = (None, 0.0, [])

    @staticmethod
    def applies_to(part: Part) -> bool:
        return bool(part.finish.switch or part.switched_motions)

    @property
    def present(self) -> bool:
        return bool(self.level.wiring)

    @property
    def on(self) -> Mapping[str, float]:
        """The switches that are on, each with the time at which it went on."""
        return self.state.on

    def before_move(self) -> None:
        """A change takes effect only now, so that until now the last tick can be drawn as it was played."""
        if self._posed is not self.state.runs:
            self._posed = self.state.runs
            self.tick.set_runs(self._posed)

    def after_move(self) -> None:
        board, now, touched = self.state, self.tick.world.time, self._touched()
        quiet, presses, until = self._quiet
        if board is quiet and now < until and touched.keys() == presses:
            return
        self.state = self._circuit.advanced(board, touched, now)
        if self.state is board:
            self._quiet = board, touched.keys(), self._circuit.next_change(board)
        else:
            self._report(board, touched)

    def _touched(self) -> dict[str, Part]:
        """The solids that the body pressed in this tick, by their setters' keys."""
        overlap, board = self._overlap, self.state
        if not (near := overlap.near()):
            return _NOTHING
        touched, buttons, plates = [], [], []
        for part, shift in near:
            key, (name, mode, seconds, touch, _) = self._presses[part]
            if mode == "once" and not seconds and name in board.on and name not in board.until:
                continue  # It has done its work.
            if not part.finish.collide:
                touched += [part] * overlap.entered(part, shift)
            elif not touch:
                plates.append((part, shift))
            elif key in board.pressed:
                touched += overlap.touched([(part, shift)], _RELEASE_GAP)
            else:
                buttons.append((part, shift))
        touched += overlap.touched(buttons) + overlap.stood_on(plates)
        if left := [part for part, _ in plates if self._presses[part][0] in board.pressed and part not in touched]:
            below = overlap.beneath(_RELEASE_GAP, _RELEASE_NORMAL_Z)
            touched += [part for part in left if part in below]
        return {self._presses[part][0]: part for part in touched}

    def _report(self, before: Board, touched: Mapping[str, Part]) -> None:
        tick, board, pressed = self.tick, self.state, {self._presses[part][1].name: part for part in touched.values()}
        for name in sorted(before.on.keys() ^ board.on.keys()):
            setter = pressed.get(name) or self._setter_of(name)
            tick.report("switch" if name in board.on else "switch_off", tick.position_of(setter) if setter else None)
        for key, part in touched.items():
            if board.pressed[key] == REFUSED and key not in before.pressed:
                tick.report("locked", tick.position_of(part))

    def _setter_of(self, name: str) -> Part | Key | Relay | None:
        wires = self.level.wiring.get(name)
        return wires.setters[0] if wires and wires.setters else None

    def lies_there(self, key: Key) -> bool:
        """Whether a key can be seen and picked up."""
        return self.state.shows(key)

    def turn_on(self, name: str) -> None:
        self.state = self._circuit.latched(self.state, name, self.tick.world.time)

    def yielding(self) -> list[Door]:
        """The doors near the body that are under way, and that wait rather than crush it."""
        board, hero = self.state, self.tick.hero
        if not board.runs:
            return []
        half = hero.height / 2
        near = self._followers.near(along(hero.position, Z, half), half + hero.settings.body.radius)
        motions = (motion for part, _ in near for motion in part.switched_motions if self._yields(motion, board))
        return list(dict.fromkeys(frozenset(motion.switch) for motion in motions))

    def _yields(self, motion: Motion, board: Board) -> bool:
        run, world = board.runs.get(motion.key), self.tick.world
        return run is not None and not motion.crushes(run) and motion.rests_at(run) > world.time - world.dt

    def stall(self, board: Board, doors: Collection[Door]) -> None:
        """Keep these doors, for the whole of this tick, where they were at its start. `board` is as it was then."""
        now, dt = self.tick.world.time, self.tick.world.dt
        stalled = {
            key: motion.stalled(board.runs[key], now - dt, now)
            for key, motion in self._circuit.motions.items()
            if frozenset(motion.switch) in doors and self._yields(motion, board)
        }
        self.state = replace(board, runs={**board.runs, **stalled})
        self.before_move()

    def has_unsaved_key(self, checkpoint: Vec) -> bool:
        """Whether the player holds a key that a respawn would take away, and that this checkpoint would keep."""
        board = self.state
        held = {key.switch for key in self.level.keys if key.switch in board.on and key.switch not in board.until}
        return bool(held and held.difference((board.kept or _UNTOUCHED).on, self.undone_at(checkpoint)))

    def on_checkpoint(self, position: Vec) -> None:
        kept = self._circuit.without(self.state, self.undone_at(position))
        self.state = replace(self.state, kept=kept.shifted(-self.tick.world.time) or None)

    def undone_at(self, checkpoint: Vec) -> set[str]:
        """A lift that carries its own switch can't be called back, so it must wait at the checkpoint's end."""
        distance = self.level.distance
        return {name for name, start, end in self._lifts if distance(start, checkpoint) < distance(end, checkpoint)}

    @cached_property
    def _lifts(self) -> list[tuple[str, Vec, Vec]]:
        """The switch and the two ends of each lift that is sent off for good by standing on it."""
        lifts = []
        for part, (_, switch) in self._presses.items():
            if part.switched_motions and part.finish.collide and not (switch.lets_go or switch.touch):
                sent = {m.key: m.started(0.0) for m in part.switched_motions if switch.name in m.switch}
                lifts.append((switch.name, part.pose_at(-LONG_AGO).origin, part.pose_at(-LONG_AGO, sent).origin))
        return [lift for lift in lifts if dist(*lift[1:]) > _LIFT_TRAVEL]

    def on_respawn(self) -> None:
        kept = self.state.kept
        self.restore(kept and replace(kept.shifted(self.tick.world.time), kept=kept))

    def restore(self, state: Board | None) -> None:
        if state is not self.state:
            self.state = self._circuit.fitted(state, self.tick.world.time) if state else _UNTOUCHED
        self.before_move()

    @staticmethod
    def to_keyed(state: Board) -> Keyed:
        return keyed_board(state)

    @staticmethod
    def from_keyed(keyed: Keyed) -> Board:
        return read_board(keyed)

    # What presentation reads

    def timers(self) -> dict[str, Timer]:
        """The switches that are on for a time. One that is still pressed has all of its time left."""
        board, setters, now = self.state, self._circuit.setters, self.tick.world.time
        left = {name: time - now for name, time in board.until.items()}
        for key, does in board.pressed.items():
            if does == HOLDING and (name := setters[key].name) in left:
                left[name] = max(left[name], setters[key].seconds)
        return {name: Timer(rest, max(rest, self._circuit.longest[name])) for name, rest in left.items() if rest > 0}

    def keys_held(self) -> list[Key]:
        """One for each switch, in the order in which they were picked up."""
        held = {key.switch: key for key in reversed(self.level.keys) if key.switch in self.on}
        return sorted(held.values(), key=lambda key: self.on[key.switch])

    def moving(self) -> list[Part]:
        """One part of each solid that follows a switch and is under way."""
        now, motions = self.tick.world.time, self._circuit.motions
        under_way = (key for key, run in self.state.runs.items() if run.since < now < motions[key].rests_at(run))
        return list(dict.fromkeys(part for key in under_way for part in self._solids_of[key]))

    @cached_property
    def _solids_of(self) -> dict[str, list[Part]]:
        """By a motion's key, the first part of each solid that it moves."""
        solids: dict[str, dict[str, Part]] = defaultdict(dict)
        for part in self._followers.parts:
            for motion in part.switched_motions:
                solids[motion.key].setdefault(part.key, part)
        return {key: list(parts.values()) for key, parts in solids.items()}

    def runs_at(self, time: float) -> Runs:
        """The runs at a time, if until then the body goes on pressing what it presses now."""
        if time <= self.tick.world.time:
            return self._posed
        return next((board for since, board in reversed(self._to_come()) if since <= time), self.state).runs

    def _to_come(self) -> list[tuple[float, Board]]:
        board, time, boards = self._forecast
        now = self.tick.world.time
        if board is not self.state or time > now or (boards and boards[0][0] <= now):
            boards = self._circuit.forecast(self.state, now, self.tick.dt)
            self._forecast = self.state, now, boards
        return boards

    # What a search asks

    def facts(self) -> Facts:
        board, now, motions = self.state, self.tick.world.time, self._circuit.motions
        lasts = dict.fromkeys(board.on, inf)
        # What holds only while it is pressed doesn't last, since the player has to move on.
        to_come = self._circuit.forecast(board, now, self.tick.dt, lets_go=True) if board.pressed else self._to_come()
        for time, later in reversed(to_come):
            lasts |= dict.fromkeys(board.on.keys() - later.on.keys(), lapse(time - now))
        facts = {
            fact: min(lasts[other] for other in names)
            for name in lasts
            for fact, names in self._standing[name]
            if board.all_on(names)
        }
        due = [(self._circuit.setters[key].name, time) for key, time in board.due.items()]
        for time, later in to_come[:1]:  # Even with no delay, a relay answers only in the next tick.
            due += [(name, time) for name in later.on if name not in board.on and time < now + 2 * self.tick.dt]
        for name, time in due:
            facts[Fact(subject_of(name), f'a relay is about to press "{name}"')] = lapse(time - now)
        for key, run in board.runs.items():
            if now < (rest := motions[key].rests_at(run)) < inf:
                facts |= {
                    Fact(part.key, f"{part.source} is moving"): lapse(rest - now) for part in self._solids_of[key]
                }
        return facts

    @cached_property
    def _standing(self) -> Mapping[str, list[tuple[Fact, Names]]]:
        """The facts that hold while some switches are all on. Each is listed under every one of those."""
        facts = [(Fact(subject_of(name), f'the switch "{name}" is on'), (name,)) for name in self._circuit.names]
        moved = [
            (Fact(part.key, f"{part.source} has moved"), self._circuit.motions[key].switch)
            for key, parts in self._solids_of.items()
            for part in parts
        ]
        ports = [(teleporter_fact(number), port.needs) for number, port in enumerate(self.level.teleporters)]
        standing: dict[str, list[tuple[Fact, Names]]] = defaultdict(list)
        for fact, names in (*facts, *moved, *ports):
            for name in names:
                standing[name].append((fact, names))
        return standing

    def foresee(self, touched: Sequence[Influence]) -> Facts:
        return self._foresight.changes(self.state, self.tick.world.time, [influence.source for influence in touched])

    @cached_property
    def _foresight(self) -> Foresight:
        setters = {part: key for part, (key, _) in self._presses.items()}
        return Foresight(self._circuit, setters, self.level.keys, self._standing)

    def causes(self) -> dict[str, Cause]:
        return causes_in(self.level)

    def influences(self) -> Iterator[Influence]:
        for part, (_, switch) in self._presses.items():
            yield Influence(part, f'the switch "{switch.name}" on {part.source}', sets=True)

    def _prospects(self, touched: Collection[Influence]) -> tuple[set[str], set[str]]:
        sources = {influence.source for influence in touched}
        presses = [switch for part, (_, switch) in self._presses.items() if part in sources]
        presses += [
            Switch(key.switch, needs=key.needs) for key in self.level.keys if (key.position, key.radius) in sources
        ]
        return self._circuit.prospects(self.state, presses, self.tick.world.time + LONGEST_WAIT)

    def dormant(self, touched: Collection[Influence]) -> set[str]:
        may = self._prospects(touched)[0]
        return {teleporter_fact(n).subject for n, port in enumerate(self.level.teleporters) if set(port.needs) - may}

    def fates(self, touched: Collection[Influence]) -> dict[Part, Fate]:
        now, (may, stay) = self.tick.world.time, self._prospects(touched)

        def stays(motion: Motion) -> bool:
            run = self.state.runs.get(motion.key, UNSTARTED)
            fixed = stay.issuperset(motion.switch) if run.on else not may.issuperset(motion.switch)
            return bool(motion.switch) and fixed and motion.rests_at(run) <= now

        movers = ((part, part.motion) for part in self._followers.parts if part.motion)
        return {part: Fate.STAYS if all(map(stays, motion.layers())) else Fate.CHANGES for part, motion in movers}

    def explain(self, part: Part) -> str:
        names = list(dict.fromkeys(name for motion in part.switched_motions for name in motion.switch))
        if not names:
            return ""
        if off := [name for name in names if name not in self.on]:
            return "it waits for " + " and ".join(map(self._described, off))
        return "it has been moved by " + " and ".join(map(self._described, names))

    def _described(self, name: str) -> str:
        setter = self._setter_of(name)
        if isinstance(setter, Key):
            return f'the key "{name}"'
        if isinstance(setter, Relay):
            how = "a relay sets from " + " and ".join(f'"{other}"' for other in setter.when + setter.unless)
        else:
            how = f"{setter.source} sets" if setter else "the game sets" if name == GAME_SWITCH else "nothing sets"
        seconds = self._circuit.longest[name]
        needs = setter.finish.switch.needs if isinstance(setter, Part) and setter.finish.switch else ()
        how += f" for {seconds:g} s" * bool(seconds)
        if missing := [f'"{other}"' for other in needs if other not in self.on]:
            how += f", but only with {' and '.join(missing)}"
        return f'the switch "{name}", which {how}'

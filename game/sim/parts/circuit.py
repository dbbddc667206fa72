"""The rules of a level's switches, as pure functions of a `Board`. Nothing here knows of the body."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from math import inf

from ...level.model import Level
from ...level.motion import UNSTARTED, Motion
from ...level.switches import GAME_SWITCHES, Relay, Switch
from .board import HOLDING, REFUSED, SPENT, Board

_ROUNDING = 1e-9  # The time is a sum of ticks, so it can fall just short of a whole second.
_MOST_FORECASTS = 64  # Relays can make a clock, which never settles.


def key_of(switch: Switch) -> str:
    """Solids that work a switch in the same way share a key. So a plate can be made of tiles, and toggles once."""
    return repr(tuple(switch))


class Circuit:
    def __init__(self, level: Level) -> None:
        self.relays = {f"relay {n} {key_of(relay.switch)}": relay for n, relay in enumerate(level.relays)}
        self.setters = {key_of(part.finish.switch): part.finish.switch for part in level.parts if part.finish.switch}
        self.setters |= {key: relay.switch for key, relay in self.relays.items()}
        """What each press does, by its key."""
        self.motions = level.switched_motions
        self.longest: dict[str, float] = defaultdict(float)
        """The longest timer of each switch."""
        for switch in self.setters.values():
            self.longest[switch.name] = max(self.longest[switch.name], switch.seconds)
        self.names = {*level.switches, *GAME_SWITCHES}
        self._lasting = {*GAME_SWITCHES, *(key.switch for key in level.keys)}  # those that can be on for good
        self._lasting |= {
            switch.name for switch in self.setters.values() if switch.mode != "off" and not switch.lets_go
        }
        self._followers: dict[str, list[str]] = {}  # the keys of the motions that follow each switch
        for key, motion in self.motions.items():
            for name in motion.switch:
                self._followers.setdefault(name, []).append(key)

    def advanced(self, board: Board, touched: Collection[str], now: float) -> Board:
        """The board after a tick in which the body pressed these setters. It is the same object if nothing changed.

        Relays and `needs` read the switches as they were before the tick, so the order of a level's tables never
        matters, and a press of a single tick is seen by all.
        """
        after = self._switched(board, touched, now)
        return after if after.on.keys() == board.on.keys() else self.followed(after, now)

    def _switched(self, board: Board, touched: Collection[str], now: float) -> Board:
        """The same, but the motions are left as they were."""
        on, until, pressed, due = dict(board.on), dict(board.until), dict(board.pressed), dict(board.due)
        pressing = [*sorted(touched), *self._pressing_relays(board, due, now)]
        working = {key: self.setters[key] for key in pressing if board.all_on(self.setters[key].needs)}
        for key in [key for key in pressed if key not in working]:
            name, seconds = self.setters[key].name, self.setters[key].seconds
            if pressed.pop(key) == HOLDING and name in until:
                until[name] = max(until[name], now + seconds)
        pressed |= {key: REFUSED for key in pressing if key not in working}
        for key, switch in working.items():
            if pressed.get(key, REFUSED) == REFUSED:
                pressed[key] = self._press(switch, on, until, pressed, now)
        held = self.held(pressed)
        for name in [name for name, time in until.items() if time <= now + _ROUNDING and name not in held]:
            del on[name], until[name]
        if (on, until, pressed, due) == (board.on, board.until, board.pressed, board.due):
            return board
        return Board(on, until, pressed, due, board.runs, board.kept)

    def _pressing_relays(self, board: Board, due: dict[str, float], now: float) -> Iterator[str]:
        """Also keeps `due` up to date. A delayed press comes even if its condition has passed, and lasts a tick."""
        for key, relay in self.relays.items():
            if key in due:
                if due[key] <= now + _ROUNDING:
                    del due[key]
                    yield key
            elif _enough(relay, board.on) and not any(name in board.on for name in relay.unless):
                if relay.delay and key not in board.pressed:
                    due[key] = now + relay.delay
                else:
                    yield key

    def _press(
        self, switch: Switch, on: dict[str, float], until: dict[str, float], pressed: dict[str, int], now: float
    ) -> int:
        """Begin a press, and return what it goes on doing."""
        name = switch.name
        if switch.mode == "off" or (switch.mode == "toggle" and name in on):
            on.pop(name, None)
            until.pop(name, None)
            pressed |= {key: SPENT for key, does in pressed.items() if does and self.setters[key].name == name}
            return SPENT
        if not switch.lets_go:
            on.setdefault(name, now)
            until.pop(name, None)
            return SPENT
        if name not in on:
            on[name] = until[name] = now
        return HOLDING

    def held(self, pressed: Mapping[str, int]) -> set[str]:
        return {self.setters[key].name for key, does in pressed.items() if does == HOLDING}

    def latched(self, board: Board, name: str, now: float) -> Board:
        """The board with a switch on for good."""
        until = {other: time for other, time in board.until.items() if other != name}
        return self.followed(replace(board, on={name: now, **board.on}, until=until), now)

    def followed(self, board: Board, now: float) -> Board:
        """The board with each motion going the way that its switches ask. One with no run starts when they did."""
        runs, on, turned = board.runs, board.on, {}
        for key in (*runs, *(key for name in on for key in self._followers.get(name, ()) if key not in runs)):
            motion, run = self.motions[key], runs.get(key, UNSTARTED)
            if run.on != board.all_on(motion.switch):
                turned[key] = motion.reversed(run, now if key in runs else max(on[name] for name in motion.switch))
        return replace(board, runs={**runs, **turned}) if turned else board

    def fitted(self, board: Board, now: float) -> Board:
        """The board without whatever this level doesn't have. It may be from another version, or from a file."""
        setters = self.setters.keys()
        if not (
            board.until.keys() <= board.on.keys() <= self.names
            and board.pressed.keys() <= setters
            and board.due.keys() <= setters
            and board.runs.keys() <= self.motions.keys()
        ):
            on = {name: time for name, time in board.on.items() if name in self.names}
            board = Board(
                on,
                {name: time for name, time in board.until.items() if name in on},
                {key: does for key, does in board.pressed.items() if key in setters},
                {key: time for key, time in board.due.items() if key in setters},
                {key: run for key, run in board.runs.items() if key in self.motions},
                board.kept,
            )
        for name in board.on:
            # A switch that an edit has given a timer, or a shorter one, mustn't stay on for as long as it used to.
            latest = now + self.longest[name]
            if board.until.get(name, -inf if name in self._lasting else inf) > latest + _ROUNDING:
                board = replace(board, until={**board.until, name: latest})
        return self.followed(board, now)

    def without(self, board: Board, names: Collection[str]) -> Board:
        """The board as if these switches had never been on."""
        on = {name: time for name, time in board.on.items() if name not in names}
        runs = {key: run for key, run in board.runs.items() if not _follows(self.motions[key], names)}
        return replace(board, on=on, until={n: time for n, time in board.until.items() if n in on}, runs=runs)

    def next_change(self, board: Board) -> float:
        """The time at which a timer or a delay next runs out."""
        held = self.held(board.pressed)
        timers = (time for name, time in board.until.items() if name not in held)
        return min((*timers, *board.due.values()), default=inf) - _ROUNDING

    def forecast(self, board: Board, now: float, dt: float, *, lets_go: bool = False) -> list[tuple[float, Board]]:
        """Each change to come, with its time, if the body goes on pressing what it presses now, or else lets go."""
        touched, boards = [key for key in board.pressed if not (lets_go or key in self.relays)], []
        for _ in range(_MOST_FORECASTS if board.until or self.relays else 0):
            now += dt
            after = self.advanced(board, touched, now)
            if after is not board:
                boards.append((now, board := after))
            elif (change := self.next_change(board)) == inf:
                break
            else:
                now += dt * max(0.0, -((now - change) // dt) - 1)  # the last tick before it
        return boards

    def settling(self, board: Board, now: float, horizon: float) -> list[Board]:
        """This board and each that follows it until `horizon`, with nothing pressed. Motions are left out."""
        boards = [board]
        for _ in range(_MOST_FORECASTS):
            if (after := self._switched(boards[-1], (), now)) is not boards[-1]:
                boards.append(after)
            elif (now := self.next_change(after) + _ROUNDING) > horizon:
                break
        return boards

    def hurried(self, board: Board, touched: Collection[str], now: float) -> list[Board]:
        """The same while these setters are pressed, if no timer runs and each delay that turns a switch on is over."""
        boards = [board]
        for _ in range(_MOST_FORECASTS):
            due = {key: time if self.setters[key].mode == "off" else now for key, time in board.due.items()}
            before = replace(board, due=due) if due else board
            if (board := self._switched(before, touched, now)) is before:
                break
            boards.append(board)
        return boards

    def prospects(self, board: Board, presses: Iterable[Switch], horizon: float) -> tuple[set[str], set[str]]:
        """The switches that may be on, and those that must stay on until `horizon`, given these presses at will."""
        may = set(board.on)
        stay, lasting = set(may), {name for name in may if board.until.get(name, inf) > horizon}
        holding = [relay for key, relay in self.relays.items() if board.pressed.get(key) == HOLDING]
        presses = [*presses, *(self.setters[key] for key in (*board.pressed, *board.due))]
        while True:
            before = len(may), len(stay)
            stay &= lasting | {r.switch.name for r in holding if _enough(r, stay) and may.isdisjoint(r.unless)}
            fired = [r.switch for r in self.relays.values() if _enough(r, may) and stay.isdisjoint(r.unless)]
            for switch in (switch for switch in (*presses, *fired) if may.issuperset(switch.needs)):
                if switch.mode != "off":
                    may.add(switch.name)
                if switch.mode in ("toggle", "off"):
                    stay.discard(switch.name)
            if before == (len(may), len(stay)):
                return may, stay


def _enough(relay: Relay, on: Collection[str]) -> bool:
    return sum(name in on for name in relay.when) >= (relay.at_least or len(relay.when))


def _follows(motion: Motion, names: Collection[str]) -> bool:
    return any(name in names for name in motion.switch)

"""Input files: written by hand or recorded, they are the orders for a run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

from controller import Intent

from ..config.reader import apply_settings, read_settings
from ..config.schema import Feel, changes, values_of
from ..errors import BadInput, printable
from ..files import MEGABYTE, toml_value
from ..level.model import Corrections, Level
from ..level.reader import find_level, read_level, reference_to
from ..outputs import Kind, NewerFormat
from ..release import FIRST_MOVEMENT_RULES, MOVEMENT_RULES, RELEASE
from ..table import Table
from .parts.stored import parts_data, read_parts
from .saved_body import read_body, read_like
from .simulation import Order, Progress, Simulation, Snapshot
from .steps import Step, correction_values, path_text, read_corrections, read_path, stamp_of, step_of

FORMAT = 2
LARGEST_FILE = 64 * MEGABYTE
LONGEST_INPUT = 24 * 3600.0
_BUTTONS = tuple(name for name, usual in Intent()._asdict().items() if isinstance(usual, bool))
_KEYS = (
    "seconds",
    "move",
    "heading",
    *_BUTTONS,
    "impulse",
    "pitch",
    "respawn",
    "teleport",
    "level",
    "corrections",
    "settings",
    "state",
)
_FILE_KEYS = ("format", "release", "rules", "settings", "input", "path")
_MOST_TABLES = 2_000_000
_HUGE = 1e7
_FIRST_KEYS = {
    f"{group}.{name}"
    for group, names in {
        "body": "radius height crouch_height step_height",
        "move": "speed sprint_factor crouch_factor max_speed acceleration deceleration air_acceleration air_drag "
        "turn_rate wall_slide",
        "slope": "limit uphill_speed downhill_speed stick launch_angle launch_off_ledges",
        "jump": "height fall_gravity release_height coyote_time buffer_time",
        "fall": "terminal_speed",
        "climb": "speed acceleration radius center_height max_angle reach mantle_time jump_speed",
        "platform": "keep_velocity turn_body",
        "simulation": "tick_rate",
    }.items()
    for name in names.split()
}
"""The settings that every release has written into a recording."""


class Recording(NamedTuple):
    feel: Feel
    holds: list[tuple[Order, int]]  # each with its ticks
    path: dict[int, Step]  # by tick. A file that was written by hand or by release 1 has none.
    own_feel: Feel  # that it starts with, unless a config overrides that
    keeps_ticks: bool  # False if a config has changed the tick rate
    release: str
    rules: int

    def orders(self) -> Iterator[Order]:
        """The order for each tick. A hold that lasts no ticks has its effect in the next tick."""
        pending = Order()
        for order, ticks in self.holds:
            pending = merged(pending, order)
            if ticks:
                yield pending
                yield from repeat(order.held(), ticks - 1)
                pending = Order()


def merged(first: Order, then: Order) -> Order:
    """One order that does what both do."""
    if then.level or then.state:
        first = Order(level=first.level, feel=first.feel)
    elif then.teleport:
        first = first._replace(impulse=None)
    if first.impulse and then.impulse:
        (a, b, c), (x, y, z) = first.impulse, then.impulse
        then = then._replace(impulse=(a + x, b + y, c + z))
    both: list[Any] = [new or old for old, new in zip(first[1:-1], then[1:-1], strict=True)]
    return Order._make([then.intent, *both, then.pitch])


def read_recording(
    path: Path, feel: Feel, *, own_settings: bool, level: Level | None = None, for_path: bool = False
) -> Recording:
    """Read an input file.

    With `own_settings`, the settings in the file go on top of `feel`. Without, they are only checked.
    `level` is the one that it will start in. A restart of it needs no file, which may have been on another computer.
    `for_path` says that a stored path will be used in place of a replay, so that `level` can stand in for any other.
    """
    table = Table.read(path, LARGEST_FILE)
    table.check_format(FORMAT)
    table.allow(*_FILE_KEYS)
    whole, steps = _was_recorded(table), read_path(table.tables("path", _MOST_TABLES))
    first = next((step.level for step in steps.values()), None)
    levels: dict[tuple[str, Corrections], Level] = {}
    if level and first and first.file_name == printable(reference_to(level.path)).rpartition("/")[2]:
        levels[first.reference, first.corrections] = level
    # A recording names all the settings of its release. Those that came later must not change what it plays.
    own_feel = recorded = apply_settings(table.table("settings"), feel if own_settings and not whole else Feel())
    start = feel = recorded if own_settings else feel
    holds, total, keeps_ticks = [], 0.0, True
    for hold in table.tables("input", _MOST_TABLES):
        hold.allow(*_KEYS)
        order = _order(hold)
        if hold.text("level", ""):
            order = order._replace(level=level if for_path and steps else _level(hold, levels))
        if "settings" in hold:
            recorded = apply_settings(hold.table("settings"), recorded)
            if own_settings:
                feel, order = recorded, order._replace(feel=recorded)
        seconds = hold.number("seconds", 0, 0, LONGEST_INPUT)
        total += seconds
        if total > LONGEST_INPUT:
            hold.fail("seconds", f"takes the input past the limit of {LONGEST_INPUT / 3600:g} hours.")
        holds.append((order, round(seconds * feel.simulation.tick_rate)))
        keeps_ticks &= feel.simulation.tick_rate == recorded.simulation.tick_rate
    rules = table.whole("rules", FIRST_MOVEMENT_RULES if whole else MOVEMENT_RULES, 1, 10**9)
    return Recording(start, holds, steps, own_feel, keeps_ticks, table.text("release", "", 40), rules)


def _was_recorded(table: Table) -> bool:
    """Whether the game wrote it, as against a person."""
    return read_settings(table.table("settings")).keys() >= _FIRST_KEYS


def _is_recording(path: Path) -> bool:
    table = Table.read(path, LARGEST_FILE)
    if table.whole("format", 1, 1, 10**9) > FORMAT:
        raise NewerFormat
    return _was_recorded(table.allow(*_FILE_KEYS))


RECORDING = Kind("a recording", _is_recording)


def _level(hold: Table, levels: dict[tuple[str, Corrections], Level]) -> Level:
    key = name, corrections = hold.text("level"), read_corrections(hold)
    if key not in levels:
        try:
            levels[key] = read_level(find_level(name, hold.path.parent), corrections=corrections)
        except BadInput as error:
            hold.fail("level", f"can't be used. {error}")
    return levels[key]


def _order(hold: Table) -> Order:
    right, forward = hold.numbers("move", 2, (0, 0), -_HUGE, _HUGE)
    buttons: dict[str, Any] = {button: hold.flag(button) for button in _BUTTONS}
    return Order(
        Intent((right, forward), hold.number("heading", 0, -_HUGE, _HUGE), **buttons),
        state=_snapshot(hold.table("state")) if "state" in hold else None,
        teleport=hold.vec("teleport") if "teleport" in hold else None,
        respawn=hold.flag("respawn"),
        impulse=hold.vec("impulse", None, -10_000, 10_000) if "impulse" in hold else None,
        pitch=hold.number("pitch", None, -90, 90) if "pitch" in hold else None,
    )


def _snapshot(table: Table) -> Snapshot:
    table.allow("time", "body", "progress", "parts")
    progress = table.table("progress").allow(*Progress._fields)
    done: list[Any] = [
        _indices(progress, key) if usual == () else read_like(progress, key, usual)
        for key, usual in Progress()._asdict().items()
    ]
    states = read_parts(table.table("parts"))
    return Snapshot(table.number("time", 0, 0, _HUGE), read_body(table.table("body")), Progress._make(done), states)


def _indices(table: Table, key: str) -> tuple[int, ...]:
    value = table.values.get(key, [])
    return tuple(map(int, table.numbers(key, len(value) if isinstance(value, list) else 1, (), 0, _HUGE)))


def recording_text(feel: Feel, orders: Iterable[Order], steps: Sequence[Step] = ()) -> str:
    """An input file that replays these orders, one for each tick, exactly. `steps` are what they led to."""
    head = f'format = {FORMAT}\nrelease = "{RELEASE}"\nrules = {MOVEMENT_RULES}\n\n'
    return head + _block("[settings]", values_of(feel)) + inputs_text(feel, orders) + path_text(steps)


def steps_taken(level: Level, feel: Feel, orders: Iterable[Order]) -> list[Step]:
    """Play orders from the start of a level."""
    sim, steps = Simulation(level, feel), []
    for order in orders:
        sim.play(order)
        steps.append(step_of(sim, stamp_of(sim.level)))
    return steps


def inputs_text(feel: Feel, orders: Iterable[Order]) -> str:
    """What adds these orders to the end of an input file, where `feel` is in force."""
    holds: list[tuple[Order, int]] = []
    for order in orders:
        if holds and order == holds[-1][0].held():
            holds[-1] = (holds[-1][0], holds[-1][1] + 1)
        else:
            holds.append((order, 1))
    blocks = [""]
    for order, ticks in holds:
        settings = changes(feel, order.feel) if order.feel else {}
        feel = order.feel or feel
        values = {
            "seconds": round(ticks / feel.simulation.tick_rate, 6),
            **order.intent._asdict(),
            "move": any(order.intent.move) and order.intent.move,
            "level": order.level and printable(reference_to(order.level.path)),
            "corrections": order.level and correction_values(order.level),
            "settings": settings,
            "teleport": order.teleport,
            "respawn": order.respawn,
            "impulse": order.impulse,
        }
        values = {key: value for key, value in values.items() if value}
        if order.pitch is not None:
            values["pitch"] = order.pitch
        if order.state:
            values["state"] = _snapshot_values(order.state)
        blocks.append(_block("[[input]]", values))
    return "\n".join(blocks)


def _snapshot_values(snapshot: Snapshot) -> dict[str, Any]:
    time, body, progress, parts = snapshot
    values = {"time": time, "body": body.to_data(), "progress": progress._asdict()}
    return values | ({"parts": parts_data(parts)} if parts else {})


def _block(header: str, values: dict[str, Any]) -> str:
    return header + "\n" + "".join(f"{key} = {toml_value(value)}\n" for key, value in values.items())

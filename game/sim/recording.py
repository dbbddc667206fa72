"""Input files: written by hand or recorded, they are the orders for a run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

from controller import Intent

from ..config.reader import apply_settings, read_settings
from ..config.schema import Feel, changes, values_of
from ..errors import BadInput
from ..files import MEGABYTE, toml_value
from ..level.limits import SOLIDS
from ..level.model import Corrections, Level, Spot
from ..level.reader import find_level, read_level, reference_to
from ..level.shapes import THINNEST
from ..table import Table
from .parts import KINDS, Keyed
from .saved_body import read_body, read_like
from .simulation import Order, Progress, Snapshot

FORMAT = 1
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


def read_recording(path: Path, feel: Feel, *, own_settings: bool) -> Recording:
    """Read an input file.

    With `own_settings`, the settings in the file go on top of `feel`. Without, they are only checked.
    """
    table = Table.read(path, LARGEST_FILE)
    table.check_format(FORMAT)
    table.allow("format", "settings", "input")
    whole = read_settings(table.table("settings")).keys() >= _FIRST_KEYS
    # A recording names all the settings of its release. Those that came later must not change what it plays.
    recorded = apply_settings(table.table("settings"), feel if own_settings and not whole else Feel())
    start = feel = recorded if own_settings else feel
    levels: dict[tuple[str, Corrections], Level] = {}
    holds, total = [], 0.0
    for hold in table.tables("input", 2_000_000):
        hold.allow(*_KEYS)
        order = _order(hold, levels)
        if "settings" in hold:
            recorded = apply_settings(hold.table("settings"), recorded)
            if own_settings:
                feel, order = recorded, order._replace(feel=recorded)
        seconds = hold.number("seconds", 0, 0, LONGEST_INPUT)
        total += seconds
        if total > LONGEST_INPUT:
            hold.fail("seconds", f"takes the input past the limit of {LONGEST_INPUT / 3600:g} hours.")
        holds.append((order, round(seconds * feel.simulation.tick_rate)))
    return Recording(start, holds)


def _order(hold: Table, levels: dict[tuple[str, Corrections], Level]) -> Order:
    right, forward = hold.numbers("move", 2, (0, 0), -_HUGE, _HUGE)
    buttons: dict[str, Any] = {button: hold.flag(button) for button in _BUTTONS}
    name = hold.text("level", "")
    key = name, _corrections(hold.table("corrections"))
    if name and key not in levels:
        try:
            levels[key] = read_level(find_level(name, hold.path.parent), corrections=key[1])
        except BadInput as error:
            hold.fail("level", f"can't be used. {error}")
    return Order(
        Intent((right, forward), hold.number("heading", 0, -_HUGE, _HUGE), **buttons),
        level=levels.get(key),
        state=_snapshot(hold.table("state")) if "state" in hold else None,
        teleport=hold.vec("teleport") if "teleport" in hold else None,
        respawn=hold.flag("respawn"),
        impulse=hold.vec("impulse", None, -10_000, 10_000) if "impulse" in hold else None,
        pitch=hold.number("pitch", None, -90, 90) if "pitch" in hold else None,
    )


def _corrections(table: Table) -> Corrections:
    """The --scale and --spawn with which a level was started again."""
    table.allow("scale", "spawn", "heading")
    spawn = Spot(table.vec("spawn"), table.number("heading", 0)) if "spawn" in table else None
    return Corrections(table.number("scale", 1, THINNEST), spawn)


def _correction_values(corrections: Corrections) -> dict[str, Any]:
    scale, spawn = corrections
    return ({"scale": scale} if scale != 1 else {}) | (
        {"spawn": spawn.position, "heading": spawn.heading} if spawn else {}
    )


def _snapshot(table: Table) -> Snapshot:
    table.allow("time", "body", "progress", "parts")
    progress = table.table("progress").allow(*Progress._fields)
    done: list[Any] = [
        _indices(progress, key) if usual == () else read_like(progress, key, usual)
        for key, usual in Progress()._asdict().items()
    ]
    parts = table.table("parts").allow(*(kind.name for kind in KINDS))
    states = {name: _keyed(parts, name) for name in parts.values}
    return Snapshot(table.number("time", 0, 0, _HUGE), read_body(table.table("body")), Progress._make(done), states)


def _keyed(parts: Table, name: str) -> Keyed:
    entries = [entry.allow("key", "value") for entry in parts.tables(name, 2 * SOLIDS)]
    return {entry.text("key"): entry.number("value", None, -_HUGE, _HUGE) for entry in entries}


def _indices(table: Table, key: str) -> tuple[int, ...]:
    value = table.values.get(key, [])
    return tuple(map(int, table.numbers(key, len(value) if isinstance(value, list) else 1, (), 0, _HUGE)))


def recording_text(feel: Feel, orders: Iterable[Order]) -> str:
    """An input file that replays these orders, one for each tick, exactly."""
    return f"format = {FORMAT}\n\n" + _block("[settings]", values_of(feel)) + inputs_text(feel, orders)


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
            "level": order.level and reference_to(order.level.path),
            "corrections": order.level and _correction_values(order.level.corrections),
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
    states = {name: [{"key": key, "value": value} for key, value in state.items()] for name, state in parts.items()}
    return values | ({"parts": states} if states else {})


def _block(header: str, values: dict[str, Any]) -> str:
    return header + "\n" + "".join(f"{key} = {toml_value(value)}\n" for key, value in values.items())

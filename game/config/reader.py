"""Reading settings from a config file, a preset or a recording."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ..errors import shown, suggestion
from ..files import MEGABYTE
from ..paths import ASSETS
from ..table import Table
from .schema import ENTRIES, FEEL_KEYS, RIVALS, Binding, Config, Entry, F, Feel, changed

FORMAT = 1
LARGEST_FILE = MEGABYTE
_LONGEST_NAME, _LONGEST_ABOUT = 100, 300


def read_config(path: Path) -> Config:
    return config_from(Table.read(path, LARGEST_FILE))


def config_from(table: Table) -> Config:
    table.check_format(FORMAT)
    preset_words(table)
    for key in ("format", "preset"):
        table.values.pop(key, None)
    return apply_settings(table, Config(), ENTRIES)


def preset_words(table: Table) -> tuple[str, str]:
    """A preset's name, and what it says of itself. Either may be empty."""
    preset = table.table("preset").allow("name", "about")
    return preset.text("name", "", _LONGEST_NAME).strip(), preset.text("about", "", _LONGEST_ABOUT)


def read_presets() -> dict[str, Feel]:
    paths = sorted((ASSETS / "presets").glob("*.toml"))
    return {path.stem.replace("_", " ").capitalize(): read_config(path).feel for path in paths}


def apply_settings(table: Table, base: F, keys: Collection[str] = FEEL_KEYS) -> F:
    """`base`, with the values that the table sets."""
    try:
        return changed(base, read_settings(table, keys))
    except ValueError as error:
        key, problem = str(error).split(" ", 1)
        table.fail(key, f"{problem}.")


def in_force(feel: Feel, level_settings: Mapping[str, Any]) -> Feel:
    """The player's settings, with a level's own on top, and the assist mode's jumps on top of both."""
    feel = overridden(feel, level_settings) if level_settings else feel
    if not feel.assist.air_jumps:
        return feel
    most = int(ENTRIES["jump.air_jumps"].about.high)
    return changed(feel, {"jump.air_jumps": min(most, feel.jump.air_jumps + feel.assist.air_jumps)})


def overridden(feel: Feel, values: Mapping[str, Any]) -> Feel:
    """`feel`, with values on top that are known to go with the defaults.

    Where they don't go with `feel`, as a wide body doesn't with a short one, their groups start from the defaults.
    """
    usual = Feel(simulation=feel.simulation, assist=feel.assist)
    groups = {ENTRIES[key].group for key in values}
    for base in (feel, replace(feel, **{group: getattr(usual, group) for group in groups})):
        with suppress(ValueError):
            return changed(base, values)
    return changed(usual, values)


def read_settings(table: Table, keys: Collection[str] = FEEL_KEYS) -> dict[str, Any]:
    """The values that the table sets, by dotted key. Each is in its range, but they may not go together."""
    groups = dict.fromkeys(ENTRIES[key].group for key in keys)
    values: dict[str, Any] = {}
    for name, content in table.values.items():
        if name not in groups:
            hint = suggestion(name, groups) if isinstance(content, dict) else _nearest(name, name, keys)
            table.fail(name, f"is not a known setting or group. {hint}")
        group = table.table(name)
        for field in group.values:
            key = f"{name}.{field}"
            if key not in keys:
                group.fail(field, f"is not a known setting. {_nearest(key, field, keys)}")
            values[key] = _value(group, ENTRIES[key])
    if len(timings := [key for key in RIVALS if key in values]) > 1:
        table.fail(timings[0], f"and {timings[1]} are both set; keep one of them.")
    return values


def _nearest(key: str, field: str, keys: Collection[str]) -> str:
    """A right name under the wrong heading is as likely as a slip of the finger."""
    misplaced = [known for known in keys if ENTRIES[known].name == field]
    siblings = [known for known in keys if known.startswith(key.removesuffix(field))]
    slips = get_close_matches(field[:80], [ENTRIES[known].name for known in siblings], 1)
    if misplaced or slips:
        return suggestion(
            key, get_close_matches(key, misplaced or [k for k in siblings if k.endswith(f".{slips[0]}")], 1, 0)
        )
    return suggestion(key, siblings)


def _value(group: Table, entry: Entry) -> Any:
    name, about = entry.name, entry.about
    match entry.default:
        case bool():
            return group.flag(name)
        case str():
            return group.choice(name, about.choices)
        case tuple():
            return _binding(group, name, about.choices)
        case int():
            return group.whole(name, None, int(about.low), int(about.high))
    return group.number(name, None, about.low, about.high)


def _binding(group: Table, name: str, known: tuple[str, ...]) -> Binding:
    value = group.values[name]
    items = value if isinstance(value, list) else [value]
    for item in items:
        if not isinstance(item, str) or item.lower() not in known:
            hint = suggestion(shown(item).strip('"').lower(), known)
            group.fail(name, f"has {shown(item)}, which names no key or button. {hint}")
    return tuple(dict.fromkeys(item.lower() for item in items))

"""Writing settings: a whole commented file from the declarations, or a few values into the user's own file."""

from __future__ import annotations

from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

from .. import files
from ..errors import BadInput
from ..table import Table
from .reader import FORMAT, LARGEST_FILE, config_from
from .schema import BUTTON_NAMES, ENTRIES, Config, Entry, with_rivals

_PREAMBLE = f"""# Surefoot's settings. Save this file and the running game follows at once.
# A key that is left out has its default. docs/tuning.md goes from a symptom to its settings.
format = {FORMAT}
"""
_GROUP_NOTES = {
    "keys": "# Keys are named by their place on a US keyboard. Each action takes one name or a list of them.\n"
    "# docs/controls.md lists the names.\n",
    "gamepad": f"# Buttons: {', '.join(BUTTON_NAMES[:8])},\n# {', '.join(BUTTON_NAMES[8:])}.\n",
}
_EXAMPLES = {"distance": 4.4, "gravity": 20.8}  # For the settings that have no default.


def comment_for(entry: Entry) -> str:
    """What config.toml says over a setting."""
    about = entry.about
    if about.low < about.high:
        default = "" if entry.default is None else f"; default {entry.default:g}"
        return f"# {about.help}\n# {f'{about.low:g} to {about.high:g} {about.unit}'.strip()}{default}."
    return f"# {about.help}" + (f"\n# One of: {', '.join(about.choices)}." if isinstance(entry.default, str) else "")


def default_text() -> str:
    text, group = _PREAMBLE, ""
    for entry in ENTRIES.values():
        if entry.group != group:
            group = entry.group
            text += f"\n[{group}]\n{_GROUP_NOTES.get(group, '')}"
        elif not isinstance(entry.default, tuple):
            text += "\n"
        if isinstance(entry.default, tuple):
            text += f"{f'{entry.name} = {files.toml_value(entry.default)}':<36}{comment_for(entry)}\n"
        else:
            line = (
                f"# {entry.name} = {_EXAMPLES[entry.name]}"
                if entry.default is None
                else f"{entry.name} = {files.toml_value(entry.default)}"
            )
            text += f"{comment_for(entry)}\n{line}\n"
    return text


def save_changes(path: Path, known: Config, values: Mapping[str, Any]) -> Config:
    """Write values into a file that holds `known`, and keep its comments, order, encoding and line ends.

    Returns what the file now holds.
    """
    import tomlkit

    data = files.read_bytes(path, LARGEST_FILE)
    text = files.decode(data, path)
    too_late = BadInput(f"{path}: it was edited just now, so nothing was changed. Save again.")
    if config_from(Table.parse(text, path)) != known:
        raise too_late
    try:
        document = tomlkit.parse(text)
        for key, value in values.items():
            _put(document, key, list(value) if isinstance(value, tuple) else value)
    except tomlkit.exceptions.TOMLKitError as error:
        raise BadInput(f"{path}: it can't be updated ({error}). Nothing was changed.") from None
    text = tomlkit.dumps(document)
    config = config_from(Table.parse(text, path))
    if files.read_bytes(path, LARGEST_FILE) != data:
        raise too_late
    files.save(path, files.encode_like(text, data))
    return config


def renamed_preset(path: Path, name: str) -> str:
    """The text of a preset's file, with a new name in it."""
    import tomlkit

    text = files.decode(files.read_bytes(path, LARGEST_FILE), path)
    config_from(Table.parse(text, path))
    document = tomlkit.parse(text)
    _put(document, "preset.name", name)
    return tomlkit.dumps(document)


def _put(document: MutableMapping[str, Any], key: str, value: Any) -> None:
    group, name = key.split(".")
    group = _spelt(document, group)
    document.setdefault(group, {})
    document[group][_spelt(document[group], name)] = value
    for rival in with_rivals([key]) - {key}:
        document[group].pop(_spelt(document[group], ENTRIES[rival].name), None)


def _spelt(table: MutableMapping[str, Any], name: str) -> str:
    return next((key for key in table if key.lower() == name), name)

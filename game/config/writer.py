"""Writing settings: a whole commented file from the declarations, or a few values into the user's own file."""

from __future__ import annotations

from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

from .. import files
from ..errors import BadInput
from ..table import Table
from .reader import FORMAT, LARGEST_FILE, config_from
from .schema import BUTTON_NAMES, ENTRIES, RIVALS, Config, Entry, values_of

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


def save_changes(path: Path, known: Config, values: Mapping[str, Any]) -> tuple[Config, list[str]]:
    """Write values into the file as it is now, keeping its comments, order, encoding and line ends.

    `known` is what the file held when it was last read. A value that has been edited there since is left alone.
    Returns what the file now holds, and the keys that were left alone.
    """
    import tomlkit

    data = files.read_bytes(path, LARGEST_FILE)
    text = files.decode(data, path)
    before, now = values_of(known), values_of(config_from(Table.parse(text, path)))
    rivals = {key: [other for other in RIVALS if other != key] for key in RIVALS}
    kept = [key for key in values if any(before.get(k) != now.get(k) for k in (key, *rivals.get(key, ())))]
    try:
        document = tomlkit.parse(text)
        for key, value in values.items():
            if key in kept or now.get(key) == value:
                continue
            name = _spelt(document, ENTRIES[key].group)
            if name not in document:
                document[name] = tomlkit.table()
            group: Any = document[name]
            group[_spelt(group, ENTRIES[key].name)] = list(value) if isinstance(value, tuple) else value
            for rival in rivals.get(key, ()):
                group = document[name]
                group.pop(_spelt(group, ENTRIES[rival].name), None)
    except tomlkit.exceptions.TOMLKitError as error:
        raise BadInput(f"{path}: it can't be updated ({error}). Nothing was changed.") from None
    text = tomlkit.dumps(document)
    config = config_from(Table.parse(text, path))
    encoding = files.encoding_of(data)
    if "\r\n" in data.decode(encoding):
        text = text.replace("\n", "\r\n")
    if files.read_bytes(path, LARGEST_FILE) != data:
        raise BadInput(f"{path}: it was edited just now, so nothing was changed. Save again.")
    files.save(path, text.encode(encoding))
    return config, kept


def _spelt(table: MutableMapping[str, Any], name: str) -> str:
    return next((key for key in table if key.lower() == name), name)

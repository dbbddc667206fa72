"""Saving the last seconds of play, so that a fault can be replayed."""

from __future__ import annotations

from datetime import datetime

from .. import files
from ..errors import BadInput
from ..level.reader import reference_to
from ..paths import user_folder
from ..sim.timeline import Timeline


def save_bug_report(timeline: Timeline) -> str:
    """Returns what to tell the player. The arguments that replay it go to standard output."""
    level = timeline.sim.level
    path = user_folder() / "reports" / f"{level.path.stem}-{datetime.now():%Y%m%d-%H%M%S-%f}.toml"
    try:
        files.save(path, timeline.bug_report())
    except BadInput as error:
        return str(error)
    scale, spawn = level.corrections
    options = f" --scale {scale!r}" if scale != 1 else ""
    options += f" --spawn={','.join(map(repr, (*spawn.position, spawn.heading)))}" if spawn else ""
    print(f'Bug report saved. To replay it: "{reference_to(level.path)}" --input "{path}"{options}', flush=True)
    return f"Saved the last 30 seconds to {path}"

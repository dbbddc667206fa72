"""Saving the last seconds of play, so that a fault can be replayed."""

from __future__ import annotations

from datetime import datetime

from .. import files
from ..errors import BadInput, say
from ..paths import user_folder
from ..shell import command, level_arguments
from ..sim.timeline import Timeline


def save_bug_report(timeline: Timeline) -> str:
    """Returns what to tell the player. The command that replays it goes to standard output."""
    level = timeline.sim.level
    path = user_folder() / "reports" / f"{level.path.stem}-{datetime.now():%Y%m%d-%H%M%S-%f}.toml"
    try:
        files.save(path, timeline.bug_report())
    except BadInput as error:
        return str(error)
    say(f"Bug report saved. To replay it: {command(*level_arguments(level), '--input', path)}")
    return f"Saved the last 30 seconds to {path}"

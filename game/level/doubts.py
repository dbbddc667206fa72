"""Things in a level that are allowed, but are probably not what its designer meant."""

from __future__ import annotations

from collections.abc import Iterator

from controller.vec import Z, along

from .model import GAME_SWITCH, Level


def doubts_about(level: Level) -> Iterator[str]:
    awaited = {layer.switch for part in level.parts if part.motion for layer in part.motion.layers() if layer.switch}
    for name in sorted(awaited - {*level.switches, GAME_SWITCH}):
        yield f'Something waits for the switch "{name}", but no solid throws it.'
    for name in sorted(set(level.switches) - awaited):
        yield f'The switch "{name}" moves nothing. Give a solid motion.switch = "{name}".'
    if not level.in_bounds(along(level.spawn.position, Z, 0.01)):
        yield "The spawn is outside the bounds."

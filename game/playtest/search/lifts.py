"""Boarding a solid that a switch sends away. The rest of the search sees it only at the two ends of its trip."""

from __future__ import annotations

import numpy as np

from controller.vec import sub

from ..bots.moves import Move
from ..bots.techniques import SPRINT, Style
from ..survey.arrays import Array, norms
from ..survey.frames import STATIC
from ..survey.patches import FLOOR
from .aiming import place_of
from .explorer import Explorer
from .tries import Try

_STYLES = (Style("walk", SPRINT), Style("jump", SPRINT, 0.9), Style("jump", SPRINT, 0.5))


def board_lifts(explorer: Explorer) -> None:
    """Run straight from each switch onto what it moves, unless that can be reached once it has stopped."""
    atlas, patches = explorer.atlas, explorer.atlas.patches
    if not explorer.context.level.switches:
        return
    layers = explorer.reached(explorer.flood())
    throws = np.array([effect.throws for effect in atlas.zone_effects])[atlas.zone]
    links = np.concatenate([atlas.links, atlas.links[:, ::-1]])
    beside, on = links[(throws[links[:, 1]] > 0) & (patches.frame[links[:, 1]] == STATIC)].T
    for number, frame in enumerate(explorer.context.frames.all):
        if not frame.switches:
            continue
        deck = np.flatnonzero((patches.frame == number) & (patches.kind == FLOOR))
        if not len(deck) or any(thrown & frame.switches and z[atlas.zone[deck]].any() for thrown, z in layers.items()):
            continue
        for thrown, zones in layers.items():
            steps = np.flatnonzero(zones[atlas.zone[beside]] & (throws[on] & frame.switches & ~thrown > 0))
            if len(steps) and not explorer.spent:
                step = steps[norms(patches.position[beside[steps]] - patches.position[deck].mean(0)).argmax()]
                explorer.try_from(int(beside[step]), _dashes(explorer, int(on[step]), deck, thrown), frame.switches)


def _dashes(explorer: Explorer, switch: int, deck: Array, thrown: int) -> list[Try]:
    """Tries from a switch's patch at the nearest patch of a deck, and at its middle."""
    atlas, positions = explorer.atlas, explorer.atlas.patches.position
    start = place_of(atlas, switch)
    ends = dict.fromkeys(
        int(deck[norms(positions[deck] - at).argmin()]) for at in (start.point, positions[deck].mean(0))
    )
    targets = [place_of(atlas, end) for end in ends]
    return [
        Try(Move(start, target, style, sub(target.point, start.point)), STATIC, False, thrown=thrown)
        for target in targets
        for style in _STYLES
    ]

"""A short name for one version of a level, for telling whether a record or a report is of this one."""

from __future__ import annotations

from collections.abc import Iterator
from hashlib import sha256

import numpy as np

from controller import Hull, Mesh

from .model import Finish, Level, Part

_LOOKS = ("color", "top_color", "warning", "grid", "material", "top_material", "visible", "bounds")
_POSE_TIMES = (0.0, 0.37, 1.9, 7.3, 31.1)


def digest_of(level: Level) -> str:
    """It changes with whatever changes the play, and not with colours, signs, gates, medals or the route."""
    digest = sha256()
    for fact in _facts(level):
        digest.update(fact.encode() if isinstance(fact, str) else _millimetres(fact))
    return digest.hexdigest()[:16]


def _millimetres(numbers: object) -> bytes:
    """Rounding hides the last digits, which differ between systems. The offset keeps round sizes off a boundary."""
    return bytes(np.floor(np.asarray(numbers, float) * 1000 + 0.4321).astype("<i8").tobytes())


def _facts(level: Level) -> Iterator[object]:
    yield repr((sorted(level.settings.items()), level.goal_locked, level.respawn_below, level.wrap))
    for spot in (level.spawn, *level.checkpoints, *filter(None, [level.goal])):
        yield (*spot.position, spot.heading, spot.radius)
    yield repr((level.pads, len(level.checkpoints)))
    yield [gem.position for gem in level.collectibles]
    for part in level.parts:
        if part.finish.collide or (part.finish.is_zone and not part.finish.bounds):
            yield from _part_facts(part)


def _part_facts(part: Part) -> Iterator[object]:
    shape, usual = part.shape, Finish()._asdict()
    yield shape.triangles if isinstance(shape, Mesh | Hull) else f"{type(shape).__name__} {shape.extent}"
    yield str(getattr(shape, "top_radius", ""))
    # Only what differs from the defaults counts, so that a new key leaves every digest as it was.
    yield repr([item for item in part.finish._asdict().items() if item[0] not in _LOOKS and item[1] != usual[item[0]]])
    thrown = {layer.switch: 0.0 for layer in part.motion.layers()} if part.motion else {}
    yield repr(sorted(thrown))
    yield [part.pose_at(time, thrown) for time in (_POSE_TIMES if part.motion else (0.0,))]

"""A short name for one version of a level, for telling whether a record or a report is of this one."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

import numpy as np

from controller import Hull, Mesh

from .finish import Finish
from .markers import values_of
from .model import Level, Part
from .motion import Motion
from .switches import Switch

_LOOKS = ("color", "top_color", "warning", "grid", "material", "top_material", "visible", "bounds", "camera")
_POSE_TIMES = (0.0, 0.37, 1.9, 7.3, 31.1)
# A digest hashes the text of each pad in this form. What pads have gained since is hashed apart, where it is used.
_RoundPad = namedtuple("Pad", "position radius velocity target height")  # type: ignore[name-match]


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
    yield repr((tuple(_RoundPad(*pad[: len(_RoundPad._fields)]) for pad in level.pads), len(level.checkpoints)))
    yield [gem.position for gem in level.collectibles]
    for part in level.parts:
        if part.finish.collide or (part.finish.is_zone and not part.finish.bounds):
            yield from _part_facts(part)
    boxes = [marker for marker in (*level.pads, *level.checkpoints, level.goal) if marker and marker.size]
    for marker in (*boxes, *level.keys, *level.teleporters, *level.relays):
        yield from _marker_facts(marker)


def _marker_facts(marker: Any) -> Iterator[object]:
    for key, kind, value in values_of(marker):
        if kind not in ("color", "text") and value != marker._field_defaults.get(key):
            yield key
            yield repr(_plain(value)) if kind in ("name", "names", "table") else value


def _plain(value: Any) -> object:
    """Only what differs from the defaults counts, so that a new key leaves every digest as it was."""
    if not isinstance(value, Switch):
        return value
    changed = [
        (key, getattr(value, key)) for key, usual in Switch._field_defaults.items() if getattr(value, key) != usual
    ]
    return (value.name, changed) if changed else value.name


def _part_facts(part: Part) -> Iterator[object]:
    shape, usual = part.shape, Finish()._asdict()
    yield shape.triangles if isinstance(shape, Mesh | Hull) else f"{type(shape).__name__} {shape.extent}"
    yield str(getattr(shape, "top_radius", ""))
    finish = [(key, value) for key, value in part.finish._asdict().items() if key not in _LOOKS and value != usual[key]]
    yield repr([(key, _plain(value)) for key, value in finish])
    layers = list(part.motion.layers()) if part.motion else []
    yield repr(sorted({"+".join(layer.switch) for layer in layers}))
    runs = {layer.key: layer.started(0.0) for layer in part.switched_motions}
    yield [part.pose_at(time, runs) for time in (_POSE_TIMES if part.motion else (0.0,))]
    for layer in part.switched_motions:
        yield from _way_back(layer)


def _way_back(motion: Motion) -> Iterator[object]:
    """The poses above show only the way out, which by default gives the way back too."""
    if motion.crush is not None:
        yield f"crush {motion.crush}"
    if motion.one_way and motion.legs != motion.legs[::-1]:
        yield motion.legs

"""What `check` says about a level, and the checks that are too slow to make whenever one is loaded."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from controller import Hull, Mesh
from controller.vec import ZERO, Vec, sub

from ..errors import BadInput
from .art import Image
from .finish import Finish
from .letters import missing_letters
from .markers import MARKERS
from .model import Level
from .models.images import DAMAGED, decoded
from .reader import find_level, read_level

_LOOKS = ("color", "top_color", "grid", "material", "top_material")
_WORDS = {"collide": "not solid", "visible": "invisible"}


def heading_of(level: Level) -> str:
    return f"ok, {_counted(len(level.parts), 'solid')}, {_counted(len(level.route), 'waypoint')}"


def summary_of(level: Level) -> Iterator[str]:
    low, high = replace(level, parts=tuple(replace(p, motion=None) if p.motion else p for p in level.parts)).bounds
    size = " by ".join(f"{side:.1f}" for side in sub(high, low))
    yield f"size: {size} m, from {_point(low)} to {_point(high)}" + (", and repeating" if level.wrap != ZERO else "")
    triangles = sum(len(part.shape.triangles) for part in level.parts if isinstance(part.shape, Mesh | Hull))
    images = _images(level)
    pixels = sum(width * height for width, height in (image.size for image in images))
    if triangles:  # Boxes and round shapes have none.
        pictures = f", with {_counted(len(images), 'image')} of {_counted(pixels, 'pixel')}" if images else ""
        yield f"triangles: {triangles:,}{pictures}"
    how = ", found automatically" if level.spawn_is_automatic else ""
    yield f"spawn: {_point(level.spawn.position)}, heading {level.spawn.heading:.0f}{how}"
    counts = [(len(kind.of(level)), name) for name, kind in MARKERS.items() if name != "spawn"]
    goal = f" (the goal is at {_point(level.goal.position)})" if level.goal else ""
    yield "markers: " + (", ".join(_counted(count, name) for count, name in counts if count) or "none") + goal
    if kinds := _kinds_of_part(level):
        yield "parts: " + ", ".join(f"{count} {name}" for name, count in kinds.items())
    if level.settings:
        yield "settings: " + ", ".join(f"{key} = {str(value).lower()}" for key, value in level.settings.items())
    yield from (f"left out: {omission}" for omission in level.omissions)
    yield from (f"stood in for: {stand_in}" for stand_in in level.stand_ins)


def _point(point: Vec) -> str:
    return "[" + ", ".join(f"{round(k, 2) + 0.0:g}" for k in point) + "]"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _images(level: Level) -> list[Image]:
    found = (surface.material.image for part in level.parts for surface in part.surfaces)
    return [image for image in dict.fromkeys(found) if image]


def _kinds_of_part(level: Level) -> Counter[str]:
    counts: Counter[str] = Counter()
    for part in level.parts:
        changed = [
            key for key, value, usual in zip(Finish._fields, part.finish, Finish(), strict=True) if value != usual
        ]
        names = ["bounds"] if part.finish.bounds else [_WORDS.get(key, key) for key in changed if key not in _LOOKS]
        objects = len({surface.source for surface in part.surfaces}) or 1
        counts.update(dict.fromkeys(names + ["moving"] * bool(part.motion), objects))
    return counts


def warnings_of(level: Level) -> Iterator[str]:
    yield from level.notes
    if damaged := [image.name for image in _images(level) if not decoded(image, 256)]:
        yield f"{DAMAGED}: {', '.join(damaged)}."
    if letters := missing_letters([level.name, level.blurb, *(sign.text for sign in level.signs)]):
        yield f"The game's font lacks these letters of the name, the blurb or a sign: {' '.join(letters[:40])}"


def check_gates(level: Level) -> None:
    """Raise BadInput unless each gate leads to a level that loads. The gates of those levels are not followed."""
    paths = {find_level(gate.level, level.path.parent): n for n, gate in reversed(list(enumerate(level.gates)))}
    for path, number in paths.items():
        try:
            read_level(path)
        except BadInput as error:
            raise BadInput(
                f"{level.path}, gate {number + 1}: level leads to no level that can be played. {error}"
            ) from None

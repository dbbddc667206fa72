"""A glTF file's animations, as keyframes of place and turn for each node that they move."""

from __future__ import annotations

from math import sqrt

import numpy as np

from ..animation import Track
from ..art import Array
from .gltf_file import Damaged, GltfFile, Json, numbers, whole
from .scene import Keyframes

_STILL = 1e-5  # Exporters bake every property of an animated object, so many tracks only differ by rounding.
_MOST_KEYS = 500_000
_LONGEST = 100_000.0
_WIDTHS = {"translation": 3, "rotation": 4, "scale": 3, "weights": 1}
_PROPERTIES = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1)}


def read_animations(file: GltfFile, wanted: dict[int, Json]) -> dict[int, Keyframes]:
    """The keyframes of the wanted nodes, by index. A node that several animations move follows the first."""
    moved: dict[int, Keyframes] = {}
    keys, scaled = 0, set[int]()
    for animation in file.doc.get("animations", ()):
        samplers = animation["samplers"]
        # The times rise, so a sampler's last is its latest.
        seconds = max((float(file.accessor(sampler["input"], 1)[-1, 0]) for sampler in samplers), default=0.0)
        if not 0 <= seconds <= _LONGEST:
            raise Damaged("an animation has no end")
        tracks: dict[int, dict[str, Track]] = {}
        for channel in animation["channels"]:
            node, path, sampler = channel["target"].get("node"), channel["target"]["path"], samplers[channel["sampler"]]
            if path in _PROPERTIES and node in wanted:
                keys += file.item("accessors", sampler["input"])["count"]
                if keys > _MOST_KEYS:
                    file.scene.fail(f"its animations are past the limit of {_MOST_KEYS:,} keyframes.")
                tracks.setdefault(node, {})[path] = _track(file, sampler, _WIDTHS[path])
            elif node is None:
                file.scene.note(
                    "Only place and turn are animated, so the animation of materials and lights is left out"
                )
            elif node in wanted and path in _WIDTHS and _varies(*_values(file, sampler, _WIDTHS[path])):
                scaled |= {node} if path == "scale" else set()
                what = "scale" if path == "scale" else "shape keys"
                file.scene.note(f"Only place and turn are animated, so these keep their {what}", name_of(file, node))
        for node, own in tracks.items():
            if all(len(track.times) == 1 for track in own.values()):
                continue
            if node in moved and not _takes_other_property(moved[node], own):
                file.scene.note("These have several animations, and only the first is played", name_of(file, node))
                continue
            moved[node] = _keyframes(wanted[node], own, seconds, moved.get(node))
    return {node: keyframes._replace(scales=node in scaled) for node, keyframes in moved.items()}


def held_values(file: GltfFile) -> dict[int, Json]:
    """What a channel that never changes gives each node, in place of the node's own. The first animation's counts."""
    held: dict[int, Json] = {}
    for animation in reversed(file.doc.get("animations", ())):
        for channel in animation["channels"]:
            node, path = channel["target"].get("node"), channel["target"]["path"]
            sampler = animation["samplers"][channel["sampler"]]
            if node is None or path not in _WIDTHS:
                continue
            into, values, out = _values(file, sampler, _WIDTHS[path])
            own = held.setdefault(node, {})
            own[path] = values[0].tolist()
            if _varies(into, values, out):
                del own[path]
    return held


def name_of(file: GltfFile, index: int) -> str:
    node = file.item("nodes", index)
    name = node.get("name") or ("mesh" in node and file.item("meshes", node["mesh"]).get("name"))
    return str(name or f"node {index}")[:100]


def _takes_other_property(first: Keyframes, tracks: dict[str, Track]) -> bool:
    """One animation may move a node while another turns it."""
    return all(len(track.times) == 1 or len(getattr(first, path).times) == 1 for path, track in tracks.items())


def _keyframes(node: Json, tracks: dict[str, Track], seconds: float, first: Keyframes | None) -> Keyframes:
    def track(path: str) -> Track:
        earlier: Track | None = getattr(first, path, None)
        if earlier and len(earlier.times) > 1:
            return earlier
        return tracks.get(path) or Track(
            [0.0], [tuple(numbers(node.get(path, _PROPERTIES[path]), _WIDTHS[path]).tolist())]
        )

    return Keyframes(track("translation"), track("rotation"), max(seconds, first.seconds if first else 0.0))


def _values(file: GltfFile, sampler: Json, width: int) -> tuple[Array, Array, Array]:
    """The tangent into each key, its value, and the tangent out of it."""
    values = file.accessor(sampler["output"], width)
    file.spend(values.size)
    cubic = sampler.get("interpolation") == "CUBICSPLINE"
    if width == 1:  # Each key has a number for each of the mesh's shape keys.
        values = values.reshape(whole(file.item("accessors", sampler["input"])["count"]) * (3 if cubic else 1), -1)
    if cubic:
        return values[0::3], values[1::3], values[2::3]
    return 0 * values, values, 0 * values


def _varies(into: Array, values: Array, out: Array) -> bool:
    return bool(max(np.ptp(values, 0).max(), abs(into).max(), abs(out).max()) > _STILL)


def _track(file: GltfFile, sampler: Json, width: int) -> Track:
    times, (into, values, out) = file.accessor(sampler["input"], 1)[:, 0], _values(file, sampler, width)
    finite = all(np.isfinite(array).all() for array in (times, into, values, out))
    if not (finite and 0 < len(times) == len(values) == len(out) and (np.diff(times) >= 0).all()):
        raise Damaged("an animation's times and values don't match")
    if width == 4:
        values = values / np.maximum(np.linalg.norm(values, axis=1, keepdims=True), sqrt(_STILL))
    keys = list(map(tuple, values.tolist()))
    if times[-1] <= 0 or not _varies(into, values, out):
        return Track([0.0], keys[:1])
    mode = sampler.get("interpolation", "LINEAR")
    tangents = list(zip(map(tuple, into.tolist()), map(tuple, out.tolist()), strict=True))
    return Track(times.tolist(), keys, mode == "STEP", tangents if mode == "CUBICSPLINE" else None)

"""The report's page: one file, with its script and all of its data inside. assets/report/ has its sources."""

from __future__ import annotations

import json
import zlib
from base64 import b64decode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import cos, radians
from string import Template
from typing import Any

import numpy as np

from controller import Hull, Mesh
from controller.vec import Vec, vec

from ...config.schema import Feel
from ...level.arrays import Array, face_normals, facing_outward, posed
from ...level.markers import MARKERS
from ...level.model import Level, Part, Spot
from ...level.switches import Relay
from ...level.tessellate import triangles_of
from ...paths import ASSETS
from ...sim.triggers import region_of
from ..floor_map import NO_WAY_FOUND, PREDICTED, FloorMap, packed
from ..survey.arrays import folded
from .entry import Entry, point
from .runs import Replay, box_of, drawn_run, is_drawn, movers_of, packed_run, rounded

Drawing = dict[str, Any]

_SCRIPTS = ("level.js", "entries.js", "ground.js", "map.js", "player.js", "page.js")
_PLAIN, _DEADLY, _WATER, _MOVING, _CLIMBABLE = range(5)  # What a face belongs to, as in level.js.
_MOST_FACES = 120_000  # The smallest are left out past this, or the map would take seconds to paint.
_TRACK_POINTS, _MOST_TRACKS, _SHORTEST_TRACK = 48, 500, 0.5


def drawing_of(level: Level, feel: Feel, floor: FloorMap, entry: Entry, replays: Mapping[str, Replay]) -> Drawing:
    """All that the page shows of one level. `replays` has each recording, by its file's name."""
    feel = level.feel_in_force(feel)
    finishes = {entry[role] for role in ("run", "easiest", "route")}
    return entry | {
        "patches": floor.stored(),
        "faces": _faces(level),
        "runs": {name: drawn_run(played, name in finishes) for name, played in replays.items()},
        "movers": [mover.parts for mover in movers_of(level)],
        "spawn": point(level.spawn.position),
        "goal": level.goal and point(level.goal.position),
        "goal_region": level.goal and _region(level.goal),
        "parts": list(_parts(level)),
        "tracks": list(_tracks(level)),
        "body": feel.body.height,
        "step": feel.body.step_height,
        "footing": cos(radians(feel.slope.limit)),
    }


def _region(goal: Spot) -> dict[str, Any]:
    """What the body has to touch: a ball, or the triangles of a box."""
    region = region_of(goal, MARKERS["goal"].lift)
    if isinstance(region, Part):
        return {"triangles": rounded(_triangles(region)).tolist()}
    return {"centre": point(region.centre), "radius": region.radius}


def _faces(level: Level) -> dict[str, str]:
    numbers = [number for number, part in enumerate(level.parts) if is_drawn(part)]
    meshes = [_triangles(level.parts[number]) for number in numbers]
    corners = np.concatenate([np.zeros((0, 3, 3)), *meshes])
    owners = np.repeat(np.array(numbers, int), np.array([len(mesh) for mesh in meshes], int))
    kinds = np.array(list(map(_kind, level.parts)), int)[owners]
    middles = corners.mean(1, keepdims=True)
    corners += folded(middles, level.wrap) - middles
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    largest = np.sort(np.argsort(-areas, kind="stable")[:_MOST_FACES])
    return _packed_faces(corners[largest], kinds[largest]) | {"parts": packed(owners[largest], "<u4")}


def _packed_faces(corners: Array, kinds: Array) -> dict[str, str]:
    return {"corners": packed(rounded(corners), "<f4"), "kinds": packed(kinds, "u1")}


def _triangles(part: Part) -> Array:
    """They face outward. A mesh is solid from both sides, so its faces are turned upward."""
    triangles = posed(triangles_of(part.shape), part.pose)
    if isinstance(part.shape, Mesh):
        return np.where(face_normals(triangles)[:, 2, None, None] < 0, triangles[:, ::-1], triangles)
    return facing_outward(triangles) if isinstance(part.shape, Hull) else triangles


def _kind(part: Part) -> int:
    finish = part.finish
    kinds = {_DEADLY: finish.deadly, _WATER: finish.water, _CLIMBABLE: finish.climbable, _MOVING: part.motion}
    return next((kind for kind, holds in kinds.items() if holds), _PLAIN)


def _parts(level: Level) -> Iterator[dict[str, Any]]:
    """Keys, switches, teleporters and pads. Each has the places that it works, or leads `to`."""

    def pin(kind: str, text: str, position: Vec, to: Iterable[Vec]) -> dict[str, Any]:
        return {"kind": kind, "text": text, "position": point(position), "to": list(map(point, to))}

    def needing(names: Sequence[str]) -> str:
        return f", which needs {' and '.join(names)}" if names else ""

    for key in level.keys:
        yield pin("key", f"the key “{key.title}”", key.position, _worked_by(level, key.switch))
    for part in {part.key: part for part in level.parts}.values():
        if switch := part.finish.switch:
            how = f"{switch.mode}{f', for {switch.seconds:g} s' if switch.seconds else ''}"
            text = f"the switch “{switch.name}” ({how}){needing(switch.needs)}: {part.source}"
            yield pin("switch", text, _middle(part), _worked_by(level, switch.name))
    for number, way in enumerate(level.teleporters, 1):
        yield pin("teleporter", f"teleporter {number}{needing(way.needs)}", way.position, [way.target])
    for number, pad in enumerate(level.pads, 1):
        yield pin("pad", f"pad {number}", pad.position, [pad.target] if pad.target else [])


def _worked_by(level: Level, switch: str) -> list[Vec]:
    """The places of all that follows a switch, also through relays."""
    names, places = [switch], dict[object, Vec]()
    for name in names:
        for follower in level.wiring[name].followers if name in level.wiring else ():
            if isinstance(follower, Part):
                places[follower.key] = _middle(follower)
            elif not isinstance(follower, Relay):
                places[follower] = follower.position
            elif follower.switch.name not in names:
                names.append(follower.switch.name)
    return list(places.values())


def _middle(part: Part) -> Vec:
    return vec(np.mean(box_of([part]), axis=0))


def _tracks(level: Level) -> Iterator[list[list[float]]]:
    """The path of each set of solids that move together, if it goes somewhere."""
    movers = {part.motion: part for part in reversed(level.parts) if part.motion and part.finish.collide}
    runs = level.runs_with(level.switches, 0.0)
    for motion, part in list(movers.items())[:_MOST_TRACKS]:
        middle = part.pose.unapply(_middle(part))
        times = np.linspace(0, motion.cycle, _TRACK_POINTS).tolist()
        points = np.array([part.pose_at(time, runs).apply(middle) for time in times])
        if np.ptp(points, axis=0).max() > _SHORTEST_TRACK:
            yield list(map(point, points + folded(points[0], level.wrap) - points[0]))


def _migrated(old: Drawing) -> Drawing:
    """A drawing from the first release's page, which had outlines for faces and paths with no times."""

    def unpacked(text: str, kind: str, width: int) -> Array:
        return np.frombuffer(zlib.decompress(b64decode(text)), kind).reshape(-1, width)

    def run(points: list[list[float]], seconds: float) -> dict[str, Any]:
        steps = np.linalg.norm(np.diff(points, axis=0, prepend=points[:1]), axis=1)
        leaps = steps > min([size / 2 for size in old["wrap"] if size], default=np.inf)
        return packed_run(np.column_stack([np.linspace(0, seconds, len(points)), points, leaps]), seconds)

    walls, slopes = unpacked(old["walls"], "<f4", 6), unpacked(old["slopes"], "<f4", 8)
    halves = [walls[:, [0, 1, 4, 2, 3, 4, 2, 3, 5]], walls[:, [0, 1, 4, 2, 3, 5, 0, 1, 5]]]
    corners = np.concatenate([*halves, slopes[:, [0, 1, 6, 2, 3, 6, 4, 5, 6]]])
    kinds = np.concatenate([np.zeros(2 * len(walls)), np.where(slopes[:, 7] < 0, _DEADLY, _PLAIN)])
    reasons = np.where(unpacked(old["patches"]["state"], "u1", 1), PREDICTED, NO_WAY_FOUND)
    paths = [(old["run"], old["runPath"], old["seconds"]), (old["route"], old["routePath"], old["route_seconds"])]
    return old | {
        "patches": old["patches"] | {"reason": packed(reasons, "u1")},
        "faces": _packed_faces(corners, kinds),
        "runs": {name: run(points, seconds) for name, points, seconds in paths if name and points and seconds},
        "parts": [{"kind": "pad", "text": "pad", "position": position, "to": []} for position in old["pads"]],
        "step": 0.0,
        "footing": 2.0,  # Only the faces that give none were kept.
    }


def page(drawings: list[Drawing]) -> str:
    """The script puts text on the page only as text, and no "<" is left in the data to end its element."""
    levels = [drawing if "faces" in drawing else _migrated(drawing) for drawing in drawings]
    data = json.dumps({"levels": levels}, separators=(",", ":")).replace("<", "\\u003c")
    template, style, *scripts = (
        (ASSETS / "report" / name).read_text("utf-8") for name in ("page.html", "style.css", *_SCRIPTS)
    )
    return Template(template).substitute(style=style, data=data, script="\n".join(scripts))

"""A 3D model as a whole level."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np

from controller import Pose, Sensor
from controller.vec import Vec, add, heading_of, sub, vec

from ..errors import printable
from .meshes import read_model
from .model import Collectible, Finish, Level, Part, Spot

_GENTLE = 0.8  # the least Z of the normal of ground to start on


def import_level(path: Path) -> Level:
    model = read_model(path)
    parts = tuple(
        Part(mesh, Pose(), Finish(color or Finish().color, climbable=climbable))
        for mesh, color, climbable in model.surfaces
    )

    def marked(kind: str) -> list[Spot]:
        return [Spot(mark.position, mark.heading) for mark in model.marks if mark.kind == kind]

    level = Level(
        name=printable(path.stem)[:100],
        path=path,
        spawn=Spot((0.0, 0.0, 0.0)),
        parts=parts,
        files=tuple(model.files),
        checkpoints=tuple(marked("checkpoint")),
        collectibles=tuple(Collectible(spot.position) for spot in marked("collectible")),
        goal=next(iter(marked("goal")), None),
    )
    triangles = np.concatenate([surface.mesh.triangles for surface in model.surfaces])
    return replace(level, spawn=next(iter(marked("spawn")), None) or _find_spawn(level, triangles))


def _find_spawn(level: Level, triangles: np.ndarray) -> Spot:
    """A roomy place on the main floor, near the middle. With none, the top of the model."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    # Faces that point down are undersides, unless the model is inside out and there are no others.
    upward = normals[:, 2] > _GENTLE * areas
    floors = np.flatnonzero(upward if upward.any() else -normals[:, 2] > _GENTLE * areas)
    highest = triangles.reshape(-1, 3)[triangles[..., 2].argmax()]
    if not len(floors):
        return Spot(add(vec(highest), (0.0, 0.0, 0.05)))
    rng = np.random.RandomState(0)
    picked = triangles[rng.choice(floors, 400, p=areas[floors] / areas[floors].sum())]
    points = (picked * rng.dirichlet((2, 2, 2), len(picked))[..., None]).sum(1)
    middle = np.array([*points[:, :2].mean(0), np.quantile(points[:, 2], 0.3)])
    ranked = points[np.argsort(np.linalg.norm((points - middle) * (1, 1, 4), axis=1))]
    sensor = Sensor(level.make_world())
    sensor.look_at(0.0)
    for room in (1.2, 0.4):
        for point in map(vec, ranked):
            if _has_room(sensor, point, room) and not _is_buried(point, triangles, normals):
                return Spot(add(point, (0.0, 0.0, 0.1)), heading_of(sub(vec(middle), point)) if room < 1 else 0.0)
    return Spot(add(vec(highest), (0.0, 0.0, 0.05)))


def _has_room(sensor: Sensor, point: Vec, room: float) -> bool:
    """Headroom, and ground all round."""
    x, y, z = point
    if any(sensor.nearby((x, y, z + height), radius) for height, radius in ((0.55, 0.4), (1.5, room))):
        return False
    return all(sensor.sweep((x + dx, y + dy, z + 1), (0.0, 0.0, -2.0), 0.05) for dx, dy in _ring(room))


def _ring(radius: float) -> list[tuple[float, float]]:
    return [(radius, 0.0), (-radius, 0.0), (0.0, radius), (0.0, -radius)]


def _is_buried(point: Vec, triangles: np.ndarray, normals: np.ndarray) -> bool:
    """Whether the first face straight above is seen from its back, as from inside a crate that stands on the floor."""
    corners = triangles[:, :, :2] - point[:2]
    following = np.roll(corners, -1, axis=1)
    turns = corners[..., 0] * following[..., 1] - corners[..., 1] * following[..., 0]
    over = np.flatnonzero((turns > 0).all(1) | (turns < 0).all(1))
    heights = ((triangles[over, 0] - point) * normals[over]).sum(1) / normals[over, 2]
    above = heights > 0.1
    return bool(above.any() and normals[over[above][heights[above].argmin()], 2] > 0)

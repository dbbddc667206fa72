"""Reading poses, triangles and collision solids out of Panda3D's scene graph."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, product
from math import dist

import numpy as np
from numpy.typing import NDArray
from panda3d.core import (
    CollisionBox,
    CollisionCapsule,
    CollisionFloorMesh,
    CollisionInvSphere,
    CollisionNode,
    CollisionPlane,
    CollisionPolygon,
    CollisionSolid,
    CollisionSphere,
    GeomNode,
    GeomVertexFormat,
    LMatrix4f,
    NodePath,
    PandaNode,
    TransformState,
)

from ..geometry.pose import IDENTITY, Pose, upright_frame
from ..geometry.shapes import Box, Capsule, Hull, Mesh, Shape, Sphere
from ..vec import ZERO, Vec, Z, along, cross, dot, lerp, sub, unit, vec

Array = NDArray[np.float64]

_PLANE_SIZE = 2e5  # A plane is met as the top of a box that is this large.
_UNEVEN_SCALE = 1.01  # A round solid whose scales differ by a larger factor than this is no longer round.
_WITH_A_SURFACE = (CollisionBox, CollisionCapsule, CollisionFloorMesh, CollisionPlane, CollisionSphere)


def pose_of(transform: TransformState) -> Pose:
    """The position and the rotation of a transform, without its scale."""
    matrix = transform.get_mat()
    z = unit(vec(matrix.get_row3(2)))
    x = unit(cross(vec(matrix.get_row3(1)), z))
    return Pose(vec(matrix.get_row3(3)), x, cross(z, x), z)


def half_space(normal: Vec, offset: float) -> tuple[Box, Pose]:
    """All that is behind a plane."""
    return Box((_PLANE_SIZE,) * 3), upright_frame(normal).moved(along(ZERO, normal, offset - _PLANE_SIZE / 2))


def triangles_of(model: NodePath[PandaNode], relative_to: NodePath[PandaNode]) -> Array:
    """All the triangles that a model draws, in another node's coordinates."""
    found = [_drawn(path, relative_to) for path in _nodes_of(model, "GeomNode")]
    return np.concatenate([np.empty((0, 3, 3)), *found])


def solids_of(model: NodePath[PandaNode], visible: bool | None) -> Iterator[tuple[Shape, Pose, bool]]:
    """Each shape with its pose in the world, and whether it has the tag `climbable`. `World.add_model` says which."""
    world: NodePath[PandaNode] = NodePath()
    triangles: dict[bool, list[Array]] = defaultdict(list)
    tangible = [
        (path, solid)
        for path in _nodes_of(model, "CollisionNode")
        if isinstance(node := path.node(), CollisionNode) and not node.get_into_collide_mask().is_zero()
        for solid in node.get_solids()
        if solid.is_tangible() and isinstance(solid, _WITH_A_SURFACE)
    ]
    for path, solid in tangible:
        climbable, matrix = path.has_net_tag("climbable"), path.get_mat(world)
        if isinstance(solid, CollisionPolygon | CollisionFloorMesh):
            triangles[climbable].append(_placed(_faces_of(solid), matrix))
        else:
            yield *_volume_of(solid, matrix, path.get_name()), climbable
    for path in _nodes_of(model, "GeomNode") if visible or (visible is None and not tangible) else ():
        triangles[path.has_net_tag("climbable")].append(_drawn(path, world))
    for climbable, parts in triangles.items():
        if len(joined := np.concatenate(parts)):
            yield Mesh(joined), IDENTITY, climbable


def _nodes_of(model: NodePath[PandaNode], kind: str) -> list[NodePath[PandaNode]]:
    return list(dict.fromkeys([model, *model.find_all_matches(f"**/+{kind}")]))


def _placed(points: Array, matrix: LMatrix4f) -> Array:
    rows = np.array(matrix, float)
    return np.asarray(points @ rows[:3, :3] + rows[3, :3])


def _drawn(path: NodePath[PandaNode], relative_to: NodePath[PandaNode]) -> Array:
    node, found = path.node(), [np.empty((0, 3, 3))]
    for geom in node.get_geoms() if isinstance(node, GeomNode) else ():
        data = geom.get_vertex_data().convert_to(GeomVertexFormat.get_v3())
        points = np.frombuffer(data.get_array(0).get_handle().get_data(), np.float32).reshape(-1, 3).astype(np.float64)
        for primitive in geom.decompose().get_primitives():
            if primitive.get_num_vertices_per_primitive() == 3:
                found.append(points[np.array(primitive.get_vertex_list(), np.intp)].reshape(-1, 3, 3))
    return _placed(np.concatenate(found), path.get_mat(relative_to))


def _faces_of(solid: CollisionPolygon | CollisionFloorMesh) -> Array:
    if isinstance(solid, CollisionPolygon):
        first, *others = solid.get_points()
        return np.array([(first, b, c) for b, c in pairwise(others)], float).reshape(-1, 3, 3)
    corners = np.array(solid.get_triangles(), np.intp).reshape(-1, 3)
    return np.array(solid.get_vertices(), float).reshape(-1, 3)[corners]


def _volume_of(solid: CollisionSolid, matrix: LMatrix4f, name: str) -> tuple[Shape, Pose]:
    def placed(point: object) -> Vec:
        return vec(_placed(np.array(point, float), matrix))

    if isinstance(solid, CollisionBox):
        corners = np.array(list(product(*zip(solid.get_min(), solid.get_max(), strict=True))))
        return Hull.around(_placed(corners, matrix)), IDENTITY
    if isinstance(solid, CollisionPlane):
        plane = solid.get_plane()
        normal = unit(vec(matrix.xform_vec_general(plane.get_normal())))
        return half_space(normal, dot(normal, placed(plane.get_point())))
    sizes = [matrix.get_row3(row).length() for row in range(3)]
    if isinstance(solid, CollisionInvSphere) or max(sizes) > _UNEVEN_SCALE * min(sizes):
        raise ValueError(f"the {type(solid).__name__} in {name!r} is inside out or scaled unevenly; use polygons there")
    if isinstance(solid, CollisionSphere):
        return Sphere(solid.get_radius() * sizes[0]), Pose(placed(solid.get_center()))
    assert isinstance(solid, CollisionCapsule)
    a, b, radius = placed(solid.get_point_a()), placed(solid.get_point_b()), solid.get_radius() * sizes[0]
    return Capsule(radius, dist(a, b) + 2 * radius), upright_frame(sub(b, a) if a != b else Z).moved(lerp(a, b, 0.5))

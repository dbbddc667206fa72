"""Our own exact shape for each of Bullet's, scaled as Bullet scales it.

Panda3D has no getters for the geometry of a mesh, a hull or a height field, nor for the axis of a round shape. It does
write them to a bam stream, so they are read from the end of the shape's record there.
"""

from __future__ import annotations

import struct
from collections import Counter
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from panda3d import bullet
from panda3d.core import BamWriter, DatagramBuffer, LPoint3f, TransformState

from ...geometry.heights import HeightField
from ...geometry.pose import IDENTITY, Pose
from ...geometry.shapes import Box, Capsule, Cylinder, Hull, Mesh, Sphere
from ...vec import ZERO, Vec, X, Y, Z, scale, unit, vec
from ..scene import half_space
from ..solid import CollisionShape
from .sounding import SoundedField, Sounder

Array = NDArray[np.float64]

_BAM_MAJOR_VERSION = 6
_LAST_TYPE = b"\x0e\x00ReferenceCount"
_TURNS = (Pose(ZERO, Y, Z, X), Pose(ZERO, Z, X, Y), IDENTITY)  # Each takes Z to one of Bullet's up axes.
_MOST_CELLS_IN_A_TICK = 256**2  # A height field of this size is read in about 3 ms.
_NOWHERE = LPoint3f(-(2.0**21), 2.0**22, -(2.0**23))  # No shape of a game's own is placed here.
_DIAMOND_ROWS = 32  # A height field is searched this many rows at a time for a cell that shows how it is cut.
_CLEAR_DIFFERENCE = 0.01  # Such a cell's middle is this much higher for one cut, which is far more than rounding.


def placed_shapes(node: bullet.BulletBodyNode) -> list[tuple[bullet.BulletShape, TransformState]]:
    """Each of a body's shapes, with its own transform.

    After `remove_shape`, Bullet moves its last child into the gap while Panda3D's list keeps its order, so the two
    can't be paired by index. Instead, a copy of the body is padded with markers, and its shapes are removed one by one.
    Each leaves a marker in the places that were its own.
    """
    shapes = node.get_shapes()
    counts = Counter(shapes)
    if len(counts) < 2 or not isinstance(node, bullet.BulletRigidBodyNode):  # A ghost can't be copied.
        return [(shape, node.get_shape_transform(at)) for at, shape in enumerate(shapes)]
    copy, nowhere = node.make_copy(), TransformState.make_pos(_NOWHERE)
    assert isinstance(copy, bullet.BulletBodyNode)
    copy.clear_transform()  # Adding a shape to a scaled copy would rescale those that it shares with the body.
    markers = [bullet.BulletSphereShape(1)] * len(shapes)
    for marker in markers:
        copy.add_shape(marker, nowhere)
    unclaimed, placed = dict.fromkeys(range(len(shapes))), {}
    for shape in shapes:
        # The copy has its own children in Bullet, but shares Panda3D's list with the body. Adding each shape once more,
        # in the same order, leaves that list as it was.
        copy.add_shape(shape, nowhere)
        copy.remove_shape(shape)
        for at in list(islice((at for at in unclaimed if copy.get_shape_pos(at) == _NOWHERE), counts.pop(shape, 0))):
            placed[at] = shape, node.get_shape_transform(at)
            del unclaimed[at]
    for marker in markers:
        copy.remove_shape(marker)
    return [placed[at] for at in sorted(placed)]


def exact_shape(shape: bullet.BulletShape, size: Vec, *, dynamic: bool) -> tuple[CollisionShape, Pose] | None:
    """The exact shape, and its pose within Bullet's. None if there is no such shape, or the record can't be read.

    Bullet pads a hull or a cone by its margin. That is left out, so that feet rest on what is drawn, unless the body
    is `dynamic`: a character that stood in its padding would push it away for ever.
    """
    try:
        return _convert(shape, size, shape.get_margin() if dynamic else 0.0)
    except (ValueError, IndexError, struct.error):
        return None


def sounded_shape(shape: bullet.BulletShape, size: Vec) -> tuple[CollisionShape, Pose] | None:
    """Like `exact_shape`, for a height field that is too large to read within a tick. None for anything else."""
    if not isinstance(shape, bullet.BulletHeightfieldShape):
        return None
    sounder, fitting = Sounder(shape, size), []
    for axis in range(3):
        sounder.axis = axis
        if grid := sounder.grid():
            fitting.append((axis, grid))
    if len(fitting) != 1:
        return None
    sounder.axis, (columns, rows) = fitting[0]
    return (SoundedField(sounder, columns, rows), sounder.turn) if columns * rows > _MOST_CELLS_IN_A_TICK else None


def _convert(shape: bullet.BulletShape, size: Vec, margin: float) -> tuple[CollisionShape, Pose] | None:
    match shape:
        case bullet.BulletBoxShape():
            return Box(scale(vec(shape.get_half_extents_with_margin()), 2)), IDENTITY
        case bullet.BulletSphereShape():
            return Sphere(shape.get_radius() * size[0]), IDENTITY
        case bullet.BulletCapsuleShape():
            axis = _records(shape)[0][-1]
            radius = shape.get_radius() * size[axis - 1]
            return Capsule(radius, 2 * (shape.get_half_height() * size[axis] + radius)), _TURNS[axis]
        case bullet.BulletCylinderShape():
            axis, half = _records(shape)[0][-1], shape.get_half_extents_with_margin()
            return Cylinder(half[1 if axis == 0 else 0], 2 * half[axis]), _TURNS[axis]
        case bullet.BulletConeShape():
            radius, height, axis = struct.unpack("<ffB", _records(shape)[0][-9:])
            radius *= (size[axis - 1] + size[axis - 2]) / 2
            return Cylinder(radius + 2 * margin, height * size[axis] + 2 * margin, margin), _TURNS[axis]
        case bullet.BulletPlaneShape():
            return half_space(unit(vec(shape.get_plane_normal())), shape.get_plane_constant())
        case bullet.BulletConvexHullShape() | bullet.BulletConvexPointCloudShape():
            return _hull(_hull_points(shape) * size, margin), IDENTITY
        case bullet.BulletTriangleMeshShape():
            return Mesh(_mesh_triangles(shape) * size), IDENTITY
        case bullet.BulletHeightfieldShape():
            return _height_field(shape, size)
    return None


def _records(shape: bullet.BulletShape) -> list[bytes]:
    """The shape's bam record, and then those of the objects that it refers to."""
    buffer = DatagramBuffer()
    writer = BamWriter(buffer)
    writer.init()
    writer.write_object(shape)
    writer.flush()
    data, at, records = bytes(buffer.data), 0, []
    while at < len(data):
        (length,) = struct.unpack_from("<I", data, at)
        records.append(data[at + 4 : at + 4 + length])
        at += 4 + length
    major, _, little_endian, doubles = struct.unpack("<HHBB", records[0][:6])
    if major != _BAM_MAJOR_VERSION or not little_endian or doubles:
        raise ValueError("the bam stream has a form that isn't known")
    return records[1:]


def _payload(record: bytes, last_type: bytes, skip: int) -> bytes:
    """What follows the record's list of types, which ends `skip` bytes after the name of the last of them."""
    return record[record.index(last_type) + len(last_type) + skip :]


def _own_payload(shape: bullet.BulletShape) -> bytes:
    """After the last type's name come the number of its parents, and the object's id."""
    return _payload(_records(shape)[0], _LAST_TYPE, 3)


def _floats(data: bytes, count: int) -> Array:
    if len(data) != 4 * count:
        raise ValueError("the record is not as long as its counts say")
    return np.frombuffer(data, "<f4").astype(np.float64)


def _hull_points(shape: bullet.BulletShape) -> Array:
    """A hull's record starts with its margin, and a point cloud's with its scale."""
    start, data = 4 if isinstance(shape, bullet.BulletConvexHullShape) else 12, _own_payload(shape)
    (count,) = struct.unpack_from("<i", data, start)
    return _floats(data[start + 4 :], 3 * count).reshape(-1, 3)


def _hull(points: Array, margin: float) -> CollisionShape:
    middle, half = (points.max(0) + points.min(0)) / 2, np.ptp(points, axis=0) / 2
    return Hull.around(middle + (points - middle) * (1 + margin / np.maximum(half, 1e-9)))


def _mesh_triangles(shape: bullet.BulletShape) -> Array:
    """The mesh's record has its welding distance, the number of its parts, and then each part."""
    data, parts = _payload(_records(shape)[1], b"BulletTriangleMesh", 5), []
    at = 8
    for _ in range(struct.unpack_from("<i", data, 4)[0]):
        vertices, triangles, wide = struct.unpack_from("<iiB", data, at)
        points = np.frombuffer(data, "<f4", 3 * vertices, at + 9).reshape(-1, 3)
        corners = np.frombuffer(data, "<u4" if wide else "<u2", 3 * triangles, at + 9 + points.nbytes)
        parts.append(points[corners].reshape(-1, 3, 3))
        at += 9 + points.nbytes + corners.nbytes
    if at != len(data):
        raise ValueError("the record is not as long as its counts say")
    return np.concatenate(parts).astype(np.float64)


def _height_field(shape: bullet.BulletHeightfieldShape, size: Vec) -> tuple[CollisionShape, Pose]:
    """A field may have millions of heights, so they stay in the record, and are scaled when they are used."""
    record = _records(shape)[0]
    start = record.index(_LAST_TYPE) + len(_LAST_TYPE) + 3
    _, axis, top, columns, rows = struct.unpack_from("<fBfii", record, start)
    heights = np.frombuffer(record, "<f4", offset=start + 17).reshape(rows, columns).T
    sounder = Sounder(shape, size)
    sounder.axis = axis
    width, depth = sounder.cell
    field = HeightField(heights, (width, depth, -size[axis] if axis == 1 else size[axis]), top / 2)
    sounder.reach = field.extent[2] + 1  # A short ray is more exact.
    field.diamonds = _has_diamonds(field, sounder)
    return field, sounder.turn


def _has_diamonds(field: HeightField, sounder: Sounder) -> bool:
    """Whether a height field uses diamond subdivision, which its record doesn't say.

    It finds a cell in which the choice matters, and asks Bullet how high the middle of that cell is.
    """
    best = (0.0, 0, 0, 0.0)
    for start in range(0, field.rows, _DIAMOND_ROWS):
        heights = field.block(0, field.columns, start, start + _DIAMOND_ROWS)
        usual, diamond = heights[1:, :-1] + heights[:-1, 1:], heights[:-1, :-1] + heights[1:, 1:]
        differences = (diamond - usual) / 2
        differences[::2, 1::2] = differences[1::2, ::2] = 0  # These cells are cut the usual way in any case.
        i, j = map(int, np.unravel_index(abs(differences).argmax(), usual.shape))
        if abs(differences[i, j]) > abs(best[0]):
            best = (differences[i, j], i, start + j, (usual[i, j] + diamond[i, j]) / 4)
        if abs(best[0]) > _CLEAR_DIFFERENCE:
            break
    difference, i, j, middle = best
    height = sounder.height(i + 0.5 - field.columns / 2, j + 0.5 - field.rows / 2)
    return height is not None and bool((height > middle) == (difference > 0))

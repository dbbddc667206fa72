"""Putting a node at a pose, in any of Panda3D's coordinate systems."""

from __future__ import annotations

from typing import Any

from panda3d.core import LMatrix4f, LVector3f, NodePath

from ..geometry.pose import Pose
from ..vec import vec


def place(path: NodePath[Any], pose: Pose) -> None:
    """The pose's X, Y and Z are the node's right, forward and up, in the world. The node keeps its scale."""
    x, y, z = (
        pose.rotate(vec(axis)) for axis in zip(LVector3f.right(), LVector3f.forward(), LVector3f.up(), strict=True)
    )
    size = path.get_scale()
    path.set_mat(NodePath(), LMatrix4f(*x, 0, *y, 0, *z, 0, *pose.origin, 1))
    path.set_scale(size)

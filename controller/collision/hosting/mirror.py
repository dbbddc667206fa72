"""The world's own solids as bodies in the game's `BulletWorld`, so that its crates rest on them too."""

from __future__ import annotations

from math import cos, sin, tau

from panda3d import bullet
from panda3d.core import LPoint3f, LVector3f

from ...geometry.shapes import Box, Capsule, Cylinder, Hull, Mesh, Sphere
from ..probes import static_body
from ..solid import CollisionShape, Solid

_BULLETS_FRICTION = 0.5  # Bullet's default, which stands for a solid's friction of 1.
_CONE_SIDES = 24
_HULL_MARGIN = 0.002  # Bullet pads a hull by this. Its default of 4 cm would leave crates floating over a ramp.


def mirror_of(solid: Solid, time: float) -> bullet.BulletRigidBodyNode:
    node = static_body(_bullet_shape(solid.shape), solid.pose_at(time))
    node.set_friction(_BULLETS_FRICTION * solid.friction)
    node.set_restitution(solid.bounce)
    node.set_kinematic(solid.moves)
    return node


def _bullet_shape(shape: CollisionShape) -> bullet.BulletShape:
    match shape:
        case Box():
            return bullet.BulletBoxShape(LVector3f(*shape.extent))
        case Sphere():
            return bullet.BulletSphereShape(shape.radius)
        case Capsule():
            return bullet.BulletCapsuleShape(shape.radius, max(0.0, shape.height - 2 * shape.radius), bullet.Z_up)
        case Cylinder(top_radius=None):
            return bullet.BulletCylinderShape(shape.radius, shape.height, bullet.Z_up)
        case Cylinder():
            rims = ((shape.radius, -shape.height / 2), (shape.top_radius or 0.0, shape.height / 2))
            angles = [tau * side / _CONE_SIDES for side in range(_CONE_SIDES)]
            return _hull([[radius * cos(angle), radius * sin(angle), z] for radius, z in rims for angle in angles])
        case Hull():
            return _hull(shape.triangles.reshape(-1, 3).tolist())
        case Mesh():
            return shape.bullet_shape
    raise TypeError(f"{shape!r} has no form in Bullet")


def _hull(points: list[list[float]]) -> bullet.BulletShape:
    hull = bullet.BulletConvexHullShape()
    hull.set_margin(_HULL_MARGIN)
    for point in dict.fromkeys(map(tuple, points)):
        hull.add_point(LPoint3f(*point))
    return hull

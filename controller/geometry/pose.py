"""Rigid placements in double precision."""

from __future__ import annotations

from math import atan2, cos, degrees, radians, sin
from typing import NamedTuple

from panda3d.core import CS_zup_right, LVector3d, get_default_coordinate_system

from ..vec import ZERO, Vec, X, Y, Z, add, along, cross, dot, length, lerp, scale, sub, unit, vec


class Pose(NamedTuple):
    """Where something is: its origin, and its own three axes."""

    origin: Vec = ZERO
    x: Vec = X
    y: Vec = Y
    z: Vec = Z

    @classmethod
    def at(cls, position: Vec, hpr: Vec = ZERO) -> Pose:
        """From a position and Panda3D's heading, pitch and roll, in degrees, as its `coordinate-system` means them."""
        heading, pitch, roll = hpr
        turn, frame = cls(position).turned(Y, roll).turned(X, pitch).turned(Z, heading), default_frame()
        return (
            turn
            if frame is IDENTITY
            else frame.holding(turn).holding(IDENTITY.seen_from(frame))._replace(origin=position)
        )

    def turned(self, axis: Vec, angle: float) -> Pose:
        """Turned by `angle` degrees about a unit axis through its own origin."""
        if not angle:
            return self
        c, s = cos(radians(angle)), sin(radians(angle))
        x, y, z = (along(along(scale(v, c), cross(axis, v), s), axis, dot(axis, v) * (1 - c)) for v in self[1:])
        return Pose(self.origin, x, y, z)

    def moved(self, offset: Vec) -> Pose:
        return Pose(add(self.origin, offset), self.x, self.y, self.z)

    def rotate(self, v: Vec) -> Vec:
        """A local direction, seen from outside."""
        _, x, y, z = self
        a, b, c = v
        return (x[0] * a + y[0] * b + z[0] * c, x[1] * a + y[1] * b + z[1] * c, x[2] * a + y[2] * b + z[2] * c)

    def unrotate(self, v: Vec) -> Vec:
        """An outside direction, seen locally."""
        _, x, y, z = self
        a, b, c = v
        return (x[0] * a + x[1] * b + x[2] * c, y[0] * a + y[1] * b + y[2] * c, z[0] * a + z[1] * b + z[2] * c)

    def apply(self, point: Vec) -> Vec:
        """A local point, seen from outside."""
        return add(self.origin, self.rotate(point))

    def unapply(self, point: Vec) -> Vec:
        """An outside point, seen locally."""
        return self.unrotate(sub(point, self.origin))

    def seen_from(self, frame: Pose) -> Pose:
        """The same placement in the coordinates of `frame`."""
        if frame is IDENTITY:
            return self
        return Pose(frame.unapply(self.origin), frame.unrotate(self.x), frame.unrotate(self.y), frame.unrotate(self.z))

    def holding(self, child: Pose) -> Pose:
        """A placement given in this one's coordinates, seen from outside."""
        return Pose(self.apply(child.origin), self.rotate(child.x), self.rotate(child.y), self.rotate(child.z))

    @property
    def mirrored(self) -> bool:
        """Whether its axes are left-handed."""
        return dot(cross(self.x, self.y), self.z) < 0

    def turn_to(self, other: Pose) -> tuple[Vec, float]:
        """The axis and the angle with which `turned` gives this pose the other's axes."""
        pairs = list(zip(self[1:], other[1:], strict=True))
        twice_sine, twice_cosine = ZERO, -1.0
        for mine, theirs in pairs:
            twice_sine, twice_cosine = add(twice_sine, cross(mine, theirs)), twice_cosine + dot(mine, theirs)
        axis = unit(twice_sine)
        if axis == ZERO:  # It is no turn, or half of one.
            axis = unit(max((add(*pair) for pair in pairs), key=length))
        return axis, degrees(atan2(length(twice_sine), twice_cosine))

    def blended(self, other: Pose, share: float) -> Pose:
        """Part of the way to a pose that is turned only a little from this one."""
        z = unit(lerp(self.z, other.z, share))
        x = unit(cross(lerp(self.y, other.y, share), z))
        return Pose(lerp(self.origin, other.origin, share), x, cross(z, x), z)


IDENTITY = Pose()


def default_frame() -> Pose:
    """Right, forward and up, as Panda3D's `coordinate-system` has them."""
    if get_default_coordinate_system() == CS_zup_right:
        return IDENTITY
    return Pose(ZERO, vec(LVector3d.right()), vec(LVector3d.forward()), vec(LVector3d.up()))


def upright_frame(up: Vec, forward: Vec | None = None, like: Pose = IDENTITY) -> Pose:
    """The frame whose Z is `up`, and whose Y is as near to `forward` as it can be.

    It has the handedness of `like`, which also gives the default forward.
    """
    z = unit(up)
    if z == ZERO:
        raise ValueError("up must not be a zero vector")
    hand = -1 if like.mirrored else 1
    x = unit(cross(forward or like.y, z))
    if x == ZERO:
        if forward:
            raise ValueError("forward must not be parallel to up")
        x = scale(like.x, hand)
    frame = Pose(ZERO, scale(x, hand), cross(z, x), z)
    return IDENTITY if frame == IDENTITY else frame


def tilted_frame(frame: Pose, up: Vec) -> Pose:
    """The frame that the least turn gives this Z. Turning right over, it keeps its Y."""
    largest = max(map(abs, up))
    if not largest:
        raise ValueError("up must not be a zero vector")
    z = unit((up[0] / largest, up[1] / largest, up[2] / largest))
    axis, alike = cross(frame.z, z), dot(frame.z, z)
    if length(axis) < 1e-12 and alike > 0:
        return frame
    turned = frame.turned(unit(axis), degrees(atan2(length(axis), alike))) if unit(axis) != ZERO else frame
    return upright_frame(z, turned.y, frame)

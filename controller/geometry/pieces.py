"""Convex pieces of the scenery, and the exact closest points to them.

A piece is given in a frame whose Z is the character's up, so the body's axis is always an upright segment.
Each kind of piece only has to find its nearest point to a point. Because it is convex, the nearest point to a
segment, and the place where a lowered sphere lands, can be worked out from that.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import hypot, inf, sqrt
from typing import Any

from ..vec import ZERO, Vec, X, Z, along, cross, dot, scale, sub, unit
from .pose import Pose

Nearest = tuple[float, Vec, Vec]
"""A distance (0 or less inside), the unit normal out of the piece, and the point on its surface."""

_INSIDE = 1e-7  # A point that is nearer than this is inside, and has no direction to the surface.
_ON_FACE = 1e-6  # A point that is this close to a face's plane lies on that face.
_UPRIGHT_Z = (
    1e-3  # A triangle whose normal has less Z than this has too little area, seen from above, for closed forms.
)
_MOST_SECANT_STEPS, _MOST_NEWTON_STEPS = 48, 16
_CORE_INSET = 1e-3  # A capsule's core segment is measured with this much negative radius, so that nothing is inside it.


class Piece:
    """One convex piece, within the bounds x0..x1, y0..y1, z0..z1."""

    __slots__ = ("offset", "solid", "x0", "x1", "y0", "y1", "z0", "z1")
    solid: Any  # The collision layer notes here which solid the piece belongs to.
    offset: Vec  # It also notes which copy of a repeating world the piece is in, as a shift in world axes.
    max_normal_z = 1.0  # None of its faces is flatter than this.
    max_advance = inf  # A sweep may advance this far from one tangent plane. Only a convex piece has no limit.

    def nearest(self, x: float, y: float, z: float) -> Nearest:
        raise NotImplementedError

    def sides(self, near: Vec) -> Iterable[tuple[Vec, float]]:
        """The planes of its faces, each with the piece behind it. A curved face gives its tangent `near` a point."""
        raise NotImplementedError

    def face(self, normal: Vec, point: Vec) -> Vec:
        """The most upward normal of the faces that meet at a contact."""
        meeting = [side for side, offset in self.sides(point) if dot(side, point) - offset > -_ON_FACE]
        return max(meeting, key=lambda side: side[2], default=normal)

    def _bound(self, centre: Vec, x: float, y: float, z: float) -> None:
        self.x0, self.y0, self.z0 = centre[0] - x, centre[1] - y, centre[2] - z
        self.x1, self.y1, self.z1 = centre[0] + x, centre[1] + y, centre[2] + z

    def closest(self, x: float, y: float, low: float, high: float) -> Nearest:
        """The nearest to the upright segment from `low` to `high`.

        Distance is convex along the segment, and the normal's Z is its slope: the answer is at an end, or
        where that slope is zero.
        """
        z = 0.5 * (self.z0 + self.z1)
        z = low if z < low else high if z > high else z
        found = self.nearest(x, y, z)
        lean = found[1][2]
        end = low if lean > 0 else high
        if found[0] > _INSIDE and z != end and abs(lean) > 1e-9:
            pull = found[0] * lean
            found = self.nearest(x, y, end)
            if found[0] > _INSIDE and found[1][2] * lean < 0:
                found = self._between(x, y, z, pull, end, found[0] * found[1][2])
        return found if found[0] > _INSIDE else self._way_out(x, y, low, high)

    def _between(self, x: float, y: float, a: float, pull_a: float, b: float, pull_b: float) -> Nearest:
        """Find the height between `a` and `b` at which the nearest point is level with the axis.

        A pull is the vertical part of the way from the nearest point to the axis. It is linear in the height along
        each face and edge, so the secant through the last two tries is exact once both meet the same one. A secant
        across the whole bracket would stall on a face that is nearly upright.
        """
        z = (a * pull_b - b * pull_a) / (pull_b - pull_a)
        for _ in range(_MOST_SECANT_STEPS):
            found = self.nearest(x, y, z)
            pull = found[0] * found[1][2]
            if found[0] <= _INSIDE or abs(pull) < 1e-9:
                break
            if pull * pull_b < 0:
                a, pull_a, b, pull_b = b, pull_b, a, pull_a
            guess = (b * pull - z * pull_b) / (pull - pull_b) if pull != pull_b else z
            b, pull_b = z, pull
            z = guess if (guess - a) * (guess - b) < 0 else (a + b) / 2
        return found

    def _way_out(self, x: float, y: float, low: float, high: float) -> Nearest:
        """For a segment that reaches into the piece: the face through which it gets out soonest."""
        best: Nearest = (-inf, Z, ZERO)
        for normal, offset in self.sides((x, y, 0.5 * (low + high))):
            deepest = (x, y, low if normal[2] > 0 else high)
            distance = dot(normal, deepest) - offset
            if distance > best[0]:
                best = (distance, normal, along(deepest, normal, -distance))
        return best

    def drop(self, x: float, y: float, top: float, bottom: float, radius: float) -> Nearest | None:
        """Lower a sphere's centre from `top`: its height at the first touch, the normal and the point.

        None if it starts in the piece or gets to `bottom` untouched. Newton's method never overshoots here.
        """
        z = min(top, self.z1 + radius)
        distance, normal, point = self.nearest(x, y, z)
        if distance < radius - 1e-9:
            return None
        for _ in range(_MOST_NEWTON_STEPS):
            if normal[2] < 1e-4:
                return None
            z -= (distance - radius) / normal[2]
            if z < bottom:
                return None
            if distance - radius < 1e-9 or normal[2] == 1.0:
                return z, normal, point
            distance, normal, point = self.nearest(x, y, z)
        return None


def _away(x: float, y: float, z: float, point: Vec, otherwise: Vec) -> Nearest:
    dx, dy, dz = x - point[0], y - point[1], z - point[2]
    distance = hypot(dx, dy, dz)
    return distance, (dx / distance, dy / distance, dz / distance) if distance > 1e-12 else otherwise, point


class TrianglePiece(Piece):
    """Solid from both sides."""

    __slots__ = ("edges", "max_normal_z", "normal", "plane_offset", "winding")

    def __init__(self, a: Vec, b: Vec, c: Vec) -> None:
        (ax, ay, az), (bx, by, bz), (cx, cy, cz) = a, b, c
        self.x0, self.y0, self.z0 = min(ax, bx, cx), min(ay, by, cy), min(az, bz, cz)
        self.x1, self.y1, self.z1 = max(ax, bx, cx), max(ay, by, cy), max(az, bz, cz)
        ab, bc, ca = (bx - ax, by - ay, bz - az), (cx - bx, cy - by, cz - bz), (ax - cx, ay - cy, az - cz)
        nx, ny, nz = cross(ab, bc)
        area = hypot(nx, ny, nz)
        nx, ny, nz = nx / area, ny / area, nz / area
        # Each edge: its start, its run, a direction across it into the triangle, and 1 / its length squared.
        self.edges = [
            (px, py, pz, x, y, z, ny * z - nz * y, nz * x - nx * z, nx * y - ny * x, 1 / (x * x + y * y + z * z))
            for (px, py, pz), (x, y, z) in ((a, ab), (b, bc), (c, ca))
        ]
        self.normal = (nx, ny, nz) if nz >= 0 else (-nx, -ny, -nz)
        self.plane_offset, self.max_normal_z = dot(self.normal, a), abs(nz)
        self.winding = nz  # This is positive if the corners go anticlockwise, as seen from above.

    def nearest(self, x: float, y: float, z: float) -> Nearest:
        least, point = inf, None
        for px, py, pz, ex, ey, ez, ix, iy, iz, inverse in self.edges:
            dx, dy, dz = x - px, y - py, z - pz
            if dx * ix + dy * iy + dz * iz < 0:
                t = (dx * ex + dy * ey + dz * ez) * inverse
                t = 0.0 if t < 0 else 1.0 if t > 1 else t
                distance = hypot(dx - ex * t, dy - ey * t, dz - ez * t)
                if distance < least:
                    least, point = distance, (px + ex * t, py + ey * t, pz + ez * t)
        if point:
            if least < 1e-12:
                return least, self.normal, point
            return least, ((x - point[0]) / least, (y - point[1]) / least, (z - point[2]) / least), point
        nx, ny, nz = self.normal
        over = nx * x + ny * y + nz * z - self.plane_offset
        point = (x - nx * over, y - ny * over, z - nz * over)
        return (over, self.normal, point) if over >= 0 else (-over, (-nx, -ny, -nz), point)

    def closest(self, x: float, y: float, low: float, high: float) -> Nearest:
        """In closed form. From above, the segment is a point, and the spot nearest to that gives the height."""
        nx, ny, nz = self.normal
        if nz < _UPRIGHT_Z:
            return super().closest(x, y, low, high)
        z, least = (self.plane_offset - nx * x - ny * y) / nz, inf
        for px, py, pz, ex, ey, ez, _, _, _, _ in self.edges:
            dx, dy = x - px, y - py
            if (ex * dy - ey * dx) * self.winding < 0:
                t = (dx * ex + dy * ey) / (ex * ex + ey * ey)
                t = 0.0 if t < 0 else 1.0 if t > 1 else t
                distance = hypot(dx - ex * t, dy - ey * t)
                if distance < least:
                    least, z = distance, pz + ez * t
        found = self.nearest(x, y, low if z < low else high if z > high else z)
        return found if found[0] > _INSIDE else self._way_out(x, y, low, high)

    def sides(self, near: Vec) -> Iterable[tuple[Vec, float]]:
        return (self.normal, self.plane_offset), (scale(self.normal, -1), -self.plane_offset)

    def face(self, normal: Vec, point: Vec) -> Vec:
        return self.normal

    def drop(self, x: float, y: float, top: float, bottom: float, radius: float) -> Nearest | None:
        """In closed form, since walking on a mesh spends most of its time here."""
        nx, ny, nz = self.normal
        if nz < _UPRIGHT_Z:
            return super().drop(x, y, top, bottom, radius)
        z = (self.plane_offset + radius - nx * x - ny * y) / nz
        if z < bottom:
            return None
        qx, qy, qz = x - nx * radius, y - ny * radius, z - nz * radius
        highest, point, over_face = bottom, None, True
        for px, py, pz, ex, ey, ez, ix, iy, iz, inverse in self.edges:
            if (qx - px) * ix + (qy - py) * iy + (qz - pz) * iz >= 0:
                continue
            over_face = False
            dx, dy, run = x - px, y - py, ex * ex + ey * ey
            across = dx * ey - dy * ex
            room = radius * radius - across * across / run
            if room <= 0:
                continue
            t = (dx * ex + dy * ey) / run + ez * sqrt(room * inverse / run)
            t = 0.0 if t < 0 else 1.0 if t > 1 else t
            dx, dy = dx - ex * t, dy - ey * t
            room = radius * radius - dx * dx - dy * dy
            if room > 0 and (height := pz + ez * t + sqrt(room)) >= highest:
                highest, point = height, (px + ex * t, py + ey * t, pz + ez * t)
        if over_face:
            return (z, self.normal, (qx, qy, qz)) if z <= top else None
        if point is None or highest > top:
            return None
        return highest, ((x - point[0]) / radius, (y - point[1]) / radius, (highest - point[2]) / radius), point


class BoxPiece(Piece):
    __slots__ = ("half", "pose")

    def __init__(self, pose: Pose, half: Vec) -> None:
        self.pose, self.half = pose, half
        (_, x, y, z), (a, b, c) = pose, half
        self._bound(pose.origin, *[abs(x[i]) * a + abs(y[i]) * b + abs(z[i]) * c for i in range(3)])

    def nearest(self, x: float, y: float, z: float) -> Nearest:
        (ox, oy, oz), (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = self.pose
        a, b, c = self.half
        dx, dy, dz = x - ox, y - oy, z - oz
        u, v, w = xx * dx + xy * dy + xz * dz, yx * dx + yy * dy + yz * dz, zx * dx + zy * dy + zz * dz
        u = u - a if u > a else u + a if u < -a else 0.0
        v = v - b if v > b else v + b if v < -b else 0.0
        w = w - c if w > c else w + c if w < -c else 0.0
        distance = hypot(u, v, w)
        if distance == 0:
            return 0.0, Z, (x, y, z)
        dx, dy, dz = xx * u + yx * v + zx * w, xy * u + yy * v + zy * w, xz * u + yz * v + zz * w
        return distance, (dx / distance, dy / distance, dz / distance), (x - dx, y - dy, z - dz)

    def sides(self, near: Vec) -> Iterable[tuple[Vec, float]]:
        for axis, half in zip(self.pose[1:], self.half, strict=True):
            middle = dot(axis, self.pose.origin)
            yield axis, half + middle
            yield scale(axis, -1), half - middle

    def face(self, normal: Vec, point: Vec) -> Vec:
        return normal if normal == self.pose.z else super().face(normal, point)

    def drop(self, x: float, y: float, top: float, bottom: float, radius: float) -> Nearest | None:
        """In closed form over a level top, which is what most floors are."""
        (ox, oy, _), (xx, xy, _), (yx, yy, _), up = self.pose[:]  # A plain tuple is quicker to unpack.
        dx, dy, (a, b, _) = x - ox, y - oy, self.half
        if up[2] == 1.0 and -a <= xx * dx + xy * dy <= a and -b <= yx * dx + yy * dy <= b:
            z = self.z1 + radius
            return (z, up, (x, y, self.z1)) if bottom <= z <= top + 1e-9 else None
        return super().drop(x, y, top, bottom, radius)


class HullPiece(Piece):
    """The inside of a closed, convex mesh."""

    __slots__ = ("faces",)

    def __init__(self, triangles: Sequence[TrianglePiece], middle: Vec) -> None:
        self.faces = [
            (t, t.normal, t.plane_offset)
            if dot(t.normal, middle) < t.plane_offset
            else (t, scale(t.normal, -1), -t.plane_offset)
            for t in triangles
        ]
        self.x0, self.y0, self.z0 = map(min, zip(*[(t.x0, t.y0, t.z0) for t in triangles], strict=True))
        self.x1, self.y1, self.z1 = map(max, zip(*[(t.x1, t.y1, t.z1) for t in triangles], strict=True))

    def nearest(self, x: float, y: float, z: float) -> Nearest:
        seen = [t.nearest(x, y, z) for t, n, offset in self.faces if n[0] * x + n[1] * y + n[2] * z > offset]
        return min(seen) if seen else (0.0, Z, (x, y, z))

    def sides(self, near: Vec) -> Iterable[tuple[Vec, float]]:
        return [(normal, offset) for _, normal, offset in self.faces]


class CapsulePiece(Piece):
    """Everything within `radius` of a segment. With a `half` length of 0 it is a sphere."""

    __slots__ = ("half", "pose", "radius")

    def __init__(self, pose: Pose, radius: float, half: float) -> None:
        self.pose, self.radius, self.half = pose, radius, half
        self._bound(pose.origin, *[abs(part) * half + radius for part in pose.z])

    def nearest(self, x: float, y: float, z: float) -> Nearest:
        origin, axis = self.pose.origin, self.pose.z
        core = along(origin, axis, max(-self.half, min(self.half, dot(sub((x, y, z), origin), axis))))
        distance, normal, _ = _away(x, y, z, core, X)
        return distance - self.radius, normal, along(core, normal, self.radius)

    def face(self, normal: Vec, point: Vec) -> Vec:
        return normal

    def _way_out(self, x: float, y: float, low: float, high: float) -> Nearest:
        # The way out leads straight from the core segment.
        distance, normal, point = CapsulePiece(self.pose, -_CORE_INSET, self.half).closest(x, y, low, high)
        return distance - self.radius - _CORE_INSET, normal, along(point, normal, self.radius + _CORE_INSET)


class UprightCapsulePiece(CapsulePiece):
    """A capsule along Z, such as another character. A crowd spends most of its time here, so it has closed forms."""

    __slots__ = ()

    def __init__(self, pose: Pose, radius: float, half: float) -> None:
        self.pose, self.radius, self.half = pose, radius, half
        self._bound(pose.origin, radius, radius, half + radius)

    def closest(self, x: float, y: float, low: float, high: float) -> Nearest:
        (ox, oy, oz), half, radius = self.pose[0], self.half, self.radius
        z = low if oz < low else high if oz > high else oz
        core = oz - half if z < oz - half else oz + half if z > oz + half else z
        dx, dy, dz = x - ox, y - oy, z - core
        distance = hypot(dx, dy, dz)
        nx, ny, nz = (dx / distance, dy / distance, dz / distance) if distance > 1e-12 else X
        return distance - radius, (nx, ny, nz), (ox + nx * radius, oy + ny * radius, core + nz * radius)

    def drop(self, x: float, y: float, top: float, bottom: float, radius: float) -> Nearest | None:
        return super().drop(x, y, top, bottom, radius) if top > self.z1 - self.radius else None


class CylinderPiece(Piece):
    """A cylinder, or a cone where the top's radius differs from the base's."""

    __slots__ = ("half", "pose", "radius", "top_radius")

    def __init__(self, pose: Pose, radius: float, top_radius: float, half: float) -> None:
        self.pose, self.radius, self.top_radius, self.half = pose, radius, top_radius, half
        widest = max(radius, top_radius)
        self._bound(pose.origin, *[abs(k) * half + widest * sqrt(max(0.0, 1 - k * k)) for k in pose.z])

    def nearest(self, x: float, y: float, z: float) -> Nearest:
        (ox, oy, oz), _, _, (ax, ay, az) = self.pose
        half, flare = self.half, self.top_radius - self.radius
        h = (x - ox) * ax + (y - oy) * ay + (z - oz) * az
        rx, ry, rz = x - ox - ax * h, y - oy - ay * h, z - oz - az * h
        r = hypot(rx, ry, rz)
        # The rest is in the plane through the axis, where the outline is a trapezium.
        if abs(h) >= half and r <= (self.top_radius if h > 0 else self.radius):
            dr, dh = 0.0, h - half if h > 0 else h + half
        elif abs(h) < half and r <= self.radius + flare * (h + half) / (2 * half):
            dr = dh = 0.0
        else:
            t = max(0.0, min(1.0, ((r - self.radius) * flare + (h + half) * 2 * half) / (flare**2 + 4 * half**2)))
            dr, dh = r - self.radius - flare * t, h + half - 2 * half * t
        k = dr / r if dr else 0.0
        return _away(x, y, z, (x - rx * k - ax * dh, y - ry * k - ay * dh, z - rz * k - az * dh), Z)

    def sides(self, near: Vec) -> Iterable[tuple[Vec, float]]:
        origin, axis = self.pose.origin, self.pose.z
        for cap, radius in ((axis, self.top_radius), (scale(axis, -1), self.radius)):
            if radius > 0:
                yield cap, dot(cap, origin) + self.half
        away = sub(near, origin)
        outward = unit(along(away, axis, -dot(away, axis)))
        outward = self.pose.x if outward == ZERO else outward
        wall = unit(along(scale(outward, 2 * self.half), axis, self.radius - self.top_radius))
        yield wall, dot(wall, along(along(origin, axis, -self.half), outward, self.radius))

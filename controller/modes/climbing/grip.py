"""What a climber's sphere can hold, and the nearest place where it holds on."""

from __future__ import annotations

from itertools import combinations
from math import cos, radians
from typing import NamedTuple

from ...collision.queries import Collider, Contact
from ...geometry.solver import nearest_free
from ...motor.footing import Footing
from ...motor.motor import Motor
from ...vec import ZERO, Vec, add, along, dot, flat, length, scale, sub, unit
from ..base import Context

FIRM_PUSH = 0.3  # A stick that is pushed less far than this in some direction isn't meant to go that way.

_BLEND_DISTANCE = 0.15  # A second wall starts to turn the body from this far off.
_OPPOSITE = -0.96  # Normals with a lower dot product are the two sides of a chimney, and no corner to go round.
_ANGLE_MARGIN = 0.001  # This keeps an overhang that is exactly at the limit on the right side of rounding.
_LIP_Z = 0.9  # A contact whose normal has a lower Z is on a lip, even if the face there is no flatter.
_MIN_CORNER_LEAN = 0.15  # Two normals whose sum has less than this horizontally belong to a crevice.
_CREVICE_Z = 0.8  # So do two whose average has a higher Z than this, whatever the slope limit.
_CLING_ROUNDS = 5  # A place that hasn't settled after this many corrections is refused.
_LIFT_SPEED = 1.5  # How fast a climber's feet come up out of a floor.
_PINCH = -0.2  # Two normals with a lower dot product than this hold the sphere between them.
_IN_THE_WAY = -0.02  # A normal that has a higher dot product with the way is only brushed.
_THROUGH = 0.9  # A sphere that makes this share of a trial move has got into the opening.
_FLOOR_ABOVE = 0.5  # In body radii: how far a climber's feet can have sunk into a floor since the last move.
_FLOOR_BELOW = 0.002  # A floor this little under the feet is touched.


class Grip(NamedTuple):
    """What a climber at one position holds, and what else is near."""

    position: Vec
    holds: list[Contact]  # The nearest is first, and there is always one.
    surfaces: list[Contact]  # One for each surface that is near, climbable or not. The nearest is first.


def chest_sphere(context: Context, radius: float) -> Collider:
    chest = context.settings.climb.center_height
    return Collider(chest, chest, radius)


def arm_length(context: Context) -> float:
    """How far from the chest a wall can be grabbed. A body that is wider than its sphere reaches from its own side."""
    settings = context.settings
    return max(settings.climb.radius, settings.body.radius) + settings.climb.reach


def grip_at(context: Context, position: Vec, sphere: Collider, held: Vec | None) -> Grip | None:
    """The holds in reach: contacts that are marked climbable, and lean neither too little nor too much.

    The lip of a shelf that is too narrow to stand on is a hold too, on the way to a wall in reach. `held` is the
    normal of the wall that the body is already on.
    """
    motor, settings = context.motor, context.settings.climb
    walkable = motor.min_ground_normal_z
    overhang = cos(radians(min(180.0, settings.max_angle + _ANGLE_MARGIN))) - 1e-9
    reach = _BLEND_DISTANCE
    for further in (False, True):  # A climber is usually on the wall, where a short reach finds far fewer contacts.
        if further:
            stoop = max(0.0, settings.center_height - motor.standing.radius) * walkable
            reach += arm_length(context) + stoop - sphere.radius
        contacts = motor.contacts(position, sphere, reach)
        climbable = [contact for contact in contacts if contact.solid.climbable]
        candidates = motor.distinct(climbable)
        holds = [contact for contact in candidates if overhang <= contact.normal[2] < walkable or _is_lip(contact)]
        if any(hold.normal[2] < walkable for hold in holds):
            if len(holds) > 1 and held:
                # Between two walls that are equally near, keep to the one that is already held.
                holds = [hold for hold in holds if dot(hold.normal, held) > _OPPOSITE] or holds
                holds.sort(key=lambda hold: hold.gap - 2 * Motor.SLOP * dot(hold.normal, held))
            return Grip(position, holds, candidates if len(climbable) == len(contacts) else motor.distinct(contacts))
    return None


def _is_lip(contact: Contact) -> bool:
    """Whether the sphere touches the edge of a shelf, or a shelf that slopes."""
    return contact.gap < _BLEND_DISTANCE and 0 < contact.normal[2] < max(_LIP_Z, contact.face_normal[2] - 1e-6)


def wall_normal(motor: Motor, grip: Grip) -> Vec:
    """The nearest hold's normal, blended with the other walls of an inner corner."""
    first, *others = grip.holds
    total = first.normal
    for other in others:
        # The faces of a crevice average to a floor's normal, or to none. There, keep to one of them.
        both = add(first.normal, other.normal)
        is_corner = length(flat(both)) > _MIN_CORNER_LEAN and unit(both)[2] < max(motor.min_ground_normal_z, _CREVICE_Z)
        # A face that hardly stands out from the first is blended in late, or it would make the facing wobble.
        zone = min(_BLEND_DISTANCE, dot(first.normal, sub(other.point, first.point)) / 2)
        if is_corner and zone > 0 and other.gap - first.gap < zone:
            total = along(total, other.normal, min(1.0, 1 - (other.gap - first.gap) / zone))
    return unit(total)


def cling(context: Context, target: Vec, sphere: Collider, gap: float) -> Grip | None:
    """The nearest place to `target` that overlaps nothing, has the feet above the floor, and is within `gap` of a hold.

    Being pulled back to the wall is what takes the body round an outer corner.
    """
    motor, position = context.motor, target
    # Feet that have come into a crate from the side are lifted out by degrees. A jump up would be refused as too long.
    highest = max(target[2], motor.position[2]) + (_LIFT_SPEED + length(motor.support_velocity)) * context.dt
    for _ in range(_CLING_ROUNDS):
        grip = grip_at(context, position, sphere, motor.support_normal)
        if grip is None:
            return None
        planes = [(near.normal, -near.gap) for near in grip.surfaces if near.gap < _BLEND_DISTANCE]
        planes.append((scale(grip.holds[0].normal, -1), grip.holds[0].gap - gap))
        if floor := floor_at(motor, position):
            planes.append((floor.normal, (min(floor.height, highest) - position[2]) * floor.normal[2]))
        if all(offset < Motor.SLOP for _, offset in planes):
            return grip
        push = nearest_free(ZERO, planes)
        if push is None:
            return None
        position = add(position, push)
    return None


def must_squeeze(context: Context, grip: Grip, way: Vec) -> bool:
    """Whether a climber who goes this way meets an opening that the body fits, and the full sphere doesn't."""
    motor, full = context.motor, context.settings.climb.radius + Motor.SKIN
    normals = [contact.normal for contact in grip.surfaces if contact.gap < _BLEND_DISTANCE]
    pinched = any(
        dot(a, b) < _PINCH and min(dot(a, way), dot(b, way)) < _IN_THE_WAY for a, b in combinations(normals, 2)
    )
    if not pinched or full <= motor.standing.radius:
        return False
    found = cling(context, along(grip.position, way, full), chest_sphere(context, motor.standing.radius), 0.0)
    moved = sub(found.position, grip.position) if found else ZERO
    if dot(moved, way) <= _THROUGH * full:
        return False
    return not motor.sweep(grip.position, moved, chest_sphere(context, Motor.SKIN))


def in_one_piece(context: Context, position: Vec, capsule: Collider) -> bool:
    """Whether nothing lies between the chest and the capsule.

    When the body crouches, or with some settings, the chest is over its head. Changing from one collider to the
    other could then take the body through a thin floor.
    """
    chest = context.settings.climb.center_height
    nearest = max(capsule.low, min(capsule.high, chest))
    return not context.motor.sweep(position, (0.0, 0.0, chest - nearest), Collider(nearest, nearest, Motor.SKIN))


def can_unfold(context: Context, position: Vec, capsule: Collider) -> bool:
    """Whether the capsule can take the sphere's place here."""
    return context.motor.fits(position, capsule) and in_one_piece(context, position, capsule)


def floor_at(motor: Motor, position: Vec) -> Footing | None:
    """Level ground at the feet, which the sphere is too high up to touch."""
    x, y, z = position
    floor = motor.ground_at(x, y, z + _FLOOR_ABOVE * motor.standing.radius, z - _FLOOR_BELOW)
    return floor if floor and not floor.on_edge else None

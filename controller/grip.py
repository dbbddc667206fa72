"""What a climber's sphere can hold, and the nearest place where it holds on."""

from __future__ import annotations

from typing import NamedTuple

from .body import Body
from .footing import Footing, open_ground
from .solver import nearest_free
from .surroundings import SKIN, SLOP, Collider, Contact, distinct
from .vec import ZERO, Vec, add, along, dot, flat, length, scale, sub, unit

_BLEND = 0.15  # A second wall starts to turn the body from this far off.
_OPPOSITE = -0.96  # The far side of a chimney is no corner to go round.


class Grip(NamedTuple):
    position: Vec
    holds: list[Contact]  # nearest first, and never empty
    contacts: list[Contact]  # with everything else that is near


def grip_at(body: Body, position: Vec, sphere: Collider) -> Grip | None:
    """The holds in reach: contacts that are marked climbable, and lean neither too little nor too much.

    The lip of a shelf that is too narrow to stand on is held too, on the way to a wall in reach.
    """
    for reach in (_BLEND, body.arm + _BLEND - sphere.radius):
        contacts = body.near.contacts(position, sphere, reach)
        holds = [
            contact
            for contact in distinct([contact for contact in contacts if contact.piece.solid.climbable])
            if body.overhang <= contact.normal[2] < body.level or _is_lip(contact)
        ]
        if any(hold.normal[2] < body.level for hold in holds):
            if len(holds) > 1 and body.climbing:
                # Between two walls that are equally near, keep to the one already held.
                held = body.state.normal
                holds = [hold for hold in holds if dot(hold.normal, held) > _OPPOSITE] or holds
                holds.sort(key=lambda hold: hold.gap - 2 * SLOP * dot(hold.normal, held))
            return Grip(position, holds, contacts)
    return None


def _is_lip(contact: Contact) -> bool:
    """Whether the sphere touches the edge of a shelf, or a shelf that slopes."""
    gap, normal, point, piece = contact
    return gap < _BLEND and 0 < normal[2] < max(0.9, piece.face(normal, point)[2] - 1e-6)


def wall_normal(body: Body, grip: Grip) -> Vec:
    """The nearest hold's normal, blended with the other walls of an inner corner."""
    first, *others = grip.holds
    total = first.normal
    for other in others:
        # The faces of a crevice average to a floor's normal, or to none: there, keep to one of them.
        both = add(first.normal, other.normal)
        # A face that hardly stands out from the first needs no warning, and would only make the facing wobble.
        zone = min(_BLEND, dot(first.normal, sub(other.point, first.point)) / 2)
        if (
            other.gap - first.gap < zone
            and zone > 0
            and length(flat(both)) > 0.15
            and unit(both)[2] < max(body.level, 0.8)
        ):
            total = along(total, other.normal, min(1.0, 1 - (other.gap - first.gap) / zone))
    return unit(total)


def cling(body: Body, target: Vec, sphere: Collider, gap: float) -> Grip | None:
    """The nearest place to `target` that overlaps nothing, has the feet above the floor, and is within `gap` of
    a hold. Being pulled back to the wall is what takes the body round an outer corner."""
    position = target
    for _ in range(5):
        grip = grip_at(body, position, sphere)
        if grip is None:
            return None
        planes = [(contact.normal, -contact.gap) for contact in distinct(grip.contacts) if contact.gap < _BLEND]
        planes.append((scale(grip.holds[0].normal, -1), grip.holds[0].gap - gap))
        if floor := floor_at(body, position):
            planes.append((floor.normal, (floor.height - position[2]) * floor.normal[2]))
        if all(offset < SLOP for _, offset in planes):
            return grip
        push = nearest_free(ZERO, planes)
        if push is None:
            return None
        position = add(position, push)
    return None


def in_one_piece(body: Body, position: Vec, capsule: Collider) -> bool:
    """Whether nothing lies between the chest and the capsule. Crouching, or by the settings, the chest can be over the
    head, and changing from one collider to the other would then take the body through a thin floor."""
    chest = body.settings.climb.center_height
    nearest = max(capsule.low, min(capsule.high, chest))
    return not body.near.sweep(position, (0.0, 0.0, chest - nearest), Collider(nearest, nearest, SKIN))


def can_unfold(body: Body, position: Vec, capsule: Collider) -> bool:
    """Whether the capsule can take the sphere's place here."""
    return body.near.fits(position, capsule) and in_one_piece(body, position, capsule)


def floor_at(body: Body, position: Vec) -> Footing | None:
    """Level ground at the feet, which the sphere is too high up to feel."""
    x, y, z = position
    floor = open_ground(body, x, y, z + 0.5 * body.radius, z - 0.002)
    return floor if floor and not floor.on_edge else None

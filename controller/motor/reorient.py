"""Changing which way is up."""

from __future__ import annotations

from math import cos, radians

from ..collision.queries import SKIN, Collider
from ..geometry.pose import Pose
from ..vec import ZERO, Vec, Z, add, along, dot, sub
from .body import Body

_GENTLE_TURN = cos(radians(5))  # A smaller turn moves the head too little to take it through anything.


def reorient(body: Body, frame: Pose) -> None:
    """Give the body a new frame. What is measured by headings turns with it, and all else stays where it is."""
    queries, old = body.queries, body.queries.frame

    def converted(vector: Vec) -> Vec:
        return frame.unrotate(old.rotate(vector))

    low, high, _ = body.collider
    middle = (low + high) / 2
    feet, centre = converted(body.position), converted(along(body.position, Z, middle))
    base = converted(along(body.position, Z, low))
    queries.use_axes(frame[1:])
    # Turning about the feet could swing the body through a floor, or a climber off the wall.
    keeps_feet = body.custom_collider is None and (dot(old.z, frame.z) > _GENTLE_TURN or _has_room(body, centre, feet))
    body.position = feet if keeps_feet else along(centre, Z, -middle)
    support = queries.world.solids.get(body.support_id)
    if keeps_feet and body.grounded and support and support.moves and dot(old.z, frame.z) > _GENTLE_TURN:
        # The ground carries the centre of the round base. Moving that would make a body drift on a spinning planet.
        body.position = along(base, Z, -low)
    body.velocity, body.normal, body.foothold = map(converted, (body.velocity, body.normal, body.foothold))
    body.support_velocity, body.kept_velocity = converted(body.support_velocity), converted(body.kept_velocity)
    if body.grounded and not (keeps_feet and body.normal[2] >= body.min_ground_normal_z):
        body.take_off(sub(body.velocity, body.support_velocity))


def _has_room(body: Body, centre: Vec, feet: Vec) -> bool:
    """Whether the body fits with its feet where they were, and its middle has a clear way there."""
    low, high, _ = body.capsule
    way = sub(add(feet, (0.0, 0.0, (low + high) / 2)), centre)
    clear = way == ZERO or not body.queries.sweep(centre, way, Collider(0.0, 0.0, SKIN))
    return clear and body.queries.fits(feet, body.capsule)

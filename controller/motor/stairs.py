"""Noticing a flight of stairs, so that it is walked at the speed of the ramp that its edges lie on."""

from __future__ import annotations

from math import dist

from ..vec import ZERO, Vec, Z, add, along, dot, flat, sub, unit
from .body import Body, Stairs
from .footing import Footing
from .steps import MIN_TREAD, step_between

MIN_RISER = 0.04  # A smaller change of foothold is a bump in the ground.
_LONGEST_TREAD = 1.5  # Steps that are further apart than this are no flight.


def follow_stairs(body: Body, position: Vec, footing: Footing) -> None:
    """Call it before the body moves on to a new footing. The slope is known from the second step of a flight."""
    old, new, stairs = body.foothold, footing.point, body.stairs
    moved = sub(position, body.position)
    if new[2] > old[2]:
        edge, below, riser = new, position, step_between(old, body.normal, new, footing.surface)
    else:
        edge, below, riser = old, body.position, step_between(new, footing.surface, old, body.normal)
    # Rolling over a rounded nose also raises the foothold, but moves it less far than the body.
    if riser > MIN_RISER and dist(old, new) > dist(moved, ZERO):
        downhill = unit(flat(sub(below, edge)))
        normal, tread = (stairs.normal, stairs.tread) if stairs else (Z, _LONGEST_TREAD)
        between = sub(edge, sub(body.position, stairs.from_edge)) if stairs else ZERO
        run = -dot(between, downhill)
        if abs(between[2]) > MIN_RISER and abs(run) > MIN_TREAD / 2 and between[2] * run > 0:
            normal, tread = unit(along(Z, downhill, between[2] / run)), abs(run)
        body.stairs = Stairs(sub(position, edge), downhill, normal, tread)
    elif stairs:
        from_edge = add(stairs.from_edge, moved)
        on_the_flight = -stairs.tread < dot(from_edge, stairs.downhill) < stairs.tread + body.radius
        body.stairs = stairs._replace(from_edge=from_edge) if on_the_flight else None

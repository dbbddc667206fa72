"""Moving freely in three dimensions: stop at the first surface on the way, and slide along it."""

from __future__ import annotations

from collections.abc import Callable

from .body import Body
from .solver import Plane, nearest_free
from .surroundings import SLOP, Contact
from .vec import ZERO, Vec, along, scale


def slide(
    body: Body, move: Vec, start: Vec | None = None, bend: Callable[[Vec, Vec, Contact], Vec | None] | None = None
) -> tuple[Vec, float]:
    """Where a move ends, and the share of it that is left because `bend` stopped it.

    `bend` sees the position, the rest of the move and the contact at each hit. It gives the move to go on with,
    or None to stop there.
    """
    position = body.state.position if start is None else start
    planes: list[Plane] = []
    left, wanted = 1.0, move
    for _ in range(6):
        hit = body.near.sweep(position, move, body.collider)
        if hit is None:
            return along(position, move, 1.0), 0.0
        share, contact = hit
        position = along(along(position, move, share), contact.normal, min(-contact.gap, SLOP))
        left, wanted = left * (1 - share), scale(wanted, 1 - share)
        bent = bend(position, wanted, contact) if bend else wanted
        if bent is None:
            return position, left
        planes.append((contact.normal, 0.0))
        move = nearest_free(bent, planes) or ZERO
    return position, 0.0

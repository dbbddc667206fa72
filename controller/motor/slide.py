"""Move and slide: go until the first surface on the way, and then on along it."""

from __future__ import annotations

from collections.abc import Callable

from ..collision.queries import SLOP, Contact
from ..geometry.solver import Plane, nearest_free
from ..vec import ZERO, Vec, along, scale
from .body import Body

_MAX_HITS = 6  # After this many surfaces in one move, the rest of the move is dropped.

OnHit = Callable[[Vec, Vec, Contact], Vec | None]
"""Gets the position, the rest of the move and the contact. Returns the move to go on with, or None to stop."""


def slide(body: Body, start: Vec, move: Vec, on_hit: OnHit | None = None) -> tuple[Vec, float]:
    """Where a move would end, and the share of it that is left because `on_hit` stopped it."""
    position = start
    planes: list[Plane] = []
    left, wanted = 1.0, move
    for _ in range(_MAX_HITS):
        hit = body.queries.sweep(position, move, body.collider)
        if hit is None:
            return along(position, move, 1.0), 0.0
        share, contact = hit
        position = along(along(position, move, share), contact.normal, min(-contact.gap, SLOP))
        left, wanted = left * (1 - share), scale(wanted, 1 - share)
        redirected = on_hit(position, wanted, contact) if on_hit else wanted
        if redirected is None:
            return position, left
        planes.append((contact.normal, 0.0))
        move = nearest_free(redirected, planes) or ZERO
    return position, 0.0

"""Carrying the characters that stand on this one's head.

They are moved as soon as their carrier has moved, so the order in which the characters are stepped doesn't matter.
"""

from __future__ import annotations

from ..collision.solid import Solid
from ..vec import Vec, Z, add, along, sub
from .body import Body, BodyShape
from .depenetrate import depenetrate
from .slide import slide

_HEADROOM = 0.05  # A passenger is looked for this far from the body.


def passengers_of(body: Body) -> list[Solid]:
    """The characters that stand on a body, out of the moving solids that its queries have gathered."""
    own = body.queries.ignore
    return [
        solid
        for solid, _ in body.queries.movers
        if own and isinstance(solid.shape, BodyShape) and solid.shape.body.support_id == own.id
    ]


class Passengers:
    """The characters on one carrier's head, for one tick.

    Make it before the carrier moves, and leave the passengers out of the carrier's queries until `carry` is called.
    """

    def __init__(self, carrier: Body, solids: list[Solid]) -> None:
        self._carrier, self._solids = carrier, solids
        self._start, self._head, self._crouched = carrier.position, _head_of(carrier), carrier.crouched

    def carry(self) -> None:
        """Move them as the carrier's head has moved. If that leaves one of them no room, the carrier goes back."""
        carrier = self._carrier
        if not _carry(carrier, self._solids, sub(sub(_head_of(carrier), self._head), carrier.carried), [carrier]):
            carrier.position, carrier.crouched = add(self._start, carrier.carried), self._crouched
            carrier.velocity = along(carrier.velocity, Z, -max(0.0, carrier.velocity[2]))
        carrier.queries.refresh(carrier.queries.time)


def _head_of(body: Body) -> Vec:
    return along(body.position, Z, body.capsule.high)


def _carry(carrier: Body, solids: list[Solid], move: Vec, below: list[Body]) -> bool:
    """`move` is in the carrier's frame, and `below` are all the bodies of the stack so far."""
    free, world = True, carrier.queries.world
    for body in (solid.shape.body for solid in solids if isinstance(solid.shape, BodyShape)):
        if body in below:
            continue
        queries, start = body.queries, body.position
        queries.refresh(min(body.time, world.now))
        queries.contacts(start, body.capsule, _HEADROOM)  # This gathers the solids that `passengers_of` looks among.
        above = passengers_of(body)
        queries.leave_out([*above, world.solids[body.support_id]])
        own_move = queries.frame.unrotate(carrier.queries.frame.rotate(move))
        body.position = slide(body, start, body.remaining_move(own_move) if body.time == world.now else own_move)[0]
        body.foothold = add(body.foothold, own_move)
        queries.leave_out(above)
        free = depenetrate(body) and free
        queries.leave_out([])
        body.report_move()
        free = _carry(body, above, sub(body.position, start), [*below, body]) and free
    return free

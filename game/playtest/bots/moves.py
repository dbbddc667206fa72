"""What a move is. It is plain data, so that it can be kept, varied and sent to another process."""

from __future__ import annotations

from math import inf
from typing import Any, NamedTuple

from controller.vec import ZERO, Vec, Z

from ..survey.frames import STATIC
from ..survey.patches import FLOOR

WALK, JUMP, AIR_MOVES, WALL_KICKS = "walk", "jump", "air moves", "wall kicks"
DASH_JUMP, SKID_JUMP, SLIDE_JUMP = "dash jump", "skid jump", "slide jump"
"""Techniques. All but the first start with a jump, and all after the second go on with whatever the air allows."""

LANDING, ARRIVAL, PASSING = range(3)
"""What a move lasts until: the first footing after its flight, standing at its place, or passing through that."""


class Place(NamedTuple):
    """Where the feet are, in the coordinates of a frame."""

    point: Vec
    frame: int = STATIC
    kind: int = FLOOR  # of patch
    normal: Vec = Z


class Style(NamedTuple):
    """One way to play a move."""

    technique: str = WALK
    pace: float = 1.0  # as a share of a sprint
    jump_at: float = 0.85  # Jump once the place is within this share of a jump's length, and at an edge in any case.
    late: float = 0.0  # At an edge, this share of the useful coyote time passes before the jump.
    hold: float = inf  # seconds for which jump is held
    delay: float = 0.0  # seconds to stay put before setting off
    side: int = 0  # Go round whatever is in the way: to the left at 1, and to the right at -1.
    overshoot: float = 0.0  # A flight isn't braked unless it would come down more than this past the place.
    coasts: bool = False  # Keep the speed for the next move: never brake, and shorten the flight by letting go of jump.
    early: bool = False  # In a fall, get over the place at once, since things may be in the way further down.
    crouch: bool = False
    knack: float = 0.5  # from 0 to 1: how deep each fall gets before the next air jump or dash
    moment: float | None = None
    """For a wait, which moment to wait for: 0 is the likeliest, and up to 1 picks among all that may do."""


class Move(NamedTuple):
    to: Place | None  # With none, the body stays for the style's delay, and is then left to come to a footing.
    style: Style = Style()
    until: int = LANDING
    via: Place | None = None  # the take-off
    onward: Place | None = None  # where the next move goes. A walk with none comes to rest.
    offset: Vec = ZERO  # In a repeating level, roughly where the copy of `to` that is meant lies from the body.
    target: int = -1  # the number of a target to touch
    to_the_end: bool = False  # Follow a fall down to its landing or its respawn, even once it has missed.
    lapses: bool = False  # Its wait is for a fact to lapse, and is given up if no time runs off that.
    respawn: bool = False  # Press the respawn key first.

    def styled(self, **changes: Any) -> Move:
        return self._replace(style=self.style._replace(**changes))

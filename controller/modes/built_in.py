"""The moves that every character starts with."""

from __future__ import annotations

from .air import Air, Slide
from .base import Action, MovementMode
from .climbing.climb import Climb
from .climbing.ledge import BankGrab, LedgeGrab
from .climbing.lip import BackOverLip
from .climbing.mantle import Mantle
from .crouch_slide import CrouchSlide
from .crowding import EasePast
from .dash import Dash
from .jump import AirJump, Jump, RepeatJump, WallKick
from .posture import Crouch, Turn
from .skid import Skid
from .swim import Swim
from .walk import Walk


def built_in() -> tuple[MovementMode, list[Action]]:
    """Make one character's first mode, and its other modes and actions in the order in which they are called."""
    # Of the moves that could use one press of jump, the first gets it.
    on_the_ground = [Walk(), Crouch(), Dash(), Skid(), Jump(), RepeatJump(), CrouchSlide(), EasePast()]
    on_walls = [BackOverLip(), Climb(), Mantle(), LedgeGrab(), BankGrab(), WallKick()]
    return Air(), [Slide(), Swim(), *on_the_ground, *on_walls, AirJump(), Turn()]

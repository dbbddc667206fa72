"""The rules of movement. The built-in modes and actions use only what the package exports, as a game's own would."""

from dataclasses import asdict

from .air import Air, Slide
from .air_brake import AirBrake
from .base import Action, MovementMode
from .climb import Climb
from .context import Memories
from .crouch_slide import CrouchSlide
from .dash import Dash
from .jump import Jump
from .ledge import LedgeGrab
from .lip import BackOverLip
from .mantle import Mantle
from .more_jumps import AirJump, RepeatJump, WallKick
from .posture import Crouch, Turn
from .skid import Skid
from .walk import Walk


def built_in() -> tuple[MovementMode, list[Action]]:
    """For one character: the mode that it starts in, and the other modes and actions in the order of their hooks."""
    air = Air()
    # Of the moves that could use one press of jump, the first gets it.
    on_the_ground = [Walk(), Crouch(), Dash(), Skid(), Jump(), RepeatJump(), CrouchSlide()]
    on_walls = [BackOverLip(), Climb(), Mantle(), LedgeGrab(), WallKick()]
    return air, [Slide(air), *on_the_ground, *on_walls, AirJump(), AirBrake(), Turn()]


def built_in_memories() -> Memories:
    """As they are at the start. They show what kind of value each field holds."""
    first, others = built_in()
    return {action.name: asdict(action.memory) for action in (first, *others) if action.memory is not None}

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
    """Make one character's first mode, and its other modes and actions in the order in which they are called."""
    air = Air()
    # Of the moves that could use one press of jump, the first gets it.
    on_the_ground = [Walk(), Crouch(), Dash(), Skid(), Jump(), RepeatJump(), CrouchSlide()]
    on_walls = [BackOverLip(), Climb(), Mantle(), LedgeGrab(), WallKick()]
    return air, [Slide(air), *on_the_ground, *on_walls, AirJump(), AirBrake(), Turn()]


def built_in_memories() -> Memories:
    """The initial memory of each built-in move. A stored state is checked against the types of these values."""
    first, others = built_in()
    return {action.name: asdict(action.memory) for action in (first, *others) if action.memory is not None}

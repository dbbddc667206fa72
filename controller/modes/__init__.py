"""The rules of movement. The built-in modes and actions use only what the package exports, as a game's own would."""

from .air import Air, Slide
from .base import Action, MovementMode
from .climb import Climb
from .jump import Jump
from .lip import BackOverLip
from .mantle import Mantle
from .posture import Crouch, Turn
from .walk import Walk


def built_in() -> tuple[MovementMode, list[Action]]:
    """For one character: the mode that it starts in, and the other modes and actions in the order of their hooks."""
    air = Air()
    return air, [Slide(air), Walk(), Crouch(), Jump(), BackOverLip(), Climb(), Mantle(), Turn()]

"""What a mode and an action are. Subclass one, and give an instance to `Character.add`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..settings import Settings
from ..vec import Vec

if TYPE_CHECKING:
    from .context import Context


class Action:
    """A rule that is looked at in every tick, whatever the mode, such as jumping or crouching.

    Override only the hooks that you need. An instance belongs to one character.
    """

    name: str
    """It must be set. An action that is added under a name which is already in use replaces the earlier one."""
    memory: Any = None
    """A dataclass of all that the action remembers from one tick to the next. Make it in `__init__`.

    Its fields hold booleans, numbers, strings, None and tuples of those. They are saved and restored with the
    character, and a teleport sets them back to what they were when the action was added.
    """

    def is_on(self, settings: Settings) -> bool:
        """Asked whenever the settings change. While it is False, the three hooks of a tick aren't called."""
        return True

    def begin_tick(self, context: Context) -> None:
        """Called before moving solids carry or push the body, even in a tick that crushes it. Run timers here."""

    def act(self, context: Context) -> None:
        """Called before the mode's step. Read the buttons here, and start a move or change the mode."""

    def end_tick(self, context: Context) -> None:
        """Called after the mode's step."""

    def on_push(self, context: Context, impulse: Vec) -> bool:
        """Called by `Character.push`. Return True to keep the impulse from being added to the velocity."""
        return False


class MovementMode(Action):
    """A way of moving. Exactly one is in force, and its `name` is `Character.mode`.

    A mode is an action too: its `act` is called whichever mode is in force, which is its chance to take over.
    """

    faces_travel = True
    """Whether the body turns toward its direction of travel in this mode. If not, the mode sets the facing itself."""

    def enter(self, context: Context) -> None:
        """Called when this mode takes over. Restoring a saved state calls neither this nor `exit`."""

    def step(self, context: Context) -> None:
        """Move the body through one tick."""
        raise NotImplementedError(f"{type(self).__name__} must define step")

    def exit(self, context: Context) -> None:
        """Called before another mode takes over."""

    def next_mode(self, context: Context) -> str | None:
        """The name of the mode that should take over now, if any.

        It is asked whenever the body may have gained or lost its support: before the actions, after them, after the
        step, and after a push.
        """
        return None

"""What a designer's tool needs to have its own keys, overlay and text in the game.

To add one, write a class that fits `Tool`, declare its keys in `KeySettings`, and list it in `Game._make_tools`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

from controller import InterpolatedBody, Pose

from ..view.view import View


class ToolFrame(NamedTuple):
    """What a tool is told about one frame."""

    body: InterpolatedBody
    eye: Pose  # the camera as it is drawn, in free flight too; it looks along its Y axis
    dt: float  # the game time since the last frame
    real_dt: float  # It also passes in free flight, while game time stands still.
    debugging: bool  # whether the debug view is on


class ToolDisplay(NamedTuple):
    """What a tool wants on the HUD in one frame."""

    text: str = ""  # It goes on a plate at the right. Each {action} in it is replaced by that action's key.
    mode: str = ""  # a word or two for the line that names the modes in force, such as REPLAY
    crosshair: bool = False
    ghost: InterpolatedBody | None = None  # It is drawn in place of the player's best run.


class Tool(Protocol):
    def actions(self) -> Mapping[str, Callable[[], object]]:
        """What a press does, by the action's name in `KeySettings`."""

    def attach(self, view: View) -> None:
        """Called before the first frame, and whenever the scenery has been rebuilt for a level or a quality.

        Nodes under `view.scene.root` are removed with the old scenery.
        """

    def update(self, frame: ToolFrame) -> ToolDisplay:
        """Called once in each frame, after the camera has moved."""

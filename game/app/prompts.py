"""Naming the real bindings on screen."""

from __future__ import annotations

import re
from collections.abc import Callable

from ..config.bindings import bindings_in_force
from ..config.schema import Config

_NAMES = {
    "lshift": "Shift", "rshift": "Right Shift", "lcontrol": "Ctrl", "rcontrol": "Right Ctrl", "lalt": "Alt",
    "ralt": "Right Alt", "escape": "Esc", "mouse1": "Left click", "mouse2": "Middle click", "mouse3": "Right click",
    "arrow_left": "←", "arrow_right": "→", "arrow_up": "↑", "arrow_down": "↓",
    "face_a": "A", "face_b": "B", "face_x": "X", "face_y": "Y", "lshoulder": "LB", "rshoulder": "RB",
    "ltrigger": "LT", "rtrigger": "RT", "lstick": "L3", "rstick": "R3", "dpad_up": "Pad ↑", "dpad_down": "Pad ↓",
    "dpad_left": "Pad ←", "dpad_right": "Pad →",
}  # fmt: skip
_PLAYING = {
    "move": "Move", "look": "Look", "jump": "Jump", "sprint": "Sprint", "crouch": "Crouch", "climb": "Climb",
    "dash": "Dash", "bleat": "Bleat", "recenter": "Camera behind me", "view": "Switch view", "zoom_in": "Zoom in",
    "zoom_out": "Zoom out", "respawn": "Respawn", "restart": "Restart", "menu": "Pause", "help": "This list",
    "report": "Save a bug report",
}  # fmt: skip
_OPENING_THE_TOOLS = {"tune": "Tuning panel", "debug": "Debug view"}
TOOLS = {
    "compare": "Flip feel A and B", "undo": "Undo tuning", "redo": "Redo tuning", "fly": "Free flight",
    "drop": "Drop me here", "freeze": "Stop time", "step": "Single step", "slow": "Slow motion",
    "rewind": "Rewind (hold)", "playtest": "Playtest report", "playtest_next": "Next finding",
    "playtest_run": "Play the bot's run", "plain": "Plain grid look", "mark": "Mark a point",
    "copy_point": "Copy a point",
}  # fmt: skip
"""The actions that do nothing until the tools are on."""
_ACTIONS = _PLAYING | _OPENING_THE_TOOLS | TOOLS
_NAMED_ACTION = re.compile(r"\{(\w+)}")


def actions_in(text: str) -> list[str]:
    return _NAMED_ACTION.findall(text)


def action_title(action: str) -> str:
    return _ACTIONS.get(action) or action.replace("_", " ").capitalize()


def without_braces(text: str) -> str:
    """For text from a file, whose braces `Prompts.fill_in` must not take for the name of an action."""
    return text.replace("{", "(").replace("}", ")")


class Prompts:
    def __init__(self, config: Config, printed_on: Callable[[str], str], *, gamepad: bool) -> None:
        """`printed_on` gives a key's label on the user's own keyboard."""
        self.gamepad, self._printed_on = gamepad, printed_on
        keys, pad = (
            {action: list(map(self.name_of, buttons)) for action, buttons in bindings_in_force(config, group).items()}
            for group in ("keys", "gamepad")
        )
        keys["move"] = [" ".join(k for action in ("forward", "left", "back", "right") for k in keys[action][:1])]
        keys["look"] = [
            "Mouse",
            " ".join(k for way in ("up", "left", "down", "right") for k in keys[f"look_{way}"][:1]),
        ]
        pad["move"], pad["look"] = [["Left stick"], ["Right stick"]][:: -1 if config.controls.swap_sticks else 1]
        self._own = pad if gamepad else keys
        self._labels = keys | ({action: names for action, names in pad.items() if names} if gamepad else {})

    def has(self, action: str) -> bool:
        """Whether it is bound on the device in use."""
        return any(self._own.get(action, ()))

    def name_of(self, button: str) -> str:
        label = self._printed_on(button) if len(button) == 1 else ""
        return _NAMES.get(button) or (label or button).replace("_", " ").capitalize()

    def key(self, action: str) -> str:
        return next(iter(self._labels[action]), "(unbound)")

    def fill_in(self, text: str) -> str:
        """Put the binding in place of each {action}."""
        return _NAMED_ACTION.sub(lambda m: f"[{self.key(m[1])}]" if m[1] in self._labels else m[0], text)

    def listing(self) -> dict[str, list[tuple[str, list[str]]]]:
        sheets = {"Playing": _PLAYING, "Tools": _OPENING_THE_TOOLS | TOOLS}
        return {name: [(what, self._labels[action]) for action, what in of.items()] for name, of in sheets.items()}

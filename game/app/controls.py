"""From keys and buttons to actions, and from actions to an Intent. No tap is lost, at any frame rate."""

from __future__ import annotations

from math import hypot

from controller import ButtonLatch, Intent

from ..config.bindings import STEERING, bindings_in_force
from ..config.schema import Config

Stick = tuple[float, float]

PAD = "pad-"
_STARTS_THE_CLOCK = ("forward", "back", "left", "right", "jump")


def past_dead_zone(x: float, y: float, dead_zone: float) -> Stick:
    """A round dead zone, with the rest of the travel stretched to give every speed from 0 to 1."""
    size = hypot(x, y)
    if size <= dead_zone:
        return 0.0, 0.0
    gain = min(1.0, (size - dead_zone) / (1 - dead_zone)) / size
    return x * gain, y * gain


class Controls:
    """The buttons that are down, and the actions that they stand for.

    A button is a key's name, or a gamepad button's with PAD before it.
    """

    def __init__(self, config: Config) -> None:
        self.move_stick: Stick = (0.0, 0.0)
        self._down: set[str] = set()
        self._ignored: set[str] = set()  # held since before the level began
        self._ignoring_stick = False
        self._latch = ButtonLatch()
        self._switched: set[str] = set()
        self.configure(config)

    def configure(self, config: Config) -> None:
        self._toggles = {
            action for action in ("sprint", "crouch", "climb") if getattr(config.controls, action) == "toggle"
        }
        self._switched &= self._toggles
        pad = bindings_in_force(config, "gamepad")
        self._buttons = {
            action: {*keys, *(PAD + name for name in pad.get(action, ()))}
            for action, keys in bindings_in_force(config, "keys").items()
        }

    def actions_of(self, button: str) -> list[str]:
        return [action for action, buttons in self._buttons.items() if button in buttons]

    def press(self, button: str) -> list[str]:
        """Returns the actions that this starts. A key's auto-repeat starts none."""
        if button in self._down or button in self._ignored:
            return []
        self._down.add(button)
        actions = self.actions_of(button)
        for action in actions:
            if action in self._toggles:
                self._switched ^= {action}
            elif action in STEERING:
                self._latch.press(action)
        return actions

    def release(self, button: str) -> None:
        self._down.discard(button)
        self._ignored.discard(button)

    def release_all(self) -> None:
        self._down.clear()
        self._ignored.clear()
        self._latch.clear()

    def ignore_held(self) -> None:
        """What now moves the body or makes it jump does nothing more until it has been let go."""
        held = {button for action in _STARTS_THE_CLOCK for button in self._down & self._buttons[action]}
        self._down, self._ignored, self._ignoring_stick = self._down - held, self._ignored | held, True
        self._latch.clear()

    @property
    def moving(self) -> bool:
        return any(self.move_stick) or any(map(self.held, _STARTS_THE_CLOCK))

    def held(self, action: str) -> bool:
        return action in self._switched if action in self._toggles else not self._down.isdisjoint(self._buttons[action])

    def axis(self, plus: str, minus: str) -> int:
        return self.held(plus) - self.held(minus)

    def intent(self, heading: float) -> Intent:
        """The controls for one tick. A tap lasts at least a tick, and two jumps have a tick's release between them."""
        down = self._latch.tick({action for action in STEERING if self.held(action)})
        on = {action: action in down for action in STEERING}
        self._ignoring_stick &= any(self.move_stick)
        stick = (0.0, 0.0) if self._ignoring_stick else self.move_stick
        # Rounding keeps recordings short, and is far finer than anyone can feel.
        right, forward = on["right"] - on["left"] + stick[0], on["forward"] - on["back"] + stick[1]
        move = (round(right, 2), round(forward, 2))
        return Intent(move, round(heading, 2), on["jump"], on["climb"], on["sprint"], on["crouch"], dash=on["dash"])

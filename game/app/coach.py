"""Which controls are named along the bottom of the screen. By default each is said once, a few at a time."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from ..config.schema import Feel
from ..ui.hud import Prompt
from .prompts import Prompts

_PATIENCE = 10.0  # A lesson makes way after this many seconds of play, even if some of it hasn't been tried.
_LINGER, _BREATHER = 0.8, 2.0  # the seconds for which a finished lesson stays, and between two lessons
_DONE_BY = {"forward": "move", "back": "move", "left": "move", "right": "move"}
_KEY_OF = {"air_jump": "jump", "wall_kick": "jump"}  # These are known to be done by their events.


def _lessons(feel: Feel) -> list[dict[str, str]]:
    """What each control or move is called. Moves are there only where the feel grants them."""
    granted = (
        ("dash", "Dash", feel.dash.distance),
        ("air_jump", "Jump again in the air", feel.jump.air_jumps),
        ("wall_kick", "Kick off a wall", feel.jump.wall_kick),
    )
    return [
        {"move": "Move", "look": "Look", "jump": "Jump"},
        {"sprint": "Sprint", "crouch": "Slide" if feel.crouch_slide.start_speed else "Crouch", "climb": "Climb"},
        {name: what for name, what, on in granted if on},
        {"view": "View", "respawn": "Respawn", "bleat": "Bleat", "menu": "Menu", "help": "All controls"},
    ]


class Coach:
    def __init__(self) -> None:
        self._known: dict[bool, set[str]] = {False: set(), True: set()}  # by whether it is the gamepad's
        self._gamepad, self._lesson, self._left = False, dict[str, str](), 0.0

    def note(self, done: Iterable[str]) -> None:
        """The player has used these actions, or caused these events."""
        self._known[self._gamepad].update(_DONE_BY.get(name, name) for name in done)

    def strip(self, mode: str, prompts: Prompts, feel: Feel, on_signs: Collection[str], dt: float) -> list[Prompt]:
        """`mode` is `interface.prompts`. What a sign of this level names is left to that sign."""
        if prompts.gamepad != self._gamepad:
            self._gamepad, self._lesson, self._left = prompts.gamepad, {}, 0.0
        known = self._known[self._gamepad]
        taught = {name: what for lesson in _lessons(feel) for name, what in lesson.items()}
        if mode != "once":
            shown, known = taught, set()
        else:
            # A move that the last level granted may be gone. It is said when it comes back.
            self._lesson = {name: taught[name] for name in self._lesson if name in taught}
            self._left -= dt * ("move" in known)  # The first lesson waits for the player.
            if self._lesson and self._lesson.keys() <= known:
                self._left = min(self._left, _LINGER)
            if self._left <= 0:
                self._next_lesson(prompts, feel, on_signs)
            shown = self._lesson
        keys = ((name, _KEY_OF.get(name, name)) for name in shown if mode != "never")
        return [Prompt(prompts.key(action), shown[name], name in known) for name, action in keys if prompts.has(action)]

    def _next_lesson(self, prompts: Prompts, feel: Feel, on_signs: Collection[str]) -> None:
        known = self._known[self._gamepad]
        known.update(self._lesson)
        said = {*known, *on_signs} - {"move", "jump"}.difference(known)  # Signs name those two in passing.
        lessons = (
            {name: what for name, what in lesson.items() if name not in said and prompts.has(_KEY_OF.get(name, name))}
            for lesson in _lessons(feel)
        )
        self._lesson = {} if self._lesson else next(filter(None, lessons), {})
        self._left = _PATIENCE if self._lesson else _BREATHER

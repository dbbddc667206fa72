"""What the goat feels, as its face, ears and tail show it. figure.frag paints the face."""

from __future__ import annotations

from typing import NamedTuple

from controller import Event, Mode
from controller.easing import clamp, fade


class Expression(NamedTuple):
    eyes: float = 1.0  # how far they are open. Over 1 they are startled.
    joy: float = 0.0  # Shut eyes curve up at 1, and down at 0.
    wince: float = 0.0  # At 1, shut eyes are screwed up.
    brows: float = 0.2  # from -1 for determined to 1 for worried
    smile: float = 0.7  # from -1 to 1
    mouth: float = 0.0  # how far it is open
    ears: float = 18.0  # degrees of droop
    wag: float = 0.1  # of the tail, from 0 to 1


CALM = Expression()
EAGER = Expression(smile=1.0, mouth=0.45, ears=5.0, wag=0.4)
CURIOUS = Expression(eyes=1.1, brows=0.6, smile=0.2, mouth=0.3, ears=-12.0, wag=0.5)
DELIGHTED = Expression(eyes=0.0, joy=1.0, brows=0.5, smile=1.0, mouth=0.85, ears=-15.0, wag=1.0)
CONTENT = Expression(eyes=0.0, joy=1.0, brows=0.4, smile=0.9, wag=0.6)
DETERMINED = Expression(eyes=0.8, brows=-1.0, smile=0.1, ears=0.0, wag=0.0)
STRAINING = Expression(eyes=0.0, wince=1.0, brows=-0.8, smile=-0.6, ears=35.0, wag=0.0)
HURT = Expression(eyes=0.0, wince=1.0, brows=0.9, smile=-0.8, mouth=0.4, ears=60.0, wag=0.0)
SCARED = Expression(eyes=1.35, brows=1.0, smile=-0.7, mouth=0.9, ears=-20.0, wag=0.0)
BORED = Expression(eyes=0.55, brows=0.0, smile=-0.1, ears=35.0, wag=0.0)
ASLEEP = Expression(eyes=0.0, brows=0.3, smile=0.3, ears=55.0, wag=0.0)
HOLDING_BREATH = Expression(eyes=1.1, brows=0.6, smile=-0.3, ears=-10.0, wag=0.3)

OF_STANCES: dict[str, Expression] = {
    Mode.AIR: EAGER,
    Mode.SLIDE: SCARED._replace(eyes=1.1, mouth=0.5),
    Mode.CLIMB: DETERMINED,
    Mode.MANTLE: STRAINING,
    Mode.SWIM: CALM._replace(smile=1.0, ears=0.0, wag=0.7),
    Mode.DASH: DETERMINED,
    Mode.SKID: SCARED._replace(mouth=0.3),
    Mode.CROUCH_SLIDE: EAGER,
    Event.WALL_KICK: DETERMINED,
    Event.AIR_JUMP: DELIGHTED,
    "surf": DELIGHTED._replace(eyes=1.0),
    "push": STRAINING,
    "cheer": DELIGHTED,
}
OF_EVENTS: dict[str, tuple[Expression, float]] = {
    "collect": (DELIGHTED, 1.1),
    "key": (DELIGHTED, 1.1),
    "checkpoint": (CONTENT, 0.9),
    "pad": (DELIGHTED, 0.7),
    "bounce": (DELIGHTED, 0.4),
    "switch": (CURIOUS, 0.9),
    "teleport": (SCARED._replace(mouth=0.3), 0.7),
    "crack": (SCARED, 0.5),
    "bonk": (HURT, 0.7),
    "bump": (HURT, 0.4),
    "respawn": (DETERMINED, 1.0),
}
"""Each is held for so many seconds."""

_CHANGE_TIME = 0.05
_BLINK_PERIOD, _BLINK_TIME = 3.7, 0.16


class Face:
    """Follows the lasting mood, unless something has just happened."""

    def __init__(self) -> None:
        self._shown, self._passing = list(CALM), CALM
        self._clock = self._passing_ends = 0.0

    def flash(self, expression: Expression, seconds: float) -> None:
        self._passing, self._passing_ends = expression, self._clock + seconds

    def update(self, mood: Expression, dt: float) -> Expression:
        self._clock += dt
        wanted, left = self._passing if self._clock < self._passing_ends else mood, fade(_CHANGE_TIME, dt)
        self._shown = [new + (old - new) * left for old, new in zip(self._shown, wanted, strict=True)]
        blink = clamp(abs((self._clock + _BLINK_PERIOD / 2) % _BLINK_PERIOD - _BLINK_TIME) / _BLINK_TIME * 2 - 0.3)
        return Expression(self._shown[0] * blink, *self._shown[1:])

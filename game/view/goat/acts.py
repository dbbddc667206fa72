"""What the goat does while it stands still: its idle acts, and those that the game asks for."""

from __future__ import annotations

from collections.abc import Callable
from itertools import cycle
from math import cos, inf, sin, tau
from typing import NamedTuple

from controller.easing import clamp, ease, smooth
from controller.vec import Vec, add, lerp

from . import face
from .face import Expression
from .figure import Posture

_FIRST_WAIT, _WAIT = 4.0, 3.0  # seconds of standing before the first idle act, and between two
_ACTS_BEFORE_RESTING = 4
_BLEND_IN, _BLEND_OUT, _INTERRUPTION = 0.12, 0.3, 0.04  # seconds. It drops an act at once when the player moves.
_FADED = 0.01  # With a smaller share than this, an act no longer shows.
_DOZE_AT, _BREATH = 7.0, 3.2
_SNEEZE_AT = 1.0


class Act(NamedTuple):
    """Its functions take the seconds since it began. The pose starts from the standing one, so the feet stay put."""

    seconds: float
    pose: Callable[[Posture, float], Posture]
    mood: Callable[[float], Expression]
    call: str = ""  # the sound that it makes
    call_at: float = 0.0
    call_every: float = inf
    to_camera: bool = False  # It turns round to face the camera.


def _hands(posture: Posture, left: Vec, right: Vec) -> Posture:
    """With the hands at these offsets from the hips."""
    return posture._replace(left_hand=add(posture.hips, left), right_hand=add(posture.hips, right))


def _wave(posture: Posture, t: float) -> Posture:
    swing = sin(11 * t)
    posture = posture._replace(trunk=(0.0, 2.0, -5.0), head=(0.0, 6.0, -9 + 2 * swing))
    return _hands(posture, (-0.3, 0.04, 0.02), (0.52 + 0.1 * swing, 0.14, 0.72 - 0.05 * swing))


def _yawn(posture: Posture, t: float) -> Posture:
    up = smooth(t / 0.9) * smooth((2.7 - t) / 0.6)
    posture = posture._replace(trunk=(0.0, 13 * up, 7 * sin(2.4 * t) * up), head=(0.0, 12 * up, 0.0))
    return _hands(
        posture, (-0.32 - 0.18 * up, 0.1 - 0.2 * up, 0.85 * up), (0.32 + 0.18 * up, 0.1 - 0.2 * up, 0.85 * up)
    )


def _munch(posture: Posture, t: float) -> Posture:
    posture = posture._replace(head=(4 * sin(9 * t), 3 + 2 * cos(9 * t), 6.0))
    return _hands(posture, (-0.12, 0.25, 0.15 + 0.03 * sin(5 * t)), (0.3, 0.02, 0.02))


def _tap(posture: Posture, t: float) -> Posture:
    beat, (left, right, _) = max(0.0, sin(10 * t)), posture.toes
    posture = posture._replace(
        hips=add(posture.hips, (-0.04, 0.0, -0.01)),
        trunk=(0.0, 3.0, 5.0),
        head=(48 * sin(1.9 * t), 8.0, -4.0),
        right_foot=add(posture.right_foot, (0.06, 0.1, 0.045 * beat)),
        toes=(left, right + 30 * beat, 0.0),
    )
    return _hands(posture, (-0.27, 0.05, 0.1), (0.27, 0.05, 0.06))


def _sneeze(posture: Posture, t: float) -> Posture:
    back = smooth(t / _SNEEZE_AT) * (1 + 0.15 * sin(16 * t))
    jolt = smooth((t - _SNEEZE_AT) / 0.07)
    lean = back * (1 - jolt) - 1.6 * jolt * smooth((_SNEEZE_AT + 0.7 - t) / 0.5)
    posture = posture._replace(trunk=(0.0, 12 * lean, 0.0), head=(0.0, 17 * lean, 0.0))
    return _hands(posture, (-0.36, 0.16 * lean, 0.25), (0.36, 0.16 * lean, 0.25))


def _shake(posture: Posture, t: float) -> Posture:
    twist = sin(34 * t)
    posture = posture._replace(trunk=(24 * twist, -10.0, 0.0), head=(30 * sin(34 * t - 1.2), 0.0, 14 * twist))
    return _hands(posture, (-0.46, -0.14 * twist, 0.2), (0.46, 0.14 * twist, 0.2))


def _rest(posture: Posture, t: float) -> Posture:
    """It sits down, rocks its hooves for a while, and nods off."""
    down, doze = smooth(t / 0.6), smooth((t - _DOZE_AT + 1.5) / 1.5)
    breath, rock = sin(tau * t / _BREATH), 14 * sin(3 * t) * (1 - doze)
    sitting = Posture(
        (0.0, -0.14, 0.15),
        (0.0, 13 - 23 * doze + 2 * breath, 0.0),
        (20 * sin(0.7 * t) * (1 - doze), 6 - 20 * doze + 3 * breath * doze, 12 * doze),
        (-0.22, 0.38, 0.0),
        (0.22, 0.38, 0.0),
        lerp((-0.36, -0.34, 0.06), (-0.13, 0.2, 0.26), doze),
        lerp((0.36, -0.34, 0.06), (0.13, 0.2, 0.26), doze),
        (62 + rock, 62 - rock, 0.0),
    )
    return _blended(posture, sitting, down)


def _show_off(posture: Posture, t: float) -> Posture:
    sway = sin(2.2 * t)
    posture = posture._replace(trunk=(22 * sway, 4.0, 3 * sway), head=(-12 * sway, 4.0, -6 * sway))
    return _hands(posture, (-0.27, 0.04 - 0.1 * sway, 0.08), (0.27, 0.04 + 0.1 * sway, 0.08))


def _wonder(posture: Posture, t: float) -> Posture:
    """It follows the ending's stars round, and then up."""
    up = smooth((t - 5) / 1.5)
    posture = posture._replace(
        trunk=(16 * sin(1.8 * t) * (1 - up), 9 * up, 0.0), head=(44 * sin(1.8 * t) * (1 - up), 8 + 22 * up, 0.0)
    )
    return _hands(posture, (-0.2 - 0.25 * up, 0.26, 0.3), (0.2 + 0.25 * up, 0.26, 0.3))


def _dance(posture: Posture, t: float) -> Posture:
    side, hop = sin(4.4 * t), abs(cos(4.4 * t))
    left, right = max(0.0, side), max(0.0, -side)
    posture = posture._replace(
        hips=add(posture.hips, (0.09 * side, 0.0, 0.07 * hop - 0.05)),
        trunk=(18 * side, 2.0, -9 * side),
        head=(-10 * side, 8.0, 13 * side),
        left_foot=add(posture.left_foot, (-0.12 * left, 0.12 * left, 0.24 * left)),
        right_foot=add(posture.right_foot, (0.12 * right, 0.12 * right, 0.24 * right)),
    )
    return _hands(posture, (-0.52, 0.12, 0.48 - 0.36 * side), (0.52, 0.12, 0.48 + 0.36 * side))


def _blended(start: Posture, end: Posture, share: float) -> Posture:
    return Posture._make(lerp(a, b, share) for a, b in zip(start, end, strict=True))


WAVE = Act(2.4, _wave, lambda t: face.EAGER._replace(wag=1.0) if t < 1.3 else face.DELIGHTED, to_camera=True)
YAWN = Act(2.9, _yawn, lambda t: face.ASLEEP._replace(mouth=1.0) if 0.5 < t < 1.9 else face.BORED, "yawn", 0.5)
MUNCH = Act(3.6, _munch, lambda t: face.CONTENT._replace(mouth=0.2 + 0.2 * sin(9 * t)), "munch", 0.4, 1.4, True)
TAP = Act(3.3, _tap, lambda t: face.BORED)
SNEEZE = Act(
    1.9, _sneeze, lambda t: face.BORED._replace(mouth=t) if t < _SNEEZE_AT else face.HURT, "sneeze", _SNEEZE_AT
)
SHAKE = Act(1.0, _shake, lambda t: face.STRAINING._replace(ears=-5.0, wag=1.0), "shake", 0.1)
REST = Act(inf, _rest, lambda t: face.CALM if t < _DOZE_AT - 1 else face.ASLEEP, "snore", _DOZE_AT, _BREATH, True)
SHOW_OFF = Act(inf, _show_off, lambda t: face.CALM._replace(smile=1.0, wag=0.8), to_camera=True)
WONDER = Act(inf, _wonder, lambda t: face.CURIOUS._replace(smile=clamp(t / 4), mouth=0.6), to_camera=True)
DANCE = Act(inf, _dance, lambda t: face.DELIGHTED, to_camera=True)
IDLE_ACTS = (WAVE, TAP, MUNCH, YAWN, SNEEZE)


class Actor:
    """Chooses the act, and blends it over the standing posture."""

    def __init__(self) -> None:
        self.act: Act | None = None
        self.seconds = 0.0
        """Since the act began."""
        self.asked: Act | None = None
        """While this is set it is played in place of the idle acts."""
        self.wet = 0.0
        """If it stands still within so many seconds, it shakes itself dry."""
        self._asked_for: Act | None = None  # when the act began
        self._idle_acts, self._played = cycle(IDLE_ACTS), 0
        self._wait, self._share, self._last = _FIRST_WAIT, 0.0, WAVE

    def rouse(self) -> None:
        """Stop any act, and wait afresh for the next."""
        self.act, self._wait, self._played = None, _FIRST_WAIT, 0

    def cut(self) -> None:
        """Drop any act at once, as the picture jumps to another place."""
        self.rouse()
        self._share = self.wet = 0.0

    def update(self, dt: float, *, standing: bool, level_ground: bool) -> str:
        """Returns the sound that it makes in this frame, if any."""
        self.wet = 0.0 if self.act is SHAKE else max(0.0, self.wet - dt)
        if not standing:
            self.rouse()
        elif self.act:
            if self.seconds > self.act.seconds or self.asked is not self._asked_for:
                self.act, self._wait = None, _WAIT
        elif self._share < _FADED:
            self._wait, self._asked_for = self._wait - dt, self.asked
            if self.asked:
                self._begin(self.asked)
            elif self.wet:
                self._begin(SHAKE)
            elif self._wait < 0:
                self._played += 1
                self._begin(REST if self._played > _ACTS_BEFORE_RESTING and level_ground else next(self._idle_acts))
        act, before = self.act, self.seconds
        self._share = ease(self._share, bool(act), _BLEND_IN if act else _INTERRUPTION, dt)
        if not act:
            return ""
        self.seconds += dt
        since, until = before - act.call_at, self.seconds - act.call_at
        return act.call if since // act.call_every < until // act.call_every >= 0 else ""

    def _begin(self, act: Act) -> None:
        self.act = self._last = act
        self.seconds = self._share = 0.0

    @property
    def sprig(self) -> float:
        """How much is left of what it chews."""
        return smooth(self.seconds / 0.2) * clamp(1.3 - self.seconds / 2.4) if self.act is MUNCH else 0.0

    def over(self, posture: Posture) -> Posture:
        share = self._share * smooth((self._last.seconds - self.seconds) / _BLEND_OUT)
        return _blended(posture, self._last.pose(posture, self.seconds), share) if share > _FADED else posture

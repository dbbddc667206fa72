"""The first-person eye."""

from __future__ import annotations

from ...collision.sensor import Sensor
from ...easing import fade
from ...modes.intent import Mode
from ...vec import ZERO, Vec, Z, add, along, lerp, scale
from .body import Subject
from .sight import reach

_LEAN = 0.19  # A climber leans so many body heights back from the wall, to see their hands and more than the wall.
_STOOP = 0.2  # In a mantle the eye stays so many body heights lower, where the hands on the ledge are in view.
_LEAN_TIME = 0.15


class FirstPerson:
    """The eye is at the head, or as near to that as there is room."""

    def __init__(self) -> None:
        self._lean = ZERO

    def update(self, subject: Subject, height: float, sensor: Sensor, radius: float, dt: float) -> Vec:
        """`height` is the eye's, over the feet. Returns its position."""
        body = subject.body
        lean = scale(body.normal, _LEAN * subject.height * (body.mode == Mode.CLIMB))
        if body.mode == Mode.MANTLE:
            lean = scale(Z, -_STOOP * subject.height)
        self._lean = lerp(lean, self._lean, 0.0 if body.cut else fade(_LEAN_TIME, dt))
        return reach(sensor, subject.pivot, add(along(body.position, Z, height), self._lean), radius)

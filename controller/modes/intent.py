"""What goes into a tick, and the names of the built-in modes and events."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple


class Mode(StrEnum):
    """The names of the built-in modes. A game's own mode may have any other string for its name."""

    GROUND = "ground"
    AIR = "air"
    SLIDE = "slide"
    CLIMB = "climb"
    MANTLE = "mantle"
    DASH = "dash"
    SKID = "skid"
    CROUCH_SLIDE = "crouch_slide"
    SWIM = "swim"


# Python 3.11 is slow to look up an enum's members, and a tick does so many times.
GROUND, AIR, SLIDE, CLIMB, MANTLE = Mode.GROUND, Mode.AIR, Mode.SLIDE, Mode.CLIMB, Mode.MANTLE
DASH, SKID, CROUCH_SLIDE = Mode.DASH, Mode.SKID, Mode.CROUCH_SLIDE
ON_GROUND = frozenset((GROUND, SKID, CROUCH_SLIDE))
"""The modes in which the body is always on the ground."""
ON_FOOT = ON_GROUND | {AIR, SLIDE}
"""The modes in which the built-in actions can start. They never interrupt any other."""


class Event(StrEnum):
    """The built-in events. A game's own mode or action may emit any other string."""

    JUMP = "jump"
    LAND = "land"
    GRAB = "grab"
    RELEASE = "release"
    MANTLE = "mantle"
    BUMP = "bump"
    CRUSH = "crush"
    WRAP = "wrap"
    BOUNCE = "bounce"
    DASH = "dash"
    BONK = "bonk"
    SKID = "skid"
    CROUCH_SLIDE = "crouch_slide"
    AIR_JUMP = "air_jump"
    WALL_KICK = "wall_kick"
    SPLASH = "splash"
    DIVE = "dive"
    SURFACE = "surface"


class Intent(NamedTuple):
    """The controls, for one tick."""

    move: tuple[float, float] = (0.0, 0.0)
    """Right and forward of `heading`, cut to length 1. On a wall: right and up."""
    heading: float = 0.0
    """Where the player looks, in degrees. 0 is forward, and positive turns left."""
    jump: bool = False
    """A jump starts when this turns true, and is cut short when it turns false."""
    climb: bool = False
    """Held to grab and to hold on."""
    sprint: bool = False
    crouch: bool = False
    buttons: tuple[str, ...] = ()
    """The names of the game's own buttons that are held, for its own modes and actions."""
    dash: bool = False
    """A dash starts when this turns true, if the settings give it a distance."""

    def holds(self, button: str) -> bool:
        """Whether a button is held: one of the built-in ones, or one of `buttons`."""
        index = BUILT_IN_BUTTONS.get(button)
        return button in self.buttons if index is None else bool(self[index])


BUILT_IN_BUTTONS = {name: Intent._fields.index(name) for name in ("jump", "climb", "sprint", "crouch", "dash")}
"""The index of each built-in button among the fields of an `Intent`."""

"""What goes into a tick, and the names of the built-in modes and events."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from ..vec import Vec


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
    HIT = "hit"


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
    velocity: Vec | None = None
    """In place of `move`: the velocity that is wanted, in the world's axes. `move.speed` doesn't limit it."""
    facing: float | None = None
    """The body turns to this heading, in place of its direction of travel."""
    pitch: float = 0.0
    """How far up the player looks, in degrees. It is for a game's own moves, as `Context.aim`."""
    analog: tuple[tuple[str, float], ...] = ()
    """The names and the values of the game's own analog controls, such as a trigger."""

    def amount(self, control: str) -> float:
        """The value of one of the `analog` controls, or 0 if it isn't there."""
        return next((value for name, value in self.analog if name == control), 0.0)

    def holds(self, button: str) -> bool:
        """Whether a button is held: one of the built-in ones, or one of `buttons`."""
        index = _BUILT_IN_BUTTONS.get(button)
        return button in self.buttons if index is None else bool(self[index])


_BUILT_IN_BUTTONS = {name: Intent._fields.index(name) for name in ("jump", "climb", "sprint", "crouch", "dash")}
"""The index of each built-in button among the fields of an `Intent`."""

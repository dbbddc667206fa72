"""What goes into a tick, and everything about a character that changes."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from .vec import ZERO, Vec, Z


class Mode(StrEnum):
    GROUND = "ground"
    AIR = "air"
    SLIDE = "slide"
    CLIMB = "climb"
    MANTLE = "mantle"


# Python 3.11 is slow to look up an enum's members, and a tick does so many times.
GROUND, AIR, SLIDE, CLIMB, MANTLE = Mode


class Event(StrEnum):
    JUMP = "jump"
    LAND = "land"
    GRAB = "grab"
    RELEASE = "release"
    MANTLE = "mantle"
    BUMP = "bump"
    CRUSH = "crush"
    WRAP = "wrap"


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


@dataclass(slots=True)
class State:
    """A character between two ticks: plain values only, in the frame whose Z is the character's up."""

    position: Vec = ZERO
    velocity: Vec = ZERO
    facing: float = 0.0
    mode: Mode = Mode.AIR
    crouched: bool = False

    # What the body stands on, hangs from or slides down.
    normal: Vec = Z
    foothold: Vec = ZERO  # the point that steps are measured from
    wedged: bool = False
    anchor: int = -1  # that solid's id
    anchor_offset: Vec = ZERO  # which copy of it, in a repeating world
    carry: Vec = ZERO  # its velocity under the body
    run: Vec = ZERO  # own velocity: on the ground its heading and its speed along the surface; on a wall right and up
    walls: tuple[Vec, ...] = ()  # the normals of what was in the way

    jump_held: bool = False
    jump_wanted: float = -1.0  # seconds left for a buffered press
    coyote: float = -1.0  # seconds left for a late jump
    lift: float = 0.0  # the upward speed taken from a platform on leaving it, which a late jump adds to
    jump_speed: float = 0.0  # what is left of the jump's own upward speed

    grip_radius: float = 0.0
    grab_wait: float = 0.0
    dither: float = 0.0  # how often a climber has lately turned back with the controls unchanged
    leaping: bool = False  # jumping off a wall, as soon as there is room
    knock: Vec = ZERO  # an impulse that knocks the body off a wall, as soon as there is room
    mantle_way: Vec = ZERO  # from where the mantle began to where it ends
    mantle_done: float = 0.0

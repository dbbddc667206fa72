"""What a level's parts and markers tell a search about themselves, so that the search need know no kind of part."""

from __future__ import annotations

from enum import IntEnum
from math import inf
from typing import NamedTuple

from controller.vec import Vec

from ..level.model import Part

LONGEST_WAIT = 300.0
"""No player is expected to wait longer than this many seconds, so whatever lasts longer lasts for good."""


class Fact(NamedTuple):
    """One way in which play has changed the level."""

    subject: str  # the `Part.key` of the solid that it is about, or else any other name
    text: str  # a clause for a report
    only_helps: bool = False  # Whatever a player can do without it can be done with it too.


Facts = dict[Fact, float]
"""Each with the seconds until it lapses, if the player does nothing."""


class Cause(NamedTuple):
    """What the facts about one subject depend on."""

    needs: frozenset[str]  # the subjects of other facts
    is_plain: bool  # It takes all of those and nothing else, and no press ends it. A solid may still get in the way.


def lapse(seconds: float) -> float:
    return max(0.0, seconds) if seconds <= LONGEST_WAIT else inf


class Ball(NamedTuple):
    centre: Vec
    radius: float


class Influence(NamedTuple):
    """A place where the level acts on the player or the player on the level, other than by plain collision."""

    source: Part | Ball
    name: str  # for reports
    sets: bool = False  # Reaching it may change facts.
    kills: bool = False
    carries: bool = False  # Inside it, the body moves freely in three dimensions.
    leads_to: Vec | None = None
    upward: float = 0.0  # the most upward speed with which the body can leave it
    speed: float = 0.0  # the most horizontal speed that it can add
    accelerates: bool = False  # Those speeds are from rest, and their energy is added to what a body brings.
    unknown: bool = False  # Its kind doesn't say what it does, so it might do anything.
    subject: str = ""  # If it has one, it acts only while there is a fact with this subject.


class Fate(IntEnum):
    """What may become of a solid within the longest wait. Where two kinds of part disagree, the greater counts."""

    STAYS = 0  # It is solid, and stays exactly where it is.
    CHANGES = 1
    GONE = 2  # It is not solid, and doesn't return.


def teleporter_fact(number: int) -> Fact:
    """It holds while all the switches that the teleporter needs are on."""
    return Fact(f"teleporter:{number}", f"teleporter {number + 1} is on")

"""A level's logic is named switches, things that set them, and things that follow them. These are what set them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, NamedTuple

from controller.vec import Vec

from ..table import Table
from .schema import Declared, Palette, keys_of, read_keys

GAME_SWITCH = "all courses done"
"""A switch that nothing in the level needs to set: the game does, in the hub."""
ENDING_SWITCH = "the end"
"""A switch that nothing in the level needs to follow: the game does, with its ending."""
GAME_SWITCHES = (GAME_SWITCH, ENDING_SWITCH)
MODES = ("once", "hold", "toggle", "off")

Names = tuple[str, ...]
Rename = Callable[[str], str]


class Switch(NamedTuple):
    """What a press of a solid or a relay does to the switch that it names."""

    name: Annotated[str, Declared("name", "The switch that it works")]
    mode: Annotated[
        str, Declared("choice", "A press turns it on, holds it on, changes it or turns it off", choices=MODES)
    ] = "once"
    seconds: Annotated[float, Declared("number", "It goes off this long after its last press. 0 is never", 0)] = 0.0
    touch: Annotated[bool, Declared("flag", "Any touch presses it, and not only standing on it")] = False
    needs: Annotated[Names, Declared("names", "A press counts only while these switches are on")] = ()

    @property
    def lets_go(self) -> bool:
        """Whether the switch goes off by itself, after the press."""
        return self.mode == "hold" or self.seconds > 0

    def renamed(self, rename: Rename) -> Switch:
        return self._replace(name=rename(self.name), needs=tuple(map(rename, self.needs)))


def read_switch(table: Table, key: str, palette: Palette) -> Switch | None:
    """A name alone, or a table of the keys of `Switch`."""
    if isinstance(table.values.get(key), list):
        table.fail(key, "is a list, but a press works one switch. A [[relay]] can pass it on to another.")
    if not isinstance(table.values.get(key), dict):
        return Switch(name) if (name := table.name(key)) else None
    own = table.table(key).allow(*Switch._fields)
    switch = Switch(**read_keys(own, keys_of(Switch), palette))
    if switch.mode == "off" and switch.seconds:
        own.fail("seconds", 'does nothing with mode = "off". Remove it.')
    return switch


class Relay(NamedTuple):
    """It presses one switch for as long as others are as it asks."""

    switch: Annotated[Switch, Declared("table", "The switch that it presses", table=Switch, reader=read_switch)]
    when: Annotated[Names, Declared("names", "It presses while these switches are on")] = ()
    at_least: Annotated[int, Declared("whole", "How many of those are enough. 0 is all", 0, 100)] = 0
    unless: Annotated[Names, Declared("names", "It doesn't press while one of these is on")] = ()
    delay: Annotated[float, Declared("number", "The seconds before a press begins", 0)] = 0.0
    position: Annotated[Vec | None, Declared("point", "Where the debug view shows it")] = None


def check_relay(table: Table, relay: Relay) -> None:
    if not relay.switch:
        table.fail("switch", 'must name the switch that the relay presses, such as "gate".')
    if not (relay.when or relay.unless):
        table.fail("when", "or unless must name a switch for the relay to follow.")
    if relay.at_least > len(relay.when):
        table.fail("at_least", f"is {relay.at_least}, but when names only {len(relay.when)}.")
    if relay.switch.touch or relay.switch.needs:
        table.fail("switch", "has touch or needs, which are for a solid. A relay's conditions go in when.")

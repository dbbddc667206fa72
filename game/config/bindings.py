"""Which actions each key and button really has, where two were given the same one."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from .schema import ENTRIES, Config

STEERING = ("forward", "back", "left", "right", "jump", "sprint", "crouch", "climb", "dash")
"""The actions that go to the body. Two of them on one key both act, as a player may well intend."""
_NEVER_GIVE_WAY = set(STEERING) - {"dash"}
_MEANT_TO_SHARE = {"sprint", "dash"}  # A press dashes, and holding on sprints.


class Clash(NamedTuple):
    group: str  # keys or gamepad
    button: str
    actions: tuple[str, ...]
    silenced: tuple[str, ...]  # those of them that the button no longer does

    def __str__(self) -> str:
        names = " and ".join(f"{self.group}.{action}" for action in self.actions)
        kept = " and ".join(action for action in self.actions if action not in self.silenced)
        does = (
            f"it now only does {kept}"
            if self.silenced
            else "one press does both"
            if len(self.actions) == 2
            else "one press does them all"
        )
        return f'"{self.button}" is bound to {names}, so {does}. Give each its own.'


def clashes(config: Config) -> list[Clash]:
    """A default gives way to the user's own choice, so that a new action never takes over a key that is in use."""
    found = []
    for group in ("keys", "gamepad"):
        users: dict[str, list[str]] = defaultdict(list)
        for action, buttons in vars(getattr(config, group)).items():
            for button in buttons:
                users[button].append(action)
        for button, actions in users.items():
            if len(actions) > 1 and set(actions) != _MEANT_TO_SHARE:
                by_default = [action for action in actions if button in ENTRIES[f"{group}.{action}"].default]
                silenced = tuple(action for action in by_default if action not in _NEVER_GIVE_WAY)
                found.append(Clash(group, button, tuple(actions), silenced))
    return found


def bindings_in_force(config: Config, group: str) -> dict[str, tuple[str, ...]]:
    """Each action's keys, or its gamepad buttons."""
    silenced = {
        (action, clash.button) for clash in clashes(config) if clash.group == group for action in clash.silenced
    }
    return {
        action: tuple(button for button in buttons if (action, button) not in silenced)
        for action, buttons in vars(getattr(config, group)).items()
    }


def binding_warnings(config: Config) -> list[str]:
    return list(map(str, clashes(config)))

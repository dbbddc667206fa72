"""A feel that is being tuned: a set of changes over the config file, with a history of its own."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from ..config.schema import Config, changed, changes, values_of, with_rivals
from .presets import Preset

Values = Mapping[str, Any]
"""Settings, by dotted key."""

_LONGEST_HISTORY = 500


def without(values: Values, keys: Iterable[str]) -> dict[str, Any]:
    gone = with_rivals(keys)
    return {key: value for key, value in values.items() if key not in gone}


def only(values: Values, keys: Iterable[str]) -> dict[str, Any]:
    wanted = with_rivals(keys)
    return {key: value for key, value in values.items() if key in wanted}


def merged(under: Values, over: Values) -> dict[str, Any]:
    return without(under, over) | dict(over)


def _go_with(base: Config, values: Values) -> bool:
    try:
        changed(base, values)
    except ValueError:
        return False
    return True


class Draft(NamedTuple):
    """One state of a feel. Its changes always go with the file's other values."""

    changes: Values = MappingProxyType({})
    preset: Preset | None = None  # the one that it started from
    outdated: frozenset[str] = frozenset()  # its changes for which something else has since put a value in the file

    def setting(self, values: Values) -> Draft:
        return Draft(merged(self.changes, values), self.preset, self.outdated - with_rivals(values))

    def leaving(self, keys: Iterable[str], base: Config) -> Draft:
        """With the file's values for these keys. A change that doesn't go with those is left out too."""
        rest = without(self.changes, keys)
        kept = rest if _go_with(base, rest) else {}
        for key in sorted(rest.keys() - kept.keys()):
            kept |= {key: rest[key]} if _go_with(base, kept | {key: rest[key]}) else {}
        return Draft(kept, self.preset, self.outdated.intersection(kept))


class Step(NamedTuple):
    draft: Draft
    what: str  # led away from it, or to it in the case of a step that was undone


class TunedFeel:
    def __init__(self, name: str) -> None:
        self.name, self.draft = name, Draft()
        self.undos: deque[Step] = deque(maxlen=_LONGEST_HISTORY)
        self.redos: deque[Step] = deque()

    def commit(self, draft: Draft, what: str) -> None:
        """Make a new step of the history."""
        self.undos.append(Step(self.draft, what))
        self.redos.clear()
        self.draft = draft

    def travel(self, *, back: bool) -> str:
        """Undo or redo one step. Returns what that step did, or nothing if there is none."""
        source, target = (self.undos, self.redos) if back else (self.redos, self.undos)
        if not source:
            return ""
        step = source.pop()
        target.append(Step(self.draft, step.what))
        self.draft = step.draft
        return step.what

    def follow_file(self, old: Config, new: Config) -> None:
        """Something else has changed the file. The feel follows it, but for the settings that it has changed itself."""
        edited = changes(old, new)
        before = only(values_of(old), edited)

        def rebased(draft: Draft) -> Draft:
            values = draft.changes if _go_with(new, draft.changes) else merged(before, draft.changes)
            return Draft(values, draft.preset, draft.outdated.union(only(values, edited)))

        self._rewrite(rebased)

    def saved(self, before: Values, keys: Iterable[str], base: Config) -> None:
        """Its changes to these keys are now in the file, in place of `before`. Undo can still get back to those."""
        current = self.draft
        self._rewrite(lambda d: Draft(merged(before, d.changes), d.preset, d.outdated - with_rivals(before)))
        self.draft = current.leaving(keys, base)

    def _rewrite(self, rewritten: Callable[[Draft], Draft]) -> None:
        self.draft = rewritten(self.draft)
        for steps in (self.undos, self.redos):
            for index, step in enumerate(list(steps)):
                steps[index] = step._replace(draft=rewritten(step.draft))

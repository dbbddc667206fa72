"""What the bots have to say in the tuning panel: of this level with this feel, and of the courses with a preset."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..config.schema import Feel
from ..level.model import Level
from ..level.reader import find_level, shipped_levels
from ..paths import STANDALONE

if TYPE_CHECKING:
    from ..playtest.inquiry import Answer, Inquiry

_DWELL = 1.5  # The seconds for which a preset must stay chosen, so that leafing through them starts no work.


class BotAdvice:
    """Runs the bots for the panel. Their modules are slow to import, so that is left until they are first asked."""

    def __init__(self) -> None:
        self._level: Level | None = None
        self._feel = Feel()
        self._asked: tuple[Level, Feel] | None = None
        self._of_level: Inquiry | None = None
        self._of_presets: dict[Feel, Inquiry] = {}
        self._preset: Feel | None = None
        self._chosen_for = 0.0

    def update(self, level: Level, feel: Feel, dt: float, *, is_preset: bool) -> bool:
        """Call it in each frame. `is_preset` is False while the panel is closed. Returns whether there is news."""
        self._level, self._feel = level, feel
        preset = feel if is_preset and not STANDALONE else None
        if preset != self._preset:
            if self._preset in self._of_presets and not self._of_presets[self._preset].done:
                self._of_presets.pop(self._preset).cancel()
            self._preset, self._chosen_for = preset, 0.0
        self._chosen_for += dt
        news = False
        if preset and preset not in self._of_presets and self._chosen_for > _DWELL:
            from ..playtest.inquiry import Inquiry, Question

            courses = [Question(find_level(name)) for name in shipped_levels() if name != "hub"]
            self._of_presets[preset], news = Inquiry(courses, preset), True
        for inquiry in (self._of_level, preset and self._of_presets.get(preset)):
            news |= bool(inquiry and not inquiry.done and inquiry.poll())
        return news

    @property
    def busy(self) -> bool:
        return bool(self._of_level and not self._of_level.done)

    def ask(self) -> None:
        """Whether this level can be finished. Asking again while the bots are at work stops them."""
        from ..playtest.inquiry import Inquiry, Question

        if self._of_level and self.busy:
            self._of_level.cancel()
            self._of_level = self._asked = None
        elif self._level:
            question, self._asked = Question(self._level.path, self._level.corrections), (self._level, self._feel)
            self._of_level = None if STANDALONE else Inquiry([question], self._feel)

    def notes(self) -> list[str]:
        return [note for note in (self._preset_note(), self._level_note()) if note]

    def _level_note(self) -> str:
        if not self._asked or self._asked[0] is not self._level:
            return ""
        if not self._of_level:
            return "The bots run only where the game is started with Python."
        which = "this feel" if self._asked[1] == self._feel else "the feel as it was when you asked"
        if self.busy:
            return f"The bots are trying this level with {which}…"
        return f"This level, with {which}: {self._of_level.answers[0].text}."

    def _preset_note(self) -> str:
        inquiry = self._preset and self._of_presets.get(self._preset)
        return summary(inquiry.answers, inquiry.count) if inquiry else ""


def summary(answers: list[Answer], count: int) -> str:
    """A sentence on how many of the courses the bots finish with one preset."""
    from ..playtest.finish import BLOCKED, FINISHED, UNDECIDED

    if not answers:
        return f"The bots are trying the {count} courses with this preset…"
    names = {
        verdict: list(dict.fromkeys(answer.level for answer in answers if answer.verdict == verdict))
        for verdict in (FINISHED, BLOCKED, UNDECIDED)
    }
    text = f"With this preset the bots finish {len(names[FINISHED])} of the {count} courses"
    text += "." if len(answers) == count else f" so far, with {count - len(answers)} to go."
    text += f" They can't finish {', '.join(names[BLOCKED])}." if names[BLOCKED] else ""
    return text + (
        f" They found no way through {', '.join(names[UNDECIDED])}, but there may be one." if names[UNDECIDED] else ""
    )

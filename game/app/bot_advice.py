"""What the bots have to say in the tuning panel: of this level with this feel, and of the courses with a preset."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ..config.schema import Feel
from ..level.model import Level
from ..level.reader import find_level
from ..paths import STANDALONE
from ..ui.canvas import ACCENT, AHEAD, WARNING
from ..ui.panel import Note

if TYPE_CHECKING:
    from ..playtest.inquiry import Answer, Inquiry

_DWELL = 1.5  # The seconds for which a preset must stay chosen, so that a quick look at one starts no work.


class BotAdvice:
    """Runs the bots for the panel. Their modules are slow to import, so that is left until they are first asked."""

    def __init__(self, courses: Callable[[], Sequence[str]]) -> None:
        """`courses` names the shipped levels that have a goal."""
        self._courses = courses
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

            courses = [Question(find_level(name)) for name in self._courses()]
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

    def notes(self) -> list[Note]:
        inquiry = self._preset and self._of_presets.get(self._preset)
        notes = [Note("This preset", summary(inquiry.answers, inquiry.count))] if inquiry else []
        if self._asked and self._asked[0] is self._level:
            notes.append(
                self._level_note("this feel" if self._asked[1] == self._feel else "the feel that you asked about")
            )
        return notes

    def _level_note(self, feel: str) -> Note:
        from ..playtest.results import BLOCKED, FINISHED, UNDECIDED

        if not self._of_level:
            return Note("No bots here", "The bots run only where the game is started with Python.")
        if self.busy:
            return Note("Trying…", f"The bots are trying this level with {feel}. A close call can take minutes.")
        answer = self._of_level.answers[0]
        heading, tint = {
            FINISHED: ("It can be finished", AHEAD),
            BLOCKED: ("It can't be finished", WARNING),
            UNDECIDED: ("Undecided: there may be a way", ACCENT),
        }.get(answer.verdict, ("Nothing to finish", ACCENT))
        detail = answer.text.removeprefix(f"{answer.verdict}: ").rstrip(".")  # The heading gives the verdict.
        return Note(heading, f"With {feel}: {detail}.", tint)


def summary(answers: list[Answer], count: int) -> str:
    """A sentence on how many of the courses the bots finish with one preset."""
    from ..playtest.results import BLOCKED, FINISHED, UNDECIDED

    if not answers:
        return f"The bots are trying the {count} courses…"
    names = {
        verdict: list(dict.fromkeys(answer.level for answer in answers if answer.verdict == verdict))
        for verdict in (FINISHED, BLOCKED, UNDECIDED)
    }
    text = f"The bots finish {len(names[FINISHED])} of the {count} courses"
    text += "." if len(answers) == count else f" so far, with {count - len(answers)} to go."
    text += f" Blocked: {', '.join(names[BLOCKED])}." if names[BLOCKED] else ""
    undecided = ", ".join(names[UNDECIDED])
    return text + (f" Undecided, so there may be a way: {undecided}." if undecided else "")

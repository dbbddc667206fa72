"""From the goal to the results: the timing of the celebration's camera, sounds and page."""

from __future__ import annotations

from ..audio.sounds import Sounds
from ..ui.canvas import MEDALS, medal_name
from ..ui.screens import Result
from ..view.trophies import CATCH_TIME
from .celebration import RESULTS_AFTER
from .menus import Menus
from .play import Play

_HEADLINE_AT = 0.85  # seconds


class Finale:
    def __init__(self, play: Play, menus: Menus, sounds: Sounds) -> None:
        self._play, self._menus, self._sounds = play, menus, sounds
        self._result: Result | None = None  # until it is shown
        self._showing, self._headline = False, ""

    @property
    def headline(self) -> str:
        """What is written across the picture while the figure celebrates."""
        celebration = self._play.celebration
        return self._headline if self._result and celebration and celebration.seconds > _HEADLINE_AT else ""

    def begin(self) -> None:
        """The goal was reached in the last tick. The record is saved at once, so that quitting now loses nothing."""
        sim, race = self._play.sim, self._play.race
        seconds, progress = round(sim.progress.clock, 2), sim.progress
        first = race.first_finish and not race.void
        verdict = "Assisted. " * race.assist.on + race.finish()
        self._result = Result(
            sim.level,
            seconds,
            race.found,
            race.newly_found,
            progress.respawns,
            verdict,
            not race.void,
            race.assist.on,
            first,
        )
        medal = medal_name(self._result.medal)
        beaten = (race.split or 0) < 0
        self._headline = "New record!" if beaten else f"{medal} medal!" if medal else "You made it!"

    def update(self, passed: float, dt: float) -> float:
        """Returns the time for which the picture moves: the figure dances on behind the results, though play stops."""
        play, camera, celebration = self._play, self._play.viewpoint.camera, self._play.celebration
        # A script keeps the camera, so that the window shows what `simulate --view` traces.
        camera.close_up = bool(celebration) and not play.script
        if not celebration:
            self._result = None
            return passed
        seconds = dt if self._showing else passed
        if celebration.seconds < CATCH_TIME <= celebration.seconds + seconds:
            self._sounds.play("star", 0.5)
        celebration.seconds += seconds
        if self._result and celebration.seconds >= RESULTS_AFTER and not play.script:
            result, self._result, self._showing = self._result, None, True
            self._menus.results(result, self._closed)
            if result.level.medals and result.medal < len(MEDALS):
                self._sounds.play("medal", 0.5)
        return seconds

    def _closed(self) -> None:
        self._showing, self._play.celebration = False, None

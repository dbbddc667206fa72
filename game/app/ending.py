"""The ending, for a player who brings every star to the hub's summit: its timing, its camera and its words."""

from __future__ import annotations

from collections.abc import Callable

from controller import Pose
from controller.easing import smooth
from controller.vec import ZERO, along, heading_of, scale, sub

from ..ui.canvas import Screen
from ..ui.credits import Caption, Captions
from ..view.ending import CROWNED_AT, ENDING_TIME
from ..view.geometry import Node
from ..view.view import View
from .celebration import Celebration
from .closet import Closet
from .journey import Journey
from .play import Play

CROWN = "crown"
_DUSK_TIME = 6.0
_COURSE_TIME, _THANKS_TIME = 2.2, 3.5  # for which a course's caption is shown, and the last one
_ORBIT_SPEED = 7.0  # degrees a second
# The camera starts close. It backs away, and looks up, to take in the fireworks.
_NEAR, _FAR, _RETREAT_TIME = 0.9, 4.5, 9.0  # metres behind the close-up, and seconds
_LOOK_UP, _CAMERA_RADIUS = 8.0, 0.3


class Ending:
    def __init__(
        self, parent: Node, play: Play, journey: Journey, closet: Closet, sum_up: Callable[[], object]
    ) -> None:
        """`sum_up` opens the last page, and must call `end` when that closes."""
        self._play, self._journey, self._closet, self._sum_up = play, journey, closet, sum_up
        self._captions, self._words = Captions(parent), list[Caption]()
        self._summed_up = False
        self.seconds: float | None = None

    def begin(self) -> None:
        """The crown is saved at once, so that quitting now loses nothing."""
        courses, place = self._journey.courses, self._journey.summit(self._play.sim)
        self._closet.wear(CROWN)
        self.seconds, self._summed_up, self._play.escort = 0.0, False, Celebration(place)
        self._words = [
            Caption(1.0, 5.0, "You have brought every star home."),
            Caption(5.0, CROWNED_AT, "And they have something for you."),
            Caption(CROWNED_AT, ENDING_TIME + 1, "SUREFOOT", "No slope too steep, and no ledge too small."),
        ]
        for heading, text, seconds in [
            *((course.title, course.caption, _COURSE_TIME) for course in courses),
            ("Thank you for playing.", "", _THANKS_TIME),
        ]:
            start = self._words[-1].end
            self._words.append(Caption(start, start + seconds, heading, text))

    def skip(self) -> None:
        """Go on to the last page. The crowning itself is too short to need it, and a stray jump mustn't lose it."""
        if self.seconds is not None and self.seconds > ENDING_TIME:
            self.seconds = max(self.seconds, self._words[-1].end)

    def end(self) -> None:
        self.seconds = self._play.escort = None

    def update(self, view: View, screen: Screen, passed: float, dt: float) -> float:
        """Returns the time for which the picture moves: the dance goes on behind the last page, though play stops."""
        play = self._play
        if not play.escort:  # The level has been left or restarted.
            self.seconds = None
        if self.seconds is not None:
            passed = dt if self._summed_up else passed
            self.seconds += passed
            play.aim.heading += _ORBIT_SPEED * passed
            view.camera.close_up = True
            if self.seconds < _DUSK_TIME + 1:
                view.scene.set_dusk(smooth(self.seconds / _DUSK_TIME))
            if self.seconds >= self._words[-1].end and not self._summed_up:
                self._summed_up = True
                self._sum_up()
        view.ending = self.seconds
        self._captions.update(screen, self._words, self.seconds)
        return passed

    def eye(self, view: View) -> Pose | None:
        if self.seconds is None:
            return None
        pose, share = view.camera.pose, smooth((self.seconds - CROWNED_AT) / _RETREAT_TIME)
        back = _NEAR * smooth(self.seconds) + (_FAR - _NEAR) * share
        # It backs straight away from the goat, which so keeps its place in the picture, beside the last page.
        toward = Pose.at(ZERO, (heading_of(sub(view.avatar.feet, pose.origin)), view.camera.pitch, 0.0)).y
        hit = view.sensor.sweep(pose.origin, scale(toward, -back), _CAMERA_RADIUS)
        origin = along(pose.origin, toward, -(hit.distance if hit else back))
        return Pose.at(origin, (view.camera.heading, view.camera.pitch + _LOOK_UP * share, 0.0))

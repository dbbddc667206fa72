"""The designer's tools for placing things: what the crosshair is on, measuring, the route, and the plain look."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from math import hypot

import pyperclip  # type: ignore[import-untyped]

from controller.vec import Vec, sub

from ..files import toml_value
from ..level.finish import color_of
from ..sim.measure import judge_jump
from ..view.guides import RouteLine, Ruler, waypoint_place
from ..view.palette import DANGER, GOLD
from ..view.picking import Picked, Picker
from ..view.view import View
from .play import Play
from .prompts import without_braces
from .tools import ToolDisplay, ToolFrame

_POSSIBLE = color_of("#2fc45a")
_NAMED_WITHIN = 2.0  # A waypoint this near to the point is named.


class PlainLook:
    """Flips between a model's own materials and the plain grid."""

    def __init__(self) -> None:
        self.on = False
        self._view: View | None = None

    def actions(self) -> Mapping[str, Callable[[], object]]:
        return {"plain": self._flip}

    def _flip(self) -> None:
        self.on = not self.on
        if self._view:
            self.attach(self._view)

    def attach(self, view: View) -> None:
        self._view = view
        view.scene.root.set_shader_input("plain", float(self.on))

    def update(self, frame: ToolFrame) -> ToolDisplay:
        return ToolDisplay(mode="PLAIN LOOK" if self.on else "")


class Placing:
    """Names what the crosshair is on, and measures from a marked point. It works in the debug view and in flight."""

    def __init__(self, play: Play, tell: Callable[[str], None]) -> None:
        self._play, self._tell = play, tell
        self._picked: Picked | None = None
        self._mark: Vec | None = None
        self._path = play.sim.level.path
        self._view: View | None = None
        self._aids: tuple[Picker, Ruler, RouteLine] | None = None
        self._active = False

    def actions(self) -> Mapping[str, Callable[[], object]]:
        return {"mark": self._toggle_mark, "copy_point": self._copy}

    def attach(self, view: View) -> None:
        """The mark outlives a reload, so that a gap can be measured again after an edit."""
        if view.scene.level.path != self._path:
            self._path, self._mark = view.scene.level.path, None
        self._view, self._aids, self._picked = view, None, None

    def update(self, frame: ToolFrame) -> ToolDisplay:
        view, sim, time = self._view, self._play.sim, frame.body.time
        self._active, self._picked = frame.debugging or self._play.flying is not None, None
        if not view or not (self._active or self._aids):
            return ToolDisplay()
        scene = view.scene
        self._aids = self._aids or (Picker(sim), Ruler(view.stage, scene), RouteLine(view.stage, scene, sim))
        picker, ruler, route = self._aids
        scene.show_unseen(self._active)
        for root in (ruler.root, route.root):
            (root.unstash if self._active else root.stash)()
        if not self._active:
            return ToolDisplay()
        self._picked, zone = picker.pick(
            frame.eye.origin, frame.eye.y, time, scene.copies.shown if scene.copies else None
        )
        point = self._picked and self._picked.point
        mark = self._mark and sim.level.nearest_copy(self._mark, point or self._mark)
        lines = _description(self._picked) + ([f"Through: {zone.source}"] if zone else [])
        color = GOLD
        if point:
            lines += self._waypoint_near(point, time)
        if point and mark:
            x, y, up = sub(point, mark)
            verdict = judge_jump(sim.feel, hypot(x, y), up)
            lines += [f"From the mark: {hypot(x, y):.2f} m across, {abs(up):.2f} m {'down' if up < -0.005 else 'up'}"]
            lines.append(verdict.text)
            color = _POSSIBLE if verdict.possible else DANGER
        ruler.update(
            sub(frame.eye.origin, self._picked.shift) if self._picked else frame.eye.origin, point, mark, color
        )
        route.update(time)
        text = without_braces("\n".join(lines))
        keys = "{mark} " + ("clears the mark" if self._mark else "marks the point") + ", {copy_point} copies it"
        return ToolDisplay(f"{text}\n{keys}", crosshair=True)

    def _waypoint_near(self, point: Vec, time: float) -> list[str]:
        sim = self._play.sim
        places = (waypoint_place(sim, waypoint, time) for waypoint in sim.level.route)
        distance, number = min(((sim.level.distance(p, point), n) for n, p in enumerate(places)), default=(0.0, -1))
        return (
            [f"Near waypoint {number + 1} ({sim.level.route[number].do})"]
            if number >= 0 and distance < _NAMED_WITHIN
            else []
        )

    def _toggle_mark(self) -> None:
        if self._active:
            self._mark = None if self._mark or not self._picked else self._picked.point

    def _copy(self) -> None:
        if not self._picked:
            if self._active:
                self._tell("There is nothing under the crosshair.")
            return
        text = self._as_toml(self._picked)
        print(text, flush=True)
        try:
            pyperclip.copy(text)
        except (pyperclip.PyperclipException, OSError):
            self._tell(f"{text}\nThis went to the terminal. For the clipboard, install xclip or wl-clipboard.")
        else:
            self._tell(f"Copied {text}")

    def _as_toml(self, picked: Picked) -> str:
        """A point on a named moving solid is given as a waypoint needs it."""
        part = picked.part
        if part.motion and part.name:
            rest = part.pose.apply(self._play.sim.pose_of(part, picked.time).unapply(picked.point))
            return f"to = {_point(rest)}\non = {toml_value(part.name)}"
        return f"position = {_point(picked.point)}"


def _description(picked: Picked | None) -> list[str]:
    if not picked:
        return ["Nothing is under the crosshair"]
    lines = [str(picked.source)]
    if picked.part.source.file != picked.source.file:  # It is an object of a model that a level file has placed.
        lines.append(f"in {picked.part.source}")
    return [*lines, f"Point: {_point(picked.point)}"]


def _point(point: Vec) -> str:
    return "[" + ", ".join(f"{round(k, 2) + 0.0:.2f}".rstrip("0").rstrip(".") for k in point) + "]"

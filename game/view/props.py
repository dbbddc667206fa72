"""The things in a level that are not solid: flags, gems, pads, gates, signs and the goal's beam."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from math import inf, sin

import numpy as np
from panda3d.core import TransparencyAttrib

from controller import Box, Pose
from controller.easing import clamp
from controller.vec import Vec, add, along, direction, lerp

from ..level.finish import Color, color_of
from ..level.model import Gate, Sign, Spot
from ..level.tessellate import QUAD, Array, Skin, lathe, mesh_skin, skin_of
from ..sim.simulation import Progress
from .beams import make_beam
from .dressing.kit import quads
from .fonts import font, lettering
from .geometry import Batch, Node, as_bytes
from .palette import GOLD, INK, SECRET, WHITE, flat_paint
from .scene import Scene
from .stage import SUN, Stage
from .trophies import FOUND, Cheer, Course, Trophies

_PINK, _WOOD, _FRAME = color_of("#ff5fa2"), color_of("#94623f"), color_of("#bd8a5c")
BANNER = color_of("#ff6b4a")
_PAPER = color_of("#f7f0e0")
_LIGHT = color_of("#ffd95e")
_POLE, _HEM = 2.6, color_of("#6b4a55")
_POLE_PIECES = (
    ([(0.3, -0.25), (0.22, 0.12), (0.0, 0.16)], WHITE),
    ([(0.05, 0.1), (0.04, _POLE)], _HEM),
    ([(0.0, _POLE - 0.04), (0.11, _POLE + 0.08), (0.0, _POLE + 0.24)], GOLD),
)
_ANIMATED_WITHIN, _GEM_NOTICED_WITHIN = 60.0, 11.0  # metres from the eye
_SURVEY_INTERVAL = 0.25
_ASKEW = 35.0  # A pennant is turned so that it shows to a player who comes from the side, too.
_SEEN_WITHIN = 60.0  # Lettering has faded at this distance, and further copies of a repeating level show only the beam.


def _faceted(profile: list[tuple[float, float]], sides: int) -> Skin:
    points = lathe(profile, sides).points
    return mesh_skin(points[np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0]).any(1)])


def _pennant(parent: Node, position: Vec) -> Node:
    """A ripple lets it show from any side, and a dark hem against any background."""
    out, batch = np.linspace(0, 1, 4), Batch()

    def edge(side: float, inset: float) -> Array:
        half = (0.38 * (1 - out) - inset).clip(0)
        return np.asarray(np.c_[(1.25 - 3 * inset) * out, 0.16 * out * np.sin(6 * out), side * half - 0.38])

    for band, color in (((-1, 0, -1, 0.05), _HEM), ((-1, 0.05, 1, 0.05), WHITE), ((1, 0.05, 1, 0), _HEM)):
        front = quads([edge(*band[:2]), edge(*band[2:])])
        batch.add(mesh_skin(np.concatenate([front, front[:, ::-1]])), flat_paint(color, 0.75))
    node = batch.attach_to(parent)
    node.set_pos(*position)
    return node


def flag_place(spot: Spot) -> Vec:
    """Where a flag stands: ahead and to the right, clear of a respawn and of a run that turns either way there."""
    return along(spot.position, direction(spot.heading - 45), min(1.5, spot.radius / 2))


class Props:
    def __init__(self, stage: Stage, scene: Scene) -> None:
        self._level = level = scene.level
        self._solid, self._clear = scene.cell.attach_new_node("props"), scene.cell.attach_new_node("glows")
        self._solid.set_shader_input("debug_tint", 0.0)
        if scene.copies:
            scene.copies.draw_near(self._solid, _SEEN_WITHIN)
        self._clear.set_shader(stage.shader("glow", REPEATS=scene.repeats))
        self._clear.set_transparency(TransparencyAttrib.M_alpha)
        self._clear.set_depth_write(False)
        self._clear.hide(SUN)
        self._portal_shader = stage.shader("glow", "portal", REPEATS=scene.repeats)
        self._words_shader = stage.shader("glow", "words", REPEATS=scene.repeats)
        self._written: list[tuple[str, Node]] = []  # each with its signs' `until`

        fixed = Batch()
        for spot in level.checkpoints:
            for profile, color in _POLE_PIECES:
                fixed.add(_faceted(profile, 6), flat_paint(color, 0.3), Pose(flag_place(spot)))
        self._pads = [pad for pad in level.pads if not pad.size]  # The others are zones.
        for pad in self._pads:
            for share, height, color in (
                (1.0, 0.05, WHITE),
                (0.85, 0.09, _PINK),
                (0.55, 0.11, WHITE),
                (0.3, 0.13, _PINK),
            ):
                disc = [(pad.radius * share, -0.05), (pad.radius * share, height), (0.0, height)]
                fixed.add(_faceted(disc, 24), flat_paint(color, 0.5), Pose(pad.position))
        fixed.attach_to(self._solid)
        self._rings = [self._tube(pad.position, 0.8 * pad.radius, 0.35, _PINK) for pad in self._pads]
        self._flags = [_pennant(self._solid, flag_place(spot)) for spot in level.checkpoints]
        self._raised = [0.0] * len(self._flags)
        self._gems: list[Node] = []
        self._near_gems: list[int] = []
        self._near_flags: list[int] = []
        self._surveyed: object = None
        self.nearest_gem: Vec | None = None
        """Where it is, if one is close enough for the goat to look at."""
        self._found: Collection[int] | None = None
        self.mark_found(())
        for gate in level.gates:
            self._add_portal(gate)
        self.trophies = Trophies(level, self._solid)
        self._beam = make_beam(stage, self._clear, scene.repeats, 0.8, 0.5 * level.wrap[2] or 70.0, _LIGHT)

    def mark_found(self, found: Collection[int]) -> None:
        """The gems that an earlier run collected are pale and see-through."""
        if found == self._found:
            return
        for node in self._gems:
            node.remove_node()
        self._found, self._gems, self._surveyed = found, [], None
        skin = _faceted([(0.0, -0.42), (0.36, 0.08), (0.22, 0.3), (0.0, 0.3)], 6)
        for number, gem in enumerate(self._level.collectibles):
            if number in found:
                batch = Batch()
                rows = batch.add(skin, flat_paint(FOUND))
                facets = 0.5 + 0.5 * rows["normal"] @ (0.6, 0.0, 0.8)  # The see-through shader has no lighting.
                rows["color"] = as_bytes(
                    np.c_[np.outer(0.55 + 0.45 * facets, FOUND) + 0.25 * facets[:, None], 0.7 + 0 * facets]
                )
                self._gems.append(batch.attach_to(self._clear))
                self._gems[-1].set_pos(*gem.position)
            else:
                self._gems.append(self._gem(skin, SECRET if gem.secret else GOLD, gem.position))

    def _gem(self, skin: Skin, color: Color, position: Vec) -> Node:
        """Its facets shine by themselves, inside a dark outline, so that it stands out from sand and sky alike."""
        batch = Batch()
        rows = batch.add(skin, flat_paint(color, 1.0))
        light = (rows["normal"] @ (0.75, 0.0, 0.65))[:, None]
        rows["color"][:, :3] = rows["top_color"][:, :3] = as_bytes(color ** (1 - 0.7 * light))
        batch.add(mesh_skin(1.14 * skin.points[:, ::-1]), flat_paint(lerp(color, INK, 0.7), 1.0))
        node = batch.attach_to(self._solid)
        node.set_pos(*position)
        return node

    def _tube(self, position: Vec, radius: float, height: float, color: Color) -> Node:
        """Light that fades toward its ends."""
        batch = Batch()
        rows = batch.add(lathe([(radius, 0.0), (radius, 0.04 * height), (radius, height)], 16), flat_paint(color))
        rows["color"][:, 3] = as_bytes(np.interp(rows["vertex"][:, 2] / height, (0, 0.04, 1), (0, 0.45, 0)))
        node = batch.attach_to(self._clear)
        node.set_pos(*position)
        node.set_two_sided(True)
        return node

    def _add_portal(self, gate: Gate) -> None:
        batch = Batch()
        points = np.stack([2.6 * (QUAD[..., 0] - 0.5), 0 * QUAD[..., 0], 3.6 * QUAD[..., 1]], -1)
        batch.add(
            mesh_skin(points)._replace(uvs=QUAD), flat_paint(gate.color), Pose.at(gate.position, (gate.heading, 0, 0))
        )
        node = batch.attach_to(self._solid)
        node.set_shader(self._portal_shader)
        node.set_two_sided(True)
        node.hide(SUN)

    def write(self, fill_in: Callable[[str], str], courses: Mapping[Gate, Course]) -> None:
        """Letter the signs and the gates, with the controls and the records as they are now."""
        for _, node in self._written:
            node.remove_node()
        signs: dict[str, list[tuple[Sign, bool]]] = defaultdict(list)
        for sign in self._level.signs:
            signs[sign.until].append((sign._replace(text=fill_in(sign.text)), False))
        for gate in self._level.gates:
            title, record = courses[gate][:2]
            fitting = min(0.42, 10 / len(record))  # A long caption mustn't run into the next gate's.
            for text, size, height, heavy in ((title, 0.72, 5.25, True), (record, fitting, 4.56, False)):
                place = add(gate.position, (0.0, 0.0, height))
                signs[""].append((Sign(place, gate.heading, text, size, post=False), heavy))
        self._written = []
        for until, group in signs.items():
            boards, words = Batch(), self._clear.attach_new_node("words")
            words.set_shader(self._words_shader)
            words.set_shader_input("visible", (1e-6, _SEEN_WITHIN))
            for sign, heavy in group:
                _add_sign(boards, words, sign, heavy=heavy)
            words.flatten_strong()
            self._written += [(until, boards.attach_to(self._solid)), (until, words)]
        self.trophies.show_courses(courses)

    def follow_switches(self, on: Collection[str]) -> None:
        """Take down the signs that stand only until a switch is on."""
        for until, node in self._written:
            if until:
                (node.hide if until in on else node.show)()

    def update(self, clock: float, dt: float, eye: Vec, progress: Progress, locked: bool, cheer: Cheer | None) -> None:
        level = self._level
        if (key := (clock // _SURVEY_INTERVAL, progress.collected)) != self._surveyed or dt == 0:
            self._surveyed = key if dt else None
            self._survey(eye, progress.collected, everything=dt == 0)
        for number in self._near_gems:
            x, y, z = level.collectibles[number].position
            self._gems[number].set_pos_hpr(x, y, z + 0.09 * sin(2.4 * clock + number), 100 * clock % 360, 0, 0)
        for number in self._near_flags:
            node, spot, before = self._flags[number], level.checkpoints[number], self._raised[number]
            up = self._raised[number] = clamp(before + (3 * dt or 1) * (1 if number in progress.visited else -1))
            node.set_h(spot.heading + _ASKEW + (5 + 14 * up) * sin(4.2 * clock + number))
            if up != before or dt == 0:
                node.set_z(spot.position[2] + 1.0 + (_POLE - 1.05) * up * (2 - up))
                node.set_color_scale(*lerp(WHITE, BANNER, up), 1)
        rise = 1.4 * clock % 1
        for node, pad in zip(self._rings, self._pads, strict=True):
            node.set_z(pad.position[2] + 1.1 * rise)
            node.set_alpha_scale(min(1.0, 8 * rise) * (1 - rise))
        self.trophies.update(clock, eye, locked=locked, taken=progress.finished, cheer=cheer)
        (self._beam.show if level.goal and not progress.finished else self._beam.hide)()
        if level.goal:
            waiting = (
                flag_place(spot) for n, spot in enumerate(level.checkpoints) if locked and n not in progress.visited
            )
            self._beam.set_pos(*next(waiting, add(level.goal.position, (0.0, 0.0, 0.6))))

    def _survey(self, eye: Vec, collected: Collection[int], *, everything: bool) -> None:
        """Find the gems and the flags that are near enough to be seen to move."""
        level, reach = self._level, inf if everything else _ANIMATED_WITHIN
        gems = []
        for number, (node, gem) in enumerate(zip(self._gems, level.collectibles, strict=True)):
            (node.hide if number in collected else node.show)()
            if number not in collected and (away := level.distance(gem.position, eye)) < reach:
                gems.append((away, number))
        self._near_gems, (away, nearest) = [number for _, number in gems], min(gems, default=(inf, 0))
        noticed = away < _GEM_NOTICED_WITHIN
        self.nearest_gem = level.nearest_copy(level.collectibles[nearest].position, eye) if noticed else None
        self._near_flags = [n for n, spot in enumerate(level.checkpoints) if level.distance(spot.position, eye) < reach]


def _add_sign(boards: Batch, words: Node, sign: Sign, *, heavy: bool = False) -> None:
    text = lettering(sign.text, font(56, heavy=heavy, scaled=True), INK, "center", 22)
    rows, size = max(1, text.get_num_rows()), sign.size
    width, height = (text.get_width() + 1.1) * size, (1.2 * rows + (0.6 if sign.post else 0.1)) * size
    foot = 0.95 if sign.post else 0.0
    frame = Pose.at(sign.position, (sign.heading, 0.0, 0.0))
    middle = frame.moved((0.0, 0.0, foot + height / 2))
    boards.add(skin_of(Box((width, 0.1, height))), flat_paint(_PAPER, 1.0), middle)
    if sign.post:  # The frame, the post, and two battens across the back.
        wood = [(Box((width + 0.12, 0.08, height + 0.12)), _FRAME, (0.0, 0.04, 0.0))]
        wood += [(Box((0.12, 0.1, foot + height + 0.3)), _WOOD, (0.0, 0.11, -foot / 2 - 0.15))]
        wood += [(Box((0.9 * width, 0.04, 0.1)), _WOOD, (0.0, 0.1, k * height)) for k in (-0.28, 0.28)]
        for box, color, offset in wood:
            boards.add(skin_of(box), flat_paint(color, 0.4), middle.moved(frame.rotate(offset)))
    node = words.attach_new_node(text.generate())
    node.set_pos_hpr_scale(
        *middle.apply((0.0, -0.075, (0.6 * rows - 0.9) * size)), sign.heading, 0, 0, size, size, size
    )

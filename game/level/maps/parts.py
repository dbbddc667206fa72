"""Making a level's parts of a map's brushes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from controller import Mesh, Pose, Shape
from controller.vec import ZERO, Vec, add, vec

from ..arrays import Array, box_round
from ..finish import MATERIALS, SCENERY, Finish
from ..model import Part
from ..models.tool_textures import LIQUIDS
from ..motion import Motion
from ..source import Source
from .burying import unburied
from .dressing import Dressing, FaceUses
from .plan import Plan
from .polygons import Flags, Polygons, equal_rows
from .rays import Rays
from .syntax import Indices, Map


class Body(NamedTuple):
    """What some brushes are. Those that agree in all of this are joined, since one mesh is quicker to search."""

    finish: Finish
    motion: Motion | None
    shift: Vec  # in metres, from where it was built
    own: Source | None  # the entity, where it acts by itself

    @property
    def frame(self) -> object:
        """Brushes bury each other only where this is the same, since others may come apart. It is None at rest."""
        return self.own if self.motion or self.finish.crumble or self.shift != ZERO else None


class Builder:
    def __init__(self, map: Map, plan: Plan, uses: FaceUses, bodies: dict[Body, list[int]]) -> None:
        """`bodies` has the brushes of each."""
        self._map, self._plan, self._brushes, self._bodies = map, plan, plan.brushes, list(bodies)
        self.sealed = False
        """Whether `parts` has found that no place leads to the map's outside."""
        self._body_of = np.full(len(map.brushes), -1)
        for number, brushes in enumerate(bodies.values()):
            self._body_of[brushes] = number
        visible = self._of_bodies([body.finish.visible for body in bodies]) > 0
        self._dressing = Dressing(map, plan, uses, visible[self._brushes.of_face])

    def _of_bodies(self, values: list[bool] | list[int]) -> Indices:
        """A value for each body, as one for each brush. A brush that is in none gets 0."""
        return np.array([*values, 0], np.intp).take(self._body_of)

    def _brushes_with(self, faces: Flags) -> Flags:
        return np.asarray(np.bincount(self._brushes.of_face, faces, len(self._body_of)) > 0)

    def parts(self, places: list[Array] | None) -> list[Part]:
        """`places` are all that the player starts from or is meant to reach. With None, any place may be."""
        zone = self._of_bodies([body.finish.is_zone for body in self._bodies]) > 0
        # A liquid with a texture wears that. Any other zone has the look of its kind.
        dressed = zone & np.isin(self._plan.tools, LIQUIDS) & self._brushes_with(self._dressing.pictured)
        drawn, solid = (
            dict(self._groups(pieces)) for pieces in self._cut((self._body_of >= 0) & (dressed | ~zone), places)
        )
        parts = []
        for group in sorted({*drawn, *solid}):
            with suppress(ValueError):  # None of its triangles has any area.
                parts.append(self._part(*group, drawn.get(group), solid.get(group)))
        return parts + [self._zone(brush, dressed=dressed[brush]) for brush in np.flatnonzero(zone).tolist()]

    def _cut(self, which: Flags, places: list[Array] | None) -> tuple[Polygons, Polygons]:
        """The pieces of these brushes' faces that are drawn, and those that are solid."""
        brushes, scene, tools = self._brushes, self._plan.scene, self._plan.tools
        collides = self._of_bodies([body.finish.collide for body in self._bodies]) > 0
        seen = self._brushes_with(self._dressing.drawn)
        opaque = collides & seen & ~self._brushes_with(self._dressing.clear)
        numbers: dict[object, int] = {None: 0}
        frames = self._of_bodies([numbers.setdefault(body.frame, len(numbers)) for body in self._bodies])
        ranks = np.arange(len(which)) + len(which) * (2 * opaque + seen)  # Of two alike, the later in the file wins.
        a, b = brushes.touching(np.flatnonzero(which))
        a, b = (side[frames[a] == frames[b]] for side in (a, b))

        # What is opaque hides anything. Two brushes of water, or of glass, hide only each other.
        hides = opaque[b] | (~opaque[a] & (tools[a] == tools[b]) & (self._body_of[a] == self._body_of[b]))
        polygons = brushes.polygons.taken(brushes.polygons_of(np.flatnonzero(which)))
        pieces = unburied(polygons, brushes, (a[hides], b[hides]), ranks, scene)
        if places:
            walls = np.flatnonzero((opaque & (frames == 0))[brushes.of_face[pieces.faces]])
            kept = np.ones(len(pieces), bool)
            kept[walls] = ~Rays(pieces.taken(walls), brushes.normals).outside(places)
            pieces, self.sealed = pieces.taken(kept), not kept.all()
        # What is behind glass or under clip is drawn, but can't be touched.
        blocks, solid = collides[b] & ~hides, pieces.taken(collides[brushes.of_face[pieces.faces]])
        drawn = pieces.taken(self._dressing.drawn[pieces.faces])
        return drawn, unburied(solid, brushes, (a[blocks], b[blocks]), ranks, scene)

    def _groups(self, polygons: Polygons) -> Iterator[tuple[tuple[int, int], Polygons]]:
        """The polygons of each part, by its body and its material."""
        keys = np.column_stack([self._body_of[self._brushes.of_face], self._dressing.stuffs])[polygons.faces]
        for rows in equal_rows(keys):
            yield tuple(keys[rows[0]].tolist()), polygons.taken(rows)

    def _zone(self, brush: int, *, dressed: bool) -> Part:
        body, (shape, middle) = self._bodies[self._body_of[brush]], self._brushes.shape_of(brush, self._plan.metres)
        finish, source = body.finish._replace(visible=False) if dressed else body.finish, self._map.brushes[brush]
        return Part(shape, Pose(add(middle, body.shift)), finish, body.motion, key=source.name, source=source)

    def _part(self, number: int, stuff: int, drawn: Polygons | None, solid: Polygons | None) -> Part:
        body, polygons = self._bodies[number], solid or drawn
        assert polygons
        finish = body.finish if solid else SCENERY if body.finish.is_zone else body.finish.under(SCENERY)
        finish = finish._replace(visible=bool(drawn), material=finish.material or ("", *MATERIALS)[stuff])
        shape, origin = self._shape(polygons, centred=body.own is not None)
        plain, name = finish.color != Finish().color, body.own.name if body.own else ""
        return Part(
            shape,
            Pose(add(origin, body.shift)),
            finish,
            body.motion,
            name,
            key=name,
            source=body.own or self._map.brushes[self._brushes.of_face[polygons.faces[0]]],
            surfaces=tuple(self._dressing.surfaces(drawn, origin, plain=plain)) if drawn else (),
            collision_only=body.finish.visible,
            filled=bool(solid),
        )

    def _shape(self, polygons: Polygons, *, centred: bool) -> tuple[Shape, Vec]:
        """A part that is searched by its bounds needs its origin in its middle. One whole brush is a convex shape."""
        brush, *others = np.unique(self._brushes.of_face[polygons.faces]).tolist()
        if centred and not others and len(np.unique(polygons.faces)) == self._brushes.sizes[brush]:
            return self._brushes.shape_of(brush, self._plan.metres)
        triangles = polygons.triangles()[0] * self._plan.metres
        origin = vec(np.mean(box_round(triangles), 0)) if centred else ZERO
        return Mesh(triangles - origin), origin

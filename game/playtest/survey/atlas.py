"""The atlas: every patch of a level, the links between them, and the groups that the search reasons about.

A site is a few linked patches, about three cells across. A zone is all that is linked and has the same effect on the
player: the patches at a checkpoint, say, are a zone of their own. An island is all that is linked.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from controller.vec import Vec, Z, along, vec

from ...level.volumes import contains
from ...sim.simulation import Simulation
from ..context import Context
from .arrays import Array, PointGrid, components, folded, labels_of, norms, ranks_in
from .frames import STATIC
from .patches import AIR, FLOOR, POINT, Patches

MEMBERS = 12  # This many patches of a site are looked at as a move's start or target.
SURROUNDED = 8  # A patch with fewer links than this lies at a rim.

_SITE_CELLS = 3
_TOUCH_MARGIN = 0.12  # A patch this far inside a trigger's reach is sure to set it off.
_PAD_MARGIN = 0.45  # A walk between two patches that are this far off a pad stays off it.


class Effect(NamedTuple):
    """What being in a zone does."""

    touches: tuple[int, ...] = ()  # checkpoints, gates and the goal
    throws: int = 0
    out_of_bounds: bool = False


class Door(NamedTuple):
    """A link that a moving solid blocks, unless some switches are thrown just so."""

    a: int
    b: int
    switches: int
    thrown: int


@dataclass
class Sites:
    patch: Array  # the one nearest to its middle
    members: Array  # MEMBERS patches, those at a rim first, and repeated where there are fewer
    radius: Array
    low: Array  # how far its patches lie below that one
    high: Array
    at_rim: Array
    area: Array
    zone: Array
    island: Array


class Atlas:
    def __init__(self, context: Context, patches: Patches, links: Array, low: Array, doors: list[Door]) -> None:
        """`links` has two patches in each row, and `low` says which links are for a crouching body."""
        self.context, self.patches, self.doors = context, patches, doors
        self.surveyed = len(patches)
        self.touching = self._patches_at_markers()
        """For each marker, the patches from which it is touched, the surest first."""
        self.marker_at = np.full(len(patches), -1)
        """For each POINT patch, its marker."""
        self._turn_pads_into_points()
        open_links = (patches.kind[links] != POINT).all(1)
        self.links, self.low = links[open_links], low[open_links]
        self._add_points()
        self.effects: list[Effect] = []
        self._effect = self._find_effects()
        blocks = np.floor(self.patches.centre / (_SITE_CELLS * self.patches.size[:, None]))
        blocks[self.patches.kind == FLOOR, 2] = 0
        self.site = self._joined(labels_of(*blocks.T, self._effect, self.patches.size))
        self._regroup()
        self._grids = [
            (size, rows, PointGrid(self.patches.position[rows], size))
            for size in np.unique(self.patches.size).tolist()
            for rows in [np.flatnonzero(self.patches.size == size)]
        ]
        self._indexed = len(self.patches)

    def _patches_at_markers(self) -> list[Array]:
        patches, body, period = self.patches, self.context.feel.body, self.context.level.wrap
        static = np.flatnonzero(patches.frame == STATIC)
        centres = folded(np.array([marker.centre for marker in self.context.markers]).reshape(-1, 3), period)
        grid, found = PointGrid(patches.position[static], 4.0), []
        for marker, centre in zip(self.context.markers, centres, strict=True):
            rows = static if any(period) else static[grid.near(centre[None], marker.radius + body.radius + 1)[1]]
            x, y, z = folded(centre - patches.position[rows], period).T
            top = np.where(patches.low[rows], self.context.scenery().crouched_head, body.height) - body.radius
            if marker.kind == "pad":
                outside = np.where(abs(z) < 0.4, np.hypot(x, y) - marker.radius - _PAD_MARGIN, 1.0)
            else:
                apart = np.hypot(np.hypot(x, y), np.maximum(0, np.maximum(body.radius - z, z - top)))
                outside = apart - marker.radius - body.radius + _TOUCH_MARGIN + 99 * (marker.kind == "updraft")
            found.append(rows[np.argsort(outside, kind="stable")][: (outside < 0).sum()])
        return found

    def _turn_pads_into_points(self) -> None:
        """Nobody can stand on a pad, though its floor counts as reached with it."""
        for number, marker in enumerate(self.context.markers):
            if marker.kind == "pad":
                rows, self.touching[number] = self.touching[number], self.touching[number][:0]
                self.patches.kind[rows], self.marker_at[rows] = POINT, number

    def _add_points(self) -> None:
        """A point to aim at for each marker, and a start in the air for the spawn and each checkpoint."""
        context, level = self.context, self.context.level
        middle = context.feel.body.height / 2
        aims = [along(marker.centre, Z, 0.0 if marker.kind == "pad" else -middle) for marker in context.markers]
        starts = [spot.position for spot in (level.spawn, *level.checkpoints)]
        first = len(self.patches)
        self.points = first + np.arange(len(aims))
        """The patch that stands for each marker."""
        self.homes = first + len(aims) + np.arange(len(starts))
        """Where the body appears: at the spawn, and then at each checkpoint."""
        points = folded(np.array([*aims, *starts]), level.wrap)
        added = [Patches.at(points[: len(aims)], POINT), Patches.at(points[len(aims) :], AIR)]
        self.patches = Patches.joined([self.patches, *added])
        self.marker_at = np.concatenate([self.marker_at, np.arange(len(aims)), np.full(len(starts), -1)])

    def _find_effects(self) -> Array:
        context, level, patches = self.context, self.context.level, self.patches
        effects: dict[int, Effect] = defaultdict(Effect)
        for number, marker in enumerate(context.markers):
            for row in self.touching[number].tolist() if marker.kind != "collect" else ():
                effects[row] = effects[row]._replace(touches=(*effects[row].touches, number))
        for part in level.parts:
            if part.finish.switch and part in context.frames.of_part:
                rows = np.flatnonzero((patches.frame == context.frames.of_part[part]) & (patches.kind == FLOOR))
                near = norms(patches.position[rows] - part.pose.origin) <= np.linalg.norm(part.shape.extent) + 0.1
                for row in rows[near].tolist():
                    under = part.pose.unapply(along(vec(patches.position[row]), Z, -0.015))
                    if (level.parts[patches.part[row]] is part and not patches.area[row]) or contains(
                        part.shape, under
                    ):
                        effects[row] = effects[row]._replace(throws=context.frames.bits([part.finish.switch]))
        if level.play_area.parts:
            for row in np.flatnonzero((patches.frame == STATIC) & (patches.kind < AIR)).tolist():
                if not is_in_bounds(context.sim, vec(patches.position[row].tolist())):
                    effects[row] = effects[row]._replace(out_of_bounds=True)
        numbers = {effect: number for number, effect in enumerate(dict.fromkeys([Effect(), *effects.values()]))}
        self.effects = list(numbers)
        found = np.zeros(len(patches), np.int64)
        found[list(effects)] = [numbers[effect] for effect in effects.values()]
        return found

    def _joined(self, labels: Array) -> Array:
        """The components of the links whose ends have the same label."""
        a, b = self.links[labels[self.links[:, 0]] == labels[self.links[:, 1]]].T
        return components(len(self.patches), a, b)

    def _regroup(self) -> None:
        self.zone, self.island = self._joined(self._effect), self._joined(np.zeros(len(self.patches)))
        self.zone_count = int(self.zone.max()) + 1
        self.zone_effects = [
            self.effects[number] for number in self._effect[np.unique(self.zone, return_index=True)[1]]
        ]
        self.degree = np.bincount(self.links.ravel(), minlength=len(self.patches))
        self.sites = self._describe(np.arange(len(self.patches)), self.site)

    def _describe(self, rows: Array, site: Array) -> Sites:
        """`site` has a number from 0 for each of the rows."""
        points, counts = self.patches.position[rows], np.bincount(site)
        means = np.stack([np.bincount(site, points[:, axis]) for axis in range(3)], 1) / counts[:, None]
        central = np.flatnonzero(ranks_in(site, -norms(points - means[site])) == 0)
        central = central[np.argsort(site[central])]
        offsets, at_rim = points - points[central][site], self.degree[rows] < SURROUNDED
        ranks = ranks_in(site, at_rim + 0.01 * norms(offsets))
        members = np.repeat(rows[central][:, None], MEMBERS, 1)
        members[site[ranks < MEMBERS], ranks[ranks < MEMBERS]] = rows[ranks < MEMBERS]
        extremes = np.zeros((3, len(counts)))
        for extreme, values in zip(extremes, (norms(offsets[:, :2]), -offsets[:, 2], offsets[:, 2]), strict=True):
            np.maximum.at(extreme, site, values)
        patch, area = rows[central], np.bincount(site, self.patches.area[rows])
        radius, low, high = extremes
        rim = np.bincount(site, at_rim) > 0
        return Sites(patch, members, radius, low, high, rim, area, self.zone[patch], self.island[patch])

    def add(self, patches: Patches) -> Array:
        """Add places that the survey missed, such as a wedge between two slopes. Returns their rows."""
        count = np.arange(len(patches))
        rows = len(self.patches) + count
        self.patches = Patches.joined([self.patches, patches])
        self.site = np.concatenate([self.site, len(self.sites.patch) + count])
        self.zone = np.concatenate([self.zone, self.zone_count + count])
        self.island = np.concatenate([self.island, self.island.max() + 1 + count])
        self.degree, self._effect = (np.concatenate([old, 0 * count]) for old in (self.degree, self._effect))
        self.marker_at = np.concatenate([self.marker_at, 0 * count - 1])
        self.zone_count += len(count)
        self.zone_effects += [Effect()] * len(count)
        more = self._describe(rows, count)
        self.sites = Sites(*(np.concatenate([getattr(s, f.name) for s in (self.sites, more)]) for f in fields(Sites)))
        return rows

    def cut_links(self, cut: Array) -> None:
        """Take away links that play has disproved. Sites keep their numbers, and what is cut off one gets a new one."""
        self.links, self.low = self.links[~cut], self.low[~cut]
        pieces = self._joined(self.site)
        first = np.unique(pieces, return_index=True)[1]
        keeps = ranks_in(self.site[first], -first) == 0
        self.site = np.where(keeps, self.site[first], len(self.sites.patch) + np.cumsum(~keeps) - 1)[pieces]
        self._regroup()

    def nearby(self, points: Array, frames: Array, kinds: Array) -> list[list[int]]:
        """For each point, the few nearest patches of the same frame and kind."""
        patches = self.patches
        added = np.arange(self._indexed, len(patches))
        askers, rows = [], []
        for size, members, grid in [*self._grids, (1.0, added, PointGrid(patches.position[added], 2.0))]:
            asker, found = grid.near(points, 1.3 * size)
            askers.append(asker)
            rows.append(members[found])
        asker, row = np.concatenate(askers), np.concatenate(rows)
        offsets = patches.position[row] - points[asker]
        fits = (patches.frame[row] == frames[asker]) & (patches.kind[row] == kinds[asker])
        fits &= abs(offsets[:, 2]) <= 1.3 * patches.size[row]
        asker, row, distance = asker[fits], row[fits], norms(offsets[fits])
        lists: list[list[int]] = [[] for _ in points]
        for index in np.argsort(distance, kind="stable").tolist():
            lists[asker[index]].append(int(row[index]))
        return [found[:4] for found in lists]

    def world_positions(self, rows: Array, time: float = 0.0, thrown: int = 0) -> Array:
        points, frames = self.patches.position[rows].copy(), self.patches.frame[rows]
        for frame in np.unique(frames[frames != STATIC]).tolist():
            pose = self.context.frames.pose(frame, time, thrown)
            points[frames == frame] = points[frames == frame] @ np.array(pose[1:]) + pose.origin
        return folded(points, self.context.level.wrap)


def is_in_bounds(sim: Simulation, feet: Vec) -> bool:
    """Feet on a floor that is flush with the bounds' underside are inside."""
    return sim.level.in_bounds(along(feet, Z, 0.02), sim.world.time, sim.thrown)

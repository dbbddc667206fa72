"""Candidates: the pairs of sites between which the flight's arithmetic says that some move might work.

Pairing is optimistic. A candidate is made exact only once it is wanted: see `aiming.py`.
"""

from __future__ import annotations

from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from controller.vec import ZERO, Vec

from ..survey.arrays import Array, PointGrid, folded, labels_of, norms, ranks_in, shifts_of
from ..survey.atlas import Atlas
from ..survey.frames import STATIC, settings_of
from ..survey.patches import AIR, FLOOR, POINT, WALL
from .reach_table import OUT_OF_REACH, ReachTable
from .walking import walking_distances

ROUGH, CLEAR, BLOCKED, CLOSED = range(4)
"""A candidate is not yet aimed; has an open line of flight; has none; or has worked, or can't."""

FLIGHT_LAG = 0.6  # A moving target is taken where it will be this many seconds after setting off.

_TIME_STEP = 0.25
_MOST_TIMES = 240
_LONGEST_HORIZON = 120.0
_WIDEST_SITE = 3.0  # A larger site, of a plain, counts as this wide.
_SOURCES_AT_ONCE = 400
_NEAREST_OF_AN_ISLAND = 4  # targets that each source keeps; and sources that each target keeps
_LONG_DROPS = 10  # that each source keeps
_TIMES_APART = 1e6  # Placements of different times are put this far apart, so that they don't pair.
_COLUMNS: dict[str, tuple[type, tuple[int, ...]]] = {
    "a": (np.int64, ()),  # the sites
    "b": (np.int64, ()),
    "switches": (np.int64, ()),  # that it depends on
    "thrown": (np.int64, ()),  # how those are
    "pair": (np.int64, ()),  # shared by the candidates between the same two islands
    "offset": (np.float64, (3,)),  # in the world, from the start to the target
    "spare": (np.float64, ()),
    "ease": (np.float64, ()),
    "status": (np.int8, ()),
    "tries": (np.int64, ()),
    "source": (np.int64, ()),  # From here on, they are set by aiming. The patches.
    "target": (np.int64, ()),
    "time": (np.float64, ()),
    "wait": (np.float64, ()),  # the mean time until moving solids are placed for it
    "take_off": (np.float64, (3,)),  # each in its own frame
    "lip": (np.float64, (3,)),
    "gap": (np.float64, ()),
    "rise": (np.float64, ()),
}


class Placements(NamedTuple):
    """Sites in the world. One that moves has a row for each of several times."""

    site: Array
    position: Array
    time: Array  # its number, or -1 for a site at rest
    first_cycle: Array
    switches: Array
    thrown: Array

    def only(self, rows: Array) -> Placements:
        return Placements(*(column[rows] for column in self))


class Boosts(NamedTuple):
    """For each site, what helps a move from it or to it."""

    speed: Array  # added to the body's: a belt, a platform, a wind
    lift: Array  # added to the height of a jump from it
    grasp: Array  # how far short of it a move may end
    stretch: Array  # and how far below it


class Candidates:
    a: Array
    b: Array
    switches: Array
    thrown: Array
    pair: Array
    offset: Array
    spare: Array
    ease: Array
    status: Array
    tries: Array
    source: Array
    target: Array
    time: Array
    wait: Array
    take_off: Array
    lip: Array
    gap: Array
    rise: Array

    def __init__(self, atlas: Atlas) -> None:
        self.atlas, self.context, self.table = atlas, atlas.context, ReachTable(atlas.context.feel)
        self._store: dict[str, Array] = {name: np.zeros((0, *shape), kind) for name, (kind, shape) in _COLUMNS.items()}
        self._count = 0
        self._pairs: dict[tuple[int, ...], int] = {}
        self.pair_sizes = np.zeros(0, np.int64)
        self.pair_tries = np.zeros(0, np.int64)
        self._append({})
        frames = self.context.frames
        longest = max(frames.cycle(number, frame.switches) for number, frame in enumerate(frames.all))
        horizon = min(_LONGEST_HORIZON, 2 * longest)
        self.times: Array = np.linspace(0, horizon, min(_MOST_TIMES, 1 + round(horizon / _TIME_STEP)))
        self._poses: dict[tuple[int, int, float], Array] = {}
        self.boosts = self._find_boosts(np.arange(len(atlas.sites.patch)))
        self._switched = self._switched_boxes()
        self.extend(np.arange(len(atlas.sites.patch)), afresh=True)

    def __len__(self) -> int:
        return self._count

    def poses(self, frame: int, thrown: int, lag: float = 0.0) -> Array:
        """A frame's origin and axes at each of the times, or just once if it is at rest."""
        frames = self.context.frames
        key = (frame, thrown & frames.all[frame].switches, lag)
        if key not in self._poses:
            times = (self.times + lag).tolist() if frames.cycle(frame, thrown) else [0.0]
            self._poses[key] = np.array([frames.pose(frame, time, thrown) for time in times])
        return self._poses[key]

    def extend(self, sources: Array, *, afresh: bool = False) -> None:
        """Add the candidates from some sites. `afresh` takes in a change of the atlas's links."""
        sites = self.atlas.sites
        if (known := len(self.boosts.speed)) < len(sites.patch):
            more = self._find_boosts(np.arange(known, len(sites.patch)))
            self.boosts = Boosts(*map(np.concatenate, zip(self.boosts, more, strict=True)))
        if afresh:
            self._index_targets()
        starts = self._placed(sources[self.atlas.patches.kind[sites.patch[sources]] != POINT], 0.0)
        starts = starts.only(np.argsort(starts.site, kind="stable"))
        cuts = np.searchsorted(starts.site, starts.site[::_SOURCES_AT_ONCE])
        lots = [self._pair_up(starts.only(rows)) for rows in np.split(np.arange(len(starts.site)), np.unique(cuts)[1:])]
        self._append(self._by_switches({name: np.concatenate([lot[name] for lot in lots]) for name in lots[0]}))

    def _index_targets(self) -> None:
        atlas, period = self.atlas, self.context.level.wrap
        patch = atlas.sites.patch
        is_pad_floor = (atlas.patches.kind[patch] == POINT) & (patch < atlas.surveyed)
        targets = self._placed(np.flatnonzero((atlas.patches.kind[patch] != AIR) & ~is_pad_floor), FLIGHT_LAG)
        shifts = shifts_of(period, ((0, -1, 1), (0, -1, 1), (0, -1, -2, 1)))
        targets = targets.only(np.repeat(np.arange(len(targets.site)), len(shifts)))
        targets.position[:] += np.tile(shifts, (len(targets.site) // len(shifts), 1))
        self._lowest = targets.position[:, 2].min(initial=0.0)
        self._at_rest, self._moving = targets.only(targets.time < 0), targets.only(targets.time >= 0)
        self._swept = targets.only(targets.first_cycle)
        self._grids = [PointGrid(points, 6.0) for points in (self._at_rest.position, self._swept.position)]
        self._grids.append(PointGrid(_apart_in_time(self._moving), 6.0))
        self._landmarks = walking_distances(atlas)

    def _placed(self, sites: Array, lag: float) -> Placements:
        patches, patch = self.atlas.patches, self.atlas.sites.patch[sites]
        lots = []
        for frame in np.unique([STATIC, *patches.frame[patch]]).tolist():
            own, switches = patches.frame[patch] == frame, self.context.frames.all[frame].switches
            for thrown in settings_of(switches):
                poses = self.poses(frame, thrown, lag)
                points = (patches.position[patch[own]] @ poses[:, 1:] + poses[:, :1]).reshape(-1, 3)
                times = np.repeat(np.arange(len(poses)) if len(poses) > 1 else [-1], own.sum())
                first = self.times[np.maximum(times, 0)] <= self.context.frames.cycle(frame, thrown)
                flags = (np.full(len(times), value) for value in (switches, thrown))
                lots.append(
                    (np.tile(sites[own], len(poses)), folded(points, self.context.level.wrap), times, first, *flags)
                )
        return Placements(*map(np.concatenate, zip(*lots, strict=True)))

    def _find_boosts(self, sites: Array) -> Boosts:
        atlas, level, feel, flight = self.atlas, self.context.level, self.context.feel, self.table.flight
        patches, patch = atlas.patches, atlas.sites.patch[sites]
        kind, points = patches.kind[patch], patches.position[patch]
        speed = np.array([*(np.linalg.norm(part.finish.belt) for part in level.parts), 0.0])[patches.part[patch]]
        steepest = np.sqrt(np.maximum(0, 1 - patches.normal[atlas.sites.members[sites], 2] ** 2)).max(1)
        upward = np.where(kind == FLOOR, np.maximum(0, self.table.speed * steepest - flight.take_off_speed / 2), 0.0)
        for frame in np.unique(patches.frame[patch]).tolist():
            own, poses = patches.frame[patch] == frame, self.poses(frame, -1)
            if len(poses) > 1:
                velocity = np.diff(points[own] @ poses[:, 1:] + poses[:, :1], axis=0) / self.times[1]
                speed[own] += feel.platform.keep_velocity * norms(velocity[..., :2]).max(0)
                upward[own] += feel.platform.keep_velocity * velocity[..., 2].max(0).clip(0)
        lift = ((flight.take_off_speed + upward) ** 2 - flight.take_off_speed**2) / (2 * flight.rise_gravity)
        for part in level.parts:
            if part.finish.wind != ZERO:
                (low, high), wind = np.array(part.bounds), np.array(part.pose.rotate(part.finish.wind))
                near = (abs(folded(points - (low + high) / 2, level.wrap)) <= (high - low) / 2 + 6).all(1)
                rises = max(0.0, wind[2]) / flight.rise_gravity
                speed[near] += np.hypot(*wind[:2]) * flight.duration + self.table.speed * min(3.0, 2 * rises)
                lift[near] += min(rises * (high - low)[2], feel.jump.height * rises / max(0.2, 1 - rises))
        radii = np.array([*(marker.radius for marker in self.context.markers), 0.0])[atlas.marker_at[patch]]
        is_pad = np.array([*(marker.kind == "pad" for marker in self.context.markers), False])[atlas.marker_at[patch]]
        grasp = np.select([kind == WALL, kind == POINT], [feel.climb.reach + 0.3, radii + feel.body.radius])
        stretch = np.select([kind == WALL, is_pad, kind == POINT], [0.6, 0.25, radii + feel.body.height / 2])
        return Boosts(speed, lift, grasp, stretch)

    def spare_of(self, a: Array, b: Array, offset: Array, gap: Array, rise: Array) -> Array:
        """The metres that the best technique has to spare from the sites `a` to the sites `b`."""
        table, boosts, feel = self.table, self.boosts, self.context.feel
        patches, patch = self.atlas.patches, self.atlas.sites.patch[a]
        kind, rise = patches.kind[patch], rise - boosts.lift[a] - boosts.stretch[b]
        mantle = feel.climb.center_height + 1.5 * feel.body.radius + patches.size[patch]
        rise = np.where((kind == WALL) & (gap < 1.5) & (rise < mantle), np.minimum(rise, 0), rise)
        speed = np.where(kind == WALL, max(feel.move.speed, feel.climb.jump_speed), table.speed) + boosts.speed[a]
        spare = np.where(rise <= table.highest + 0.03, table.reach(rise) * speed / table.speed - gap, OUT_OF_REACH)
        if (flying := kind == AIR).any():
            lowered = np.concatenate([offset[flying, :2], rise[flying, None]], 1)
            nearer = norms(lowered[:, :2]) - gap[flying]
            spare[flying] = table.spare_in_flight(patches.normal[patch[flying]], lowered) + nearer
        return np.asarray(spare + boosts.grasp[b])

    def _pair_up(self, starts: Placements) -> dict[str, Array]:
        """The candidates from some placements."""
        sites, table, patches = self.atlas.sites, self.table, self.atlas.patches
        patch, depth = sites.patch[starts.site], np.minimum(0, self._lowest - starts.position[:, 2])
        speed = 1 + self.boosts.speed[starts.site] / table.speed
        radius = table.reach(np.where(sites.at_rim[starts.site], depth, 0.0)) * speed
        flying, velocity = patches.kind[patch] == AIR, patches.normal[patch]
        flown = table.seconds(velocity[:, 2], depth) * np.maximum(norms(velocity[:, :2]), self.context.feel.move.speed)
        radius = np.where(flying, flown, radius) + 2 * _WIDEST_SITE
        if any(self.context.level.wrap[:2]):
            radius = np.minimum(radius, max(20.0, 0.75 * max(self.context.level.wrap[:2])))
        moving = starts.time >= 0
        searches = (
            (~moving, starts.position, self._swept, self._grids[1]),
            (moving & starts.first_cycle, starts.position, self._at_rest, self._grids[0]),
            (moving, _apart_in_time(starts), self._moving, self._grids[2]),
        )
        lots = []
        for own, points, targets, grid in searches:
            rows = np.flatnonzero(own)
            asker, found = grid.near(points[rows], radius[rows])
            lots.append(self._worth_keeping(starts.only(rows[asker]), targets.only(found)))
        columns = {name: np.concatenate([lot[name] for lot in lots]) for name in lots[0]}
        return self._best_of(columns)

    def _worth_keeping(self, starts: Placements, ends: Placements) -> dict[str, Array]:
        sites, a, b, offset = self.atlas.sites, starts.site, ends.site, ends.position - starts.position
        span = norms(offset[:, :2])
        gap = np.maximum(
            0, span - np.minimum(sites.radius[a], _WIDEST_SITE) - np.minimum(sites.radius[b], _WIDEST_SITE) - 1.2
        )
        rise = offset[:, 2] - sites.high[a] - sites.low[b] - 0.3
        spare = self.spare_of(a, b, offset, gap, rise)
        known = len(self._landmarks)
        round_about = abs(self._landmarks[np.minimum(a, known - 1)] - self._landmarks[np.minimum(b, known - 1)]).max(1)
        saves_a_walk = (round_about > 1.4 * span + 3) & sites.at_rim[a]
        keep = (spare >= 0) & ((sites.island[a] != sites.island[b]) | saves_a_walk | self.is_bouncy(b) & (rise < -1))
        keep &= (starts.thrown ^ ends.thrown) & starts.switches & ends.switches == 0
        columns = {"a": a, "b": b, "offset": offset, "spare": spare}
        columns |= {"switches": starts.switches | ends.switches, "thrown": starts.thrown | ends.thrown}
        columns["ease"] = ease_of(spare - 2, span, offset[:, 2])
        return {name: column[keep] for name, column in columns.items()}

    def is_bouncy(self, sites: Array) -> Array:
        bouncy = np.array([*(part.finish.bounce > 0 for part in self.context.level.parts), False])
        return np.asarray(bouncy[self.atlas.patches.part[self.atlas.sites.patch[sites]]])

    def _best_of(self, columns: dict[str, Array]) -> dict[str, Array]:
        """Keep the easiest candidate for each two sites, and only the nearest few between a site and an island."""
        if not len(columns["a"]):
            return columns
        best = ranks_in(labels_of(columns["a"], columns["b"], columns["thrown"]), columns["ease"]) == 0
        columns = {name: column[best] for name, column in columns.items()}
        a, b, ease, island = columns["a"], columns["b"], columns["ease"], self.atlas.sites.island
        by_source = ranks_in(labels_of(a, island[b], columns["thrown"]), ease)
        by_target = ranks_in(labels_of(island[a], b, columns["thrown"]), ease)
        far = norms(columns["offset"][:, :2]) > self.table.reach(-1.0) + 2 * _WIDEST_SITE
        keep = (by_source < _NEAREST_OF_AN_ISLAND) | (by_target < _NEAREST_OF_AN_ISLAND // 2)
        drops = ranks_in(a, np.where(far, ease - 100 * by_source, -np.inf)) < _LONG_DROPS
        keep &= ~far | drops | (by_target < 1) | (self.atlas.patches.kind[self.atlas.sites.patch[a]] == AIR)
        return {name: column[keep] for name, column in columns.items()}

    def _switched_boxes(self) -> list[tuple[int, Array, Array]]:
        """For each frame that waits for switches: their bits, and the middle and half size of the box it sweeps."""
        boxes = []
        for frame in self.context.frames.all:
            if frame.switches:
                corners = np.array([self.context.level.parts[part].bounds for part in frame.parts]).reshape(-1, 3)
                boxes.append((frame.switches, (corners.min(0) + corners.max(0)) / 2, np.ptp(corners, axis=0) / 2))
        return boxes

    def switches_near(self, point: Vec, reach: float) -> int:
        """The bits of the switches that move something near a place."""
        period = self.context.level.wrap
        near = (s for s, middle, half in self._switched if (abs(folded(middle - point, period)) <= half + reach).all())
        return reduce(or_, near, 0)

    def _by_switches(self, columns: dict[str, Array]) -> dict[str, Array]:
        """A move near something that a switch moves is a different move for each way that the switch is."""
        for switches, middle, half in self._switched:
            starts = self.atlas.world_positions(self.atlas.sites.patch[columns["a"]])
            apart = abs(folded(starts + columns["offset"] / 2 - middle, self.context.level.wrap))
            near = (apart <= half + abs(columns["offset"]) / 2 + 1).all(1) & (columns["switches"] & switches == 0)
            near &= np.bitwise_count(columns["switches"]) < 4
            ways = np.array(list(settings_of(switches)))
            rows = np.concatenate([np.flatnonzero(~near), np.repeat(np.flatnonzero(near), len(ways))])
            columns, first = {name: column[rows] for name, column in columns.items()}, (~near).sum()
            columns["switches"][first:] |= switches
            columns["thrown"][first:] |= np.tile(ways, near.sum())
        return columns

    def _append(self, columns: dict[str, Array]) -> None:
        first = self._count
        if columns and len(columns["a"]):
            island = self.atlas.sites.island
            keys = np.stack([island[columns["a"]], island[columns["b"]], columns["thrown"]], 1)
            labels = labels_of(*keys.T)
            unique = keys[np.unique(labels, return_index=True)[1]].tolist()
            columns["pair"] = np.array([self._pairs.setdefault(tuple(key), len(self._pairs)) for key in unique])[labels]
            more = np.zeros(len(self._pairs) - len(self.pair_sizes), np.int64)
            self.pair_tries = np.concatenate([self.pair_tries, more])
            self.pair_sizes = np.concatenate([self.pair_sizes, more]) + np.bincount(
                columns["pair"], minlength=len(self._pairs)
            )
            self._count += len(labels)
        for name, store in self._store.items():
            if self._count > len(store):
                grown = np.zeros((self._count * 5 // 4, *store.shape[1:]), store.dtype)
                grown[:first] = store[:first]
                store = self._store[name] = grown
            store[first : self._count] = columns.get(name, 0)
            setattr(self, name, store[: self._count])


def ease_of(spare: Array, span: Array, rise: Array) -> Array:
    """How likely a move is to work, for ranking: enough to spare, and then short and level."""
    return np.asarray(np.minimum(spare, 1.5) - 0.15 * span - 0.08 * abs(rise))


def _apart_in_time(placements: Placements) -> Array:
    return np.asarray(placements.position + placements.time[:, None] * (_TIMES_APART, 0.0, 0.0))

"""Where leaps may lead, by arithmetic and a few rays. It orders the attempts, and proves nothing."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from controller.vec import ZERO, Vec, Z, along, lerp, vec

from ..context import Context
from ..jobs import Pool
from ..survey.arrays import Array, PointGrid, best_of, labels_of, norms, ranks_in
from ..survey.atlas import Atlas
from ..survey.patches import FLOOR, POINT, WALL, WATER
from ..survey.scenery import Scenery
from ..survey.sites import Sites
from ..targets import volume_of
from .weights import WEIGHTS

_USUAL_DROP, _RANGE, _MOST_RANGE = 12.0, 1.4, 60.0  # Places are looked for within this many jumps that drop so far.
_ABOVE, _ABOVE_WITH_KICKS = 6.0, 30.0  # and up to this far over the apex
_FROM_A_SITE = 32  # the most leaps that are looked along
_SITES_AT_ONCE, _LINES_IN_A_JOB = 60, 4000
_STAND_OFF = 1.2  # A leap up or down starts this far to the side, as seen from above, to clear the upper floor.
_INWARD, _MANTLE_RANGE = 0.3, 2.0  # A leap leads into its own wall by this share, and a top is this near to a hold.
_FACING = 0.4  # A shortcut within a region leaves a rim at least this squarely.
_MOVER_SHARE = 0.7  # of a moving solid's speed, which a jump from it is counted on to keep


class Leaps(NamedTuple):
    """One row for each pair of patches between which a move is worth a try."""

    start: Array
    end: Array
    offset: Array  # from the one to the other, in the world
    gap: Array  # between their edges
    rise: Array  # that the feet must gain
    cost: Array


class Aimer:
    def __init__(self, atlas: Atlas, sites: Sites) -> None:
        self._atlas, self._sites, self._context = atlas, sites, atlas.context
        context, patches, feel = atlas.context, atlas.patches, atlas.context.feel
        belts = np.array([*(part.pose.rotate(part.finish.belt)[:2] for part in context.level.parts), (0.0, 0.0)])
        self._belt = belts[patches.part]
        self._carry, self._lift = _MOVER_SHARE * np.array([frame.speeds for frame in context.frames])[patches.frame].T
        self._moves = np.array([frame.motion is not None for frame in context.frames])[patches.frame]
        # How far short of a patch, to the side and in height, a move may end. At its start, the same is a head start.
        reaches = np.array([*(volume_of(target.source).radius for target in context.targets), 0.0])[atlas.target]
        kinds = [patches.kind == kind for kind in (POINT, WALL, WATER)]
        self._side = np.select(kinds, [reaches + feel.body.radius, feel.climb.reach, patches.size], patches.size / 2)
        self._below = np.select(kinds, [reaches + feel.body.height / 2, feel.climb.radius, patches.size], 0.0)

    def priced(self, start: Array, end: Array, offset: Array, slack: Array | float = 0.0) -> Leaps:
        """`slack` is how much nearer to each other the true ends may be."""
        context, w = self._context, WEIGHTS
        distance = np.maximum(norms(offset[:, :2]), 1e-6)
        gap = np.maximum(0, distance - self._side[start] - self._side[end] - slack)
        rise = offset[:, 2] - self._below[end] - self._below[start] - slack / 2
        # A climber gets onto the top of the wall, but can't leap through it.
        patches = self._atlas.patches
        inward = (patches.kind[start] == WALL) & ((offset * patches.normal[start])[:, :2].sum(1) < -_INWARD * distance)
        mantles = inward & (distance - slack < _MANTLE_RANGE) & (patches.kind[end] == FLOOR)
        rise = np.where(mantles, rise - context.feel.climb.center_height, rise)
        carry = (self._belt[start] * offset[:, :2]).sum(1) / distance + self._carry[start]
        carry = np.where(self._atlas.patches.kind[start] == FLOOR, carry, -context.plain.speed / 2)
        lift = self._lift[start]
        plain, utmost = (gap / envelope.gap(rise, lift, carry) for envelope in (context.plain, context.utmost))
        height = np.maximum(0, rise) / (context.plain.apex(context.plain.upward + lift) + context.plain.grab)
        missing = w.too_high * context.utmost.too_high(rise, lift)
        missing = np.minimum(missing, w.most_kicked) if context.feel.jump.wall_kick else missing
        hard = w.acrobatics + np.minimum(utmost, 1) ** 2 + w.too_far * np.maximum(0, utmost - 1) + missing
        hard += (utmost > 1) | (missing > 0)
        cost = np.where((plain <= 1) & (height <= 1), w.stretch * np.maximum(plain, 0.8 * height) ** 2, hard)
        cost += w.obstructed * (inward & ~mantles)
        cost += 1 + w.moving * (self._moves[start] | self._moves[end]) + w.length * norms(offset)
        return Leaps(start, end, offset, gap, rise, cost)

    def between_sites(self, pool: Pool) -> Leaps:
        """The likeliest leaps from each site, toward each region and in each direction."""
        context, sites, envelope = self._context, self._sites, self._context.utmost
        (sources, points), (ends, far_points) = sites.posed, sites.repeated
        carry = (norms(self._belt) + self._carry).max(initial=0.0)
        reach = min(_MOST_RANGE, _RANGE * float(envelope.gap(-_USUAL_DROP, 0.0, carry)))
        above = float(envelope.apex(envelope.upward)) + (_ABOVE_WITH_KICKS if context.feel.jump.wall_kick else _ABOVE)
        middles, far_middles, lots = points.mean(1), far_points.mean(1), []
        for at_rim in (True, False):  # At least one end of a leap is at a rim.
            rows = np.flatnonzero((sites.at_rim[sources] == at_rim) & sites.can_start[sources])
            others = np.flatnonzero(sites.at_rim[ends] | at_rim)
            grid = PointGrid(far_middles[others], max(reach, np.median(sites.radius) if len(sites) else 0) / 3)
            for chunk in np.array_split(rows, 1 + len(rows) // _SITES_AT_ONCE):
                radii = reach + np.minimum(sites.radius[sources[chunk]], reach)
                a, b = grid.near(middles[chunk], radii, _MOST_RANGE + context.level.wrap[2], above)
                a, b = chunk[a], others[b]
                kept = self._likeliest(a, sources[a], ends[b], far_middles[b] - middles[a])
                lots.append(self._refined(sources[a[kept]], points[a[kept]], ends[b[kept]], far_points[b[kept]]))
        leaps = Leaps(*map(np.concatenate, zip(*(lot for lot, _ in lots), strict=True)))
        return self._looked_along(pool, leaps, np.concatenate([starts for _, starts in lots]))

    def _likeliest(self, asker: Array, source: Array, end: Array, offset: Array) -> Array:
        sites, region, kind = self._sites, self._atlas.region, self._atlas.patches.kind
        first, last = sites.patch[source], sites.patch[end]
        way = offset[:, :2] / np.maximum(norms(offset[:, :2]), 1e-6)[:, None]
        leaves, enters = (side * (sites.outward[s] * way).sum(1) > _FACING for side, s in ((1, source), (-1, end)))
        cuts = (leaves & (enters | (offset[:, 2] < -1))) | (enters & (offset[:, 2] > 0.5))
        rows = np.flatnonzero((region[first] != region[last]) | (cuts & (kind[first] == FLOOR) & (source != end)))
        slack = (sites.radius[source] + sites.radius[end])[rows] / 2
        cost = self.priced(first[rows], last[rows], offset[rows], slack).cost
        cost += WEIGHTS.moving * (self._moves[last] & ~enters)[rows]  # It may start under the solid.
        octant = np.round(np.arctan2(way[rows, 1], way[rows, 0]) * 4 / np.pi).astype(int) % 8
        pair = (asker[rows] - asker.min(initial=0)) * self._atlas.region_count + region[last[rows]]
        best = best_of(8 * pair + octant, -cost)
        rows, cost = rows[best], cost[best]
        # The first into each region comes before the second into any.
        repeats = ranks_in(labels_of(asker[rows], region[last[rows]]), -cost)
        return np.asarray(rows[ranks_in(asker[rows], -cost - repeats) < _FROM_A_SITE])

    def _refined(self, source: Array, here: Array, end: Array, there: Array) -> tuple[Leaps, Array]:
        """The leaps between the best members of pairs of sites, and where each starts in the world."""
        first = last = rows = np.arange(len(source))
        aim, moves = there.mean(1), self._moves[self._sites.patch[end]]
        step = np.where(moves, -1.0, self._context.feel.body.step_height)[:, None]
        for _ in range(2):
            first = _awkwardness(aim[:, None] - here, step).argmin(1)
            last = _awkwardness(there - here[rows, first][:, None], step).argmin(1)
            aim = there[rows, last]
        members, start = self._sites.members, here[rows, first]
        leaps = self.priced(members[source, first], members[end, last], aim - start)
        from_above = ((self._sites.open_side[leaps.end] * leaps.offset)[:, :2].sum(1) >= 0) & moves
        return leaps._replace(cost=leaps.cost + WEIGHTS.moving * from_above), start

    def _looked_along(self, pool: Pool, leaps: Leaps, starts: Array) -> Leaps:
        within = self._atlas.region[leaps.start] == self._atlas.region[leaps.end]
        lines = np.concatenate([starts, starts + leaps.offset, within[:, None]], 1)
        is_open = np.concatenate(pool.map(_are_open, np.array_split(lines, 1 + len(lines) // _LINES_IN_A_JOB)))
        leaps.cost[~is_open] += WEIGHTS.obstructed
        return Leaps(*(column[is_open | ~within] for column in leaps))

    def from_the_air(self, position: Vec, velocity: Vec, count: int) -> Leaps:
        """The likeliest ends for a body in flight. With no velocity, it may be standing where there is no patch."""
        context, sites, (ends, points), w = self._context, self._sites, self._sites.repeated, WEIGHTS
        envelope, nearest = context.utmost, norms(points - position).argmin(1)
        end, offset = sites.members[ends, nearest], points[np.arange(len(ends)), nearest] - position
        rise, upward = offset[:, 2] - self._below[end], envelope.upward if velocity == ZERO else velocity[2]
        seconds, level = envelope.seconds(rise, upward), np.array(velocity[:2])
        # Steering can add up to the running speed in any direction, and can brake.
        drift = np.clip(offset[:, :2] @ level / max(level @ level, 1e-6), 0, seconds)
        gap = np.maximum(0, norms(offset[:, :2] - drift[:, None] * level) - self._side[end])
        share = gap / (context.feel.move.speed * seconds + envelope.burst)
        cost = 1 + w.stretch * np.minimum(share, 1) ** 2 + w.too_far * np.maximum(0, share - 1)
        cost += w.too_high * envelope.too_high(rise, upward - envelope.upward) + w.length * norms(offset)
        ranks = ranks_in(self._atlas.region[end], -cost)
        rows = np.flatnonzero(ranks < 2)
        rows = rows[np.argsort(cost[rows] + ranks[rows], kind="stable")[:count]]
        starts = position, along(position, Z, 0.8 * float(context.plain.apex(velocity[2])))
        goals = map(vec, (offset[rows] + position).tolist())
        is_open = np.array([any(_is_open(context.scenery(), at, goal) for at in starts) for goal in goals], bool)
        cost = cost[rows] + w.obstructed * ~is_open
        return Leaps(np.full(len(rows), -1), end[rows], offset[rows], norms(offset[rows, :2]), rise[rows], cost)


def _awkwardness(offsets: Array, step: Array) -> Array:
    across, rise = norms(offsets[..., :2]), offsets[..., 2]
    return np.asarray(abs(across - _STAND_OFF * (abs(rise) > step)) + np.maximum(0, rise) / 2)


def _are_open(context: Context, lines: Array) -> Array:
    """Each row has two ends, and whether they are in one region. Those must not be a plain walk apart."""
    scenery, found = context.scenery(), []
    for x0, y0, z0, x1, y1, z1, within in lines.tolist():
        start, end = (x0, y0, z0), (x1, y1, z1)
        found.append(_is_open(scenery, start, end) and not (within and scenery.has_ground(start, end)))
    return np.array(found, bool)


def _is_open(scenery: Scenery, start: Vec, end: Vec) -> bool:
    """Whether a ray gets from the one's knee to the other's: straight, in an arc, or up, across and down."""
    (x0, y0, z0), (x1, y1, z1), knee, blocked = start, end, scenery.knee, scenery.blocked
    start, end, top = (x0, y0, z0 + knee), (x1, y1, z1 + knee), max(z0, z1) + knee + 0.01
    if not blocked(start, end):
        return True
    for height in (top, top + scenery.head):
        corners = (x0, y0, height), (x1, y1, height)
        if not (blocked(*corners) or blocked(start, corners[0]) or blocked(corners[1], end)):
            return True
    middle = lerp(*corners, 0.5)
    return not (blocked(start, middle) or blocked(middle, end))

"""Naming the gap or wall that lies between the reached floor and a marker."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from controller.vec import Vec, Z, along, lerp, vec

from ..bots.moves import Move
from ..route import place
from ..survey.arrays import Array, folded, norms
from ..survey.patches import AIR, COMPASS, FLOOR, POINT, WALL
from .aiming import place_of
from .explorer import Explorer
from .tries import Try, play_try

_MOST_SITES = 1500  # on each side
_MOVING_TIMES = 12


class Obstacle(NamedTuple):
    position: Vec
    text: str
    source: int  # the patch from which the best try starts
    move: Move
    short: float  # how far short of the far side that fell


def obstacle_before(explorer: Explorer, marker: int, reached: Array, thrown: int) -> Obstacle | None:
    """The first gap of the way to a marker that would take the least more reach. `reached` is by zone."""
    atlas, sites, kinds = explorer.atlas, explorer.atlas.sites, explorer.atlas.patches.kind
    near_side = reached[sites.zone] & (kinds[sites.patch] < AIR)
    end = int(atlas.site[atlas.points[marker]])
    far_side = ~reached[sites.zone] & (kinds[sites.patch] < AIR) & ~atlas.patches.enclosed[sites.patch]
    if not near_side.any():
        return None
    points = atlas.world_positions(sites.patch, 0.0, thrown)
    period = explorer.context.level.wrap
    away = norms(folded(points - points[end], period))
    ours, theirs = (_thinned(np.flatnonzero(side), sites.at_rim, away) for side in (near_side, far_side))
    nodes = np.concatenate([ours, theirs, [end]])
    touching = np.isin(sites.island[nodes], atlas.island[atlas.touching[marker]])

    # Dijkstra's search, backward from the marker, until it comes to a reached site.
    costs, onward, done = np.full(len(nodes), np.inf), np.full(len(nodes), -1), np.zeros(len(nodes), bool)
    costs[-1] = 0.0
    while (current := int(np.where(done, np.inf, costs).argmin())) >= len(ours):
        done[current] = True
        offsets = folded(points[nodes[current]] - points[nodes], period)
        span = norms(offsets[:, :2])
        lack = np.maximum(0, _shortfall(explorer, np.maximum(0, span - 2), offsets[:, 2]))
        steps = (1 + lack) ** 1.5 + 0.1 * span
        steps[touching if current == len(nodes) - 1 else sites.island[nodes] == sites.island[nodes[current]]] = 0.0
        better = ~done & (costs[current] + steps < costs)
        costs[better], onward[better] = costs[current] + steps[better], current
    return _described(explorer, int(nodes[current]), int(nodes[onward[current]]), thrown)


def _thinned(sites: Array, at_rim: Array, away: Array) -> Array:
    """The rims, and what is near the marker."""
    sites = sites[np.argsort(away[sites], kind="stable")]
    sites = sites[at_rim[sites] | (np.arange(len(sites)) < 100)]
    half = _MOST_SITES // 2
    return np.concatenate([sites[:half], sites[half :: 1 + len(sites) // half]])


def _shortfall(explorer: Explorer, gap: Array, rise: Array) -> Array:
    table = explorer.candidates.table
    high, wide = rise - table.highest, gap - table.reach(rise)
    return np.where(high > 0, 2 * high + np.maximum(0, wide), wide)


class _Crossing(NamedTuple):
    """A way from the rim of one patch to the rim of another."""

    shortfall: float
    source: int
    target: int
    time: float
    take_off: Array  # This and the lip are each in the frame of their patch.
    lip: Array
    start: Array  # This and the offset are in the world.
    offset: Array


def _narrowest(explorer: Explorer, first: int, second: int, thrown: int) -> _Crossing:
    """The place and the time at which the surroundings of two sites are nearest to being within reach."""
    atlas, context = explorer.atlas, explorer.context
    patches, period = atlas.patches, context.level.wrap
    sides = []
    for patch in atlas.sites.patch[[first, second]]:
        own = np.flatnonzero(atlas.island == atlas.island[patch])
        sides.append(own[np.argsort(norms(patches.position[own] - patches.position[patch]), kind="stable")[:40]])
    moving = patches.frame[[side[0] for side in sides]].any()
    crossings = []
    for time in np.linspace(0, explorer.candidates.times[-1], _MOVING_TIMES if moving else 1).tolist():
        poses = [np.array(context.frames.pose(int(patches.frame[side[0]]), time, thrown)) for side in sides]
        here, there = (patches.rim[side].reshape(-1, 3).astype(float) for side in sides)
        starts, ends = here @ poses[0][1:] + poses[0][0], there @ poses[1][1:] + poses[1][0]
        offsets = folded(ends - starts[:, None], period)
        gaps = norms(offsets[..., :2])
        lack = _shortfall(explorer, gaps, offsets[..., 2]) + 0.01 * gaps
        i, j = np.unravel_index(lack.argmin(), lack.shape)
        source, target = int(sides[0][i // len(COMPASS)]), int(sides[1][j // len(COMPASS)])
        crossings.append(
            _Crossing(float(lack[i, j]), source, target, time, here[i], there[j], starts[i], offsets[i, j])
        )
    return min(crossings, key=lambda crossing: crossing.shortfall)


def _described(explorer: Explorer, first: int, second: int, thrown: int) -> Obstacle:
    """Make the best try at the narrowest place between two sites, and say what stops it."""
    atlas, context, table = explorer.atlas, explorer.context, explorer.candidates.table
    patches, period = atlas.patches, context.level.wrap
    _, source, target, time, take_off, lip, start, offset = _narrowest(explorer, first, second, thrown)
    gap, rise = float(norms(offset[:2])), float(offset[2])
    near, far = vec(start), vec(start + offset)
    ends = (place_of(atlas, source), place_of(atlas, target))
    technique = table.techniques[
        int(np.argmax([table.reach(rise, n) + table.heights[n] for n in range(len(table.heights))]))
    ]
    is_floor = patches.kind[source] == FLOOR and gap > 1
    tries = []
    for style in (*technique.at_the_limit, *technique.styles[:2]):
        move = Move(
            *ends,
            style,
            vec(offset),
            place_of(atlas, source, take_off) if is_floor else None,
            place_of(atlas, target, lip),
        )
        tries.append(play_try(context, Try(move, int(patches.frame[source]), bool(patches.low[source]), time, thrown)))
    outcome = min(tries, key=lambda outcome: outcome.closest)
    explorer.spend(sum(outcome.ticks for outcome in tries))
    short = min(outcome.closest, float(norms(offset)))
    what = _what(explorer, near, far, gap, rise, int(patches.kind[target]))
    text = f"{what}; the best try fell {short:.1f} m short"
    return Obstacle(vec(folded(np.array(lerp(near, far, 0.5)), period)), text, source, outcome.move, short)


def _what(explorer: Explorer, near: Vec, far: Vec, gap: float, rise: float, kind: int) -> str:
    table, scenery = explorer.candidates.table, explorer.context.scenery()
    where, reach = (
        place(vec(folded(np.array(lerp(near, far, 0.5)), explorer.context.level.wrap))),
        float(table.reach(rise)),
    )
    if kind == POINT:
        above = rise + explorer.context.feel.body.height / 2
        height = f"{abs(above):.1f} m {'above' if above >= 0 else 'below'}"
        return f"it is {gap:.1f} m across from and {height} the nearest place that is reached, at {place(near)}"
    if rise > table.highest:
        across = f" across a gap of {gap:.1f} m" if gap > 1 else ""
        top = "the first hold" if kind == WALL else "a top"
        return f"{top} {rise:.1f} m up{across} stops the player at {where}, where a jump gets up {table.highest:.1f} m"
    if gap > reach - 0.5:
        slope = f" and {abs(rise):.1f} m {'up' if rise > 0 else 'down'}" if abs(rise) > 0.3 else ""
        return f"a gap of {gap:.1f} m{slope} stops the player at {where}, where the longest jump is {reach:.1f} m"
    shut = scenery.blocked(along(near, Z, scenery.knee), along(far, Z, scenery.knee)) or gap < 1
    what = "a wall, a door or too small an opening" if shut else f"a gap of {gap:.1f} m that no try got over"
    return f"{what} stops the player at {where}"

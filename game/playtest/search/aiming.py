"""Making a candidate exact: when to go, from which patch to which, whether the way is open, and in what style."""

from __future__ import annotations

from itertools import pairwise, zip_longest
from random import Random

import numpy as np

from controller.vec import Vec, Z, along, lerp, vec

from ..bots.moves import Move
from ..bots.pilot import Place
from ..bots.techniques import RUN, SPRINT, WALK, Style
from ..context import Context
from ..jobs import Pool
from ..survey.arrays import Array, labels_of, norms
from ..survey.atlas import Atlas
from ..survey.patches import AIR, COMPASS, FLOOR, POINT, WALL
from .candidates import BLOCKED, CLEAR, CLOSED, FLIGHT_LAG, Candidates, ease_of
from .tries import Try

_HOPE = 0.35  # A move that the arithmetic has this much too short is tried all the same.
_TIGHT = 1.5  # With less to spare than this, a move starts with its best effort.
_STAND_OFF = 1.3  # A start this far out from under a ledge, or a target this far out from one, clears it.
_WAIT_COST = 0.1  # in ease, for each second
_ROWS_IN_A_JOB = 600
_ARC_POINTS = 5


def place_of(atlas: Atlas, patch: int, point: Array | None = None) -> Place:
    patches = atlas.patches
    frame = atlas.context.frames.all[patches.frame[patch]]
    where = vec((patches.position[patch] if point is None else point).tolist())
    return Place(where, frame.parts[0] if frame.motion else -1, int(patches.kind[patch]), vec(patches.normal[patch]))


def aim(pool: Pool, candidates: Candidates, rows: Array, rng: np.random.Generator) -> None:
    """A candidate that has been tried is aimed a little differently each time."""
    c, atlas = candidates, candidates.atlas
    sites, patches = atlas.sites, atlas.patches
    noise = np.minimum(1.0, 0.5 * (c.tries[rows] // 2))
    before, after = _best_poses(c, rows, noise, rng)
    a, b, each = c.a[rows], c.b[rows], np.arange(len(rows))
    starts, ends = (patches.position[sites.members[s]] @ p[:, 1:] + p[:, :1] for s, p in ((a, before), (b, after)))
    period = np.array(c.context.level.wrap)
    laps = np.round((c.offset[rows] - (ends[:, 0] - starts[:, 0])) / np.where(period, period, np.inf)) * period
    ends += laps[:, None]
    offsets = ends[:, None] - starts[:, :, None]
    span, rise = norms(offsets[..., :2]), offsets[..., 2]
    on_floor = (patches.kind[sites.patch[a]] == FLOOR) & (patches.kind[sites.patch[b]] == FLOOR)
    crowding = (
        np.maximum(0, _STAND_OFF - span) * (abs(rise) > 2 * c.context.feel.body.step_height) * on_floor[:, None, None]
    )
    needed = rise - (c.boosts.lift[a] + c.boosts.stretch[b])[:, None, None]
    short = np.maximum(0, needed - c.table.highest) * 5 + np.maximum(0, span - 1 - c.table.reach(needed))
    costs = 0.3 * span + 0.15 * abs(rise) + 1.5 * crowding + short + 0.3 * patches.low[sites.members[a]][:, :, None]
    costs += noise[:, None, None] * rng.random(costs.shape)
    first, second = np.divmod(costs.reshape(len(rows), -1).argmin(1), costs.shape[2])
    source, target, offset = sites.members[a, first], sites.members[b, second], offsets[each, first, second]

    take_off, lip = _furthest(patches.rim[source], before, offset), _furthest(patches.rim[target], after, -offset)
    start, end = _apply(before, take_off), _apply(after, lip) + laps
    ahead = offset[:, :2] / np.maximum(norms(offset[:, :2]), 1e-6)[:, None]
    gap = np.maximum(0, ((end - start)[:, :2] * ahead).sum(1))
    gap = np.where(gap > 1, norms((end - start)[:, :2]), gap)
    rise = np.minimum(end[:, 2], ends[each, second, 2]) - np.maximum(start[:, 2], starts[each, first, 2])
    spare = c.spare_of(a, b, offset, gap, rise)
    c.source[rows], c.target[rows], c.take_off[rows], c.lip[rows] = source, target, take_off, lip
    c.offset[rows], c.gap[rows], c.rise[rows], c.spare[rows] = offset, gap, rise, spare
    c.ease[rows] = ease_of(spare, norms(offset[:, :2]), rise) - _WAIT_COST * c.wait[rows]

    possible = spare > -_HOPE
    upward = np.where(patches.kind[source] == AIR, patches.normal[source, 2], c.table.flight.take_off_speed)
    apex = np.maximum(upward, 0) ** 2 / (2 * c.table.flight.rise_gravity)
    outward = [
        _rotate(p, patches.normal[s]) * (patches.kind[s] == WALL)[:, None]
        for s, p in ((source, before), (target, after))
    ]
    lines = np.concatenate([starts[each, first], ends[each, second], *outward, apex[:, None]], 1)[possible]
    jobs = np.array_split(lines, 1 + len(lines) // _ROWS_IN_A_JOB)
    c.status[rows] = np.where(c.tries[rows] > 0, BLOCKED, CLOSED)
    c.status[rows[possible]] = np.where(np.concatenate(pool.map(_open_lines, jobs)), CLEAR, BLOCKED)


def _apply(poses: Array, points: Array) -> Array:
    return np.asarray(_rotate(poses, points) + poses[:, 0])


def _rotate(poses: Array, vectors: Array) -> Array:
    return np.asarray((vectors[:, None] @ poses[:, 1:])[:, 0])


def _furthest(rims: Array, poses: Array, ways: Array) -> Array:
    """The point of each patch's rim that lies furthest along a direction of the world."""
    local = (poses[:, 1:] @ ways[:, :, None])[:, :, 0]
    return np.asarray(rims[np.arange(len(rims)), (local[:, :2] @ COMPASS[:, :2].T).argmax(1)], float)


def _best_poses(c: Candidates, rows: Array, noise: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Choose each candidate's time. Returns the poses of the start's frame then, and of the target's on arrival."""
    patches, period = c.atlas.patches, np.array(c.context.level.wrap)
    first, second = c.atlas.sites.patch[c.a[rows]], c.atlas.sites.patch[c.b[rows]]
    before, after = np.zeros((2, len(rows), 4, 3))
    groups = labels_of(patches.frame[first], patches.frame[second], c.thrown[rows])
    for own in np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1]):
        thrown = int(c.thrown[rows[own[0]]])
        here, there = (
            c.poses(int(patches.frame[p[own[0]]]), thrown, lag) for p, lag in ((first, 0.0), (second, FLIGHT_LAG))
        )
        if len(here) == len(there) == 1:  # Something else may be moving in the way, so each try is at another time.
            before[own], after[own] = here[0], there[0]
            c.time[rows[own]] = rng.random(len(own)) * c.times[-1]
            continue
        offsets = (patches.position[second[own]] @ there[:, 1:] + there[:, :1]) - (
            patches.position[first[own]] @ here[:, 1:] + here[:, :1]
        )
        offsets += np.round((c.offset[rows[own]] - offsets) / np.where(period, period, np.inf)) * period
        span, rise = norms(offsets[..., :2]), offsets[..., 2]
        a, b = (np.tile(sites[rows[own]], len(offsets)) for sites in (c.a, c.b))
        spare = c.spare_of(a, b, offsets.reshape(-1, 3), np.maximum(0, span.ravel() - 2), rise.ravel()).reshape(
            span.shape
        )
        scores = (
            ease_of(spare, span, rise) - 2.0 * (rise > 0.8 * c.table.highest) - 2.0 * ((span < 2) & (abs(rise) > 1))
        )
        best = (scores + (0.05 + noise[own]) * rng.random(scores.shape)).argmax(0)
        c.wait[rows[own]] = _mean_wait(c, span, rise, best)
        c.time[rows[own]], c.offset[rows[own]] = c.times[best], offsets[best, np.arange(len(own))]
        before[own], after[own] = here[np.minimum(best, len(here) - 1)], there[np.minimum(best, len(there) - 1)]
    return before, after


def _mean_wait(c: Candidates, span: Array, rise: Array, best: Array) -> Array:
    """The mean wait until a move is about as easy as at its best time. The arrays have a row for each time."""
    spare = c.table.reach(rise) - span - 4 * np.maximum(0, rise - c.table.highest)
    good = spare >= np.minimum(spare[best, np.arange(len(best))], 1.0) - 0.7
    times = np.concatenate([c.times, c.times + c.times[-1]])[:, None]
    upcoming = np.minimum.accumulate(np.where(np.tile(good, (2, 1)), times, np.inf)[::-1])[::-1]
    return np.asarray((upcoming - times)[: len(good)].mean(0))


def _open_lines(context: Context, rows: Array) -> Array:
    """Whether the body's middle has a way past all that stands still, for each start, end and height of apex."""
    scenery = context.scenery()
    middle, found = scenery.knee, []
    for row in rows.tolist():
        start, end = along(vec(row[0:3]), Z, middle), along(vec(row[3:6]), Z, middle)
        out, back, apex = along(start, vec(row[6:9]), 0.5), along(end, vec(row[9:12]), 0.3), row[12]
        top = max(start[2] + apex, end[2])
        over = (back[0], back[1], max(start[2], end[2]))
        arc = [_on_arc(out, back, top, share / _ARC_POINTS) for share in range(1, _ARC_POINTS)]
        ways = (
            (start, end),
            (start, *arc, end),
            (start, out, over, end) if end[2] < start[2] else (start, (out[0], out[1], end[2]), end),
            (start, (out[0], out[1], top), (back[0], back[1], top), end),
        )
        found.append(any(not any(scenery.blocked(a, b) for a, b in pairwise(way) if a != b) for way in ways))
    return np.array(found, bool)


def _on_arc(start: Vec, end: Vec, top: float, share: float) -> Vec:
    """A point of the parabola that goes from `start` to `end`, with its apex at the height `top`."""
    # An end that stands off a leaning wall can lie a little above the apex.
    up, down = max(0.0, top - start[2]) ** 0.5, max(0.0, top - end[2]) ** 0.5
    x, y, _ = lerp(start, end, share)
    return (x, y, top - (share * (up + down) - up) ** 2)


def try_of(c: Candidates, row: int, rng: Random) -> Try:
    atlas, source, target = c.atlas, int(c.source[row]), int(c.target[row])
    marker = int(atlas.marker_at[target])
    move = Move(
        place_of(atlas, source),
        place_of(atlas, target),
        _style(c, row, rng),
        vec(c.offset[row].tolist()),
        place_of(atlas, source, c.take_off[row]) if atlas.patches.kind[source] == FLOOR and c.gap[row] > 1 else None,
        place_of(atlas, target, c.lip[row]),
        marker >= 0 and c.context.markers[marker].kind == "updraft",
    )
    frame, low = int(atlas.patches.frame[source]), bool(atlas.patches.low[source])
    return Try(move, frame, low, float(c.time[row]), int(c.thrown[row]), float(c.wait[row]))


def _style(c: Candidates, row: int, rng: Random) -> Style:
    """The styles of the techniques that reach take turns, and then are varied at random."""
    table, patches, source, target = c.table, c.atlas.patches, c.source[row], c.target[row]
    count = int(c.tries[row] + (c.pair_tries[c.pair[row]] - c.tries[row]) // 3 % 4)
    if patches.kind[source] == AIR:
        styles = [
            Style(t.name, early=early) for early in (False, True) for t in table.techniques if t.in_air or not t.jumps
        ]
        return styles[count % len(styles)]
    rise = float(c.rise[row] - c.boosts.stretch[c.b[row]])
    gap = float(c.gap[row] - c.boosts.grasp[c.b[row]])
    lists: list[tuple[Style, ...]] = []
    for number, technique in enumerate(table.techniques):
        spare = float(table.reach(rise, number)) - gap
        if technique.jumps:
            fits = spare - float(table.reach(rise)) + gap + c.spare[row] > -_HOPE
            fits &= (
                rise - c.boosts.lift[c.a[row]] <= table.heights[number] + 0.03 or table.heights[number] == table.highest
            )
        elif WALL in (patches.kind[source], patches.kind[target]):
            fits = gap < 1.3 if rise > -1.5 else spare > 1.5
        else:
            fits = spare > (-0.2 if rise > -0.5 else 0.6) and rise <= table.heights[number] + 0.3 * min(gap + 0.5, 1)
        if fits:
            tight = spare < _TIGHT and gap > 1
            lists.append((*technique.at_the_limit, *technique.styles) if tight else technique.styles)
    styles = [style for turn in zip_longest(*lists or [table.techniques[-1].styles]) for style in turn if style]
    style = styles[count % len(styles)]
    if c.tries[row] >= 3 or c.status[row] == BLOCKED:
        style = style._replace(
            pace=rng.choice((SPRINT, SPRINT, RUN, WALK)),
            jump_at=rng.uniform(0.2, 1.4),
            bend=rng.choice((0.0, -1.0, 1.0)) * rng.uniform(0.3, 1.5),
            early=rng.random() < 0.3,
            knack=rng.random(),
        )
    must_crouch = patches.low[source] or patches.low[target]
    if patches.kind[target] == POINT:
        return style
    return style._replace(crouch=True) if must_crouch and (count % 3 < 2) else style

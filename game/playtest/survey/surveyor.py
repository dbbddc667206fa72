"""Making a level's atlas, on every core."""

from __future__ import annotations

from collections.abc import Callable
from math import ceil

import numpy as np

from controller.vec import ZERO, Z, along, sub, vec

from ...level.model import Part
from ..context import Context
from ..jobs import Pool
from ..targets import Volume, volume_of
from .arrays import Array, areas_and_centroids, folded, labels_of, norms, placed, raised
from .atlas import Atlas
from .frames import STATIC
from .links import LOW, SHUT, judge_links, link_rows, neighbours
from .patches import COMPASS, FLOOR, POINT, WATER, Patches, Tile, floor_triangles, patches_in, standing_room
from .tiles import tiles_of, usual_cell

_TILES_IN_A_JOB = 4
_LINKS_IN_A_JOB = 2500
_TILING_SHARE = 0.45  # of a survey's time
_MOST_WATER_PATCHES = 8000  # in one body of water. A larger one gets larger cells.
_OVER_A_STEP = 0.05
_AIM_SPACING, _MOST_AIMS = 3.0, 4  # between the points to aim at in a large target, and along each of its axes
_AIM_INSET = 0.6  # Those points are this far inside it, since a round shape doesn't fill its box.


def survey(pool: Pool, done: Callable[[float], object]) -> Atlas:
    """The pool's context is the level's. `done` is told the share of the work that is finished."""
    context: Context = pool.context
    cell = usual_cell(context.feel)
    detail = np.array([context.level.spawn.position, *(target.position for target in context.targets)])
    tiles = [tile for n in range(len(context.frames)) for tile in tiles_of(context.scenery(n), n, cell, detail)]
    jobs = [tiles[first : first + _TILES_IN_A_JOB] for first in range(0, len(tiles), _TILES_IN_A_JOB)]
    lots = pool.map(_cut_tiles, jobs, lambda count: done(_TILING_SHARE * count / len(jobs)))
    lots += pool.map(_fill_water, [n for n, influence in enumerate(context.influences) if influence.carries])
    patches = _in_the_home_cell(context, Patches.joined([*lots, *_small_tops(context, cell)]))

    pairs, link_jobs = [np.zeros((0, 2), np.int64)], []
    for frame in np.unique(patches.frame).tolist():
        pairs.append(neighbours(patches, frame, context.scenery(frame), context.period(frame)))
        rows = link_rows(patches, pairs[-1], context.period(frame))
        link_jobs += [(frame, lot) for lot in np.array_split(rows, ceil(len(rows) / _LINKS_IN_A_JOB) or 1)]
    judged = pool.map(_judge, link_jobs, lambda n: done(_TILING_SHARE + (1 - _TILING_SHARE) * n / len(link_jobs)))
    links, verdicts = np.concatenate(pairs), np.concatenate([np.zeros(0, np.int8), *judged])
    links, low = links[verdicts != SHUT], verdicts[verdicts != SHUT] == LOW

    at_rims = np.flatnonzero((np.bincount(links.ravel(), minlength=len(patches)) < len(COMPASS)) & (patches.area > 0))
    rims = np.array_split(at_rims, ceil(len(at_rims) / _LINKS_IN_A_JOB) or 1)
    for rows, trimmed in zip(rims, pool.map(_trim, [patches.only(rows) for rows in rims]), strict=True):
        patches.rim[rows], patches.area[rows] = trimmed.rim, trimmed.area

    touched = _targets_at(context, patches)
    lively, (covered, barred) = _is_lively(context, patches, touched), _doors(context, patches, links)
    labels = labels_of(covered, lively, *_surface_labels(context, patches, touched))
    sure = (labels[links[:, 0]] == labels[links[:, 1]]) & (~barred | (covered[links[:, 0]] > 0))
    aims = [_aims_at(context, number) for number in range(len(context.targets))]
    touched = np.concatenate([touched, *(np.full(len(lot), number) for number, lot in enumerate(aims))])
    return Atlas(context, Patches.joined([patches, *aims]), links[sure], low[sure], touched, lively)


def _cut_tiles(context: Context, tiles: list[Tile]) -> Patches:
    patches = Patches.joined([patches_in(context.scenery(tile.frame), context.feel, tile) for tile in tiles])
    if not any(influence.carries for influence in context.influences):
        return patches
    context.sim.restore(context.start)
    heads = raised(patches.position, context.feel.swim.depth * context.feel.body.height).tolist()  # It would float.
    sunk = np.array([context.sim.world.water_at(vec(head)) is not None for head in heads], bool)
    return patches.only(~(sunk & (patches.kind == FLOOR)))


def _fill_water(context: Context, number: int) -> Patches:
    """Patches on one grid for all bodies of water, so that those which touch are linked."""
    volume, scenery, size = volume_of(context.influences[number].source), context.scenery(), usual_cell(context.feel)
    low, high = volume.bounds
    while np.prod((high - low) / size + 1) > _MOST_WATER_PATCHES:
        size *= 2
    axes = [np.arange(ceil(a / size - 0.5), b / size - 0.5) + 0.5 for a, b in zip(low, high, strict=True)]
    context.sim.restore(context.start)
    found, half = [], scenery.head / 2
    for middle in map(vec, (size * np.stack(np.meshgrid(*axes), -1).reshape(-1, 3)).tolist()):
        spheres = (along(middle, Z, side * (half - scenery.radius)) for side in (0, -1, 1))
        if context.sim.world.water_at(middle) and not any(scenery.sensor.nearby(at, scenery.radius) for at in spheres):
            found.append(along(middle, Z, -half))
    return Patches.at(found, WATER, STATIC, size)


def _in_the_home_cell(context: Context, patches: Patches) -> Patches:
    """A solid that is larger than the level's repeat overlaps its own copies, and one patch of those is kept."""
    level, static = context.level, patches.frame == STATIC
    shifts = (folded(patches.position, level.wrap) - patches.position) * static[:, None]
    patches.position += shifts
    patches.centre += shifts
    patches.rim += shifts[:, None].astype(np.float32)
    rows = np.flatnonzero(~static | (patches.position[:, 2] > level.floor))
    rows = rows[np.argsort(-patches.area[rows], kind="stable")]
    cells = np.floor(patches.centre[rows] / patches.size[rows, None] * (1, 1, 4))
    alone = np.where(static[rows] & (any(level.wrap) | (patches.kind[rows] == WATER)), -1, rows)
    same = labels_of(alone, *cells.T, *np.round(patches.normal[rows]).T, patches.kind[rows], patches.size[rows])
    return patches.only(np.sort(rows[np.unique(same, return_index=True)[1]]))


def _trim(context: Context, patches: Patches) -> Patches:
    """A floor goes on under the walls that stand on it, and that part of it is no floor."""
    before, lift = areas_and_centroids(patches.rim * (1, 1, 0))[0], context.feel.body.step_height + _OVER_A_STEP
    for row, (frame, feet, rim) in enumerate(
        zip(*(c.tolist() for c in (patches.frame, patches.position, patches.rim)), strict=True)
    ):
        shares = [context.scenery(frame).free_share(along(feet, Z, lift), along(corner, Z, lift)) for corner in rim]
        patches.rim[row] = patches.position[row] + (patches.rim[row] - feet) * np.array(shares)[:, None]
    patches.area *= np.minimum(1, (areas_and_centroids(patches.rim * (1, 1, 0))[0] + 1e-6) / (before + 1e-6))
    return patches


def _judge(context: Context, job: tuple[int, Array]) -> Array:
    return judge_links(context.scenery(job[0]), context.feel, job[1])


def _small_tops(context: Context, cell: float) -> list[Patches]:
    """A solid that is a target may be smaller than a cell, so each gets a patch of its own."""
    found = []
    for part in (target.source for target in context.targets):
        if isinstance(part, Part) and part.finish.collide:
            frame, number = context.frame_of[part], context.number_of[part]
            scenery = context.scenery(frame)
            tops = (scenery.parts == number) & floor_triangles(scenery) & (scenery.normals[:, 2] > 0)
            centres = scenery.triangles[tops].mean(1)
            spots = [np.average(centres, 0, scenery.areas[tops]), *centres[:8]] if tops.any() else []
            if room := next(filter(None, (standing_room(scenery, vec(spot)) for spot in spots)), None):
                found.append(Patches.at([room[0]], FLOOR, frame, cell))
                found[-1].part[0], found[-1].low[0] = number, room[1]
    return found


def _targets_at(context: Context, patches: Patches) -> Array:
    """For each patch, a target that a walk should go round unless it is meant to be touched, or -1."""
    found, body = np.full(len(patches), -1), context.feel.body
    for number, target in enumerate(context.targets):
        if target.changes_play:
            volume = volume_of(target.source)
            low, high = volume.bounds
            rows = np.flatnonzero(((patches.position > low - body.height) & (patches.position < high + 1)).all(1))
            apart = np.minimum(*(volume.distances(patches.position[rows] + (0, 0, z)) for z in (0, body.height / 2)))
            found[rows[apart < body.radius]] = number
    return found


def _is_lively(context: Context, patches: Patches, touched: Array) -> Array:
    """Where the level moves the body by itself, so that a way there may be no way back."""
    finishes = [(one.finish.belt != ZERO or one.finish.bounce > 0, one.finish.friction) for one in context.level.parts]
    moves, friction = np.array([*finishes, (False, 1.0)])[patches.part].T
    slips = (patches.kind == FLOOR) & (norms(patches.normal[:, :2]) > friction * patches.normal[:, 2])
    lively = (moves > 0) | (slips & context.feel.slope.slip)
    lively |= np.array([frame.motion is not None for frame in context.frames])[patches.frame]
    lively |= np.array([*(target.leads_away for target in context.targets), False])[touched]
    for flow in (one for one in context.influences if one.carries and one.speed > context.feel.swim.speed):
        lively |= volume_of(flow.source).distances(patches.position) < context.feel.body.height / 2
    return np.asarray(lively)


def _surface_labels(context: Context, patches: Patches, touched: Array) -> list[Array]:
    """Patches that differ in one of these aren't linked, since only play can tell how a body gets between them."""
    level = context.level
    leads_away = np.array([*(target.leads_away or target.is_plate for target in context.targets), False])
    outside = np.zeros(len(patches), bool)
    for row in np.flatnonzero(patches.frame == STATIC).tolist() if level.play_area.parts else ():
        outside[row] = not context.is_in_bounds(vec(patches.position[row].tolist()))
    return [np.where(leads_away[touched], touched, -1), outside]


def _doors(context: Context, patches: Patches, links: Array) -> tuple[Array, Array]:
    """A label for the patches that a changing solid covers while it rests, and the links that one then blocks."""
    covered, barred = np.zeros(len(patches), np.int64), np.zeros(len(links), bool)
    rests = [(number, pose) for number, frame in enumerate(context.frames) if number for pose in frame.rests]
    for label, (frame, pose) in enumerate(rests, 1):
        scenery = context.scenery(frame)
        low, high = scenery.lows.min(0), scenery.highs.max(0)
        middle, reach = placed((low + high) / 2, pose), scenery.head + patches.size
        offsets = folded(patches.position - middle, context.level.wrap)
        rows = np.flatnonzero((abs(offsets).max(1) < np.linalg.norm(high - low) + reach) & (patches.frame == STATIC))
        local = (middle + offsets[rows] - pose.origin) @ np.array(pose[1:]).T
        near = (abs(local - (low + high) / 2) <= (high - low) / 2 + reach[rows, None]).all(1)
        up, radius = pose.unrotate(Z), scenery.radius
        heights = (max(scenery.knee, scenery.step + radius), scenery.head - radius)
        spheres = {
            row: [along(vec(point), up, height) for height in heights]
            for row, point in zip(rows[near].tolist(), local[near].tolist(), strict=True)
        }
        for row, centres in spheres.items():
            if any(scenery.sensor.nearby(centre, radius) for centre in centres):
                covered[row] = label
        for link in np.flatnonzero(np.isin(links, rows[near]).all(1)).tolist():
            ends = zip(*(spheres[row] for row in links[link].tolist()), strict=True)
            barred[link] |= any(a != b and scenery.sensor.sweep(a, sub(b, a), radius) for a, b in ends)
    return covered, barred


def _aims_at(context: Context, number: int) -> Patches:
    """Places for the feet from which a target is touched, spread through it."""
    source = context.targets[number].source
    frame = context.frame_of.get(source, STATIC) if isinstance(source, Part) else STATIC
    volume: Volume = volume_of(source)
    inner = np.maximum(0, np.array(volume.extent) - _AIM_INSET)
    counts = np.minimum(_MOST_AIMS, 1 + 2 * inner // _AIM_SPACING).astype(int)
    axes = [np.linspace(-half, half, n) if n > 1 else [0.0] for half, n in zip(inner, counts, strict=True)]
    points = placed(np.stack(np.meshgrid(*axes), -1).reshape(-1, 3), volume.pose)
    half, scenery = context.feel.body.height / 2, context.scenery(frame)
    for point in points:
        ground = scenery.ground(point[0], point[1], point[2] + scenery.step, point[2] - half - volume.radius / 2)
        point[2] = point[2] - half if ground is None else ground
    return Patches.at(folded(points, context.period(frame)), POINT, frame)

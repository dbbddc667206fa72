"""Making a level's atlas, on every core."""

from __future__ import annotations

from collections.abc import Callable
from math import ceil

import numpy as np

from controller.vec import ZERO, Z, along, length, vec

from ...sim.reach import top_speed
from ..context import Context
from ..jobs import Pool
from .arrays import Array, folded
from .atlas import Atlas, Door
from .frames import STATIC, settings_of
from .links import LOW, SHUT, judge_links, link_rows, neighbours
from .patches import FLOOR, Patches, Tile, floor_triangles, patches_in, standing_room
from .tiles import tiles_of, usual_cell

_TILES_IN_A_JOB = 4
_LINKS_IN_A_JOB = 2500
_FAST_BELT = 0.6  # of the top speed: walking against a faster one is left to the simulation
_TILING_SHARE = 0.45  # of a survey's time


def survey(pool: Pool, done: Callable[[float], object] = lambda share: None) -> Atlas:
    """The pool's context is the level's. `done` is told the share of the work that is finished."""
    context: Context = pool.context
    frames, cell = range(len(context.frames.all)), usual_cell(context.feel)
    markers = np.array([context.level.spawn.position, *(marker.position for marker in context.markers)])
    tiles = [tile for frame in frames for tile in tiles_of(context.scenery(frame), frame, cell, markers)]
    jobs = [tiles[first : first + _TILES_IN_A_JOB] for first in range(0, len(tiles), _TILES_IN_A_JOB)]
    lots = pool.map(_cut_tiles, jobs, lambda count: done(_TILING_SHARE * count / len(jobs)))
    patches = Patches.joined([*lots, *_switch_tops(context, cell)])
    static = patches.frame == STATIC
    patches = patches.only(~static | (patches.position[:, 2] > context.level.floor))
    static = patches.frame == STATIC
    shifts = (folded(patches.position, context.level.wrap) - patches.position) * static[:, None]
    patches.position += shifts
    patches.centre += shifts
    patches.rim += shifts[:, None].astype(np.float32)

    pairs, link_jobs = [np.zeros((0, 2), np.int64)], []
    for frame in np.unique(patches.frame).tolist():
        pairs.append(neighbours(patches, frame, context.scenery(frame), context.period(frame)))
        rows = link_rows(patches, pairs[-1], context.period(frame))
        link_jobs += [(frame, lot) for lot in np.array_split(rows, ceil(len(rows) / _LINKS_IN_A_JOB) or 1)]
    lots_judged = pool.map(_judge, link_jobs, lambda n: done(_TILING_SHARE + (1 - _TILING_SHARE) * n / len(link_jobs)))
    links, verdicts = np.concatenate(pairs), np.concatenate([np.zeros(0, np.int8), *lots_judged])
    verdicts[_is_hard_going(context, patches)[links].any(1)] = SHUT
    links, low = links[verdicts != SHUT], verdicts[verdicts != SHUT] == LOW
    doors, blocked = _doors(context, patches, links)
    return Atlas(context, patches, links[~blocked], low[~blocked], doors)


def _cut_tiles(context: Context, tiles: list[Tile]) -> Patches:
    return Patches.joined([patches_in(context.scenery(tile.frame), context.feel, tile) for tile in tiles])


def _judge(context: Context, job: tuple[int, Array]) -> Array:
    return judge_links(context.scenery(job[0]), context.feel, job[1])


def _switch_tops(context: Context, cell: float) -> list[Patches]:
    """A switch may be smaller than a cell, so each gets a patch of its own."""
    found = []
    for number, part in enumerate(context.level.parts):
        if part.finish.switch and part.finish.collide:
            frame = context.frames.of_part[part]
            scenery = context.scenery(frame)
            tops = (scenery.parts == number) & floor_triangles(scenery) & (scenery.normals[:, 2] > 0)
            centres = scenery.triangles[tops].mean(1)
            spots = [np.average(centres, 0, scenery.areas[tops]), *centres[:8]] if tops.any() else []
            if room := next(filter(None, (standing_room(scenery, vec(spot)) for spot in spots)), None):
                found.append(Patches.at([room[0]], FLOOR, frame, cell))
                found[-1].part[0], found[-1].low[0] = number, room[1]
    return found


def _is_hard_going(context: Context, patches: Patches) -> Array:
    """Which patches are on a fast belt."""
    limit = _FAST_BELT * top_speed(context.feel, sprint=True)
    fast = [length(part.finish.belt) > limit for part in context.level.parts]
    return np.asarray(np.array([*fast, False])[patches.part])


def _doors(context: Context, patches: Patches, links: Array) -> tuple[list[Door], Array]:
    """The links that a solid blocks while it waits for a switch, or once that has moved it."""
    shut: dict[int, dict[int, set[int]]] = {}  # for each link, by a frame's switches, how they are when it is blocked
    for number, frame in enumerate(context.frames.all):
        for thrown in settings_of(frame.switches) if frame.motion else ():
            if not context.frames.cycle(number, thrown):
                for link in _blocked_by(context, number, thrown, patches, links):
                    shut.setdefault(link, {}).setdefault(frame.switches, set()).add(thrown)
    doors = []
    for link, blocks in shut.items():
        switches = int(np.bitwise_or.reduce(list(blocks)))
        for thrown in settings_of(switches):
            if not any(thrown & some in ways for some, ways in blocks.items()):
                doors.append(Door(int(links[link, 0]), int(links[link, 1]), switches, thrown))
    blocked = np.zeros(len(links), bool)
    blocked[list(shut)] = True
    return doors, blocked


def _blocked_by(context: Context, frame: int, thrown: int, patches: Patches, links: Array) -> list[int]:
    scenery, pose = context.scenery(frame), context.frames.pose(frame, 0.0, thrown)
    low, high = scenery.lows.min(0), scenery.highs.max(0)
    middle = np.array(pose.apply(vec((low + high) / 2)))
    local = (middle + folded(patches.position - middle, context.level.wrap) - pose.origin) @ np.array(pose[1:]).T
    near = (abs(local - (low + high) / 2) <= (high - low) / 2 + scenery.head + patches.size[:, None]).all(1)
    near &= patches.frame == STATIC
    up, radius = pose.unrotate(Z), scenery.radius
    heights = (max(scenery.knee, scenery.step + radius), scenery.head - radius)
    blocked = []
    for link in np.flatnonzero(near[links].all(1)).tolist():
        start, end = (vec(local[row]) for row in links[link])
        for height in heights:
            a, b = along(start, up, height), along(end, up, height)
            way = (b[0] - a[0], b[1] - a[1], b[2] - a[2])
            touches = scenery.sensor.nearby(a, radius) or scenery.sensor.nearby(b, radius)
            if touches or (way != ZERO and scenery.sensor.sweep(a, way, radius)):
                blocked.append(link)
                break
    return blocked

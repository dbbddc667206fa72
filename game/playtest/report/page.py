"""The report's page: one file, with its script and all of its data inside."""

from __future__ import annotations

import json
from typing import Any

import numpy as np

from ...level.model import Level
from ...paths import ASSETS
from ..context import Context
from ..floor_map import packed
from ..results import Result
from ..survey.arrays import Array, folded, norms
from ..survey.patches import floor_triangles
from .entry import Entry, point

_MOST_FACES = 60_000
_UPRIGHT = 0.2  # A face whose normal has less Z than this is drawn as a line.
_TRACK_POINTS = 48


def drawing_of(context: Context, result: Result, entry: Entry) -> dict[str, Any]:
    """All that the page shows of one level."""
    level = context.level
    return entry | {
        "patches": result.floor.stored(),
        "runPath": list(map(point, result.path)),
        "routePath": list(map(point, result.route_path)),
        "spawn": point(level.spawn.position),
        "goal": level.goal and point(level.goal.position),
        "pads": [point(pad.position) for pad in level.pads],
        "wrap": level.wrap,
        "body": context.feel.body.height,
        "tracks": _tracks(context),
        **_faces(context, level),
    }


def _faces(context: Context, level: Level) -> dict[str, str]:
    """Walls as lines, and slopes that are too steep or deadly as triangles: the largest of each."""
    scenery = context.scenery()
    triangles, up = scenery.triangles, np.where(scenery.two_sided, abs(scenery.normals[:, 2]), scenery.normals[:, 2])
    middles = triangles.mean(1, keepdims=True)
    triangles = triangles + (folded(middles, level.wrap) - middles)

    def largest(rows: Array) -> Array:
        return np.asarray(np.flatnonzero(rows)[np.argsort(-scenery.areas[rows], kind="stable")[:_MOST_FACES]])

    heights = np.ptp(triangles[:, :, 2], axis=1)
    walls = triangles[largest((abs(up) < _UPRIGHT) & (heights > scenery.step))]
    sides = norms((np.roll(walls, -1, 1) - walls)[:, :, :2]).argmax(1)
    ends = [walls[np.arange(len(walls)), (sides + step) % 3, :2] for step in (0, 1)]
    lines = np.concatenate([*ends, walls[:, :, 2].min(1, keepdims=True), walls[:, :, 2].max(1, keepdims=True)], 1)
    rows = largest((up >= _UPRIGHT) & ~floor_triangles(scenery))
    rows = rows[np.argsort(triangles[rows, :, 2].mean(1), kind="stable")]
    shades = np.where(
        scenery.deadly[rows],
        -1,
        0.5 + 0.5 * (scenery.normals[rows] * np.sign(scenery.normals[rows, 2:])) @ (-0.6, 0.6, 0.2),
    )
    slopes = np.concatenate(
        [triangles[rows, :, :2].reshape(-1, 6), triangles[rows, :, 2].min(1, keepdims=True), shades[:, None]], 1
    )
    return {"walls": packed(lines, "<f4"), "slopes": packed(slopes, "<f4")}


def _tracks(context: Context) -> list[list[list[float]]]:
    """The path of each moving solid that goes somewhere."""
    tracks = []
    for frame in context.frames.all[1:500]:
        part = context.level.parts[frame.parts[0]]
        thrown = dict.fromkeys(context.level.switches, 0.0)
        times = np.linspace(0, frame.motion.cycle if frame.motion else 0.0, _TRACK_POINTS).tolist()
        points = np.array([part.pose_at(time, thrown).origin for time in times])
        if np.ptp(points, axis=0).max() > 0.5:
            tracks.append(list(map(point, folded(points, context.level.wrap))))
    return tracks


def page(drawings: list[dict[str, Any]], folder: str) -> str:
    """The script puts text on the page only as text, and no "<" is left in the data to end its element."""
    data = json.dumps({"folder": folder, "levels": drawings}, separators=(",", ":")).replace("<", "\\u003c")
    template, script = ((ASSETS / name).read_text("utf-8") for name in ("report.html", "report.js"))
    return f'{template}<script id="data" type="application/json">{data}</script>\n<script>\n{script}</script>\n'

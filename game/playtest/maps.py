"""A level from above and from the side, as SVG, with the bots' paths on it."""

from __future__ import annotations

import struct
import zlib
from base64 import b64encode
from collections.abc import Iterator, Sequence
from math import dist

import numpy as np
from numpy.typing import NDArray

from controller.vec import Vec

from ..level.model import Level
from ..view.palette import paint_of
from ..view.tessellate import triangles_of

_PIXELS = 520
_SAMPLES = 1_500_000
_VIEWS = {"From above": (0, 1, 2), "From the east": (1, 2, 0)}  # the axes that go right, up, and toward the viewer


def level_map(
    level: Level, route: list[Vec], paths: list[list[Vec]], falls: list[Vec], findings: list[Vec]
) -> list[tuple[str, str]]:
    """Each view's title and picture."""
    points, colors = _scatter(level)
    corners = np.array([*points[:: max(1, len(points) // 5000)], level.spawn.position, *route, *findings])
    low, high = corners.min(0) - 3, corners.max(0) + 3
    views = []
    for title, (right, up, toward) in _VIEWS.items():
        zoom = _PIXELS / max((high - low)[[right, up]])
        width, height = (max(1, round(side * zoom)) for side in (high - low)[[right, up]])

        def pixel(point: Vec, right: int = right, up: int = up, zoom: float = zoom) -> tuple[int, int]:
            return round((point[right] - low[right]) * zoom), round((high[up] - point[up]) * zoom)

        order = np.argsort(points[:, toward])
        x = ((points[order, right] - low[right]) * zoom).astype(int).clip(0, width - 1)
        y = ((high[up] - points[order, up]) * zoom).astype(int).clip(0, height - 1)
        nearness = (points[order, toward] - low[toward]) / (high - low)[toward]
        image = np.full((height, width, 3), (24, 28, 44), np.uint8)
        image[y, x] = (colors[order] * (110 + 130 * nearness[:, None])).clip(0, 255)
        svg = [f'<svg viewBox="0 0 {width} {height}" width="{width}" role="img">']
        svg.append(
            f'<image width="{width}" height="{height}" href="data:image/png;base64,{b64encode(_png(image)).decode()}"/>'
        )
        for kind, lines in (("roam", paths), ("route", [route])):
            for line in (part for whole in lines for part in _unbroken(whole, level)):
                svg.append(f'<polyline class="{kind}" points="{" ".join("{},{}".format(*pixel(p)) for p in line)}"/>')
        marks = [("fall", 2, falls), ("spawn", 5, [level.spawn.position]), ("finding", 9, findings)]
        for kind, radius, spots in [*marks, ("goal", 5, [level.goal.position] if level.goal else [])]:
            svg += ['<circle class="{}" r="{}" cx="{}" cy="{}"/>'.format(kind, radius, *pixel(p)) for p in spots]
        svg += ['<text x="{}" y="{}">{}</text>'.format(*pixel(p), number) for number, p in enumerate(findings, 1)]
        views.append((title, "".join(svg) + "</svg>"))
    return views


def _scatter(level: Level) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Points all over the solids, with their colours. Drawing those takes no rasteriser, whatever the mesh."""
    parts = [part for part in level.parts if part.finish.collide]
    if not parts:
        return np.zeros((0, 3)), np.zeros((0, 3))
    poses = [part.pose_at(0.0) for part in parts]
    meshes = [triangles_of(part.shape) @ pose[1:] + pose.origin for part, pose in zip(parts, poses, strict=True)]
    triangles = np.concatenate(meshes)
    paints = np.repeat([paint_of(part)[:2] for part in parts], list(map(len, meshes)), axis=0)
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.linalg.norm(normals, axis=1) + 1e-12
    paints = np.where((abs(normals[:, 2]) > 0.7 * areas)[:, None], paints[:, 1], paints[:, 0])
    paints *= (0.65 + 0.35 * abs(normals[:, 2] / areas) ** 2)[:, None]
    rng = np.random.default_rng(0)
    picked = np.repeat(np.arange(len(areas)), rng.multinomial(_SAMPLES, areas / areas.sum()))
    a, b = np.sqrt(rng.random((_SAMPLES, 1))), rng.random((_SAMPLES, 1))
    points = (1 - a) * triangles[picked, 0] + a * ((1 - b) * triangles[picked, 1] + b * triangles[picked, 2])
    return points - np.round(points / np.where(level.wrap, level.wrap, np.inf)) * level.wrap, paints[picked]


def _unbroken(path: Sequence[Vec], level: Level) -> Iterator[Sequence[Vec]]:
    """The stretches between wraps."""
    start = 0
    for index in range(1, len(path) + 1):
        if (
            index == len(path)
            or level.distance(path[index], path[index - 1]) < dist(path[index], path[index - 1]) - 1e-6
        ):
            yield path[start:index]
            start = index


def _png(image: NDArray[np.uint8]) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", image.shape[1], image.shape[0], 8, 2, 0, 0, 0)
    rows = b"".join(b"\0" + row.tobytes() for row in image)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")

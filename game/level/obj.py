"""Opening an OBJ file. trimesh reads it, once the few things that it would silently misread are put right."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from numpy.typing import NDArray
from trimesh.exchange.obj import load_obj

from ..errors import BadInput
from ..files import MEGABYTE, decode, read_bytes
from . import limits

_GOOD_LINE = re.compile(r"v(?: [-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?){3}|f(?: -?[1-9]\d{0,8}){3,1000}")


def open_obj(data: bytes, path: Path) -> tuple[trimesh.Scene, list[Path]]:
    text = decode(data, path).replace("\\\n", " ")
    if max(text.count("\nf"), text.count("\nv ") // 3) > limits.TRIANGLES:
        raise BadInput(f"{path}: it is past the limit of {limits.TRIANGLES:,} triangles.")
    vertices, rest = _tidy_lines(text, path)
    if any(line.startswith("f ") and line.count(" ") > 3 for line in rest):
        points = np.asarray(load_obj(StringIO("\n".join(vertices)))["vertices"])
        rest = _split_concave_faces(rest, points)
    # Of a material file only the colours are wanted, and a missing one does no harm.
    materials: Any = {}
    library = re.search(r"^mtllib[ \t]+(.+?)[ \t]*$", text, re.M)
    if library:
        with suppress(BadInput):
            file = path.parent / library[1]
            lines = re.findall(r"^[ \t]*((?:newmtl|Kd)\b.*)", decode(read_bytes(file, MEGABYTE), file), re.M)
            materials["colors.mtl"] = "\n".join(lines).encode()
    tidy = "\n".join(["mtllib colors.mtl", *vertices, *rest, ""])
    return trimesh.load_scene(load_obj(StringIO(tidy), materials, skip_materials=not materials)), []


def _tidy_lines(text: str, path: Path) -> tuple[list[str], list[str]]:
    """The vertex lines, and the face and material lines, with no normals, texture indices or negative indices."""
    vertices: list[str] = []
    rest: list[str] = []
    highest = triangles = 0
    for number, original in enumerate(text.split("\n"), 1):
        kind, *words = original.partition("#")[0].split() or [""]
        if kind == "usemtl":
            rest.append(" ".join([kind, *words]))
        if kind not in ("v", "f"):
            continue
        words = words[:3] if kind == "v" else [word.partition("/")[0] for word in words]
        line = f"{kind} {' '.join(words)}"
        if not _GOOD_LINE.fullmatch(line):
            if len(words) > 1000:
                raise BadInput(f"{path}, line {number}: a face has over 1,000 corners. Export it triangulated.")
            hint = "Numbers need a decimal point, not a comma" if "," in line else "It is cut short or damaged"
            raise BadInput(
                f'{path}, line {number}: "{original[:60]}" is not a vertex or a face. {hint}; export it again.'
            )
        if kind == "v":
            vertices.append(line)
            continue
        corners = [index if index > 0 else len(vertices) + 1 + index for index in map(int, words)]
        if min(corners) < 1:
            raise BadInput(f"{path}, line {number}: a face counts back past the first vertex. Export it again.")
        highest, triangles = max(highest, *corners), triangles + len(corners) - 2
        if triangles > limits.TRIANGLES:
            raise BadInput(f"{path}: it is past the limit of {limits.TRIANGLES:,} triangles.")
        rest.append(_face(corners) if "-" in line else line)
    if not highest or highest > len(vertices):
        cause = f"a face uses vertex {highest}, but there are {len(vertices)}" if highest else "it has no faces"
        raise BadInput(f"{path}: {cause}. It may be cut short; export it again.")
    return vertices, rest


def _face(corners: list[int]) -> str:
    return "f " + " ".join(map(str, corners))


def _split_concave_faces(lines: list[str], points: NDArray[np.float64]) -> list[str]:
    """trimesh makes a fan of every polygon, which would pave over the notch of a concave one."""
    by_size: dict[int, list[int]] = {}
    for number, line in enumerate(lines):
        if line.startswith("f ") and (size := line.count(" ")) > 3:
            by_size.setdefault(size, []).append(number)
    for numbers in by_size.values():
        faces = np.array([lines[number].split()[1:] for number in numbers], int)
        spokes = points[faces[:, 1:] - 1] - points[faces[:, :1] - 1]
        fan = np.cross(spokes[:, :-1], spokes[:, 1:])
        for row in np.flatnonzero(((fan * fan.sum(1, keepdims=True)).sum(-1) < -1e-12).any(1)):
            across = np.delete(np.arange(3), abs(fan[row].sum(0)).argmax())
            corners, outline = faces[row].tolist(), points[faces[row] - 1][:, across].tolist()
            lines[numbers[row]] = "\n".join(_face([corners[i] for i in ear]) for ear in _ears(outline))
    return lines


def _ears(outline: list[list[float]]) -> Iterator[list[int]]:
    """Cut a flat polygon into triangles. One that crosses itself gets some answer too, where Panda3D's own
    triangulator crashes."""

    def turn(a: int, b: int, c: int) -> float:
        (ax, ay), (bx, by), (cx, cy) = outline[a], outline[b], outline[c]
        return (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)

    count = len(outline)
    way = 1 if sum(turn(0, i, i + 1) for i in range(1, count - 1)) > 0 else -1
    dents = [i for i in range(count) if way * turn(i - 1, i, (i + 1) % count) <= 0]
    ring, patience = deque(range(count)), 20 * count
    while len(ring) > 2:
        a, b, c = ring[-1], ring[0], ring[1]
        others = (i for i in dents if outline[i] not in (outline[a], outline[b], outline[c]))
        covers = (i for i in others if min(way * turn(a, b, i), way * turn(b, c, i), way * turn(c, a, i)) >= 0)
        if patience and (way * turn(a, b, c) < 0 or next(covers, None) is not None):
            patience -= 1
        else:
            yield [a, ring.popleft(), c]
        ring.rotate(-1)

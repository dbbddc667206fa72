"""Reading a Wavefront OBJ file, as exporters really write them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from ...files import decode
from ..art import Array, Material, Surface
from ..source import Source
from .mtl import MaterialLibrary, without_comment
from .names import Role, role_of
from .polygons import triangulate
from .scene import Node, Scene
from .tool_textures import FINISHES, LIQUIDS, UNSEEN, Tool, tool_of

Row = tuple[str, ...]
"""The words of a line. The garbage collector would keep going over them if they were in lists."""

_MOST_CORNERS = 1000
_BRUSH = re.compile(r"entity\d+_brush\d+")  # as TrenchBroom names an object
_CONTINUED = re.compile(r"^[ \t]*(?:v[tn]?|f)[ \t](?:[^\n#\\]*+\\[ \t]*\n)+[^\n]*", re.M)
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.A)
_CORNER = re.compile(r"-?0*[1-9]\d{0,8}(?:/(?:-?\d{1,9})?){0,2}", re.A)
_CORNERS = re.compile(rf"(?:{_CORNER.pattern} )*+", re.A)
_NOT_FACES = {**dict.fromkeys("lpf", "Points and lines"), "curv": "Curves", "surf": "NURBS surfaces"}
"""An `f` with fewer than three corners is a line or a point. Older Blenders write loose edges so."""


class _Run(NamedTuple):
    """Faces in a row that have the same object, groups and material."""

    first_face: int
    object: Source | None = None
    groups: Source | None = None  # all that the `g` line says: one name with spaces, or a list of names
    material: str = ""


class _Statements:
    """The file's lines by kind. The words are made into numbers afterwards and all at once, which is far quicker."""

    def __init__(self, text: str, scene: Scene) -> None:
        self._scene = scene
        self.rows: dict[str, list[Row]] = {"v": [], "vt": [], "vn": []}
        self.corners: list[str] = []
        self.faces: list[tuple[int, int, int, int]] = []  # Each has its size, and how many v, vt and vn came before.
        self.runs = [_Run(0)]
        self.libraries: list[str] = []
        # A backslash joins two lines only in a list of numbers. A comment or a name may end in one.
        self._lines = _CONTINUED.sub(_joined, text).split("\n") if "\\" in text else text.split("\n")
        points, uvs, normals = self.rows.values()
        for number, line in enumerate(self._lines, 1):
            words = (line.partition("#")[0] if "#" in line else line).split()
            kind = words[0] if words else ""
            if kind == "f" and len(words) > 3:
                self.corners += words[1:]
                self.faces.append((len(words) - 1, len(points), len(uvs), len(normals)))
            elif kind in self.rows:
                self.rows[kind].append(tuple(words))
            elif kind:
                self._other(kind, line.strip()[len(kind) :].strip(), number)

    def _other(self, kind: str, rest: str, number: int) -> None:
        run = self.runs[-1]._replace(first_face=len(self.faces))
        if kind == "usemtl":
            self.runs.append(run._replace(material=rest))
        elif kind in ("o", "g"):
            source = Source(without_comment(rest)[:100] or "unnamed", line=number)
            self.runs.append(run._replace(groups=source) if kind == "g" else run._replace(object=source, groups=None))
        elif kind == "mtllib":
            self.libraries.append(without_comment(rest))
        elif kind == "f" and (number == len(self._lines) or not all(map(_CORNER.fullmatch, rest.split()[:1]))):
            self.fail_at_bad_line()  # A short face with no line end after it was cut off.
        elif kind in _NOT_FACES:
            self._scene.leave_out_shape(_NOT_FACES[kind], next(iter(_names_of(run)), self._scene.path.stem))

    def numbered(self, *kinds: str) -> Iterator[tuple[int, str, list[str]]]:
        for number, line in enumerate(self._lines, 1):
            kind, *words = line.partition("#")[0].split() or [""]
            if kind in kinds:
                yield number, kind, words

    def fail_at_bad_line(self) -> NoReturn:
        for number, kind, words in self.numbered("v", "f"):
            if kind == "f" and len(words) > _MOST_CORNERS:
                self._scene.fail(f"a face has over {_MOST_CORNERS:,} corners. Export it triangulated.", number)
            good = map(_CORNER.fullmatch, words) if kind == "f" else map(_NUMBER.fullmatch, words[:3])
            if (len(words) < 3 and (kind == "v" or number == len(self._lines))) or not all(good):
                line = self._lines[number - 1]
                hint = "Numbers need a decimal point, not a comma" if "," in line else "It is cut short or damaged"
                self._scene.fail(f'"{line[:60]}" is not a vertex or a face. {hint}; export it again.', number)
        self._scene.fail("a vertex is too far from the origin. Export it again.")


def _joined(statement: re.Match[str]) -> str:
    """The lines that are taken up stay as empty ones, so that later line numbers hold."""
    return statement[0].replace("\\", " ").replace("\n", " ") + "\n" * statement[0].count("\n")


def read_obj(data: bytes, scene: Scene) -> None:
    text = decode(data, scene.path)
    scene.check_size(max(text.count("\nf"), text.count("\nv") // 9, text.count("\nv ") // 3))
    file = _Statements(text, scene)
    points = _numbers(file.rows["v"], 1, 3)
    faces = np.array(file.faces, np.intp).reshape(-1, 4)
    sizes = faces[:, 0]
    sound = (sizes <= _MOST_CORNERS).all() and _CORNERS.fullmatch(" ".join([*file.corners, ""]))
    if points is None or not np.isfinite(points).all() or not sound:
        file.fail_at_bad_line()
    if not len(faces):
        scene.fail_without_faces()
    scene.check_size(int((sizes - 2).sum()))

    given = _indices(file.corners)
    indices = np.where(given < 0, given + np.repeat(faces[:, 1:], sizes, 0), given - 1)
    if indices[:, 0].min() < 0:
        scene.fail("a face counts back past the first vertex. Export it again.")
    if (highest := indices[:, 0].max() + 1) > len(points):
        scene.fail(f"a face uses vertex {highest}, but there are {len(points)}. It may be cut short; export it again.")
    triangles = indices[triangulate(points[indices[:, 0]], sizes)]
    _add_objects(scene, file, points, triangles, np.concatenate([[0], np.cumsum(sizes - 2)]))


def _numbers(rows: list[Row], start: int, width: int, filler: str = "") -> Array | None:
    """`width` numbers from each row, or None if a row is short or has another word. A filler pads short rows."""
    padding = (filler,) * width if filler else ()
    try:
        values = [float(word) for row in rows for word in (row[start:] + padding)[:width]]
    except ValueError:
        return None
    return np.reshape(values, (-1, width)) if len(values) == width * len(rows) else None


def _indices(corners: list[str]) -> NDArray[np.intp]:
    """The numbers of each corner's vertex, UV and normal, with 0 for one that it lacks."""
    padded = " ".join(corners) + " "
    if padded.count("/") < 2 * len(corners):
        padded = " ".join(corner + "/0" * (2 - corner.count("/")) for corner in corners) + " "
    numbers = padded.replace("//", "/0/").replace("/ ", "/0 ").replace("/", " ")
    return np.fromstring(numbers, np.intp, sep=" ").reshape(-1, 3)


def _vertex_colors(rows: list[Row]) -> Array | None:
    """Scanners and Blender write red, green and blue after the position."""
    if all(len(row) < 7 for row in rows):
        return None
    colors = _numbers([row if len(row) >= 7 else () for row in rows], 4, 3, "nan")
    if colors is None:
        return None
    colors = np.nan_to_num(colors / (255 if (colors > 1.5).any() else 1), nan=1.0)
    return np.pad(colors.clip(0, 1), ((0, 0), (0, 1)), constant_values=1)


def _add_objects(
    scene: Scene, file: _Statements, points: Array, triangles: NDArray[np.intp], first_rows: NDArray[np.intp]
) -> None:
    """`first_rows` says where each face's triangles begin."""
    library = MaterialLibrary(scene, file.libraries)
    uvs, normals = _numbers(file.rows["vt"], 1, 2, "0"), _numbers(file.rows["vn"], 1, 3, "0")
    colors = _vertex_colors(file.rows["v"])
    groups: dict[tuple[str, str], list[NDArray[np.intp]]] = {}
    nodes: dict[str, Node] = {}
    textures: dict[str, list[str]] = {}
    ends = [*(run.first_face for run in file.runs[1:]), len(file.faces)]
    runs = [(run, end) for run, end in zip(file.runs, ends, strict=True) if end > run.first_face]
    scene.check_size(objects=len({_names_of(run) for run, _ in runs}))
    for (run, end), source in zip(runs, _sources_of([run for run, _ in runs], scene), strict=True):
        rows = triangles[first_rows[run.first_face] : first_rows[end]]
        groups.setdefault((source.name, run.material), []).append(rows)
        if source.name not in nodes:
            nodes[source.name] = Node(source.name, line=source.line)
    scene.check_size(objects=len(groups))
    for (name, material_name), pieces in groups.items():
        corners, (material, stretch, shift) = np.concatenate(pieces), library.get(material_name)
        mapped = _looked_up(uvs, corners[..., 1]) if material.image else None
        if material.image and mapped is None:
            scene.note("These have a texture but no UV map, so it shows as one colour", name)
        if mapped is not None:
            mapped = (mapped * stretch + shift) * (1, -1) + (0, 1)  # OBJ counts from the image's bottom.
        own_colors, own_normals = _looked_up(colors, corners[..., 0]), _looked_up(normals, corners[..., 2])
        nodes[name].surfaces.append(Surface(material, points[corners[..., 0]], mapped, own_colors, own_normals))
        textures.setdefault(name, []).append(material_name)
    for name, node in nodes.items():
        scene.nodes += _as_brush(scene, node, textures[name]) if _BRUSH.fullmatch(name) else [node]


def _as_brush(scene: Scene, node: Node, textures: list[str]) -> list[Node]:
    """One of TrenchBroom's brushes, with what its tool textures mean. It has a surface for each of `textures`."""
    tools = list(map(tool_of, textures))
    if max(tools) >= Tool.NOTHING:
        scene.omit("brushes with a trigger or hint texture, or the like", node.name)
        return []
    node.properties = FINISHES.get(max(tools), {})
    if max(tools) in LIQUIDS:  # A zone needs all its faces, and has a look of its own.
        return [node]
    faces = list(zip(tools, node.surfaces, strict=True))
    unseen = [surface for tool, surface in faces if tool in UNSEEN]
    node.surfaces = [surface for tool, surface in faces if tool not in (*UNSEEN, Tool.SKY)]
    node.surfaces += [Surface(Material(sky=True), surface.points) for tool, surface in faces if tool is Tool.SKY]
    return [node, Node(node.name, node, surfaces=unseen, properties={"visible": False}, line=node.line)]


def _names_of(run: _Run) -> tuple[str, ...]:
    """Every name that a run's faces go by: their object's, their `g` line's, and each word of that."""
    groups = run.groups.name if run.groups else ""
    return tuple(filter(None, (run.object.name if run.object else "", groups, *groups.split())))


def _sources_of(runs: list[_Run], scene: Scene) -> Iterator[Source]:
    """Of a run's names, one that says something of collision wins. Otherwise the first does."""
    roles = {name: role_of(name) for names in set(map(_names_of, runs)) for name in names}
    known = {name.lower() for name in roles}
    replaced = known & {twin.lower() for role in roles.values() for twin in role.stands_in_for}

    def weight(name: str) -> int:
        dangling = roles[name].stands_in_for and replaced.isdisjoint(map(str.lower, roles[name].stands_in_for))
        return 1 if dangling else 2 * (roles[name] != Role() or name.lower() in replaced)

    for run in runs:
        name = max(_names_of(run), key=weight, default=scene.path.stem)
        place = run.object if run.object and run.object.name == name else run.groups
        yield Source(name, line=place.line if place else 0)


def _looked_up(values: Array | None, indices: NDArray[np.intp]) -> Array | None:
    """A corner that has no such value gets zeros. None where no corner has one."""
    known = (indices >= 0) & (indices < (0 if values is None else len(values)))
    return np.where(known[..., None], values[indices * known], 0.0) if values is not None and known.any() else None

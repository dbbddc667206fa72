"""Writing glTF files for tests. Places are given with Z up, as the game has them, and stored with Y up."""

import json
import struct
from io import BytesIO
from itertools import product

import numpy as np
from PIL import Image

from game.level.reader import read_level

COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def stored(points):
    return np.asarray(points, float)[..., [0, 2, 1]] * (1, 1, -1)


def turn(degrees):
    """About the upright axis."""
    return [0, float(np.sin(np.radians(degrees) / 2)), 0, float(np.cos(np.radians(degrees) / 2))]


def cuboid(x, y, z):
    """The corners of a box's twelve triangles, which face outward."""
    corners = np.array(list(product(x, y, z)), float)
    quads = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    return corners[[quad[i] for quad in quads for i in (0, 1, 2, 0, 2, 3)]]


GROUND = cuboid((-8, 8), (-8, 24), (-1, 0))
WALL = cuboid((-8, 8), (4, 5), (0, 5))


def image_bytes(pixels, kind="PNG", **options):
    data = BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(data, kind, **options)
    return data.getvalue()


class Gltf:
    def __init__(self, *, spawn=True):
        self.doc, self.data = {"asset": {"version": "2.0"}}, b""
        if spawn:
            self.node("Start", translation=[0, 0.01, 0], extras={"spawn": True})

    def add(self, kind, **entry):
        self.doc.setdefault(kind, []).append(entry)
        return len(self.doc[kind]) - 1

    def view(self, data, **more):
        start, self.data = len(self.data), self.data + data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **more)

    def accessor(self, values, kind="f4", **more):
        values = np.asarray(values, kind).reshape(len(values), -1)
        entry = {"componentType": COMPONENTS[kind], "count": len(values), "type": TYPES[values.shape[1]]}
        return self.add("accessors", bufferView=self.view(values.tobytes()), **entry | more)

    def node(self, name, **entry):
        return self.add("nodes", name=name, **entry)

    def mesh(self, points, attributes=None, **primitive):
        position = {} if points is None else {"POSITION": self.accessor(stored(points))}
        return self.add("meshes", primitives=[{"attributes": position | (attributes or {}), **primitive}])

    def thing(self, name, points, color=None, **node):
        material = {"material": self.material(baseColorFactor=color)} if color else {}
        return self.node(name, mesh=self.mesh(points, **material), **node)

    def material(self, more=None, **surface):
        return self.add("materials", pbrMetallicRoughness=surface, **more or {})

    def texture(self, data, **more):
        return self.add("textures", source=self.add("images", bufferView=self.view(data)), **more)

    def animate(self, node, path, times, values, interpolation="LINEAR"):
        sampler = {"input": self.accessor(times), "output": self.accessor(values), "interpolation": interpolation}
        self.add("animations", samplers=[sampler], channels=[{"sampler": 0, "target": {"node": node, "path": path}}])

    def header(self):
        children = {child for node in self.doc["nodes"] for child in node.get("children", ())}
        roots = [index for index in range(len(self.doc["nodes"])) if index not in children]
        return json.dumps(
            {"scenes": [{"nodes": roots}], "buffers": [{"byteLength": len(self.data)}]} | self.doc
        ).encode()

    def packed(self, header=None):
        text = self.header() if header is None else header
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN\0") + self.data
        )
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def level(self, write, **more):
        return read_level(write("model.glb", self.packed()), **more)


def placed(level, time=0.0, parts=None):
    """The triangles of the solid parts."""
    posed = [(part.shape, part.pose_at(time)) for part in parts or level.parts if part.finish.collide]
    return np.concatenate([shape.triangles @ pose[1:] + pose.origin for shape, pose in posed])


def extent(level, time=0.0, parts=None):
    corners = placed(level, time, parts).reshape(-1, 3)
    return np.stack([corners.min(0), corners.max(0)], 1)

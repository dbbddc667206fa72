"""Writing .map files for tests. Places are given in metres, and stored in the map's units."""

import struct

import numpy as np

from game.level.reader import read_level

STANDARD = "0 0 0 1 1"


def face(a, b, c, texture="stone", tail=STANDARD):
    """Its points go clockwise, as seen from outside the brush."""
    points = " ".join("( {:.10g} {:.10g} {:.10g} )".format(*np.multiply(point, 32)) for point in (a, b, c))
    return f"{points} {texture} {tail}"


def brush(x, y, z, texture="stone", tail=STANDARD, *, top=None, more=(), turn=None):
    """A box between these bounds. `more` are further faces, and `turn` is a matrix."""
    low, high = np.array([x, y, z], float).T
    faces = []
    for axis, (u, v) in enumerate(np.eye(3)[[(1, 2), (2, 0), (0, 1)]]):
        for corner, first, second in ((low, u, v), (high, v, u)):
            points = np.array([corner, corner + first, corner + second]) @ (np.eye(3) if turn is None else turn)
            faces.append(face(*points, top if top and axis == 2 and corner is high else texture, tail))
    return "\n".join(["{", *faces, *more, "}"])


def entity(classname, *brushes, at=None, **keys):
    """A double underscore in a key is a dot."""
    keys = {"classname": classname} | keys | ({"origin": " ".join(str(32 * k) for k in at)} if at else {})
    return "\n".join(["{", *(f'"{k.replace("__", ".")}" "{v}"' for k, v in keys.items()), *brushes, "}\n"])


def room(x, y, z, *, overlap=0.5):
    """Six brushes round a space. With no overlap they meet only along their edges."""
    walls = []
    for axis, (low, high) in enumerate((x, y, z)):
        for side in ((low - 0.5, low), (high, high + 0.5)):
            walls.append(
                brush(*(side if k == axis else (a - overlap, b + overlap) for k, (a, b) in enumerate((x, y, z))))
            )
    return walls


FLOOR = brush((-6, 6), (-6, 30), (-1, 0))
WORLD = entity("worldspawn", FLOOR)
START = entity("info_player_start", at=(0, 0, 25 / 32), angle=90)


def across(y, depth=0.5, texture="stone", height=3, **more):
    """A wall, or a trigger, across the floor."""
    return brush((-6, 6), (y, y + depth), (0, height), texture, **more)


def map_of(write, *entities, start=START, name="level.map", **more):
    return read_level(write(name, "".join(entities) + start), **more)


def wad(textures, palette=None):
    """`textures` are arrays of indices, by name. With a palette it is a WAD3."""
    data, entries = b"", b""
    for name, pixels in textures.items():
        pixels = np.asarray(pixels, np.uint8)
        mips = [pixels[:: 2**level, :: 2**level].tobytes() for level in range(4)]
        starts = 40 + np.cumsum([0, *map(len, mips[:3])])
        lump = struct.pack("<16s6I", name.encode(), *pixels.shape[::-1], *starts) + b"".join(mips)
        lump += struct.pack("<H", 256) + palette if palette else b""
        entries += struct.pack(
            "<III c 3x 16s", 12 + len(data), len(lump), len(lump), b"C" if palette else b"D", name.encode()
        )
        data += lump
    return struct.pack("<4sII", b"WAD3" if palette else b"WAD2", len(textures), 12 + len(data)) + data + entries

"""Small levels whose truth is known. By default a jump clears 7.6 m and gets up 1.6 m."""

import numpy as np

from game.config.schema import Feel
from game.playtest.examine import examine
from game.playtest.jobs import Pool
from game.sim.simulation import Order, Simulation
from tests.kit import block, level_of, slab, solid

START = slab((-2, 2), (-2, 4))
USUAL = Feel()


def goal(*position, **more):
    return block("[goal]", position=list(position), **more)


def marker(kind, *position, **more):
    return block(f"[[{kind}]]", position=list(position), **more)


def far_side(gap, top=0, **more):
    return slab((-2, 2), (4 + gap, 10 + gap), top, **more) + goal(0, 8 + gap, top)


def room(x, y, height=4, floor=0):
    (x0, x1), (y0, y1) = x, y
    walls = [((x0 - 1, x1 + 1), (y0 - 1, y0)), ((x0 - 1, x1 + 1), (y1, y1 + 1)), ((x0 - 1, x0), y), ((x1, x1 + 1), y)]
    return slab(x, y, floor) + "".join(slab(*wall, floor + height, height + 1) for wall in walls)


def yard(depth):
    """A floor with a hole 4 m square in it."""
    rim = [((-7, 7), (-4, 3)), ((-7, 7), (7, 10)), ((-7, -2), (3, 7)), ((2, 7), (3, 7))]
    return "".join(slab(x, y, 0, depth + 1) for x, y in rim) + slab((-2, 2), (3, 7), -depth)


def divided_room(left, right, lintel=4):
    """A roofed room, with a thin wall across it that is open from `left` to `right`, up to the lintel."""
    wall = slab((-4, left), (5, 5.2), 4, 4) + slab((right, 4), (5, 5.2), 4, 4)
    wall += slab((left, right), (5, 5.2), 4, 4 - lintel) if lintel < 4 else ""
    return room((-4, 4), (-2, 10)) + slab((-5, 5), (-3, 11), 4.5, 0.5) + wall + goal(0, 8.5, 0, radius=1)


def plate(x, y, name, **keys):
    return slab((x - 0.5, x + 0.5), (y - 0.5, y + 0.5), 0.04, 0.04, switch={"name": name, **keys})


def door(y, switch, half=4):
    return slab((-half, half), (y, y + 0.3), 4, 4, motion={"path": [[0, 0, -4.1]], "speed": 8, "switch": switch})


def hall(length, half=4):
    return room((-half, half), (-2, length)) + goal(0, length - 1, 0, radius=0.5)


def mesh(write, *quads, heading=0):
    points = np.reshape(quads, (-1, 3))
    faces = "".join(f"f {i + 1} {i + 2} {i + 3} {i + 4}\n" for i in range(0, len(points), 4))
    write("mesh.obj", "".join(f"v {x} {y} {z}\n" for x, y, z in points) + faces)
    return solid("mesh", file="mesh.obj", up="z", rotation=[heading, 0, 0])


def flat(x, y, z):
    return [(x[0], y[0], z), (x[1], y[0], z), (x[1], y[1], z), (x[0], y[1], z)]


def examined(write, *blocks, feel=USUAL, effort=0.15, **options):
    with Pool(1) as pool:
        return examine(pool, level_of(write, *blocks), feel, effort=effort, **options)


def played(level, orders, feel=USUAL):
    sim = Simulation(level, feel)
    for order in orders:
        sim.play(order if isinstance(order, Order) else Order(order))
    return sim


def kinds(result):
    return [finding.kind for finding in result.findings]


PLATE = solid(size=[0.6, 0.6, 0.04], position=[3, -1, 0.02], switch="a")
DOOR = solid(size=[2, 0.3, 4], position=[0, 5.1, 2], motion={"path": [[0, 0, -4.2]], "speed": 2, "switch": "a"})

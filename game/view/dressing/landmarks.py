"""Things to see from afar: water, smoke, machines and travellers."""

# ruff: noqa: RUF005  Adding a tuple to an array moves its points.
from __future__ import annotations

from math import tau

import numpy as np

from controller.vec import ZERO, Z, direction

from ...level.tessellate import lathe
from ..geometry import as_bytes
from .kit import IRON, PALE, WOOD, Kind, Kit, Layer, circle, puff, quads, spin, sway

_FACING = (0.0, 1.0, 0.0)
_FOAM = (0.95, 0.99, 1.0)
_SEA_RADIUS = 1500.0


def _waterfall(kit: Kit) -> None:
    """It leaves the origin level, and curves down to the end of the span. It is three metres wide."""
    shares = np.linspace(0, 1, 8)
    line = np.outer(shares, kit.span * (1, 1, 0)) + np.outer(shares**2.5, kit.span * Z)
    fallen = np.r_[0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum()]
    sides = np.array((-1.5, -1.15, 1.15, 1.5))
    bow = np.array([(x, -0.25 * (abs(x) < 1.5), 0) for x in sides])
    grid = line[:, None] + bow * (1 + 0.25 * shares)[:, None, None]
    rows = kit.add(quads(grid), kit.color, layer=Layer.FALL)
    # The water shader takes its place on the picture from `root`, and how white it is from the colour's alpha.
    places = np.dstack(np.broadcast_arrays(sides / 7, fallen[:, None] ** 0.8 / 9, 255.0 * (abs(sides) == 1.5)))
    places = quads(places).reshape(-1, 3)
    rows["root"][:, :2], rows["color"][:, 3] = places[:, :2], places[:, 2]
    for number in range(9):
        spray = kit.lump(kit.span + (0.45 * number - 1.8, -0.3, 0), (0.75, 0.75, 0.65), _FOAM, 0.85)
        spray["normal"] = Z  # With no facets, it can't be taken for rocks.
        puff(spray, kit.jitter(0.8) + (0, 0, 0.9), 1.3, 0.38 * number)


def _sea(kit: Kit) -> None:
    rows = kit.add(quads(np.multiply.outer((0, _SEA_RADIUS), circle(8))), kit.color)
    rows["root"][:, :2] = rows["vertex"][:, :2] / 46


def _smoke(kit: Kit) -> None:
    for number in range(6):
        radius = kit.random.uniform(0.8, 1.2)
        puff(
            kit.lump(ZERO, (radius,) * 3, kit.color, 0.75, fine=True), kit.jitter(0.5) + (2.0, 1.2, 6.5), 7, number / 6
        )


def _cloud(kit: Kit) -> None:
    ball = lathe([(0, -0.4), (0.88, -0.3), (1, 0.1), (0.8, 0.52), (0.42, 0.76), (0, 0.82)], 9).points
    for out, radius in ((0.0, 3.0), (2.9, 2.2), (-3.1, 2.0), (5.0, 1.3)):
        middle = (out, kit.random.uniform(-1, 1), 0.3 * radius - 1.0)
        rows = kit.add(ball * radius + middle, kit.color, 0.85)
        rows["normal"] = (rows["vertex"] - middle) / radius
        underside = (0.75 - rows["normal"][:, 2:]).clip(0)
        rows["color"][:, :3] = as_bytes(kit.color * (1 - underside * (0.17, 0.13, 0.03)))
        sway(rows, np.ones(len(rows)), (0.7, 0.4, 0.2), 17, out / 20)


def _gear(kit: Kit) -> None:
    """Its axle is at the origin, on a wall. It is two metres in radius."""
    rim = circle(48)[:, (0, 2, 1)]
    teeth = np.where(np.arange(49) % 4 < 2, 2.0, 1.68)[:, None]
    front = (0, -0.3, 0)
    kit.add(quads([rim * 1.3 + front, rim * teeth + front]), kit.color, 0.3)
    kit.add(quads([rim * teeth + front, rim * teeth]), np.multiply(kit.color, 0.7), 0.3)
    kit.add(quads([rim[::3] * 1.72, rim[::3] * 1.3]), kit.color, 0.3)
    for spoke in rim[:24:8]:
        kit.rod(-1.4 * spoke + (0, -0.14, 0), 1.4 * spoke + (0, -0.14, 0), 0.15, np.multiply(kit.color, 0.9))
    kit.add(quads([0 * rim[::6] + (0, -0.5, 0), 0.45 * rim[::6] + front]), IRON)
    for _, rows in kit.pieces:
        spin(rows, ZERO, _FACING, 14)


def _windmill(kit: Kit) -> None:
    kit.lathe([(2.6, 0), (1.7, 8)], 8, PALE)
    kit.lathe([(0, 8), (2.2, 8), (1.5, 9.6), (0, 10.6)], 8, kit.color)
    kit.box((0, -2.3, 1), (1.1, 0.6, 2), WOOD)
    hub = np.array((0, -2.6, 8.3))
    kit.rod(hub - (0, 0.2, 0), hub + (0, 1.2, 0), 0.3, WOOD)
    for out in circle(4)[:4, (0, 2, 1)]:
        side = np.cross(out, _FACING)
        sail = [[hub + out * along + side * across for across in (0, 1.5)] for along in (1.3, 6.2)]
        for rows in (kit.rod(hub, hub + 6.4 * out, 0.12, WOOD), kit.sheet(quads(sail), PALE, 0.45)):
            spin(rows, hub, _FACING, 11)


def _balloon(kit: Kit) -> None:
    profile = [(0.7, 2.6), (2.7, 5.2), (3.5, 7.2), (3.1, 9.1), (1.8, 10.3), (0, 10.7)]
    rows = kit.lathe(profile, 12, kit.color, glow=0.3)
    middles = rows["vertex"].reshape(-1, 3, 3).mean(1).repeat(3, 0)
    rows["color"][np.arctan2(middles[:, 1], middles[:, 0]) * 12 / tau % 2 < 1, :3] = np.multiply(PALE, 255)
    kit.lathe([(0, 0), (0.7, 0), (0.85, 1), (0, 0.9)], 4, WOOD)
    for corner in circle(4)[:4]:
        kit.rod(0.8 * corner + Z, 0.7 * corner + (0, 0, 2.6), 0.04, IRON, 3)
    for _, rows in kit.pieces:
        sway(rows, np.ones(len(rows)), (0.5, 0.2, 0.8), 13)


def _boat(kit: Kit) -> None:
    kit.add(
        quads([circle(8) * (*size, 0) + (0, 0, z) for *size, z in ((0, 0, 0.6), (3.2, 1.1, 0.8), (2.3, 0.6, -0.3))])[
            :, ::-1
        ],
        WOOD,
    )
    kit.rod((0.3, 0, 0), (0.3, 0, 7), 0.08, WOOD)
    kit.sheet([(0.2, 0, 1.4), (-2.9, 0.6, 1.5), (0.2, 0, 6.8)], PALE, 0.5)
    kit.sheet([(0.5, 0, 1.3), (3.1, 0.3, 1.1), (0.5, 0, 6.0)], kit.color, 0.5)
    for _, rows in kit.pieces:
        sway(rows, np.ones(len(rows)), ZERO, 4.5)
        rows["swing"][:, :3] = np.cross((0.06, 0.03, 0), rows["vertex"])


def _birds(kit: Kit) -> None:
    """A flock that wheels round the origin."""
    for number in range(7):
        out = np.array(direction(51 * number + kit.random.uniform(-18, 18)))
        middle, ahead = out * kit.random.uniform(6, 11) + kit.jitter(0, 2.5), np.cross(Z, out)
        for side in (-1, 1):
            wrist, tip = (
                middle + side * out * far + (0, 0, up + 0.25 * side * far) for far, up in ((0.45, 0.22), (1.0, 0.1))
            )
            wing = [
                (middle + 0.3 * ahead, middle - 0.3 * ahead, wrist + 0.15 * ahead),
                (wrist + 0.15 * ahead, middle - 0.1 * ahead, tip - 0.2 * ahead),
            ]
            spin(kit.sheet(wing, kit.color, 0.6), ZERO, Z, 13 + number % 3)


KINDS = {
    "waterfall": Kind(_waterfall, "#7fd0f0", Layer.AIRY),
    "sea": Kind(_sea, "#2f9fd0", Layer.SEA),
    "smoke": Kind(_smoke, "#f2eef5", Layer.AIRY),
    "cloud": Kind(_cloud, "#fffdfa", Layer.AIRY, wild=True),
    "gear": Kind(_gear, "#b98a68", Layer.AIRY),
    "windmill": Kind(_windmill, "#e2574c", Layer.AIRY),
    "balloon": Kind(_balloon, "#f0705a", Layer.AIRY),
    "boat": Kind(_boat, "#f0705a", Layer.AIRY),
    "birds": Kind(_birds, "#fffaf0", Layer.AIRY),
}

"""Small things that drift in the air."""

from __future__ import annotations

import numpy as np

from controller.vec import Vec

from .kit import Kind, Kit, Layer, circle, puff


def _drift(kit: Kit, count: int, reach: float, size: float, trip: Vec, period: float) -> None:
    """Specks that make a `trip` again and again, each through a place of its own within `reach` of the origin."""
    rng = np.random.default_rng(kit.random.getrandbits(32))
    ways = trip + rng.uniform(-1, 1, (count, 3)) * (1.0, 1.0, 0.6)
    starts = rng.uniform(-reach, reach, (count, 3)) * (1.0, 1.0, 0.4) - ways / 2
    axes = np.linalg.qr(rng.normal(size=(count, 3, 3)))[0] * size * rng.uniform(0.6, 1.2, (count, 1, 1))
    rows = kit.add(circle(5)[[0, 1, 2, 0, 2, 3, 0, 3, 4]] @ axes + starts[:, None], kit.color, 1.0)
    for speck, way in zip(rows.reshape(count, -1), ways, strict=True):
        puff(speck, way, period * kit.random.uniform(0.8, 1.2), kit.random.random())


def _snowfall(kit: Kit) -> None:
    _drift(kit, 220, 10.0, 0.05, (2.0, 1.2, -7.0), 6.0)


def _petals(kit: Kit) -> None:
    _drift(kit, 26, 3.0, 0.09, (2.4, 1.6, -3.6), 5.0)


def _fireflies(kit: Kit) -> None:
    _drift(kit, 30, 4.5, 0.05, (0.0, 0.0, 0.8), 4.0)


KINDS = {
    "snowfall": Kind(_snowfall, "#ffffff", Layer.SMALL),
    "petals": Kind(_petals, "#ffc4da", Layer.SMALL),
    "fireflies": Kind(_fireflies, "#fff08a", Layer.SMALL),
}

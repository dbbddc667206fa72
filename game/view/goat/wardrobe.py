"""The things that gems buy for the goat to wear."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import cos, sin, tau
from typing import NamedTuple

from ...level.finish import color_of
from ..modelling import Model
from ..palette import GOLD, INK, WHITE
from .parts import LEAF, SIDES, Knit

_RED, _STRAW, _ORANGE, _BRASS = map(color_of, ("#f2453d", "#f2d489", "#ff9440", "#d9952b"))
_TEAL, _LILAC, _ROSE = map(color_of, ("#2fb5b0", "#b48cf2", "#ff8fb8"))
CROWN_BASE = (0.0, 0.03, 0.47)
"""Where the crown sits, in the head's axes."""


class Garment(NamedTuple):
    title: str
    slot: str  # One thing is worn in each: "head", "face", "neck", "back" or "jumper".
    price: int | None  # in gems. With none, it can only be won.
    look: Callable[[], Model] | Knit  # A model is in the head's axes for the head and face, and else the trunk's.


def _bell() -> Model:
    bell = [(0, -0.065), (0.07, -0.075), (0.072, -0.055), (0.052, -0.02), (0.042, 0.03), (0, 0.05)]
    model = Model(nearness=2).lathe([_BRASS, _BRASS, *[GOLD] * 4], bell, (0, 0.235, 0.34), hpr=(0, 14, 0))
    return model.blob(INK, (0, 0.255, 0.26), (0.02, 0.02, 0.02))


def _daisies() -> Model:
    ring = [(0.235 * sin(tau * i / 18), 0.215 * cos(tau * i / 18), 0.39 + 0.03 * cos(tau * i / 18)) for i in range(19)]
    model = Model(nearness=2).tube(LEAF, ring, 0.02)
    petals = [(0, 0), (0.05, 0), (0.058, 0.012), (0.024, 0.022), (0.018, 0.036), (0, 0.04)]
    for i, place in enumerate(ring[:-1:2]):
        color = (WHITE, _ROSE, WHITE)[i % 3]
        model.lathe([color, color, color, GOLD, GOLD, GOLD], petals, place, hpr=(-40 * i, -58, 0))
    return model


def _bobble_hat() -> Model:
    hat = [(0.2, 0), (0.265, 0), (0.275, 0.035), (0.255, 0.075), (0.235, 0.11), (0.2, 0.155), (0.12, 0.22), (0, 0.24)]
    colors = [WHITE, WHITE, WHITE, _TEAL, WHITE, _TEAL, _TEAL, _TEAL]
    model = Model(nearness=2).lathe(colors, hat, (0, -0.015, 0.355), (1.0, 0.95, 1.0), (0, 14, 0))
    return model.blob(_RED, (0, -0.09, 0.65), (0.075, 0.075, 0.075))


def _straw_hat() -> Model:
    hat = [(0, 0), (0.42, -0.025), (0.43, -0.01), (0.22, 0.025), (0.21, 0.08), (0.18, 0.15), (0, 0.17)]
    return Model(nearness=2).lathe([*[_STRAW] * 3, _RED, *[_STRAW] * 3], hat, (0, -0.01, 0.41), hpr=(0, 13, 0))


def _chick() -> Model:
    model = (
        Model(nearness=2).blob(GOLD, (0, 0.0, 0.55), (0.085, 0.1, 0.085)).blob(GOLD, (0, 0.045, 0.665), (0.068,) * 3)
    )
    model.tube(_ORANGE, [(0, 0.1, 0.66), (0, 0.145, 0.655)], (0.02, 0.005))
    model.tube(GOLD, [(0, -0.07, 0.56), (0, -0.14, 0.62)], (0.04, 0.01))
    for side in SIDES:
        model.blob(INK, (side * 0.035, 0.1, 0.685), (0.011, 0.008, 0.014), inked=False)
        model.blob(_STRAW, (side * 0.08, -0.01, 0.555), (0.02, 0.06, 0.045))
    return model


def _sunglasses() -> Model:
    model = Model(nearness=2).tube(_RED, [(-0.05, 0.28, 0.295), (0, 0.29, 0.305), (0.05, 0.28, 0.295)], 0.012)
    lens = [(0, -0.01), (0.094, -0.01), (0.094, 0.01), (0.076, 0.016), (0, 0.022)]
    for side in SIDES:
        model.lathe([_RED, _RED, _RED, INK, INK], lens, (side * 0.13, 0.255, 0.285), (1, 0.85, 1), (-side * 20, -88, 0))
        model.blob(WHITE, (side * 0.137 + 0.02, 0.277 - side * 0.008, 0.31), (0.02, 0.006, 0.009), inked=False)
        model.tube(_RED, [(side * 0.22, 0.215, 0.3), (side * 0.285, 0.09, 0.31), (side * 0.29, 0, 0.31)], 0.012)
    return model


def _wings() -> Model:
    model = Model()
    for side in SIDES:
        for x, z, size, lean, color in ((0.33, 0.42, 0.24, -32, _LILAC), (0.27, 0.16, 0.17, 28, _ROSE)):
            hpr, centre = (-side * 24, 0.0, side * lean), (side * x, -0.36, z)
            model.blob(color, centre, (size, 0.016, 0.62 * size), hpr)
            model.blob(WHITE, centre, (0.42 * size, 0.022, 0.28 * size), hpr, inked=False)
    return model


def crown() -> Model:
    x, y, z = CROWN_BASE
    band = [(0.085, 0.06), (0.085, 0), (0.1, 0), (0.104, 0.025), (0.115, 0.08), (0.085, 0.06)]
    model = Model(nearness=2).lathe([_BRASS, _BRASS, _BRASS, GOLD, GOLD, GOLD], band, CROWN_BASE, (1.15, 1.15, 1.15))
    for i in range(6):  # a point for each star
        a, b = sin(tau * i / 6), cos(tau * i / 6)
        tip = (x + 0.15 * a, y + 0.15 * b, z + 0.2)
        model.tube(GOLD, [(x + 0.1 * a, y + 0.1 * b, z + 0.075), tip], (0.036, 0.008))
        model.blob((_RED, _TEAL)[i % 2], tip, (0.022, 0.022, 0.022))
    return model


WARDROBE = {
    "bell": Garment("Brass bell", "neck", 1, _bell),
    "daisies": Garment("Daisy chain", "head", 2, _daisies),
    "moss": Garment("Moss jumper", "jumper", 2, Knit(color_of("#4f9e55"), color_of("#f2e6b0"))),
    "rose": Garment("Rose jumper", "jumper", 2, Knit(_ROSE, WHITE)),
    "sunglasses": Garment("Sunglasses", "face", 3, _sunglasses),
    "bobble hat": Garment("Bobble hat", "head", 3, _bobble_hat),
    "straw hat": Garment("Straw hat", "head", 3, _straw_hat),
    "midnight": Garment("Midnight jumper", "jumper", 4, Knit(color_of("#35305e"), GOLD)),
    "chick": Garment("A passenger", "head", 4, _chick),
    "wings": Garment("Butterfly wings", "back", 6, _wings),
    "crown": Garment("Crown of six stars", "head", None, crown),
}
"""By the name that is stored, so a name must never change."""


def outfit(names: Iterable[str]) -> tuple[Garment, ...]:
    """The garments with these names. Unknown names are left out, and of two for one slot the last is worn."""
    return tuple({WARDROBE[name].slot: WARDROBE[name] for name in names if name in WARDROBE}.values())


def knit_of(garments: Iterable[Garment]) -> Knit:
    return next((garment.look for garment in garments if isinstance(garment.look, Knit)), Knit())

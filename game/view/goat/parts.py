"""The rigid parts of the goat's model. Each is in its own axes, facing +Y, and is made only once."""

from __future__ import annotations

from functools import cache
from math import cos, sin
from typing import NamedTuple

from ...level.finish import Color, color_of
from ..modelling import Model

SIDES = (-1.0, 1.0)
THIGH, UPPER_ARM = 0.29, 0.23
"""The shin and the forearm are as long."""

FUR, _MUZZLE, _TAN, _PINK = map(color_of, ("#fff6e6", "#fff0dc", "#db995c", "#f79a9a"))
_HORN, _RIDGE, HOOF = map(color_of, ("#8a5a44", "#6b4238", "#54383f"))
_SCARF, _PACK, _STRAP, _BLANKET = map(color_of, ("#f2453d", "#f7b733", "#b8672e", "#3fa37a"))
_SHORTS, LEAF = color_of("#57466b"), color_of("#62b34f")


class Knit(NamedTuple):
    """The jumper's colours."""

    wool: Color = color_of("#3f6fe0")
    trim: Color = color_of("#fff0d0")


@cache
def trunk(knit: Knit) -> Model:
    """From the hips up, with the scarf's collar and the pack."""
    wool, trim = knit
    jumper = [(0, 0), (0.225, 0.0), (0.24, 0.045), (0.238, 0.13), (0.232, 0.165), (0.225, 0.2), (0.217, 0.235)]
    jumper += [(0.185, 0.35), (0.13, 0.44), (0, 0.48)]
    model = Model().lathe([trim, trim, wool, trim, wool, trim, *[wool] * 4], jumper, size=(1.0, 0.88, 1.0))
    model.blob(_SHORTS, (0, 0, 0.0), (0.205, 0.175, 0.125))
    model.lathe(_SCARF, [(0.1, -0.06), (0.19, -0.05), (0.215, 0), (0.19, 0.05), (0.1, 0.06)], (0, 0.01, 0.435))
    pack = [(0, -0.15), (0.12, -0.145), (0.16, -0.09), (0.16, 0.03), (0.168, 0.04), (0.15, 0.11), (0, 0.135)]
    model.lathe([*[_PACK] * 3, *[_STRAP] * 4], pack, (0, -0.235, 0.26), (1.0, 0.7, 1.0))
    model.blob(FUR, (0, -0.35, 0.29), (0.026, 0.012, 0.03), inked=False)
    roll = [(0, -0.21), (0.055, -0.21), (0.066, -0.19), *((0.066, x) for x in (-0.12, -0.08, 0.08, 0.12, 0.19))]
    colors = [trim, _BLANKET, _BLANKET, _STRAP, _BLANKET, _STRAP, _BLANKET, _BLANKET, trim, trim]
    model.lathe(colors, [*roll, (0.055, 0.21), (0, 0.21)], (0, -0.26, 0.1), hpr=(0, 0, 90))
    return model


@cache
def tail() -> Model:
    path = [(0, 0, 0), (0, -0.08, -0.01), (0, -0.15, 0.02), (0, -0.2, 0.08)]
    return Model().tube([_TAN, FUR, FUR], path, (0.035, 0.058, 0.048, 0.01))


@cache
def skull() -> Model:
    """What the face is painted on. The origin is at the neck."""
    model = Model(nearness=1.5).blob(FUR, (0, 0.01, 0.225), (0.3, 0.26, 0.245))
    return model.blob(_MUZZLE, (0, 0.205, 0.125), (0.155, 0.15, 0.11), inked=False)


@cache
def horns() -> Model:
    """With the forelock and the beard."""
    model = Model().tube(FUR, [(0, 0.22, 0.04), (0, 0.245, -0.02), (0, 0.29, -0.065)], (0.04, 0.04, 0.008))
    for x, reach in ((-0.05, 0.8), (0.0, 1.0), (0.05, 0.8)):
        lock = [(x / 2, 0.1, 0.43), (x, 0.1 + 0.05 * reach, 0.49), (1.7 * x, 0.1 + 0.13 * reach, 0.51)]
        model.tube(_TAN, lock, (0.04, 0.036, 0.008))
    for side in SIDES:
        arc = [
            (side * (0.115 + 0.01 * i + 0.0022 * i * i), 0.05 - 0.17 * (1 - cos(0.3 * i)), 0.41 + 0.27 * sin(0.3 * i))
            for i in range(8)
        ]
        model.tube([_HORN, _RIDGE] * 4, arc, [0.064 - 0.007 * i for i in range(8)])
    return model


@cache
def ear(side: float) -> Model:
    path = [(side * x, 0, z) for x, z in ((0, 0), (0.08, 0), (0.17, -0.01), (0.25, -0.03))]
    model = Model().tube(_TAN, path, (0.025, 0.04, 0.042, 0.018), flat=1.9)
    return model.blob(_PINK, (side * 0.145, 0.026, -0.008), (0.088, 0.022, 0.045), (0, 0, side * 8), inked=False)


@cache
def sprig() -> Model:
    """Something to chew. It grows from the mouth."""
    model = Model().tube(LEAF, [(0, 0, 0), (0.12, 0.05, 0.0), (0.24, 0.06, 0.04)], 0.009)
    for x, z, lean in ((0.13, 0.035, -50), (0.19, -0.015, 35), (0.28, 0.06, -25)):
        model.blob(LEAF, (x, 0.055, z), (0.05, 0.012, 0.026), (0, 0, lean))
    return model


@cache
def scarf_link(number: int) -> Model:
    """One of three lengths of the scarf's loose end. The last has a stripe."""
    width, colors = 0.048 + 0.009 * number, [_SCARF, FUR if number == 2 else _SCARF, _SCARF]
    return Model().tube(colors, [(0, -y, 0) for y in (0.02, 0.06, 0.09, 0.12)], width, flat=0.3)


@cache
def thigh() -> Model:
    path = [(0, y, 0) for y in (0, 0.18, 0.195, THIGH)]
    return Model().tube([_SHORTS, _SHORTS, FUR], path, (0.102, 0.108, 0.082, 0.075))


@cache
def shin() -> Model:
    return Model().tube(FUR, [(0, y, 0) for y in (0, 0.16, THIGH - 0.03)], (0.075, 0.07, 0.082))


@cache
def foot() -> Model:
    """A cloven hoof. The origin is at the ankle."""
    model, toe = Model(), [(0, 0), (0.92, 0), (1, 0.16), (0.85, 0.65), (0.5, 1), (0, 1.05)]
    for side in SIDES:
        model.lathe(HOOF, toe, (side * 0.046, 0.03, -0.1), (0.06, 0.13, 0.13), (-side * 7, 0, 0))
    return model


@cache
def upper_arm(knit: Knit) -> Model:
    return Model().tube(knit.wool, [(0, 0, 0), (0, UPPER_ARM, 0)], (0.072, 0.066))


@cache
def forearm(knit: Knit) -> Model:
    path = [(0, y, 0) for y in (0, 0.09, 0.13, 0.135, 0.19)]
    model = Model().tube([knit.wool, knit.trim, FUR, FUR], path, (0.065, 0.068, 0.066, 0.05, 0.056))
    for side in SIDES:
        toe = [(side * 0.026, 0.205, 0), (side * 0.033, 0.25, 0), (side * 0.028, 0.285, 0)]
        model.tube(HOOF, toe, (0.036, 0.034, 0.018), flat=1.35)
    return model

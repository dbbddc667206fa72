"""The postures that need no memory of where the limbs have been. They are in the figure's own space."""

from __future__ import annotations

from math import acos, asin, cos, degrees, pi, radians, sin, tau

from controller.easing import clamp, smooth
from controller.vec import ZERO, Vec, X, Y, Z, along, cross, flat, lerp, unit

from ..trophies import CATCH_TIME
from .figure import ANKLE, HEIGHT, HIPS, NECK, Posture
from .parts import SIDES

_BASE_RADIUS = 0.35  # of the capsule's round base, which is what touches a slope
_LEAP_TIME, _LEAP_HEIGHT = 0.62, 0.75


def flying(rise: float, pace: float, tuck: float, bank: float, clock: float) -> Posture:
    falling, rush = smooth(0.45 - rise / 12), smooth((-rise - 14) / 25)
    stride, flap = clamp(pace / 6), 0.07 * rush * sin(19 * clock)
    hips = HIPS - 0.33 * tuck
    lean = 5 - 9 * stride - 9 * falling - 22 * rush - 45 * tuck
    return Posture(
        (0.0, 0.0, hips),
        (8 - 8 * falling, lean, bank),
        (0.0, 10 - 22 * falling + 15 * rush + 45 * tuck, 0.0),
        lerp((-0.12, 0.14 + 0.14 * stride, 0.34 - 0.2 * tuck), (-0.17 - 0.1 * rush, 0.14 + flap, 0.09), falling),
        lerp((0.12, -0.08 - 0.24 * stride, 0.04 + 0.1 * stride), (0.17 + 0.1 * rush, -0.12 - flap, 0.14), falling),
        lerp((-0.33, -0.2, hips + 0.08), (-0.55, 0.04, hips + 0.5 + 0.12 * rush - flap), falling),
        lerp((0.38, 0.16, hips + 0.72), (0.55, 0.04, hips + 0.5 + 0.12 * rush + flap), falling),
        (-20, -35, 0),
    )


def sliding(normal: Vec, clock: float) -> Posture:
    """Sitting on the slope with the heels out in front, one hand trailing on it and the other up for balance."""
    out = unit(flat(normal)) if flat(normal) != ZERO else Y
    across = cross(out, Z)
    down, steepness = cross(normal, across), degrees(acos(clamp(normal[2], -1, 1)))
    contact, wobble = along((0.0, 0.0, _BASE_RADIUS), normal, -_BASE_RADIUS), sin(15 * clock)

    def on_slope(x: float, ahead: float, lift: float) -> Vec:
        return along(along(along(contact, X, x), down, ahead), normal, lift)

    hips, back = on_slope(0.0, -0.3, 0.3), clamp(62 - 0.85 * steepness, 0, 26)
    return Posture(
        hips,
        (3 * wobble, back * out[1], -back * out[0] + 3 * wobble),
        (0.0, -0.9 * back * out[1] - 12, 0.0),
        on_slope(-0.2, 0.2, 0.2 + 0.03 * wobble),
        on_slope(0.19, 0.1, 0.42 - 0.05 * wobble),
        along(along(hips, X, -0.5), normal, -0.14),
        (hips[0] + 0.52, hips[1] + 0.08, hips[2] + 0.78 + 0.07 * wobble),
        (25 * out[1], 50 * out[1], 0.0),
    )


def butting(clock: float) -> Posture:
    """A dash: horns first, with the arms swept back and the legs trailing."""
    shiver = 0.02 * sin(40 * clock)
    return Posture(
        (0.0, -0.3, HIPS + 0.02),
        (0.0, -68.0, 0.0),
        (0.0, -8.0, 0.0),
        (-0.13, -0.72, 0.28 + shiver),
        (0.13, -0.45, 0.14 - shiver),
        (-0.4, -0.42, HIPS + 0.3 - shiver),
        (0.4, -0.42, HIPS + 0.3 + shiver),
        (-70, -55, 0),
    )


def skidding(travel: Vec, clock: float) -> Posture:
    """The feet are dug in ahead, along this level direction of travel, and the trunk leans away from them."""
    (x, y, _), wobble = travel, sin(24 * clock)
    hips = (-0.14 * x, -0.14 * y, HIPS - 0.17)
    left_foot, right_foot = (along((side * 0.17, 0.0, 0.0), travel, 0.3 + 0.1 * side) for side in SIDES)
    left_hand, right_hand = (
        along((side * 0.56, 0.0, hips[2] + 0.5 + 0.08 * side * wobble), travel, -0.12) for side in SIDES
    )
    toes = 25 * max(0.0, y)
    return Posture(
        hips,
        (0.0, 28 * y, -28 * x),
        (0.0, -18 * y, 14 * x),
        left_foot,
        right_foot,
        left_hand,
        right_hand,
        (toes, toes, 0),
    )


def sliding_low(normal: Vec, clock: float) -> Posture:
    """A crouching slide: lying back on one hip, with a heel out in front and a hand trailing on the ground."""
    wobble = sin(13 * clock)

    def over_ground(x: float, y: float, lift: float) -> Vec:
        return (x, y, lift - (normal[0] * x + normal[1] * y) / max(0.5, normal[2]))

    return Posture(
        over_ground(0.0, 0.05, 0.24),
        (0.0, 56 + 2 * wobble - 45 * normal[1], 6.0),
        (0.0, -46.0, -5.0),
        over_ground(-0.16, 0.36, 0.02),
        over_ground(0.14, 0.62, 0.1),
        over_ground(-0.46, -0.4, 0.07),
        over_ground(0.5, -0.05, 0.72 + 0.05 * wobble),
        (10, 55, 0),
    )


def kicking_off() -> Posture:
    """Just after a wall kick: one leg still straight out behind, the other knee up, and both arms reaching."""
    return Posture(
        (0.0, 0.0, HIPS),
        (0.0, -26.0, 0.0),
        (0.0, 34.0, 0.0),
        (-0.12, 0.26, 0.42),
        (0.12, -0.56, 0.24),
        (-0.3, 0.52, HIPS + 0.85),
        (0.36, 0.42, HIPS + 0.72),
        (-15, -75, 0),
    )


def springing() -> Posture:
    """Just after an air jump: both knees drawn up, and the arms flung wide."""
    left_foot, right_foot = ((side * 0.15, 0.14, 0.44) for side in SIDES)
    left_hand, right_hand = ((side * 0.64, 0.0, HIPS + 0.62) for side in SIDES)
    return Posture(
        (0.0, 0.0, HIPS),
        (0.0, -14.0, 0.0),
        (0.0, 24.0, 0.0),
        left_foot,
        right_foot,
        left_hand,
        right_hand,
        (-40, -40, 0),
    )


def pushing(wall: Vec, clock: float) -> Posture:
    """Leaning into a wall with this normal, with both hands on it and the feet scuffing behind."""
    heave, stride = sin(5.5 * clock), [sin(5.5 * clock + phase) for phase in (0, pi)]
    left_hand, right_hand = (along((side * 0.36, 0.0, 1.2), wall, -0.29) for side in SIDES)
    left_foot, right_foot = (
        (side * 0.15, -0.42 + 0.16 * swing, 0.07 * max(0.0, side * sin(5.5 * clock - pi / 2)))
        for side, swing in zip(SIDES, stride, strict=True)
    )
    return Posture(
        (0.0, -0.27, HIPS - 0.08 + 0.012 * heave),
        (6 * heave, -24, 0.0),
        (34, 4, 6),
        left_foot,
        right_foot,
        left_hand,
        right_hand,
        (-25, -25, 0),
    )


def leap_height(seconds: float) -> float:
    """How high the figure is drawn over the ground, so long into a celebration. A big leap, and then hops."""
    share = (seconds - CATCH_TIME) / _LEAP_TIME
    if share < 1:
        return 4 * _LEAP_HEIGHT * max(0.0, share * (1 - share))
    return 0.13 * max(0.0, sin(7 * (share - 1) * _LEAP_TIME - 2))


def leap_spin(seconds: float) -> float:
    return 360 * smooth((seconds - CATCH_TIME) / _LEAP_TIME) % 360


def cheering(seconds: float) -> Posture:
    """A crouch while the star comes down, a leap, and then the star held high."""
    lift, up = leap_height(seconds), smooth((seconds - CATCH_TIME + 0.08) / 0.16)
    dip = smooth(seconds / CATCH_TIME) * (1 - up)
    hips, sway, tuck = HIPS - 0.2 * dip + lift, sin(3.5 * seconds) * up, 0.3 * lift
    left_hand, right_hand = (
        lerp((side * 0.36, -0.1, hips), (side * 0.44 + 0.04 * sway, 0.1, hips + 0.95), up) for side in SIDES
    )
    return Posture(
        (0.02 * sway, -0.08 * dip, hips),
        (0.0, 7 * up - 16 * dip, 4 * sway),
        (0.0, 34 * dip + 6 * up, -7 * sway),
        (-0.17, -0.4 * tuck, lift + tuck),
        (0.17, 0.5 * tuck, lift + 0.6 * tuck),
        left_hand,
        right_hand,
        (-50 * lift, -50 * lift, 0),
    )


def swimming(stroke: float, tilt: float, effort: float, surface: float, under: float) -> Posture:
    """A doggy paddle, `tilt` degrees from upright and `stroke` cycles in.

    Afloat, its chin is over the water's height, `surface`. As `under` goes to 1 its hips go to the body's middle.
    """
    c, s, beat = cos(radians(tilt)), sin(radians(tilt)), tau * stroke
    up, chest = (0.0, s, c), (0.0, c, -s)
    afloat = along((0.0, 0.3 * s, surface + 0.04 + 0.02 * sin(2 * beat)), up, -NECK)
    hips = lerp(afloat, along((0.0, 0.0, HEIGHT / 2), up, -0.15), under)

    def on_trunk(x: float, ahead: float, height: float) -> Vec:
        return along(along(along(hips, X, x), chest, ahead), up, height)

    kick, pull = 0.1 + 0.12 * effort, 0.08 + 0.1 * effort
    left_foot, right_foot = (
        along(on_trunk(side * 0.14, side * kick * sin(beat), -0.5 - side * 0.06 * cos(beat)), Z, -ANKLE)
        for side in SIDES
    )
    left_hand, right_hand = (
        on_trunk(
            side * (0.46 - 0.2 * effort), 0.28 - side * pull * cos(beat), 0.3 + 0.22 * effort - side * pull * sin(beat)
        )
        for side in SIDES
    )
    pointed = -tilt - 35
    return Posture(
        hips,
        (0.0, -tilt, 5 * sin(beat)),
        (0.0, min(0.95 * tilt, 58.0) + 4, -3 * sin(beat)),
        left_foot,
        right_foot,
        left_hand,
        right_hand,
        (pointed, pointed, -tilt),
    )


def surfing(normal: Vec, clock: float) -> Posture:
    """Side on and low, with both hooves on the ramp and the arms out."""
    contact, wobble = along((0.0, 0.0, _BASE_RADIUS), normal, -_BASE_RADIUS), sin(7 * clock)
    way, up = unit(along(Y, normal, -normal[1])), unit(lerp(Z, normal, 0.4))
    hips, side = along(contact, up, HIPS - 0.16 + 0.015 * wobble), 1.0 if normal[0] < 0 else -1.0
    lead, trail = along(contact, way, 0.27), along(contact, way, -0.27)
    ahead, behind = (along(along(hips, up, 0.4 + 0.06 * k * wobble), Y, 0.58 * k) for k in (1, -1))
    return Posture(
        hips,
        (48 * side, -12 + side * 0.6 * degrees(asin(up[0])), 0.6 * degrees(asin(up[0]))),
        (-44 * side, 8.0, -0.5 * degrees(asin(up[0]))),
        *((trail, lead, behind, ahead) if side > 0 else (lead, trail, ahead, behind)),
        ZERO,
    )

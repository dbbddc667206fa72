"""The parts' colours stay apart for players with the common kinds of colour blindness."""

from itertools import combinations

import numpy as np
import pytest

from game.view import palette

# Machado, Oliveira and Fernandes (2009), at full severity. They apply to linear RGB.
EYES = {
    "usual": np.eye(3),
    "protanopia": [(0.152286, 1.052583, -0.204868), (0.114503, 0.786281, 0.099216), (-0.003882, -0.048116, 1.051998)],
    "deuteranopia": [(0.367322, 0.860646, -0.227968), (0.280085, 0.672501, 0.047413), (-0.01182, 0.04294, 0.968881)],
    "tritanopia": [(1.255528, -0.076749, -0.178779), (-0.078411, 0.930809, 0.147602), (0.004733, 0.691367, 0.3039)],
}
TO_XYZ = np.array([(0.4124, 0.3576, 0.1805), (0.2126, 0.7152, 0.0722), (0.0193, 0.1192, 0.9505)])
VITAL = ["CLIMBABLE", "MOVING", "DANGER"]
OTHERS = ["ICE", "ROUGH", "BELT", "BOUNCY", "CRUMBLY", "SWITCH"]


def seen(color, eye):
    """In CIELAB, where a distance of about 2 can just be noticed."""
    rgb = np.array(color)
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    x, y, z = np.cbrt(TO_XYZ @ (EYES[eye] @ linear).clip(0, 1) / TO_XYZ.sum(1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def too_alike(names, eye, least):
    colors = {name: seen(getattr(palette, name), eye) for name in names}
    apart = {(a, b): round(np.linalg.norm(colors[a] - colors[b])) for a, b in combinations(names, 2)}
    return {pair: distance for pair, distance in apart.items() if distance < least}


@pytest.mark.parametrize("eye", EYES)
def test_what_climbs_moves_and_kills_differs_at_a_glance(eye):
    assert too_alike(VITAL, eye, 35) == {}


@pytest.mark.parametrize("eye", EYES)
def test_no_two_kinds_of_part_share_a_colour(eye):
    assert too_alike(VITAL + OTHERS, eye, 16) == {}


def test_the_check_would_catch_a_red_and_a_green_that_are_confused():
    red, green = (0.75, 0.35, 0.2), (0.4, 0.52, 0.18)
    usual, blind = (np.linalg.norm(seen(red, eye) - seen(green, eye)) for eye in ("usual", "deuteranopia"))
    assert (usual > 50, blind < 16) == (True, True)

"""Which way the third-person view points: the player's own way, for as long as that keeps the figure in the picture."""

from __future__ import annotations

from math import atan2, copysign, degrees, hypot, tanh

from ...easing import clamp, smooth
from ...vec import Vec, heading_of, length, wrap_angle
from .sight import turned

_FRAME_SHARE = 0.9  # of the picture's half height, within which the whole figure is kept
_LOOKING_UP_SHARE = 0.86  # the same for the figure's middle, while the player looks up
_SIDE_SHARE = 0.95  # how far sideways the figure's middle may go, over the picture's half height
_FREE_SHARE = 0.65  # of each of those zones, within which the view isn't turned at all


def turn_to_frame(to_figure: Vec, heading: float, field_of_view: float) -> float:
    """The least turn to the left that keeps the figure within its zone. `to_figure` goes from the eye to its middle."""
    aside = wrap_angle(heading_of(to_figure) - heading)
    # The more steeply the eye looks down, the less the figure's bearing matters to its place in the picture.
    flatness = hypot(to_figure[0], to_figure[1]) / max(length(to_figure), 1e-9)
    return aside - _softly_within(aside, _SIDE_SHARE * field_of_view / 2 / max(flatness, 0.05))


def pitch_to_frame(to_figure: Vec, height: float, heading: float, pitch: float, field_of_view: float) -> float:
    """The pitch nearest to the given one that keeps a figure of this height within its zone."""
    _, ahead, up = turned(to_figure, -heading)
    half, elevation = field_of_view / 2, degrees(atan2(up, ahead if up < 0 else abs(ahead)))
    zone = max(0.0, _FRAME_SHARE * half - degrees(atan2(height / 2, length(to_figure))))
    if pitch > elevation:
        zone += (_LOOKING_UP_SHARE * half - zone) * smooth(pitch / 25)
    return clamp(elevation + _softly_within(pitch - elevation, zone), -90, 90)


def _softly_within(angle: float, zone: float) -> float:
    """The angle itself while it is small. From there it levels off, and never passes the zone."""
    free = _FREE_SHARE * zone
    if abs(angle) <= free or not zone:
        return clamp(angle, -zone, zone)
    return copysign(free + (zone - free) * tanh((abs(angle) - free) / (zone - free)), angle)

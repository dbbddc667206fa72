"""Which way the third-person view points: the player's own way, for as long as that keeps the figure in the picture."""

from __future__ import annotations

from math import atan2, copysign, degrees, hypot, tanh

from ...easing import clamp, smooth
from ...vec import Vec, heading_of, length, wrap_angle
from .sight import turned

# The figure is kept within zones round the middle of the picture. Their sizes are shares of its half height.
_FRAME_SHARE = 0.9  # The whole figure stays within this, up and down.
_LOOKING_UP_SHARE = 0.86  # While the player looks up, only the figure's middle stays within this.
_SIDE_SHARE = 0.95  # The figure's middle stays within this to each side.
_FREE_SHARE = 0.65  # Within this share of a zone, the view isn't turned at all.
_LOOKING_UP = 25.0  # From this pitch on, the player counts as fully looking up.
_MIN_FLATNESS = 0.05  # Straight above the figure, the zone to the sides would otherwise have no end.


def turn_to_frame(to_figure: Vec, heading: float, field_of_view: float) -> float:
    """The least turn to the left that keeps the figure within its zone. `to_figure` goes from the eye to its middle."""
    aside = wrap_angle(heading_of(to_figure) - heading)
    # The more steeply the eye looks down, the less the figure's bearing matters to its place in the picture.
    flatness = hypot(to_figure[0], to_figure[1]) / max(length(to_figure), 1e-9)
    return aside - _softly_within(aside, _SIDE_SHARE * field_of_view / 2 / max(flatness, _MIN_FLATNESS))


def pitch_to_frame(to_figure: Vec, height: float, heading: float, pitch: float, field_of_view: float) -> float:
    """The pitch nearest to the given one that keeps a figure of this height within its zone."""
    _, ahead, up = turned(to_figure, -heading)
    half, elevation = field_of_view / 2, degrees(atan2(up, ahead if up < 0 else abs(ahead)))
    zone = max(0.0, _FRAME_SHARE * half - degrees(atan2(height / 2, length(to_figure))))
    if pitch > elevation:
        zone += (_LOOKING_UP_SHARE * half - zone) * smooth(pitch / _LOOKING_UP)
    return clamp(elevation + _softly_within(pitch - elevation, zone), -90, 90)


def _softly_within(angle: float, zone: float) -> float:
    """The angle itself while it is small. From there it levels off, and never passes the zone."""
    free = _FREE_SHARE * zone
    if abs(angle) <= free or not zone:
        return clamp(angle, -zone, zone)
    return copysign(free + (zone - free) * tanh((abs(angle) - free) / (zone - free)), angle)

"""Making an object's keyframes into a loop that never jumps, since a jump would fling whoever rides it."""

from __future__ import annotations

from dataclasses import replace
from math import dist

import numpy as np

from controller.vec import ZERO

from ..animation import Clip, Track, Value, affine_of, pose_of
from ..art import Array
from .scene import Keyframes

_CLOSED = 1e-3  # metres, or the distance between two unit quaternions
_SHEAR, _SHEAR_SAMPLES = 0.02, 24  # A stretch of under about 1% is taken for rounding.
_BAKED_KEYS = 8  # A track with more has probably got a key for each frame.


def clip_of(keyframes: Keyframes, parent: Array) -> Clip | None:
    """`parent` takes the keys into the level's axes. None where that squashes the object flat."""
    translation, rotation, seconds, scales = keyframes
    start = np.eye(4)
    start[:3] = np.array(pose_of(translation.at(0.0), rotation.at(0.0)))[[1, 2, 3, 0]].T
    if not abs(np.linalg.det(parent)) > 1e-30:
        return None
    translation, rotation = _with_last_frame(translation, seconds), _with_last_frame(rotation, seconds)
    seconds = max(seconds, translation.times[-1], rotation.times[-1])
    size = float(np.linalg.norm(parent[:3, :3], 2))
    gaps = (size * _gap(translation.at(0.0), translation.at(seconds)), _gap(rotation.at(0.0), rotation.at(seconds)))
    jumps_anyway = all(track.stepped or len(track.times) == 1 for track in (translation, rotation))
    returns = max(gaps) > _CLOSED and not jumps_anyway
    to_object = affine_of(np.asarray(np.linalg.inv(parent @ start), float))
    clip = Clip(translation, rotation, seconds, affine_of(parent), to_object, translation.span(), returns)
    # Blender animates the scale of such an object to undo its parent's, so that one is meant to keep its shape.
    return replace(clip, stretch=float(np.linalg.cond(parent[:3, :3]))) if _shears(clip) and not scales else clip


def _shears(clip: Clip) -> bool:
    """Whether the object changes shape as it turns."""
    parent, start = np.array(clip.parent[1:]), np.array(clip.to_object[1:])
    # The keys of a half turn would each look rigid, so times between them are tried too.
    times = np.interp(
        np.linspace(0, 1, _SHEAR_SAMPLES), np.linspace(0, 1, len(clip.rotation.times)), clip.rotation.times
    )
    frames = start @ np.array([pose_of(ZERO, clip.rotation.at(time))[1:] for time in times.tolist()]) @ parent
    return bool(abs(frames @ frames.mT - np.eye(3)).max() > _SHEAR)


def _gap(a: Value, b: Value) -> float:
    """A quaternion and its negative are the same turn."""
    return min(dist(a, b), dist(a, [-k for k in b])) if len(a) == 4 else dist(a, b)


def _with_last_frame(track: Track, seconds: float) -> Track:
    """A loop that is baked for playback ends one frame short of its start. That frame is put back."""
    times, values = track.times, track.values
    if len(times) <= _BAKED_KEYS or track.tangents or times[-1] < seconds:
        return track
    if not _CLOSED < _gap(values[-1], values[0]) <= 1.5 * _gap(values[-2], values[-1]):
        return track
    return track._replace(times=[*times, 2 * times[-1] - times[-2]], values=[*values, values[0]])

"""Playing a piece's notes into stems: loops of one length, which the game mixes as it goes."""

from __future__ import annotations

from collections.abc import Iterator
from math import cos, pi, sin
from random import Random

import numpy as np

from ..synth import RATE, Samples, convolved, hertz_of, looped, noise, powers, times
from .instruments import INSTRUMENTS
from .score import Passage, Piece, Voice

LAYERS = {"base": -19.5, "high": -24.5, "fall": -21.0, "water": -28.0}
"""The loudness of each layer's own voices in every piece, in dB under full scale. Much more, and their sum clips."""

_FINISH_GAIN = 1.1  # over the base layer's
_LONGEST_NOTE = 8.0  # seconds, with its ringing
_LATENESS, _UNEVENNESS = 0.008, 0.08  # of a player's notes, in seconds and as a share of their strength
_LENGTHS_A_SECOND = 20  # Notes whose lengths round to the same are made only once.
_FIRST_ECHO = 0.025  # seconds
_ROOM_BANDS = ((120, 900, 1.0, 1.0), (900, 3000, 0.7, 0.8), (3000, 6000, 0.35, 0.5))  # hertz, lasting and strength
_WATER_CUTOFF, _WATER_TAPS = 520.0, 129


def stems_of(piece: Piece) -> Iterator[tuple[str, Samples]]:
    """Each layer in which the piece has a voice, and then its finish, in stereo."""
    band, count = Band(piece), round(piece.loop.seconds * RATE)
    base = looped(band.play(piece.loop, "base"), count)
    gain = _gain_for(base, "base")
    base *= gain
    yield "base", base
    for layer in list(LAYERS)[1:]:
        if any(voice.layer == layer for voice in piece.voices.values()):
            stem = looped(band.play(piece.loop, layer), count)
            stem *= _gain_for(stem, layer)
            yield layer, stem + _muffled(base.mean(0)) if layer == "water" else stem
    yield "finish", _FINISH_GAIN * gain * band.play(piece.finish, "base")


def _gain_for(stem: Samples, layer: str) -> float:
    return float(10 ** (LAYERS[layer] / 20) / sum(powers(channel).mean() for channel in stem) ** 0.5)


class Band:
    """Every note is made equally loud, so that a score's levels mean the same for any instrument."""

    def __init__(self, piece: Piece) -> None:
        self._voices, self._room = piece.voices, _room(piece.room)
        self._made: dict[tuple[str, int, int], Samples] = {}

    def play(self, passage: Passage, layer: str) -> Samples:
        """It lasts until the last note has died away."""
        rng, end = Random(0), round(passage.seconds * RATE)
        dry = np.zeros((3, end + round(_LONGEST_NOTE * RATE)), np.float32)
        sends = {name: _sends(voice) for name, voice in self._voices.items() if voice.layer == layer}
        for note in passage.notes:
            if note.voice in sends:
                samples = self._note(self._voices[note.voice].instrument, note.pitch, note.seconds)
                start = round((note.start + rng.uniform(0, _LATENESS)) * RATE)
                strength = note.strength * (1 + rng.uniform(-_UNEVENNESS, _UNEVENNESS))
                dry[:, start : start + len(samples)] += strength * sends[note.voice] * samples
                end = max(end, start + len(samples))
        stereo = convolved(dry[2, :end], self._room)
        stereo[:, :end] += dry[:2, :end]
        return stereo

    def _note(self, instrument: str, pitch: int, seconds: float) -> Samples:
        key = instrument, pitch, max(1, round(seconds * _LENGTHS_A_SECOND))
        if key not in self._made:
            samples = INSTRUMENTS[instrument](hertz_of(pitch), key[2] / _LENGTHS_A_SECOND)
            self._made[key] = samples / float(powers(samples[:RATE]).max()) ** 0.5
        return self._made[key]


def _sends(voice: Voice) -> Samples:
    """A voice's gains to the left, the right and the room, as a column."""
    angle = pi / 4 * (1 + voice.pan)
    return np.asarray(10 ** (voice.level / 20) * np.array([[cos(angle)], [sin(angle)], [voice.room]]), np.float32)


def _room(seconds: float) -> Samples:
    """The echoes of a click at each ear: noise that dies away, and sooner at the top."""
    t = times(seconds)
    ears = [
        sum(
            strength * noise(seconds, low, high, low + ear) * 1000 ** (-t / (share * seconds))
            for low, high, share, strength in _ROOM_BANDS
        )
        for ear in range(2)
    ]
    echoes = np.array(ears) * np.clip(t / _FIRST_ECHO - 1, 0, 1)
    gains = abs(np.fft.rfft(echoes)[:, round(200 * seconds) : round(2000 * seconds)])  # where most notes lie
    return np.asarray(echoes / np.sqrt(2 * np.mean(gains**2)))


def _muffled(loop: Samples) -> Samples:
    """A low-pass filter with no delay, so that fading from the loop to this only takes the top away."""
    middle = _WATER_TAPS // 2
    taps = np.sinc(2 * _WATER_CUTOFF / RATE * (np.arange(_WATER_TAPS) - middle)) * np.hanning(_WATER_TAPS)
    return np.roll(looped(convolved(loop, taps / taps.sum()), len(loop)), -middle)

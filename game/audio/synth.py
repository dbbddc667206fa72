"""The building blocks of all sound. Samples run from -1 to 1."""

from __future__ import annotations

import wave
from collections.abc import Sequence
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.floating[Any]]
"""One channel, or a row for each channel."""

RATE = 32000
HIGHEST = 0.45 * RATE  # Overtones are left out above this many hertz, since they would fold back as noise.

_FFT_SIZE = 1 << 18  # of a convolution's blocks. It must be well over the longest response.
_LOUDNESS_BLOCK = 4096


def times(seconds: float) -> Samples:
    return np.arange(round(seconds * RATE)) / RATE


def hertz_of(pitch: float) -> float:
    """A pitch is MIDI's: semitones, with middle C at 60."""
    return float(440 * 2 ** ((pitch - 69) / 12))


def sine(turns: Samples) -> Samples:
    """Single precision is several times quicker, and is enough once the whole turns are taken off."""
    return np.asarray(np.sin((turns - np.floor(turns)).astype(np.float32) * np.float32(2 * np.pi)))


def turns_of(hertz: Samples) -> Samples:
    """The phase of a tone whose frequency changes."""
    return np.asarray(np.cumsum(hertz, dtype=float) / RATE)


def envelope(seconds: float, attack: float = 0.004) -> Samples:
    """It dies away, and starts and ends at 0, so nothing clicks."""
    t = times(seconds)
    return np.asarray(np.minimum(1, t / attack) * np.exp(-4.5 * t / seconds) * (1 - (t / seconds) ** 4))


def held(seconds: float, attack: float, release: float) -> Samples:
    """An envelope that stays at 1 between a smooth start and a smooth end."""
    t = times(seconds).astype(np.float32)
    rise, fall = np.minimum(1, t / attack), np.minimum(1, (seconds - t) / release)
    return np.asarray(rise * (2 - rise) * fall * fall)


def noise(seconds: float, low: float, high: float, seed: int = 0) -> Samples:
    """A band of noise. It is made in frequency, so it loops without a seam."""
    count = round(seconds * RATE)
    hertz = np.fft.rfftfreq(count, 1 / RATE) + 1e-6
    phases = np.exp(2j * np.pi * np.random.default_rng(seed).random(len(hertz)))
    samples = np.fft.irfft(phases / (1 + (hertz / high) ** 2) / (1 + (low / hertz) ** 2), count)
    return np.asarray(samples / abs(samples).max())


def puff(seconds: float, low: float, high: float, attack: float = 0.004, seed: int = 0) -> Samples:
    return noise(seconds, low, high, seed) * envelope(seconds, attack)


def glide(seconds: float, start: float, end: float, wobble: float = 0.0) -> Samples:
    t = times(seconds)
    turns = turns_of(start * (end / start) ** (t / seconds) * (1 + wobble * np.sin(95 * t)))
    return np.asarray((sine(turns) + 0.2 * sine(2 * turns)) * envelope(seconds))


def ring(modes: Sequence[tuple[float, float, float]], seconds: float) -> Samples:
    """Something that was struck. Each mode has its frequency, its strength, and the seconds in which it falls 60 dB."""
    t = times(seconds)
    total, falling = np.zeros(len(t), np.float32), t.astype(np.float32) * np.float32(-np.log(1000))
    for hertz, strength, lasting in modes:
        if hertz < HIGHEST:
            heard = slice(round(1.2 * lasting * RATE))
            total[heard] += float(strength) * sine(hertz * t[heard]) * np.exp(falling[heard] / float(lasting))
    return total


def resonance(hertz: Samples, formants: Sequence[tuple[float, float, float]]) -> Samples:
    """The gain of a body or a mouth. Each formant has its frequency, its half width and its gain."""
    return np.asarray(1 + sum(gain / (1 + ((hertz - at) / width) ** 2) for at, width, gain in formants))


def mix(parts: Sequence[tuple[float, Samples]], loop: float = 0.0) -> Samples:
    """Each part has its start. In a loop, what runs past the end comes round."""
    total = np.zeros(max(round(start * RATE) + len(part) for start, part in parts))
    for start, part in parts:
        total[round(start * RATE) :][: len(part)] += part
    return looped(total, round(loop * RATE)) if loop else total


def looped(samples: Samples, count: int) -> Samples:
    """A loop of this many samples, in which whatever runs past the end comes round."""
    total = np.zeros((*samples.shape[:-1], count), samples.dtype)
    for start in range(0, samples.shape[-1], count):
        lap = samples[..., start : start + count]
        total[..., : lap.shape[-1]] += lap
    return total


def convolved(samples: Samples, response: Samples) -> Samples:
    """One channel through a filter or a room, which may have two. The result is longer, by the response."""
    spectrum, step = np.fft.rfft(response.astype(np.float32), _FFT_SIZE), _FFT_SIZE - response.shape[-1]
    total = np.zeros((*response.shape[:-1], len(samples) + _FFT_SIZE), np.float32)
    for start in range(0, len(samples), step):
        block = np.fft.rfft(samples[start : start + step], _FFT_SIZE)
        total[..., start : start + _FFT_SIZE] += np.fft.irfft(block * spectrum)
    return total[..., : len(samples) + response.shape[-1]]


def powers(samples: Samples) -> Samples:
    """The mean square of each eighth of a second, weighted for the ear much as ITU-R BS.1770 does."""
    count = -(-len(samples) // _LOUDNESS_BLOCK) * _LOUDNESS_BLOCK
    spectra = np.fft.rfft(looped(samples, count).reshape(-1, _LOUDNESS_BLOCK))
    squared = np.fft.rfftfreq(_LOUDNESS_BLOCK, 1 / RATE) ** 2
    weights = (squared / (squared + 38**2)) ** 2 * (1 + 1.5 * squared**2 / (squared**2 + 1700.0**4))
    return np.asarray((abs(spectra) ** 2 * weights.astype(np.float32)).sum(1) * 2 / _LOUDNESS_BLOCK**2)


def wav_of(samples: Samples) -> bytes:
    channels, data = np.atleast_2d(samples), BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((len(channels), 2, RATE, 0, "NONE", ""))
        for start in range(0, channels.shape[1], RATE):  # One long copy would hold up the game's thread.
            file.writeframesraw((channels[:, start : start + RATE].T.clip(-1, 1) * 32767).astype("<i2").tobytes())
    return data.getvalue()

"""The sounds, as samples from -1 to 1."""

from __future__ import annotations

import wave
from collections.abc import Callable, Sequence
from io import BytesIO

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float64]

RATE = 22050
_LOOP = 12.0


def _time(seconds: float) -> Samples:
    return np.arange(round(seconds * RATE)) / RATE


def _envelope(seconds: float, attack: float = 0.004) -> Samples:
    """It starts and ends at 0, so nothing clicks."""
    t = _time(seconds)
    return np.asarray(np.minimum(1, t / attack) * np.exp(-4.5 * t / seconds) * (1 - (t / seconds) ** 4))


def _noise(seconds: float, low: float, high: float, seed: int = 0) -> Samples:
    """A band of noise. It is made in frequency, so it loops without a seam."""
    count = round(seconds * RATE)
    hertz = np.fft.rfftfreq(count, 1 / RATE) + 1e-6
    phases = np.exp(2j * np.pi * np.random.default_rng(seed).random(len(hertz)))
    samples = np.fft.irfft(phases / (1 + (hertz / high) ** 2) / (1 + (low / hertz) ** 2), count)
    return np.asarray(samples / abs(samples).max())


def _puff(seconds: float, low: float, high: float, attack: float = 0.004) -> Samples:
    return _noise(seconds, low, high) * _envelope(seconds, attack)


def _glide(seconds: float, start: float, end: float, wobble: float = 0.0) -> Samples:
    t = _time(seconds)
    phase = 2 * np.pi * np.cumsum(start * (end / start) ** (t / seconds) * (1 + wobble * np.sin(95 * t))) / RATE
    return np.asarray((np.sin(phase) + 0.2 * np.sin(2 * phase)) * _envelope(seconds))


def _bell(semitone: float, seconds: float) -> Samples:
    """A bell's note, this many semitones over the C above middle C."""
    t = _time(seconds)
    phase = 2 * np.pi * 523.25 * 2 ** (semitone / 12) * t
    return np.asarray(
        (np.sin(phase) + 0.3 * np.sin(2 * phase) + 0.2 * np.sin(4 * phase) * np.exp(-14 * t)) * _envelope(seconds)
    )


def _mix(parts: Sequence[tuple[float, Samples]], loop: float = 0.0) -> Samples:
    """Each part has its start. In a loop, what runs past the end comes round."""
    total = np.zeros(round(loop * RATE) or max(round(start * RATE) + len(part) for start, part in parts))
    for start, part in parts:
        total[(round(start * RATE) + np.arange(len(part))) % len(total)] += part
    return total


def _tune(semitones: Sequence[float], gap: float, ring: float) -> Samples:
    return _mix([(gap * index, _bell(note, ring)) for index, note in enumerate(semitones)])


def _air(low: float, high: float) -> Samples:
    swell = 2 * np.pi * _time(_LOOP) / _LOOP
    return np.asarray(_noise(_LOOP, low, high, 1) * (0.65 + 0.2 * np.sin(swell) + 0.15 * np.sin(3 * swell + 1)))


def _over_air(events: Sequence[tuple[float, Samples]], air: float) -> Samples:
    return _mix([(0.0, air * _air(120, 500)), *events], _LOOP)


def _birds() -> Samples:
    calls = ((0.8, 2900, 3), (4.1, 2300, 2), (5.0, 3400, 4), (9.2, 2600, 3))
    chirps = [
        (at + 0.13 * n, 0.3 * _glide(0.09, pitch, pitch * (1.3 - 0.2 * n)))
        for at, pitch, count in calls
        for n in range(count)
    ]
    return _over_air([*chirps, *_melody((0, 7, 4, 9), -12, 0.3)], 0.7)


def _melody(notes: Sequence[int], shift: int, loudness: float) -> list[tuple[float, Samples]]:
    return [
        (_LOOP * index / len(notes) + 0.3 * (index % 3), loudness * _bell(note + shift, 3.0))
        for index, note in enumerate(notes)
    ]


def _hum() -> Samples:
    t = 2 * np.pi * _time(_LOOP)
    drone = 0.16 * np.sin(110 * t) + 0.1 * np.sin(165 * t) * (0.6 + 0.4 * np.sin(t / 4))
    ticks = [(0.75 * n, 0.25 * _puff(0.04, 900 + 500 * (n % 2), 2000)) for n in range(16)]
    return _over_air([(0.0, drone), *ticks, *_melody((9, 12, 16, 7), -12, 0.25)], 0.3)


def _rubble(count: int, seconds: float, low: float, high: float) -> Samples:
    """Knocks at uneven times, which die away."""
    starts = np.sort(np.random.RandomState(count).uniform(0, 1, count)) ** 1.5
    starts -= starts[0]
    return _mix(
        [(seconds * at, (1 - 0.7 * at) * _puff(0.04 + 0.01 * (n % 4), low, high)) for n, at in enumerate(starts)]
    )


def _rattle() -> Samples:
    """A motor, and slats that pass over a roller."""
    motor = 0.3 * np.sin(2 * np.pi * 70 * _time(1)) + 0.3 * _noise(1, 90, 300)
    return _mix([(0.0, motor), *((n / 8, (0.6 - 0.2 * (n % 2)) * _puff(0.05, 400, 1400)) for n in range(8))], 1)


EFFECTS: dict[str, Callable[[], Samples]] = {
    "step": lambda: _mix([(0, _puff(0.07, 300, 1500)), (0, 0.6 * _glide(0.06, 190, 110))]),
    "hand": lambda: _mix([(0, _puff(0.05, 700, 2500)), (0, 0.4 * _glide(0.04, 340, 260))]),
    "jump": lambda: _mix([(0, _glide(0.17, 270, 640)), (0, 0.3 * _puff(0.1, 500, 3000))]),
    "land": lambda: _mix([(0, _glide(0.16, 150, 60)), (0, 0.7 * _puff(0.14, 150, 1100))]),
    "thud": lambda: _mix([(0, _glide(0.55, 105, 32)), (0, 0.9 * _puff(0.5, 40, 420))]),
    "bump": lambda: _glide(0.1, 240, 130),
    "grab": lambda: _mix([(0, _puff(0.06, 600, 2600)), (0.03, 0.7 * _glide(0.08, 420, 520))]),
    "mantle": lambda: _mix([(0, _puff(0.28, 400, 1600, 0.1)), (0.1, 0.4 * _glide(0.15, 330, 500))]),
    "pad": lambda: _glide(0.55, 150, 780, 0.07),
    "collect": lambda: _tune((11, 16, 23), 0.06, 0.55),
    "secret": lambda: _tune((7, 11, 14, 18, 19, 23, 26), 0.07, 0.9),
    "checkpoint": lambda: _tune((0, 7, 12), 0.09, 0.7),
    "goal": lambda: _mix([(0, _tune((0, 4, 7, 12, 7), 0.11, 0.6)), (0.6, _tune((-12, 4, 12, 16, 19), 0.015, 1.9))]),
    "crush": lambda: _mix([(0, _glide(0.35, 520, 70, 0.05)), (0, 0.8 * _puff(0.2, 200, 2000))]),
    "respawn": lambda: _mix([(0, _puff(0.3, 500, 2600, 0.12)), (0.1, 0.35 * _bell(7, 0.4))]),
    "star": lambda: _mix([(0, _tune((19, 24, 28, 31, 36), 0.035, 0.45)), (0, 0.25 * _puff(0.4, 4000, 9000, 0.03))]),
    "medal": lambda: _mix(
        [(0, _glide(0.12, 190, 70)), (0, 0.5 * _puff(0.06, 400, 2500)), (0.04, _tune((12, 19), 0, 1.1))]
    ),
    "unlock": lambda: _mix([(0, _tune((-5, 0, 4, 7), 0.09, 0.9)), (0.36, _tune((0, 7, 12, 16), 0.02, 1.4))]),
    "burn": lambda: _mix([(0, _glide(0.3, 1500, 110, 0.25)), (0, 0.7 * _puff(0.35, 1800, 6000))]),
    "bounce": lambda: _mix([(0, _glide(0.32, 130, 420, 0.14)), (0, 0.6 * _glide(0.07, 160, 90))]),
    "switch": lambda: _mix(
        [(0, _puff(0.03, 1200, 4000)), (0.05, _glide(0.14, 210, 80)), (0.1, 0.5 * _tune((2, 9), 0.1, 0.6))]
    ),
    "crack": lambda: _rubble(5, 0.22, 900, 3500),
    "crumble": lambda: _mix([(0, _rubble(14, 0.5, 200, 1500)), (0, 1.2 * _glide(0.4, 120, 45))]),
    "restore": lambda: _mix([(0, _glide(0.12, 220, 460)), (0.08, 0.5 * _puff(0.05, 300, 1500))]),
    "dash": lambda: _mix([(0, _puff(0.26, 700, 3200, 0.03)), (0, 0.55 * _glide(0.2, 520, 170))]),
    "bonk": lambda: _mix(
        [(0, _glide(0.2, 330, 120, 0.1)), (0, 0.6 * _puff(0.04, 900, 2800)), (0, 0.3 * _bell(-5, 0.2))]
    ),
    "air_jump": lambda: _mix([(0, _glide(0.16, 480, 1050)), (0, 0.5 * _puff(0.16, 1500, 5000, 0.02))]),
    "wall_kick": lambda: _mix(
        [(0, _puff(0.05, 500, 2200)), (0, _glide(0.05, 260, 150)), (0.04, 0.7 * _glide(0.13, 400, 850))]
    ),
    "skid": lambda: _mix([(0, _puff(0.3, 1200, 3000, 0.02)), (0, 0.4 * _glide(0.25, 1250, 900, 0.04))]),
    "crouch_slide": lambda: _puff(0.35, 300, 1300, 0.05),
    "ice step": lambda: _mix([(0, _puff(0.04, 2000, 6000)), (0, 0.5 * _bell(26, 0.09))]),
    "grit step": lambda: _rubble(4, 0.06, 500, 2600),
    "skate": lambda: _noise(1, 3000, 7000),
    "belt": _rattle,
    "gust": lambda: _noise(3, 350, 900, 2) * (0.8 + 0.2 * np.sin(4 * np.pi * _time(3))),
    "buzz": lambda: np.tanh(4 * np.sin(2 * np.pi * 98 * _time(1))) * (0.8 + 0.2 * np.sin(2 * np.pi * 13 * _time(1))),
    "tick": lambda: _bell(12, 0.06),
    "accept": lambda: _tune((7, 14), 0.05, 0.16),
    "wind": lambda: _noise(3, 180, 1100),
    "scrape": lambda: _noise(1, 500, 2400),
}
AMBIENCES: dict[str, Callable[[], Samples]] = {
    "breeze": lambda: _over_air(_melody((2, 9, 7, 4), -12, 0.25), 1.0),
    "birds": _birds,
    "gale": lambda: _air(260, 520),
    "hum": _hum,
    "chimes": lambda: _over_air(_melody((0, 7, 14, 11, 4, 19, 9), -5, 0.5), 0.35),
}


def wav_of(samples: Samples) -> bytes:
    """The samples as a WAV file, scaled so that every sound has the same peak."""
    data = BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 28000 / abs(samples).max()).astype("<i2").tobytes())
    return data.getvalue()

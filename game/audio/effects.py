"""The recipe of each effect and each background sound."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from .synth import (
    Samples,
    envelope,
    glide,
    held,
    hertz_of,
    mix,
    noise,
    puff,
    resonance,
    ring,
    sine,
    times,
    turns_of,
)

Recipe = Callable[[], Samples]

_LOOP = 12.0  # seconds, of a background sound
_EH = ((720, 130, 5.0), (1850, 220, 6.0), (2750, 300, 3.0))  # the formants of vowels
_AH = ((800, 140, 6.0), (1200, 160, 4.0))
_NOSE = ((1000, 150, 5.0), (2300, 250, 5.0))


def _bell(semitone: float, seconds: float) -> Samples:
    """A bell's note, this many semitones over the C above middle C."""
    t = times(seconds)
    turns = hertz_of(72 + semitone) * t
    return np.asarray(
        (sine(turns) + 0.3 * sine(2 * turns) + 0.2 * sine(4 * turns) * np.exp(-14 * t)) * envelope(seconds)
    )


def _tune(semitones: Sequence[float], gap: float, seconds: float) -> Samples:
    return mix([(gap * index, _bell(note, seconds)) for index, note in enumerate(semitones)])


def _knock(seconds: float, *hertz: float) -> Samples:
    """A hard thing that is struck. Its higher modes are weaker and shorter."""
    modes = [(mode, 0.75**number, seconds * 0.8**number) for number, mode in enumerate(hertz)]
    return 0.5 * ring(modes, seconds) * held(seconds, 0.001, 0.01)


def _scatter(count: int, seconds: float, make: Callable[[float], Samples], loop: float = 0.0) -> Samples:
    """Sounds at uneven times, each made from a random share. They thin out and die away, unless they loop."""
    starts, shares = np.random.RandomState(count).uniform(0, 1, (2, count))
    starts = starts if loop else starts**1.5 - starts.min() ** 1.5
    return mix(
        [(seconds * at, (1 - 0.7 * at * (not loop)) * make(x)) for at, x in zip(starts, shares, strict=True)], loop
    )


def _rubble(count: int, seconds: float, low: float, high: float, grain: float = 0.04) -> Samples:
    return _scatter(count, seconds, lambda x: puff(grain * (1 + x), low, high, grain / 10, round(99 * x)))


def _bubbles(count: int, seconds: float, hertz: float, loop: float = 0.0) -> Samples:
    """A bubble's note rises as it nears the surface."""
    return _scatter(count, seconds, lambda x: glide(0.09 - 0.05 * x, hertz * 4**x, 1.6 * hertz * 4**x), loop)


def _splash(seconds: float, weight: float) -> Samples:
    plunge, spray = weight * glide(0.22, 190, 70), puff(seconds, 600, 4200, 0.012)
    return mix([(0, spray), (0.01, plunge), (0.06, 0.22 * _bubbles(round(24 * seconds), 0.8 * seconds, 420))])


def _voice(
    seconds: float,
    contour: Sequence[float],
    vowel: Sequence[tuple[float, float, float]] = _EH,
    tremble: float = 0.0,
    breath: float = 0.1,
) -> Samples:
    """An animal's call, whose frequency follows a contour. The mouth opens after the start, as in "meh"."""
    t = times(seconds)
    shake = tremble * sine(11.5 * t) * np.minimum(1, t / 0.12)
    hertz = np.interp(t, np.linspace(0, seconds, len(contour)), contour) * (1 + 0.05 * shake)
    turns, mouth = turns_of(hertz), held(seconds, 0.2 * seconds, 0.3 * seconds)
    overtones = sum(resonance(n * hertz, vowel) * sine(n * turns + n * n / 20) / n**1.3 for n in range(2, 15))
    tone = sine(turns) + mouth * (0.5 * overtones + 3 * breath * noise(seconds, 1200, 2600))
    return np.asarray(tone * (1 + 0.6 * shake) * held(seconds, 0.025, 0.2 * seconds))


def _beats(sound: Samples, count: int, gap: float) -> Samples:
    return mix([(gap * n, (1 - 0.7 * n / count) * sound) for n in range(count)])


def _air(low: float, high: float) -> Samples:
    swell = times(_LOOP) / _LOOP
    return np.asarray(noise(_LOOP, low, high, 1) * (0.65 + 0.2 * sine(swell) + 0.15 * sine(3 * swell + 0.16)))


def _over_air(events: Sequence[tuple[float, Samples]], air: float) -> Samples:
    return mix([(0.0, air * _air(120, 500)), *events], _LOOP)


def _song(hertz: float, count: int) -> Samples:
    return mix([(0.13 * n, glide(0.09, hertz, hertz * (1.3 - 0.2 * n))) for n in range(count)])


def _birds() -> Samples:
    calls = ((0.8, 2900, 3), (4.1, 2300, 2), (5.0, 3400, 4), (9.2, 2600, 3))
    return _over_air([(at, 0.3 * _song(hertz, count)) for at, hertz, count in calls], 0.7)


def _hum() -> Samples:
    ticks = [(0.75 * n, 0.15 * puff(0.04, 900 + 500 * (n % 2), 2000)) for n in range(16)]
    return _over_air([(0.0, 0.6 * noise(_LOOP, 80, 130)), *ticks], 0.3)


def _chimes() -> Samples:
    """They are too high and too short to be heard as notes against the music."""
    gust = _scatter(7, 1.4, lambda x: _knock(0.7, 3100 + 1900 * x, 7300 + 3500 * x))
    return _over_air([(1.0, 0.5 * gust), (5.3, 0.25 * gust), (8.4, 0.35 * gust)], 0.6)


def _rattle(slats: int, hertz: float) -> Samples:
    """A motor, and slats that pass over a roller."""
    motor = 0.3 * sine(hertz * times(1)) + 0.3 * noise(1, 90, 300)
    return mix([(0, motor), *((n / slats, (0.6 - 0.2 * (n % 2)) * puff(0.05, 400, 1400)) for n in range(slats))], 1)


def _hoof(ground: Samples, weight: float = 0.6) -> Samples:
    return mix([(0, ground), (0, weight * glide(0.06, 190, 110))])


def _both(first: Samples, delay: float, second: Samples) -> Samples:
    return mix([(0, first), (delay, second)])


STEPS: dict[str, Recipe] = {
    "step": lambda: _hoof(puff(0.07, 300, 1500)),
    "ice step": lambda: _both(puff(0.04, 2000, 6000), 0, 0.5 * _bell(26, 0.09)),
    "grit step": lambda: _rubble(4, 0.06, 500, 2600),
    "water step": lambda: _splash(0.22, 0.25),
    "grass step": lambda: _hoof(0.45 * puff(0.13, 1800, 4200, 0.014), 0.8),
    "leaves step": lambda: _hoof(_rubble(9, 0.13, 2500, 6500, 0.025), 0.3),
    "sand step": lambda: _hoof(puff(0.17, 900, 2200, 0.03), 0.35),
    "snow step": lambda: _hoof(_rubble(22, 0.15, 500, 1300, 0.008), 0.5),
    "rock step": lambda: _hoof(_both(_knock(0.05, 880, 1490, 2310), 0.01, 0.45 * _rubble(5, 0.08, 1500, 3500, 0.012))),
    "stone step": lambda: _hoof(_both(1.6 * _knock(0.07, 1050, 1720, 2650), 0, 0.5 * puff(0.03, 1000, 3000)), 0.4),
    "brick step": lambda: _hoof(_both(1.3 * _knock(0.05, 690, 1180, 1900), 0, 0.6 * puff(0.06, 700, 1800)), 0.4),
    "plaster step": lambda: _hoof(_both(_knock(0.05, 470, 810), 0, 0.5 * puff(0.05, 400, 1000))),
    "tile step": lambda: _hoof(_both(1.6 * _knock(0.11, 1850, 2930, 4400), 0, 0.4 * puff(0.015, 3000, 7000)), 0.25),
    "wood step": lambda: _both(_knock(0.16, 235, 410, 690, 1130), 0, 0.3 * puff(0.02, 700, 2200, 0.001)),
    "metal step": lambda: _hoof(_knock(0.42, 523, 1277, 2141, 3359, 4790), 0.35),
}
"""A material's footstep is named after it."""

JINGLES: dict[str, Recipe] = {
    "collect": lambda: _tune((7, 12, 19), 0.06, 0.55),
    "secret": lambda: _tune((7, 9, 12, 14, 16, 19, 24), 0.07, 0.9),
    "checkpoint": lambda: _tune((0, 7, 12), 0.09, 0.7),
    "goal": lambda: _both(_tune((0, 4, 7, 12, 7), 0.11, 0.6), 0.6, _tune((-12, 4, 12, 16, 19), 0.015, 1.9)),
    "star": lambda: _both(_tune((19, 24, 28, 31, 36), 0.035, 0.45), 0, 0.25 * puff(0.4, 4000, 9000, 0.03)),
    "medal": lambda: _both(_hoof(0.5 * puff(0.06, 400, 2500), 1), 0.04, _tune((12, 19), 0, 1.1)),
    "unlock": lambda: _both(_tune((-5, 0, 4, 7), 0.09, 0.9), 0.36, _tune((0, 7, 12, 16), 0.02, 1.4)),
    "buy": lambda: _both(_tune((19, 16, 19, 16), 0.045, 0.12), 0.2, _tune((12, 19, 24), 0.02, 0.9)),
    "respawn": lambda: _both(puff(0.3, 500, 2600, 0.12), 0.1, 0.35 * _bell(7, 0.4)),
    "switch": lambda: mix(
        [(0, puff(0.03, 1200, 4000)), (0.05, glide(0.14, 210, 80)), (0.1, _tune((0, 7), 0.1, 0.6) / 2)]
    ),
    "switch_off": lambda: _both(_hoof(puff(0.03, 800, 2500), 1), 0.08, 0.5 * _tune((-5, -12), 0.11, 0.45)),
    "key": lambda: _both(
        _scatter(6, 0.2, lambda x: _knock(0.18, 3300 + 1500 * x, 6100 + 2000 * x)),
        0.16,
        _tune((4, 7, 16, 12), 0.1, 0.8),
    ),
}
"""These keep to the pentatonic scale of C major, and are played higher or lower to suit the music's chord."""

CALLS: dict[str, Recipe] = {
    "bleat": lambda: _voice(0.55, (350, 430, 420, 405, 360), tremble=1.0),
    "bleat happy": lambda: _both(_voice(0.13, (420, 500)), 0.17, _voice(0.38, (470, 600, 630, 590), tremble=0.8)),
    "bleat scared": lambda: _voice(0.75, (520, 720, 700, 620, 500), tremble=1.3, breath=0.2),
    "yawn": lambda: _voice(1.4, (260, 370, 390, 310, 220, 170), _AH, breath=0.3),
    "snore": lambda: _both(_voice(0.55, (42, 55, 48), _AH, breath=0.04), 0.6, 0.8 * puff(0.4, 900, 1500, 0.1)),
    "sneeze": lambda: _both(0.12 * _voice(0.2, (420, 600), _AH, breath=0.4), 0.26, puff(0.2, 1800, 4500)),
    "munch": lambda: _beats(_rubble(7, 0.09, 600, 1900, 0.012), 3, 0.24),
    "shake": lambda: _beats(puff(0.08, 350, 1300, 0.02), 8, 0.085),
    "chirp": lambda: _song(3100, 3),
    "flutter": lambda: _beats(puff(0.05, 500, 2400, 0.012), 10, 0.055),
    "squeak": lambda: _beats(sine(turns_of(2700 - 2500 * times(0.13))) * held(0.13, 0.015, 0.04), 2, 0.22),
    "honk": lambda: _both(_voice(0.14, (250, 310), _NOSE), 0.18, _voice(0.3, (290, 340, 300), _NOSE, 0.4)),
    "plop": lambda: _both(glide(0.09, 330, 900), 0.02, 0.3 * _splash(0.25, 0)),
    "firework": lambda: mix(
        [(0, glide(0.5, 130, 40)), (0, puff(0.6, 120, 900)), (0.3, 0.35 * _rubble(40, 0.9, 2500, 7000, 0.006))]
    ),
}
"""What the figure and the creatures say."""

EFFECTS: dict[str, Recipe] = {
    **STEPS,
    **JINGLES,
    **CALLS,
    "hand": lambda: _both(puff(0.05, 700, 2500), 0, 0.4 * glide(0.04, 340, 260)),
    "jump": lambda: _both(glide(0.17, 270, 640), 0, 0.3 * puff(0.1, 500, 3000)),
    "land": lambda: _both(glide(0.16, 150, 60), 0, 0.7 * puff(0.14, 150, 1100)),
    "thud": lambda: _both(glide(0.55, 105, 32), 0, 0.9 * puff(0.5, 40, 420)),
    "bump": lambda: glide(0.1, 240, 130),
    "grab": lambda: _both(puff(0.06, 600, 2600), 0.03, 0.7 * glide(0.08, 420, 520)),
    "mantle": lambda: _both(puff(0.28, 400, 1600, 0.1), 0.1, 0.4 * glide(0.15, 330, 500)),
    "pad": lambda: glide(0.55, 150, 780, 0.07),
    "crush": lambda: _both(glide(0.35, 520, 70, 0.05), 0, 0.8 * puff(0.2, 200, 2000)),
    "burn": lambda: _both(glide(0.3, 1500, 110, 0.25), 0, 0.7 * puff(0.35, 1800, 6000)),
    "bounce": lambda: _both(glide(0.32, 130, 420, 0.14), 0, 0.6 * glide(0.07, 160, 90)),
    "crack": lambda: _rubble(5, 0.22, 900, 3500),
    "crumble": lambda: _both(_rubble(14, 0.5, 200, 1500), 0, 1.2 * glide(0.4, 120, 45)),
    "restore": lambda: _both(glide(0.12, 220, 460), 0.08, 0.5 * puff(0.05, 300, 1500)),
    "dash": lambda: _both(puff(0.26, 700, 3200, 0.03), 0, 0.55 * glide(0.2, 520, 170)),
    "bonk": lambda: mix([(0, glide(0.2, 330, 120, 0.1)), (0, 0.6 * puff(0.04, 900, 2800)), (0, 0.3 * _bell(-5, 0.2))]),
    "air_jump": lambda: _both(glide(0.16, 480, 1050), 0, 0.5 * puff(0.16, 1500, 5000, 0.02)),
    "wall_kick": lambda: _both(
        _both(puff(0.05, 500, 2200), 0, glide(0.05, 260, 150)), 0.04, 0.7 * glide(0.13, 400, 850)
    ),
    "skid": lambda: _both(puff(0.3, 1200, 3000, 0.02), 0, 0.4 * glide(0.25, 1250, 900, 0.04)),
    "crouch_slide": lambda: puff(0.35, 300, 1300, 0.05),
    "locked": lambda: _beats(_hoof(_knock(0.1, 740, 1630, 2870), 0.5), 3, 0.085),
    "timer": lambda: _knock(0.09, 1480, 2350, 3900),
    "timer ending": lambda: _knock(0.13, 1975, 3140, 5200),
    "door starts": lambda: _both(_hoof(_knock(0.08, 620, 1400, 2300)), 0.06, 0.7 * puff(0.4, 150, 700, 0.08)),
    "door stops": lambda: _both(
        _both(glide(0.3, 110, 50), 0, 0.6 * puff(0.2, 100, 700)), 0.02, _knock(0.2, 310, 740) / 2
    ),
    "teleport": lambda: mix(
        [
            (0, 0.5 * puff(0.5, 1500, 6000, 0.1)),
            *((0.05 * n, glide(0.4, 260 * 1.5**n, 900 * 1.5**n, 0.04)) for n in range(4)),
        ]
    ),
    "splash": lambda: _splash(0.75, 0.9),
    "surface": lambda: _both(puff(0.25, 700, 2600, 0.04), 0.1, 0.35 * _bubbles(7, 0.5, 800)),
    "stroke": lambda: _both(puff(0.42, 350, 1700, 0.13), 0.1, 0.12 * _bubbles(6, 0.3, 380)),
    "dive": lambda: _both(puff(0.4, 90, 380, 0.03), 0.02, 0.4 * _bubbles(12, 0.45, 180)),
    "tick": lambda: _bell(12, 0.06),
    "accept": lambda: _tune((7, 14), 0.05, 0.16),
    "deny": lambda: _beats(glide(0.11, 230, 190), 2, 0.13),
}

AMBIENCES: dict[str, Recipe] = {
    "breeze": partial(_air, 120, 500),
    "birds": _birds,
    "gale": partial(_air, 260, 520),
    "hum": _hum,
    "chimes": _chimes,
}
"""A level chooses one of these. None has a tune or a drone, which would clash with the music."""

LOOPS: dict[str, Recipe] = {
    "wind": lambda: noise(3, 180, 1100),
    "scrape": lambda: noise(1, 500, 2400),
    "skate": lambda: noise(1, 3000, 7000),
    "belt": partial(_rattle, 8, 70),
    "door": lambda: _rattle(13, 52) + 0.8 * noise(1, 70, 260, 3),
    "gust": lambda: noise(3, 350, 900, 2) * (0.8 + 0.2 * sine(2 * times(3))),
    "buzz": lambda: np.tanh(4 * sine(98 * times(1))) * (0.8 + 0.2 * sine(13 * times(1))),
    "lapping": lambda: noise(4, 250, 900) * (0.6 + 0.4 * sine(0.75 * times(4))) + 0.08 * _bubbles(9, 4, 450, 4),
    "under water": lambda: noise(6, 45, 190) + 0.12 * _bubbles(11, 6, 170, 6),
    "waterfall": lambda: noise(4, 120, 2200, 4) + 0.04 * _bubbles(60, 4, 350, 4),
    "fire": lambda: 0.35 * noise(5, 70, 400, 5) + _scatter(45, 5, lambda x: x**3 * puff(0.012, 1500, 6000, 0.001), 5),
    **AMBIENCES,
}

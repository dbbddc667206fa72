"""The instruments. Each takes a frequency and how long the note is held, and returns its samples at any loudness."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..synth import HIGHEST, Samples, glide, held, mix, noise, puff, resonance, ring, sine, times, turns_of

Instrument = Callable[[float, float], Samples]
_Mode = tuple[float, float, float]  # its frequency over the note's, its strength, and how long it rings, as a share

_MIDDLE_C = 261.63
_TABLE = 4096  # samples in one cycle of a held tone
_MOST_OVERTONES = 48
_VIBRATO_RATE, _VIBRATO_DELAY = 5.3, 0.45  # hertz, and the seconds in which a player lets it grow


@cache
def _breath() -> Samples:
    return noise(8, 1200, 3800).astype(np.float32)


@dataclass(frozen=True)
class Struck:
    """A bar, a bell or a string, as modes that die away."""

    modes: Sequence[_Mode]
    rings: float  # seconds, at middle C. Higher notes die sooner.
    damping: float = 0.0  # the seconds in which it stops when the note ends. At 0 it rings on.
    knock: float = 0.0  # the noise of the mallet or the finger
    tremolo: float = 0.0

    def __call__(self, hertz: float, seconds: float) -> Samples:
        rings = self.rings * (_MIDDLE_C / hertz) ** 0.35
        seconds = min(rings, seconds + self.damping) if self.damping else rings
        tone = ring([(hertz * ratio, strength, rings * share) for ratio, strength, share in self.modes], seconds)
        knock = puff(0.02, hertz, 4 * hertz, 0.001)
        tone[: len(knock)] += self.knock * knock
        if self.tremolo:
            tone *= 1 + self.tremolo * sine(4.5 * times(seconds))
        return tone * held(seconds, 0.002, self.damping or 0.2 * seconds)


def _string(place: float, slope: float, dulling: float, count: int = 16, twin: float = 0.0) -> list[_Mode]:
    """The modes of a string that is plucked at a share of its length. A twin string beside it is slightly sharp."""
    numbers = np.arange(1, count + 1)
    strengths, shares = np.sin(np.pi * numbers * place) / numbers**slope, 1 / (1 + dulling * (numbers - 1))
    modes = list(zip(numbers.tolist(), (strengths / strengths[0]).tolist(), shares.tolist(), strict=True))
    return [*modes, *((n * (1 + twin), 0.4 * strength, share) for n, strength, share in modes[: 5 * bool(twin)])]


@dataclass(frozen=True)
class Held:
    """A tone that is blown, bowed or sung. It grows brighter as it grows louder."""

    slope: float  # Overtone n has the strength 1 / n ** slope.
    cutoff: float  # hertz
    attack: float
    release: float
    evens: float = 1.0  # the strength of the even overtones, which a clarinet lacks
    formants: Sequence[tuple[float, float, float]] = ()
    vibrato: float = 0.0  # semitones
    scoop: float = 0.0  # semitones under the note at which it starts
    breath: float = 0.0
    players: Sequence[float] = (0.0,)  # how many semitones out of tune each is
    fading: float = 0.12  # the share by which it fades each second

    def __call__(self, hertz: float, seconds: float) -> Samples:
        seconds += 0.6 * self.release
        t = times(seconds).astype(np.float32)
        loudness = held(seconds, self.attack, self.release) * np.exp(-self.fading * t)
        dull, bright = self._cycle(hertz, 0.4 * self.cutoff), self._cycle(hertz, self.cutoff)
        depth, scoop = self.vibrato * np.minimum(1, t / _VIBRATO_DELAY) ** 2, self.scoop * np.exp(-t / 0.035)
        tone = np.zeros(len(t), np.float32)
        for number, off in enumerate(self.players):
            semitones = off - scoop + depth * sine(_VIBRATO_RATE * (1 - 0.11 * number) * t)
            places = (_TABLE * (turns_of(hertz * np.exp2(semitones / 12)) + 0.37 * number)).astype(int) & (_TABLE - 1)
            # The first player leads, or the beats between them would be deep enough to leave holes.
            tone += (0.6 if number else 1.0) * (dull[places] + (bright - dull)[places] * loudness)
        if self.breath:
            tone += self.breath * np.resize(_breath(), len(t)) * (1 + 3 * np.exp(-t / 0.05))
        return np.asarray(tone * loudness)

    def _cycle(self, hertz: float, cutoff: float) -> Samples:
        numbers = np.arange(1, min(_MOST_OVERTONES, int(HIGHEST / hertz)) + 1)
        strengths = np.where(numbers % 2, 1, self.evens) / numbers**self.slope
        strengths *= resonance(numbers * hertz, self.formants) / (1 + ((numbers - 1) * hertz / cutoff) ** 3)
        # Spread phases keep the peaks low.
        spectrum = np.concatenate([[0], strengths * np.exp(1j * numbers**2 / 3)])
        return np.fft.irfft(spectrum * _TABLE / 2, _TABLE).astype(np.float32)


def _drum(*parts: tuple[float, Samples]) -> Samples:
    return mix(parts).astype(np.float32)


def _skin(hertz: float, seconds: float, slap: float) -> Samples:
    return _drum(
        (0, glide(seconds, 1.25 * hertz, 0.85 * hertz)),
        (0, 0.35 * glide(seconds / 2, 1.9 * hertz, 1.5 * hertz)),
        (0, slap * puff(0.05, 500, 3000, 0.001)),
    )


def _jingles(lowest: float, seconds: float, strikes: int) -> Samples:
    rng = np.random.default_rng(strikes)
    modes = [[(lowest * rng.uniform(1, 2.3), 0.3, seconds) for _ in range(6)] for _ in range(strikes)]
    rings = ((0.011 * n, 0.8**n * ring(own, seconds) * held(seconds, 0.001, 0.02)) for n, own in enumerate(modes))
    return _drum((0, 0.6 * puff(seconds / 2, lowest, 2 * lowest)), *rings)


_VIOLIN = ((450, 120, 1.0), (1100, 300, 0.6), (2700, 600, 1.6))
_SECTION = (0.0, 0.09, -0.11)

INSTRUMENTS: dict[str, Instrument] = {
    "guitar": Struck(_string(0.17, 1.2, 0.2, 22), 2.8, 0.12, 0.15),
    "twang": Struck(_string(0.09, 1.25, 0.1, 28), 2.4, 0.1, 0.1, tremolo=0.25),
    "banjo": Struck(_string(0.11, 1.2, 0.22), 0.9, knock=0.5),
    "ukulele": Struck(_string(0.24, 1.35, 0.45, 10), 1.2, 0.05, 0.3),
    "harp": Struck(_string(0.3, 1.4, 0.4, 12), 3.2, 0.5),
    "pizzicato": Struck(_string(0.27, 1.4, 0.7, 9, twin=0.004), 0.6, knock=0.15),
    "harpsichord": Struck(_string(0.12, 1.05, 0.12, 22), 2.2, 0.05, 0.1),
    "upright bass": Struck(_string(0.22, 1.35, 0.55, 10), 2.6, 0.09, 0.25),
    "piano": Struck(_string(0.125, 1.55, 0.2, 16, twin=0.0011), 4.2, 0.25, 0.08),
    "electric piano": Struck(
        ((1, 1, 1), (2, 0.4, 0.6), (3, 0.2, 0.4), (4, 0.12, 0.3), (5, 0.07, 0.2), (7.1, 0.14, 0.07)), 9, 0.2, 0, 0.2
    ),
    "marimba": Struck(((1, 1, 1), (4, 0.35, 0.25), (9.9, 0.08, 0.08)), 1.1, knock=0.25),
    "vibraphone": Struck(((1, 1, 1), (4, 0.22, 0.35), (10, 0.04, 0.08)), 6, 0.6, 0.05, tremolo=0.25),
    "glockenspiel": Struck(((1, 1, 1), (2.76, 0.18, 0.3), (5.4, 0.08, 0.12)), 3, knock=0.05),
    "celesta": Struck(((1, 1, 1), (2, 0.12, 0.6), (4, 0.1, 0.2), (5.4, 0.03, 0.05)), 4, 0.7, 0.05),
    "music box": Struck(((1, 1, 1), (1.002, 0.25, 0.8), (2, 0.1, 0.5), (6.27, 0.2, 0.1)), 3.6, 0.6, 0.15),
    "kalimba": Struck(((1, 1, 1), (2, 0.2, 0.4), (3, 0.14, 0.3), (5.9, 0.3, 0.09)), 3, 0.5, 0.2),
    "steel pan": Struck(
        ((1, 1, 1), (2.003, 0.7, 0.8), (2.99, 0.25, 0.45), (4.02, 0.12, 0.3), (5.1, 0.05, 0.1)), 2.2, 0.4
    ),
    "tower bell": Struck(((0.5, 0.3, 1), (1, 1, 0.8), (2, 0.6, 0.6), (3, 0.35, 0.4), (4.17, 0.2, 0.2)), 5, knock=0.3),
    "timpani": Struck(((1, 1, 1), (1.5, 0.5, 0.7), (1.98, 0.3, 0.5), (2.44, 0.15, 0.3)), 1.2, knock=0.6),
    "icicle": Struck(((1, 1, 1), (2, 0.35, 0.5), (3, 0.3, 0.35), (5, 0.15, 0.2), (7, 0.08, 0.1)), 0.55),
    "ocarina": Held(2.1, 4000, 0.035, 0.09, evens=0.6, vibrato=0.16, scoop=0.25, breath=0.04),
    "flute": Held(1.9, 2500, 0.06, 0.12, vibrato=0.14, breath=0.06),
    "pan pipes": Held(1.8, 2500, 0.05, 0.18, evens=0.1, vibrato=0.1, scoop=0.3, breath=0.11, fading=0.3),
    "whistler": Held(4.5, 3000, 0.05, 0.12, vibrato=0.3, scoop=1.0, breath=0.025),
    "clarinet": Held(1.0, 2000, 0.04, 0.1, evens=0.12, vibrato=0.04, breath=0.015),
    "oboe": Held(1.0, 3000, 0.03, 0.08, formants=((1150, 300, 2.5), (2900, 500, 1.5)), vibrato=0.12),
    "bassoon": Held(0.8, 1200, 0.025, 0.06, formants=((480, 150, 4), (1150, 250, 1.5)), vibrato=0.05),
    "accordion": Held(1.0, 2800, 0.05, 0.1, evens=0.6, formants=((1500, 600, 0.8),), players=(0.0, 0.12)),
    "horn": Held(1.0, 900, 0.07, 0.2, formants=((420, 200, 1.0),), scoop=0.3, players=(0.0, 0.04)),
    "trumpet": Held(0.7, 2200, 0.045, 0.1, formants=((1250, 450, 1.6),), vibrato=0.17, scoop=0.55),
    "fiddle": Held(1.15, 3800, 0.045, 0.1, formants=_VIOLIN, vibrato=0.2, scoop=0.2, breath=0.03),
    "cello": Held(1.1, 1400, 0.09, 0.25, formants=((200, 70, 1.0), (420, 120, 1.0)), vibrato=0.1),
    "strings": Held(1.2, 2400, 0.35, 0.6, formants=_VIOLIN, vibrato=0.09, players=_SECTION, fading=0.03),
    "choir": Held(1.5, 2600, 0.6, 0.9, 1, ((650, 110, 5), (1080, 130, 3), (2700, 250, 2)), 0.12, players=_SECTION),
    "glass": Held(1.9, 5000, 0.07, 0.7, evens=0.7, players=(0.0, 0.03), fading=0.25),
    "organ bass": Held(1.8, 420, 0.2, 0.5),
    "pulse": Held(1.0, 3200, 0.012, 0.1, evens=0.35, vibrato=0.2, scoop=0.3, players=(0.0, 0.07), fading=0.4),
    "synth bass": Held(1.0, 750, 0.006, 0.05, evens=0.8, fading=3.5),
    "synth pad": Held(1.0, 1500, 0.4, 0.7, players=_SECTION, fading=0.0),
    "kick": lambda *_: _drum((0, glide(0.25, 95, 42)), (0, 0.5 * glide(0.03, 320, 110))),
    "snare": lambda *_: _drum((0, puff(0.19, 1200, 5500, 0.001)), (0, 0.5 * glide(0.09, 230, 170))),
    "brush": lambda *_: _drum((0, puff(0.22, 1800, 5000, 0.012))),
    "hi-hat": lambda *_: _drum((0, puff(0.055, 8000, 11000, 0.001))),
    "shaker": lambda *_: _drum((0, puff(0.09, 5500, 8000, 0.015))),
    "cymbal": lambda *_: _drum((0, puff(2.5, 4500, 8000, 0.01))),
    "tambourine": lambda *_: _jingles(5200, 0.22, 3),
    "sleigh bells": lambda *_: _jingles(3400, 0.3, 5),
    "frame drum": lambda hertz, _: _skin(hertz, 0.4, 0.3),
    "conga": lambda hertz, _: _skin(hertz, 0.2, 0.45),
    "wood block": Struck(((1, 1, 1), (1.58, 0.5, 0.7), (2.7, 0.3, 0.4)), 0.16, knock=0.8),
    "anvil": Struck(((1, 1, 1), (2.41, 0.8, 0.7), (3.87, 0.5, 0.5), (5.3, 0.4, 0.3)), 1.1, knock=0.6),
}

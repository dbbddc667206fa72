"""Reading a piece from assets/music/ into timed notes. docs/sound.md describes the notation."""

from __future__ import annotations

import re
import tomllib
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from string import Template
from typing import Any, NamedTuple

from ...paths import ASSETS

FOLDER = ASSETS / "music"

_LETTERS = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
_ACCIDENTALS = {"": 0, "#": 1, "b": -1}
_QUALITIES = {
    "": (0, 4, 7),
    "m": (0, 3, 7),
    "sus4": (0, 5, 7),
    "add9": (0, 4, 7, 2),
    "6": (0, 4, 7, 9),
    "m6": (0, 3, 7, 9),
    "7": (0, 4, 7, 10),
    "m7": (0, 3, 7, 10),
    "maj7": (0, 4, 7, 11),
    "7sus4": (0, 5, 7, 10),
    "m7b5": (0, 3, 6, 10),
    "dim7": (0, 3, 6, 9),
}
_HITS = {"x": 1.0, "o": 0.5}  # the strength of a drum's hard and soft hits
_SOFTER = 0.6  # the strength of a voice that accompanies where it elsewhere leads
_NO_TIME = 1e-6  # seconds of rounding error
_ON_THE_BEAT, _OFF_THE_BEAT = 0.9, 0.8  # the strength of a note, where that on a bar's first beat is 1


class Chord(NamedTuple):
    start: float
    end: float
    tones: tuple[int, ...]  # pitch classes: the root, the third, the fifth and perhaps one more
    bass: int

    @property
    def key(self) -> int:
        """The major key whose pentatonic scale suits it, in semitones from C, from -6 to 5."""
        minor = (self.tones[1] - self.tones[0]) % 12 == 3
        return _near(self.tones[minor], 0)


class Voice(NamedTuple):
    instrument: str
    layer: str = "base"  # or high, fall or water
    level: float = 0.0  # dB
    pan: float = 0.0  # from -1, on the left, to 1
    room: float = 0.3  # the strength of its reverberation
    around: str = "c4"  # the middle of the octave in which its chords and its bass notes lie
    shift: int = 0  # semitones added to its written notes
    pedal: bool = False  # Its notes ring on until the chord changes.
    strum: float = 0.0  # seconds between the notes of a chord
    line: str = ""  # what it plays in a section that doesn't name it


class Note(NamedTuple):
    voice: str
    start: float
    seconds: float
    pitch: int
    strength: float


class Passage(NamedTuple):
    seconds: float
    notes: list[Note]
    chords: list[Chord]

    def chord_at(self, time: float) -> Chord:
        return self.chords[bisect_right(self.chords, time, key=lambda chord: chord.start) - 1]


class Piece(NamedTuple):
    voices: dict[str, Voice]
    room: float  # the seconds in which its reverberation falls 60 dB
    loop: Passage
    finish: Passage  # It is played once, at the goal.


def read_piece(name: str) -> Piece:
    try:
        return piece_of(tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8")))
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"the score {name}.toml can't be played: {error!r}") from error


def piece_of(score: Mapping[str, Any]) -> Piece:
    voices = {name: Voice(**keys) for name, keys in score["voices"].items()}
    return Piece(voices, score["room"], _passage(score, voices, score["form"]), _passage(score, voices, ["finish"]))


def _passage(score: Mapping[str, Any], voices: dict[str, Voice], form: Sequence[str]) -> Passage:
    steps, beat, swing = score["bar"], score["beat"], score.get("swing", 0.0)

    def seconds_at(step: float) -> float:
        """Swing delays every second step."""
        return float((step + swing * (1 - abs(step % 2 - 1))) * 60 / (score["tempo"] * beat))

    notes: list[Note] = []
    chords: list[Chord] = []
    start = 0
    for name in form:
        section = _section(score, name)
        shift, strength, bars = section.pop("shift", 0), section.pop("strength", 1.0), section.pop("chords").split("|")
        softer = section.pop("softer", ())
        for number, bar in enumerate(map(str.split, bars)):
            edges = [seconds_at(start + steps * (number + n / len(bar))) for n in range(len(bar) + 1)]
            chords += [Chord(edges[n], edges[n + 1], *_chord(word, shift)) for n, word in enumerate(bar)]
        for player, line in ({key: voice.line for key, voice in voices.items()} | section).items():
            for word, step, length in _words(line, len(bars), steps):
                accent = 1.0 if step % steps == 0 else _ON_THE_BEAT if step % beat == 0 else _OFF_THE_BEAT
                begins, ends = seconds_at(start + step), seconds_at(start + step + length)
                note = Note(player, begins, ends - begins, 0, strength * accent * (_SOFTER if player in softer else 1))
                notes += _played(word, note, voices[player], chords, shift)
        start += steps * len(bars)
    return Passage(seconds_at(start), notes, chords)


def _section(score: Mapping[str, Any], name: str) -> dict[str, Any]:
    """With the keys of the section that it is like, and its phrases written out."""
    own = dict(score["sections"][name])
    inherited = _section(score, own.pop("like")) if "like" in own else {}
    phrases = score.get("phrases", {})
    return inherited | {key: Template(v).substitute(phrases) if isinstance(v, str) else v for key, v in own.items()}


def _words(line: str, count: int, steps: int) -> Iterator[tuple[str, float, float]]:
    """All but the rests of `count` bars, each with its start and its length in steps. A shorter line repeats."""
    bars = line.split("|")
    if count % len(bars):
        raise ValueError(f"{len(bars)} bars don't go into {count}: {line}")
    for number in range(count if line else 0):
        bar, step = bars[number % len(bars)], 0.0
        for word, _, written in (text.partition(":") for text in bar.split()):
            length = float(written or 1)
            if word != "r":
                yield word, number * steps + step, length
            step += length
        if step != steps:
            raise ValueError(f"a bar has {step:g} steps, not {steps}: {bar}")


def _played(word: str, note: Note, voice: Voice, chords: list[Chord], shift: int) -> Iterator[Note]:
    """`note` has all but its pitch. What is taken from a chord is taken again whenever the chord changes under it."""
    if word in _HITS:
        yield note._replace(pitch=_pitch(voice.around), strength=note.strength * _HITS[word])
    elif word[0] in _LETTERS:
        yield note._replace(pitch=_pitch(word) + voice.shift + shift)
    else:
        ends = note.start + note.seconds
        for chord in (chord for chord in chords if min(chord.end, ends) - max(chord.start, note.start) > _NO_TIME):
            pitches, begins = _from_chord(word, chord, _pitch(voice.around)), max(chord.start, note.start)
            lasts = (chord.end if voice.pedal else min(chord.end, ends)) - begins
            for number, pitch in enumerate(pitches):
                yield Note(note.voice, begins + number * voice.strum, lasts, pitch, note.strength / len(pitches) ** 0.5)


def _from_chord(word: str, chord: Chord, middle: int) -> list[int]:
    # Each chord keeps to the same octave, so the parts move little. The bass has the root of a chord of four tones.
    voicing, bass = sorted(_near(tone, middle) for tone in chord.tones[-3:]), _near(chord.bass, middle)
    if word == "*":
        return voicing
    if word.isdigit():
        octave, index = divmod(int(word) - 1, len(voicing))
        return [voicing[index] + 12 * octave]
    third, fifth = bass + (chord.tones[1] - bass) % 12, _near(chord.tones[2], middle)
    return [{"R": bass, "T": third, "F": fifth, "O": bass + 12}[word]]


def _near(tone: int, middle: int) -> int:
    return middle + (tone - middle + 6) % 12 - 6


def _tone(name: str) -> int:
    return _LETTERS[name[0].lower()] + _ACCIDENTALS[name[1:]]


def _pitch(word: str) -> int:
    return _tone(word[:-1]) + 12 * (int(word[-1]) + 1)


def _chord(word: str, shift: int) -> tuple[tuple[int, ...], int]:
    if not (found := re.fullmatch(r"([A-G][#b]?)(\w*)(?:/([A-G][#b]?))?", word)):
        raise ValueError(f"{word} is not a chord")
    root, quality, bass = found.groups()
    tones = tuple((_tone(root) + shift + interval) % 12 for interval in _QUALITIES[quality])
    return tones, (_tone(bass or root) + shift) % 12

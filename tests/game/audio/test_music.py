"""The scores by their notes, the instruments by their spectra, and the stems by their loudness and seams."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest

from game.audio.music.instruments import INSTRUMENTS, Held, Struck
from game.audio.music.render import LAYERS, stems_of
from game.audio.music.score import FOLDER, piece_of, read_piece
from game.audio.synth import RATE, hertz_of, powers
from game.level.reader import MUSIC
from tests.kit import shipped

PIECES = [name for name in MUSIC if name != "none"]
piece_named = cache(read_piece)
UNPITCHED = {"wood block", "anvil", *(name for name, it in INSTRUMENTS.items() if not isinstance(it, Held | Struck))}
HELD = 0.55  # seconds


def score(line, chords="C | Am7 G/B", **keys):
    section = {"chords": chords, "it": line}
    voices = {"it": {"instrument": "harp", **keys}}
    head = {"tempo": 60, "beat": 1, "bar": 4, "room": 1.0, "form": ["a"]}
    return head | {"voices": voices, "sections": {"a": section, "finish": {"like": "a", "shift": 2}}}


def test_the_notation():
    def notes(passage):
        return [(note.start, note.seconds, note.pitch) for note in passage.notes]

    piece = piece_of(score("c4 r eb4:.5 f#5:1.5 | R:4"))
    assert notes(piece.loop) == [(0, 1, 60), (2, 0.5, 63), (2.5, 1.5, 78), (4, 2, 57), (6, 2, 59)]
    assert [note.pitch - 2 for note in piece.finish.notes] == [note.pitch for note in piece.loop.notes]
    assert [pitch for *_, pitch in notes(piece_of(score("1 3 4 *")).loop)][:6] == [55, 64, 67, 55, 60, 64]
    assert [chord.key for chord in piece.loop.chords] == [0, 0, -5]


@pytest.mark.parametrize(("line", "error"), [("c4:3", "3 steps, not 4"), ("r:4 | r:4 | r:4", "3 bars don't go into 2")])
def test_a_miscounted_line_is_refused(line, error):
    with pytest.raises(ValueError, match=error):
        piece_of(score(line))


@pytest.mark.long
def test_each_shipped_level_has_a_piece_of_its_own():
    names = ("hub", "ramps", "mountain", "platforms", "climbing", "shaft", "frostworks")
    chosen = {shipped(name).look.music for name in names}
    assert chosen == set(PIECES) - {"wander", "ending"}
    assert set(PIECES) == {path.stem for path in FOLDER.glob("*.toml")}
    bands = [{voice.instrument for voice in piece_named(name).voices.values()} for name in chosen]
    assert all(len(a - b) >= 4 <= len(b - a) for a, b in combinations(bands, 2))


@pytest.mark.parametrize("name", PIECES)
def test_a_piece_lasts_a_minute_and_keeps_to_its_chords(name):
    piece = piece_named(name)
    assert piece.loop.seconds > 60
    assert {voice.instrument for voice in piece.voices.values()} <= set(INSTRUMENTS)
    assert {voice.layer for voice in piece.voices.values()} == ({"base"} if name == "ending" else set(LAYERS))
    assert {note.voice for note in piece.loop.notes} == set(piece.voices)
    for passage in (piece.loop, piece.finish):
        for note in passage.notes:
            chord = passage.chord_at(note.start + 0.01)
            clashes = note.pitch % 12 not in chord.tones and (note.pitch - 1) % 12 in chord.tones
            # A semitone over a tone of the chord may pass, or lean for a beat, but not be held.
            assert not (clashes and note.seconds > 0.75 and piece.voices[note.voice].instrument not in UNPITCHED), note


@pytest.mark.parametrize("name", PIECES)
def test_no_two_voices_hold_notes_a_semitone_apart(name):
    piece = piece_named(name)
    pitched = {key for key, voice in piece.voices.items() if voice.instrument not in UNPITCHED}
    together = {key for key in pitched if piece.voices[key].layer in ("base", "high")}
    long = sorted((note for note in piece.loop.notes if note.voice in together), key=lambda note: note.start)
    long = [note for note in long if note.seconds > HELD]
    for first, second in combinations(long, 2):
        if first.start + first.seconds - second.start > HELD:
            assert abs(first.pitch - second.pitch) not in (1, 13), (first, second)


@pytest.mark.parametrize("name", INSTRUMENTS)
def test_an_instrument_is_in_tune_and_does_not_click(name):
    samples = INSTRUMENTS[name](hertz_of(69), 0.6)
    assert max(abs(samples[0]), abs(samples[-1])) < 0.002 * abs(samples).max()
    if name not in UNPITCHED:
        power = abs(np.fft.rfft(samples, 2 * RATE)) ** 2
        near = np.arange(2 * 400, 2 * 484)
        assert power[near].sum() > 0.1 * power.sum()
        assert np.average(near / 2, weights=power[near]) == pytest.approx(440, rel=0.006)  # a tenth of a semitone


def test_stems_are_level_and_loop_without_a_seam():
    """This piece has the sharpest drums, and so the highest peaks."""
    stems = dict(stems_of(piece_named("frost")))
    assert abs(stems["base"] + stems["high"]).max() < 1 > abs(stems.pop("finish")).max()
    assert list(stems) == list(LAYERS)
    for stem in stems.values():
        assert stem.shape == (2, round(piece_named("frost").loop.seconds * RATE))
        assert -26 < 10 * np.log10(powers(stem[0]).mean() + powers(stem[1]).mean()) < -18
        bends = abs(np.diff(np.concatenate([stem[0, -200:], stem[0, :2]]), 2))
        assert bends[-2:].max() < 2 * bends[:-2].max()

    def treble(stem):
        return np.diff(stem[0]).std() / stem[0].std()

    assert treble(stems["water"]) < 0.5 * treble(stems["base"])

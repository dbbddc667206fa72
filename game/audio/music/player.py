"""Playing one piece at a time, and mixing its layers to suit the mood."""

from __future__ import annotations

from collections.abc import Iterator

from panda3d.core import AudioManager, AudioSound

from controller.easing import ease

from ..batch import Batch
from ..synth import Samples
from .mood import Mood
from .render import LAYERS, stems_of
from .score import Piece, read_piece

ENDING = "ending"

_SILENT = 0.01
_FADE_OUT = 0.11  # seconds. These are all time constants.
_HUSH, _RETURN = 0.08, 1.5  # of the loop, for the finish and after it
_HEIGHT_LAG, _QUICK_LAG = 1.5, 0.3  # Height changes with every jump, while water and a fall must be heard at once.
_UNDER_A_FALL = 0.3  # what is left of the tune, as if it had stayed behind
_RING_OUT = 1.0  # seconds after the finish's last bar before the loop comes back


class Recording:
    """A piece, which is read and played into stems in the background."""

    def __init__(self, manager: AudioManager, name: str) -> None:
        self.name, self.stems = name, Batch(manager, self._render())
        self.piece: Piece | None = None
        self.stems.start()

    def _render(self) -> Iterator[tuple[str, Samples]]:
        self.piece = read_piece(self.name)
        yield from stems_of(self.piece)


class MusicPlayer:
    def __init__(self, manager: AudioManager) -> None:
        self._manager = manager
        self.recordings: dict[str, Recording] = {}
        self.playing: Recording | None = None
        self._layers: dict[str, AudioSound] = {}
        self._high = self._fall = self._water = self._presence = self._volume = 0.0
        self._finish_left = 0.0

    def update(self, name: str | None, mood: Mood, volume: float, dt: float) -> None:
        """A piece starts when it is made and the last one has faded out."""
        wanted = self._keep(name if volume else None)
        self._volume, self._finish_left = volume, max(0.0, self._finish_left - dt)
        if self.playing is not wanted:
            self._presence = ease(self._presence, 0.0, _FADE_OUT, dt)
            is_ready = wanted and wanted.stems.load_one()
            if self._presence < _SILENT:
                self._change_to(wanted if is_ready else None)
        elif self._finish_left:
            self._presence = ease(self._presence, 0.0, _HUSH, dt)
        else:
            self._presence = ease(self._presence, 1.0, _RETURN, dt)
        self._mix(mood, dt)

    def _keep(self, name: str | None) -> Recording | None:
        """Have the piece made, and drop others. The ending is made next and kept, since it must start on its cue."""
        recordings = self.recordings
        for other in [other for other in recordings.values() if other.name not in (name, ENDING)]:
            if other is not self.playing:
                recordings.pop(other.name).stems.close()
        if name is None:
            return None
        due = ENDING if name in recordings and recordings[name].stems.done else name
        if due not in recordings:
            recordings[due] = Recording(self._manager, due)
        return recordings[name]

    def _change_to(self, recording: Recording | None) -> None:
        for sound in self._layers.values():
            sound.stop()
        self.playing, self._presence, self._finish_left = recording, float(bool(recording)), 0.0
        self._layers = {layer: stem for layer in LAYERS if recording and (stem := recording.stems.get(layer))}
        for sound in self._layers.values():
            sound.set_volume(0.0)
            sound.set_loop(True)
        for sound in self._layers.values():  # Nothing comes between these, so that they start together.
            sound.play()

    def _mix(self, mood: Mood, dt: float) -> None:
        self._high = ease(self._high, mood.high, _HEIGHT_LAG, dt)
        self._fall = ease(self._fall, mood.fall * ("fall" in self._layers), _QUICK_LAG, dt)
        self._water = ease(self._water, mood.water * ("water" in self._layers), _QUICK_LAG, dt)
        tune = (1 - self._water) * (1 - (1 - _UNDER_A_FALL) * self._fall)
        shares = {"base": tune, "high": tune * self._high, "fall": self._fall, "water": self._water}
        for layer, sound in self._layers.items():
            sound.set_volume(self._volume * self._presence * shares[layer])

    def finish(self) -> bool:
        """Play the piece's last bars in place of its loop. Returns whether there is a piece to do that."""
        if not (self.playing and self.playing.piece and (sound := self.playing.stems.get("finish"))):
            return False
        sound.set_volume(self._volume)
        sound.play()
        self._finish_left = self.playing.piece.finish.seconds + _RING_OUT
        return True

    @property
    def key(self) -> int:
        """How many semitones from C major a jingle must be, to suit the chord that is being played."""
        if not (self.playing and (piece := self.playing.piece)):
            return 0
        if self._finish_left:
            return piece.finish.chord_at(piece.finish.seconds + _RING_OUT - self._finish_left).key
        return piece.loop.chord_at(self._layers["base"].get_time() % piece.loop.seconds).key

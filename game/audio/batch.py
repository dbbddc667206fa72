"""Making sounds in the background, so that no frame waits for one."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count
from threading import Thread, main_thread

from panda3d.core import AudioManager, AudioSound, Filename, VirtualFileMountRamdisk, VirtualFileSystem

from .synth import Samples, wav_of

_numbers = count()


class Batch(Thread):
    """Sounds, kept as files in memory. A thread is enough, since numpy and Panda3D let go of the interpreter's lock."""

    def __init__(self, manager: AudioManager, sounds: Iterable[tuple[str, Samples]]) -> None:
        """`sounds` is only iterated by the thread, once that is started."""
        super().__init__(name="sound")
        self._manager, self._sounds, self._folder = manager, sounds, f"/surefoot-sound-{next(_numbers)}"
        self._disk, self._files = VirtualFileMountRamdisk(), VirtualFileSystem.get_global_ptr()
        self._loaded: dict[str, AudioSound] = {}
        self._closed = False
        self.made: list[str] = []
        self.done = False

    def run(self) -> None:
        self._files.mount(self._disk, self._folder, 0)
        for name, samples in self._sounds:
            if self._closed or not main_thread().is_alive():
                break
            self._files.write_file(self._path(name), wav_of(samples), False)
            self.made.append(name)
        self.done = True
        if self._closed:
            self._files.unmount(self._disk)

    def _path(self, name: str) -> Filename:
        return Filename(f"{self._folder}/{name}.wav")

    def get(self, name: str) -> AudioSound | None:
        """None if it isn't made yet, or is no sound of this batch."""
        if name not in self._loaded and name in self.made:
            self._loaded[name] = self._manager.get_sound(self._path(name))
        return self._loaded.get(name)

    def close(self) -> None:
        """Stop making them and playing them, and give their memory back."""
        self._closed, self.made = True, []
        while self._loaded:
            name, sound = self._loaded.popitem()
            sound.stop()
            self._manager.uncache_sound(self._path(name))
        if self.done:
            self._files.unmount(self._disk)

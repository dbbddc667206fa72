"""Making sounds in the background, so that no frame waits for one."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count
from threading import Thread, main_thread

from panda3d.core import AudioManager, AudioSound, Filename, VirtualFileMountRamdisk, VirtualFileSystem

from .synth import Samples, wav_of

_numbers = count()


class Batch(Thread):
    """Sounds, kept as files in memory. A thread is enough, since numpy lets go of the interpreter's lock.

    The thread only makes bytes. It calls nothing of Panda3D's, whose allocator may not be safe from two threads.
    """

    def __init__(self, manager: AudioManager, sounds: Iterable[tuple[str, Samples]]) -> None:
        """`sounds` is only iterated by the thread, once that is started."""
        super().__init__(name="sound")
        self._manager, self._sounds, self._folder = manager, sounds, f"/surefoot-sound-{next(_numbers)}"
        self._disk, self._files = VirtualFileMountRamdisk(), VirtualFileSystem.get_global_ptr()
        self._files.mount(self._disk, self._folder, 0)
        self._loaded: dict[str, AudioSound] = {}
        self._closed = False
        self._made: dict[str, bytes] = {}
        self.done = False

    def run(self) -> None:
        for name, samples in self._sounds:
            if self._closed or not main_thread().is_alive():
                break
            self._made[name] = wav_of(samples)
        self.done = True

    def _path(self, name: str) -> Filename:
        return Filename(f"{self._folder}/{name}.wav")

    def get(self, name: str) -> AudioSound | None:
        """None if it isn't made yet, or is no sound of this batch."""
        if name in self._made and not self._closed:
            self._files.write_file(self._path(name), self._made.pop(name), False)
            self._loaded[name] = self._manager.get_sound(self._path(name))
        return self._loaded.get(name)

    def load_one(self) -> bool:
        """Returns whether all are loaded. A stem takes some milliseconds, so a frame should load only one."""
        for name in list(self._made)[:1]:
            self.get(name)
        return self.done and not self._made

    def close(self) -> None:
        """Stop making them and playing them, and give their memory back."""
        self._closed = True
        self._made.clear()
        while self._loaded:
            name, sound = self._loaded.popitem()
            sound.stop()
            self._manager.uncache_sound(self._path(name))
        self._files.unmount(self._disk)

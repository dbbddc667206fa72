"""Keeping an error on the screen when Windows has opened a console just for the game, as after a double-click.

This is imported before Python's version is checked, so it must run on old versions too.
"""

from __future__ import annotations

import atexit
import ctypes
import sys
from contextlib import suppress
from pathlib import Path

_OUR_PROGRAMS = ("python", "py.exe", "surefoot")  # how their names start: the game itself, and what launches it
_MOST_PROCESSES = 16
_LONGEST_PATH = 32768
_QUERY_LIMITED_INFORMATION = 0x1000


def hold() -> None:
    """Wait for Enter when the program ends, if its console would close with it."""
    release()
    atexit.register(_wait)


def release() -> None:
    """There is nothing to read, so let the console close."""
    atexit.unregister(_wait)


def _wait() -> None:
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
        return
    programs = _programs_on_console()
    own = Path(sys.executable).name.lower()
    if programs and all(name == own or name.startswith(_OUR_PROGRAMS) for name in programs):  # There is no shell.
        print("Press Enter to close this window.", file=sys.stderr, flush=True)
        with suppress(OSError, KeyboardInterrupt):
            sys.stdin.readline()


def _programs_on_console() -> list[str]:
    """The file names of the processes that share this console, in lower case. Only Windows has such a list."""
    names: list[str] = []
    if sys.platform == "win32":
        kernel = ctypes.WinDLL("kernel32")
        kernel.OpenProcess.restype = ctypes.c_void_p
        ids = (ctypes.c_ulong * _MOST_PROCESSES)()
        for number in ids[: kernel.GetConsoleProcessList(ids, _MOST_PROCESSES)]:
            process = ctypes.c_void_p(kernel.OpenProcess(_QUERY_LIMITED_INFORMATION, False, number))
            path = ctypes.create_unicode_buffer(_LONGEST_PATH)
            kernel.QueryFullProcessImageNameW(process, 0, path, ctypes.byref(ctypes.c_ulong(_LONGEST_PATH)))
            kernel.CloseHandle(process)
            names.append(Path(path.value).name.lower())
    return names

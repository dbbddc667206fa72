"""Opening the window, or a buffer in its place."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from direct.showbase.ShowBase import ShowBase
from panda3d.core import AudioManager, GraphicsPipe, GraphicsPipeSelection, load_prc_file_data

from ..config.schema import GraphicsSettings
from ..errors import BadInput

PRC = """
window-title Surefoot
gl-version 3 2
framebuffer-alpha false
depth-bits 24
textures-power-2 none
model-cache-dir
notify-level fatal
default-directnotify-level error
notify-level-display fatal
notify-level-glgsg error
print-pipe-types false
png-palette false
"""
_MOST_OF_THE_SCREEN = 0.9  # leaves room for the title bar and the task bar
_USES_X11 = sys.platform not in ("win32", "darwin")
_DRIVER_ADVICE = {
    "win32": "Install the newest driver for your graphics card. Remote Desktop and virtual machines often have none.",
    "darwin": "Start the game from a desktop session, since macOS gives no graphics to a remote login.",
}
_LINUX_ADVICE = (
    "It needs a working display and graphics driver; "
    "on Debian or Ubuntu, install libegl1, libegl-mesa0, libgl1 and libgl1-mesa-dri."
)


def open_window(graphics: GraphicsSettings, *, offscreen: bool) -> ShowBase:
    # With no display named, Panda3D would try :0, which may not be the user's.
    if _USES_X11 and not offscreen and not os.environ.get("DISPLAY"):
        raise BadInput(
            "there is no display: DISPLAY is not set. Start the game from a desktop, "
            "or use --screenshot, simulate, check or playtest, which need none."
        )
    load_prc_file_data("", PRC)
    if offscreen:
        load_prc_file_data("", "window-type offscreen\naudio-library-name null\n")
    modules = ["p3headlessgl"] if _USES_X11 and offscreen else []
    if not _USES_X11 or os.environ.get("DISPLAY"):
        modules.append("pandagl")
    with _quiet():
        base = ShowBase(windowType="none")
        base.windowType = "offscreen" if offscreen else "onscreen"
        for module in modules:
            pipe = GraphicsPipeSelection.get_global_ptr().make_module_pipe(module)
            if pipe and pipe.is_valid():
                base.pipe = pipe
                size = (graphics.width, graphics.height) if offscreen else window_size(graphics, pipe)
                if base.open_main_window(pipe=pipe, size=size, requireWindow=False):
                    break
    if not base.win:
        where = "for drawing offscreen" if offscreen else "in a window"
        if _USES_X11 and not offscreen:
            where = f"on display {os.environ['DISPLAY']}"
        raise BadInput(f"OpenGL 3.2 can't be started {where}. {_DRIVER_ADVICE.get(sys.platform, _LINUX_ADVICE)}")
    base.disable_mouse()
    base.set_background_color(0, 0, 0, 1)
    return base


def window_size(graphics: GraphicsSettings, pipe: GraphicsPipe) -> tuple[int, int]:
    """The size in the settings, enlarged by the desktop's scaling as far as the screen has room."""
    room = min(pipe.get_display_width() / graphics.width, pipe.get_display_height() / graphics.height)
    zoom = max(1.0, min(pipe.get_display_zoom(), _MOST_OF_THE_SCREEN * room))
    return round(graphics.width * zoom), round(graphics.height * zoom)


def sound_device(base: ShowBase) -> AudioManager | None:
    manager: AudioManager | None = next((m for m in base.sfxManagerList if m.is_valid()), None)
    if manager is None and base.windowType != "offscreen":
        print("No sound device was found, so the game is silent.", file=sys.stderr)
    return manager


@contextmanager
def _quiet() -> Iterator[None]:
    """The sound and display libraries print dozens of lines for a missing device, straight to standard error."""
    try:
        kept = os.dup(2)
    except OSError:  # A windowed program on Windows has no standard error.
        yield
        return
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)

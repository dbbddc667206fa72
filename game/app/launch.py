"""Starting the game, running it until it is told to stop, and saving what was asked for."""

from __future__ import annotations

import signal
import sys
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from panda3d.core import PNMImage, StringStream

from .. import files
from ..config.schema import Config
from ..errors import BadInput, warn
from ..level.model import Level
from ..sim.recording import Recording
from ..sim.replay import replayed
from ..sim.simulation import Simulation
from ..sim.timeline import Timeline
from .autosave import Autosave
from .game import Game
from .tuner import Tuner
from .window import open_window

_SETTLING_TICKS = 240  # The camera and the figure follow only so many of the last ticks before a screenshot.


class Launch(NamedTuple):
    config_path: Path
    config: Config
    level: Level
    script: Recording | None = None
    view: str | None = None
    record: Path | None = None
    trace: Path | None = None
    screenshot: Path | None = None
    tools: bool = False  # whether the designer's keys start on


def make_game(options: Launch, *, offscreen: bool) -> Game:
    tuner, script = Tuner(options.config_path, options.config), options.script
    if script:
        tuner.use_feel(script.feel)
    sim = Simulation(options.level, tuner.config.assisted_feel)
    timeline = Timeline(sim, record=bool(options.record), trace=bool(options.trace))
    game = Game(open_window(options.config.graphics, offscreen=offscreen), tuner, timeline, options.view)
    game.tools_on |= options.tools

    def tell(text: str) -> None:
        warn(f"--input: {text}")
        if not offscreen:
            game.tell(text)

    game.play.script = replayed(script, sim, tell) if script else None
    return game


def launch(options: Launch) -> None:
    # A signal only asks for a stop, so that no tick is left half played and the recording is whole.
    stopped: list[int] = []
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        if number and not (name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN):  # nohup ignores it.
            signal.signal(number, lambda number, _: stopped.append(number))
    game = make_game(options, offscreen=bool(options.screenshot))
    try:
        if options.screenshot:
            ticks = sum(ticks for _, ticks in options.script.holds) if options.script else 0
            _run_unseen(game, ticks, stopped, idle=not (ticks or options.record or options.trace))
            if not stopped:
                files.save(options.screenshot, picture(game))
        else:
            _run(game, stopped, Autosave(options.record, game.play.timeline) if options.record else None)
    finally:
        try:
            _save_all((options.record, game.play.timeline.recording), (options.trace, game.play.timeline.trace))
        finally:
            game.menus.close()
            _rescue_tuning(game.tuner)
        game.base.destroy()


def _rescue_tuning(tuner: Tuner) -> None:
    try:
        for path in tuner.rescue():
            print(f"Your unsaved tuning was kept as a preset, in {path}", file=sys.stderr)
    except BadInput as error:
        print(f"Your unsaved tuning couldn't be kept. {error}", file=sys.stderr)


def _save_all(*outputs: tuple[Path | None, Callable[[], str]]) -> None:
    errors = []
    for path, text in outputs:
        try:
            if path:
                files.save(path, text())
        except BadInput as error:
            errors.append(str(error))
    if errors:
        raise BadInput("\n".join(errors))


def _run(game: Game, stopped: list[int], autosave: Autosave | None) -> None:
    """The game's frame goes between Panda3D's events and its drawing."""
    last: float | None = None

    def frame(task: object) -> int:
        nonlocal last
        now, level = perf_counter(), game.play.sim.level
        if game.running:
            game.frame(now - last if last else 0.0)
        if autosave and (problem := autosave.update(now)):
            game.tell(problem)
        last = now if game.play.sim.level is level else None  # Loading is no time of play.
        return 1

    game.base.task_mgr.add(frame, "game", sort=10)
    while game.running and not stopped:
        game.base.task_mgr.mgr.poll()  # TaskManager.step would take over Ctrl+C.


def _run_unseen(game: Game, ticks: int, stopped: list[int], *, idle: bool) -> None:
    """With no input at all, the body is given a moment to land."""
    play = game.play
    if idle:
        ticks = round(0.6 / play.sim.dt)
    game.frame(0.0)
    for left in range(ticks, 0, -1):
        if stopped:
            return
        play.tick()
        if left == _SETTLING_TICKS:
            play.interpolator.cut()
        if left <= _SETTLING_TICKS:
            game.show(
                play.interpolator.interpolated(1.0),
                play.sim.dt,
                play.sim.dt + ticks * play.sim.dt * (left == _SETTLING_TICKS),
            )
    if play.script:
        next(play.script, None)  # This checks the last tick against the recorded path.
    play.script = None
    play.pacer.share = 1 - 1e-9  # The picture is of the last tick itself.
    game.refresh_hint()
    game.frame(0.0)


def picture(game: Game) -> bytes:
    """The frame as a PNG. A new shadow buffer is ready only for the second drawing."""
    for _ in range(2):
        game.base.task_mgr.step()
    image, stream = PNMImage(), StringStream()
    game.base.win.get_screenshot(image)
    image.remove_alpha()
    image.write(stream, "frame.png")
    return bytes(stream.data)

"""Plays in the real window, with real key and mouse events. Each runs in a process of its own, on a test's display."""

import subprocess
import sys
import time
from pathlib import Path

from game.app.launch import Launch, make_game
from game.config.reader import read_config
from game.level.reader import find_level, read_level
from game.playtest.route import follow_route
from game.sim.simulation import Order


class Window:
    def __init__(self, level, config):
        self.game = make_game(Launch(config, read_config(config), read_level(find_level(level))), offscreen=False)
        self.play, self.sim, self.menus = self.game.play, self.game.play.sim, self.game.menus
        self.frames(3)
        self.xdo("mousemove 500 380")
        self.frames(3)

    def frames(self, count, dt=1 / 30):
        for _ in range(count):
            self.game.base.task_mgr.step()
            self.game.frame(dt)

    def xdo(self, words, until=lambda: True):
        """Game time passes by the frame, so a slow machine changes nothing."""
        subprocess.run(["xdotool", *words.split()], check=True)
        deadline = time.monotonic() + 60
        self.frames(1)
        while not until():
            assert time.monotonic() < deadline, f"nothing came of: {words}"
            self.frames(1)

    def point_at(self, menu, label, share):
        left, top, width, height = menu.boxes[
            next(n for n, item in enumerate(menu.make_items()) if item.label.startswith(label))
        ]
        canvas = self.menus.canvas if self.menus.pages else self.menus.panel.canvas
        origin, zoom = self.game.base.win.get_properties().get_origin(), canvas.zoom
        x, y = (left + share * width) * zoom, (top + height / 2) * zoom
        return f"mousemove {origin.x + x:.0f} {origin.y + y:.0f}"


def controls(config):
    w = Window("ramps", config)
    hero, aim, mouse = w.sim.hero, w.play.aim, w.game.input.window_input
    w.xdo("keydown w keydown Shift_L", lambda: hero.velocity[1] > 9)
    w.xdo("keyup w keyup Shift_L", lambda: hero.velocity == (0, 0, 0))
    w.xdo("key space", lambda: hero.position[2] > 0.3)
    w.xdo("keydown c", lambda: hero.crouched)
    w.xdo("keyup c key v", lambda: w.game.camera.first_person and not hero.crouched)
    heading = aim.heading
    w.xdo("mousemove_relative 100 0", lambda: aim.heading != heading)
    assert abs(aim.heading - heading + 14) < 0.2
    w.xdo("keydown Left", lambda: aim.heading > heading + 10)
    w.xdo("keyup Left key q", lambda: aim.heading == hero.facing)
    w.xdo("key r", lambda: w.sim.progress.respawns == 1)

    w.xdo("key Escape", lambda: w.menus.pages and not mouse.captured)
    stopped = w.sim.world.time
    w.xdo(w.point_at(w.menus.pages[0].menu, "Options", 0.5) + " click 1", lambda: w.menus.pages[-1].title == "Options")
    w.xdo("key Down key Down key Down key Right key Escape", lambda: len(w.menus.pages) == 1)
    assert read_config(config).controls.invert_look
    assert w.sim.world.time == stopped

    w.xdo("key Down key Down key Return", lambda: w.menus.pages[-1].title == "Controls")
    w.xdo("key Down key Return key Down key Return key i key Escape key Escape", lambda: len(w.menus.pages) == 1)
    assert read_config(config).keys.forward == ("i",)
    w.game.tuner.change("keys.forward", ("w",))

    w.xdo("key Escape key F2", lambda: w.menus.tuning and not w.menus.pages)
    panel = w.menus.panel.menu
    w.xdo(w.point_at(panel, "Height", 0.62) + " mousedown 1", lambda: w.sim.feel.jump.height > 1.5)
    w.xdo(w.point_at(panel, "Height", 0.5), lambda: w.sim.feel.jump.height < 1)
    w.xdo("mouseup 1 keydown w", lambda: hero.velocity[1] > 6)
    w.xdo(w.point_at(panel, "Save to config", 0.2) + " click 1", lambda: read_config(config).jump.height < 1)

    w.xdo(w.point_at(panel, "Height", 0.85) + " click 1", lambda: w.menus.pages)
    w.xdo("key 2 key period key 2 key 5 key Return", lambda: w.sim.feel.jump.height == 2.25)
    w.xdo("key u keydown w", lambda: w.sim.feel.jump.height < 1)

    window = w.game.base.win.get_window_handle().get_int_handle()
    w.game.tuner.change("climb.speed", 5.0)
    w.game.base.messenger.send(w.game.base.win.get_close_request_event())
    assert (len(w.menus.pages), w.game.running) == (1, True)
    w.xdo("key Return keyup w keydown w", lambda: not w.menus.pages)
    w.xdo(f"windowsize {window} 900 700", lambda: w.game.base.win.get_x_size() == 900)
    w.xdo(f"key F2 windowfocus {window}", lambda: w.game.base.win.get_properties().get_foreground() and mouse.captured)
    root = subprocess.run(["xdotool", "search", "--maxdepth", "0", "--name", ""], capture_output=True, text=True).stdout
    w.xdo(f"windowfocus {root.split()[0]}", lambda: w.menus.pages and not mouse.captured)
    assert not w.game.controls.held("forward")
    config.write_text(config.read_text().replace("width = 640", "width = 640\nghost = false"))
    w.xdo("keyup w", lambda: not w.game.tuner.config.graphics.ghost)


def from_the_hub_to_the_results(config):
    w = Window("hub", config)
    w.xdo("keydown w", lambda: w.sim.level.name == "Ramps")
    w.xdo("keyup w key BackSpace", lambda: w.sim.progress.clock == 0 and not w.game.controls.held("forward"))
    # The bot's controls go in where the keyboard's would, so that the run counts.
    w.game.restart()
    intents = iter(follow_route(w.sim.level, w.sim.feel, detours=False).intents)
    w.game.controls.intent = lambda heading: next(intents, Order().intent)
    w.xdo("mousemove 500 380", lambda: w.frames(1, 0.25) or w.menus.pages)
    assert w.menus.pages[0].title == "Ramps complete"
    seconds = w.sim.progress.clock
    w.xdo("key Down key Down key Return", lambda: w.sim.level.gates)
    assert w.game.library.course("ramps", Path(), w.sim.feel).caption.startswith(f"1:{seconds - 60:05.2f}")
    assert w.game.sounds.playing("birds")


if __name__ == "__main__":
    globals()[sys.argv[1]](Path(sys.argv[2]))

"""Plays in the real window, with real key and mouse events. Each runs in a process of its own, on a test's display."""

import subprocess
import sys
import time
from pathlib import Path

from game.app.launch import Launch, make_game
from game.config.reader import read_config
from game.level.reader import find_level, read_level
from tests.kit import SPAWN, slab


class Window:
    def __init__(self, config, *blocks):
        """With no blocks for a level, it starts in the hub."""
        level = str(config.with_name("level.toml")) if blocks else "hub"
        config.with_name("level.toml").write_text("\n".join([SPAWN, *blocks]))
        self.game = make_game(Launch(config, read_config(config), read_level(find_level(level))), offscreen=False)
        self.play, self.sim, self.menus = self.game.play, self.game.play.sim, self.game.menus
        self.frames(3)
        self.game.base.win.set_active(False)  # Drawing in software is most of the cost, and events come without it.
        self.xdo("mousemove 500 380")
        self.frames(3)

    def frames(self, count, dt=1 / 30):
        for _ in range(count):
            self.game.base.task_mgr.step()
            self.game.frame(dt)

    def xdo(self, words, until=lambda: True):
        """Game time passes by the frame, so a slow machine changes nothing."""
        subprocess.run(["xdotool", *words.split()], check=True)
        deadline = time.monotonic() + 20
        self.frames(1)
        while not until():
            assert time.monotonic() < deadline, f"nothing came of: {words}"
            self.frames(1)

    def draw(self):
        self.game.base.win.set_active(True)
        self.frames(2)
        self.game.base.win.set_active(False)

    def point_at(self, menu, label, share):
        left, top, width, height = menu.boxes[
            next(n for n, item in enumerate(menu.make_items()) if item.label.startswith(label))
        ]
        canvas = self.menus.canvas if self.menus.pages else self.menus.panel.canvas
        origin, zoom = self.game.base.win.get_properties().get_origin(), canvas.zoom
        x, y = (left + share * width) * zoom, (top + height / 2) * zoom
        return f"mousemove {origin.x + x:.0f} {origin.y + y:.0f}"


def controls(config):
    w = Window(config, slab((-99, 99), (-99, 99)))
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

    w.xdo("keyup w " + w.point_at(panel, "Height", 0.85) + " click 1", lambda: w.menus.pages)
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
    config.write_text(config.read_text().replace("width = 480", "width = 480\nghost = false"))
    w.xdo("keyup w", lambda: not w.game.tuner.config.graphics.ghost)


def tuning(config):
    """A missed jump is mended by dragging, and both feels survive the quitting."""
    ledge = slab((-3, 3), (-3, 5)), slab((-3, 3), (7, 30), top=2, thickness=9), slab((-3, 3), (5, 7), top=-2)
    w = Window(config, *ledge)
    hero, tuner, trail, panel = w.sim.hero, w.game.tuner, w.game.trail, w.menus.panel.menu

    def click(label, share=0.3, until=lambda: True):
        w.frames(1)
        w.xdo(w.point_at(w.menus.pages[-1].menu if w.menus.pages else panel, label, share) + " click 1", until)

    def title():
        return w.menus.pages and w.menus.pages[-1].title

    def ends_at(name):
        return trail.settled and name in trail.retakes and round(trail.retakes[name].samples[-1].position[2])

    w.xdo("keydown w", lambda: hero.position[1] > 3.6)
    w.xdo("keydown space", lambda: hero.position[2] < -1)
    w.xdo("keyup w keyup space key F2", lambda: ends_at("A") == -2)
    click("Side view", until=lambda: trail.from_side)
    w.xdo(w.point_at(panel, "Height", 0.58) + " mousedown 1")
    w.xdo(w.point_at(panel, "Height", 0.63), lambda: ends_at("A") == 2)
    w.xdo("mouseup 1")
    w.draw()
    assert (ends_at("B"), round(hero.position[2])) == (-2, -2)
    click("Trail", 0.46, lambda: trail.moment < 0.3)
    height = tuner.config.jump.height

    config.write_text(config.read_text() + "[move]\nspeed = 9.0\n")
    w.xdo("key b key b", lambda: tuner.config.move.speed == 9)
    w.xdo("key u", lambda: tuner.config.jump.height == 1.5)
    w.xdo("key y", lambda: tuner.config.jump.height == height)
    click("Flip to B", until=lambda: tuner.active.name == "B")
    click("Preset", until=title)
    click("Moon", until=lambda: tuner.config.move.speed == 4.5)
    click("Height", 0.5, lambda: tuner.config.jump.height != 3.2)
    click("Height", 0.97, lambda: tuner.config.jump.height == 3.2)
    click("Height", 0.5, lambda: tuner.config.jump.height != 3.2)
    click("Differences", until=title)
    w.xdo("key Escape", lambda: not title())

    w.game.base.messenger.send(w.game.base.win.get_close_request_event())
    click("Save to config", until=lambda: title() == "Feel B isn't saved")
    click("Save as a preset", until=lambda: title() == "Name this preset")
    w.xdo("key M o o n space I I exclam x BackSpace Return", lambda: not w.game.running)
    stored = read_config(config)
    assert (stored.jump.height, stored.move.speed, tuner.presets.all[-1].name) == (height, 9, "Moon II!")


def from_the_hub_to_the_results(config):
    w = Window(config)
    w.xdo("keydown w", lambda: w.game.frame(0.25) or w.sim.level.name == "Ramps")
    w.xdo("keyup w key BackSpace", lambda: w.sim.progress.clock == 0 and not w.game.controls.held("forward"))
    w.xdo("key space", lambda: w.sim.progress.clock)
    w.sim.hero.teleport(w.sim.level.goal.position)
    w.xdo("mousemove 500 380", lambda: w.game.frame(0.25) or w.menus.pages)
    assert w.menus.pages[0].title == "Ramps complete"
    w.draw()
    seconds = w.sim.progress.clock
    w.xdo("key Down key Down key Return", lambda: w.sim.level.gates)
    assert w.game.library.course("ramps", Path(), w.sim.feel).caption.startswith(f"0:{seconds:05.2f}")
    assert w.game.sounds.playing("birds")


if __name__ == "__main__":
    globals()[sys.argv[1]](Path(sys.argv[2]))

"""The parts of the game, wired together, and the order of a frame."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import hypot
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

from controller import Aim, InterpolatedBody, Pose, TickPacer

from ..audio.sounds import Sounds
from ..config.bindings import binding_warnings
from ..config.schema import FEEL_KEYS, Config, changes
from ..errors import BadInput
from ..level.model import GAME_SWITCH, Level
from ..level.reader import find_level, read_level
from ..paths import user_folder
from ..sim.timeline import Timeline
from ..ui.hud import Hud, HudStatus
from ..view.stage import is_software, usable_quality
from ..view.view import View
from . import status
from .bug_report import save_bug_report
from .controls import Controls
from .finale import Finale
from .ghost import has_footing
from .input_router import InputHooks, InputRouter
from .library import LevelLibrary
from .menus import MenuHooks, Menus
from .placing import Placing, PlainLook
from .play import Play
from .prompts import Prompts
from .records import Records
from .report_viewer import ReportViewer
from .tools import Tool, ToolDisplay, ToolFrame
from .tuner import Tuner
from .window import sound_device

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

_WATCH_TIME = 0.08
_MOST_NOTES = 3  # of a level's notes or a config's warnings, on screen


class Game:
    def __init__(self, base: ShowBase, tuner: Tuner, timeline: Timeline, view: str | None = None) -> None:
        self.base, self.tuner, self.running, self.debugging = base, tuner, True, False
        self._config, self._offscreen = tuner.config, base.mouseWatcherNode is None
        self.records = Records(user_folder())
        self.library = LevelLibrary(timeline.sim.level, self.records)
        self.controls = Controls(tuner.config)
        self.sounds = Sounds(sound_device(base))
        self.play = Play(timeline, self.controls, self.records, self._after_tick)
        self.camera = self.play.viewpoint.camera
        self.camera.first_person = (view or tuner.config.camera.view) == "first"
        self.view = View(base, self._quality(), timeline.sim, self.camera)
        self.hud = Hud(base.render2d)
        self.menus = Menus(base.render2d, tuner, self.controls, self._menu_hooks())
        self.hud.notices.root.reparent_to(base.render2d)  # to draw them last
        self.finale = Finale(self.play, self.menus, self.sounds)
        self.tools = self._make_tools()
        self.actions = self._actions()
        hooks = InputHooks(self.actions, self.quit, self.tell, self.relabel)
        self.input = None if self._offscreen else InputRouter(base, self.controls, self.menus, hooks)
        self._watch_in = self._frame_time = self._work_time = 0.0
        self.hint, self._gate = "", -1
        self._told_void = ""
        self._scenery_changed()
        self._announce()
        self._open_the_reward()
        self._warn_of_clashes()
        if self.input and tuner.config.graphics.full_screen:
            self.input.window_input.fit(tuner.config.graphics)

    def _make_tools(self) -> list[Tool]:
        return [PlainLook(), Placing(self.play, self.tell), ReportViewer(self.play, self.tell)]

    def _menu_hooks(self) -> MenuHooks:
        return MenuHooks(
            restart=self.restart,
            go_to=self.go_to,
            quit=self.quit,
            tell=self.tell,
            play_sound=self.sounds.play,
            course=lambda name: self.library.course(name, Path(), self._config.feel),
            prompts=lambda: self.prompts,
        )

    def _actions(self) -> dict[str, Callable[[], object]]:
        """What a press does, apart from steering."""
        play, camera = self.play, self.camera

        def switch(owner: object, flag: str) -> Callable[[], None]:
            return lambda: setattr(owner, flag, not getattr(owner, flag))

        return {
            "view": switch(camera, "first_person"),
            "recenter": lambda: play.viewpoint.steering.recentre(play.sim.hero.facing),
            "zoom_in": partial(camera.zoom, 1),
            "zoom_out": partial(camera.zoom, -1),
            "respawn": play.respawn,
            "restart": self.restart,
            "menu": self.menus.pause,
            "help": self.menus.controls,
            "tune": self.menus.toggle_tuning,
            "debug": switch(self, "debugging"),
            "compare": self._compare,
            "undo": self.tuner.undo,
            "redo": self.tuner.redo,
            "fly": lambda: play.fly_from(camera.pose.origin),
            "drop": play.drop,
            "freeze": switch(play, "frozen"),
            "step": play.single_step,
            "slow": switch(play, "slow"),
            "report": lambda: self.tell(save_bug_report(play.timeline)),
            **{name: action for tool in self.tools for name, action in tool.actions().items()},
        }

    def frame(self, dt: float) -> None:
        """Everything but the drawing."""
        began, play = perf_counter(), self.play
        self._frame_time += 0.1 * (dt - self._frame_time)
        self._watch_in -= dt
        if self._watch_in <= 0:
            self._watch_in = _WATCH_TIME
            self._poll_files()
        self._keep_settings_in_step()
        dt = min(dt, TickPacer.LONGEST_FRAME)
        if self.input:
            left, up = self.input.poll(self._config.controls, dt, replaying=bool(play.script))
            play.viewpoint.steering.look(
                play.aim, left, up, Aim.STEEPEST_PITCH if play.flying else self.camera.highest_pitch
            )
        passed = 0.0 if self.menus.pages else play.advance(dt)
        self._enter_gate()
        self._tell_if_void()
        self.show(play.interpolated(), passed, dt)
        self._work_time += 0.1 * (perf_counter() - began - self._work_time)

    def show(self, body: InterpolatedBody, passed: float, dt: float) -> None:
        """Update the picture and the sound, after `passed` seconds of game time and `dt` of real time."""
        play, sim, view, config = self.play, self.play.sim, self.view, self._config
        if view.follow_level():
            self._scenery_changed()
        animated = self.finale.update(passed, dt)
        self._move_camera(body, passed, dt)
        view.props.mark_found(play.race.best.collected)
        flight = Pose.at(play.flying, (play.aim.heading, play.aim.pitch, 0.0)) if play.flying else None
        view.update(body, flight, animated, play.celebration.seconds if play.celebration else None)
        displays = [tool.update(ToolFrame(body, view.eye, passed, dt, self.debugging)) for tool in self.tools]
        if ghost := next((display.ghost for display in displays if display.ghost), None):
            view.show_ghost(ghost, view.eye.origin, dt)
        else:
            self._show_best_run(body, passed)
        view.arc.update(body, sim.feel if self.menus.tuning else None)
        view.debug.update(body, sim, view.sensor, self.debugging)
        stepped, ambience = view.avatar.animator.stepped, sim.level.look.ambience
        self.sounds.update(body if passed else None, stepped, ambience, config, dt, sim)
        self._show_interface(body, displays, dt)

    def _show_best_run(self, body: InterpolatedBody, passed: float) -> None:
        sim, ghost = self.play.sim, None
        if self._config.graphics.ghost and not sim.progress.finished:
            ghost = self.play.race.ghost(sim.progress.clock - (sim.world.time - body.time))
        self.view.show_ghost(ghost, body.position, passed, grounded=not ghost or has_footing(ghost, self.view.sensor))

    def _show_interface(self, body: InterpolatedBody, displays: list[ToolDisplay], dt: float) -> None:
        play, sim, menus = self.play, self.play.sim, self.menus
        size = (max(1, self.base.win.get_x_size()), max(1, self.base.win.get_y_size()))
        menus.consult_bots(sim.level, dt)
        menus.update(size, self.input.pointer if self.input else None, dt)
        if menus.tuning and not menus.pages:
            menus.panel.plot(size, body.time, hypot(*sim.hero.velocity[:2]), body.position[2])
        readout = status.readout(sim, self._frame_time, self._work_time, play.pacer.tick_time) if self.debugging else ""
        shown = HudStatus(
            size=size,
            run=status.run_status(play, self._courses.values()),
            prompts=self.prompts.strip(sim.feel),
            hint=self.hint,
            modes=status.modes(play, self.tuner.slot, (display.mode for display in displays)),
            error=self.tuner.error or self.library.error,
            crosshair=not self.camera.outside or any(display.crosshair for display in displays),
            crowded=menus.tuning,
            covered=bool(menus.pages),
            celebrating=bool(play.celebration),
            headline=self.finale.headline,
        )
        self.hud.update(shown, sim.progress, readout, dt)
        notes = "\n\n".join(display.text for display in displays if display.text)
        self.hud.show_notes("" if menus.pages or menus.tuning else self.prompts.fill_in(notes), size)

    def _move_camera(self, body: InterpolatedBody, passed: float, dt: float) -> None:
        """The camera goes on moving while game time stands still."""
        play, settings = self.play, self._config.camera
        steering, on_gamepad = play.viewpoint.steering, bool(self.input and self.input.on_gamepad)
        follow = settings.follow == "always" or (settings.follow == "gamepad" and on_gamepad)
        steering.follow = follow and not self.camera.first_person
        if not (play.script or play.rewinding or play.flying):
            steering.update(play.aim, body, settings, passed)
        play.viewpoint.update(body, settings, passed or dt)

    def _scenery_changed(self) -> None:
        self.menus.panel.overrides, self.menus.stale = self.play.sim.level.settings, True
        self.relabel()
        for tool in self.tools:
            tool.attach(self.view)

    def _poll_files(self) -> None:
        """Take up edited files and refresh the hint. A few times a second is often enough for this."""
        if self.tuner.reload_if_saved():
            self.tell(f"{self.tuner.path.name} applied.")
        if level := self.library.reloaded():
            self.play.reload(level)
            self.tell("\n".join([f"{level.path.name} reloaded.", *level.notes[:_MOST_NOTES]]))
        if self.records.problems:
            self.tell(self.records.problems.pop())
            self.records.problems.clear()
        self.refresh_hint()

    def refresh_hint(self) -> None:
        self.hint = status.hint(self.play, self.prompts, self._courses)

    def _keep_settings_in_step(self) -> None:
        if feel := self.play.scripted_feel:
            self.play.scripted_feel = None
            self.tuner.use_feel(feel)
        if self.tuner.config is not self._config:
            self._configure(self.tuner.config)

    def _configure(self, config: Config) -> None:
        edited, self._config = changes(self._config, config).keys(), config
        felt = not edited.isdisjoint(FEEL_KEYS)
        if felt:
            self.play.use_feel(config.feel)
        self.controls.configure(config)
        self.menus.stale = True
        if "camera.view" in edited:
            self.camera.first_person = config.camera.view == "first"
        if self.input and edited & {"graphics.full_screen", "graphics.width", "graphics.height"}:
            self.input.window_input.fit(config.graphics)
        if self._quality() != self.view.stage.quality:
            self.view.stage.close()
            self.view = View(self.base, self._quality(), self.play.sim, self.camera)
            self._scenery_changed()
        rebound = any(key.startswith(("keys.", "gamepad.", "controls.swap_sticks")) for key in edited)
        if rebound or (felt and self.play.sim.level.gates):
            self.relabel()
        if rebound:
            self._warn_of_clashes()

    def _quality(self) -> str:
        quality = self._config.graphics.quality
        if quality == "auto":
            quality = "low" if is_software(self.base) and not self._offscreen else "high"
        return usable_quality(self.base, quality)

    def relabel(self) -> None:
        """Name the bindings and the records anew, on screen and on the signs."""
        router = self.input
        self.prompts = Prompts(
            self._config, router.window_input.label if router else str, gamepad=bool(router and router.on_gamepad)
        )
        self._read_courses()
        if self.view.scene.level is self.play.sim.level:
            self.view.props.write(self.prompts.fill_in, self._courses)

    def _read_courses(self) -> None:
        level, feel = self.play.sim.level, self._config.feel
        self._courses = {gate: self.library.course(gate.level, level.path.parent, feel) for gate in level.gates}

    def _warn_of_clashes(self) -> None:
        if not self.menus.pages:  # The page for rebinding shows them itself.
            self.tell("\n".join(binding_warnings(self._config)[:_MOST_NOTES]))

    def _after_tick(self) -> None:
        play, sim = self.play, self.play.sim
        if not sim.events:
            return
        self.view.react()
        self.sounds.react(sim)
        if "respawn" in sim.events:
            self.hud.wipe()
        if play.race.split:
            self.hud.show_split(*play.race.split)
        if "goal" in sim.events:
            self.finale.begin()
        if "checkpoint" in sim.events and sim.level.goal_locked and not sim.goal_locked and not sim.progress.finished:
            self.tell("Every flag is up. The goal is open!")
        if sim.gate >= 0 and not play.script:  # A recording says itself where the level changes.
            self._gate = sim.gate

    def _enter_gate(self) -> None:
        level = self.play.sim.level
        gate, self._gate = self._gate, -1
        if gate >= 0 and not self.go_to(level.gates[gate].level, level.path.parent):
            self.play.respawn()

    def _tell_if_void(self) -> None:
        race, sim = self.play.race, self.play.sim
        if race.void != self._told_void:
            self._told_void = race.void
            if race.void and sim.level.goal and not (sim.progress.finished or self.play.script):
                self.tell(self.prompts.fill_in(f"This run doesn't count: {race.void}. {{restart}} starts a new one."))

    def _open_the_reward(self) -> None:
        """Throw the game's own switch, in a level that waits for it, once each course behind its gates is finished."""
        courses = [course for course in self._courses.values() if course.has_goal]
        motions = (layer for part in self.play.sim.level.parts if part.motion for layer in part.motion.layers())
        if courses and all(course.finished for course in courses) and any(m.switch == GAME_SWITCH for m in motions):
            self.play.throw_switch(GAME_SWITCH)
            self.tell("Every star is yours, and the lid by the gates has opened!")
            self.sounds.play("unlock", 0.5)

    def go_to(self, name: str, folder: Path = Path()) -> bool:
        try:
            level = read_level(find_level(name, folder))
        except BadInput as error:
            self.tell(str(error))
            return False
        self.library.watch(level)
        self.restart(level)
        self.controls.ignore_held()  # The key that ran through the gate mustn't start the clock.
        self._announce()
        return True

    def _announce(self) -> None:
        self.hud.announce()
        self.tell("\n".join(self.play.sim.level.notes[:_MOST_NOTES]))

    def restart(self, level: Level | None = None) -> None:
        self.menus.close()
        self.play.start(level or self.play.sim.level)
        self.hud.wipe()
        self.sounds.play("respawn")
        self._read_courses()
        self._open_the_reward()

    def quit(self) -> None:
        self.running = False

    def tell(self, message: str) -> None:
        if message:
            self.hud.toast(message)

    def _compare(self) -> None:
        before = self.tuner.config
        self.tuner.flip()
        self.menus.stale = True
        same = self.tuner.config == before
        self.tell(
            f"Feel {self.tuner.slot}" + (". It is the same as the other until you change one of them." if same else "")
        )

"""The parts of the game, wired together, and the order of a frame."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import atan, degrees, inf
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

from controller import Aim, InterpolatedBody, Pose, TickPacer

from ..audio.sounds import Sounds
from ..config.bindings import binding_warnings
from ..config.schema import FEEL_KEYS, Config, changes
from ..errors import BadInput
from ..level.model import Level
from ..level.reader import find_level, read_level
from ..level.switches import ENDING_SWITCH, GAME_SWITCH
from ..paths import user_folder
from ..sim.timeline import Timeline
from ..ui.canvas import Screen
from ..ui.loading import LoadingCard
from ..view.stage import is_software, usable_quality
from ..view.trail import slopes_of
from ..view.view import View
from . import status
from .bug_report import save_bug_report
from .closet import Closet
from .controls import Controls
from .ending import CROWN, Ending
from .finale import Finale
from .ghost import has_footing
from .input_router import InputHooks, InputRouter
from .interface import Interface
from .journey import Journey
from .library import LevelLibrary
from .menus import MenuHooks, Menus
from .placing import Placing, PlainLook
from .play import Play
from .prompts import TOOLS, Prompts
from .records import Records
from .report_viewer import ReportViewer
from .shop import STALL_SWITCH
from .tools import Tool, ToolFrame
from .trail import Trail
from .tuner import Tuner
from .window import sound_device

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

_WATCH_TIME = 0.08
_SETTLING_TIME = 0.5  # The gates show the records of a new feel once it has stayed so long, and not during a drag.
_ROOM_FOR_A_PAGE = 17.0  # degrees by which the figure moves to the left, for a page that stands beside it
_MOST_NOTES = 3  # of a level's notes or a config's warnings, on screen


class Game:
    def __init__(self, base: ShowBase, tuner: Tuner, timeline: Timeline, view: str | None = None) -> None:
        self.base, self.tuner, self.running, self.debugging = base, tuner, True, False
        self._config, self._offscreen = tuner.config, base.mouseWatcherNode is None
        self._loading = LoadingCard(base.render2d)
        self._show_loading(timeline.sim.level.name)
        self.tools_on = self._told_of_tools = False
        self.records = Records(user_folder())
        self.library = LevelLibrary(timeline.sim.level, self.records)
        self.journey = Journey(self.library)
        self.controls = Controls(tuner.config)
        self.sounds = Sounds(sound_device(base))
        self.play = Play(timeline, self.controls, self.records, self._after_tick)
        self.camera = self.play.viewpoint.camera
        self.camera.first_person = (view or tuner.config.camera.view) == "first"
        self.view = View(base, self._quality(), timeline.sim, self.camera)
        self.trail = Trail(timeline, base.camLens)
        self.interface = Interface(base.render2d, self)
        self.hud = self.interface.hud
        self.closet, self._told_of_shop = Closet(user_folder(), self.library.gems_found, self.tell), False
        self.ending = Ending(base.render2d, self.play, self.journey, self.closet, self._sum_up)
        self.menus = Menus(base.render2d, tuner, self.controls, self.trail, self._menu_hooks())
        self.hud.notices.root.reparent_to(base.render2d)  # to draw them last
        self.finale = Finale(self.play, self.menus, self.sounds)
        self.tools = self._make_tools()
        self.actions = self._actions()
        hooks = InputHooks(self.press, self.quit, self.tell, self.relabel)
        self.input = None if self._offscreen else InputRouter(base, self.controls, self.menus, hooks)
        self._watch_in = self._frame_time = self._work_time = 0.0
        self._relabel_in, self._gate = inf, -1
        self.play.use_feel(tuner.config.assisted_feel)
        self._told_void = ""
        self._scenery_changed()
        self._announce()
        self._open_the_reward()
        self._warn_of_clashes()
        if self.input and tuner.config.graphics.full_screen:
            self.input.window_input.fit(tuner.config.graphics)

    def _make_tools(self) -> list[Tool]:
        return [PlainLook(), Placing(self.play, self.tell), ReportViewer(self.play, self.tell, self.tuner.path)]

    def _menu_hooks(self) -> MenuHooks:
        return MenuHooks(
            restart=self.restart,
            go_to=self.go_to,
            quit=self.quit,
            tell=self.tell,
            play_sound=self.sounds.play,
            course=lambda name: self.library.course(name, Path(), self._config.feel),
            prompts=lambda: self.prompts,
            level=lambda: self.play.sim.level,
            closet=self.closet,
        )

    def _actions(self) -> dict[str, Callable[[], object]]:
        """What a press does, apart from steering."""
        play, camera = self.play, self.camera

        def switch(owner: object, flag: str) -> Callable[[], None]:
            return lambda: setattr(owner, flag, not getattr(owner, flag))

        def retune(act: Callable[[], str]) -> None:
            self.tell(act())
            self.menus.stale = True

        return {
            "bleat": lambda: self.view.bleat(),
            "view": switch(camera, "first_person"),
            "recenter": lambda: play.viewpoint.steering.recentre(play.sim.hero.facing),
            "zoom_in": partial(camera.zoom, 1),
            "zoom_out": partial(camera.zoom, -1),
            "jump": self.ending.skip,
            "respawn": play.respawn,
            "restart": self.restart,
            "menu": self.menus.pause,
            "help": self.menus.controls,
            "tune": self.menus.toggle_tuning,
            "debug": switch(self, "debugging"),
            "compare": partial(retune, self.tuner.flip),
            "undo": partial(retune, self.tuner.undo),
            "redo": partial(retune, self.tuner.redo),
            "fly": lambda: play.fly_from(camera.pose.origin),
            "drop": play.drop,
            "freeze": switch(play, "frozen"),
            "step": play.single_step,
            "slow": switch(play, "slow"),
            "report": lambda: self.tell(save_bug_report(play.timeline)),
            **{name: action for tool in self.tools for name, action in tool.actions().items()},
        }

    def press(self, action: str) -> None:
        """A slip onto a tool's key mustn't spoil a run, so those do nothing until the tools are on."""
        self.interface.coach.note([action])
        if action in TOOLS and not self._may_use_tools():
            if not self._told_of_tools:
                self.tell(self.prompts.fill_in(f"{{{action}}} is a designer's tool. {{debug}} turns the tools on."))
            self._told_of_tools = True
        elif action in self.actions:
            self.actions[action]()

    def _may_use_tools(self) -> bool:
        self.tools_on |= self.debugging or self.menus.tuning
        return self.tools_on or self.tuner.config.controls.tools

    def frame(self, dt: float) -> None:
        """Everything but the drawing."""
        began, play = perf_counter(), self.play
        self._frame_time += 0.1 * (dt - self._frame_time)
        self._watch_in, self._relabel_in = self._watch_in - dt, self._relabel_in - dt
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
            self.interface.coach.note(["look"] * bool(left or up) + ["move"] * any(self.controls.move_stick))
        if self.trail.moment is not None and (self.controls.moving or self.controls.held("rewind") or play.flying):
            self.trail.release()
            self.menus.stale = True
        play.can_rewind = self._may_use_tools()
        passed = 0.0 if self.menus.pages or self.trail.moment is not None else play.advance(dt)
        self._enter_gate()
        self._tell_if_void()
        self.show(play.interpolated(), passed, dt)
        self._work_time += 0.1 * (perf_counter() - began - self._work_time)

    def show(self, player: InterpolatedBody, passed: float, dt: float) -> None:
        """Update the picture and the sound, after `passed` seconds of game time and `dt` of real time."""
        play, sim, view, config, menus = self.play, self.play.sim, self.view, self._config, self.menus
        if view.follow_level():
            self._scenery_changed()
        self._loading.hide()
        feels = (self.tuner.active, self.tuner.other) if menus.tuning else ()
        menus.stale |= self.trail.update(
            {f.name: self.tuner.config_of(f).assisted_feel for f in feels}, self._frame_time
        )
        body = self.trail.subject(player)
        animated = self._stage_the_goat(passed, dt)
        self._move_camera(body, passed, dt)
        view.props.mark_found(play.race.found_before)
        flight = Pose.at(play.flying, (play.aim.heading, play.aim.pitch, 0.0)) if play.flying else None
        flight = flight or self.ending.eye(view) or self.trail.side_view(menus.panel.free[1])
        view.update(body, flight, animated, play.celebration.seconds if play.celebration else None)
        self.trail.show(dt)
        displays = [tool.update(ToolFrame(body, view.eye, passed, dt, self.debugging)) for tool in self.tools]
        if ghost := next((display.ghost for display in displays if display.ghost), None):
            view.show_ghost(ghost, view.eye.origin, dt)
        else:
            self._show_best_run(body, passed)
        view.debug.update(body, sim, view.sensor, self.debugging)
        stepped, ambience = view.avatar.animator.stepped, sim.level.look.ambience
        self.sounds.ending = self.ending.seconds is not None
        self.sounds.update(body if passed else None, stepped, ambience, config, dt, sim, view.submerged, view.calls)
        menus.consult_bots(sim.level, dt)
        menus.update(self.screen, self.input.pointer if self.input else None, dt)
        readout = status.readout(sim, self._frame_time, self._work_time, play.pacer.tick_time) if self.debugging else ""
        self.interface.update(body, displays, readout, dt)

    def _stage_the_goat(self, passed: float, dt: float) -> float:
        """The finish, the ending and the wardrobe show it close up. Returns the time for which the picture moves."""
        view, camera, shop, pages = self.view, self.camera, self.menus.shop, self.menus.pages
        animated = max(self.finale.update(passed, dt), self.ending.update(view, self.screen, passed, dt))
        view.posing = bool(shop)
        view.wear(shop.outfit if shop else self.closet.worn)
        camera.close_up |= view.posing
        camera.aside = _ROOM_FOR_A_PAGE * (camera.close_up and any(page.aside for page in pages))
        if self.menus.tuning and not camera.close_up:  # It stands in the middle of what the panel leaves free.
            offset = (1 - sum(self.menus.panel.free)) * slopes_of(self.base.camLens)[0]
            camera.aside = min(_ROOM_FOR_A_PAGE, degrees(atan(offset)))
        return dt if shop else animated

    def _sum_up(self) -> None:
        self.menus.ending(self.journey.courses, status.run_status(self.play, self.journey).totals, self.ending.end)

    @property
    def screen(self) -> Screen:
        window = self.base.win
        return Screen(max(1, window.get_x_size()), max(1, window.get_y_size()), self._config.interface.text_size)

    def _show_loading(self, title: str) -> None:
        """The card is drawn now, since building a level takes the whole of a long frame."""
        if not self._offscreen:
            self._loading.draw(self.screen, title)
            self.base.graphicsEngine.render_frame()
            self.base.graphicsEngine.flip_frame()

    def _show_best_run(self, body: InterpolatedBody, passed: float) -> None:
        sim, ghost = self.play.sim, None
        if self._config.graphics.ghost and not (sim.progress.finished or self.menus.tuning):
            ghost = self.play.race.ghost(sim.progress.clock - (sim.world.time - body.time))
        self.view.show_ghost(ghost, body.position, passed, grounded=not ghost or has_footing(ghost, self.view.sensor))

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
        self.menus.rows.overrides, self.menus.stale = self.play.sim.level.settings, True
        self.relabel()
        self.trail.attach(self.view)
        for tool in self.tools:
            tool.attach(self.view)

    def _poll_files(self) -> None:
        """Take up edited files and refresh the hint. A few times a second is often enough for this."""
        self.tell(self.tuner.reload_if_saved())
        if level := self.library.reloaded():
            self.play.reload(level)
            self.tell("\n".join([f"{level.path.name} reloaded.", *level.notes[:_MOST_NOTES]]))
        if self.records.problems:
            self.tell(self.records.problems.pop())
            self.records.problems.clear()
        if self._relabel_in <= 0:
            self.relabel()
        self.refresh_hint()

    def refresh_hint(self) -> None:
        self.interface.refresh_hint()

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
            self.play.use_feel(config.assisted_feel)
        if any(key.startswith(("keys.", "gamepad.", "controls.")) for key in edited):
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
        if felt and self.play.sim.level.gates:
            self._relabel_in = _SETTLING_TIME
        if rebound:
            self.relabel()
            self._warn_of_clashes()

    def _quality(self) -> str:
        quality = self._config.graphics.quality
        if quality == "auto":
            quality = "low" if is_software(self.base) and not self._offscreen else "high"
        return usable_quality(self.base, quality)

    def relabel(self) -> None:
        """Name the bindings and the records anew, on screen and on the signs."""
        router, self._relabel_in = self.input, inf
        self.prompts = Prompts(
            self._config, router.window_input.label if router else str, gamepad=bool(router and router.on_gamepad)
        )
        self._read_courses()
        if self.view.scene.level is self.play.sim.level:
            self.view.props.write(self.prompts.fill_in, self.journey.gates)

    def _read_courses(self) -> None:
        self.journey.read(self.play.sim.level, self._config.feel)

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
        self.interface.coach.note(sim.events)
        if play.race.split is not None:
            self.hud.show_split(play.race.split)
        if "goal" in sim.events:
            self.finale.begin()
        if "checkpoint" in sim.events and sim.level.goal_locked and not sim.goal_locked and not sim.progress.finished:
            self.tell("Every flag is up. The goal is open!")
        if not play.script:
            self._follow_the_journey()
        if sim.gate >= 0 and not play.script:  # A recording says itself where the level changes.
            self._gate = sim.gate

    def _follow_the_journey(self) -> None:
        sim = self.play.sim
        pressed = {name for name, since in sim.switches.on.items() if since > sim.world.time - sim.dt / 2}
        if ENDING_SWITCH in pressed and self.journey.complete:
            self.ending.begin()
        elif STALL_SWITCH in pressed and sim.level.gates:
            self.menus.wardrobe()
        elif "collect" in sim.events and not self._told_of_shop and self.closet.for_sale():
            self._told_of_shop = True
            self.tell(self.prompts.fill_in("Gems buy things to wear. The wardrobe is in the {menu} menu."))

    def _enter_gate(self) -> None:
        level = self.play.sim.level
        gate, self._gate = self._gate, -1
        if gate >= 0 and not self.go_to(level.gates[gate].level, level.path.parent):
            self.play.respawn()

    def _tell_if_void(self) -> None:
        race, sim = self.play.race, self.play.sim
        if race.void != self._told_void:
            self._told_void = race.void
            if race.void and sim.level.goal and not (sim.progress.finished or self.play.script or self.menus.tuning):
                self.tell(self.prompts.fill_in(f"This run doesn't count: {race.void}. {{restart}} starts a new one."))

    def _open_the_reward(self) -> None:
        """Throw the game's own switch, in a level that waits for it, once each course behind its gates is finished."""
        if self.journey.complete and GAME_SWITCH in self.play.sim.level.wiring:
            self.play.throw_switch(GAME_SWITCH)
            if not self.closet.owns(CROWN):
                self.tell("Every star is yours, and the lid by the gates has opened!")
                self.sounds.play("unlock", 0.5)

    def go_to(self, name: str, folder: Path = Path()) -> bool:
        self._show_loading(self.library.title(name, folder))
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

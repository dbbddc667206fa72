"""Feeding the HUD, the prompts and the pointer from the state of play, once in each frame."""

from __future__ import annotations

from collections.abc import Sequence
from math import dist, hypot
from typing import TYPE_CHECKING

from controller import InterpolatedBody

from ..ui.gauges import Gauges
from ..ui.hud import Hud, HudStatus
from ..ui.pointer import Pointer, Sighting
from ..view.geometry import Node
from ..view.trail import slopes_of
from . import status
from .coach import Coach
from .ending import CROWN
from .prompts import actions_in
from .tools import ToolDisplay

if TYPE_CHECKING:
    from .game import Game


class Interface:
    def __init__(self, parent: Node, game: Game) -> None:
        self._game, self._pointer = game, Pointer(parent)
        self.hud, self.coach = Hud(parent), Coach()
        self._gauges = Gauges(parent)
        self.hint = ""
        self._on_signs: set[str] = set()

    def refresh_hint(self) -> None:
        """A few times a second is often enough for this."""
        game = self._game
        wanted = game.play.flying or game.tuner.config.interface.prompts != "never"
        self.hint = status.hint(game.play, game.prompts, game.journey.gates) if wanted else ""
        self._on_signs = {action for sign in game.play.sim.level.signs for action in actions_in(sign.text)}

    def update(self, body: InterpolatedBody, displays: Sequence[ToolDisplay], readout: str, dt: float) -> None:
        game = self._game
        play, sim, menus, options = game.play, game.play.sim, game.menus, game.tuner.config.interface
        screen, playing = (
            game.screen,
            not (menus.pages or menus.tuning or play.celebration or play.escort or play.flying),
        )
        if menus.tuning and not menus.pages and game.trail.moment is None:
            menus.panel.plot(body.time, hypot(*sim.hero.velocity[:2]), body.position[2])
        prompts = self.coach.strip(options.prompts, game.prompts, sim.feel, self._on_signs, dt) if playing else []
        held = [] if game.trail.moment is None else ["PAUSED ON THE TRAIL. MOVE TO RESUME"]
        feel_b = ["FEEL B"] * (game.tuner.active.name == "B" and not menus.tuning)
        shown = HudStatus(
            screen=screen,
            run=status.run_status(play, game.journey),
            prompts=prompts,
            hint=self.hint,
            modes=status.modes(play, [*feel_b, *held, *(display.mode for display in displays)]),
            error=game.tuner.error or game.library.error,
            crosshair=not (game.camera.outside or held) or any(display.crosshair for display in displays),
            timer=options.timer,
            free=menus.panel.free if menus.tuning else (0, 1),
            covered=bool(menus.pages or play.escort),
            headline=game.finale.headline,
        )
        self.hud.update(shown, sim.progress, readout, dt)
        self._gauges.update(screen, *(status.gauges(sim) if playing else ([], [])))
        notes = "\n\n".join(display.text for display in displays if display.text)
        self.hud.show_notes("" if menus.pages or menus.tuning else game.prompts.fill_in(notes), screen)
        target = game.journey.target(sim, crowned=game.closet.owns(CROWN)) if playing and options.pointer else None
        sighting = target and Sighting(
            target.label,
            dist(target.position, body.position),
            game.view.eye.unapply(target.position),
            slopes_of(game.base.camLens),
        )
        self._pointer.update(screen, sighting, dt)

"""Playing the sounds that go with what happens."""

from __future__ import annotations

from math import dist
from random import Random

from panda3d.core import AudioManager, AudioSound, Filename, VirtualFileMountRamdisk, VirtualFileSystem

from controller import InterpolatedBody, Mode
from controller.easing import clamp, ease, smooth
from controller.vec import ZERO, length

from ..config.schema import Config
from ..level.model import Finish, Part
from ..sim.parts import Hazards
from ..sim.simulation import Simulation
from .synth import AMBIENCES, EFFECTS, wav_of

_FOLDER = "/surefoot-sounds"
_GAIN = 1.6  # of effects, over the wind and the ambience
_LOUDNESS = {
    "jump": 0.3,
    "bump": 0.35,
    "grab": 0.4,
    "mantle": 0.35,
    "pad": 0.55,
    "checkpoint": 0.5,
    "goal": 0.7,
    "crush": 0.6,
    "respawn": 0.4,
    "burn": 0.5,
    "bounce": 0.5,
    "switch": 0.55,
    "crack": 0.4,
    "crumble": 0.55,
    "restore": 0.25,
    "dash": 0.5,
    "bonk": 0.5,
    "air_jump": 0.35,
    "wall_kick": 0.4,
    "skid": 0.3,
    "crouch_slide": 0.35,
}
"""Each of these events plays the effect of its name."""
_VARIED = ("jump", "grab", "bounce", "crack", "crumble", "dash", "air_jump", "wall_kick")
_OTHER_JUMPS = {"air_jump", "wall_kick"}  # Each comes with the event "jump", and is heard in its place.
_SCRAPING = (Mode.SLIDE, Mode.SKID, Mode.CROUCH_SLIDE)
_BUZZ_REACH = 2.0
_HALF_HEARD = 9.0  # metres from a part at which its sound has half its volume


class Sounds:
    """Plays effects and loops.

    With no manager it is silent. Each sound is made when it is first needed, and kept in memory.
    """

    def __init__(self, manager: AudioManager | None) -> None:
        self._manager = manager
        self._sounds: dict[str, AudioSound] = {}
        self._loops: dict[str, float] = {}
        self._rng = Random()
        VirtualFileSystem.get_global_ptr().mount(VirtualFileMountRamdisk(), _FOLDER, 0)

    def _sound(self, manager: AudioManager, name: str) -> AudioSound:
        if name not in self._sounds:
            path = Filename(f"{_FOLDER}/{name}.wav")
            VirtualFileSystem.get_global_ptr().write_file(path, wav_of((EFFECTS | AMBIENCES)[name]()), False)
            self._sounds[name] = manager.get_sound(path)
        return self._sounds[name]

    def play(self, name: str, volume: float = 0.3, variety: float = 0.0) -> None:
        if self._manager and name in EFFECTS:
            sound = self._sound(self._manager, name)
            sound.set_volume(min(1.0, _GAIN * volume))
            sound.set_play_rate(1 + self._rng.uniform(-variety, variety))
            sound.play()

    def playing(self, name: str) -> bool:
        return name in self._sounds and self._sounds[name].status() == AudioSound.PLAYING

    def react(self, sim: Simulation) -> None:
        """Play the sounds of the last tick's events."""
        for event in sim.events:
            if event == "land" and (impact := sim.hero.impact) > 1.5:
                self.play("thud" if impact > 22 else "land", clamp(0.12 + impact / 45), 0.06)
            elif event == "collect":
                self.play("secret" if sim.level.collectibles[sim.progress.collected[-1]].secret else "collect", 0.5)
            elif event in _LOUDNESS and (event != "jump" or _OTHER_JUMPS.isdisjoint(sim.events)):
                away = dist(sim.place_of(event), sim.hero.position) if event in ("crumble", "restore") else 0.0
                self.play(event, _LOUDNESS[event] / (1 + (away / _HALF_HEARD) ** 2), 0.05 * (event in _VARIED))

    def update(
        self,
        body: InterpolatedBody | None,
        stepped: bool,
        ambience: str,
        config: Config,
        dt: float,
        sim: Simulation,
    ) -> None:
        """`body` is None while the game stands still."""
        if not self._manager:
            return
        self._manager.set_volume(config.audio.volume)
        speed = length(body.velocity) if body else 0.0
        finish = _finish_underfoot(sim) if body else Finish()
        if body and stepped:
            step = "ice step" if finish.friction < 1 else "grit step" if finish.friction > 1 else "step"
            self.play("hand" if body.mode == Mode.CLIMB else step, clamp(0.08 + 0.025 * speed, 0, 0.3), 0.15)
        wanted = {
            "wind": 0.7 * smooth((speed - 1.1 * config.move.speed) / 45) ** 0.6,
            "scrape": clamp(0.05 + speed / 50, 0, 0.25) if body and body.mode in _SCRAPING else 0.0,
            "skate": clamp(speed / 40, 0, 0.2) if finish.friction < 1 else 0.0,
            "belt": 0.3 if finish.belt != ZERO else 0.0,
            "gust": clamp(0.2 + length(sim.hero.wind) / 90, 0, 0.6) if body and sim.hero.wind != ZERO else 0.0,
            "buzz": 0.3 * _nearness_of_danger(sim) if body else 0.0,
            ambience: 0.3 * config.audio.ambience * (ambience in AMBIENCES),
        }
        for name in {*self._loops, *wanted}:
            if wanted.get(name) or name in self._loops:
                self._fade(self._sound(self._manager, name), name, wanted.get(name, 0.0), dt)
        if "wind" in self._loops:
            self._sounds["wind"].set_play_rate(0.8 + self._loops["wind"])

    def _fade(self, sound: AudioSound, name: str, goal: float, dt: float) -> None:
        volume = ease(self._loops.get(name, 0.0), goal, 0.5 if name in AMBIENCES else 0.08, dt)
        sound.set_volume(volume)
        if name not in self._loops:
            sound.set_loop(True)
            sound.play()
        self._loops[name] = volume
        if not goal and volume < 0.002:
            sound.stop()
            del self._loops[name]


def _finish_underfoot(sim: Simulation) -> Finish:
    owner = sim.hero.support and sim.hero.support.owner
    return owner.finish if isinstance(owner, Part) else Finish()


def _nearness_of_danger(sim: Simulation) -> float:
    """From 0 to 1, for the nearest deadly zone that can be seen."""
    return clamp(1 - sim.reactive(Hazards).distance_to_zone(_BUZZ_REACH) / _BUZZ_REACH) ** 2

"""Playing the sounds that go with what happens."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from random import Random

from panda3d.core import AudioManager, AudioSound

from controller import InterpolatedBody, Mode
from controller.easing import clamp, ease, smooth
from controller.vec import ZERO, Vec, length

from ..config.schema import Config
from ..level.finish import Finish
from ..level.model import Part
from ..sim.parts import Hazards
from ..sim.simulation import Simulation
from .batch import Batch
from .effects import AMBIENCES, CALLS, EFFECTS, JINGLES, LOOPS, STEPS
from .music.mood import Mood
from .music.player import ENDING, MusicPlayer
from .surroundings import Surroundings, heard_from
from .synth import Samples, powers

_PEAK = 0.85  # of every effect's samples
_LOUDEST, _LOUDEST_STEP = -10.0, -18.0  # dB. At the same peak, a whistle would be far louder than a knock.
_GAIN = 1.6  # of effects, over the loops
_LOUDNESS = {
    "jump": 0.3,
    "bump": 0.35,
    "grab": 0.4,
    "mantle": 0.35,
    "pad": 0.55,
    "checkpoint": 0.5,
    "crush": 0.6,
    "respawn": 0.4,
    "burn": 0.5,
    "bounce": 0.5,
    "switch": 0.55,
    "switch_off": 0.45,
    "locked": 0.45,
    "key": 0.55,
    "teleport": 0.45,
    "dive": 0.35,
    "surface": 0.25,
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
_IN_PLACE_OF = {"jump": {"air_jump", "wall_kick"}, "switch": {"key"}}  # These come with that event, and silence it.
_BY_DISTANCE = ("crumble", "restore")
_SCRAPING = (Mode.SLIDE, Mode.SKID, Mode.CROUCH_SLIDE)
_BUZZ_REACH = 2.0
_BIG_SPLASH = 3.0  # the least speed of falling that is heard as a plunge, and not as a step
_WADING = 0.05  # metres of water
_PAUSED = 0.5  # of the music's volume, while the game stands still


class Sounds:
    """Plays effects, loops and music. With no manager it is silent."""

    def __init__(self, manager: AudioManager | None) -> None:
        self._manager = manager
        self.batch = Batch(manager, _all_sounds()) if manager else None
        self.music = MusicPlayer(manager) if manager else None
        self.ending = False
        """Whether the ending's piece plays, in place of the level's."""
        self._mood, self._rng = Mood(), Random()
        self._surroundings: Surroundings | None = None
        self._loops: dict[str, float] = {}
        self._frames, self._unpaused = 0, 1.0

    def _sound(self, name: str) -> AudioSound | None:
        return self.batch.get(name) if self.batch else None

    def play(self, name: str, volume: float = 0.3, variety: float = 0.0) -> None:
        """`variety` is the share by which its pitch may vary."""
        if sound := self._sound(name):
            semitones = self.music.key if self.music and name in JINGLES else 0
            sound.set_volume(min(1.0, _GAIN * volume))
            sound.set_play_rate(2 ** (semitones / 12) * (1 + self._rng.uniform(-variety, variety)))
            sound.play()

    def playing(self, name: str) -> bool:
        sound = self._sound(name)
        return sound is not None and sound.status() == AudioSound.PLAYING

    def react(self, sim: Simulation) -> None:
        """Play the sounds of the last tick's events."""
        for event in sim.events:
            if event == "land" and (impact := sim.hero.impact) > 1.5:
                self.play(_footstep(sim), 0.25, 0.1)
                self.play("thud" if impact > 22 else "land", clamp(0.12 + impact / 45), 0.06)
            elif event == "splash":
                speed = -sim.hero.velocity[2]
                self.play("splash" if speed > _BIG_SPLASH else "water step", clamp(0.15 + speed / 40, 0.15, 0.6), 0.1)
            elif event == "collect":
                self.play("secret" if sim.level.collectibles[sim.progress.collected[-1]].secret else "collect", 0.5)
            elif event == "goal":
                if not (self.music and self.music.finish()):
                    self.play("goal", 0.7)
            elif event in _LOUDNESS and _IN_PLACE_OF.get(event, set()).isdisjoint(sim.events):
                share = heard_from(sim.place_of(event), sim) if event in _BY_DISTANCE else 1.0
                self.play(event, _LOUDNESS[event] * share, 0.05 * (event in _VARIED))

    def update(
        self,
        body: InterpolatedBody | None,
        stepped: bool,
        ambience: str,
        config: Config,
        dt: float,
        sim: Simulation,
        submerged: bool,
        calls: Iterable[tuple[str, Vec]],
    ) -> None:
        """`body` is None while the game stands still. `submerged` is said of the camera."""
        self._frames += 1
        if not (self._manager and self.batch) or self._frames == 1:  # The first frame shares its core with nothing.
            return
        if self._frames == 2:
            self.batch.start()
        self._manager.set_volume(config.audio.volume)
        for name, place in calls:
            self.play(name, 0.3 * heard_from(place, sim), 0.06 * (name in CALLS))
        if body and stepped:
            step = "hand" if body.mode == Mode.CLIMB else "stroke" if body.mode == Mode.SWIM else _footstep(sim)
            self.play(step, clamp(0.08 + 0.025 * length(body.velocity), 0, 0.3), 0.15)
        loops = _loops_of_movement(body, config, sim) | self._hear_surroundings(sim, dt) if body else {}
        self._fade_loops({"under water": 0.3} if submerged else loops | {ambience: 0.15 * config.audio.ambience}, dt)
        if self.music and self.batch.done:
            if body:
                self._mood.update(sim, submerged, dt)
            self._unpaused = ease(
                self._unpaused, 1.0 if body or self.ending or sim.progress.finished else _PAUSED, 0.3, dt
            )
            piece = ENDING if self.ending else sim.level.look.music
            self.music.update(None if piece == "none" else piece, self._mood, config.audio.music * self._unpaused, dt)

    def _hear_surroundings(self, sim: Simulation, dt: float) -> dict[str, float]:
        """Returns the volumes of their loops."""
        if not self._surroundings or self._surroundings.level is not sim.level:
            self._surroundings = Surroundings(sim.level)
        for name, volume in self._surroundings.update(sim, dt):
            self.play(name, volume)
        return self._surroundings.loops

    def _fade_loops(self, goals: dict[str, float], dt: float) -> None:
        for name in {*self._loops, *filter(goals.get, goals)}:
            if not (sound := self._sound(name)):
                continue
            volume = ease(self._loops.get(name, 0.0), goals.get(name, 0.0), 0.5 if name in AMBIENCES else 0.08, dt)
            sound.set_volume(volume)
            if name == "wind":
                sound.set_play_rate(0.8 + volume)
            if name not in self._loops:
                sound.set_loop(True)
                sound.play()
            self._loops[name] = volume
            if not goals.get(name) and volume < 0.002:
                sound.stop()
                del self._loops[name]


def _all_sounds() -> Iterator[tuple[str, Samples]]:
    for name, recipe in (EFFECTS | LOOPS).items():
        samples = recipe()
        loudest = 10 ** ((_LOUDEST_STEP if name in STEPS else _LOUDEST) / 20)
        yield name, samples * min(_PEAK / abs(samples).max(), loudest / powers(samples).max() ** 0.5)


def _loops_of_movement(body: InterpolatedBody, config: Config, sim: Simulation) -> dict[str, float]:
    speed, finish, wind = length(body.velocity), _finish_underfoot(sim), sim.hero.wind
    return {
        "wind": 0.7 * smooth((speed - 1.1 * config.move.speed) / 45) ** 0.6,
        "scrape": clamp(0.05 + speed / 50, 0, 0.25) if body.mode in _SCRAPING else 0.0,
        "skate": clamp(speed / 40, 0, 0.2) if finish.friction < 1 else 0.0,
        "lapping": clamp(0.08 + speed / 30, 0, 0.25) if body.mode == Mode.SWIM else 0.0,
        "belt": 0.3 if finish.belt != ZERO else 0.0,
        "gust": clamp(0.2 + length(wind) / 90, 0, 0.6) if wind != ZERO else 0.0,
        "buzz": 0.3 * clamp(1 - sim.reactive(Hazards).distance_to_zone(_BUZZ_REACH) / _BUZZ_REACH) ** 2,
    }


def _finish_underfoot(sim: Simulation) -> Finish:
    owner = sim.hero.support and sim.hero.support.owner
    return owner.finish if isinstance(owner, Part) else Finish()


def _footstep(sim: Simulation) -> str:
    """Water and ice come before the material, since the player needs to know of them."""
    finish = _finish_underfoot(sim)
    if sim.hero.water_depth > _WADING:
        return "water step"
    if finish.friction < 1:
        return "ice step"
    return f"{finish.underfoot} step" if finish.underfoot else "grit step" if finish.friction > 1 else "step"

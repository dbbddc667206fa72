"""Play itself: whose controls the ticks get, and how time goes. It needs no window."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from controller import Camera, InterpolatedBody, Pose, TickPacer
from controller.vec import ZERO, Vec, Z, along, length

from ..config.schema import Feel
from ..level.model import Level
from ..sim.simulation import Order
from ..sim.timeline import Timeline
from ..view.viewpoint import Viewpoint
from .celebration import Celebration
from .controls import Controls
from .race import Race
from .records import Records

_SLOW_MOTION = 0.2
_LONGEST_STRIDE = 1.0  # A body that a rewound tick moves this much further than its speed says has been teleported.
_FLIGHT_SPEED = 14.0


class Play:
    def __init__(
        self, timeline: Timeline, controls: Controls, records: Records, after_tick: Callable[[], None]
    ) -> None:
        self.timeline, self.sim, self._controls, self._records = timeline, timeline.sim, controls, records
        self._after_tick = after_tick
        self.pacer, self.viewpoint = TickPacer(), Viewpoint(self.sim)
        self.interpolator, self.aim = self.viewpoint.interpolator, self.viewpoint.aim
        self.script: Iterator[Order] | None = None
        self.scripted_feel: Feel | None = None
        """Where the script has changed the settings, for whoever shows them to take."""
        self.frozen = self.slow = self.rewinding = False
        self.can_rewind = True
        self.flying: Vec | None = None
        """The free camera's place."""
        self._next = Order()  # what is to be done in the next tick, besides the controls
        self._began()

    def _began(self) -> None:
        self.race = Race(self.sim, self._records)
        self.viewpoint.start()
        self.flying, self.frozen = None, False
        self.celebration: Celebration | None = None
        self.escort: Celebration | None = None
        """It has the controls during the ending."""

    def start(self, level: Level) -> None:
        self.script, self._next = None, Order(feel=self._next.feel)
        self.timeline.start(level)
        self._began()

    def reload(self, level: Level) -> None:
        self.timeline.reload(level)
        self.race.level_edited()
        self.interpolator.cut()

    def use_feel(self, feel: Feel) -> None:
        self._next = self._next._replace(feel=feel if feel != self.sim.base_feel else None)

    def respawn(self) -> None:
        if not (self.celebration or self.escort):
            self._next, self.flying = self._next._replace(respawn=True), None

    def throw_switch(self, name: str) -> None:
        """Start the level with a switch thrown. It goes on record with the first tick."""
        self._next = self._next._replace(state=self.sim.save().with_switches([name]))

    def fly_from(self, eye: Vec) -> None:
        self.flying = None if self.flying else eye
        self.race.spoil("free flight was used")

    def drop(self) -> None:
        """Put the body where the free camera is."""
        if self.flying:
            feet = along(self.flying, Z, -Camera.EYE_HEIGHT * self.sim.feel.body.height)
            self._next, self.flying = self._next._replace(teleport=feet), None
            self.tick()

    def single_step(self) -> None:
        self.frozen = True
        self.race.spoil("time was stopped")
        self.tick()

    def advance(self, seconds: float) -> float:
        """Let real time pass. Returns how much game time did."""
        self.rewinding = self.can_rewind and self._controls.held("rewind") and not self.script
        if self.flying:
            self._fly(self.flying, seconds)
        if (self.frozen or self.flying) and not self.rewinding:
            self.race.spoil("time was stopped")
            return 0.0
        if self.slow or self.rewinding:
            self.race.spoil("time was rewound" if self.rewinding else "slow motion was used")
        seconds *= self.sim.feel.assist.game_speed * (_SLOW_MOTION if self.slow else 1.0)
        for _ in self.pacer.ticks(seconds, self.sim.feel.simulation.tick_rate):
            (self._rewind if self.rewinding else self.tick)()
        return seconds

    def interpolated(self) -> InterpolatedBody:
        still = (self.frozen or self.flying) and not self.rewinding
        return self.interpolator.interpolated(1.0 if still else self.pacer.share)

    def tick(self) -> None:
        order = next(self.script, None) if self.script else None
        if order is None:
            self.script = None
            order, self._next = self._players_order(), Order()
        elif order.feel:
            self.scripted_feel = order.feel
        elif self._next != Order():  # Of what the player asks for during a script, only new settings count.
            order, self._next = order._replace(feel=self._next.feel), Order()
        self.timeline.tick(order)
        if order.level:
            self._began()
        if self.script:
            self.race.spoil("it is a replay")
        self.viewpoint.note_tick(order, scripted=bool(self.script))
        self.race.note_tick()
        if "goal" in self.sim.events:
            self.celebration = Celebration(self.sim.level.goal and self.sim.level.goal.position)
        self._after_tick()

    def _rewind(self) -> None:
        sim = self.sim
        place, speed, order = sim.hero.position, length(sim.hero.velocity), self.timeline.rewind()
        if order:
            self.viewpoint.look_as(order)
        if not self.sim.progress.finished:
            self.celebration = None
        reach = _LONGEST_STRIDE + 2 * sim.dt * max(speed, length(sim.hero.velocity))
        self.interpolator.note_tick(cut=sim.level.distance(place, sim.hero.position) > reach)

    def _players_order(self) -> Order:
        intent, impulse = self._controls.intent(self.aim.heading), None
        if guide := self.celebration or self.escort:
            intent, impulse = guide.moves(self.sim, intent.heading)
        else:
            intent = intent._replace(move=self.viewpoint.steering.held_course(intent.move))
        return self._next._replace(intent=intent, impulse=impulse, pitch=round(self.aim.pitch))

    def _fly(self, eye: Vec, seconds: float) -> None:
        controls = self._controls
        right, forward = controls.intent(0.0).move
        move = Pose.at(ZERO, (self.aim.heading, self.aim.pitch, 0.0)).rotate((right, forward, 0.0))
        speed = _FLIGHT_SPEED * (4 if controls.held("sprint") else 1)
        eye = along(eye, along(move, Z, controls.axis("jump", "crouch")), speed * seconds)
        self.flying = along(eye, self.sim.world.shift_home(eye), 1.0)

"""The character: a motor, the modes and actions that drive it, and the order of a tick."""

from __future__ import annotations

from .collision.queries import Queries
from .collision.solid import LiveSolid, Solid
from .collision.world import World
from .geometry.pose import tilted_frame, upright_frame
from .modes import built_in
from .modes.base import Action
from .modes.context import StateMachine
from .modes.intent import AIR, SLIDE, Event, Intent
from .motor.body import Body, BodyShape
from .motor.flight import Flight
from .motor.motor import Motor
from .motor.passengers import Passengers, passengers_of
from .motor.reorient import reorient
from .motor.ride import ride
from .settings import Settings
from .state import State, capture, reinstate
from .vec import ZERO, Vec, Z, add, finite_vec, sub, vec


class Character:
    """A kinematic capsule that walks, jumps, slides, rides and climbs in a `World`.

    Positions and vectors are in world coordinates, and `position` is the feet. Headings turn left about `up`,
    from 0 along `forward` (by default, the nearest thing to +Y).
    """

    def __init__(
        self,
        world: World,
        position: Vec = ZERO,
        settings: Settings | None = None,
        *,
        facing: float = 0.0,
        up: Vec = Z,
        forward: Vec | None = None,
    ) -> None:
        self.world = world
        self._queries = Queries(world, upright_frame(finite_vec("up", up), forward and vec(forward)))
        self._body = Body(self._queries, settings or Settings())
        self.motor = Motor(self._body)
        """What the modes move the body with. A game can use it between ticks too, for example to set the velocity."""
        first, others = built_in()
        self._machine = StateMachine(self.motor, self._body.settings, first)
        self._context = self._machine.context
        for action in others:
            self.add(action)
        self._wind = ZERO
        self.wrap_shift: Vec = ZERO
        """What was added to the position in the last tick to bring it back into the home cell."""
        shape = BodyShape(self._body)
        self.solid: Solid = world.index.create(LiveSolid, shape, shape.pose_at, False, self)
        """The body as other characters meet it. Remove it from the world to take the character out."""
        self._queries.ignore = self.solid
        world.index.crowd.add(self.solid, shape.locate)
        self.teleport(position, facing)

    def add(self, action: Action) -> None:
        """Give the character a mode or an action. One that has the name of a built-in one replaces that."""
        self._machine.add(action)

    def step(self, intent: Intent) -> tuple[str, ...]:
        """Play one tick, after `World.step`. Returns what happened."""
        world, machine, body = self.world, self._machine, self._body
        if not world.dt:
            raise RuntimeError("call World.step(dt) before stepping its characters")
        self.wrap_shift = ZERO
        self._context.wind = ZERO if self._wind == ZERO else self._queries.frame.unrotate(self._wind)
        machine.begin_tick(intent, world.time, world.dt)
        body.begin_tick()
        on_top = self._queries.movers and passengers_of(body)
        passengers = Passengers(body, on_top) if on_top else None
        if ride(body):
            machine.step()
        else:
            self._context.events.append(Event.CRUSH)
            machine.follow_motor()
        if passengers:
            passengers.carry()
        if world.period != ZERO:
            self._wrap()
        body.report_move()
        return tuple(self._context.events)

    def _wrap(self) -> None:
        body, shift = self._body, self.world.shift_home(self.position)
        if shift != ZERO:
            local = self._queries.frame.unrotate(shift)
            body.position, body.foothold = add(body.position, local), add(body.foothold, local)
            body.support_offset, self.wrap_shift = add(body.support_offset, shift), shift
            self._context.events.append(Event.WRAP)

    def push(self, impulse: Vec) -> None:
        """Add to the velocity. It may exceed the top speed, and it knocks the body off a wall."""
        self._machine.push(self._queries.frame.unrotate(finite_vec("impulse", impulse)))

    def teleport(self, position: Vec, facing: float | None = None) -> None:
        """Put the body somewhere else, at rest. If that is inside something, the next tick gets it out."""
        position = self._queries.frame.unrotate(finite_vec("position", position))
        self._context.change_mode(AIR)
        self._machine.restore(AIR, {})
        self._body.place(position, self._body.facing if facing is None else facing)
        self._body.report_move()

    def touching(self, within: float = 0.01) -> list[Solid]:
        """The solids that are this near to the body, nearest first."""
        contacts = self._queries.contacts(self._body.position, self._body.collider, within)
        return list(dict.fromkeys(contact.solid for contact in contacts))

    def save(self) -> State:
        """Everything that changes. With `World.time`, it is enough to replay or rewind."""
        return capture(self._body, self._machine)

    def restore(self, state: State) -> None:
        """Go back to a saved state. First set `World.time` back, and put the game's own bodies back."""
        reinstate(state, self._body, self._machine)
        self._body.time = self.world.time
        self._body.report_move()
        self.world.index.forget_poses()
        self._queries.refresh(self.world.time)

    @property
    def settings(self) -> Settings:
        """They can be replaced between any two ticks."""
        return self._body.settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self._body.configure(settings)
        self._body.report_move()
        self._context.settings, self._context.flight = settings, self._body.flight

    @property
    def up(self) -> Vec:
        """The opposite of gravity's direction. It can be set between ticks, to a vector of any length.

        Headings are carried along by the least turn. The body turns about its feet, or about its middle where
        there is no room for that.
        """
        return self._queries.frame.z

    @up.setter
    def up(self, up: Vec) -> None:
        frame = tilted_frame(self._queries.frame, finite_vec("up", up))
        if frame is not self._queries.frame:
            reorient(self._body, frame)
            self._body.report_move()
            self._machine.follow_motor()

    @property
    def wind(self) -> Vec:
        """An acceleration that acts in every tick, besides gravity. Like an intent, it is not saved with the state.

        On the ground, the feet hold against as much of it as they can accelerate or brake by. A climber holds on.
        """
        return self._wind

    @wind.setter
    def wind(self, wind: Vec) -> None:
        self._wind = ZERO if wind == ZERO else finite_vec("wind", wind)

    @property
    def forward(self) -> Vec:
        """The direction of heading 0."""
        return self._queries.frame.y

    @property
    def flight(self) -> Flight:
        """The gravity and take-off speed that follow from the settings."""
        return self._body.flight

    @property
    def position(self) -> Vec:
        """The lowest point of the standing capsule."""
        return self._queries.frame.rotate(self._body.position)

    @property
    def velocity(self) -> Vec:
        """Through the world, a platform's part included."""
        return self._queries.frame.rotate(self._body.velocity)

    @property
    def own_velocity(self) -> Vec:
        """Relative to what the body stands on or holds."""
        return self._queries.frame.rotate(sub(self._body.velocity, self._body.support_velocity))

    @property
    def facing(self) -> float:
        return self._body.facing

    @property
    def mode(self) -> str:
        """The name of the mode that is in force: a member of `Mode`, or the name of one that was added."""
        return self._context.mode

    @property
    def crouched(self) -> bool:
        return self._body.crouched

    @property
    def height(self) -> float:
        """Of the capsule as it is now, standing or crouching."""
        return self._body.capsule.low + self._body.capsule.high

    @property
    def events(self) -> tuple[str, ...]:
        """What happened in the last tick: members of `Event`, and whatever added modes and actions emit."""
        return tuple(self._context.events)

    @property
    def impact(self) -> float:
        """The speed into the ground, if the last tick was a landing."""
        return self._body.impact

    @property
    def turned(self) -> float:
        """How many degrees a platform turned under the body in the last tick."""
        return self._body.turned

    @property
    def ground_normal(self) -> Vec | None:
        """Of what the body stands on or slides down."""
        body = self._body
        return self._queries.frame.rotate(body.normal) if body.grounded or self.mode == SLIDE else None

    @property
    def wall_normal(self) -> Vec | None:
        """Of the wall that the body holds, or is pressed against."""
        body = self._body
        normal = body.normal if self.motor.supported and not body.grounded else body.walls[0] if body.walls else None
        return normal and self._queries.frame.rotate(normal)

    @property
    def support(self) -> Solid | None:
        """What the body stands on or holds."""
        return self.motor.support

    @property
    def support_offset(self) -> Vec:
        """Which copy of the support that is, in a repeating world: the shift from the solid to the copy."""
        return self._body.support_offset

"""The character: a motor, the modes and actions that drive it, and the order of a tick."""

from __future__ import annotations

from collections.abc import Callable
from math import inf, isfinite

from panda3d.bullet import BulletRigidBodyNode

from .collision.broadphase import HOSTED
from .collision.queries import TOUCH, Queries, distinct
from .collision.sensor import Hit, hit_of
from .collision.solid import LiveSolid, Solid
from .collision.world import World
from .geometry.pose import IDENTITY, default_frame, tilted_frame, upright_frame
from .modes.base import Action
from .modes.built_in import built_in
from .modes.intent import Event, Intent, Mode
from .modes.machine import StateMachine
from .motor.body import FOUND_BY_PLACE, Body, BodyShape
from .motor.flight import Flight
from .motor.light import left_out_of_the_move, light_solids
from .motor.mass import Mass
from .motor.passengers import Passengers, passengers_of
from .motor.reorient import reorient
from .motor.ride import ride
from .settings import Settings
from .state import State
from .vec import ZERO, Vec, Z, add, along, dot, finite_vec, flat, length, scale, vec

_SAME_SURFACE = 0.99  # Two contacts with one solid whose normals have a higher dot product count as one.
_LEAST_HIT = 1.0  # In newton-seconds. A smaller impulse is no event.
_KNOCK_SPEED = 1.0  # A hit that changes the velocity by less than this ends no move, and lifts no feet.


class Character:
    """A kinematic capsule that walks, jumps, slides, rides and climbs in a `World`.

    Positions and vectors are in world coordinates, and `position` is the feet. Headings turn left about `up`,
    from 0 along `forward`. Panda3D's `coordinate-system` gives the defaults for both, and which way right is.

    With a `mass`, the character gets a rigid body in the world's `BulletWorld`. Without one, that world is only read.
    """

    def __init__(
        self,
        world: World,
        position: Vec = ZERO,
        settings: Settings | None = None,
        *,
        facing: float = 0.0,
        up: Vec | None = None,
        forward: Vec | None = None,
        mass: float | None = None,
    ) -> None:
        if not isinstance(world, World):
            raise TypeError(f"world must be a controller.World, and it is a {type(world).__name__}; pass World(bullet)")
        if settings is not None and not isinstance(settings, Settings):
            raise TypeError(f"settings must be a Settings, and it is a {type(settings).__name__}")
        if mass is not None and not 0 < mass < inf:
            raise ValueError(f"the mass is {mass}; it must be a finite number of kilograms above 0, or None")
        if mass is not None and world.host is None:
            raise ValueError(
                "a mass acts only on the bodies of a BulletWorld; pass World(bullet), or leave the mass out"
            )
        position, facing = finite_vec("position", position), _finite("facing", facing)
        self.world = world
        usual = default_frame()
        up = usual.z if up is None else finite_vec("up", up)
        frame = upright_frame(up, None if forward is None else vec(forward), usual)
        self._queries = Queries(world, frame, by_cell=True)
        self._body = Body(self._queries, settings or Settings())
        first, others = built_in()
        self._machine = StateMachine(self._body, first)
        self._context = self._machine.context
        self.motor = self._context.motor
        """What the modes move the body with. A game can use it between ticks too, for example to set the velocity."""
        for action in others:
            self.add(action)
        self._wind = ZERO
        self.wrap_shift: Vec = ZERO
        """What was added to the position in the last tick to bring it back into the home cell."""
        shape = BodyShape(self._body)
        self.solid: Solid = world.index.create(LiveSolid, shape, shape.pose_at, False, self, "character")
        """The body as other characters meet it. Remove it from the world to take the character out."""
        self._queries.ignore, self.solid.ease_past = self.solid, True
        world.index.crowd.add(self.solid, shape.locate)
        self._stepped_at = -1
        self._mass = Mass(self._body, self.solid, world.host, mass) if mass and world.host else None
        self.impulses: dict[Solid, Vec] = {}
        """The impulse, in newton-seconds, from each dynamic body that ran into it in the last tick. It needs a mass."""
        if world.host:
            world.host.read_ahead()
        self.teleport(position, facing)

    def add(self, action: Action) -> None:
        """Give the character a mode or an action. One that has the name of a built-in one replaces that."""
        self._machine.add(action)

    def step(self, intent: Intent) -> tuple[str, ...]:
        """Play one tick, after `World.step`. Returns what happened."""
        world, machine, body = self.world, self._machine, self._body
        if world.ticks == self._stepped_at or not world.dt:
            raise RuntimeError("call World.step(dt) once in each tick, before stepping its characters")
        _check_intent(intent)
        self._stepped_at, self.wrap_shift = world.ticks, ZERO
        body.wind = ZERO if self._wind is ZERO else self._queries.frame.unrotate(self._wind)
        if world.host:
            world.host.look_out(self.solid, body.radius, self._middle)
        body.begin_tick()
        machine.begin_tick(intent)
        if self._mass or (self._queries.movers and (world.host or len(world.index.crowd.members) > 1)):
            self._move_among_others()
        elif ride(body):
            machine.step()
        else:
            self._note_crush()
        if world.period != ZERO:
            self._wrap()
        body.report_move()
        if self._mass:
            self._mass.after_tick(self._context.wish)
        return tuple(self._context.events)

    def _middle(self) -> Vec:
        return self._queries.frame.rotate(along(self._body.position, Z, self.height / 2))

    def _move_among_others(self) -> None:
        """Ride and step, where characters may stand on the body's head or light rigid bodies may be in its way."""
        body, queries, mass = self._body, self._queries, self._mass
        if mass:
            self._take_hits(mass.take_hits())
        on_top, light = passengers_of(body), light_solids(body) if self.world.host else []
        passengers = Passengers(body, on_top) if on_top else None
        queries.leave_out(on_top + light)
        free = ride(body)
        if light:
            queries.leave_out(on_top)
            queries.leave_out(on_top + left_out_of_the_move(body, light))
        if free:
            self._machine.step()
        else:
            self._note_crush()
        queries.leave_out([])
        if passengers:
            passengers.carry()

    def _take_hits(self, impulses: dict[Solid, Vec]) -> None:
        body, total = self._body, ZERO
        for impulse in impulses.values():
            total = add(total, impulse)
        if any(length(impulse) >= _LEAST_HIT and solid not in self.impulses for solid, impulse in impulses.items()):
            self._context.events.append(Event.HIT)
        self.impulses = {solid: self._queries.frame.rotate(impulse) for solid, impulse in impulses.items()}
        change = scale(total, 1 / body.mass)
        if length(change) > _KNOCK_SPEED:
            self._machine.push(flat(change) if body.grounded and change[2] < _KNOCK_SPEED else change)
        elif impulses and (body.grounded or not self.motor.supported):
            self.motor.push(flat(change) if body.grounded else change)

    def _note_crush(self) -> None:
        self._context.events.append(Event.CRUSH)
        self._machine.follow_motor()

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

    def launch(self, velocity: Vec) -> None:
        """Throw the body at this velocity through the world, as a launch pad does, and give back its air moves.

        Until it lands or starts another move, it flies as `flight.advance` says: `jump.hang`, air drag and air braking
        leave it alone. The player can still steer.
        """
        self._machine.launch(self._queries.frame.unrotate(finite_vec("velocity", velocity)))

    def teleport(self, position: Vec, facing: float | None = None) -> None:
        """Put the body somewhere else, at rest. If that is inside something, the next tick gets it out."""
        position = self._queries.frame.unrotate(finite_vec("position", position))
        facing = self._body.facing if facing is None else _finite("facing", facing)
        self._context.change_mode(Mode.AIR)
        self._machine.restore(Mode.AIR, ())
        self._body.place(position, facing)
        self._note_placed()

    def _note_placed(self) -> None:
        """Tell the broad phase and the rigid body that the body has been moved between two ticks."""
        self._body.hits = ()
        self._body.report_move(reshaped=True)
        if self._mass:
            self._mass.place()

    def touching(self, within: float = 0.01) -> list[Solid]:
        """The solids that are this near to the body, nearest first."""
        contacts = self._queries.contacts(self._body.position, self._body.collider, within)
        return list(dict.fromkeys(contact.solid for contact in contacts))

    def save(self) -> State:
        """Everything that changes. With `World.time`, it is enough to replay or rewind."""
        near = tuple([solid.id for solid, _ in self._queries.movers if solid.id <= HOSTED]) if self.world.host else ()
        return State(self._context.mode, self._context.intent, self._body.save(), self._machine.memories(), near)

    def restore(self, state: State) -> None:
        """Go back to a saved state. First set `World.time` back, and put the game's own bodies back."""
        self._machine.restore(state.mode, state.memories)  # This is first because it refuses an unknown mode.
        self._context.intent, self._context.events, self.wrap_shift = state.intent, [], ZERO
        world, body, self.impulses = self.world, self._body, {}
        if world.host:
            world.host.expect(state.near)
        world.forget_poses()
        body.restore(state.body)
        if (likely := body.support_id) <= FOUND_BY_PLACE and not body.find_support(likely) and world.host:
            world.host.look_everywhere()
            self._queries.refresh(world.now)
            body.find_support(likely)
        self._note_placed()

    @property
    def settings(self) -> Settings:
        """The settings in force. They can be replaced between any two ticks."""
        return self._body.settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self._body.configure(settings)
        self._body.report_move(reshaped=True)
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
            self._note_placed()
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
    def filter(self) -> Callable[[Solid], bool] | None:
        """A function that says which solids this character collides with. It is asked in each tick about those near."""
        return self._queries.filter

    @filter.setter
    def filter(self, collides: Callable[[Solid], bool] | None) -> None:
        self._queries.filter = collides
        self._queries.refresh(self.world.time)

    @property
    def node(self) -> BulletRigidBodyNode | None:
        """The character's rigid body in the game's `BulletWorld`, if it has a mass. Its collide mask can be changed."""
        return self._mass.node if self._mass else None

    @property
    def push_force(self) -> float:
        """How hard it pushes rigid bodies: by default 8 newtons for each kilogram. With no `node` it stays 0."""
        return self._mass.push_force if self._mass else 0.0

    @push_force.setter
    def push_force(self, newtons: float) -> None:
        if self._mass is None:
            raise ValueError("only a character with a mass, in a game's BulletWorld, can push")
        self._mass.push_force = max(0.0, _finite("push_force", newtons))

    @property
    def contacts(self) -> list[Hit]:
        """What the body ran into in the last tick, and then what else it touches now. There is one for each surface."""
        body, found = self._body, list[Hit]()
        for contact in (*body.hits, *distinct(self._queries.contacts(body.position, body.collider, TOUCH))):
            hit = hit_of(0.0, contact, self._queries.frame)
            if not any(hit.solid is other.solid and dot(hit.normal, other.normal) > _SAME_SURFACE for other in found):
                found.append(hit)
        return found

    @property
    def flight(self) -> Flight:
        """The gravity and take-off speed that follow from the settings."""
        return self._body.flight

    @property
    def position(self) -> Vec:
        """The lowest point of the standing capsule."""
        frame, (x, y, z) = self._queries.frame, self._body.position
        return (x + 0.0, y + 0.0, z + 0.0) if frame is IDENTITY else frame.rotate((x, y, z))

    @property
    def velocity(self) -> Vec:
        """The velocity through the world, which includes a platform's."""
        frame, (x, y, z) = self._queries.frame, self._body.velocity
        return (x + 0.0, y + 0.0, z + 0.0) if frame is IDENTITY else frame.rotate((x, y, z))

    @property
    def own_velocity(self) -> Vec:
        """The velocity relative to what the body stands on or holds."""
        frame, (x, y, z), (a, b, c) = self._queries.frame, self._body.velocity, self._body.support_velocity
        velocity = (x - a + 0.0, y - b + 0.0, z - c + 0.0)
        return velocity if frame is IDENTITY else frame.rotate(velocity)

    @property
    def facing(self) -> float:
        """The body's heading, in degrees."""
        return self._body.facing

    @property
    def mode(self) -> str:
        """The name of the mode that is in force: a member of `Mode`, or the name of one that was added."""
        return self._context.mode

    @property
    def water_depth(self) -> float:
        """How far the feet are under the surface of water, or else 0."""
        water = self.world.water_at(self.position, self.up)
        return water.depth if water else 0.0

    @property
    def crouched(self) -> bool:
        return self._body.crouched

    @property
    def height(self) -> float:
        """The capsule's height as it is now, standing or crouching."""
        return self._body.capsule.low + self._body.capsule.high

    @property
    def intent(self) -> Intent:
        """That of the last tick. It is saved with the state, since it says which presses are new."""
        return self._context.intent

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
        """The normal of what the body stands on or slides down, or else None."""
        body = self._body
        return self._queries.frame.rotate(body.normal) if body.grounded or self.mode == Mode.SLIDE else None

    @property
    def wall_normal(self) -> Vec | None:
        """The normal of the wall that the body holds or is pressed against, or else None."""
        body = self._body
        if self.motor.supported and not body.grounded:
            return self._queries.frame.rotate(body.normal)
        return self._queries.frame.rotate(body.walls[0]) if body.walls else None

    @property
    def support(self) -> Solid | None:
        """What the body stands on or holds."""
        return self.motor.support

    @property
    def support_offset(self) -> Vec:
        """Which copy of the support that is, in a repeating world: the shift from the solid to the copy."""
        return self._body.support_offset


def _finite(name: str, value: float) -> float:
    if not isfinite(value):
        raise ValueError(f"the {name} is {value}; it must be a finite number")
    return value


def _check_intent(intent: Intent) -> None:
    """One nan would spread to the position, and spoil every later tick."""
    try:
        right, forward = intent.move
        total = right + forward + intent.heading + intent.pitch + (intent.facing or 0.0)
        if intent.analog:
            total += sum(value for _, value in intent.analog)
    except (AttributeError, TypeError, ValueError):
        raise TypeError(
            f"step needs an Intent whose move is two numbers, and whose analog is pairs of a name and a number, and it "
            f"was given {intent!r}"
        ) from None
    if intent.velocity is not None:
        finite_vec("intent's velocity", intent.velocity)
    if not isfinite(total):
        angles = (("heading", intent.heading), ("pitch", intent.pitch), ("facing", intent.facing or 0.0))
        for name, value in (*angles, *intent.analog):
            _finite(f"intent's {name}", value)
        raise ValueError(f"the intent's move is {intent.move}; it must be two finite numbers")

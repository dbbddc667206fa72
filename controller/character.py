"""The character: its public face, and the order of a tick."""

from __future__ import annotations

from copy import copy
from math import cos, hypot, isfinite, radians, sin

from .air import fly, jump_if_able
from .body import Body, Outline
from .climb import climb, grab
from .flight import Flight
from .ground import on_surface
from .mantle import mantle
from .pose import Pose, upright_frame
from .ride import ride
from .settings import Settings
from .solid import LiveSolid, Solid
from .state import CLIMB, GROUND, MANTLE, SLIDE, Event, Intent, Mode, State
from .surroundings import Surroundings
from .vec import ZERO, Vec, Z, add, dot, flat, heading_of, length, sub, turn_toward, vec
from .walk import walk
from .world import World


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
        self._frame = upright_frame(vec(up), forward and vec(forward))
        self._body = Body(Surroundings(world, self._frame), settings or Settings(), State())
        self.wrap_shift: Vec = ZERO
        """What was added to the position in the last tick to bring it back into the home cell."""
        self.solid: Solid = world.index.create(LiveSolid, Outline(self._body), self._pose_at, False, self)
        """The body as other characters meet it. Remove it from the world to take the character out."""
        self._body.near.ignore = self.solid
        world.index.follow(self.solid)
        self.teleport(position, facing)

    def step(self, intent: Intent) -> tuple[Event, ...]:
        """Play one tick, after `World.step`. Returns what happened."""
        body, state = self._body, self._body.state
        if not self.world.dt:
            raise RuntimeError("call World.step(dt) before stepping its characters")
        self._begin_tick()
        wish = _wish(intent)
        self._note_buttons(intent)
        if ride(body):
            self._change_stance(wish, intent)
            if state.mode is GROUND:
                walk(body, wish, intent.sprint)
            elif state.mode is CLIMB:
                climb(body, intent)
            elif state.mode is MANTLE:
                mantle(body)
            else:
                fly(body, wish)
            self._turn(wish)
        if self.world.period != ZERO:
            self._wrap()
        return tuple(body.events)

    def _begin_tick(self) -> None:
        """Ask Bullet, once, for all that this tick is likely to reach."""
        body, world = self._body, self.world
        body.dt, body.events, body.impact, body.turned = world.dt, [], 0.0, 0.0
        body.pushed = body.inherited = self.wrap_shift = ZERO
        body.time = world.time
        (x, y, z), (low, high, radius) = body.state.position, body.capsule
        step = length(body.state.velocity) * world.dt
        reach = (step if step < 0.6 else 0.6) + 0.06
        body.near.refresh(world.time)
        body.near.cover((x, y, z + (low + high) / 2), (high - low) / 2 + radius + reach)

    def _note_buttons(self, intent: Intent) -> None:
        state, jump, dt = self._body.state, self._body.settings.jump, self._body.dt
        if intent.jump and not state.jump_held:
            # A press or a take-off lies somewhere within its tick, and the player gets the benefit of the doubt.
            state.jump_wanted = jump.buffer_time + dt + 1e-9
        elif state.jump_wanted >= 0:
            state.jump_wanted -= dt
        state.jump_held = intent.jump
        if state.mode is GROUND:
            state.coyote = jump.coyote_time + 1e-9
        elif state.coyote >= 0:
            state.coyote -= dt
        if state.grab_wait:
            state.grab_wait = max(0.0, state.grab_wait - dt)

    def _change_stance(self, wish: Vec, intent: Intent) -> None:
        body, state = self._body, self._body.state
        if body.climbing:
            return
        if intent.crouch != state.crouched:
            state.crouched = intent.crouch or not body.near.fits(state.position, body.standing)
        if state.jump_wanted >= 0 and body.flight.take_off_speed:
            jump_if_able(body)
        if intent.climb:
            grab(body, wish, intent)

    def _turn(self, wish: Vec) -> None:
        body, state = self._body, self._body.state
        if wish == ZERO or body.climbing:
            return
        # Along a wall the body travels another way than the player pushes.
        sliding = state.walls and length(state.run) > 0.25 * body.settings.move.speed * length(wish)
        way = state.run if sliding and dot(state.run, wish) > 0 else wish
        state.facing = turn_toward(state.facing, heading_of(way), body.settings.move.turn_rate * body.dt)

    def _wrap(self) -> None:
        state, position = self._body.state, self.position
        shift = self.world.shift_home(position)
        if shift != ZERO:
            local = self._frame.unrotate(shift)
            state.position, state.foothold = add(state.position, local), add(state.foothold, local)
            state.anchor_offset, self.wrap_shift = add(state.anchor_offset, shift), shift
            self._body.events.append(Event.WRAP)

    def _pose_at(self, time: float) -> Pose:
        """Others see a rider where its platform takes it, whichever of them is stepped first."""
        body, state = self._body, self._body.state
        low, high, _ = body.capsule
        centre = add(state.position, (0.0, 0.0, (low + high) / 2))
        anchor = self.world.solids.get(state.anchor)
        if anchor and not isinstance(anchor.owner, Character):
            centre = body.near.carried(anchor, state.anchor_offset, centre, body.time, time)
        return self._frame._replace(origin=self._frame.rotate(centre))

    def push(self, impulse: Vec) -> None:
        """Add to the velocity. It may exceed the top speed, and it knocks the body off a wall."""
        body, state = self._body, self._body.state
        impulse = self._frame.unrotate(_finite("impulse", impulse))
        if body.climbing:
            state.knock = add(state.knock, impulse)
        elif state.mode is not GROUND:
            state.velocity = add(state.velocity, impulse)
        elif impulse[2] > 1e-9 and dot(impulse, state.normal) > 0:
            body.take_off(add(on_surface(state.normal, state.run), impulse))
        else:
            state.run = add(state.run, flat(impulse))
        if impulse[2] > 1e-9:  # Neither a late jump nor letting go of jump may spoil a launch.
            state.coyote, state.jump_speed = -1.0, 0.0

    def teleport(self, position: Vec, facing: float | None = None) -> None:
        """Put the body somewhere else, at rest. If that is inside something, the next tick gets it out."""
        old = self._body.state
        self._body.state = State(
            self._frame.unrotate(_finite("position", position)),
            facing=old.facing if facing is None else facing,
            jump_held=old.jump_held,
        )

    def touching(self, within: float = 0.01) -> list[Solid]:
        """The solids that are this near to the body, nearest first."""
        body = self._body
        contacts = body.near.contacts(body.state.position, body.collider, within)
        return list(dict.fromkeys(contact.piece.solid for contact in contacts))

    def save(self) -> State:
        """Everything that changes. With `World.time`, it is enough to replay or rewind."""
        return copy(self._body.state)

    def restore(self, state: State) -> None:
        self._body.state, self._body.time = copy(state), self.world.time

    @property
    def settings(self) -> Settings:
        """They can be replaced between any two ticks."""
        return self._body.settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self._body.configure(settings)

    @property
    def flight(self) -> Flight:
        """The gravity and take-off speed that follow from the settings."""
        return self._body.flight

    @property
    def position(self) -> Vec:
        """The lowest point of the standing capsule."""
        return self._frame.rotate(self._body.state.position)

    @property
    def velocity(self) -> Vec:
        """Through the world, a platform's part included."""
        return self._frame.rotate(self._body.state.velocity)

    @property
    def own_velocity(self) -> Vec:
        """Relative to what the body stands on or holds."""
        return self._frame.rotate(sub(self._body.state.velocity, self._body.state.carry))

    @property
    def facing(self) -> float:
        return self._body.state.facing

    @property
    def mode(self) -> Mode:
        return self._body.state.mode

    @property
    def crouched(self) -> bool:
        return self._body.state.crouched

    @property
    def height(self) -> float:
        """Of the capsule as it is now, standing or crouching."""
        return self._body.capsule.low + self._body.capsule.high

    @property
    def events(self) -> tuple[Event, ...]:
        """What happened in the last tick."""
        return tuple(self._body.events)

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
        state = self._body.state
        return self._frame.rotate(state.normal) if state.mode in (GROUND, SLIDE) else None

    @property
    def wall_normal(self) -> Vec | None:
        """Of the wall that the body climbs, or is pressed against."""
        state = self._body.state
        normal = state.normal if self._body.climbing else state.walls[0] if state.walls else None
        return normal and self._frame.rotate(normal)

    @property
    def support(self) -> Solid | None:
        """What the body stands on or holds."""
        return self.world.solids.get(self._body.state.anchor)


def _finite(name: str, values: Vec) -> Vec:
    if not all(map(isfinite, values)):
        raise ValueError(f"the {name} is {tuple(values)}; it must be three finite numbers")
    return vec(values)


def _wish(intent: Intent) -> Vec:
    right, forward = intent.move
    if not (right or forward):
        return ZERO
    angle, size = radians(intent.heading), hypot(right, forward)
    c, s = (cos(angle) / size, sin(angle) / size) if size > 1 else (cos(angle), sin(angle))
    return (right * c - forward * s, right * s + forward * c, 0.0)

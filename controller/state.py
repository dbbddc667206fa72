"""A character between two ticks, as one value."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import dist
from typing import Any

from .collision.broadphase import HOSTED
from .collision.queries import Collider
from .modes import built_in_memories
from .modes.context import Memories, StateMachine
from .modes.intent import BUILT_IN_BUTTONS, CLIMB, GROUND, MANTLE, Intent, Mode
from .motor.body import NO_SUPPORT, Body, Stairs
from .stored import read_stored, stored_form
from .vec import ZERO, Vec, Z, flat


@dataclass(slots=True)
class State:
    """What `Character.save` returns. Its vectors are in the character's own frame, whose Z is its up.

    To keep one in a file, use `to_data` and `from_data`, whose form has a version.
    """

    position: Vec = ZERO
    velocity: Vec = ZERO
    facing: float = 0.0
    mode: str = Mode.AIR
    crouched: bool = False

    normal: Vec = Z  # The normal of what the body stands on, holds or slides down.
    foothold: Vec = ZERO  # The point that steps are measured from.
    wedged: bool = False
    anchor: int = NO_SUPPORT  # The id of the solid that carries the body, or -2 for any of the game's own bodies.
    anchor_offset: Vec = ZERO  # Which copy of that solid it is, in a repeating world.
    carry: Vec = ZERO  # That solid's velocity under the body.
    run: Vec = ZERO  # The ground velocity, or while climbing the speeds to the right and up.
    walls: tuple[Vec, ...] = ()  # The normals of what was in the way.

    jump_held: bool = False
    jump_wanted: float = -1.0  # The seconds left for a buffered press.
    coyote: float = -1.0  # The seconds left for a late jump.
    lift: float = 0.0  # The upward speed that was kept from a platform on leaving it.
    jump_speed: float = 0.0  # What is left of the jump's own upward speed.

    grip_radius: float = 0.0  # The radius of a climber's sphere.
    grab_wait: float = 0.0  # The seconds left in which nothing is grabbed or mantled.
    dither: float = 0.0  # How often a climber has lately turned back with the controls unchanged.
    leaping: bool = False  # The body jumps off its wall as soon as there is room.
    knock: Vec = ZERO  # An impulse that knocks the body off its wall as soon as there is room.
    mantle_way: Vec = ZERO  # From where the mantle began to where it ends.
    mantle_done: float = 0.0  # The share of the mantle's time that has passed.

    drift: Vec = ZERO  # The horizontal velocity that was kept from a platform on leaving it.
    axes: tuple[Vec, Vec, Vec] | None = None  # Right, forward and up in the world. None leaves them as they are.
    grounded: bool | None = None  # None means that the body is grounded in the mode `ground`, and in no other.
    collider: tuple[float, float, float] | None = None  # One that a game's own mode has set.
    stairs: tuple[Vec, Vec, Vec, float] | None = None  # What is known of the flight that the body is on.
    buttons: tuple[str, ...] = ()  # The buttons that are held, other than jump.
    memory: Memories = field(default_factory=dict)  # What the modes and actions remember besides the fields above.

    def to_data(self) -> dict[str, Any]:
        """A form for JSON and the like, which every later release will read."""
        return stored_form(self, _all_memories(self))

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> State:
        """The reverse of `to_data`. Raises a ValueError that names the key, if the data is damaged or too new."""
        values, memories = read_stored(data, built_in_memories())
        return _with_memories(cls(**values), memories)


# A State has public fields for these parts of the moves' memory. Each entry maps a memory's field to the State's.
_MEMORY_FIELDS = {
    "jump": {"buffer": "jump_wanted", "coyote": "coyote", "speed": "jump_speed"},
    "climb": {"pause": "grab_wait", "dither": "dither", "leaping": "leaping", "knock": "knock"},
    "mantle": {"way": "mantle_way", "done": "mantle_done"},
}


def _all_memories(state: State) -> Memories:
    memories = {name: dict(memory) for name, memory in state.memory.items()}
    for name, keys in _MEMORY_FIELDS.items():
        memory = memories.setdefault(name, {})
        for key, state_field in keys.items():
            memory[key] = getattr(state, state_field)
    memories["climb"]["velocity"] = state.run if state.mode == CLIMB else ZERO
    return memories


def _with_memories(state: State, memories: Memories) -> State:
    """Moves what has a field of its own out of `memories`, and leaves the rest in `state.memory`."""
    velocity = memories.get("climb", {}).pop("velocity", ZERO)
    if state.mode == CLIMB:
        state.run = velocity
    for name, keys in _MEMORY_FIELDS.items():
        memory = memories.get(name, {})
        for key, state_field in keys.items():
            if key in memory:
                setattr(state, state_field, memory.pop(key))
    state.memory = {name: memory for name, memory in memories.items() if memory}
    return state


def capture(body: Body, machine: StateMachine) -> State:
    """Copy all that changes out of a body and its modes."""
    mode, intent, collider = machine.context.mode, machine.context.intent, body.custom_collider
    on_a_wall = mode in (CLIMB, MANTLE)
    state = State(
        position=body.position,
        velocity=body.velocity,
        facing=body.facing,
        mode=mode,
        crouched=body.crouched,
        normal=body.normal,
        foothold=body.foothold,
        wedged=body.wedged,
        anchor=max(body.support_id, HOSTED),
        anchor_offset=body.support_offset,
        carry=body.support_velocity,
        run=body.run,
        walls=body.walls,
        jump_held=bool(intent.jump),
        lift=body.kept_velocity[2],
        grip_radius=collider.radius if collider and on_a_wall else 0.0,
        drift=flat(body.kept_velocity),
        axes=body.queries.frame[1:],
        grounded=None if body.grounded == (mode == GROUND) else body.grounded,
        stairs=body.stairs,
        collider=None if on_a_wall else collider,
        buttons=(*[name for name, at in BUILT_IN_BUTTONS.items() if intent[at] and name != "jump"], *intent.buttons),
    )
    return _with_memories(state, machine.memories())


def reinstate(state: State, body: Body, machine: StateMachine) -> None:
    """The reverse of `capture`."""
    machine.restore(state.mode, _all_memories(state))  # This is first because it refuses an unknown mode.
    held: dict[str, Any] = {name: name in state.buttons for name in BUILT_IN_BUTTONS}
    held["jump"] = state.jump_held
    machine.context.intent = Intent(**held, buttons=tuple(name for name in state.buttons if name not in held))

    body.position, body.velocity, body.facing = state.position, state.velocity, state.facing
    body.grounded = state.mode == GROUND if state.grounded is None else state.grounded
    body.crouched, body.wedged, body.walls = state.crouched, state.wedged, state.walls
    body.normal, body.foothold, body.run = state.normal, state.foothold, state.run if body.grounded else ZERO
    body.support_id, body.support_offset, body.support_velocity = state.anchor, state.anchor_offset, state.carry
    body.kept_velocity, body.belt = (state.drift[0], state.drift[1], state.lift), ZERO
    if state.mode in (CLIMB, MANTLE):
        chest = body.settings.climb.center_height
        body.custom_collider = Collider(chest, chest, state.grip_radius)
    else:
        body.custom_collider = state.collider and Collider(*state.collider)
    body.stairs = state.stairs and Stairs(*state.stairs)
    if state.axes:
        body.queries.use_axes(state.axes)
    world = body.queries.world
    world.forget_poses()
    body.time = world.time
    body.queries.refresh(world.time)
    if state.anchor == HOSTED:
        body.support_id = _hosted_support(body)


def _hosted_support(body: Body) -> int:
    """A game's bodies have no names that last from one run to the next, so the support is found by where it is."""
    near = [c for c in body.queries.contacts(body.position, body.collider, body.capsule.high) if c.solid.id <= HOSTED]
    nearest = min(near, key=lambda c: dist(c.point, body.foothold) if body.grounded else c.gap, default=None)
    return nearest.solid.id if nearest else NO_SUPPORT

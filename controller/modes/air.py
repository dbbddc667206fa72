"""Rising, falling, and sliding down what is too steep to stand on."""

from __future__ import annotations

from dataclasses import dataclass
from math import exp, sqrt

from ..geometry.solver import nearest_free
from ..vec import ZERO, Vec, add, along, capped, dot, flat, length, scale, sub, toward, unit
from .base import Context, MovementMode
from .intent import Event, Mode

_BUMP_SPEED = 1.0  # Losing less upward speed than this to a ceiling is no event.
_MIN_LOSS = 1e-6  # Losing less than this is rounding.


@dataclass
class AirMemory:
    pushed: Vec = ZERO  # The body's own horizontal velocity just after the last push. Air braking spares it.


class Air(MovementMode):
    """Rising and falling. Steering and gravity work relative to the velocity that was kept from the last platform."""

    name = Mode.AIR
    allows = frozenset({"jump", "air_jump", "wall_kick", "dash", "crouch", "climb", "ledge_grab", "swim", "free_fall"})
    memory: AirMemory

    def __init__(self) -> None:
        self.memory = AirMemory()

    def next_mode(self, context: Context) -> str | None:
        return Mode.GROUND if context.motor.grounded else None

    def on_push(self, context: Context, impulse: Vec) -> bool:
        motor = context.motor
        own = sub(motor.velocity, motor.support_velocity if motor.supported else motor.kept_velocity)
        self.memory.pushed = flat(add(own, impulse))
        return False

    def end_tick(self, context: Context) -> None:
        if self.memory.pushed != ZERO:
            motor, events = context.motor, context.events
            if motor.grounded or Event.GRAB in events or Event.MANTLE in events or context.mode == Mode.SWIM:
                self.memory.pushed = ZERO
            elif motor.walls:
                self.memory.pushed = nearest_free(self.memory.pushed, [(wall, 0.0) for wall in motor.walls]) or ZERO

    def step(self, context: Context) -> None:
        if _fly(context, context.wish, self.memory.pushed):
            context.change_mode(Mode.SLIDE)


class Slide(MovementMode):
    """Sliding down a slope that is too steep to stand on. It is a fall that the slope deflects."""

    name = Mode.SLIDE
    allows = Air.allows - {"air_jump"}

    def next_mode(self, context: Context) -> str | None:
        return Mode.GROUND if context.motor.grounded else None

    def step(self, context: Context) -> None:
        """Pushing uphill would hold the body on the slope, which is wanted only for surfing."""
        wish, downhill = context.wish, unit(flat(context.motor.support_normal))
        if not context.settings.slope.surf:
            wish = nearest_free(wish, [(downhill, 0.0)]) or ZERO
        if not _fly(context, wish, None) and not context.motor.grounded:
            context.change_mode(Mode.AIR)


def _fly(context: Context, wish: Vec, spared: Vec | None) -> bool:
    """Move through one tick of flight. Returns whether it ends on a steep slope.

    With no input, air braking slows the body down to its `spared` velocity. With None there is no braking.
    """
    motor, dt, max_speed = context.motor, context.dt, context.settings.move.max_speed
    before = capped(flat(motor.velocity), max_speed)
    after = _steered(context, before, wish, spared)
    after = capped(after if context.wind is ZERO else along(after, flat(context.wind), dt), max_speed)
    if motor.jump_speed and not context.intent.jump:
        motor.cut_jump(sqrt(context.settings.jump.release_height))
    rise, final = motor.fall(dt, context.settings.jump.hang if context.intent.jump else 1.0)

    motor.velocity, lift = (after[0], after[1], final), motor.kept_velocity[2]
    move = ((before[0] + after[0]) / 2 * dt, (before[1] + after[1]) / 2 * dt, rise)
    moved = motor.move_through_air(move, add_wind=False)
    if not moved.landing and final > lift and (lost := final - motor.velocity[2]) > _MIN_LOSS:
        motor.jump_speed = max(0.0, motor.jump_speed - lost)
        if lost > _BUMP_SPEED:
            context.events.append(Event.BUMP)
    return moved.sliding


def _steered(context: Context, velocity: Vec, wish: Vec, spared: Vec | None) -> Vec:
    """The horizontal velocity at the end of the tick."""
    move, motor = context.settings.move, context.motor
    if move.air_drag and not motor.launched:
        left, (x, y, z) = exp(-move.air_drag * context.dt), motor.kept_velocity
        velocity, motor.kept_velocity = scale(velocity, left), (x * left, y * left, z)
    if wish == ZERO:
        if not move.air_deceleration or spared is None or motor.launched:
            return velocity
        kept, way = flat(motor.kept_velocity), unit(spared)
        own = sub(velocity, kept)
        spared = scale(way, max(0.0, min(length(spared), dot(own, way))))
        return add(kept, toward(own, spared, move.air_deceleration * context.dt))
    kept = ZERO if motor.kept_velocity == ZERO else capped(flat(motor.kept_velocity), move.max_speed)
    own, way, push = sub(velocity, kept), unit(wish), length(wish)
    speed = context.top_speed if context.wanted_velocity else move.speed
    gain = min(move.air_acceleration * push * context.dt, (move.air_speed or speed) * push - dot(own, way))
    if gain <= 0:
        return velocity
    if move.air_gain:
        return along(velocity, way, gain)
    return add(kept, capped(along(own, way, gain), max(speed, move.air_speed, length(own))))

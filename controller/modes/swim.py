"""Wading and swimming."""

from __future__ import annotations

from dataclasses import dataclass
from math import exp, sqrt

from ..vec import ZERO, Vec, Z, add, along, capped, flat, length, lerp, scale, sub, toward, unit
from .base import Context, MovementMode
from .intent import Event, Mode

# These are in body heights, from the depth at which the body floats.
_OUT_OF_DEPTH = 0.02  # It starts to swim this much deeper, so that standing and swimming never alternate.
_AT_THE_SURFACE = 0.15  # Within this it can jump. Any higher and it is out of the water, and falls.

_SETTLING = 1.5  # The body eases up to the surface over this many response times. Any quicker and it would overshoot.
_HEAD = 0.9  # The head is under water when this share of the body is.
_FOOTING_REACH = 0.03  # Ground that is this near under a swimmer's feet can be stood on.
_SPLASH_DEPTH = 0.03  # Feet that go this deep splash. They do so again only after they have been dry.


@dataclass
class SwimMemory:
    wet: bool = False  # The feet are in water.
    under: bool = False  # So is the head.


class Swim(MovementMode):
    """Swimming, in water that is too deep to stand in. In shallower water it only slows the run."""

    name = Mode.SWIM
    allows = frozenset({"climb", "bank_grab", "refill"})
    memory: SwimMemory

    def __init__(self) -> None:
        self.memory = SwimMemory()

    def act(self, context: Context) -> None:
        if not context.world.has_water:
            return
        motor, swim, height = context.motor, context.settings.swim, context.settings.body.height
        depth, _ = _water(context)
        self._note_wetness(context, depth)
        excess = depth / height - swim.depth
        # A body that jumps out starts from the floating depth, and must not be caught again at once.
        leaving = not motor.grounded and motor.velocity[2] > 0
        if "swim" in context.allowed and excess > (_AT_THE_SURFACE if leaving else _OUT_OF_DEPTH):
            context.change_mode(self.name)
        elif depth:
            context.speed_factor *= 1 + (swim.wade_factor - 1) * min(1.0, depth / (swim.depth * height))

    def _note_wetness(self, context: Context, depth: float) -> None:
        memory = self.memory
        if not memory.wet and depth > _SPLASH_DEPTH:
            context.events.append(Event.SPLASH)
        memory.wet = depth > (0.0 if memory.wet else _SPLASH_DEPTH)
        under = depth > context.settings.body.height * (_HEAD if memory.under else 1.0)
        if under != memory.under:
            context.events.append(Event.DIVE if under else Event.SURFACE)
        memory.under = under

    def enter(self, context: Context) -> None:
        motor = context.motor
        velocity = motor.velocity
        motor.take_off(ZERO)
        motor.velocity, motor.kept_velocity = velocity, ZERO
        context.forget_jump()

    def step(self, context: Context) -> None:
        motor, swim, height = context.motor, context.settings.swim, context.settings.body.height
        motor.crouched = motor.crouched and not motor.fits(motor.position, motor.standing)
        depth, current = _water(context)
        excess = depth - swim.depth * height
        if context.wants_jump and swim.jump_height and abs(excess) < _AT_THE_SURFACE * height:
            _jump_out(context, depth)
            return
        before = motor.velocity
        after = add(current, _stroke(context, sub(before, current), sub(_wanted(context, excess, current), current)))
        motor.velocity = after = add(capped(flat(after), context.settings.move.max_speed), (0.0, 0.0, after[2]))
        move, start = scale(lerp(before, after, 0.5), context.dt), motor.position[2]
        motor.mount_step(flat(move))
        motor.move_and_slide(move)
        _leave_shallows(context, excess - (motor.position[2] - start))


def _water(context: Context) -> tuple[float, Vec]:
    """How deep the feet are, and the current. The water may be only round the chest, if it hangs in the air."""
    motor = context.motor
    chest = context.settings.swim.depth * context.settings.body.height / 2
    if water := motor.water_at(along(motor.position, Z, chest)):
        return water.depth + chest, water.velocity
    water = motor.water_at(motor.position)
    return (water.depth, water.velocity) if water else (0.0, ZERO)


def _wanted(context: Context, excess: float, current: Vec) -> Vec:
    """The velocity that the swimmer makes for. `excess` is how much deeper it is than when it floats."""
    swim, intent = context.settings.swim, context.intent
    vertical = float(bool(intent.jump) - bool(intent.crouch))
    # An upward current ends at the surface, and must not throw the body out.
    settle = excess / (_SETTLING * swim.response_time) - max(0.0, current[2])
    if context.wanted_velocity:
        x, y, z = context.wanted_velocity
        return add(current, (x, y, min(z or swim.rise_speed, settle)))
    upward = min(vertical * swim.speed if vertical else swim.rise_speed, settle)
    return add(current, capped(along(scale(context.wish, swim.speed), Z, upward), max(swim.speed, -settle)))


def _stroke(context: Context, own: Vec, wanted: Vec) -> Vec:
    """The velocity through the water after one tick, in which drag works on any speed beyond the swimmer's own."""
    swim, speed = context.settings.swim, length(own)
    top = max(swim.speed, length(wanted))
    if speed > top:
        own = scale(unit(own), top + (speed - top) * exp(-swim.drag * context.dt))
    return toward(own, wanted, swim.speed / swim.response_time * context.dt)


def _jump_out(context: Context, depth: float) -> None:
    """Letting go doesn't cut this jump short, or a tap would never get the body out."""
    rise = depth + context.settings.swim.jump_height
    context.jump(speed=sqrt(2 * context.flight.rise_gravity * rise))
    context.motor.jump_speed = 0.0


def _leave_shallows(context: Context, excess: float) -> None:
    """Stand up where the ground has lifted the body above its floating depth, and fall where the water has ended."""
    motor = context.motor
    if excess >= 0:
        return
    x, y, z = motor.position
    footing = motor.footing_at(x, y, z + _FOOTING_REACH, z - _FOOTING_REACH)
    sinks_back = footing and excess + z - footing.height > 0
    if footing and not sinks_back and motor.fits((x, y, footing.height), motor.capsule):
        velocity = motor.velocity
        motor.stand_on(footing)
        motor.ground_velocity = flat(sub(velocity, motor.support_velocity))
        context.change_mode(Mode.GROUND)
    elif excess < -_AT_THE_SURFACE * context.settings.body.height:
        context.change_mode(Mode.AIR)

"""Pulling up from a wall onto its top, or into an opening in it."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise, product
from math import dist

from ...collision.queries import Collider
from ...motor.motor import Motor
from ...vec import ZERO, Vec, Z, add, along, dot, flat, heading_of, scale, sub, turn_toward, unit
from ..base import Context, MovementMode
from ..intent import Event, Mode
from .grip import can_unfold, chest_sphere

_ARM = 1.5  # In body radii: how high over the chest a ledge can be reached.
_SLIM = 0.8  # The sphere shrinks to this share, so that the way over the edge can cut the corner.
_DEPTHS = (1.0, 0.2)  # In body radii: how far past the edge the body ends. The second is for a thin wall's top.
_MAX_SIDESTEP = 0.8  # In body radii: how far the way can lead aside, to get between the jambs of an opening.
_MIN_RISE = 0.05  # Ground that is less far above the feet is the floor, and no top.
_PATH_CHECKS = 5  # The curved way is swept as this many straight parts.
_RISE_ENDS, _FORWARD_STARTS = 0.8, 0.35  # As shares of the mantle's time.
_MAX_DEFLECTION = 0.05  # Something that turns the body further than this off its way ends the mantle.
_TOP_TOLERANCE = 0.1  # How far the top may have moved up or down by the time that the body gets there.


@dataclass
class MantleMemory:
    way: Vec = ZERO  # From where the mantle began to where it ends.
    done: float = 0.0  # The share of its time that has passed.


class Mantle(MovementMode):
    """Takes the climber's sphere along a curve to a top that was found in advance. The player doesn't steer it."""

    name = Mode.MANTLE
    allows = frozenset({"refill"})
    faces_travel = False
    memory: MantleMemory

    def __init__(self) -> None:
        self.memory = MantleMemory()

    def next_mode(self, context: Context) -> str | None:
        return None if context.motor.supported else Mode.AIR

    def begin_tick(self, context: Context) -> None:
        if context.mode == self.name:
            context.motor.collider = _sphere(context, self.memory.done)

    def on_push(self, context: Context, impulse: Vec) -> bool:
        """The sphere is where the capsule may not fit, so nothing knocks the body off its way."""
        return context.mode == self.name

    def try_to_start(self, context: Context) -> bool:
        """Start, if there is a top in reach where the body fits, crouched if need be, with a clear way to it."""
        return self.try_at(context, context.motor.support_normal, context.motor.collider.radius)

    def try_at(
        self, context: Context, normal: Vec, distance: float, too_low: float = 0.0, highest: float = 0.0
    ) -> bool:
        """Like `try_to_start`, at a wall that is `distance` from the body's axis and that needn't be held.

        A top that is no more than `too_low` over the feet doesn't count. Nor does one that is further over them than
        `highest`, which by default is as far as the hands reach.
        """
        motor = context.motor
        radius, forward = motor.standing.radius, scale(unit(flat(normal)), -1)
        slim = chest_sphere(context, min(motor.collider.radius, radius) * _SLIM)
        lowest, highest = max(_MIN_RISE, too_low), highest or slim.low + _ARM * radius
        if lowest >= highest or not (motor.supported or motor.fits(motor.position, slim)):
            return False
        ahead = [along(motor.position, forward, distance + depth * radius) for depth in _DEPTHS]
        found = [(x, y, motor.ground_at(x, y, z + highest, z + lowest)) for x, y, z in ahead]
        tops = [(x, y, top) for x, y, top in found if top]
        for crouched, (x, y, top) in product((False, True), tops):
            end = _room_at(context, (x, y, top.height), forward, crouched)
            if end is None:
                continue
            way = sub(end, motor.position)
            if _is_blocked(motor, along(way, Z, -_duck_depth(context)) if crouched else way, slim):
                continue
            self.memory.way, self.memory.done, motor.collider, motor.crouched = way, 0.0, slim, crouched
            motor.hold(top, normal)
            context.events.append(Event.MANTLE)
            context.change_mode(Mode.MANTLE)
            return True
        return False

    def step(self, context: Context) -> None:
        motor, memory = context.motor, self.memory
        ahead = heading_of(scale(motor.support_normal, -1))
        motor.facing = turn_toward(motor.facing, ahead, context.settings.move.turn_rate * context.dt)
        start, done = motor.position, memory.done
        memory.way = motor.turned_with_support(memory.way)
        memory.done = min(1.0, done + context.dt / context.settings.climb.mantle_time)
        end = add(start, sub(_along_the_way(memory.way, memory.done), _along_the_way(memory.way, done)))
        _change_sphere(motor, _sphere(context, memory.done))
        motor.move_and_slide(sub(end, motor.position))
        motor.velocity = along(motor.support_velocity, sub(motor.position, start), 1 / context.dt)
        if dist(motor.position, end) > _MAX_DEFLECTION:
            _give_up(context)
        elif memory.done == 1:
            x, y, z = motor.position
            top = motor.footing_at(x, y, z + _TOP_TOLERANCE, z - _TOP_TOLERANCE)
            if top and _fits(context, (x, y, top.height), motor.crouched):
                motor.stand_on(top)
                context.change_mode(Mode.GROUND)
            else:
                _give_up(context)


def _is_blocked(motor: Motor, way: Vec, sphere: Collider) -> bool:
    """Whether the sphere would hit anything on the curve of a mantle."""
    points = [add(motor.position, _along_the_way(way, i / _PATH_CHECKS)) for i in range(_PATH_CHECKS + 1)]
    return any(motor.sweep(a, sub(b, a), sphere) for a, b in pairwise(points))


def _fits(context: Context, position: Vec, crouched: bool) -> bool:
    """A body that crouches ends with its sphere inside its capsule, so that nothing can lie between the two."""
    motor = context.motor
    return motor.fits(position, motor.crouching) if crouched else can_unfold(context, position, motor.standing)


def _room_at(context: Context, position: Vec, forward: Vec, crouched: bool) -> Vec | None:
    """That place if the body fits there, or else one a little to the side, in the middle of a narrow opening."""
    motor = context.motor
    if _fits(context, position, crouched):
        return position
    capsule = motor.crouching if crouched else motor.standing
    free = motor.pushed_out(position, capsule, _MAX_SIDESTEP * capsule.radius)
    if free is None or max(abs(dot(sub(free, position), forward)), abs(free[2] - position[2])) > _MAX_DEFLECTION:
        return None
    x, y, z = free
    top = motor.ground_at(x, y, z + _TOP_TOLERANCE, z - _TOP_TOLERANCE)
    return (x, y, top.height) if top and _fits(context, (x, y, top.height), crouched) else None


def _duck_depth(context: Context) -> float:
    """How far the sphere sinks in the course of a crouching mantle: from the chest to the capsule's middle."""
    low, high, _ = context.motor.crouching
    return max(0.0, context.settings.climb.center_height - (low + high) / 2)


def _sphere(context: Context, done: float) -> Collider:
    """The collider, once this share of the mantle's time has passed."""
    ducked = _along_the_way((0.0, 0.0, _duck_depth(context)), done)[2] if context.motor.crouched else 0.0
    height = context.settings.climb.center_height - ducked
    return Collider(height, height, context.motor.collider.radius)


def _change_sphere(motor: Motor, sphere: Collider) -> None:
    """Change to a sphere at another height over the feet. Its centre stays where it is, so the feet move."""
    motor.position, motor.collider = along(motor.position, Z, motor.collider.low - sphere.low), sphere


def _along_the_way(way: Vec, done: float) -> Vec:
    """The offset after this share of the time. The body goes up first and forward last, and eases both."""
    up, forward = min(1.0, done / _RISE_ENDS), max(0.0, (done - _FORWARD_STARTS) / (1 - _FORWARD_STARTS))
    forward = forward * forward * (3 - 2 * forward)
    return (way[0] * forward, way[1] * forward, way[2] * up * up * (3 - 2 * up))


def _give_up(context: Context) -> None:
    """Something came in the way. Back at its full size, the sphere holds on, or makes room and lets go."""
    motor = context.motor
    _change_sphere(motor, chest_sphere(context, motor.collider.radius / _SLIM))
    context.change_mode(Mode.CLIMB)
    if free := motor.pushed_out(motor.position, motor.collider, motor.standing.radius):
        motor.position = free
    elif not motor.escape():
        context.events.append(Event.CRUSH)

"""Crouching, and turning the body toward its direction of travel."""

from __future__ import annotations

from dataclasses import dataclass
from math import exp

from ..vec import ZERO, Vec, dot, heading_of, length, lerp, turn_toward, wrap_angle
from .base import Action, Context

# The body faces along a wall from one share of its speed, and into it again from a lower one, so it never flickers.
_START_FOLLOWING, _STOP_FOLLOWING = 0.25, 0.12
_STILL_BESIDE = 0.15  # Between two bumps of a wall, the body is no further from it than this.
_SMOOTHING_TIME = 0.08  # The velocity along a wall is averaged over about this many seconds.
_DEAD_ZONE = 10.0  # The degrees by which the way along a wall can swing without dragging the facing with it.
_CATCH_UP_RATE = 8.0  # The degrees a second at which the facing makes up that difference.


class Crouch(Action):
    """Crouch while the button is held, and for as long afterwards as there is no room to stand."""

    name = "crouch"

    def act(self, context: Context) -> None:
        motor, wanted = context.motor, context.intent.crouch
        if wanted != motor.crouched and "crouch" in context.allowed:
            motor.crouched = wanted or not motor.fits(motor.position, motor.standing)


@dataclass
class TurnMemory:
    wall: Vec = ZERO  # The normal of the wall that the body is pushed along, if there is one.
    travel: Vec = ZERO  # Its smoothed velocity along that wall.
    following: bool = False  # It goes fast enough to face along the wall, and not into it.
    heading: float = 0.0  # Where it faces then.


class Turn(Action):
    """Face where the player pushes, or along a wall the way that the body really goes."""

    name = "turn"
    memory: TurnMemory

    def __init__(self) -> None:
        self.memory = TurnMemory()

    def end_tick(self, context: Context) -> None:
        motor, wish, memory = context.motor, context.wish, self.memory
        if memory.wall is not ZERO or (motor.walls and motor.grounded):
            self._follow_wall(context)
        if context.faces_travel and (wish != ZERO or context.intent.facing is not None):
            context.turn_to(memory.heading if memory.following else heading_of(wish))

    def _follow_wall(self, context: Context) -> None:
        """An uneven wall is touched only now and then, and each bump turns the body. Neither should turn its face."""
        motor, wish, memory, dt = context.motor, context.wish, self.memory, context.dt
        wall = motor.walls[0] if motor.walls else memory.wall
        if not motor.grounded or dot(wish, wall) >= 0 or not (motor.walls or motor.walls_within(_STILL_BESIDE)):
            memory.wall, memory.following = ZERO, False
            return
        run = motor.ground_velocity
        fresh = memory.wall == ZERO or dot(memory.travel, wish) < 0
        memory.wall, memory.travel = wall, run if fresh else lerp(run, memory.travel, exp(-dt / _SMOOTHING_TIME))
        share = length(memory.travel) / (context.settings.move.speed * length(wish))
        following = share > (_STOP_FOLLOWING if memory.following else _START_FOLLOWING) and dot(memory.travel, wish) > 0
        if following and (fresh or not memory.following):
            memory.heading = heading_of(memory.travel)
        elif following:
            goal = heading_of(memory.travel)
            excess = abs(wrap_angle(goal - memory.heading)) - _DEAD_ZONE
            memory.heading = turn_toward(memory.heading, goal, max(excess, _CATCH_UP_RATE * dt))
        memory.following = following

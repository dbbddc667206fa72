"""Steering to one place with a player's controls, by looking at where the body is on every tick."""

from __future__ import annotations

from collections.abc import Callable
from math import cos, floor, hypot, radians, sin, sqrt
from typing import NamedTuple

from controller import Event, Intent, Mode
from controller.vec import (
    ZERO,
    Vec,
    Z,
    add,
    along,
    capped,
    cross,
    direction,
    dot,
    flat,
    heading_of,
    length,
    scale,
    sub,
    turn_toward,
    unit,
    wrap_angle,
)

from ...level.model import Part
from ...sim.reach import best_lateness, time_to_land, top_speed
from ...sim.simulation import Simulation
from ..survey.patches import FLOOR, POINT, WALL
from .techniques import FITTED, Style, technique_of

DEATHS = ("crush", "burn", "respawn")

_LOOK_RATE = 200.0  # degrees a second, so that a run is pleasant to watch
_GRAB_RANGE = 2.2  # Further from its target than this, a flying body would grab the wrong wall.
_OVERHEAD = 0.3  # A hold this near, as seen from above, gives no direction to go in.
_EDGE_RANGE = 1.2  # Leaving the ground further than this from the take-off is a bump, and no cue to jump.
_ON_COURSE = 0.7  # From this near to its take-off, the body heads for the target itself.
_BRAKING_SHARE = 0.5  # A stop counts on this share of the ground's grip.
_CLOSING_RATE, _CLIMB_CLOSING_RATE = 12, 3  # Near its target, the push is the distance times this.
_ARRIVED, _CLIMB_ARRIVED = 0.02, 0.06  # Nearer than this, the pilot stops pushing.
_FACING_AWAY = 100  # A pilot that looks more than this many degrees off a wall is still turning toward it.
_SLOWEST_PACE, _PACE_MARGIN = 0.15, 1.1  # A fitted pace is no lower than the first, and this much over the exact one.
_LEAN = 0.5  # A flight to a wall aims this far into it.
_SPEED_TOLERANCE = 0.3  # In the air, a velocity that is within this of the wanted one isn't corrected.
_FALLEN_OFF = 2.5  # A body that is this far under its target won't get back to it.


class Place(NamedTuple):
    """Where the feet are, in the coordinates of the level file."""

    point: Vec
    part: int = -1  # the number of the moving part that carries it
    kind: int = FLOOR
    normal: Vec = Z


def located(sim: Simulation, place: Place, ahead: float = 0.0) -> Vec:
    """Where a place is in the world, some seconds from now."""
    motion = sim.level.parts[place.part].motion if place.part >= 0 else None
    return motion.frame_at(sim.world.time + ahead, sim.thrown).apply(place.point) if motion else place.point


class Pilot:
    """Steers toward a target, and keeps the intents that it plays. The caller restores the simulation afterwards."""

    def __init__(self, sim: Simulation, heading: float, watch: Callable[[Intent], None] | None = None) -> None:
        """`watch` is called after each tick."""
        self.sim, self.hero, self.heading, self._watch = sim, sim.hero, heading, watch
        self.intents: list[Intent] = []
        self.flight, self.dt = sim.hero.flight, sim.dt
        self._hang_speed = self.flight.hang_speed if sim.feel.jump.hang < 1 else 0.0
        self._jump_held = sim.hero.save().jump_held
        self.aim(Place(sim.hero.position), Style())

    def aim(self, place: Place, style: Style, *, offset: Vec = ZERO, take_off: Place | None = None) -> None:
        """Start on a new target. In a repeating level, `offset` says roughly where the copy that is meant lies."""
        self.place, self.style, self.technique, self._take_off = place, style, technique_of(style), take_off
        point = located(self.sim, place)
        self.shift = sub(self.sim.level.nearest_copy(point, add(self.hero.position, offset)), point)
        self.jumps_left = int(self.technique.jumps)
        self.jump_tick: int | None = None
        """Where it is set, jump in just this tick, counted from now."""
        self.jumped_in: int | None = None
        self.grabs_anywhere = False
        """Whether to hold on to any wall, as on a route, whose points may be on a wall or past its top."""
        self.memory: dict[str, float] = {}
        """For the technique's own use, during this move."""
        self._ticks, self._held_for, self._coyote_ticks = 0, -1.0, -1
        self._whole_way = length(flat(self.offset()))

    def target(self, ahead: float = 0.0) -> Vec:
        return add(located(self.sim, self.place, ahead), self.shift)

    def offset(self) -> Vec:
        return sub(self.target(), self.hero.position)

    @property
    def dead(self) -> bool:
        return any(event in DEATHS for event in self.sim.events)

    def do(self, intent: Intent) -> None:
        self.sim.step(intent)
        self.intents.append(intent)
        self._jump_held = intent.jump
        self._ticks += 1
        if self.hero.wrap_shift != ZERO:
            self.shift = add(self.shift, self.hero.wrap_shift)
        if self._watch:
            self._watch(intent)

    def intent(self, wish: Vec, *, sprint: bool = False, climb: bool = False) -> Intent:
        """The controls that push in a direction of the world."""
        c, s = cos(radians(self.heading)), sin(radians(self.heading))
        move = (round(wish[0] * c + wish[1] * s, 2) + 0.0, round(wish[1] * c - wish[0] * s, 2) + 0.0)
        return Intent(move, self.heading, False, climb, sprint, self.style.crouch)

    def is_turning(self) -> bool:
        return abs(wrap_angle(heading_of(self.offset()) - self.heading)) > _FACING_AWAY and self.place.kind == WALL

    def tick(self) -> None:
        """Play one tick toward the target."""
        hero, offset = self.hero, self.offset()
        mode = hero.mode
        wall = hero.wall_normal if mode == Mode.CLIMB else None
        if wall or hypot(offset[0], offset[1]) > (_OVERHEAD if self.place.kind == WALL else 1):
            goal = heading_of(scale(wall, -1) if wall and not self.jumps_left else offset)
            self.heading = round(turn_toward(self.heading, goal, _LOOK_RATE * self.dt), 1)
        if mode == Mode.MANTLE:
            self.do(Intent((0.0, 1.0), self.heading, climb=True))
        elif wall:
            self._on_wall(offset, wall)
        elif hero.motor.grounded:
            self._on_ground(offset)
        else:
            self._in_air(offset)

    def ease_in(self) -> None:
        """Play one tick of coming to a stop at the target."""
        hero, move = self.hero, self.sim.feel.move
        if hero.mode == Mode.CLIMB and (wall := hero.wall_normal):
            across, up = _along_wall(self.offset(), wall)
            way = (across, up, 0.0)
            push = capped(scale(way, _CLIMB_CLOSING_RATE), 1.0) if hypot(across, up) > _CLIMB_ARRIVED else ZERO
            self.do(Intent((round(push[0], 2), round(push[1], 2)), self.heading, climb=True))
        elif hero.motor.grounded:
            way, support = flat(self.offset()), hero.support and hero.support.owner
            grip = _BRAKING_SHARE * move.acceleration * (support.finish.friction if isinstance(support, Part) else 1.0)
            distance = length(way)
            closing = min(sqrt(2 * grip * distance), _CLOSING_RATE * distance)
            wanted = scale(unit(way), closing) if distance > _ARRIVED else ZERO
            if isinstance(support, Part) and support.finish.belt != ZERO:
                wanted = sub(wanted, flat(self.sim.pose_of(support).rotate(support.finish.belt)))
            speed = move.speed * (move.crouch_factor if hero.crouched else 1.0)
            self.do(self.intent(capped(scale(wanted, 1 / speed), 1.0)))
        else:
            self.tick()

    def let_go(self) -> None:
        """Play one tick with no steering."""
        self.do(self.intent(ZERO, climb=self.hero.mode in (Mode.CLIMB, Mode.MANTLE)))

    def _on_ground(self, offset: Vec) -> None:
        sim, hero = self.sim, self.hero
        self._held_for, self._coyote_ticks = -1.0, -1
        way, velocity, pace = unit(self._way_ahead(offset)), flat(hero.own_velocity), self._pace(offset)
        drift = along(velocity, way, -dot(velocity, way))
        wish = scale(unit(along(way, drift, -1 / sim.feel.move.speed)), min(1.0, pace))
        grabs = self.place.kind == WALL and not self.jumps_left
        if grabs and hypot(offset[0], offset[1]) < _OVERHEAD:  # Keep on into the wall, or it won't be grabbed.
            wish = direction(self.heading)
        intent = self.intent(
            wish, sprint=pace > 1, climb=grabs and (self.grabs_anywhere or length(offset) < _GRAB_RANGE)
        )
        if Event.LAND in sim.events or Event.MANTLE in sim.events:
            self.memory.clear()
        if self.jumps_left and self.technique.on_ground and not self._jump_held:
            intent = self.technique.on_ground(self, intent)
        if not self.jumps_left or self._jump_held:
            self.do(intent)
        elif intent.jump or (self._ticks >= self.jump_tick if self.jump_tick is not None else self._is_in_range()):
            self._jump(intent)
        else:
            self._run_to_edge(intent, offset[2])

    def _run_to_edge(self, intent: Intent, rise: float) -> None:
        """Run on for a tick. If that goes over the edge, decide in which tick of coyote time to jump."""
        sim, most = self.sim, floor(self.sim.feel.jump.coyote_time / self.dt + 1e-6)
        before = (sim.save(), self.shift) if most < 1 and self.jump_tick is None else None
        self.do(intent)
        if self.hero.motor.grounded or "pad" in sim.events or self._way_to_take_off(_EDGE_RANGE):
            return
        if before:  # With no coyote time, the tick that went over the edge is the one to jump in.
            sim.restore(before[0])
            self.shift, self._ticks = before[1], self._ticks - 1
            self.intents.pop()
            self._jump(intent)
        else:
            timing = best_lateness(sim.feel, rise) if self.style.late else None
            self._coyote_ticks = max(0, min(most, round(timing[0] / self.dt)) - 1) if timing else 0

    def _jump(self, intent: Intent) -> None:
        self.jumps_left, self.jumped_in = self.jumps_left - 1, self._ticks
        self._held_for, self._coyote_ticks = 0.0, -1
        self.do(intent._replace(jump=True))

    def jump_again(self, intent: Intent) -> Intent:
        """The controls for a jump in the air. A button that is still held is let go for this tick first."""
        self._held_for = -1.0 if self._jump_held else 0.0
        return intent._replace(jump=not self._jump_held)

    def _way_to_take_off(self, beyond: float) -> Vec | None:
        """The way to the take-off point, while that is still ahead by more than some metres."""
        if not (self._take_off and self.jumps_left):
            return None
        here = self.hero.position
        way = flat(sub(self.sim.level.nearest_copy(located(self.sim, self._take_off), here), here))
        return way if dot(way, unit(flat(self.offset()))) > beyond else None

    def _way_ahead(self, offset: Vec) -> Vec:
        way = flat(offset)
        if self.style.bend and length(way) > self._whole_way / 2:
            return along(way, cross(unit(way), Z), 2 * self.style.bend * length(way) / self._whole_way)
        return self._way_to_take_off(_ON_COURSE) or way

    def _pace(self, offset: Vec) -> float:
        if self.style.pace != FITTED:
            return self.style.pace
        beyond = length(flat(offset)) - length(self._way_to_take_off(0.0) or ZERO)
        seconds = self.seconds_to(self.flight.take_off_speed, offset[2]) or self.flight.duration
        return max(_SLOWEST_PACE, _PACE_MARGIN * beyond / seconds / self.sim.feel.move.speed)

    def seconds_to(self, upward: float, rise: float) -> float | None:
        """The time until the body comes down to the target's height. A wall or a marker can also be met from below."""
        seconds = time_to_land(self.flight, upward, rise)
        if seconds is None and upward > 0 and (self.place.kind != FLOOR or self.technique.in_air):
            return upward / self.flight.rise_gravity
        return seconds

    def _is_in_range(self) -> bool:
        """Whether it is time to jump: the target is within the style's share of a jump, or a wall is in the way."""
        hero, flight = self.hero, self.flight
        if hero.wall_normal and length(hero.own_velocity) < 1:
            return True
        lift = self.sim.feel.jump.run_lift * length(hero.own_velocity)
        upward = flight.take_off_speed + lift + max(0.0, hero.velocity[2] - hero.own_velocity[2])
        rise = self.target(flight.duration)[2] - hero.position[2]
        # The top may be a little lower at its edge, and the round base catches a lip above the feet.
        seconds = self.seconds_to(upward, rise) or (upward / flight.rise_gravity if self._take_off else None)
        if seconds is None:
            return False
        way = flat(sub(self.target(seconds), hero.position))
        return length(way) <= max(1.0, dot(hero.velocity, unit(way))) * seconds * self.style.jump_at

    def _in_air(self, offset: Vec) -> None:
        hero = self.hero
        if self.jumps_left and self._coyote_ticks >= 0:
            intent = self.intent(unit(flat(offset)) if self._is_slow(unit(flat(offset))) else ZERO, sprint=True)
            if self._ticks >= self.jump_tick if self.jump_tick is not None else self._coyote_ticks == 0:
                self._jump(intent)
            else:
                self._coyote_ticks = max(0, self._coyote_ticks - 1)
                self.do(intent)
            return
        holds = 0 <= self._held_for < self.style.hold and hero.velocity[2] > -self._hang_speed
        self._held_for = self._held_for + self.dt if holds else -1.0
        grabs = self.place.kind == WALL and (self.grabs_anywhere or length(offset) < _GRAB_RANGE)
        intent = self.intent(self._air_wish(offset), sprint=self.style.pace > 1, climb=grabs)._replace(jump=holds)
        self.do(self.technique.in_air(self, intent) if self.technique.in_air else intent)

    def _is_slow(self, way: Vec) -> bool:
        """Whether steering can add speed in this direction."""
        return dot(self.hero.own_velocity, way) < self.sim.feel.move.speed or bool(self.sim.feel.move.air_drag)

    def _air_wish(self, offset: Vec) -> Vec:
        """The way to push in the air, so that the flight comes down on the target."""
        hero, kind = self.hero, self.place.kind
        seconds = self.seconds_to(hero.velocity[2], offset[2])
        if seconds and self.place.part >= 0:
            seconds = self.seconds_to(hero.velocity[2], self.target(seconds)[2] - hero.position[2])
        way = flat(sub(self.target(seconds or 0.0), hero.position))
        if kind == WALL:  # Lean on the wall, since a body that steers away from one doesn't grab it.
            motion = self.sim.level.parts[self.place.part].motion if self.place.part >= 0 else None
            normal = motion.frame_at(self.sim.world.time, self.sim.thrown).rotate(self.place.normal) if motion else None
            way = along(way, flat(normal or self.place.normal), -_LEAN)
            if self.grabs_anywhere or length(offset) < _GRAB_RANGE:
                return unit(way)
        if not seconds:
            if kind != POINT:
                return unit(way)
            seconds = 0.3
        # A ledge above must be leant on, or a body that has lost its speed against it would come down outside.
        if hero.wall_normal and offset[2] > -0.1:
            return unit(way)
        way = self._way_ahead(way) if self.style.bend else way
        wanted = scale(way, 1 / max(seconds, 0.05))
        if self.style.early:
            stopping = sqrt(self.sim.feel.move.air_acceleration * length(way))
            wanted = scale(unit(way), max(length(wanted), min(stopping, 4 * length(way))))
        change, ahead = sub(wanted, flat(hero.velocity)), unit(way)
        if dot(change, ahead) > 0 and not self._is_slow(ahead):
            sideways = along(change, ahead, -dot(change, ahead))
            return unit(sideways) if length(sideways) > _SPEED_TOLERANCE else ahead
        return unit(change) if length(change) > _SPEED_TOLERANCE else ZERO

    def _on_wall(self, offset: Vec, wall: Vec) -> None:
        across, up = _along_wall(offset, wall)
        if self.jumps_left:
            sideways = max(-1.0, min(1.0, across / max(0.5, dot(offset, wall))))
            self.do(Intent((round(sideways, 2), 0.0), self.heading, jump=self._ticks > 0 or not self._jump_held))
            if "jump" in self.sim.events:
                self.jumps_left, self.jumped_in, self._held_for = 0, self._ticks, 0.0
            return
        behind = dot(offset, wall) < -0.5 * self.sim.feel.climb.radius
        if self.place.kind == FLOOR and offset[2] < 0.3 and not (behind and offset[2] > -0.3):
            self.do(self.intent(ZERO))
            return
        if self.place.kind == FLOOR or (self.grabs_anywhere and dot(offset, wall) < -0.9 and offset[2] > 0.3):
            up = max(up, abs(across), 0.5)  # The target is on the top: get up there first.
        size = hypot(across, up) or 1.0
        self.do(Intent((round(across / size, 2), round(up / size, 2)), self.heading, climb=True))

    def is_within(self, tolerance: float) -> bool:
        """Whether the body stands or hangs at the target."""
        hero, offset = self.hero, self.offset()
        if hero.mode == Mode.CLIMB and (wall := hero.wall_normal):
            near = hypot(*_along_wall(offset, wall)) < min(tolerance, 0.4)
            return near and self.place.kind == WALL and abs(dot(offset, wall)) < 0.9
        if self.place.kind == WALL and not self.grabs_anywhere:
            return False
        most = self.sim.feel.body.step_height + 0.15 + 0.5 * tolerance
        return hero.motor.grounded and hypot(offset[0], offset[1]) < tolerance and abs(offset[2]) < most

    def settle(self, tolerance: float, seconds: float = 1.5) -> bool:
        """Come to rest at the target. Returns whether the body is then near it."""
        self.jumps_left, feel = 0, self.sim.feel
        slowness = top_speed(feel, sprint=True) / feel.move.acceleration
        support = self.hero.support and self.hero.support.owner
        slowness /= max(0.02, support.finish.friction) if isinstance(support, Part) else 1.0
        closest, idle = length(self.offset()), 0.0
        for _ in range(round((seconds + min(10.0, 2 * slowness)) / self.dt)):
            if self.is_within(tolerance) and self.speed() < max(0.3, 4 * tolerance):
                return True
            self.ease_in()
            offset = self.offset()
            if self.dead or offset[2] > _FALLEN_OFF or "pad" in self.sim.events:
                return False
            closest, idle = (length(offset), 0.0) if length(offset) < closest - 0.005 else (closest, idle + self.dt)
            if idle > 0.15 + 2 * slowness:
                break
        return self.is_within(max(0.45, tolerance))

    def speed(self) -> float:
        """The body's speed relative to the target, or a climber's relative to the wall."""
        if self.place.part >= 0 or not self.hero.motor.grounded:
            return length(self.hero.own_velocity)
        return length(self.hero.velocity)

    def wait(self, seconds: float) -> bool:
        """Stay at the target. Returns False if the body is knocked off, or killed."""
        self.jumps_left = 0
        for _ in range(round(seconds / self.dt)):
            self.ease_in() if length(self.offset()) < 3 else self.let_go()
            if self.dead or self.hero.mode == Mode.AIR:
                return False
        return True


def _along_wall(offset: Vec, wall: Vec) -> tuple[float, float]:
    """How far right and up a climber must go."""
    right = unit(cross(Z, wall))
    return dot(offset, right), dot(offset, cross(wall, right))

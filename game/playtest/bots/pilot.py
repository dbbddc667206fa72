"""Steering to one place with a player's controls, by looking at where the body is in every tick."""

from __future__ import annotations

from collections.abc import Callable
from math import cos, floor, hypot, radians, sin, sqrt

from controller import Intent, Mode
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
)

from ...sim.reach import best_lateness, time_to_land, top_speed
from ..context import Context
from ..survey.patches import FLOOR, POINT, WALL, WATER
from .moves import ARRIVAL, LANDING, WALK, Move, Place

_LOOK_RATE = 200.0  # degrees a second, so that a run is pleasant to watch
_GRAB_RANGE = 2.2  # Further from its place than this, a flying body would grab the wrong wall.
_OVERHEAD = 0.3  # A hold this near, as seen from above, gives no direction to go in.
_EDGE_RANGE = 1.2  # Leaving the ground further than this from the take-off is a bump, and no cue to jump.
_ON_COURSE = 0.7  # From this near to its take-off, the body heads for the place itself.
_BRAKING_SHARE = 0.5  # A stop counts on this share of the ground's grip.
_CORNER_DRIFT = 0.25  # metres that a body may swing wide of a corner
_CLOSING_RATE, _CLIMB_CLOSING_RATE = 12, 3  # Near its place, the push is the distance times this.
_AT_REST, _CLIMB_AT_REST = 0.03, 0.06  # Nearer than this, the pilot stops pushing.
_LEAN = 0.5  # A flight to a wall aims this far into it.
_ROOM_AHEAD, _TURNS = 1.5, (0, 12, 25, 40, 55, 70, 85, 100, 120)  # metres, and the degrees at which they are looked for
_LONGEST_LEAD = 2.5  # seconds
_MOST_CRAB = 0.8  # of the top speed, which a run-up spends on making up for its floor's drift
_DRIFT_SPEED = 1.0  # In the air, a drift of this much is answered by pushing 45° off the way.
_SPEED_TOLERANCE = 0.3  # In the air, a velocity that is within this of the wanted one isn't corrected.
_JUMPS_ON_A_ROUTE = 3  # A route's waypoint may be several jumps from the last.
_DEPTH_TOLERANCE = 0.15  # A swimmer who is this near to the wanted depth neither rises nor dives.
_STROKE = 0.3  # seconds between the presses of jump by which a swimmer tries to get out
_STALLED = 1.0  # m/s. A body that is slower than this may have been stopped.
_OFF_THE_GROUND = 0.01  # A sweep starts this high, so as not to graze the floor.
_LIP_Z = 0.5  # What the base meets with more Z in its normal than this, it may get over.
_NUDGE = (0.0, 0.01)  # The race clock starts with the first push, and so every run starts with one.


class Pilot:
    """Plays the ticks of one move in the context's simulation, and keeps the intents."""

    _is_plain = True  # It only walks and jumps.

    def __init__(self, context: Context, move: Move, heading: float, held: bool, watch: Callable[[], object]) -> None:
        """`held` says whether jump was held in the tick before. `watch` is called after each tick."""
        self.context, self.sim, self.hero = context, context.sim, context.sim.hero
        self.move, self.style = move, move.style
        self.feel, self.flight, self.dt = context.feel, self.hero.flight, context.sim.dt
        self.heading, self.held, self.watch = heading, held, watch
        self.intents: list[Intent] = []
        self._top_speed = top_speed(self.feel, sprint=True)
        self.jumps_left = 0 if self.style.technique == WALK else _JUMPS_ON_A_ROUTE if move.until == ARRIVAL else 1
        self.jump_tick: int | None = None
        """Where it is set, jump in just this tick."""
        self.jumped_in: int | None = None
        self._held_for, self._coyote_ticks = -1.0, -1
        self.aim(move.to or self.here(), move.offset)

    def here(self) -> Place:
        """Where the body is, in the frame of what bears it."""
        hero = self.hero
        frame = self.context.frame_of.get(hero.support.owner, 0) if hero.support else 0
        point = self.context.pose(frame).unapply(sub(hero.position, hero.support_offset)) if frame else hero.position
        return Place(point, frame, WALL if hero.mode == Mode.CLIMB else WATER if hero.mode == Mode.SWIM else FLOOR)

    def aim(self, place: Place, offset: Vec = ZERO) -> None:
        self.place, self._moves = place, self.context.frames[place.frame].motion is not None
        point = self.context.where(place)
        self.shift = sub(self.sim.level.nearest_copy(point, add(self.hero.position, offset)), point)

    def goal(self, ahead: float = 0.0) -> Vec:
        """Where the place is in the world, some seconds from now."""
        return add(self.context.where(self.place, ahead), self.shift)

    def offset(self) -> Vec:
        return sub(self.goal(), self.hero.position)

    def way_to(self, place: Place) -> Vec:
        here = self.hero.position
        return sub(self.sim.level.nearest_copy(self.context.where(place), here), here)

    @property
    def has_footing(self) -> bool:
        return self.hero.motor.grounded or self.hero.mode in (Mode.CLIMB, Mode.SWIM)

    def do(self, intent: Intent, *, respawn: bool = False) -> None:
        if not self.sim.progress.clock and not any(intent.move):
            intent = intent._replace(move=_NUDGE)
        self.play(intent, respawn=respawn)

    def play(self, intent: Intent, *, respawn: bool = False) -> None:
        self.sim.step(intent, respawn=respawn)
        self.intents.append(intent)
        self.held = intent.jump
        if self.hero.wrap_shift != ZERO:
            self.shift = add(self.shift, self.hero.wrap_shift)
        self.watch()

    def intent(self, wish: Vec, *, sprint: bool = False, climb: bool = False) -> Intent:
        """The controls that push in a direction of the world."""
        c, s = cos(radians(self.heading)), sin(radians(self.heading))
        move = (round(wish[0] * c + wish[1] * s, 2) + 0.0, round(wish[1] * c - wish[0] * s, 2) + 0.0)
        return Intent(move, self.heading, False, climb, sprint, self.style.crouch and self.hero.mode != Mode.SWIM)

    def tick(self) -> None:
        """Play one tick toward the place."""
        hero, offset = self.hero, self.offset()
        mode = hero.mode
        wall = hero.wall_normal if mode == Mode.CLIMB else None
        if wall or hypot(offset[0], offset[1]) > (_OVERHEAD if self.place.kind == WALL else 1):
            look = heading_of(scale(wall, -1) if wall and not self.jumps_left else offset)
            self.heading = round(turn_toward(self.heading, look, _LOOK_RATE * self.dt), 1)
        if self.move.until == LANDING and self._is_held_by_the_head(offset):  # A walk is told where to crouch.
            self.style = self.style._replace(crouch=True)
        if mode == Mode.MANTLE:
            self.do(Intent((0.0, 1.0), self.heading, climb=True))
        elif wall:
            self._on_wall(offset, wall)
        elif mode == Mode.SWIM:
            self._in_water(offset)
        elif hero.motor.grounded:
            self._on_ground(offset)
        else:
            self._in_air(offset)

    def _is_held_by_the_head(self, offset: Vec) -> bool:
        """Whether something has stopped the body that a crouching one would get under."""
        hero, motor = self.hero, self.hero.motor
        if hero.crouched or not self.intents or hypot(*hero.own_velocity[:2]) > _STALLED or hero.mode == Mode.CLIMB:
            return False
        ahead, up = capped(flat(offset), self.feel.body.radius), hero.ground_normal or Z
        start, ahead = along(motor.position, Z, _OFF_THE_GROUND), along(ahead, up, -dot(ahead, up))
        hits = (motor.sweep(start, ahead, shape) for shape in (motor.standing, motor.crouching))
        is_stopped = (hit is not None and hit[1].normal[2] < _LIP_Z for hit in hits)
        return next(is_stopped) and not next(is_stopped)

    def stay(self) -> None:
        """Play one tick of keeping to the place, against belts, wind and the body's own speed."""
        hero = self.hero
        if hero.mode == Mode.CLIMB and (wall := hero.wall_normal):
            across, up = _along_wall(self.offset(), wall)
            push = capped((_CLIMB_CLOSING_RATE * across, _CLIMB_CLOSING_RATE * up, 0.0), 1.0)
            move = (round(push[0], 2), round(push[1], 2)) if hypot(across, up) > _CLIMB_AT_REST else (0.0, 0.0)
            self.do(Intent(move, self.heading, climb=True))
        elif hero.motor.grounded:
            way = flat(self.offset())
            speed = min(self._arrival_speed(length(way), 0.0), _CLOSING_RATE * length(way))
            self.do(self._at_velocity(scale(unit(way), speed) if length(way) > _AT_REST else ZERO))
        elif hero.mode == Mode.SWIM:
            self._in_water(self.offset())
        else:
            self.do(self.intent(ZERO, climb=hero.mode == Mode.MANTLE))

    def grip(self) -> float:
        """How quickly the feet can change the velocity."""
        move, support = self.feel.move, self.hero.support
        braking = move.deceleration + move.friction * move.speed / 2 or move.acceleration
        return max(0.1, min(move.acceleration, braking) * (support.friction if support else 1.0))

    def _arrival_speed(self, distance: float, final: float) -> float:
        return sqrt(final**2 + 2 * _BRAKING_SHARE * self.grip() * distance)

    def _at_velocity(self, wanted: Vec, *, climb: bool = False) -> Intent:
        """The controls for a velocity over the frame that the place is in."""
        hero, move = self.hero, self.feel.move
        if hero.support and hero.support.surface_velocity != ZERO and self.style.technique == WALK:
            wanted = sub(wanted, flat(hero.support.pose_at(self.sim.world.time).rotate(hero.support.surface_velocity)))
        sprint = length(wanted) > move.speed
        top = move.speed * (move.crouch_factor if hero.crouched else move.sprint_factor if sprint else 1.0)
        return self.intent(capped(scale(wanted, 1 / top), 1.0), sprint=sprint, climb=climb)

    def _on_ground(self, offset: Vec) -> None:
        hero, style = self.hero, self.style
        self._held_for, self._coyote_ticks = -1.0, -1
        way, velocity = unit(self._way_ahead(offset)), flat(hero.own_velocity)
        speed = style.pace * self._top_speed
        if self.move.until == ARRIVAL and not self.jumps_left and self.place.kind == FLOOR:
            speed = min(speed, self._arrival_speed(hypot(offset[0], offset[1]), self._corner_speed(way)))
        drift = along(velocity, way, -dot(velocity, way))
        way = unit(along(way, drift, -1 / self.feel.move.speed))
        grabs = self.place.kind == WALL and not self.jumps_left
        if grabs and hypot(offset[0], offset[1]) < _OVERHEAD:  # Keep on into the wall, or it won't be grabbed.
            way = direction(self.heading)
        intent = self._at_velocity(scale(way, speed), climb=grabs and self._may_grab(offset))
        if self.jumps_left and not self.held:
            intent = self._before_the_jump(intent)
        if not self.jumps_left or self.held:
            self.do(intent)
        elif intent.jump or (
            len(self.intents) >= self.jump_tick if self.jump_tick is not None else self._is_in_range()
        ):
            self._jump(intent)
        else:
            self._run_to_edge(intent, offset[2])

    def _before_the_jump(self, intent: Intent) -> Intent:
        """An acrobat changes the controls here, and jumps by holding that button."""
        return intent

    def _in_flight(self, intent: Intent) -> Intent:
        return intent

    def _corner_speed(self, way: Vec) -> float:
        """The speed at which the turn toward the next place keeps close to the corner."""
        if not self.move.onward:
            return 0.0
        bend = 1 - dot(way, unit(flat(sub(self.way_to(self.move.onward), self.offset()))))
        return sqrt(_CORNER_DRIFT * self.grip() / max(bend, 1e-3))

    def _may_grab(self, offset: Vec) -> bool:
        """A route's points may be anywhere on a wall, or past its top."""
        return self.move.until != LANDING or length(offset) < _GRAB_RANGE

    def _run_to_edge(self, intent: Intent, rise: float) -> None:
        """Run on for a tick. If that goes over the edge, decide in which tick of coyote time to jump."""
        sim, most = self.sim, floor(self.feel.jump.coyote_time / self.dt + 1e-6)
        before = (sim.save(), self.shift) if most < 1 and self.jump_tick is None else None
        self.do(intent)
        if self.hero.motor.grounded or self.way_to_take_off(_EDGE_RANGE):
            return
        if before:  # With no coyote time, the tick that went over the edge is the one to jump in.
            sim.restore(before[0])
            self.shift = before[1]
            self.intents.pop()
            self._jump(intent)
        else:
            timing = best_lateness(self.feel, rise) if self.style.late and self._is_plain else None
            useful = timing[0] if timing else 0.0
            lateness = self.style.late * (useful if self._is_plain else self.feel.jump.coyote_time)
            self._coyote_ticks = max(0, min(most, round(lateness / self.dt)) - 1)

    def _jump(self, intent: Intent) -> None:
        self.jumps_left, self.jumped_in = self.jumps_left - 1, len(self.intents)
        self._held_for, self._coyote_ticks = 0.0, -1
        self.do(intent._replace(jump=True))

    def way_to_take_off(self, beyond: float) -> Vec | None:
        """The way to the take-off point, while that is still ahead by more than some metres."""
        if not self.move.via or self.jumped_in is not None:
            return None
        way = flat(self.way_to(self.move.via))
        return way if dot(way, unit(flat(self.offset()))) > beyond else None

    def _way_ahead(self, offset: Vec) -> Vec:
        way = self.way_to_take_off(_ON_COURSE)
        way = way or self._way_round(offset)
        if way is None and self.jumps_left and self.move.via:
            return self.course(unit(flat(self.lead())))
        return way or flat(offset)

    def _way_round(self, offset: Vec) -> Vec | None:
        """The least turn to the style's side that has room. None if there is no need to turn."""
        if not self.style.side:
            return None
        motor, reach = self.hero.motor, min(_ROOM_AHEAD, hypot(offset[0], offset[1]))
        start = along(motor.position, Z, self.feel.body.step_height if motor.grounded else 0.0)
        for turn in _TURNS:
            way = direction(heading_of(offset) + self.style.side * turn)
            if not motor.sweep(start, scale(way, reach), motor.capsule):
                return way if turn else None
        return None

    def seconds_to(self, upward: float, rise: float) -> float | None:
        """The time until the body comes down to the place's height. A wall or a target can also be met from below."""
        seconds = time_to_land(self.flight, upward, rise, self.feel.jump.hang if self._held_for >= 0 else 1.0)
        if seconds is None and upward > 0 and (self.place.kind != FLOOR or not self._is_plain):
            return upward / self.flight.rise_gravity
        return seconds

    def _is_in_range(self) -> bool:
        """Whether it is time to jump: the place is within the style's share of a jump, or a wall is in the way."""
        hero, flight = self.hero, self.flight
        if hero.wall_normal and length(hero.own_velocity) < 1 and self.intents and not self.style.side:
            return True
        lift = self.feel.jump.run_lift * length(hero.own_velocity)
        upward = flight.take_off_speed + lift + max(0.0, hero.velocity[2] - hero.own_velocity[2])
        rise = self.goal(flight.duration)[2] - hero.position[2]
        # The top may be a little lower at its edge, and the round base catches a lip above the feet.
        seconds = self.seconds_to(upward, rise) or (upward / flight.rise_gravity if self.move.via else None)
        if seconds is None:
            return False
        way = flat(sub(self.goal(seconds), hero.position))
        return length(way) <= max(1.0, dot(hero.velocity, unit(way))) * seconds * self.style.jump_at

    def _in_air(self, offset: Vec) -> None:
        hero = self.hero
        # A low bounce can be jumped from. After a higher one, the press would only waste an air jump.
        if self.jumps_left and not (self.intents or self.held) and hero.velocity[2] < self.flight.take_off_speed - 1:
            self._jump(self.intent(unit(flat(offset)), sprint=True))
        elif self.jumps_left and self._coyote_ticks >= 0:
            intent = self.intent(unit(self._way_ahead(offset)), sprint=True)
            if len(self.intents) >= self.jump_tick if self.jump_tick is not None else self._coyote_ticks == 0:
                self._jump(intent)
            else:
                self._coyote_ticks = max(0, self._coyote_ticks - 1)
                self.do(intent)
        else:
            slow = -self.flight.hang_speed if self.feel.jump.hang < 1 else 0.0
            holds = 0 <= self._held_for < self.style.hold and hero.velocity[2] > slow
            holds = holds and not (self.style.coasts and self._could_let_go(offset))
            self._held_for = self._held_for + self.dt if holds else -1.0
            grabs = self.place.kind == WALL and self._may_grab(offset)
            way = self._way_round(offset)
            turn = way and unit(sub(scale(way, self.style.pace * self._top_speed), flat(hero.velocity)))
            wish = turn or self._air_wish(offset)
            intent = self.intent(wish, sprint=True, climb=grabs)._replace(jump=holds)
            self.do(intent if way else self._in_flight(intent))

    def _could_let_go(self, offset: Vec) -> bool:
        velocity = self.hero.velocity
        seconds = time_to_land(self.flight, velocity[2] * sqrt(self.feel.jump.release_height), offset[2]) or 0.0
        return length(flat(velocity)) * seconds >= length(flat(self.lead()))

    def lead(self) -> Vec:
        """From the body to where its place will be by the time that it gets there."""
        offset = self.offset()
        if self._moves:
            speed = max(self.feel.move.speed, dot(self.hero.velocity, unit(flat(offset))))
            for _ in range(2):
                offset = sub(self.goal(min(_LONGEST_LEAD, length(flat(offset)) / speed)), self.hero.position)
        return offset

    def course(self, way: Vec) -> Vec:
        """The direction in which to push so as to go one way, in spite of what a platform or a belt adds."""
        hero = self.hero
        carried = flat(sub(hero.velocity, hero.own_velocity) if hero.motor.grounded else hero.velocity)
        side = capped(along(carried, way, -dot(carried, way)), _MOST_CRAB * self._top_speed)
        if not hero.motor.grounded:  # Turning costs no speed, so all of the drift is taken out.
            return unit(along(way, side, -1 / _DRIFT_SPEED)) if length(side) > _SPEED_TOLERANCE else way
        return unit(sub(scale(way, sqrt(self._top_speed**2 - dot(side, side))), side))

    def _air_wish(self, offset: Vec) -> Vec:
        """The way to push in the air, so that the flight comes down on the place."""
        hero, move, kind = self.hero, self.feel.move, self.place.kind
        seconds = self.seconds_to(hero.velocity[2], offset[2])
        if seconds and self._moves:
            seconds = self.seconds_to(hero.velocity[2], self.goal(seconds)[2] - hero.position[2])
        way = flat(sub(self.goal(seconds or 0.0), hero.position))
        if kind == WALL:  # Lean on the wall, since a body that steers away from one doesn't grab it.
            way = along(way, flat(self.context.pose(self.place.frame).rotate(self.place.normal)), -_LEAN)
            if self._may_grab(offset):
                return unit(way)
        # A ledge above must be leant on, or a body that has lost its speed against it would come down outside.
        if (not seconds and kind != POINT) or (hero.wall_normal and offset[2] > -0.1):
            return unit(way)
        if self.style.coasts:
            return self.course(unit(way)) if dot(way, hero.velocity) > 0 else ZERO
        seconds, distance, ahead = max(seconds or 0.3, 0.05), length(way), unit(way)
        speed = min(max(dot(hero.velocity, ahead), distance / seconds), (distance + self.style.overshoot) / seconds)
        if self.style.early:
            speed = max(speed, min(sqrt(move.air_acceleration * distance), 4 * distance))
        change = sub(scale(ahead, speed), flat(hero.velocity))
        if dot(change, ahead) > 0 and dot(hero.own_velocity, ahead) >= move.speed and not move.air_drag:
            change = along(change, ahead, -dot(change, ahead))  # Pushing ahead adds nothing at this speed.
            return unit(change) if length(change) > _SPEED_TOLERANCE else ahead
        return unit(change) if length(change) > _SPEED_TOLERANCE else ahead if move.air_deceleration else ZERO

    def _on_wall(self, offset: Vec, wall: Vec) -> None:
        across, up = _along_wall(offset, wall)
        if self.jumps_left and self.jumped_in is None:
            sideways = max(-1.0, min(1.0, across / max(0.5, dot(offset, wall))))
            self.do(Intent((round(sideways, 2), 0.0), self.heading, jump=bool(self.intents) or not self.held))
            if "jump" in self.sim.events:
                self.jumps_left, self.jumped_in, self._held_for = 0, len(self.intents), 0.0
            return
        self.jumps_left, behind = 0, dot(offset, wall) < -0.5 * self.feel.climb.radius
        if self.place.kind in (FLOOR, WATER) and offset[2] < 0.3 and not (behind and offset[2] > -0.3):
            self.do(self.intent(ZERO))
            return
        if self.place.kind == FLOOR or (self.place.normal == ZERO and dot(offset, wall) < -0.9 and offset[2] > 0.3):
            up = max(up, abs(across), 0.5)  # The place is on the top: get up there first.
        size = hypot(across, up) or 1.0
        self.do(Intent((round(across / size, 2), round(up / size, 2)), self.heading, climb=True))

    def _in_water(self, offset: Vec) -> None:
        way, rise, kind = flat(offset), offset[2], self.place.kind
        intent = self.intent(
            capped(scale(way, _CLIMB_CLOSING_RATE), 1.0), climb=kind == WALL and self._may_grab(offset)
        )
        rests = kind != WATER and (len(self.intents) + 1) % round(_STROKE / self.dt) == 0
        self._held_for = 0.0
        self.do(intent._replace(jump=rise > _DEPTH_TOLERANCE and not rests, crouch=rise < -_DEPTH_TOLERANCE))

    def is_within(self, tolerance: float) -> bool:
        """Whether the body stands, hangs or floats at the place."""
        hero, offset = self.hero, self.offset()
        if hero.mode == Mode.CLIMB and (wall := hero.wall_normal):
            near = hypot(*_along_wall(offset, wall)) < min(tolerance, 0.4)
            return near and self.place.kind == WALL and abs(dot(offset, wall)) < 0.9
        if self.place.kind == WALL and self.place.normal != ZERO:  # A route's points have no normal.
            return False
        most = self.feel.body.step_height + tolerance
        return self.has_footing and hypot(offset[0], offset[1]) < tolerance and abs(offset[2]) < most


def _along_wall(offset: Vec, wall: Vec) -> tuple[float, float]:
    """How far right and up a climber must go."""
    right = unit(cross(Z, wall))
    return dot(offset, right), dot(offset, cross(wall, right))

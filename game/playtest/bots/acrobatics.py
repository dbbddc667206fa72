"""How a pilot uses the moves that settings switch on. Each is used only once the flight would otherwise fall short."""

from __future__ import annotations

from collections.abc import Callable
from math import acos, degrees

from controller import Event, Intent, Mode
from controller.vec import ZERO, Vec, Z, along, capped, cross, direction, dot, flat, heading_of, length, scale, unit

from ...config.schema import Feel
from ...sim.reach import distance_gained, hand_height, time_to_land, top_speed
from ..context import Context
from .moves import AIR_MOVES, DASH_JUMP, SKID_JUMP, SLIDE_JUMP, WALL_KICKS, Move
from .pilot import Pilot

_SAFE_GRAB = 0.25  # A grab is planned for a top that is this far within the hands' reach.
_LIP_TO_PLACE = 0.5  # A place is roughly this far in from the ledge that is caught.
_KICK_RANGE = 4.5  # A wall that is further off than this isn't steered for.
_KICK_RISE = 0.3  # At a wall, the kick waits until the rise has slowed to this share of the take-off speed.
_WALL_Z, _FACING = 0.35, 0.7  # A wall's normal has less Z than the first, and faces a way by more than the second.
_CLEAR_OF_THE_END = 1.0  # Kicks keep this far from a chimney's back wall, which would be kicked instead.
_CLOSING_TIME = 0.3  # The speed along a wall is what would cover the rest of the way in this many seconds.
_FAST = 1.3  # of the top speed on foot
_LAST_MOMENT = 0.1  # metres over the place
_SKID_SPEED = 0.6  # of move.speed
_DASH_LEAD = 0.7  # A dash to an edge starts this share of its length before that.


def techniques_for(feel: Feel) -> list[str]:
    """Those that the settings allow beyond a plain jump, the simplest first."""
    dashes, jump = feel.dash.distance > 0, feel.jump
    allowed = {
        AIR_MOVES: dashes or jump.air_jumps or feel.climb.ledges or feel.move.air_gain,
        DASH_JUMP: dashes,
        WALL_KICKS: jump.wall_kick,
        SKID_JUMP: feel.skid.deceleration and feel.skid.jump_height > 1,
        SLIDE_JUMP: feel.crouch_slide.start_speed,
    }
    return [name for name, is_on in allowed.items() if is_on]


class Acrobat(Pilot):
    """A pilot that also presses the buttons of its style's technique."""

    _is_plain = False

    def __init__(self, context: Context, move: Move, heading: float, held: bool, watch: Callable[[], object]) -> None:
        super().__init__(context, move, heading, held, watch)
        self._dashed_for = 0.0
        self._forget_flight()

    def _forget_flight(self) -> None:
        self._jumps, self._dashes = self.feel.jump.air_jumps, int(self.feel.dash.distance > 0)
        self._apex = self.hero.position[2]
        self._wall: Vec | None = None
        self._kicked: Vec | None = None

    def _before_the_jump(self, intent: Intent) -> Intent:
        self._forget_flight()
        tricks = {
            DASH_JUMP: self._dash_to_the_edge,
            SKID_JUMP: self._skid_and_jump,
            SLIDE_JUMP: self._slide_downhill,
            WALL_KICKS: self._jump_in_a_chimney,
        }
        return tricks[self.style.technique](intent) if self.style.technique in tricks else intent

    def _in_flight(self, intent: Intent) -> Intent:
        hero, feel, offset = self.hero, self.feel, self.lead()
        way, distance, upward = unit(flat(offset)), length(flat(offset)), hero.velocity[2]
        self._note_flight()
        if hero.mode == Mode.DASH:
            return self._steered(intent, way if distance > 2 * _LIP_TO_PLACE else ZERO)
        if self._flight_left(offset[2]) >= distance:
            return intent

        dashes = self._dashes > 0 and distance > feel.dash.distance / 2
        grab = max(0.0, hand_height(feel) - _SAFE_GRAB)
        wish = way if hero.wall_normal else self._strafed(way) if feel.move.air_gain else self.course(way)
        intent = self._steered(intent, wish)
        # A dash that would be enough is made at the apex, or sooner where it would go too far by then.
        ripe = upward <= 0 or distance < feel.dash.distance + 2 * _LIP_TO_PLACE
        after = top_speed(feel, sprint=True) * (time_to_land(hero.flight, 0.0, offset[2]) or 0.0)
        if dashes and ripe and offset[2] < 0 and feel.dash.distance + after >= distance:
            return self._steered(intent, way)._replace(dash=True)
        catches = grab and self._flight_left(offset[2] - grab) >= distance - 2 * _LIP_TO_PLACE
        if self.style.technique == WALL_KICKS and not catches and (kicking := self._kick(intent, offset)):
            return kicking
        # The flight is longest where all its falls are equally deep.
        knack, fallen = self.style.knack, self._apex - hero.position[2]
        spare = fallen + self._jumps * feel.jump.height - offset[2] + grab * knack
        drop = 2 * knack * spare / (self._jumps + dashes + 1)
        if not self._jumps and dot(hero.velocity, way) > _FAST * top_speed(feel, sprint=True):
            drop = spare - _LAST_MOMENT + upward * self.dt  # A dash would end this speed, so it comes last.
        if upward <= 0 and fallen >= drop:
            if self._jumps > 0:
                return self._jump_again(intent)
            if dashes and offset[2] < grab and not catches:
                return self._steered(intent, way)._replace(dash=True)
        return intent

    def _note_flight(self) -> None:
        """Remember the moves that this flight has used, its highest point, and the last wall that it kicked."""
        hero, events = self.hero, self.sim.events
        if Event.LAND in events or Event.BOUNCE in events:
            self._forget_flight()
        self._jumps -= Event.AIR_JUMP in events
        self._dashes -= Event.DASH in events
        if hero.velocity[2] >= 0 or hero.wrap_shift != ZERO:
            self._apex = hero.position[2]
        if Event.WALL_KICK in events:
            self._kicked, self._wall = self._wall or direction(hero.facing), None

    def _jump_again(self, intent: Intent) -> Intent:
        """A button that is still held is let go for this tick first."""
        self._held_for = -1.0 if self.held else 0.0
        return intent._replace(jump=not self.held)

    def _steered(self, intent: Intent, wish: Vec) -> Intent:
        return intent._replace(move=self.intent(wish).move)

    def _flight_left(self, rise: float) -> float:
        """How far toward its place the body gets before it comes down through a height, or -1 if it stays under it."""
        hero, move = self.hero, self.feel.move
        seconds = time_to_land(hero.flight, hero.velocity[2], rise)
        if seconds is None:
            return -1.0
        speed = dot(hero.velocity, unit(flat(self.offset())))
        return speed * seconds + distance_gained(move, (move.air_speed or move.speed) - speed, seconds)

    def _strafed(self, way: Vec) -> Vec:
        """The push that adds the most speed, on the side that turns the flight toward its place."""
        move, velocity = self.feel.move, flat(self.hero.velocity)
        limit = move.air_speed or move.speed
        ahead = max(0.0, limit - move.air_acceleration * self.dt)
        if length(velocity) <= limit or dot(velocity, way) <= 0:
            return way
        side = 1 if cross(velocity, way)[2] > 0 else -1
        return direction(heading_of(velocity) + side * degrees(acos(ahead / length(velocity))))

    def _kick(self, intent: Intent, offset: Vec) -> Intent | None:
        """Steer for a wall and kick off it. None if there is no wall to use."""
        hero, wall = self.hero, self._wall or self._best_wall()
        self._wall = wall if wall and self._wall_along(scale(wall, -1)) else None
        if not (wall and self._wall):
            return None
        ahead = dot(offset, cross(wall, Z))
        sideways, ahead = scale(cross(wall, Z), 1 if ahead > 0 else -1), abs(ahead)
        if end := self._wall_along(sideways):
            ahead = min(ahead, end[0] - _CLEAR_OF_THE_END)
        push = max(-1.0, min(1.0, (ahead / _CLOSING_TIME - dot(hero.velocity, sideways)) / self.feel.move.speed))
        intent = self._steered(intent, capped(along(scale(wall, -1), sideways, push), 1.0))
        touching = hero.wall_normal and dot(hero.wall_normal, wall) > _FACING
        if touching and hero.velocity[2] < _KICK_RISE * hero.flight.take_off_speed:
            return self._jump_again(intent)
        return intent

    def _wall_along(self, way: Vec) -> tuple[float, Vec] | None:
        """The distance and the normal of a wall that faces the body in this direction."""
        motor = self.hero.motor
        clear_of_the_floor = along(motor.position, Z, 0.05 * motor.grounded)
        hit = motor.sweep(clear_of_the_floor, scale(way, _KICK_RANGE), motor.capsule)
        facing = hit and abs(hit[1].normal[2]) < _WALL_Z and dot(hit[1].normal, way) < -_FACING
        return (hit[0] * _KICK_RANGE, unit(flat(hit[1].normal))) if hit and facing else None

    def _best_wall(self, *, chimney: bool = False) -> Vec | None:
        """The normal of the wall to kick next. One that faces another is best, and the one just kicked is worst."""
        ahead, found = heading_of(self.offset()), []
        for turn in (90, -90, 45, -45, 0, 135, -135, 180):
            if hit := self._wall_along(direction(ahead + turn)):
                distance, normal = hit
                alone = not self._wall_along(normal)
                if not (chimney and alone):
                    found.append((bool(self._kicked and dot(self._kicked, normal) > _FACING), alone, distance, normal))
        return min(found)[-1] if found else None

    def _jump_in_a_chimney(self, intent: Intent) -> Intent:
        """Kicks to a top that is out of a jump's reach start between two walls, where the style says so."""
        feel, offset = self.feel, self.offset()
        high = offset[2] > feel.jump.height + hand_height(feel) and length(flat(offset)) < 2 * _KICK_RANGE
        return intent._replace(jump=bool(high and self.style.jump_at and self._best_wall(chimney=True)))

    def _dash_to_the_edge(self, intent: Intent) -> Intent:
        """Dash once the floor is about to end, and jump out of the dash at the edge, or before it runs out."""
        hero, dash, dt, played = self.hero, self.feel.dash, self.dt, self.intents
        way = unit(flat(self.offset()))
        if hero.mode == Mode.DASH:
            self._dashed_for += dt
            ending = self._dashed_for > dash.duration - 2 * dt
            return intent._replace(jump=ending or not self._has_floor(scale(flat(hero.velocity), 1.5 * dt)))
        self._dashed_for = 0.0
        if self._has_floor(scale(way, _DASH_LEAD * dash.distance)):
            return intent
        return self._steered(intent, way)._replace(dash=not (played and played[-1].dash))

    def _has_floor(self, ahead: Vec) -> bool:
        x, y, z = along(self.hero.position, ahead, 1.0)
        slack = self.feel.body.step_height + 0.3 * length(ahead)
        return self.hero.motor.ground_at(x, y, z + slack, z - slack) is not None

    def _skid_and_jump(self, intent: Intent) -> Intent:
        """Run away from the place, turn back, and jump out of the skid."""
        hero, way = self.hero, unit(flat(self.offset()))
        if hero.mode == Mode.SKID:
            return intent._replace(jump=True)
        fast = -dot(hero.own_velocity, way) >= _SKID_SPEED * self.feel.move.speed
        return self._steered(intent, way if fast else scale(way, -1))

    def _slide_downhill(self, intent: Intent) -> Intent:
        """Crouch wherever a slide would gain speed."""
        hero, slide = self.hero, self.feel.crouch_slide
        speed, grip = length(hero.own_velocity), hero.support.friction if hero.support else 1.0
        pull = slide.gravity * dot(hero.ground_normal or Z, unit(flat(hero.own_velocity)))
        gains = pull > grip * (slide.deceleration + slide.drag * speed)
        quick = speed >= max(slide.start_speed, 0.9 * top_speed(self.feel, sprint=True))
        return intent._replace(crouch=intent.crouch or (quick and gains))

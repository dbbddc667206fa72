"""How a pilot uses the moves that settings switch on. Each is used only once the flight would otherwise fall short."""

from __future__ import annotations

from math import acos, degrees
from typing import TYPE_CHECKING

from controller import Event, Intent, Mode
from controller.vec import ZERO, Vec, Z, along, capped, cross, direction, dot, flat, heading_of, length, scale, unit

from ...sim.reach import distance_gained, hand_height, time_to_land, top_speed

if TYPE_CHECKING:
    from .pilot import Pilot

STRAFE_JUMP, LEDGE_GRAB, AIR_JUMP, DASH, WALL_KICK = "strafe jump", "ledge grab", "air jump", "dash", "wall kick"
IN_ORDER = (STRAFE_JUMP, LEDGE_GRAB, AIR_JUMP, DASH, WALL_KICK)
"""The technique that is named after one of these also uses those before it."""

_SAFE_GRAB = 0.25  # A grab is planned for a top that is this far within the hands' reach.
_LIP_TO_TARGET = 1.0  # A target is roughly this far in from the ledge that is caught.
_KICK_RANGE = 4.5  # A wall that is further off than this isn't steered for.
_KICK_RISE = 0.3  # At a wall, the kick waits until the rise has slowed to this share of the take-off speed.
_WALL_Z = 0.35
_CLEAR_OF_THE_END = 1.0  # Kicks keep this far from a chimney's back wall, which would be kicked instead.
_CLOSING_TIME = 0.3  # The speed along a wall is what would cover the rest of the way in this many seconds.
_FAST = 1.3  # of the top speed on foot
_LAST_MOMENT = 0.1  # metres over the target
_SKID_SPEED = 0.6  # of move.speed


def fly(pilot: Pilot, intent: Intent, last: str) -> Intent:
    """The controls for one tick in the air, with the moves of `IN_ORDER` up to `last`."""
    hero, feel, memory = pilot.hero, pilot.sim.feel, pilot.memory
    known, offset = IN_ORDER[: IN_ORDER.index(last) + 1], pilot.offset()
    way, distance, height = unit(flat(offset)), length(flat(offset)), hero.position[2]
    _note_flight(pilot)
    if hero.mode == Mode.DASH:
        return _steered(pilot, intent, way if distance > _LIP_TO_TARGET else ZERO)
    if _flight_left(pilot, hero.velocity[2], offset[2]) >= distance:
        return intent

    jumps = int(feel.jump.air_jumps - memory[Event.AIR_JUMP]) * (AIR_JUMP in known)
    dashes = DASH in known and feel.dash.distance > 0 and not memory[Event.DASH] and distance > feel.dash.distance / 2
    grab = max(0.0, hand_height(feel) - _SAFE_GRAB) * (LEDGE_GRAB in known)
    intent = _steered(pilot, intent, _strafed(pilot, way) if feel.move.air_gain and not hero.wall_normal else way)
    # A dash that would be enough is made at the apex, or sooner where it would go too far by then.
    ripe = hero.velocity[2] <= 0 or distance < feel.dash.distance + _LIP_TO_TARGET
    after = top_speed(feel, sprint=intent.sprint) * (time_to_land(pilot.flight, 0.0, offset[2]) or 0.0)
    if dashes and ripe and offset[2] < 0 and feel.dash.distance + after >= distance:
        return _steered(pilot, intent, way)._replace(dash=True)
    catches = grab and _flight_left(pilot, hero.velocity[2], offset[2] - grab) >= distance - _LIP_TO_TARGET
    if WALL_KICK in known and not catches and (kicking := _kick(pilot, intent, offset)):
        return kicking
    # The flight is longest where all its falls are equally deep.
    budget = memory["apex"] + jumps * feel.jump.height - (height + offset[2] - grab * pilot.style.knack)
    falls = jumps + dashes + 1
    drop = min(budget / falls, feel.jump.height)
    if not jumps and dot(hero.velocity, way) > _FAST * top_speed(feel, sprint=True):
        drop = budget - _LAST_MOMENT + hero.velocity[2] * pilot.dt  # A dash would end this speed, so it comes last.
    if falls > 1 and hero.velocity[2] <= 0 and memory["apex"] - height >= drop:
        if jumps:
            return pilot.jump_again(intent)
        if offset[2] < grab and not catches:
            return _steered(pilot, intent, way)._replace(dash=True)
    return intent


def _note_flight(pilot: Pilot) -> None:
    """Remember the moves that this flight has used, its highest point, and the last wall that it kicked."""
    hero, memory, events = pilot.hero, pilot.memory, pilot.sim.events
    if Event.LAND in events or Event.BOUNCE in events:
        memory.clear()
    for event in (Event.AIR_JUMP, Event.DASH):
        memory[event] = memory.get(event, 0) + (event in events and not hero.motor.grounded)
    if hero.velocity[2] >= 0 or "apex" not in memory or hero.wrap_shift != ZERO:
        memory["apex"] = hero.position[2]
    if Event.WALL_KICK in events:
        memory["kicked"] = memory.pop("wall", hero.facing)


def _steered(pilot: Pilot, intent: Intent, wish: Vec) -> Intent:
    return intent._replace(move=pilot.intent(wish).move)


def _flight_left(pilot: Pilot, upward: float, rise: float) -> float:
    """How far toward its target the body gets before it comes down through a height. It is -1 if it stays under it."""
    move, seconds = pilot.sim.feel.move, time_to_land(pilot.flight, upward, rise)
    if seconds is None:
        return -1.0
    speed = dot(pilot.hero.velocity, unit(flat(pilot.offset())))
    return speed * seconds + distance_gained(move, (move.air_speed or move.speed) - speed, seconds)


def _strafed(pilot: Pilot, way: Vec) -> Vec:
    """The push that adds the most speed, on the side that turns the flight toward its target."""
    move, velocity = pilot.sim.feel.move, flat(pilot.hero.velocity)
    limit = move.air_speed or move.speed
    ahead = max(0.0, limit - move.air_acceleration * pilot.dt)
    if length(velocity) <= limit or dot(velocity, way) <= 0:
        return way
    side = 1 if cross(velocity, way)[2] > 0 else -1
    return direction(heading_of(velocity) + side * degrees(acos(ahead / length(velocity))))


def _kick(pilot: Pilot, intent: Intent, offset: Vec) -> Intent | None:
    """Steer for a wall and kick off it. None if there is no wall to use."""
    hero, memory, move = pilot.hero, pilot.memory, pilot.sim.feel.move
    wall = direction(memory["wall"]) if "wall" in memory else _best_wall(pilot)
    if wall is None or not _wall_along(pilot, scale(wall, -1)):
        memory.pop("wall", None)
        return None
    memory["wall"], sideways = heading_of(wall), cross(wall, Z)
    ahead = dot(offset, sideways)
    sideways, ahead = scale(sideways, 1 if ahead > 0 else -1), abs(ahead)
    if end := _wall_along(pilot, sideways):
        ahead = min(ahead, end[0] - _CLEAR_OF_THE_END)
    push = max(-1.0, min(1.0, (ahead / _CLOSING_TIME - dot(hero.velocity, sideways)) / move.speed))
    intent = _steered(pilot, intent, capped(along(scale(wall, -1), sideways, push), 1.0))
    touching = hero.wall_normal and dot(hero.wall_normal, wall) > 0.7
    if touching and hero.velocity[2] < _KICK_RISE * pilot.flight.take_off_speed:
        return pilot.jump_again(intent)
    return intent


def _wall_along(pilot: Pilot, way: Vec) -> tuple[float, Vec] | None:
    """The distance and the normal of a wall that faces the body in this direction."""
    motor = pilot.hero.motor
    clear_of_the_floor = along(motor.position, Z, 0.05 * motor.grounded)
    hit = motor.sweep(clear_of_the_floor, scale(way, _KICK_RANGE), motor.capsule)
    facing = hit and abs(hit[1].normal[2]) < _WALL_Z and dot(hit[1].normal, way) < -0.7
    return (hit[0] * _KICK_RANGE, unit(flat(hit[1].normal))) if hit and facing else None


def _best_wall(pilot: Pilot, *, chimney: bool = False) -> Vec | None:
    """The normal of the wall to kick next.

    One that faces another is best, and the one just kicked is the last resort.
    """
    ahead, kicked, found = heading_of(pilot.offset()), pilot.memory.get("kicked"), []
    for turn in (90, -90, 45, -45, 0, 135, -135, 180):
        if hit := _wall_along(pilot, direction(ahead + turn)):
            distance, normal = hit
            alone = not _wall_along(pilot, normal)
            if not (chimney and alone):
                found.append((kicked is not None and dot(direction(kicked), normal) > 0.7, alone, distance, normal))
    return min(found)[-1] if found else None


def jump_in_a_chimney(pilot: Pilot, intent: Intent) -> Intent:
    """Kicks to a top that is out of a jump's reach start between two walls, where the style says so."""
    feel, offset = pilot.sim.feel, pilot.offset()
    high = offset[2] > feel.jump.height + hand_height(feel) and length(flat(offset)) < 2 * _KICK_RANGE
    return intent._replace(jump=True) if high and pilot.style.jump_at and _best_wall(pilot, chimney=True) else intent


def dash_to_the_edge(pilot: Pilot, intent: Intent) -> Intent:
    """Dash once the floor is about to end, and jump out of the dash at the edge, or before it runs out."""
    hero, dash, memory = pilot.hero, pilot.sim.feel.dash, pilot.memory
    way = unit(flat(pilot.offset()))
    if hero.mode == Mode.DASH:
        memory["dashed"] = memory.get("dashed", 0.0) + pilot.dt
        ending = memory["dashed"] > dash.duration - 2 * pilot.dt
        return intent._replace(jump=ending or not _has_floor(pilot, scale(flat(hero.velocity), 1.5 * pilot.dt)))
    memory["dashed"] = 0.0
    if _has_floor(pilot, scale(way, 0.7 * dash.distance)):
        return intent
    return _steered(pilot, intent, way)._replace(dash=not (pilot.intents and pilot.intents[-1].dash))


def _has_floor(pilot: Pilot, ahead: Vec) -> bool:
    x, y, z = along(pilot.hero.position, ahead, 1.0)
    slack = pilot.sim.feel.body.step_height + 0.3 * length(ahead)
    return pilot.hero.motor.ground_at(x, y, z + slack, z - slack) is not None


def skid_and_jump(pilot: Pilot, intent: Intent) -> Intent:
    """Run away from the target, turn back, and jump out of the skid."""
    hero, way = pilot.hero, unit(flat(pilot.offset()))
    if hero.mode == Mode.SKID:
        return intent._replace(jump=True)
    if -dot(hero.own_velocity, way) >= _SKID_SPEED * pilot.sim.feel.move.speed:
        return _steered(pilot, intent, way)
    return _steered(pilot, intent, scale(way, -1))


def slide_downhill(pilot: Pilot, intent: Intent) -> Intent:
    """Crouch wherever a slide would gain speed."""
    hero, feel = pilot.hero, pilot.sim.feel
    slide, speed = feel.crouch_slide, length(hero.own_velocity)
    grip = hero.support.friction if hero.support else 1.0
    pull = slide.gravity * dot(hero.ground_normal or Z, unit(flat(hero.own_velocity)))
    gains = pull > grip * (slide.deceleration + slide.drag * speed)
    quick = speed >= max(slide.start_speed, 0.9 * top_speed(feel, sprint=True))
    return intent._replace(crouch=intent.crouch or (quick and gains))

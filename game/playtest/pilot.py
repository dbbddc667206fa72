"""Steering to one waypoint with a player's controls, by looking at where the body is on every tick."""

from __future__ import annotations

from math import cos, dist, hypot, radians, sin, sqrt
from typing import NamedTuple

from controller import Intent, Mode
from controller.vec import ZERO, Vec, Z, add, along, cross, dot, flat, heading_of, length, scale, sub, turn_toward, unit

from ..level.model import Waypoint
from ..sim.reach import time_to_land
from ..sim.simulation import Simulation

_NEAR = 0.55
_PATIENCE = 2.0  # seconds without getting any closer
_MOST_LAPS = 6
_LOOK_RATE = 200.0
_LOST = ("crush", "burn", "respawn")


class Style(NamedTuple):
    """One way to try a leg."""

    jump_at: float = 0.9  # jump once the target is within this share of a jump's length; at an edge in any case
    pace: float = 1.0  # under 1 is a walk, over 1 a sprint


class Miss(NamedTuple):
    distance: float  # the closest that it got
    how: str
    position: Vec
    intents: list[Intent]
    seconds: float = 0.0  # that the try took


def carried(waypoint: Waypoint, time: float) -> Vec:
    """Where a waypoint is, once its solid has moved it."""
    part = waypoint.on
    return part.pose_at(time).apply(part.pose.unapply(waypoint.to)) if part else waypoint.to


class Pilot:
    """One try at one leg. It plays on the simulation, so the caller restores that afterwards."""

    def __init__(self, sim: Simulation, waypoint: Waypoint, heading: float, style: Style = Style()) -> None:  # noqa: B008
        self.sim, self.waypoint, self.heading, self.style = sim, waypoint, heading, style
        self.intents: list[Intent] = []
        self._flight = sim.hero.flight
        self._jumps = 0
        self._rising = False
        point, here, period = carried(waypoint, sim.world.time), sim.hero.position, sim.level.wrap[2]
        copy = sim.level.nearest_copy(point, here)
        if waypoint.do == "fall" and period and copy[2] > here[2] - 1:
            copy = along(copy, Z, -period)
        self._shift = sub(copy, point)

    def target(self, ahead: float = 0.0) -> Vec:
        return add(carried(self.waypoint, self.sim.world.time + ahead), self._shift)

    def fly(self) -> Miss | None:
        """Play until the waypoint is reached, or it is plain that it won't be."""
        sim, hero = self.sim, self.sim.hero
        best, waited, where = dist(hero.position, self.target()), 0.0, hero.position
        deepest, laps = max(0.0, self.target()[2] - hero.position[2]) + 3, 0
        for _ in range(round(90 / sim.dt)):
            start = hero.position
            self._play_tick()
            offset = sub(self.target(), hero.position)
            if lost := next((event for event in _LOST if event in sim.events), ""):
                how = {"crush": "was crushed on the way to", "burn": "was burnt on the way to"}.get(
                    lost, "fell short of"
                )
                return Miss(best, how, start, self.intents)
            if self._arrived(offset, sub(hero.position, add(start, hero.wrap_shift))):
                return None
            waited += sim.dt * (0.3 if hero.mode is Mode.AIR else 1.0)
            if length(offset) < best - 0.02:
                best, waited, where = length(offset), 0.0, hero.position
            if offset[2] > 1 and self.waypoint.do == "fall" and sim.level.wrap[2] and laps < _MOST_LAPS:
                self._shift, laps = along(self._shift, Z, -sim.level.wrap[2]), laps + 1  # It comes round again.
            elif offset[2] > deepest and hero.mode in (Mode.AIR, Mode.SLIDE):
                return Miss(best, "fell short of", where, self.intents)
            if waited > _PATIENCE:
                break
        return Miss(best, "fell short of" if self._jumps else "got stuck before", where, self.intents)

    def hold(self, seconds: float) -> bool:
        """Stay at the waypoint. Returns False if that is the end of the body."""
        hero = self.sim.hero
        for _ in range(round(seconds / self.sim.dt)):
            away = flat(sub(self.target(), hero.position))
            wish = unit(away) if 0.3 < length(away) < 3 and hero.mode is Mode.GROUND else ZERO
            self._do(self._intent(scale(wish, 0.4))._replace(climb=hero.mode is Mode.CLIMB, crouch=hero.crouched))
            if any(event in self.sim.events for event in _LOST) or hero.mode is Mode.AIR:
                return False
        return True

    def _do(self, intent: Intent) -> None:
        self.sim.step(intent)
        self.intents.append(intent)
        self._shift = add(self._shift, self.sim.hero.wrap_shift)

    def _play_tick(self) -> None:
        sim, hero, do = self.sim, self.sim.hero, self.waypoint.do
        offset = sub(self.target(), hero.position)
        wall = hero.wall_normal if hero.mode is Mode.CLIMB else None
        if wall or hypot(offset[0], offset[1]) > 1:
            goal = heading_of(scale(wall, -1) if wall and do == "climb" else offset)
            self.heading = round(turn_toward(self.heading, goal, _LOOK_RATE * sim.dt), 1)
        may_jump = do in ("jump", "leap") and self._jumps < 3 and not hero.save().jump_held
        if hero.mode is Mode.MANTLE:
            self._do(Intent((0.0, 1.0), self.heading, climb=True))
        elif wall:
            self._on_wall(offset, wall)
        elif hero.mode is Mode.GROUND:
            intent, self._rising = self._intent(self._on_ground(offset)), False
            if may_jump and not self._in_range():
                before, shift = sim.save(), self._shift
                self._do(intent)
                if hero.mode is Mode.GROUND or "pad" in sim.events:
                    return
                sim.restore(before)  # That tick went over the edge, so it is the one to jump in.
                self.intents.pop()
                self._shift = shift
            self._jumps += may_jump
            self._rising = may_jump
            self._do(intent._replace(jump=may_jump))
        else:
            self._rising = self._rising and hero.velocity[2] > 0
            self._do(self._intent(self._in_air(offset))._replace(jump=self._rising))

    def _intent(self, wish: Vec) -> Intent:
        c, s, do = cos(radians(self.heading)), sin(radians(self.heading)), self.waypoint.do
        move = (round(wish[0] * c + wish[1] * s, 2) + 0.0, round(wish[1] * c - wish[0] * s, 2) + 0.0)
        climb = do == "climb" or (do == "leap" and self._jumps > 0)
        return Intent(move, self.heading, False, climb, self.waypoint.sprint or self.style.pace > 1, do == "crouch")

    def _on_ground(self, offset: Vec) -> Vec:
        way, velocity = unit(flat(offset)), flat(self.sim.hero.own_velocity)
        drift = along(velocity, way, -dot(velocity, way))
        return scale(unit(along(way, drift, -1 / self.sim.feel.move.speed)), min(1.0, self.style.pace))

    def _in_range(self) -> bool:
        hero, flight = self.sim.hero, self._flight
        if hero.wall_normal and length(hero.own_velocity) < 1:
            return True
        seconds = time_to_land(flight, flight.take_off_speed, self.target(flight.duration)[2] - hero.position[2])
        if seconds is None:
            return False
        way = flat(sub(self.target(seconds), hero.position))
        return length(way) <= max(1.0, dot(hero.velocity, unit(way))) * seconds * self.style.jump_at

    def _in_air(self, offset: Vec) -> Vec:
        hero = self.sim.hero
        seconds = time_to_land(self._flight, hero.velocity[2], offset[2])
        if seconds and self.waypoint.on:
            seconds = time_to_land(self._flight, hero.velocity[2], self.target(seconds)[2] - hero.position[2])
        if not seconds or self.waypoint.do in ("climb", "leap"):
            return unit(flat(offset))
        way = flat(sub(self.target(seconds), hero.position))
        wanted = scale(way, 1 / max(seconds, 0.05))
        if self.waypoint.do == "fall":  # Get over the target early, since things may be in the way further down.
            stopping = sqrt(self.sim.feel.move.air_acceleration * length(way))
            wanted = scale(unit(way), max(length(wanted), min(stopping, 4 * length(way))))
        change = sub(wanted, flat(hero.velocity))
        return unit(change) if length(change) > 0.3 else ZERO

    def _on_wall(self, offset: Vec, wall: Vec) -> None:
        right = unit(cross(Z, wall))
        across, up = dot(offset, right), dot(offset, cross(wall, right))
        if self.waypoint.do in ("jump", "leap") and not self._jumps:
            self._rising = True
            sideways = max(-1.0, min(1.0, across / max(0.5, dot(offset, wall))))
            self._do(Intent((round(sideways, 2), 0.0), self.heading, jump=True, climb=True))
            self._jumps += "jump" in self.sim.events
        elif self.waypoint.do in ("climb", "leap"):
            if dot(offset, wall) < -0.9 and offset[2] > 0.3:  # The target is on the top: get up there first.
                up = max(up, abs(across), 0.5)
            size = hypot(across, up) or 1.0
            self._do(Intent((round(across / size, 2), round(up / size, 2)), self.heading, climb=True))
        else:
            self._do(self._intent(ZERO))

    def _arrived(self, offset: Vec, moved: Vec) -> bool:
        hero = self.sim.hero
        if self.waypoint.air:
            back = max(0.0, min(1.0, -dot(offset, moved) / (dot(moved, moved) or 1.0)))
            return length(along(offset, moved, back)) < 0.75
        if hero.mode is Mode.CLIMB and (wall := hero.wall_normal):
            depth = dot(offset, wall)
            return (
                self.waypoint.do in ("climb", "leap") and abs(depth) < 0.9 and length(along(offset, wall, -depth)) < 0.4
            )
        return hero.mode is Mode.GROUND and hypot(offset[0], offset[1]) < _NEAR and abs(offset[2]) < 0.9

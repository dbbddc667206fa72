"""The one runner: it plays any move from any node, and says how that ended."""

from __future__ import annotations

import marshal
from collections.abc import Callable, Iterator, Sequence
from math import hypot, inf
from typing import NamedTuple

import numpy as np

from controller import Event, Intent, Mode
from controller.vec import ZERO, Vec, Z, add, along, dot, flat, length, sub, vec

from ...sim.outlook import LONGEST_WAIT, Fact
from ...sim.simulation import Snapshot
from ..context import Context
from ..survey.patches import FLOOR, POINT, WALL
from ..targets import CHECKPOINT, GOAL, volume_of
from .acrobatics import Acrobat
from .moves import ARRIVAL, JUMP, LANDING, PASSING, SKID_JUMP, WALK, Move, Place
from .pilot import Pilot
from .timing import seconds_to_wait

ARRIVED, STOPPED, LAUNCHED, DIED, LOST, LEFT = "arrived", "stopped", "launched", "died", "lost", "left"
"""How a move can end. STOPPED is a footing anywhere but at its place, LOST is a fall that was not followed down, and
LEFT is through a gate."""

_PATIENCE = 0.35  # seconds with a footing, without getting any closer
_HEADWAY = 0.02  # metres that count as closer
_LONGEST = {LANDING: 30.0, ARRIVAL: 90.0, PASSING: 30.0}  # seconds, in jumps' durations if those are longer
_LONGEST_FALL = 9.0  # In a level that repeats downward, a fall is given up after this.
_BUMP = 0.25  # A shorter time in the air than this, with no jump, is no flight.
_NEAR, _PASSED = 0.45, 0.75  # how near to its place a body has arrived, and has passed through
_RIGHT_THERE = 0.15  # A target that shows no sudden effect has been touched once the body is this near to its place.
_DOOR_RANGE, _SLOWEST_DOOR = 1.0, 12.0  # A body waits for a solid this near, if that comes to rest in these seconds.
_AT_REST, _SETTLED = 1.0, 0.1  # m/s, and seconds without getting any closer
_HOPELESS = 2.0  # A body that is this far under its place, and has no jumps left, won't get back to it.
_KICK, _MIN_LAUNCH = 3.0, 3.0  # m/s. A launch adds the first in one tick, and leaves the second.
_MOST_LAUNCHES = 3  # A walk that is thrown up more often than this is bouncing on the spot.
_LIFTED = 3  # ticks in a row for which a wind has speeded up the rise
_TELEPORT = 0.5  # metres further than the velocity explains
_OWN_EVENTS = frozenset((Event.JUMP, Event.DASH, Event.MANTLE, Event.RELEASE, Event.BONK))
_DEATHS = frozenset((Event.CRUSH, "burn", "respawn"))
_RECORDED_STRETCH = 0.4  # seconds between the nodes along a recording
_STEP_TIME = 0.1  # between the footprints


class Moment(NamedTuple):
    """The game at the end of a move, and what the search may want to know of it."""

    snapshot: Snapshot
    heading: float
    held: bool  # jump
    position: Vec
    velocity: Vec
    place: Place | None  # None in the air
    facts: dict[Fact, float]
    gate: int = -1


class Outcome(NamedTuple):
    end: str
    moment: Moment
    packed: bytes  # the intents
    ticks: int
    miss: float  # the closest that it came to its place
    closest: Vec
    blocker: int  # the number of a part that stopped or killed the body, or -1
    touched: bool  # its target
    exit: Vec | None  # where it left the bounds
    footprints: list[Place]


def packed(intents: Sequence[Intent]) -> bytes:
    """Most intents are never looked at again, and as bytes they take far less memory."""
    return marshal.dumps([tuple(intent) for intent in intents])


def unpacked(data: bytes) -> list[Intent]:
    return list(map(Intent._make, marshal.loads(data)))


def moment_of(context: Context, heading: float, held: bool = False) -> Moment:
    """The simulation's present."""
    sim, pilot = context.sim, Pilot(context, Move(None), heading, held, lambda: None)
    place = pilot.here() if pilot.has_footing and not sim.progress.dying else None
    return Moment(sim.save(), heading, held, sim.hero.position, sim.hero.velocity, place, sim.facts(), sim.gate)


def play_moves(context: Context, job: tuple[Moment, Sequence[Move]]) -> list[Outcome]:
    """Play some moves in turn, for as long as each leaves the body fit for the next."""
    (moment, moves), outcomes = job, []
    for move in moves:
        outcome = Runner(context, moment, move).play()
        outcomes.append(outcome)
        moment = outcome.moment
        if outcome.end in (DIED, LOST, LEFT) or (outcome.end != ARRIVED and move.until == ARRIVAL):
            break
    return outcomes


def play_recording(context: Context, moment: Moment, intents: Sequence[Intent]) -> list[Outcome]:
    """Play intents that are already known, in stretches that each end with a footing."""
    outcomes, left = [], iter(intents)
    while (outcome := Runner(context, moment, Move(None)).follow(left)).ticks:
        outcomes.append(outcome)
        moment = outcome.moment
    return outcomes


class Runner:
    def __init__(self, context: Context, moment: Moment, move: Move) -> None:
        context.sim.restore(moment.snapshot)
        self._context, self._sim, self._hero = context, context.sim, context.sim.hero
        self._move, self._start = move, moment
        kind = Pilot if move.style.technique in (WALK, JUMP) else Acrobat
        self.pilot = kind(context, move, moment.heading, moment.held, self.watch)
        self.observe: Callable[[], object] | None = None
        """It is called after each tick."""
        self._miss, self._closest, self._blocker = inf, moment.position, -1
        self._touched, self._exit = False, None if context.is_in_bounds(moment.position) else moment.position
        self._was_inside, self._footprints = self._exit is None, list[Place]()
        self._position, self._velocity, self._moved = moment.position, moment.velocity, ZERO
        self._flown, self._idle, self._nearest = 0.0 if moment.place else _BUMP, 0.0, inf
        self._lifted, self._launched, self._teleported, self._may_wait = 0, False, False, True
        self._launches = 0
        self._stride, self._bounded = max(1, round(_STEP_TIME / context.sim.dt)), bool(context.level.play_area.parts)

    def play(self) -> Outcome:
        pilot, move = self.pilot, self._move
        if move.respawn:
            pilot.do(Intent(heading=pilot.heading), respawn=True)
        end = LAUNCHED if move.respawn else self._wait() or self._go()
        if end in (ARRIVED, STOPPED):
            end = self._be_picked_up() or end
        is_followed = end == DIED and (move.to_the_end or self._touched)
        for _ in range(round(_LONGEST[LANDING] / pilot.dt) if is_followed else 0):
            if "respawn" in self._sim.events:
                break
            pilot.do(Intent(heading=pilot.heading))
        return self._outcome(end)

    def follow(self, intents: Iterator[Intent]) -> Outcome:
        """Play up to the next landing or event, or for a while."""
        pilot, sim = self.pilot, self._sim
        for intent in intents:
            pilot.heading = intent.heading
            pilot.play(intent)
            is_due = self._flown > _BUMP or sim.events or len(pilot.intents) * pilot.dt > _RECORDED_STRETCH
            if "respawn" in sim.events or sim.gate >= 0 or (is_due and pilot.has_footing and not sim.progress.dying):
                break
        return self._outcome(ARRIVED)

    def _outcome(self, end: str) -> Outcome:
        pilot = self.pilot
        moment, exit = moment_of(self._context, pilot.heading, pilot.held), self._exit if self._was_inside else None
        played = end, moment, packed(pilot.intents), len(pilot.intents)
        return Outcome(*played, self._miss, self._closest, self._blocker, self._touched, exit, self._footprints)

    def watch(self) -> None:
        """Take note of the tick that has just been played."""
        hero, pilot, events = self._hero, self.pilot, self._sim.events
        position, velocity, before = hero.position, hero.velocity, self._velocity
        self._moved = sub(position, add(self._position, hero.wrap_shift))
        self._position, self._velocity = position, velocity
        if pilot.has_footing:
            self._lifted, self._launched = 0, False
            if len(pilot.intents) % self._stride == 0:
                self._footprints.append(pilot.here())
        else:
            self._flown += pilot.dt
            by_itself = _OWN_EVENTS.isdisjoint(events) and hero.mode in (Mode.AIR, Mode.SLIDE)
            gain = max(velocity[2] - max(before[2], _MIN_LAUNCH - _KICK), length(velocity) - length(before))
            rising = by_itself and velocity[2] > max(0.0, before[2])
            topped = self._lifted >= _LIFTED and not rising and self._move.target >= 0
            self._launched, self._lifted = (by_itself and gain > _KICK) or topped, self._lifted + 1 if rising else 0
        furthest = _TELEPORT + max(length(before), length(velocity)) * pilot.dt if events else inf
        self._teleported = length(self._moved) > furthest
        if self._bounded and self._exit is None and not self._context.is_in_bounds(position):
            self._exit = position
        if self.observe:
            self.observe()

    def _wait(self) -> str | None:
        pilot, move, seconds = self.pilot, self._move, self._move.style.delay
        if move.style.moment is not None and move.via and move.onward:
            lead = (length(flat(pilot.way_to(move.via))) + _NEAR) / self._context.plain.speed
            lead += self._context.plain.speed / pilot.grip() / 2
            seconds += seconds_to_wait(self._context, move.via, move.onward, lead, move.style.moment)
        if seconds < pilot.dt / 2 or not pilot.has_footing:
            return None
        pilot.aim(pilot.here())
        for tick in range(round(seconds / pilot.dt)):
            pilot.stay()
            if end := self._sudden_end():
                return end
            if self._flown > _BUMP or (move.lapses and tick == self._stride and self._keeps_a_timer_going()):
                break
        pilot.aim(move.to or pilot.here(), move.offset)
        return None

    def _keeps_a_timer_going(self) -> bool:
        before, now = (min(facts.values(), default=inf) for facts in (self._start.facts, self._sim.facts()))
        return now > before - _STEP_TIME / 2

    def _go(self) -> str:
        pilot, move, hero = self.pilot, self._move, self._hero
        slowness = max(1.0, pilot.flight.duration)
        # Turning back takes a while on ice, and so does a skid.
        patience = _PATIENCE + 2 * (1 + length(hero.own_velocity)) / pilot.grip()
        patience += move.style.technique == SKID_JUMP or bool(move.style.side)
        for _ in range(round(slowness * _LONGEST[move.until] / pilot.dt)):
            if move.to:
                pilot.tick()
            elif pilot.has_footing:
                return ARRIVED
            else:
                pilot.stay()
            if end := self._sudden_end() or (move.to and self._usual_end(patience)):
                return end
            if self._sim.level.wrap[2] and self._flown > slowness * _LONGEST_FALL and move.until != ARRIVAL:
                break
        return STOPPED if pilot.has_footing else LOST

    def _be_picked_up(self) -> str | None:
        """A floor that comes and goes may lie under the one that the body has got to, as a lift does at its foot."""
        pilot, frame, (x, y, z) = self.pilot, self._context.frames[self.pilot.place.frame], self.pilot.offset()
        if frame.motion and not frame.motion.switched and self._move.until == LANDING and pilot.place.kind == FLOOR:
            is_under = hypot(x, y) < _DOOR_RANGE and z < _HEADWAY and self._position[2] < frame.bounds[1][2] - _HEADWAY
            for tick in range(round(min(LONGEST_WAIT, frame.motion.cycle) / pilot.dt) * is_under):
                if pilot.here().frame == pilot.place.frame:
                    return ARRIVED if tick else None
                pilot.stay()
                if end := self._sudden_end():
                    return end
        return None

    def _sudden_end(self) -> str | None:
        sim, move = self._sim, self._move
        if not _DEATHS.isdisjoint(sim.events) or self._hero.position[2] < self._context.void:
            self._note_blocker(deadly=True)
            return DIED
        if sim.gate >= 0:
            self._touched = True
            return LEFT
        if move.target >= 0 and not self._touched and self._touches_target():
            self._touched, self._miss = True, 0.0
            if self._context.targets[move.target].kind == GOAL:
                return ARRIVED
            if move.via and not (self._launched or self._teleported) and self.pilot.way_to(move.via)[2] < _NEAR:
                self.pilot.aim(move.via)
        if self._teleported and move.until != LANDING:
            return ARRIVED if self._miss < _HOPELESS else STOPPED
        self._launches += self._launched
        is_due = move.until == LANDING or self._launches > _MOST_LAUNCHES
        return LAUNCHED if (self._launched or self._teleported) and is_due else None

    def _touches_target(self) -> bool:
        sim, target = self._sim, self._context.targets[self._move.target]
        if target.kind == CHECKPOINT:  # One that was visited before can be reached again.
            return sim.progress.checkpoint == target.number
        if target.kind:
            return target.is_touched(sim.progress, sim.gate)
        one = target.influence
        assert one
        if self._miss < _RIGHT_THERE and (self.pilot.has_footing if one.sets else not (one.upward or one.leads_to)):
            return True
        has_set = bool(sim.events) and sim.facts().keys() != self._start.facts.keys()
        if not (self._launched or self._teleported or has_set):
            return False
        before = np.array(sub(self._position, self._moved))  # A teleporter has already taken the body away.
        if (frame := self._context.frame_of.get(target.source)) is not None:
            before = np.array(self._context.pose(frame).unapply(vec(before.tolist())))
        return bool(volume_of(target.source).distances(before) < self._hero.height + _NEAR)

    def _usual_end(self, patience: float) -> str | None:
        pilot, hero, move = self.pilot, self._hero, self._move
        offset = pilot.offset()
        distance = length(offset)
        if distance < self._miss and not self._touched:
            self._miss, self._closest = distance, hero.position
        if (hero.wall_normal and hero.mode != Mode.CLIMB and self._blocker < 0) or Event.BUMP in self._sim.events:
            self._note_blocker()
        if move.until == PASSING:
            back = max(0.0, min(1.0, -dot(offset, self._moved) / (dot(self._moved, self._moved) or 1.0)))
            if length(along(offset, self._moved, back)) < _PASSED:
                return ARRIVED
        if not pilot.has_footing:
            return self._end_of_a_fall(offset[2])
        flew, self._flown = self._flown >= _BUMP or (self._flown > 0 and pilot.jumped_in is not None), 0.0
        if self._touched or self._has_arrived(distance):
            return ARRIVED
        if move.until == LANDING:
            start, kind = self._start.place, pilot.here().kind
            if (flew and not pilot.way_to_take_off(_HOPELESS)) or (start and start.kind != kind == pilot.place.kind):
                return ARRIVED if distance < _HOPELESS and pilot.place.kind != POINT else STOPPED
        elif flew and offset[2] > _HOPELESS and pilot.place.kind != WALL and not pilot.jumps_left:
            patience = 0.0 if hero.position[2] < self._start.position[2] - _HOPELESS else patience
        distance += length(pilot.way_to_take_off(_NEAR) or ZERO)
        self._idle += pilot.dt
        if distance < self._nearest - _HEADWAY:
            self._nearest, self._idle = distance, 0.0
        if self._idle <= patience * (2 if pilot.place.kind == WALL else 1):
            return None
        self._idle = patience - self._seconds_to_a_change()
        return STOPPED if self._idle == patience else None

    def _seconds_to_a_change(self) -> float:
        """Until a solid that is under way beside the body comes to rest. It is waited for only once."""
        context, at = self._context, self._hero.position
        near = context.frames_near(at, along(at, Z, self._hero.height), _DOOR_RANGE) if self._may_wait else []
        moving = [n for n in near if n != self.pilot.place.frame]
        keys, self._may_wait = {part.key for n in moving for part in context.frames[n].parts}, False
        seconds = min((left for fact, left in self._sim.facts().items() if fact.subject in keys), default=0.0)
        return seconds if seconds < _SLOWEST_DOOR else 0.0

    def _has_arrived(self, distance: float) -> bool:
        pilot, move, kind = self.pilot, self._move, self.pilot.place.kind
        if distance > _HOPELESS or move.until == PASSING or kind == POINT or not pilot.is_within(_NEAR):
            return False
        if move.until == LANDING and self._idle < _SETTLED:  # The next region may begin only just before its place.
            return pilot.here().kind == kind and (kind != FLOOR or pilot.is_within(_RIGHT_THERE))
        is_at_rest = length(self._hero.own_velocity) < _AT_REST or self._idle >= _SETTLED
        return move.until == LANDING or move.onward is not None or is_at_rest

    def _end_of_a_fall(self, depth: float) -> str | None:
        """`depth` is how far the body is under its place."""
        pilot, hero, period = self.pilot, self._hero, self._sim.level.wrap[2]
        if self._touched and not period:  # What it has done must be kept, wherever that ends.
            return None
        if hero.velocity[2] > 0 or depth < _HOPELESS + self._context.utmost.extra_height + self._context.utmost.grab:
            return None
        if period and (self._move.to_the_end or self._move.offset[2] < 0):
            pilot.shift = along(pilot.shift, Z, -period)  # It comes round again.
            return LOST if self._flown > _LONGEST[LANDING] else None
        lowest = self._start.position[2] + (period if period else -_HOPELESS)
        return LOST if hero.position[2] < lowest and not self._move.to_the_end else None

    def _note_blocker(self, *, deadly: bool = False) -> None:
        context, hero = self._context, self._hero
        parts = [hit.solid.owner for hit in hero.contacts if hit.solid is not hero.support or deadly]
        zones, at = (one.source for one in context.influences if deadly and one.kills), np.array(hero.position)
        parts = [zone for zone in zones if volume_of(zone).distances(at) < hero.height] or parts
        self._blocker = next((context.number_of[part] for part in parts if part in context.number_of), self._blocker)

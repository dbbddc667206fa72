"""The flood: every flight from every support that has been reached, until no new support is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import hypot, sqrt

import numpy as np

from controller.vec import Vec

from ...config.schema import Feel
from ...sim.reach import top_speed
from ..envelope import Envelope
from ..survey.arrays import Array, best_of, norms, raised, spans
from .lattice import Lattice
from .supports import Supports

_LATE_TICKS = 2  # that a press or a take-off may gain from falling between ticks
_FASTER, _HASTE = 0.03, 3.0  # It starts again for a speed this share higher, and this much more so each time.
_HIGHER = 0.05  # and from a support that gives this many m/s more upward
_LEAST_LOSS = 1e-4  # of the height, in a bounce
_LEAST_WORK = 150  # A step takes at least as long as this many flights add to it.
_X, _Y, _STEPS, _FREE, _TOP, _CAP = range(6)
"""The columns of a flight: its offset from the take-off, the lines that it has passed, the distance for which it need
not fall, its apex, and the highest that it can get after the low ways that it has been through."""


def generous(feel: Feel) -> Envelope:
    """An envelope that no flight from plain, level floor gets out of."""
    usual, move, dash = Envelope.of(feel), feel.move, feel.dash
    run = top_speed(feel, sprint=True) * max(1.0, feel.slope.uphill_speed, feel.slope.downhill_speed) + feel.jump.boost
    dashing = max(dash.jump_speed, dash.exit_speed) * dash.distance / dash.duration
    skidding = feel.skid.jump_speed * move.speed * bool(feel.skid.deceleration)
    speed = hypot(
        max(run, dashing, skidding, move.air_speed, feel.climb.jump_speed, feel.swim.speed), feel.jump.wall_kick
    )
    return usual._replace(
        speed=move.max_speed if move.air_gain else min(speed, move.max_speed),
        extra_time=usual.extra_time + feel.jump.coyote_time / 2 + _LATE_TICKS / feel.simulation.tick_rate,
        burst=usual.burst + dash.distance * bool(feel.jump.coyote_time) * 0.7,  # A dash off an edge can be jumped from.
        grab=max(usual.grab, feel.body.radius, feel.body.step_height),
    )


class Flood:
    def __init__(self, lattice: Lattice, supports: Supports, feel: Feel, work: Callable[[int], bool]) -> None:
        """`work` is told of each lot of flights that is taken a step further, and returns False to stop it."""
        self._lattice, self._supports, self._feel, self._work = lattice, supports, feel, work
        self._envelope = generous(feel)
        self._first = np.searchsorted(supports.span, np.arange(len(lattice.line) + 1))
        self.height = np.full(len(lattice.line), -np.inf)
        """The highest that the feet may get in each span."""
        self.used = np.zeros(len(supports.span), bool)
        self._spent = np.full(len(lattice.line), np.inf)  # by the flight that got that high
        self._speed, self._peak, self._least_speed = self._envelope.speed, -np.inf, self._envelope.speed
        self._first_upward = 0.0
        self._starts: list[tuple[Array, Array]] = []

    def start(self, position: Vec, velocity: Vec, *, can_jump: bool) -> bool:
        """Add a body. Returns False if it is outside the lattice."""
        envelope = self._envelope
        span = self._lattice.span_of(raised(np.array([position]), self._feel.climb.center_height / 2))
        self._least_speed = max(self._least_speed, hypot(*velocity[:2]))
        upward = max(0.0, velocity[2]) + envelope.upward * can_jump
        self._first_upward = max(self._first_upward, upward)
        offset = self._lattice.where(span) - position[:2]
        self._starts.append((span, np.array([[*offset[0], 0, 0, position[2], upward]])))
        return bool(span[0] >= 0)

    def spread(self, is_enough: Callable[[], bool]) -> None:
        """Go on until nothing new is reached, or `is_enough` says so."""
        supports, most, starts, margin = self._supports, self._feel.move.max_speed, self._starts, _FASTER
        launched = np.full(len(supports.span), -np.inf)  # the upward speed of the last flight from each
        while True:
            used = np.flatnonzero(self.used)
            speed, upward = self._speeds(used)
            if speed > self._speed:
                self._speed, starts = max(speed, min(most, speed * (1 + margin))), self._starts
                launched[:], self._spent[:], margin = -np.inf, np.inf, margin * _HASTE
                continue
            new = (upward > launched[used] + _HIGHER) & (supports.top[used] > -np.inf)
            rows = used[new]
            if not len(rows) and not starts:
                return
            launched[rows] = upward[new]
            columns = [supports.offset[rows], 0 * rows, supports.radius[rows], supports.top[rows], upward[new]]
            lots = zip((supports.span[rows], np.column_stack(columns)), *starts, strict=True)
            span, flights = map(np.concatenate, lots)
            self._fly(span, self._taking_off(flights))
            starts = []
            if is_enough():
                return

    def _speeds(self, rows: Array) -> tuple[float, Array]:
        """The most that some supports give: the horizontal speed, and the upward speed from each."""
        supports, envelope, feel, falls = self._supports, self._envelope, self._feel, self._fastest_falls(rows)
        adds, bounce = supports.adds[rows] > 0, supports.bounce[rows]
        adders = rows[adds][np.unique(supports.thing[rows[adds]], return_index=True)[1]]
        gains = supports.speed[rows[~adds]].max(initial=0) + (falls * supports.deflects[rows]).max(initial=0)
        speed = envelope.speed + gains + hypot(*supports.speed[adders])
        jump = envelope.upward + feel.jump.run_lift * (self._speed - envelope.speed)
        run = max(self._speed, feel.dash.distance / feel.dash.duration)
        # A bounce that is slower than a jump can be jumped from, for as long as coyote time lasts.
        late = np.sqrt(jump**2 + 2 * envelope.rise_gravity * jump * feel.jump.coyote_time * (bounce > 0))
        # A bounce rises under the gravity of a fall, and a floor that rises hits the body that much harder.
        ratio = envelope.rise_gravity / envelope.fall_gravity
        rebound = (falls + supports.upward[rows]) * bounce * max(ratio, sqrt(ratio))
        upward = np.max([run * supports.slope[rows] + jump / 2, late, rebound], 0) + supports.upward[rows]
        upward[adds] = hypot(upward[~adds].max(initial=max(jump, self._first_upward)), *supports.upward[adders])
        return max(self._least_speed, min(feel.move.max_speed, speed)), upward

    def _fastest_falls(self, rows: Array) -> Array:
        """Onto some supports: from the highest peak so far, or from the one that bouncing on the spot builds up to."""
        supports, envelope = self._supports, self._envelope
        floor, bounce, gravity = supports.low[rows] + envelope.grab, supports.bounce[rows], envelope.fall_gravity
        push = supports.upward[rows] * (bounce + sqrt(gravity / envelope.rise_gravity))
        gained = 2 * gravity * np.maximum(0, supports.top[rows] - floor + envelope.extra_height)
        # The steady speed v has v² = (bounce * v + push)² + gained.
        loss = np.maximum(1 - bounce**2, _LEAST_LOSS)
        steady = (bounce * push + np.sqrt(push**2 + loss * gained)) / loss * (bounce > 0)
        from_the_peak = np.sqrt(2 * gravity * np.maximum(0, self._peak - floor))
        return np.asarray(np.minimum(np.maximum(steady, from_the_peak), envelope.terminal_speed))

    def _taking_off(self, flights: Array) -> Array:
        """Their last three columns come as the radius of the take-off, its height, and the upward speed."""
        envelope, upward = self._envelope, flights[:, _CAP].copy()
        flights[:, _FREE] += self._speed * envelope.rising_time(upward) + envelope.burst
        flights[:, _TOP] += np.maximum(envelope.apex(upward), self._feel.body.step_height)
        flights[:, _CAP] = np.inf
        self._peak = max(self._peak, flights[:, _TOP].max())
        self._most_rise = float(envelope.apex(upward.max()))
        return flights

    def _fallen(self, flights: Array, distance: Array) -> Array:
        """How high flights are, a distance from their take-offs."""
        drop = self._envelope.drop((distance - flights[:, _FREE]) / self._speed)
        return np.asarray(np.minimum(flights[:, _CAP], flights[:, _TOP] - drop))

    def _fly(self, span: Array, flights: Array) -> None:
        """Take the flights outward together, the least spent first, so that the best comes first to each span."""
        lattice, supports, size, grab = self._lattice, self._supports, self._lattice.spacing, self._envelope.grab
        best = np.full(len(lattice.line), -np.inf)
        while len(span) and self._work(len(span) // 8 + _LEAST_WORK):
            # A way round a wall is longer than the straight line, and no shorter than this.
            detour = (flights[:, _STEPS] - 3) * size / sqrt(2)
            distance = np.maximum(norms(flights[:, :2]), detour)
            spent = distance - flights[:, _FREE]
            is_due = spent <= spent.min() + size
            self._work(int(is_due.sum()))
            due, later = np.flatnonzero(is_due), (span[~is_due], flights[~is_due])
            height = self._fallen(flights[due], distance[due] - 1.5 * size)
            chosen = best_of(span[due], height - 1e-4 * spent[due])
            due, height = due[chosen], height[chosen]
            at = span[due]
            is_higher = height > self.height[at]
            fresh = (height > best[at] + 1e-3) & (is_higher | (spent[due] < self._spent[at] - size / 4))
            self.height[at[is_higher]], self._spent[at[is_higher]] = height[is_higher], spent[due[is_higher]]
            due, at, height = due[fresh], at[fresh], height[fresh]
            best[at], flights = height, flights[due]

            owner, row = spans(self._first[at], self._first[at + 1] - self._first[at])
            owner, row = owner[~self.used[row]], row[~self.used[row]]
            apart = np.maximum(norms(flights[owner, :2] - supports.offset[row]), detour[due[owner]] - size)
            apart -= np.maximum(supports.radius[row], size * ~supports.offset[row].any(1))
            self.used[row[self._fallen(flights[owner], apart) >= supports.low[row]]] = True

            owner, way = lattice.ways_from(at)
            passes = height[owner] + grab >= np.maximum(lattice.way_bottom[way], lattice.floor)
            passes &= best[lattice.way_end[way]] < height[owner]
            way, onward = way[passes], flights[owner[passes]]
            onward[:, :2] += lattice.way_step[way]
            onward[:, _STEPS] += 1
            onward[:, _CAP] = np.minimum(onward[:, _CAP], lattice.way_top[way] + self._most_rise)
            span, flights = np.concatenate([later[0], lattice.way_end[way]]), np.concatenate([later[1], onward])

    def covers(self, points: Sequence[Vec] | Array) -> Array:
        """Whether the feet may get to each point."""
        points = np.array(points, float).reshape(-1, 3)
        span = self._lattice.span_of(raised(points, self._feel.climb.center_height / 2))
        return np.asarray((span >= 0) & (self.height[span] + self._envelope.grab >= points[:, 2]))

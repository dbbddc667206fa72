"""What the settings let a player do, worked out from the flight that they give."""

from __future__ import annotations

from math import cos, radians, sin, sqrt

from controller import Flight

from ..config.schema import Feel

_TAP = 0.06  # seconds for which a quick tap holds the key


def fall_time(flight: Flight, drop: float, speed: float = 0.0) -> float:
    """Seconds to fall this far, from a downward speed."""
    gravity, terminal = flight.fall_gravity, flight.terminal_speed
    speed = min(speed, terminal)
    gaining = min(drop, (terminal**2 - speed**2) / (2 * gravity))
    return (sqrt(speed**2 + 2 * gravity * gaining) - speed) / gravity + (drop - gaining) / terminal


def time_to_land(flight: Flight, upward: float, rise: float) -> float | None:
    """Seconds until a body comes down through a height, or None if it never gets that high."""
    rising = max(0.0, upward) / flight.rise_gravity
    drop = rising * upward / 2 - rise
    return rising + fall_time(flight, drop, max(0.0, -upward)) if drop >= 0 else None


def jump_arc(feel: Feel, *, tap: bool, points: int = 28) -> list[tuple[float, float]]:
    """Times and heights over level ground."""
    flight = Flight.of(feel)
    cut = min(_TAP, flight.take_off_speed / flight.rise_gravity) if tap else 0.0
    base, speed = flight.advance(flight.take_off_speed, cut)
    speed *= sqrt(feel.jump.release_height) if tap else 1.0
    total = cut + (time_to_land(flight, speed, -base) or 0.0)
    times = [total * i / points for i in range(points + 1)]
    return [
        (t, flight.advance(flight.take_off_speed, t)[0] if t < cut else base + flight.advance(speed, t - cut)[0])
        for t in times
    ]


def lip_height(feel: Feel) -> float:
    """The round base catches a lip that is this far above the feet."""
    return feel.body.radius * (1 - cos(radians(feel.slope.limit)))


def highest_ledge(feel: Feel) -> float:
    return max(feel.body.step_height, feel.jump.height + lip_height(feel))


def top_speed(feel: Feel, *, sprint: bool) -> float:
    return min(feel.move.max_speed, feel.move.speed * (feel.move.sprint_factor if sprint else 1))


def best_lateness(feel: Feel, rise: float) -> tuple[float, float] | None:
    """How long after an edge to jump, and the whole time in the air, for the longest jump to a top `rise` higher."""
    flight, needed = Flight.of(feel), rise - lip_height(feel)
    lates = (feel.jump.coyote_time * i / 8 for i in range(9))
    flights = (
        (late, time_to_land(flight, flight.take_off_speed, needed - flight.advance(0, late)[0])) for late in lates
    )
    return max(((late, late + rest) for late, rest in flights if rest is not None), key=lambda f: f[1], default=None)


def gap_flown(feel: Feel, speed: float, seconds: float) -> float:
    """The gap between two edges that a flight of this length crosses."""
    drag = feel.move.air_drag
    slowing = drag * seconds / 2 if drag * speed > feel.move.air_acceleration else 0.0
    return speed * seconds / (1 + slowing) + feel.body.radius * sin(radians(feel.slope.limit))


def longest_gap(feel: Feel, *, sprint: bool, rise: float = 0.0) -> float:
    """Between two edges, with the jump left as late as helps. It is 0 where the far edge is too high."""
    timing = best_lateness(feel, rise)
    return gap_flown(feel, top_speed(feel, sprint=sprint), timing[1]) if timing else 0.0

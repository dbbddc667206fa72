"""What the settings let a player do, worked out from the flight that they give."""

from __future__ import annotations

from math import cos, radians, sin, sqrt

from controller import Flight, MoveSettings

from ..config.schema import Feel

_TAP = 0.06  # A quick tap holds the key for this many seconds.
_ARM = 1.4  # A ledge that is within this many body radii over the chest is caught for certain.
_RUN_UP_MARGIN = 0.7


def fall_time(flight: Flight, drop: float, speed: float = 0.0) -> float:
    """Seconds to fall this far, from a downward speed."""
    gravity, terminal = flight.fall_gravity, flight.terminal_speed
    speed = min(speed, terminal)
    gaining = min(drop, (terminal**2 - speed**2) / (2 * gravity))
    return (sqrt(speed**2 + 2 * gravity * gaining) - speed) / gravity + (drop - gaining) / terminal


def apex_of(flight: Flight, upward: float, hang: float = 1.0) -> float:
    """How high a body gets from an upward speed. `hang` is as in `Flight.advance`."""
    upward = max(0.0, upward)
    return (upward**2 + min(upward, flight.hang_speed) ** 2 * (1 / hang - 1)) / (2 * flight.rise_gravity)


def time_to_land(flight: Flight, upward: float, rise: float, hang: float = 1.0) -> float | None:
    """Seconds until a body comes down through a height, or None if it never gets that high."""
    rising, speed = max(0.0, upward) / flight.rise_gravity, max(0.0, -upward)
    drop = rising * upward / 2 - rise if hang == 1 else apex_of(flight, upward, hang) - rise
    if drop < 0:
        return None
    if hang == 1 or speed >= (slow := flight.hang_speed):
        return rising + fall_time(flight, drop, speed)
    rising += min(max(0.0, upward), slow) * (1 / hang - 1) / flight.rise_gravity
    eased = flight._replace(fall_gravity=flight.fall_gravity * hang)
    hanging = min(drop, (slow**2 - speed**2) / (2 * eased.fall_gravity))
    return rising + fall_time(eased, hanging, speed) + fall_time(flight, drop - hanging, slow)


def running_jump(feel: Feel, speed: float) -> tuple[float, float]:
    """The upward and the forward speed at which a jump starts, from a run at this speed."""
    jump, upward = feel.jump, Flight.of(feel).take_off_speed
    forward = min(feel.move.max_speed, speed * jump.keep_speed + jump.boost)
    return upward and upward + jump.run_lift * speed, forward


def distance_gained(move: MoveSettings, missing_speed: float, seconds: float) -> float:
    """How much further a flight goes with the input held, where that can still add `missing_speed`."""
    gaining = min(seconds, max(0.0, missing_speed) / move.air_acceleration) if move.air_acceleration else 0.0
    return move.air_acceleration * gaining * (seconds - gaining / 2)


def distance_flown(feel: Feel, speed: float, seconds: float) -> float:
    """How far a jump from a run at this speed has gone. The input is held, and wins back what the take-off lost."""
    forward, move = running_jump(feel, speed)[1], feel.move
    return forward * seconds + distance_gained(move, min(speed, move.air_speed or move.speed) - forward, seconds)


def run_up_length(feel: Feel, friction: float = 1.0) -> float:
    """How far back to start, to be sure of sprinting at the take-off. It is a little more than is needed."""
    return _RUN_UP_MARGIN + 0.6 * top_speed(feel, sprint=True) ** 2 / (feel.move.acceleration * friction)


def jump_arc(feel: Feel, *, tap: bool, points: int = 28, speed: float = 0.0) -> list[tuple[float, float]]:
    """Times and heights over level ground, from a run at this speed."""
    flight, upward, hang = Flight.of(feel), running_jump(feel, speed)[0], 1.0 if tap else feel.jump.hang
    cut = min(_TAP, upward / flight.rise_gravity) if tap else 0.0
    base, left = flight.advance(upward, cut)
    left *= sqrt(feel.jump.release_height) if tap else 1.0
    total = cut + (time_to_land(flight, left, -base, hang) or 0.0)
    times = [total * i / points for i in range(points + 1)]
    return [
        (t, flight.advance(upward, t)[0] if t < cut else base + flight.advance(left, t - cut, 0.0, hang)[0])
        for t in times
    ]


def lip_height(feel: Feel) -> float:
    """The round base catches a lip that is this far above the feet."""
    return feel.body.radius * (1 - cos(radians(feel.slope.limit)))


def hand_height(feel: Feel) -> float:
    """The hands catch a ledge that is this far above the feet. It is 0 where ledges aren't caught."""
    return feel.climb.center_height + _ARM * feel.body.radius if feel.climb.ledges else 0.0


def highest_ledge(feel: Feel) -> float:
    """The highest top that one running jump gets onto."""
    apex = apex_of(Flight.of(feel), running_jump(feel, top_speed(feel, sprint=True))[0], feel.jump.hang)
    return max(feel.body.step_height, apex + max(lip_height(feel), hand_height(feel)))


def top_speed(feel: Feel, *, sprint: bool) -> float:
    return min(feel.move.max_speed, feel.move.speed * (feel.move.sprint_factor if sprint else 1))


def best_lateness(feel: Feel, rise: float, *, sprint: bool = True) -> tuple[float, float] | None:
    """How long after an edge to jump, and the whole time in the air, for the longest jump to a top `rise` higher."""
    flight, needed = Flight.of(feel), rise - lip_height(feel)
    lates = (feel.jump.coyote_time * i / 8 for i in range(9))
    upward, hang = running_jump(feel, top_speed(feel, sprint=sprint))[0], feel.jump.hang
    flights = ((late, time_to_land(flight, upward, needed - flight.advance(0, late)[0], hang)) for late in lates)
    return max(((late, late + rest) for late, rest in flights if rest is not None), key=lambda f: f[1], default=None)


def gap_flown(feel: Feel, speed: float, seconds: float) -> float:
    """The gap between two edges that a flight of this length crosses."""
    drag = feel.move.air_drag
    slowing = drag * seconds / 2 if drag * speed > feel.move.air_acceleration else 0.0
    return speed * seconds / (1 + slowing) + feel.body.radius * sin(radians(feel.slope.limit))


def longest_gap(feel: Feel, *, sprint: bool, rise: float = 0.0) -> float:
    """The widest gap between two edges, with the jump as late as helps. It is 0 where the far edge is too high."""
    timing, speed = best_lateness(feel, rise, sprint=sprint), top_speed(feel, sprint=sprint)
    if timing is None:
        return 0.0
    late, seconds = timing
    mean = (speed * late + distance_flown(feel, speed, seconds - late)) / seconds if seconds else speed
    return gap_flown(feel, mean, seconds)


def longest_flight(feel: Feel, rise: float, *, air_jumps: int = 0, dash: bool = False) -> float:
    """The gap that a sprinting jump crosses with these moves after it, and a ledge grab where there are those."""
    flight, jump, speed = Flight.of(feel), feel.jump, top_speed(feel, sprint=True)
    rise -= max(0.0, hand_height(feel) - lip_height(feel))
    if not (air_jumps or dash):
        return longest_gap(feel, sprint=True, rise=rise)
    # The flight is longest where all its falls are equally deep.
    upward, falls = running_jump(feel, speed)[0], 1 + air_jumps + dash
    drop = apex_of(flight, upward, jump.hang) + air_jumps * jump.height - rise + lip_height(feel)
    if drop < 0:
        return 0.0
    each = min(drop / falls, jump.height)
    seconds = (upward + air_jumps * flight.take_off_speed) / flight.rise_gravity
    seconds += (falls - 1) * fall_time(flight, each) + fall_time(flight, drop - (falls - 1) * each)
    burst = min(feel.dash.distance, feel.move.max_speed * feel.dash.duration) * dash
    return gap_flown(feel, max(speed, running_jump(feel, speed)[1]), seconds + jump.coyote_time / 2) + burst

"""Every number that shapes the feel, declared once with its default, range, unit and effect."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class About(NamedTuple):
    """What is known of one setting besides its default. It is the field's `metadata["about"]`."""

    help: str
    unit: str = ""
    low: float = 0.0
    high: float = 0.0
    choices: tuple[str, ...] = ()


def setting(default: T, help: str, unit: str = "", low: float = 0, high: float = 0, choices: tuple[str, ...] = ()) -> T:
    """A dataclass field that knows its range and its meaning."""
    return field(default=default, metadata={"about": About(help, unit, low, high, choices)})


class Group:
    """A frozen dataclass of settings. Making one with a number out of range raises ValueError."""

    def __post_init__(self: Any) -> None:
        for entry in fields(self):
            about, value = entry.metadata["about"], getattr(self, entry.name)
            if about.low < about.high and value is not None and not about.low <= value <= about.high:
                raise ValueError(f"{entry.name} is {value}; it must be from {about.low:g} to {about.high:g}")


@dataclass(frozen=True)
class BodySettings(Group):
    radius: float = setting(0.35, "Half the body's width. Thin bodies drop into wider cracks.", "m", 0.05, 2)
    height: float = setting(1.7, "The whole standing capsule. At least twice the radius.", "m", 0.1, 8)
    crouch_height: float = setting(1.0, "The whole crouching capsule, kept between a ball and standing.", "m", 0.1, 8)
    step_height: float = setting(
        0.35, "The highest step that is walked up or down. Low: kerbs stop you. High: you pop onto crates.", "m", 0, 2
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.height < 2 * self.radius:
            raise ValueError(f"height is {self.height:g}; it must be at least twice the radius, {2 * self.radius:g}")


@dataclass(frozen=True)
class MoveSettings(Group):
    speed: float = setting(6.5, "Top speed from input without sprint, along the surface.", "m/s", 0.1, 100)
    sprint_factor: float = setting(1.45, "Top speed while sprinting, over the usual.", "x", 1, 5)
    crouch_factor: float = setting(0.45, "Top speed while crouching, over the usual.", "x", 0.05, 1)
    max_speed: float = setting(
        60.0, "The cap on horizontal speed, whatever its source. Low: launch pads fall short.", "m/s", 0.1, 1000
    )
    acceleration: float = setting(
        60.0, "On the ground, with input. Low: heavy starts and wide turns. High: twitchy.", "m/s²", 0.1, 10000
    )
    deceleration: float = setting(70.0, "On the ground, with no input. Low: ice. High: a dead stop.", "m/s²", 0, 10000)
    air_acceleration: float = setting(
        28.0, "Steering in the air. At 0 a jump is settled at take-off. High: landings are easy.", "m/s²", 0, 10000
    )
    air_drag: float = setting(
        0.0, "How fast horizontal speed fades in the air. At 0 it is kept; at 0.7 it halves in a second.", "1/s", 0, 50
    )
    turn_rate: float = setting(
        900.0, "How fast the body turns toward its direction of travel. It never slows the move.", "°/s", 1, 100000
    )
    wall_slide: float = setting(
        0.4, "Along a wall: 0 keeps the along-wall part of the speed; 1 keeps it all from 30° off head-on.", "", 0, 1
    )
    air_speed: float = setting(
        0.0, "Air input adds up to this speed in its own direction. At 0 it is move.speed.", "m/s", 0, 100
    )
    air_gain: bool = setting(False, "Air input may raise the horizontal speed without limit, as in strafe jumping.")
    air_deceleration: float = setting(
        0.0, "In the air, with no input. It leaves a launch pad's speed and a platform's alone.", "m/s²", 0, 10000
    )
    friction: float = setting(
        0.0, "Ground braking for each m/s of speed, with input too. Keep it under acceleration / speed.", "1/s", 0, 50
    )
    follow_facing: bool = setting(False, "On the ground, travel follows the facing, so a turn is an arc at turn_rate.")


@dataclass(frozen=True)
class SlopeSettings(Group):
    limit: float = setting(45.0, "The steepest ground. Anything steeper gives no footing and no jump.", "°", 0, 89)
    uphill_speed: float = setting(0.8, "Speed straight up the steepest ground, over that on the level.", "x", 0.05, 5)
    downhill_speed: float = setting(
        1.0, "Speed straight down the steepest ground, over that on the level.", "x", 0.05, 5
    )
    stick: bool = setting(True, "Keep to the ground over gentle crests and down steps. Off: every bump is a hop.")
    launch_angle: float = setting(
        50.0, "Take off where the ground ahead bends down by more than this. At 180, never.", "°", 0, 180
    )
    launch_off_ledges: bool = setting(True, "Leave a ledge as the centre passes it. Off: roll round the edge first.")


@dataclass(frozen=True)
class JumpSettings(Group):
    height: float = setting(1.5, "The apex, with jump held. At 0 there is no jump.", "m", 0, 100)
    duration: float = setting(
        0.68, "Time in the air over level ground. It sets gravity. Short: snappy. Long: floaty.", "s", 0.05, 20
    )
    distance: float | None = setting(
        None, "In place of the duration: the length of a jump at move.speed.", "m", 0.05, 500
    )
    fall_gravity: float = setting(1.6, "Gravity while falling, over gravity while rising. High: weighty.", "x", 0.1, 20)
    release_height: float = setting(
        0.4, "The share of the remaining rise that is left once jump is let go. At 1 all jumps are full.", "", 0, 1
    )
    coyote_time: float = setting(0.12, "How late after leaving the ground a press still jumps.", "s", 0, 2)
    buffer_time: float = setting(0.12, "How early before landing a press still jumps.", "s", 0, 2)
    gravity: float | None = setting(
        None, "In place of the duration or the distance: gravity while rising.", "m/s²", 0.1, 1000
    )
    hang: float = setting(
        1.0, "Gravity round the apex with jump held, over the usual. Low: time to aim the landing.", "x", 0.05, 1
    )
    air_jumps: int = setting(0, "How many more full jumps there are before the next landing or grab.", "", 0, 20)
    repeat: bool = setting(False, "A held jump jumps again on landing, with no loss of speed.")
    wall_kick: float = setting(
        0.0, "A jump in the air against a wall is a full jump, at this speed away from it. 0 is off.", "m/s", 0, 50
    )
    run_lift: float = setting(
        0.0, "The share of the running speed that is added to the take-off speed. High: run for height.", "", 0, 2
    )
    keep_speed: float = setting(1.0, "The share of the running speed that a jump from the ground keeps.", "", 0, 1)
    boost: float = setting(0.0, "The speed that a jump from the ground adds along the input.", "m/s", 0, 50)


@dataclass(frozen=True)
class FallSettings(Group):
    terminal_speed: float = setting(70.0, "The fastest fall. Low: a glide.", "m/s", 0.1, 1000)


@dataclass(frozen=True)
class ClimbSettings(Group):
    speed: float = setting(3.0, "Along the surface.", "m/s", 0.05, 30)
    acceleration: float = setting(30.0, "Starting and stopping on a wall. Low: sluggish.", "m/s²", 0.1, 10000)
    radius: float = setting(0.45, "The sphere at the chest that is the collider while climbing.", "m", 0.05, 3)
    center_height: float = setting(1.1, "That sphere's centre, over the feet.", "m", 0.05, 8)
    max_angle: float = setting(
        140.0, "The steepest overhang, from the floor: 90 is a wall, 180 a ceiling.", "°", 0, 180
    )
    reach: float = setting(0.35, "How far beyond the sphere a wall is grabbed. High: magnetic.", "m", 0, 2)
    mantle_time: float = setting(0.42, "How long the pull onto a ledge takes.", "s", 0.1, 5)
    jump_speed: float = setting(4.5, "Speed away from the wall on jumping off.", "m/s", 0, 50)
    ledges: bool = setting(False, "In the air and steering into any solid, mantle onto a top that the hands reach.")


@dataclass(frozen=True)
class PlatformSettings(Group):
    keep_velocity: float = setting(1.0, "The share of a platform's velocity that is kept on leaving it.", "", 0, 1)
    turn_body: bool = setting(True, "The body's facing turns with a turntable.")


@dataclass(frozen=True)
class DashSettings(Group):
    distance: float = setting(0.0, "The length of a level burst, once for each time in the air. 0 is off.", "m", 0, 100)
    duration: float = setting(0.2, "How long the burst takes. Short: a blink. Long: a charge.", "s", 0.02, 5)
    cooldown: float = setting(0.1, "The wait after a dash. Low: dashing is quicker than running.", "s", 0, 10)
    exit_speed: float = setting(
        0.0, "The share of the dash's speed that is left at its end. Input keeps a run's speed anyway.", "", 0, 1
    )
    jump_speed: float = setting(
        0.6, "The share of the dash's speed that a jump out of it keeps. High: a long jump.", "", 0, 1
    )


@dataclass(frozen=True)
class SkidSettings(Group):
    deceleration: float = setting(
        0.0, "Turning back at speed skids to a stop at this rate first. 0 is off. Low: a long skid.", "m/s²", 0, 10000
    )
    angle: float = setting(120.0, "How far the input must be from the direction of travel to skid.", "°", 90, 179)
    jump_height: float = setting(
        1.0, "The height of a jump out of a skid, over the usual. It goes the new way.", "x", 0.1, 10
    )
    jump_speed: float = setting(0.5, "The speed of that jump, over move.speed.", "x", 0, 5)


@dataclass(frozen=True)
class CrouchSlideSettings(Group):
    start_speed: float = setting(0.0, "Crouching at this speed or more starts a slide. 0 is off.", "m/s", 0, 100)
    deceleration: float = setting(5.0, "Steady braking. High: short slides, and only on steep slopes.", "m/s²", 0, 1000)
    drag: float = setting(0.2, "Braking for each m/s of speed. It sets the top speed down a slope.", "1/s", 0, 50)
    gravity: float = setting(30.0, "Its part along a slope speeds the slide up, or slows it.", "m/s²", 0, 1000)
    turn_rate: float = setting(90.0, "How fast input bends the slide. At 0 only slopes do.", "°/s", 0, 3600)


@dataclass(frozen=True)
class Settings:
    """All that a character can be tuned by. To change one, give the character a new `Settings`."""

    body: BodySettings = BodySettings()
    move: MoveSettings = MoveSettings()
    slope: SlopeSettings = SlopeSettings()
    jump: JumpSettings = JumpSettings()
    fall: FallSettings = FallSettings()
    climb: ClimbSettings = ClimbSettings()
    platform: PlatformSettings = PlatformSettings()
    dash: DashSettings = DashSettings()
    skid: SkidSettings = SkidSettings()
    crouch_slide: CrouchSlideSettings = CrouchSlideSettings()

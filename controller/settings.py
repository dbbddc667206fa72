"""Every number that shapes the feel, declared once with its default, range, unit and effect."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, Self, TypeVar, cast

T = TypeVar("T")

_LENGTH_UNITS = ("m", "m/s", "m/s²")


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

    def scaled(self, factor: float) -> Self:
        """A copy in which every length, speed and acceleration is multiplied by `factor`. Times and angles stay."""
        group: Any = self
        lengths = [entry.name for entry in fields(group) if entry.metadata["about"].unit in _LENGTH_UNITS]
        values = {name: value * factor for name in lengths if (value := getattr(group, name)) is not None}
        return cast(Self, replace(group, **values))


@dataclass(frozen=True)
class BodySettings(Group):
    radius: float = setting(
        0.35, "The radius of the body's capsule. A thinner body falls into narrower cracks.", "m", 0.05, 2
    )
    height: float = setting(
        1.7, "The full height of the standing capsule. It must be at least twice the radius.", "m", 0.1, 8
    )
    crouch_height: float = setting(
        1.0,
        "The full height of the crouching capsule. It is clamped between twice the radius and the height.",
        "m",
        0.1,
        8,
    )
    step_height: float = setting(
        0.35,
        "The highest step that the body walks up or down. Too low, kerbs stop it; too high, it pops onto crates.",
        "m",
        0,
        2,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.height < 2 * self.radius:
            raise ValueError(f"height is {self.height:g}; it must be at least twice the radius, {2 * self.radius:g}")


@dataclass(frozen=True)
class MoveSettings(Group):
    speed: float = setting(6.5, "The top running speed without sprinting, measured along the ground.", "m/s", 0.1, 100)
    sprint_factor: float = setting(1.45, "Multiplies the top speed while sprinting.", "x", 1, 5)
    crouch_factor: float = setting(0.45, "Multiplies the top speed while crouching.", "x", 0.05, 1)
    max_speed: float = setting(
        60.0, "The cap on horizontal speed from any source. If it is too low, launch pads fall short.", "m/s", 0.1, 1000
    )
    acceleration: float = setting(
        60.0,
        "Acceleration on the ground. Low values give slow starts and wide turns, and high ones feel twitchy.",
        "m/s²",
        0.1,
        10000,
    )
    deceleration: float = setting(
        70.0,
        "Braking on the ground when there is no input. Low values feel like ice, and high ones stop dead.",
        "m/s²",
        0,
        10000,
    )
    air_acceleration: float = setting(
        28.0, "Air control. At 0 a jump can't be steered, and high values make landings easy to aim.", "m/s²", 0, 10000
    )
    air_drag: float = setting(
        0.0,
        "How fast horizontal speed decays in the air. At 0 none is lost, and at 0.7 it halves every second.",
        "/s",
        0,
        50,
    )
    turn_rate: float = setting(
        900.0,
        "How fast the body turns to face where it is going. It affects the path only with follow_facing.",
        "°/s",
        1,
        100000,
    )
    wall_slide: float = setting(
        0.4,
        "Sliding along a wall loses the speed aimed into it at 0. At 1 it loses none, unless within 30° of head-on.",
        "",
        0,
        1,
    )
    air_speed: float = setting(
        0.0,
        "Air control accelerates up to this speed in the input's direction. 0 means the same as move.speed.",
        "m/s",
        0,
        100,
    )
    air_gain: bool = setting(
        False, "Lets air control raise the total horizontal speed, up to max_speed. This allows strafe jumping."
    )
    air_deceleration: float = setting(
        0.0,
        "Braking in the air when there is no input. Speed from a launch pad or a platform is not braked.",
        "m/s²",
        0,
        10000,
    )
    friction: float = setting(
        0.0,
        "Ground braking in proportion to speed, even with input. Keep it below acceleration divided by speed.",
        "/s",
        0,
        50,
    )
    follow_facing: bool = setting(
        False, "On the ground, the body runs the way it faces, so it turns in an arc at turn_rate."
    )


@dataclass(frozen=True)
class SlopeSettings(Group):
    limit: float = setting(
        45.0, "The steepest walkable slope. On anything steeper, the body slides down and can't jump.", "°", 0, 89
    )
    uphill_speed: float = setting(
        0.8, "Multiplies the speed straight up a slope at the limit. Gentler slopes have less effect.", "x", 0.05, 5
    )
    downhill_speed: float = setting(
        1.0, "Multiplies the speed straight down a slope at the limit. Gentler slopes have less effect.", "x", 0.05, 5
    )
    stick: bool = setting(
        True, "Snaps the body to the ground over gentle crests and down steps. Without it, every bump is a hop."
    )
    launch_angle: float = setting(
        50.0,
        "The body takes off where the ground bends down by more than this. At 180, no crest launches it.",
        "°",
        0,
        180,
    )
    launch_off_ledges: bool = setting(
        True, "The body leaves a ledge as its centre passes the edge. Without this, it rolls round the edge first."
    )
    surf: bool = setting(
        False, "Enables surfing: on a slope past the limit, the body keeps its speed, and steering into it holds it up."
    )
    slip: bool = setting(
        False, "The body slides down slippery slopes. A friction of 0.1 holds it up to 6°, and one of 0.5 up to 27°."
    )


@dataclass(frozen=True)
class JumpSettings(Group):
    height: float = setting(1.5, "The height of a jump with the button held. 0 disables jumping.", "m", 0, 100)
    duration: float = setting(
        0.68,
        "A full jump's time in the air over level ground, which sets gravity. Longer jumps feel floatier.",
        "s",
        0.05,
        20,
    )
    distance: float | None = setting(
        None, "The length of a full jump at move.speed. Set only one of duration, distance and gravity.", "m", 0.05, 500
    )
    fall_gravity: float = setting(
        1.6, "Multiplies gravity while falling. Higher values make the body feel heavier.", "x", 0.1, 20
    )
    release_height: float = setting(
        0.4,
        "Releasing jump early leaves this fraction of the remaining rise. At 1, every jump is full height.",
        "",
        0,
        1,
    )
    coyote_time: float = setting(0.12, "A jump still works for this long after the body leaves the ground.", "s", 0, 2)
    buffer_time: float = setting(
        0.12, "A jump that is pressed up to this long before landing happens on landing.", "s", 0, 2
    )
    gravity: float | None = setting(
        None, "Gravity while rising. Set only one of duration, distance and gravity.", "m/s²", 0.1, 1000
    )
    hang: float = setting(
        1.0,
        "Multiplies gravity near the apex while jump is held. Lower values give more time to aim the landing.",
        "x",
        0.05,
        1,
    )
    air_jumps: int = setting(
        0,
        "The number of extra jumps in mid-air. 1 gives a double jump. Landing or grabbing a wall restores them.",
        "",
        0,
        20,
    )
    repeat: bool = setting(
        False, "Holding jump makes the body jump again on landing, with no loss of speed (bunny hopping)."
    )
    wall_kick: float = setting(
        0.0,
        "Jumping in mid-air beside a wall gives a full jump, at this speed away from it. 0 disables wall kicks.",
        "m/s",
        0,
        50,
    )
    run_lift: float = setting(
        0.0,
        "This fraction of the running speed is added to the take-off speed, so a run-up gives a higher jump.",
        "",
        0,
        2,
    )
    keep_speed: float = setting(
        1.0, "The fraction of the running speed that is kept when jumping from the ground.", "", 0, 1
    )
    boost: float = setting(0.0, "A jump from the ground adds this much speed in the input's direction.", "m/s", 0, 50)


@dataclass(frozen=True)
class FallSettings(Group):
    terminal_speed: float = setting(70.0, "The top falling speed. Low values feel like gliding.", "m/s", 0.1, 1000)


@dataclass(frozen=True)
class ClimbSettings(Group):
    speed: float = setting(3.0, "The top climbing speed, measured along the wall.", "m/s", 0.05, 30)
    acceleration: float = setting(
        30.0, "How quickly a climber starts and stops. Low values feel sluggish.", "m/s²", 0.1, 10000
    )
    radius: float = setting(
        0.45, "While climbing, the body collides as a sphere at the chest. This is its radius.", "m", 0.05, 3
    )
    center_height: float = setting(1.1, "The height of the climbing sphere's centre above the feet.", "m", 0.05, 8)
    max_angle: float = setting(
        140.0,
        "The steepest climbable overhang, measured from the floor: 90 is a wall and 180 is a ceiling.",
        "°",
        0,
        180,
    )
    reach: float = setting(
        0.35, "How far beyond the climbing sphere a wall can be grabbed. High values feel magnetic.", "m", 0, 2
    )
    mantle_time: float = setting(0.42, "How long it takes to pull up onto a ledge.", "s", 0.1, 5)
    jump_speed: float = setting(4.5, "The speed away from the wall when a climber jumps off.", "m/s", 0, 50)
    ledges: bool = setting(
        False,
        "Enables ledge grabs: steering into any wall in mid-air pulls the body onto its top, if that is in reach.",
    )


@dataclass(frozen=True)
class PlatformSettings(Group):
    keep_velocity: float = setting(
        1.0, "The fraction of a moving platform's velocity that the body keeps when it leaves.", "", 0, 1
    )
    turn_body: bool = setting(True, "The body turns with a rotating platform.")


@dataclass(frozen=True)
class DashSettings(Group):
    distance: float = setting(
        0.0,
        "The length of a dash. In mid-air the body can dash once, until it lands or grabs. 0 disables dashing.",
        "m",
        0,
        100,
    )
    duration: float = setting(0.2, "How long a dash lasts. Its speed is the distance divided by this.", "s", 0.02, 5)
    cooldown: float = setting(
        0.1,
        "The wait from the end of one dash to the next. If it is short, dashing can be quicker than running.",
        "s",
        0,
        10,
    )
    exit_speed: float = setting(
        0.0,
        "The fraction of the dash's speed that is left when it ends. Steering along it keeps running speed.",
        "",
        0,
        1,
    )
    jump_speed: float = setting(
        0.6,
        "The fraction of the dash's speed that is kept when jumping out of it. High values give a long jump.",
        "",
        0,
        1,
    )


@dataclass(frozen=True)
class SkidSettings(Group):
    deceleration: float = setting(
        0.0,
        "Turning back at speed makes the body skid to a stop, braking at this rate. 0 disables skids.",
        "m/s²",
        0,
        10000,
    )
    angle: float = setting(
        120.0, "A skid starts when the input points more than this far from the direction of travel.", "°", 90, 179
    )
    jump_height: float = setting(
        1.0, "Multiplies the height of a jump out of a skid. That jump goes in the new direction.", "x", 0.1, 10
    )
    jump_speed: float = setting(
        0.5, "The horizontal speed of a jump out of a skid, as a multiple of move.speed.", "x", 0, 5
    )


@dataclass(frozen=True)
class CrouchSlideSettings(Group):
    start_speed: float = setting(
        0.0, "Crouching at this speed or more starts a slide. 0 disables crouch slides.", "m/s", 0, 100
    )
    deceleration: float = setting(
        5.0, "Constant braking in a slide. High values make slides short, except on steep slopes.", "m/s²", 0, 1000
    )
    drag: float = setting(
        0.2, "Braking in proportion to speed. It sets the top speed of a slide down a slope.", "/s", 0, 50
    )
    gravity: float = setting(
        30.0,
        "The gravity that speeds a slide up downhill and slows it uphill. It doesn't affect jumps.",
        "m/s²",
        0,
        1000,
    )
    turn_rate: float = setting(90.0, "How fast the player can steer a slide. At 0 it can't be steered.", "°/s", 0, 3600)


@dataclass(frozen=True)
class SwimSettings(Group):
    speed: float = setting(3.5, "The top speed in water, in any direction.", "m/s", 0.1, 50)
    response_time: float = setting(
        0.25, "How long a swimmer takes to reach top speed, or to stop. High values feel like syrup.", "s", 0.02, 1
    )
    drag: float = setting(
        9.0, "How fast water takes away speed above the top speed. At low values, a fall plunges deep.", "/s", 0, 50
    )
    depth: float = setting(
        0.7, "The fraction of the body that is under water when it floats. It wades in shallower water.", "", 0.3, 0.85
    )
    rise_speed: float = setting(
        1.5, "How fast a swimmer floats up while neither jump nor crouch is held. At 0 it hovers.", "m/s", 0, 50
    )
    jump_height: float = setting(
        0.6, "How high over the water the feet get in a jump from the surface. 0 disables such jumps.", "m", 0, 100
    )
    bank_height: float = setting(
        1.0, "Swimming into a bank with jump held pulls the body out, onto a top up to this high.", "m", 0, 8
    )
    wade_factor: float = setting(
        0.6, "Multiplies the running speed in the deepest water that can be waded. Shallows slow it less.", "x", 0.05, 1
    )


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
    swim: SwimSettings = SwimSettings()

    def scaled(self, factor: float) -> Self:
        """The same feel for a body that is `factor` times the size: it covers as many of its own lengths in a second.

        Raises a ValueError that names the setting, if that takes one out of its range.
        """
        groups: dict[str, Any] = {}
        for entry in fields(self):
            if isinstance(group := getattr(self, entry.name), Group):
                try:
                    groups[entry.name] = group.scaled(factor)
                except ValueError as error:
                    raise ValueError(f"scaled by {factor:g}, {entry.name}.{error}") from None
        return replace(self, **groups)

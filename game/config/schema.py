"""The game's own settings, on top of the controller's, and all of them listed by dotted key."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from string import ascii_lowercase, digits
from typing import Any, NamedTuple, TypeVar

from controller import About, Group, Settings, setting
from controller import CameraSettings as CommonCameraSettings

_NAMED_KEYS = """space tab enter escape backspace delete insert home end page_up page_down caps_lock lshift rshift
lcontrol rcontrol lalt ralt arrow_up arrow_down arrow_left arrow_right mouse1 mouse2 mouse3 mouse4 mouse5 wheel_up
wheel_down"""
KEY_NAMES = (*_NAMED_KEYS.split(), *ascii_lowercase, *digits, *"`-=[];',./\\", *(f"f{n}" for n in range(1, 13)))
_BUTTONS = """face_a face_b face_x face_y lshoulder rshoulder ltrigger rtrigger lstick rstick back start dpad_up
dpad_down dpad_left dpad_right"""
BUTTON_NAMES = tuple(_BUTTONS.split())

Binding = tuple[str, ...]


def _keys(help: str, *names: str) -> Binding:
    return setting(names, help, choices=KEY_NAMES)


def _buttons(help: str, *names: str) -> Binding:
    return setting(names, help, choices=BUTTON_NAMES)


@dataclass(frozen=True)
class SimulationSettings(Group):
    tick_rate: float = setting(
        60.0,
        "Ticks per second. A higher rate responds sooner and uses more CPU. Only strafe jumping feels different.",
        "/s",
        30,
        240,
    )


@dataclass(frozen=True)
class AssistSettings(Group):
    game_speed: float = setting(1.0, "Slows the whole game. Below 1, runs are marked as assisted.", "x", 0.5, 1)
    air_jumps: int = setting(
        0, "Extra jumps in mid-air, in every level. Above 0, runs are marked as assisted.", "", 0, 5
    )

    @property
    def on(self) -> bool:
        return self != AssistSettings()


@dataclass(frozen=True)
class CameraSettings(CommonCameraSettings):
    view: str = setting("third", "The view that the game starts in: first or third person.", choices=("first", "third"))
    follow: str = setting(
        "gamepad",
        'When the third-person camera swings behind a running body. "gamepad" means while one is in use.',
        choices=("gamepad", "always", "never"),
    )


@dataclass(frozen=True)
class ControlSettings(Group):
    sensitivity: float = setting(0.14, "How far the view turns for each pixel of mouse movement.", "°/pixel", 0.01, 1)
    invert_look: bool = setting(False, "Pushing the mouse or the stick forward looks down.")
    look_speed: float = setting(170.0, "How fast the look keys and the look stick turn the view.", "°/s", 10, 720)
    use_gamepads: bool = setting(
        True, "Set this to false to ignore all gamepads, for example if one moves the body by itself."
    )
    dead_zone: float = setting(
        0.18, "The fraction of a stick's travel that is ignored. Raise it if the stick drifts.", "", 0, 0.9
    )
    swap_sticks: bool = setting(False, "Move with the right stick and look with the left.")
    sprint: str = setting(
        "hold", "Whether to hold the sprint button, or press it to toggle sprinting.", choices=("hold", "toggle")
    )
    crouch: str = setting(
        "hold", "Whether to hold the crouch button, or press it to toggle crouching.", choices=("hold", "toggle")
    )
    climb: str = setting(
        "hold", "Whether to hold the climb button, or press it to toggle climbing.", choices=("hold", "toggle")
    )
    tools: bool = setting(
        False, "Keep the keys of free flight, rewind and the other tools on. Otherwise the debug view turns them on."
    )


@dataclass(frozen=True)
class InterfaceSettings(Group):
    text_size: float = setting(1.0, "The size of the HUD and the menus, as far as the window has room.", "x", 0.8, 1.5)
    timer: bool = setting(True, "Show the clock and the splits. Runs are timed either way.")
    prompts: str = setting(
        "once",
        'When the controls are named on screen. "once" drops each as soon as it has been used.',
        choices=("once", "always", "never"),
    )
    pointer: bool = setting(True, "Point to the next course in the hub, and to the next flag where the goal is locked.")


@dataclass(frozen=True)
class GraphicsSettings(Group):
    quality: str = setting(
        "auto",
        "Medium adds sun shadows; high adds antialiasing too. Auto is low with software rendering, or else high.",
        choices=("auto", "low", "medium", "high"),
    )
    full_screen: bool = setting(False, "Run in full screen.")
    width: int = setting(
        1280, "The width of screenshots, and of the window before desktop scaling.", "pixels", 320, 7680
    )
    height: int = setting(
        720, "The height of screenshots, and of the window before desktop scaling.", "pixels", 240, 4320
    )
    ghost: bool = setting(True, "Show the ghost of your best run.")


@dataclass(frozen=True)
class AudioSettings(Group):
    volume: float = setting(0.8, "The volume of all sound. 0 is silent.", "", 0, 1)
    music: float = setting(0.7, "The volume of the music, as a fraction of the main volume.", "", 0, 1)
    ambience: float = setting(0.6, "The volume of the background sound, as a fraction of the main volume.", "", 0, 1)


@dataclass(frozen=True)
class KeySettings(Group):
    forward: Binding = _keys("Run forward, or climb up.", "w")
    back: Binding = _keys("Run back, or climb down.", "s")
    left: Binding = _keys("Run or climb left.", "a")
    right: Binding = _keys("Run or climb right.", "d")
    jump: Binding = _keys("Jump.", "space")
    sprint: Binding = _keys("Sprint.", "lshift")
    crouch: Binding = _keys("Crouch.", "c", "lcontrol")
    climb: Binding = _keys("Grab a wall and hold on.", "e", "mouse3")
    dash: Binding = _keys("Dash, if dash.distance is above 0.", "x", "mouse1")
    look_left: Binding = _keys("Turn the view left.", "arrow_left")
    look_right: Binding = _keys("Turn the view right.", "arrow_right")
    look_up: Binding = _keys("Turn the view up.", "arrow_up")
    look_down: Binding = _keys("Turn the view down.", "arrow_down")
    zoom_in: Binding = _keys("Bring the camera closer.", "wheel_up", "=")
    zoom_out: Binding = _keys("Move the camera further away.", "wheel_down", "-")
    recenter: Binding = _keys("Swing the view round behind the body.", "q", "mouse2")
    bleat: Binding = _keys("Bleat.", "h")
    view: Binding = _keys("Switch between first and third person.", "v")
    respawn: Binding = _keys("Go back to the checkpoint.", "r")
    restart: Binding = _keys("Restart the level.", "backspace")
    menu: Binding = _keys("Pause, and free the mouse.", "escape")
    help: Binding = _keys("List all the controls.", "f1")
    tune: Binding = _keys("Open or close the tuning panel.", "f2", "tab")
    debug: Binding = _keys("Toggle the debug view.", "f3")
    compare: Binding = _keys("Switch between feel A and feel B.", "b")
    undo: Binding = _keys("Undo the last change to the tuning.", "u")
    redo: Binding = _keys("Redo the last undone change.", "y")
    fly: Binding = _keys("Toggle free flight.", "f")
    drop: Binding = _keys("In free flight, drop the body at the camera.", "g")
    freeze: Binding = _keys("Freeze or unfreeze time.", "p")
    step: Binding = _keys("Advance by one tick.", ".")
    slow: Binding = _keys("Toggle slow motion.", ",")
    rewind: Binding = _keys("Hold to rewind.", "z")
    report: Binding = _keys("Save the last 30 seconds as a bug report.", "f8")
    plain: Binding = _keys("Switch between a model's materials and the plain grid.", "f4")
    mark: Binding = _keys("In the debug view or free flight, mark a point to measure from.", "m")
    copy_point: Binding = _keys("In the debug view or free flight, copy the point under the crosshair as TOML.", "k")
    playtest: Binding = _keys("Show or hide the last playtest report on the level.", "f5")
    playtest_next: Binding = _keys("Fly to the report's next finding.", "f6")
    playtest_run: Binding = _keys("Play the current finding, or else the quickest run, as a ghost.", "f7")


@dataclass(frozen=True)
class GamepadSettings(Group):
    jump: Binding = _buttons("Jump.", "face_a")
    sprint: Binding = _buttons("Sprint.", "face_x", "ltrigger")
    crouch: Binding = _buttons("Crouch.", "face_b")
    climb: Binding = _buttons("Grab a wall and hold on.", "rtrigger", "rshoulder")
    dash: Binding = _buttons("Dash, if dash.distance is above 0.", "face_x", "lstick")
    zoom_in: Binding = _buttons("Bring the camera closer.", "dpad_up")
    zoom_out: Binding = _buttons("Move the camera further away.", "dpad_down")
    recenter: Binding = _buttons("Swing the view round behind the body.", "rstick")
    bleat: Binding = _buttons("Bleat.", "dpad_left")
    view: Binding = _buttons("Switch between first and third person.", "face_y")
    respawn: Binding = _buttons("Go back to the checkpoint.", "back")
    menu: Binding = _buttons("Pause.", "start")
    rewind: Binding = _buttons("Hold to rewind.", "lshoulder")


@dataclass(frozen=True)
class Feel(Settings):
    """All that a run depends on, and so all that a recording or a record stores."""

    simulation: SimulationSettings = SimulationSettings()
    assist: AssistSettings = AssistSettings()


@dataclass(frozen=True)
class Config(Feel):
    camera: CameraSettings = CameraSettings()
    controls: ControlSettings = ControlSettings()
    interface: InterfaceSettings = InterfaceSettings()
    graphics: GraphicsSettings = GraphicsSettings()
    audio: AudioSettings = AudioSettings()
    keys: KeySettings = KeySettings()
    gamepad: GamepadSettings = GamepadSettings()

    @property
    def feel(self) -> Feel:
        """It leaves out the assist mode, so that no bot finishes a level with a player's extra jumps."""
        return replace(self.assisted_feel, assist=AssistSettings())

    @property
    def assisted_feel(self) -> Feel:
        """What the player gets in the window."""
        return Feel(**{group.name: getattr(self, group.name) for group in fields(Feel)})


class Entry(NamedTuple):
    group: str
    name: str
    default: Any
    about: About


ENTRIES = {
    f"{group.name}.{field.name}": Entry(group.name, field.name, field.default, field.metadata["about"])
    for group in fields(Config)
    for field in fields(getattr(Config, group.name))
}
FEEL_KEYS = tuple(key for key, entry in ENTRIES.items() if hasattr(Feel, entry.group))
MOVEMENT_KEYS = tuple(key for key in FEEL_KEYS if ENTRIES[key].group != "assist")
"""Those that a level or a preset can set."""
TUNING_KEYS = (*MOVEMENT_KEYS, *(f"camera.{field.name}" for field in fields(CommonCameraSettings)))
"""Those that feel A and feel B each have values of their own for. The rest are the player's options."""
RIVALS = ("jump.duration", "jump.distance", "jump.gravity")
"""Three ways to time the jump, of which one is in force: the last that is set."""

F = TypeVar("F", bound=Feel)


def with_rivals(keys: Iterable[str]) -> set[str]:
    """The keys whose values are replaced when these are set."""
    found = set(keys)
    return found if found.isdisjoint(RIVALS) else found.union(RIVALS)


def values_of(config: Feel) -> dict[str, Any]:
    """By dotted key. Of the jump's duration, distance and gravity, only the one in force is there."""
    return _values_in(config, (group.name for group in fields(config)))


def _values_in(config: Feel, groups: Iterable[str]) -> dict[str, Any]:
    values = {f"{group}.{name}": value for group in groups for name, value in vars(getattr(config, group)).items()}
    for key in [key for key in RIVALS if values.get(key) is not None][:-1]:
        values[key] = None
    return {key: value for key, value in values.items() if value is not None}


def changes(old: Feel, new: Feel) -> dict[str, Any]:
    """What `changed` needs to get from one to the other."""
    groups = [group.name for group in fields(new) if getattr(old, group.name) is not getattr(new, group.name)]
    before = _values_in(old, groups)
    return {key: value for key, value in _values_in(new, groups).items() if before.get(key) != value}


def changed(config: F, values: Mapping[str, Any]) -> F:
    """Raises ValueError, which starts with the key, where the values don't go together."""
    groups: dict[str, dict[str, Any]] = {}
    for key, value in values.items():
        groups.setdefault(ENTRIES[key].group, {})[ENTRIES[key].name] = value
    if not values.keys().isdisjoint(RIVALS):
        # The rivals go back to their defaults, or two feels that play alike would not be equal.
        groups["jump"] = {ENTRIES[key].name: ENTRIES[key].default for key in RIVALS} | groups["jump"]
    for name, fresh in groups.items():
        try:
            config = replace(config, **{name: replace(getattr(config, name), **fresh)})
        except ValueError as error:
            raise ValueError(f"{name}.{error}") from None
    return config

"""Finding a level by name or path, and reading a level file."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from controller import Mesh
from controller.vec import ZERO, Vec

from ..config.reader import apply_settings, read_settings
from ..config.schema import MOVEMENT_KEYS, Feel
from ..errors import BadInput, suggestion
from ..paths import LEVELS
from ..table import FAR, Table
from . import limits
from .accepted import read_acceptances
from .contents import Contents, ContentsReader, Origin, open_level_file
from .doubts import buried_targets, doubts_about
from .finish import read_color
from .formats import SUFFIXES, refuse_other_formats
from .imported import import_level, with_automatic_spawn
from .markers import level_fields
from .model import UNCORRECTED, Corrections, Level, Look, Part, Spot, Waypoint
from .schema import Palette
from .shapes import ShapeContext
from .switches import GAME_SWITCH

ACTIONS = ("walk", "jump", "crouch", "climb", "leap", "fall")
MUSIC = ("wander", "meadow", "canyon", "summit", "clockwork", "tide", "stairwell", "frost", "ending", "none")
_ORDER = ("hub", "ramps", "mountain", "platforms", "climbing", "shaft", "frostworks")


def shipped_levels() -> list[str]:
    """The names of the level files in levels/, the game's own first."""
    names = sorted(path.stem for path in LEVELS.glob("*.toml"))
    return [name for name in _ORDER if name in names] + [name for name in names if name not in _ORDER]


def find_level(name: str, folder: Path = Path()) -> Path:
    """A shipped level by its name, or else a path from `folder`."""
    names = {known.lower(): known for known in shipped_levels()}
    if name.lower() in names:
        return LEVELS / f"{names[name.lower()]}.toml"
    if not os.path.exists(folder / name) and not Path(name).suffix:
        raise BadInput(f"{name}: there is no such level or file. {suggestion(name.lower(), names.values())}")
    return folder / name


def reference_to(path: Path) -> str:
    """What `find_level` needs to find a level again, from anywhere."""
    path = path.resolve()
    return path.stem if path.parent == LEVELS and path.suffix == ".toml" else path.as_posix()


def read_level(path: Path, seen: list[Path] | None = None, corrections: Corrections = UNCORRECTED) -> Level:
    """The other files that it names are added to `seen`, even where it then turns out to be bad."""
    seen = [] if seen is None else seen
    refuse_other_formats(path)
    if path.suffix.lower() in SUFFIXES:
        level = import_level(path, seen, corrections)
    elif corrections.scale != 1:
        raise BadInput(f"{path}: --scale is for a bare model. In a level file, give the mesh a scale key.")
    else:
        level = _read_level_file(path, seen, corrections)
    return replace(level, notes=(*level.notes, *doubts_about(level)))


def _read_level_file(path: Path, seen: list[Path], corrections: Corrections) -> Level:
    table, context = open_level_file(path), ShapeContext(files=seen)
    contents = ContentsReader(context).read(table)
    parts = tuple(contents.parts)
    _check_switches(contents)
    for _, origin in contents.markers["gate"]:
        if origin:
            _check_gate(origin)
    wrap = _wrap(table.table("wrap"))
    limits.check_crowding(table, parts, wrap)
    named = {part.name: part for part in reversed(parts) if part.name}
    markers = {name: [marker for marker, _ in found] for name, found in contents.markers.items()}
    markers |= {"spawn": [corrections.spawn]} if corrections.spawn else {}
    if not markers["spawn"] and not any(solid.flag("markers") for solid in table.tables("solid", limits.SOLIDS)):
        table.fail("spawn", "is missing; add a [spawn] table with position = [x, y, z].")
    medals = _medals(table)
    level = Level(
        name=table.text("name", path.stem[:100], 100),
        path=path,
        parts=parts,
        files=tuple(dict.fromkeys(context.files)),
        blurb=table.text("blurb", "", 200),
        wrap=wrap,
        respawn_below=table.number("respawn_below") if "respawn_below" in table else None,
        medals=medals,
        look=_look(table.table("look"), contents.palette),
        route=tuple(_waypoint(waypoint, named) for waypoint in table.tables("route", limits.MARKERS)),
        accepted=read_acceptances(table),
        settings=_settings(table.table("settings")),
        corrections=corrections,
        omissions=_remarks(context, "omissions"),
        stand_ins=_remarks(context, "stand_ins"),
        notes=tuple(dict.fromkeys(context.notes)),
        **level_fields(markers | {"spawn": markers["spawn"] or [Spot(ZERO)]}),
    )
    _check_targets(level, contents)
    return level if markers["spawn"] else with_automatic_spawn(level)


def _medals(table: Table) -> tuple[float, ...]:
    medals = table.numbers("medals", 3, None, 0.01, FAR) if "medals" in table else []
    if medals != sorted(medals):
        table.fail("medals", "must be the gold, silver and bronze times, quickest first.")
    return tuple(medals)


def _remarks(context: ShapeContext, kind: str) -> tuple[str, ...]:
    """What the level's models left out, or stood in for. A model that is used at two scales is listed once."""
    models = context.models.items()
    texts = (f"in {path.name}, {text}" for (path, _, _), model in models for text in getattr(model, kind))
    return tuple(dict.fromkeys(texts))


def _check_gate(origin: Origin) -> None:
    name = origin.table.text("level")
    try:
        path = find_level(name, origin.table.path.parent)
        if not os.path.isfile(path):
            raise BadInput(f"{name}: there is no such file beside this one.")
    except BadInput as error:
        origin.fail("level", f"can't be found. {error}")


def _check_switches(contents: Contents) -> None:
    known = contents.settable()
    for name, (origin, key, written) in contents.awaited.items():
        if name not in known and name != GAME_SWITCH:
            hint = suggestion(name, sorted(known)) if known else f'Add switch = "{written}" to a solid or a key.'
            if name != written and written in known:
                hint = f'Each included copy has switches of its own, unless the include has shared = ["{written}"].'
            origin.fail(key, f'names "{written}", but nothing turns that switch on. {hint}')


def _check_targets(level: Level, contents: Contents) -> None:
    """Being inside a mesh is only a doubt, since a mesh may be a hollow room."""
    for number, part in buried_targets(level).items():
        origin = contents.markers["teleporter"][number].origin
        if origin and not isinstance(part.shape, Mesh):
            origin.fail("target", f"is inside {part.source}. Put it where the feet should stand.")


def _settings(table: Table) -> dict[str, Any]:
    if "simulation" in table:
        table.fail("simulation", "holds the tick rate, which a level can't set. Set it in config.toml.")
    apply_settings(table, Feel(), MOVEMENT_KEYS)
    return read_settings(table, MOVEMENT_KEYS)


def _wrap(table: Table) -> Vec:
    size = table.allow("size").vec("size", ZERO, 0)
    if any(0 < side < 2 for side in size):
        table.fail("size", "must be 0 or at least 2 on each axis.")
    return size


def _look(table: Table, palette: Palette) -> Look:
    table.allow(*Look._fields)
    usual = Look()
    heading, elevation = table.numbers("sun", 2, usual.sun, -360, 360)
    if not 5 <= elevation <= 89:
        table.fail("sun", "must be a heading, and an elevation from 5 to 89.")
    return Look(
        sky=read_color(table, "sky", palette, usual.sky),
        horizon=read_color(table, "horizon", palette, usual.horizon),
        depths=read_color(table, "depths", palette, usual.depths),
        sunlight=read_color(table, "sunlight", palette, usual.sunlight),
        shade=read_color(table, "shade", palette, usual.shade),
        sun=(heading, elevation),
        fog=table.number("fog", usual.fog, 10, 5000),
        mist=table.number("mist") if "mist" in table else None,
        scenery=table.choice("scenery", ("peaks", "mesas", "spires", "clouds", "none"), usual.scenery),
        ambience=table.choice("ambience", ("breeze", "birds", "gale", "hum", "chimes", "none"), usual.ambience),
        music=table.choice("music", MUSIC, usual.music),
        outline=table.number("outline", usual.outline, 0, 1),
    )


def _waypoint(table: Table, named: Mapping[str, Part]) -> Waypoint:
    table.allow(*Waypoint._fields)
    name = table.text("on", "")
    if name and name not in named:
        table.fail("on", f'is "{name[:40]}", but no solid has that name. {suggestion(name, named)}')
    flags = table.flag("sprint"), table.flag("air"), table.flag("detour")
    return Waypoint(table.vec("to"), table.choice("do", ACTIONS, "walk"), named.get(name), *flags)

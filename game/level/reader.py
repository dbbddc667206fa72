"""Finding a level by name or path, and reading a level file."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from controller.vec import ZERO, Vec

from ..config.reader import apply_settings, read_settings
from ..config.schema import Feel
from ..errors import BadInput, suggestion
from ..files import decode, read_bytes
from ..paths import LEVELS
from ..table import FAR, Table
from . import limits
from .doubts import doubts_about
from .finish import read_color
from .imported import import_level, with_automatic_spawn
from .markers import MARKERS, Found, level_fields
from .model import GAME_SWITCH, UNCORRECTED, Color, Corrections, Level, Look, Part, Spot, Waypoint
from .models import SUFFIXES, refuse_other_formats
from .shapes import ShapeContext
from .solids import read_solid

FORMAT = 1
ACTIONS = ("walk", "jump", "crouch", "climb", "leap", "fall")
_ORDER = ("hub", "ramps", "mountain", "platforms", "climbing", "shaft", "frostworks")
_KEYS = ("format", "name", "blurb", "medals", "respawn_below", "wrap", "look", "palette", "solid", "route", "settings")
_LOOKS_LIKE_LEVEL = re.compile(
    r"""^[^\w\n#]*+(?:(?:spawn|solids?)\b[^\w\n]*[].=]|format[ \t]*=[ \t]*\d+[ \t]*(?:#|$))""", re.M | re.I
)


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


def _open_level_file(path: Path) -> Table:
    """A gate or a recording can name any file, so nothing is quoted from one that doesn't look like a level."""
    text = decode(read_bytes(path, limits.LEVEL_FILE), path)
    if not _LOOKS_LIKE_LEVEL.search(text):
        raise BadInput(
            f"{path}: this is not a level file: its spawn is missing, and it has no solids. "
            "A level file has a [spawn] table with position = [x, y, z]."
        )
    table = Table.parse(text, path)
    table.check_format(FORMAT)
    return table


def _read_level_file(path: Path, seen: list[Path], corrections: Corrections) -> Level:
    table = _open_level_file(path)
    table.allow(*_KEYS, *MARKERS)
    swatches = table.table("palette")
    palette = {name: read_color(swatches, name, {}, ZERO) for name in swatches.values}
    context = ShapeContext(files=seen)
    solids = table.tables("solid", limits.SOLIDS)
    parts = tuple(part for solid in solids for part in read_solid(solid, palette, context))
    _check_switches(solids, parts)
    wrap = _wrap(table.table("wrap"))
    limits.check_crowding(table, parts, wrap)
    named = {part.name: part for part in reversed(parts) if part.name}
    markers = _markers(table, palette, context) | ({"spawn": [corrections.spawn]} if corrections.spawn else {})
    if not markers["spawn"] and not any(solid.flag("markers") for solid in solids):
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
        look=_look(table.table("look"), palette),
        route=tuple(_waypoint(waypoint, named) for waypoint in table.tables("route", limits.MARKERS)),
        settings=_settings(table.table("settings")),
        corrections=corrections,
        omissions=_omissions(context),
        notes=tuple(dict.fromkeys(context.notes)),
        **level_fields(markers | {"spawn": markers["spawn"] or [Spot(ZERO)]}),
    )
    return level if markers["spawn"] else with_automatic_spawn(level)


def _medals(table: Table) -> tuple[float, ...]:
    medals = table.numbers("medals", 3, None, 0.01, FAR) if "medals" in table else []
    if medals != sorted(medals):
        table.fail("medals", "must be the gold, silver and bronze times, quickest first.")
    return tuple(medals)


def _omissions(context: ShapeContext) -> tuple[str, ...]:
    """What was left out of the level's models. A model that is used at two scales is listed once."""
    texts = (f"in {path.name}, {text}" for (path, _, _), model in context.models.items() for text in model.omissions)
    return tuple(dict.fromkeys(texts))


def _markers(table: Table, palette: Mapping[str, Color], context: ShapeContext) -> Found:
    """The level file's own come first, so its spawn and its goal win over a model's."""
    found: Found = {}
    for name, kind in MARKERS.items():
        tables = [table.table(name)] * (name in table) if kind.single else table.tables(name, limits.MARKERS)
        taken = context.markers.get(name, [])
        found[name] = [kind.read(marker, palette) for marker in tables] + taken
        if len(found[name]) > limits.MARKERS:
            table.fail(name, f"appears {len(found[name]):,} times with the models'; the limit is {limits.MARKERS:,}.")
        if kind.single and len(taken) > 1 and not tables:
            context.notes.append(f"Its models have {len(taken)} {name}s, and only the first is used.")
    for gate in table.tables("gate", limits.MARKERS):
        _check_gate(gate)
    return found


def _check_gate(table: Table) -> None:
    name = table.text("level")
    try:
        path = find_level(name, table.path.parent)
        if not os.path.isfile(path):
            raise BadInput(f"{name}: there is no such file beside this one.")
    except BadInput as error:
        table.fail("level", f"can't be found. {error}")


def _check_switches(solids: list[Table], parts: tuple[Part, ...]) -> None:
    known = {part.finish.switch for part in parts if part.finish.switch}
    for table in solids:
        name = table.table("motion").name("switch")
        if name and name not in known and name != GAME_SWITCH:
            hint = suggestion(name, known) if known else f'Add switch = "{name}" to the solid that is stood on.'
            table.fail("motion.switch", f'is "{name}", but no solid throws that switch. {hint}')


def _settings(table: Table) -> dict[str, Any]:
    if "simulation" in table:
        table.fail("simulation", "holds the tick rate, which a level can't set. Set it in config.toml.")
    apply_settings(table, Feel())
    return read_settings(table)


def _wrap(table: Table) -> Vec:
    size = table.allow("size").vec("size", ZERO, 0)
    if any(0 < side < 2 for side in size):
        table.fail("size", "must be 0 or at least 2 on each axis.")
    return size


def _look(table: Table, palette: Mapping[str, Color]) -> Look:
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
        outline=table.number("outline", usual.outline, 0, 1),
    )


def _waypoint(table: Table, named: Mapping[str, Part]) -> Waypoint:
    table.allow(*Waypoint._fields)
    name = table.text("on", "")
    if name and name not in named:
        table.fail("on", f'is "{name[:40]}", but no solid has that name. {suggestion(name, named)}')
    flags = table.flag("sprint"), table.flag("air"), table.flag("detour")
    return Waypoint(table.vec("to"), table.choice("do", ACTIONS, "walk"), named.get(name), *flags)

"""Finding a level by name or path, and reading a level file."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from controller.vec import ZERO, Vec

from ..config.reader import apply_settings, read_settings
from ..config.schema import Feel
from ..errors import BadInput, suggestion
from ..paths import LEVELS
from ..table import FAR, Table
from . import limits
from .finish import read_color
from .model import (
    UNCORRECTED,
    Collectible,
    Color,
    Corrections,
    Gate,
    Level,
    Look,
    Pad,
    Part,
    Sign,
    Spot,
    Waypoint,
    color_of,
)
from .shapes import ShapeContext
from .solids import read_solid

FORMAT = 1
MODEL_SUFFIXES = (".glb", ".gltf", ".obj")
_OTHER_MODELS = (".blend", ".fbx", ".dae", ".stl", ".ply", ".3ds", ".usd", ".usdz", ".egg", ".bam")
ACTIONS = ("walk", "jump", "crouch", "climb", "leap", "fall")
_ORDER = ("hub", "ramps", "mountain", "platforms", "climbing", "shaft")
_KEYS = """format name blurb medals respawn_below spawn wrap look palette solid sign pad checkpoint collectible gate
goal route settings"""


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
    if path.suffix.lower() in MODEL_SUFFIXES:
        from .imported import import_level  # trimesh takes long to import

        return import_level(path)
    if path.suffix.lower() in _OTHER_MODELS:
        raise BadInput(f"{path}: this kind of model can't be played. Export it as .glb, .gltf or .obj.")
    table = Table.read(path, limits.LEVEL_FILE)
    table.check_format(FORMAT)
    table.allow(*_KEYS.split())
    swatches = table.table("palette")
    palette = {name: read_color(swatches, name, {}, ZERO) for name in swatches.values}
    shop = ShapeContext(files=[] if seen is None else seen)
    parts = tuple(part for solid in table.tables("solid", limits.SOLIDS) for part in read_solid(solid, palette, shop))
    wrap = _wrap(table.table("wrap"))
    limits.check_crowding(table, [part for part in parts if part.finish.collide], wrap)
    named = {part.name: part for part in reversed(parts) if part.name}

    def each(key: str) -> list[Table]:
        return table.tables(key, limits.MARKERS)

    if "spawn" not in table:
        table.fail("spawn", "is missing; add a [spawn] table with position = [x, y, z].")
    medals = table.numbers("medals", 3, None, 0.01, FAR) if "medals" in table else []
    if medals != sorted(medals):
        table.fail("medals", "must be the gold, silver and bronze times, quickest first.")
    return Level(
        name=table.text("name", path.stem[:100], 100),
        path=path,
        spawn=_spot(table.table("spawn")),
        parts=parts,
        files=tuple(dict.fromkeys(shop.files)),
        blurb=table.text("blurb", "", 200),
        wrap=wrap,
        respawn_below=table.number("respawn_below") if "respawn_below" in table else None,
        medals=tuple(medals),
        look=_look(table.table("look"), palette),
        signs=tuple(map(_sign, each("sign"))),
        pads=tuple(map(_pad, each("pad"))),
        checkpoints=tuple(map(_spot, each("checkpoint"))),
        collectibles=tuple(map(_collectible, each("collectible"))),
        gates=tuple(_gate(gate, palette) for gate in each("gate")),
        goal=_spot(table.table("goal"), "locked") if "goal" in table else None,
        goal_locked=table.table("goal").flag("locked"),
        route=tuple(_waypoint(waypoint, named) for waypoint in each("route")),
        settings=_settings(table.table("settings")),
    )


def _settings(table: Table) -> dict[str, Any]:
    if "simulation" in table:
        table.fail("simulation", "is no part of the feel, so a level can't set it. Set it in config.toml.")
    apply_settings(table, Feel())
    return read_settings(table)


def _spot(table: Table, *other_keys: str) -> Spot:
    table.allow("position", "heading", "radius", *other_keys)
    return Spot(table.vec("position"), table.number("heading", 0), table.number("radius", 1.5, 0.05, 50))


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
    )


def _sign(table: Table) -> Sign:
    table.allow(*Sign._fields)
    size = table.number("size", 0.3, 0.05, 20)
    return Sign(
        table.vec("position"), table.number("heading", 0), table.text("text", None, 300), size, table.flag("post", True)
    )


def _pad(table: Table) -> Pad:
    table.allow(*Pad._fields)
    if ("velocity" in table) == ("target" in table):
        table.fail("velocity", "or target must be set, and only one of them.")
    target = table.vec("target") if "target" in table else None
    velocity = table.vec("velocity", ZERO, -1000, 1000)
    return Pad(
        table.vec("position"),
        table.number("radius", 1, 0.05, 50),
        velocity,
        target,
        table.number("height", 3, 0.1, 1000),
    )


def _collectible(table: Table) -> Collectible:
    table.allow("position", "secret")
    return Collectible(table.vec("position"), table.flag("secret"))


def _gate(table: Table, palette: Mapping[str, Color]) -> Gate:
    table.allow("position", "heading", "level", "color")
    name = table.text("level")
    try:
        if not os.path.isfile(find_level(name, table.path.parent)):
            raise BadInput(f"{name}: there is no such file beside this one.")
    except BadInput as error:
        table.fail("level", f"can't be found. {error}")
    color = read_color(table, "color", palette, color_of("#8fd0ff"))
    return Gate(table.vec("position"), table.number("heading", 0), name, color)


def _waypoint(table: Table, named: Mapping[str, Part]) -> Waypoint:
    table.allow(*Waypoint._fields)
    name = table.text("on", "")
    if name and name not in named:
        table.fail("on", f'is "{name[:40]}", but no solid has that name. {suggestion(name, named)}')
    flags = table.flag("sprint"), table.flag("air"), table.flag("detour")
    return Waypoint(table.vec("to"), table.choice("do", ACTIONS, "walk"), named.get(name), *flags)

"""What an object's name says about its collision, by the conventions of Godot and Unreal."""

from __future__ import annotations

import re
from typing import NamedTuple

# Blender adds .001 to a copy, and other tools add _1 or a space and a number.
_GODOT = re.compile(
    r"(?:[-_]|(?=\$)\$)(col|convcol|colonly|convcolonly|noimp|navmesh|occonly)[\d\s._]*$|\$(colonly|convcolonly|convcol|noimp)",
    re.I,
)
_UNREAL = re.compile(r"U(?:CX|BX|SP|CP)_(.+?)(\.\d+)?", re.I)


class Role(NamedTuple):
    skipped: bool = False  # with its children
    hidden: bool = False
    convex: bool = False
    stands_in_for: tuple[str, ...] = ()  # the names that its drawn mesh may have, likeliest first


def role_of(name: str) -> Role:
    found = _GODOT.search(name)
    suffix = (found[1] or found[2]).lower() if found else ""
    if suffix in ("noimp", "navmesh", "occonly"):
        return Role(skipped=True)
    if unreal := _UNREAL.fullmatch(name):
        stems = (unreal[1], re.sub(r"_\d+$", "", unreal[1]))
        names = (stem + copy for copy in (unreal[2] or "", "") for stem in stems)
        return Role(hidden=True, convex=True, stands_in_for=tuple(dict.fromkeys(names)))
    return Role(hidden=suffix.endswith("only"), convex=suffix.startswith("conv"))

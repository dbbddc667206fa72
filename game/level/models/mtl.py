"""Reading an OBJ file's material files. Whatever is wrong with them only gets a warning."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from math import isfinite
from pathlib import Path
from typing import NamedTuple

import numpy as np

from controller.vec import vec

from ...errors import BadInput
from ...files import MEGABYTE, decode, read_bytes
from ..art import Image, Mask, Material, screen_colors
from .images import count_image, find_beside, image_file, masked
from .scene import Scene

_LARGEST_FILE = 8 * MEGABYTE
_MOST_FILES = 100
_OPTION = re.compile(r"-(?:([ost])((?:\s+[-+.\d][-+.\deE]*(?=\s)){1,3})|mm\s+\S+\s+\S+|([a-zA-Z]+)\s+(\S+))\s+")
_COMMENT = re.compile(r"\s#(?!\d).*")  # 3ds Max puts a hash before a number, as in "Material #25".
_OTHER_MAPS = ("map_bump", "bump", "norm", "disp", "map_ks", "map_ns", "map_ke", "map_pr", "map_pm")


class Mapped(NamedTuple):
    """A material, and how its image is laid on a mesh."""

    material: Material = Material()
    stretch: tuple[float, ...] = (1.0, 1.0)
    shift: tuple[float, ...] = (0.0, 0.0)


def without_comment(name: str) -> str:
    return _COMMENT.sub("", name).strip()


class MaterialLibrary:
    def __init__(self, scene: Scene, lines: list[str]) -> None:
        """`lines` are what follows each `mtllib`."""
        self._scene, self._complete = scene, True
        self._statements: dict[str, dict[str, str]] = {}
        self._materials: dict[str, Mapped] = {"": Mapped()}
        self._uncommented: dict[str, str] = {}
        self._folders: dict[str, Path] = {}
        self._images: dict[Path, Image | None] = {}
        names = list(
            dict.fromkeys(name for line in dict.fromkeys(lines[: 10 * _MOST_FILES]) for name in self._names(line))
        )
        if len(names) > _MOST_FILES:
            scene.fail(f"it is past the limit of {_MOST_FILES} material files.")
        for name in names:
            self._load(find_beside(scene.path.parent, name))

    def _names(self, line: str) -> list[str]:
        """A line names several files, or one whose name has spaces."""
        if os.path.isfile(find_beside(self._scene.path.parent, line[:1000])):
            return [line]
        return [name for name in re.split(r'(?i)(?<=\.mtl)"?\s+', line) if name]

    def _load(self, path: Path) -> None:
        self._scene.files.append(path)
        try:
            if not os.path.isfile(path):
                raise BadInput
            text = decode(read_bytes(path, _LARGEST_FILE), path)
        except BadInput:
            self._scene.note(
                "These material files are missing or can't be read, so their materials are plain", path.name
            )
            self._complete = False
            return
        current: dict[str, str] = {}
        for line in text.split("\n"):
            key, rest = [*line.split(None, 1), "", ""][:2]
            if key.lower() == "newmtl":
                name = rest.strip()
                current = self._statements[name] = {}
                self._folders[name] = path.parent
                self._uncommented.setdefault(without_comment(name), name)
            elif key:
                current[key.lower()] = without_comment(rest)

    def get(self, name: str) -> Mapped:
        """A hash is part of a name where the material file has the same one. Otherwise it begins a comment."""
        if name not in self._statements:
            name = without_comment(name)
            name = name if name in self._statements else self._uncommented.get(name, name)
        if name not in self._materials:
            if name not in self._statements and self._complete and name.lower() not in ("none", "(null)", "default"):
                self._scene.note("These materials are in no material file, so they are plain", name)
            self._materials[name] = self._read(name, self._statements[name]) if name in self._statements else Mapped()
        return self._materials[name]

    def _read(self, name: str, statements: dict[str, str]) -> Mapped:
        diffuse = _numbers(statements.get("kd", ""))
        if "kd" in statements and len(diffuse) not in (1, 3, 4):
            self._scene.note("The colours of these materials can't be read, so they are plain", name)
            diffuse = []
        if any(key in statements for key in _OTHER_MAPS):
            self._scene.omit("maps other than the base colour, in", name)
        image, options = self._map(name, statements.get("map_kd", ""))
        # One number is a grey. Maya writes black where an image gives the colour.
        color = np.resize(diffuse, 3) if diffuse and (any(diffuse) or not image) else None
        mask, mask_options = self._map(name, statements.get("map_d", ""))
        if mask and mask is not image:
            options = options if image else mask_options
            image = masked(self._scene, image, Mask(mask, "A" if mask.has_alpha else "L"), own_alpha=False)
        opacity = _opacity(statements)
        wrap = "clamp" if options.get("clamp") == "on" else "repeat"
        material = Material(
            color=None if color is None else vec(screen_colors(color / (255 if color.max() > 2 else 1))),
            opacity=min(1.0, max(0.0, opacity)),
            image=image,
            blend=opacity < 1 or bool(image and (image.has_alpha or image.mask)),
            wrap=(wrap, wrap),
        )
        stretch, shift = _numbers(options.get("s", "")), _numbers(options.get("o", ""))
        return Mapped(material, (*stretch, 1.0, 1.0)[:2], (*shift, 0.0, 0.0)[:2])

    def _map(self, material: str, statement: str) -> tuple[Image | None, dict[str, str]]:
        """The image that a statement names, and the options before its name."""
        options, statement = {}, statement[:1000]
        while option := _OPTION.match(statement):
            options[option[1] or option[3]] = option[2] or option[4]
            statement = statement[option.end() :]
        if not statement:
            return None, options
        path = find_beside(self._folders[material], statement)
        path = path if os.path.isfile(path) else find_beside(self._scene.path.parent, statement)
        if path not in self._images:
            count_image(self._scene)
            self._images[path] = image_file(self._scene, path)
        return self._images[path], options


def _opacity(statements: dict[str, str]) -> float:
    """`d` is the opacity, and `Tr` its opposite. Some exporters write `Tr 1` for opaque, so that is ignored."""
    if dissolve := _numbers(statements.get("d", "")):
        return dissolve[0]
    return next((1 - clear for clear in _numbers(statements.get("tr", "")) if clear < 1), 1.0)


def _numbers(text: str) -> list[float]:
    """The numbers that a statement starts with."""
    values = []
    with suppress(ValueError):
        for word in text.partition("#")[0].replace(",", ".").split()[:4]:
            values.append(float(word))
    return values if all(map(isfinite, values)) else []

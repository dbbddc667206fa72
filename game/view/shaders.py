"""Shaders for the OpenGL 3.2 core profile, from assets/shaders."""

from __future__ import annotations

from functools import cache

from panda3d.core import Shader

from ..paths import ASSETS


@cache
def load_shader(vertex: str, fragment: str = "", *, flat: bool = False, **defines: int) -> Shader:
    """A define that is 0 is left undefined. A flat shader is for the menus, and has none of the scene's inputs."""
    head = "#version 150\n" + "".join(f"#define {name} {value:d}\n" for name, value in defines.items() if value)
    head += "" if flat else _source("common.glsl")
    return Shader.make(Shader.SL_GLSL, head + _source(f"{vertex}.vert"), head + _source(f"{fragment or vertex}.frag"))


def _source(name: str) -> str:
    return (ASSETS / "shaders" / name).read_text("utf-8")

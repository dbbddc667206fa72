"""Mesa forgives what other drivers don't, so the shaders are also held to the specification."""

import os
import re
import shutil
import subprocess
import sys
from io import BytesIO
from itertools import product

import numpy as np
import pytest
from panda3d.core import Shader, ShaderAttrib
from PIL import Image

from game.paths import ASSETS
from game.view.particles import SHAPE_DEFINES
from game.view.shaders import load_shader
from tests.kit import FLOOR, ROOT, level_of, shipped


def every_shader():
    yield load_shader("panel", flat=True)
    names = {path.stem for path in (ASSETS / "shaders").glob("*.vert")} - {"panel", "particle", "cloud"}
    for high in (0, 1):
        common = {"REPEATS": high}
        yield load_shader("particle", **SHAPE_DEFINES, **common)
        yield load_shader("figure", FACE=1, AIM_CLEAR=1, SHADOWS=2 * high, **common)
        for vertex, fragment in [
            *zip(names, names, strict=True),
            ("glow", "portal"),
            ("glow", "words"),
            ("cloud", "sky"),
        ]:
            yield load_shader(vertex, fragment, **common)
    for shadows in range(3):
        for detailed, cutout in ((0, 0), (1, 0), (1, 1)):
            yield load_shader("surface", SHADOWS=shadows, DETAILED=detailed, CUTOUT=cutout)
        for grain, more in product((1, 2), ({"NO_PATTERN": 1}, {"DETAILED": 1})):
            yield load_shader("surface", SHADOWS=shadows, GRAIN=grain, **more)
        yield load_shader("decor", SHADOWS=shadows, LIGHT=shadows == 1)
    yield load_shader("flow", FALLING=1)


@pytest.fixture
def programs(write):
    """The two files of each shader."""
    if not shutil.which("glslangValidator"):
        pytest.skip("needs glslangValidator")
    stages = {"vert": Shader.ST_vertex, "frag": Shader.ST_fragment}
    return [
        [write(f"{number}.{suffix}", shader.get_text(stage)) for suffix, stage in stages.items()]
        for number, shader in enumerate(every_shader())
    ]


def test_every_shader_compiles_and_links_in_the_reference_compiler(programs):
    for files in programs:
        done = subprocess.run(["glslangValidator", "-l", *files], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("quality", ["low", "high"])
def test_every_uniform_that_is_declared_has_been_set(start_game, quality):
    """A driver that keeps an unused uniform makes Panda3D raise if it has no value."""
    game, missing = start_game(shipped("frostworks"), quality), set()
    game.menus.pause()
    game.frame(0.0)
    for root in (game.base.render, game.base.render2d):
        for path in root.find_all_matches("**/+GeomNode"):
            attrib = path.get_net_state().get_attrib(ShaderAttrib)
            shader = attrib and attrib.get_shader()
            if shader and (text := shader.get_text(Shader.ST_fragment)).startswith("#version 150"):
                unconditional = re.sub(r"(?ms)^#if.*?^#endif", "", text + shader.get_text(Shader.ST_vertex))
                names = re.findall(r"(?m)^uniform \w+ (?!p3d_|osg_)(\w+)[;\[]", unconditional)
                missing |= {(path.name, name) for name in names if not attrib.has_shader_input(name)}
    assert not missing


@pytest.mark.skipif(sys.platform != "linux", reason="needs Mesa")
def test_a_driver_with_only_opengl_3_2_draws_high_quality_as_low(write, tmp_path):
    old = os.environ | {"MESA_GL_VERSION_OVERRIDE": "3.2", "MESA_GLSL_VERSION_OVERRIDE": "150"}
    pictures = []
    for quality in ("high", "low"):
        config = write("c.toml", f'[graphics]\nquality = "{quality}"\nwidth = 320\nheight = 240')
        words = [level_of(write, FLOOR).path, "--config", config, "--screenshot", tmp_path / "shot.png"]
        done = subprocess.run([sys.executable, ROOT / "main.py", *words], env=old, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        pictures.append(np.asarray(Image.open(BytesIO((tmp_path / "shot.png").read_bytes())), float))
    assert abs(pictures[0] - pictures[1]).mean() < 0.5

"""How long a large textured model takes to show its first frame: `python -m benchmarks.load`.

It times the whole of `main.py MODEL --screenshot`, which also draws a second frame and saves the picture.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np
from PIL import Image

from game.paths import ROOT

_SIDE = 317  # vertices each way, for 199,712 triangles
_IMAGES, _IMAGE_SIDE = 4, 2048
_RUNS = 3


def write_hills(folder: Path) -> Path:
    """As an OBJ file, which is the slower format to read."""
    x, z = np.mgrid[:_SIDE, :_SIDE].reshape(2, -1) / 2
    points = np.stack([x, 0.4 * np.sin(x / 2) * np.cos(z / 3), z], 1).tolist()
    grid = np.arange(1, _SIDE**2 + 1).reshape(_SIDE, _SIDE)
    quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], -1).reshape(-1, 4)
    lines = ["mtllib hills.mtl", "vn 0 1 0"]
    lines += [f"v {a:.5f} {b:.5f} {c:.5f}\nvt {a / 8:.5f} {c / 8:.5f}" for a, b, c in points]
    rng = np.random.default_rng(0)
    for number, faces in enumerate(np.split(quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3), _IMAGES)):
        pixels = rng.integers(90, 150, (_IMAGE_SIDE, _IMAGE_SIDE, 3), np.uint8)
        Image.fromarray(pixels).save(folder / f"{number}.png", compress_level=1)
        lines += [f"usemtl {number}", *("f " + " ".join(f"{k}/{k}/1" for k in face) for face in faces.tolist())]
    (folder / "hills.mtl").write_text("".join(f"newmtl {n}\nmap_Kd {n}.png\n" for n in range(_IMAGES)))
    (folder / "hills.obj").write_text("\n".join(lines))
    return folder / "hills.obj"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        model, config = write_hills(folder), folder / "config.toml"
        config.write_text('graphics.quality = "low"')
        command = [sys.executable, ROOT / "main.py", model, "--config", config, "--screenshot", folder / "frame.png"]
        for _ in range(_RUNS):
            began, used = perf_counter(), sum(os.times()[2:4])
            subprocess.run(list(map(str, command)), check=True, env=os.environ | {"SUREFOOT_HOME": scratch})
            print(f"{perf_counter() - began:.1f} s, and {sum(os.times()[2:4]) - used:.1f} s of processor time")


if __name__ == "__main__":
    main()

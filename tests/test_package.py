import os
import subprocess
import sys
import zipfile

from .kit import ROOT, glb, square


def test_the_wheel_gives_a_command_that_works_from_any_folder(offscreen, tmp_path, write, home):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    info = next(site.glob("*.dist-info"))
    assert {path.name for path in site.iterdir()} == {"controller", "surefoot", info.name}
    assert not list(site.rglob("*.pyc"))
    assert "License-Expression: MIT" in (info / "METADATA").read_text("utf-8")
    assert (site / "controller" / "LICENSE").read_text() == (info / "licenses" / "LICENSE").read_text()
    start = "import sys, importlib.metadata as m; sys.exit(m.entry_points(name='surefoot')['surefoot'].load()())"

    def surefoot(*words):
        env = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.run(
            [sys.executable, "-c", start, *words], cwd=tmp_path, env=env, capture_output=True, text=True
        )

    first = surefoot("check")
    assert (first.returncode, str(home / "config.toml") in first.stderr) == (0, True)
    assert str(site / "surefoot" / "_data" / "levels" / "shaft.toml") in first.stdout
    (home / "config.toml").write_text('[graphics]\nwidth = 400\nheight = 300\nquality = "low"')
    write("mine.glb", glb([{"mesh": 0}], [[square(5)]]))
    second = surefoot("mine.glb", "--screenshot", "mine.png")
    assert (second.returncode, second.stderr) == (0, "")
    assert (tmp_path / "mine.png").read_bytes()[16:24] == (400).to_bytes(4) + (300).to_bytes(4)

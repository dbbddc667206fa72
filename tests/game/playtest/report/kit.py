"""Levels that are playtested in a moment, and ways to look at a report."""

import json
import subprocess

from tests.kit import SPAWN, block, slab

QUICK = ("--effort", 0.1, "--cores", 1)
START = SPAWN + slab((-2, 2), (-2, 4))
WON = START + block("[goal]", position=[0, 3.5, 0])
BLOCKED = START + block("[goal]", position=[0, 60, 0])
LOST_GEM = WON + block("[[collectible]]", position=[0, 0, 30])


def far_side(gap):
    return slab((-2, 2), (4 + gap, 10 + gap)) + block("[goal]", position=[0, 8 + gap, 0])


def entries_in(folder):
    return json.loads((folder / "report.json").read_text("utf-8"))["levels"]


def drawings_in(folder):
    data = (folder / "index.html").read_text("utf-8").partition('type="application/json">')[2]
    return json.loads(data.partition("</script>")[0])["levels"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def in_a_shell(shown, folder):
    """Runs a command that was shown for watching a recording, with `simulate` in place of the window."""
    assert "main.py" in shown
    program, _, rest = shown.partition("main.py")
    quote, _, arguments = rest.partition(" ")
    line = f"{program}main.py{quote} simulate {arguments}"
    return subprocess.run(line, shell=True, cwd=folder, capture_output=True, text=True)

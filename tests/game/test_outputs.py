"""No output replaces an input, another output, a newer format or a file of another kind."""

import os

import pytest

from game.config.schema import Feel
from game.outputs import check_outputs
from game.sim.recording import RECORDING, recording_text
from game.sim.trace import TRACE
from tests.kit import FLOOR, SPAWN, block, solid

WALK = block("[[input]]", seconds=0.1, move=[0, 1])


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("l.toml --record l.toml", "an input"),
        ("l.toml --record link.toml", "an input"),
        ("l.toml --config empty.toml --trace empty.toml", "an input"),
        ("l.toml --trace floor.obj", "an input"),
        ("l.toml --screenshot missing.png", "an input"),
        ("l.toml --input run.toml --record ./run.toml", "an input"),
        ("l.toml --record new.toml --trace NEW.toml", "where a recording goes"),
        ("hub --record l.toml", "not a recording"),
        ("hub --record by-hand.toml", "not a recording"),
        ("hub --record newer.toml", "newer Surefoot"),
        ("hub --trace run.toml", "not a trace"),
        ("hub --screenshot text.png", "not a PNG"),
        ("hub --record default", "plain file"),
        ("playtest l.toml --junit l.toml", "an input"),
        ("playtest l.toml --junit run.toml", "not a JUnit"),
        ("playtest l.toml --junit out/index.html --out out", "where a playtest's page goes"),
        ("playtest l.toml --junit out --out out", "where a playtest's report goes"),
        ("playtest l.toml --out l.toml", "can't be saved"),
        ("soak l.toml --out .", "not a recording"),
    ],
)
def test_a_harmful_output_is_refused_before_any_work(command, write, tmp_path, monkeypatch, words, said):
    monkeypatch.chdir(tmp_path)
    write("floor.mtl", "newmtl a\nmap_Kd missing.png\n")
    write("floor.obj", "mtllib floor.mtl\nusemtl a\nv 0 0 0\nv 9 0 0\nv 0 0 9\nf 1 2 3\n")
    os.link(write("l.toml", SPAWN + FLOOR + solid("mesh", file="floor.obj")), "link.toml")
    others = {"empty.toml": "", "by-hand.toml": WALK, "newer.toml": "format = 99", "text.png": "text"}
    for name, text in (others | {"run.toml": recording_text(Feel(), []), "soak-1.toml": SPAWN}).items():
        write(name, text)

    def everything():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    before = everything()
    status, out, err = command(*words.split())
    assert (status, out, said in err, everything()) == (2, "", True, before), err


def test_an_earlier_output_of_the_same_kind_or_an_empty_file_may_be_replaced(command, write):
    trace = command("simulate", write("l.toml", SPAWN), "--input", write("i.toml", WALK))[1]
    assert TRACE.recognizes(write("trace", trace)) and RECORDING.recognizes(write("r.toml", recording_text(Feel(), [])))
    check_outputs([(write("trace", trace), TRACE), (write("empty.toml", ""), RECORDING)], [write("l.toml", SPAWN)])

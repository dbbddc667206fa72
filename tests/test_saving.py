"""Nothing that was stored is lost."""

import json
import subprocess
import sys

import pytest

from game import files
from game.app.records import Record, Records
from game.config.schema import Feel
from game.errors import BadInput

from .kit import ROOT, tuned

RUN = Record(61.5, (0, 2), ((0.0, 0.0, 0.0, 0.0, 0.0, 0.0), (1.0, 2.0, 3.0, 90.0, 1.0, 0.0)))


def save_in_a_process(path, before):
    code = (
        f"import sys, os, pathlib\nfrom game import files\n{before}\nfiles.save(pathlib.Path(sys.argv[1]), 'x' * 99999)"
    )
    return subprocess.run([sys.executable, "-c", code, path], cwd=ROOT, capture_output=True, text=True)


def test_a_kill_during_a_save_leaves_the_old_file(write):
    path = write("kept.txt", "old")
    assert save_in_a_process(path, "os.fsync = lambda _: os._exit(9)").returncode == 9
    assert path.read_text() == "old"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_full_disk_leaves_the_old_file_and_no_litter(write):
    path = write("folder/kept.txt", "old")
    done = save_in_a_process(path, "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))")
    assert "kept.txt: it can't be saved" in done.stderr
    assert [(p.name, p.read_text()) for p in path.parent.iterdir()] == [("kept.txt", "old")]


def test_a_folder_that_cant_be_written_is_an_error_and_no_crash(write):
    blocked = write("not a folder", "mine")
    with pytest.raises(BadInput, match="can't be saved"):
        files.save(blocked / "new.txt", "new")
    records = Records(blocked)
    records.submit("ramps", Feel(), RUN)
    assert (len(records.problems), blocked.read_text()) == (1, "mine")


def test_records_keep_the_best_time_and_everything_collected(home):
    Records(home).submit("ramps", Feel(), RUN)
    assert Records(home).submit("ramps", Feel(), Record(70.0, (1,))) == RUN
    assert Records(home).load("ramps", Feel()) == RUN._replace(collected=(0, 1, 2))
    Records(home).submit("ramps", Feel(), Record(50.0))
    assert Records(home).load("ramps", Feel()).seconds == 50


def test_each_level_and_feel_has_its_own_record(home):
    records = Records(home)
    records.submit("ramps", Feel(), RUN)
    assert records.load("shaft", Feel()) == records.load("ramps", tuned(jump__height=3).feel) == Record()
    assert records.load("ramps", tuned(simulation__tick_rate=120, audio__volume=0).feel) == RUN


def test_a_format_1_record_opens_under_its_released_name(home, write):
    stored = {"format": 1, "level": "ramps", "settings": {}, "seconds": 61.5, "collected": [0, 2], "ghost": RUN.ghost}
    write("home/records/ramps-405ff6aa2f25072b.json", json.dumps(stored))
    assert Records(home).load("ramps", Feel()) == RUN


@pytest.mark.parametrize("damage", [b"", b"{", b"[]", b"\xff\x00\xfe", b'{"format": 1, "seconds": NaN}'])
def test_a_damaged_record_is_set_aside_and_never_overwritten(home, damage):
    records = Records(home)
    records.submit("ramps", Feel(), RUN)
    (path,) = (home / "records").iterdir()
    for _ in range(2):
        path.write_bytes(damage)
        records.submit("ramps", Feel(), RUN)
    assert records.load("ramps", Feel()) == RUN
    assert [p.read_bytes() for p in path.parent.glob("*.damaged-*")] == [damage, damage]
    assert "set aside" in records.problems[0]


def test_a_newer_record_is_left_alone(home):
    records = Records(home)
    records.submit("ramps", Feel(), RUN)
    (path,) = (home / "records").iterdir()
    path.write_text('{"format": 3}')
    records.submit("ramps", Feel(), RUN)
    assert (path.read_text(), "newer" in records.problems[0]) == ('{"format": 3}', True)

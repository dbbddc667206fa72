"""Nothing that was stored is lost."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from game import files
from game.app.records import Record, Records
from game.config.schema import ENTRIES, Feel
from game.errors import BadInput
from tests.kit import ROOT, tuned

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


RELEASED_RAMPS = "2dd4146df94d06de"


@pytest.fixture
def released(home):
    shutil.copytree(ROOT / "tests/samples/records-1", home / "records")
    return Records(home)


def test_format_1_records_open_whole_as_an_earlier_version_and_are_never_rewritten(released, home):
    before = {path: path.read_bytes() for path in (home / "records").iterdir()}
    assert released.load("ramps", Feel(), RELEASED_RAMPS) == Record(collected=RUN.collected)
    assert released.best_other("ramps", Feel(), RELEASED_RAMPS) == (RUN, "earlier version")
    assert released.best_other("ramps", tuned(jump__distance=5.0).feel, RELEASED_RAMPS).record.seconds == 55
    released.submit("ramps", Feel(), Record(70.0, (1,)), RELEASED_RAMPS)
    assert Records(home).load("ramps", Feel(), RELEASED_RAMPS)[:2] == (70, (0, 1, 2))
    assert {path: path.read_bytes() for path in before} == before


def test_a_format_2_record_opens_whole_as_an_earlier_version(home):
    (path,) = shutil.copytree(ROOT / "tests/samples/records-2", home / "records").iterdir()
    records, before = Records(home), path.read_bytes()
    version = json.loads(before)["version"]
    assert records.best_other("sample", Feel(), version) == (RUN._replace(splits=((0, 12.5),)), "earlier version")
    assert records.submit("sample", Feel(), Record(70.0), version).seconds is None
    assert (path.read_bytes(), records.load("sample", Feel(), version).seconds) == (before, 70)


def test_a_record_of_another_version_or_feel_is_shown_but_not_raced(home):
    records, assisted = Records(home), tuned(assist__air_jumps=1).assisted_feel
    records.submit("ramps", assisted, Record(9.0, (5,)), "first")
    assert records.best_other("ramps", Feel(), "first").why == "assisted"
    records.submit("ramps", Feel(), RUN, "first")
    assert records.load("ramps", Feel(), "edited") == Record()
    assert records.best_other("ramps", Feel(), "edited") == (RUN, "earlier version")
    assert records.best_other("ramps", tuned(move__speed=9).feel, "first") == (RUN, "other settings")
    assert records.collected("ramps") == (0, 2, 5)


def test_a_changed_default_misfiles_no_record(released, monkeypatch):
    released.submit("shaft", Feel(), RUN)
    monkeypatch.setitem(ENTRIES, "move.speed", ENTRIES["move.speed"]._replace(default=8.0))
    assert (released.load("shaft", tuned(move__speed=8).feel), released.load("shaft", Feel())) == (Record(), RUN)
    assert released.best_other("ramps", Feel(), RELEASED_RAMPS) == (RUN, "earlier version")


def test_a_new_setting_at_its_default_leaves_a_record_where_it_was(home):
    Records(home).submit("ramps", Feel(), RUN)
    (path,) = (home / "records").iterdir()
    stored = json.loads(path.read_text())
    del stored["settings"]["move.wall_slide"]
    path.write_text(json.dumps(stored))
    assert Records(home).load("ramps", Feel()) == RUN
    assert Records(home).load("ramps", tuned(move__wall_slide=1).feel) == Record()


def test_a_format_1_record_of_a_users_model_is_not_current_since_its_spawn_may_have_moved(home, write):
    level = write("mine.glb", "").as_posix()
    stored = {"format": 1, "level": level, "settings": {}, "seconds": 9, "collected": [], "ghost": []}
    write(f"home/records/mine-{'0' * 16}.json", json.dumps(stored))
    assert Records(home).load(level, Feel(), "today's") == Record()
    assert Records(home).best_other(level, Feel(), "today's") == (Record(9), "earlier version")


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
    path.write_text('{"format": 99}')
    records.submit("ramps", Feel(), RUN)
    assert (path.read_text(), "newer" in records.problems[0]) == ('{"format": 99}', True)


@pytest.mark.skipif(sys.platform == "win32", reason="there a draft is removed only once it is a minute old")
def test_the_next_save_in_a_folder_removes_the_draft_of_a_killed_one(write):
    path = write("kept.txt", "old")
    save_in_a_process(path, "os.fsync = lambda _: os._exit(9)")
    (draft,) = path.parent.glob("*.tmp")
    files.save(path.with_name("other.txt"), "")
    assert not draft.exists()


def test_old_drafts_are_removed_but_never_a_live_one_or_another_programs(write):
    live, old, foreign = (
        write(f".{name}.tmp", "")
        for name in (f"b.{os.getpid()}.surefoot", f"a.{os.getpid()}.surefoot", f"b.{os.getpid()}")
    )
    for path in (old, foreign):
        os.utime(path, (1e9, 1e9))
    files.save(live.with_name("a"), "")
    assert [path.exists() for path in (live, old, foreign)] == [True, False, True]


def test_a_save_waits_for_a_scanner_to_let_go(write, monkeypatch):
    path, replace, refusals = write("kept.txt", "old"), os.replace, [PermissionError(13, "Access is denied")] * 3

    def held(*paths):
        if refusals:
            raise refusals.pop()
        replace(*paths)

    monkeypatch.setattr(os, "replace", held)
    files.save(path, "new")
    assert path.read_text() == "new"

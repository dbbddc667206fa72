"""What a report says, how it compares with another, and how the game shows it."""

import json

import pytest

from game.errors import BadInput
from game.level.reader import read_level
from game.playtest import jobs
from game.playtest.report.stored import last_report
from tests.kit import SPAWN, block, slab

from .kit import QUICK, START, contents, entries_in, far_side

COURSE = START + far_side(5) + block("[[collectible]]", position=[0, 14, 1])
RIM = [((-7, 7), (-4, 3)), ((-7, 7), (7, 10)), ((-7, -2), (3, 7)), ((2, 7), (3, 7))]
YARD = "".join(slab(x, y, 0, 5) for x, y in RIM) + slab((-2, 2), (3, 7), -4)
PIT = 'name = "</script><b>"\n' + SPAWN + YARD + block("[goal]", position=[5, 0, 0])


def entry_in(folder):
    return entries_in(folder)[0]


def test_the_report_names_files_that_show_what_it_claims(command, write, tmp_path):
    pit, wide = write("pit.toml", PIT), write("gap.toml", START + far_side(20))
    status, out, err = command("playtest", pit, wide, "--out", tmp_path / "report", *QUICK)
    assert (status, err, "pit: a trap" in out, "gap: blocked" in out) == (1, "", True, True)
    first, second = json.loads((tmp_path / "report" / "report.json").read_text("utf-8"))["levels"]
    assert (first["verdict"], second["verdict"], second["run"]) == ("finished", "blocked", None)
    assert '"goal"' in command("simulate", pit, "--input", tmp_path / "report" / first["run"])[1]
    for level, entry in ((pit, first), (wide, second)):
        trace = command("simulate", level, "--input", tmp_path / "report" / entry["findings"][0]["recording"])[1]
        heights = [json.loads(line)["position"][2] for line in trace.splitlines()]
        assert heights[0] > -1.5 > heights[-1]
    page = (tmp_path / "report" / "index.html").read_text("utf-8")
    assert (page.count("</script>"), "<b>" in page, "://" in page) == (2, False, False)


def test_the_report_is_the_same_on_any_number_of_cores(command, write, tmp_path, monkeypatch):
    level, saved = write("l.toml", PIT + slab((8, 10), (0, 2), motion={"path": [[0, 6, 2]]})), []
    monkeypatch.setattr("game.playtest.run.Pool", lambda cores: jobs.Pool(cores, eager=True))
    for cores in (1, 2):
        command("playtest", level, "--out", tmp_path / "report", "--effort", 0.1, "--cores", cores, "--seed", 5)
        saved.append(contents(tmp_path / "report"))
    assert (saved[0] == saved[1], len(saved[0]) > 4) == (True, True)


def test_what_a_config_broke_is_listed(command, write, tmp_path):
    level, old = write("l.toml", COURSE), write("old.toml", "")
    slow = write("slow.toml", "move.speed = 2")
    out = command("playtest", level, "--config", slow, "--against", old, "--out", tmp_path, *QUICK)[1]
    assert "change: the verdict was finished, and is now blocked" in out
    assert "change: collectible 1 at (0, 14, 1) can no longer be reached" in out
    assert [change["area"] for change in entry_in(tmp_path)["changes"] if "area" in change] == [24]


def test_what_an_edit_changed_since_a_report_is_listed(command, write, tmp_path):
    level = write("l.toml", COURSE + slab((20, 24), (0, 4)))
    command("playtest", level, "--out", tmp_path, *QUICK)
    assert "nothing has changed" in command("playtest", level, "--against", tmp_path, "--out", tmp_path, *QUICK)[1]
    write("l.toml", START + far_side(6) + slab((2, 24), (-2, 0)) + slab((20, 24), (0, 4)))
    command("playtest", level, "--against", tmp_path / "report.json", "--out", tmp_path, *QUICK)
    changes = {change["kind"]: change for change in reversed(entry_in(tmp_path)["changes"])}
    assert changes["gained"]["area"] > 40
    assert changes["margin"]["before"] - changes["margin"]["after"] == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize("text", ["[]", '{"format": 2}', '{"format": 1, "levels": [{"name": "l", "level": ""}]}', "\0"])
def test_a_damaged_report_is_refused_before_the_work(command, write, tmp_path, text):
    status, _, err = command("playtest", write("l.toml", COURSE), "--against", write("r.json", text), "--out", tmp_path)
    assert (status, "r.json" in err, (tmp_path / "report.json").exists()) == (2, True, False)


def test_the_last_report_is_found_wherever_it_was_put(command, write, tmp_path):
    level = write("some level.toml", COURSE)
    assert last_report(read_level(level)) is None
    command("playtest", level, "--out", tmp_path / "elsewhere", *QUICK)
    assert last_report(read_level(level)).floor.reached_area == pytest.approx(48, abs=0.5)
    (tmp_path / "elsewhere" / entry_in(tmp_path / "elsewhere")["map"]).write_text('{"format": 1}')
    with pytest.raises(BadInput, match="damaged"):
        last_report(read_level(level))


def test_the_game_shows_the_report_steps_through_it_and_plays_its_ghost(command, write, tmp_path, start_game):
    level = write("pit.toml", PIT)
    command("playtest", level, "--out", tmp_path / "report", *QUICK)
    game = start_game(read_level(level))
    game.actions["playtest"]()
    assert not game.view.scene.root.find("report/patches").is_empty()
    game.actions["playtest_next"]()
    assert game.play.flying[1] == pytest.approx(5, abs=9) and game.play.aim.pitch < 0
    game.actions["playtest_run"]()
    heights = []
    for _ in range(40):
        game.frame(0.05)
        heights.append(game.play.flying[2])
    assert min(heights) < heights[0] - 1
    game.actions["playtest"]()
    assert game.view.scene.root.find("report").is_empty()

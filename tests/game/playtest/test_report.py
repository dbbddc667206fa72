"""The playtest's commands and its report."""

import json
import tomllib

import pytest

from controller import Intent
from game.config.schema import Feel
from game.errors import BadInput
from game.level.reader import read_level
from game.playtest.report.stored import last_report
from game.playtest.route import follow_route
from game.sim.recording import recording_text
from game.sim.simulation import Order
from tests.game.playtest.test_search import START, far_side, flat, marker, mesh, yard
from tests.kit import FORWARD, ROOT, SPAWN, block, slab

QUICK = ("--effort", 0.1, "--cores", 1)
COURSE = SPAWN + START + far_side(5) + marker("collectible", 0, 14, 1)
PIT = 'name = "</script><b>"\n' + SPAWN + yard(4) + block("[goal]", position=[5, 0, 0])


def entry_in(folder):
    return json.loads((folder / "report.json").read_text("utf-8"))["levels"][0]


def recording(*holds):
    return recording_text(Feel(), [Order(intent) for intent, ticks in holds for _ in range(ticks)])


def test_the_report_names_files_that_show_what_it_claims(command, write, tmp_path):
    pit, wide = write("pit.toml", PIT), write("gap.toml", SPAWN + START + far_side(9))
    status, out, err = command("playtest", pit, wide, "--out", tmp_path / "report", *QUICK)
    assert (status, err, "pit: a trap at" in out, "gap: blocked: a gap of 9.0 m" in out) == (1, "", True, True)
    first, second = json.loads((tmp_path / "report" / "report.json").read_text("utf-8"))["levels"]
    assert (first["verdict"], second["verdict"], second["run"]) == ("finished", "blocked", None)
    assert '"goal"' in command("simulate", pit, "--input", tmp_path / "report" / first["run"])[1]
    for level, entry in ((pit, first), (wide, second)):
        trace = command("simulate", level, "--input", tmp_path / "report" / entry["findings"][0]["recording"])[1]
        heights = [json.loads(line)["position"][2] for line in trace.splitlines()]
        assert heights[0] > -1.5 > heights[-1]
    page = (tmp_path / "report" / "index.html").read_text("utf-8")
    assert (page.count("</script>"), "<b>" in page, "://" in page) == (2, False, False)


def test_the_report_is_the_same_on_any_number_of_cores(command, write, tmp_path):
    level = write(
        "l.toml", PIT + slab((8, 10), (0, 2), motion={"path": [[0, 6, 2]]}) + mesh(write, flat((-12, -9), (0, 3), 1))
    )
    saved = []
    for cores in (1, 3):
        command("playtest", level, "--out", tmp_path / "report", "--effort", 0.1, "--cores", cores, "--seed", 5)
        saved.append({path.name: path.read_bytes() for path in (tmp_path / "report").iterdir()})
    assert (saved[0] == saved[1], len(saved[0]) > 4) == (True, True)


def test_what_a_config_broke_is_listed(command, write, tmp_path):
    level, old = write("l.toml", COURSE), write("old.toml", "")
    slow = write("slow.toml", "move.speed = 3.5")
    out = command("playtest", level, "--config", slow, "--against", old, "--out", tmp_path, *QUICK)[1]
    assert "change: the verdict was finished, and is now blocked" in out
    assert "change: collectible 1 at (0, 14, 1) can no longer be reached" in out
    assert [change["area"] for change in entry_in(tmp_path)["changes"] if "area" in change] == [24]


def test_what_an_edit_changed_since_a_report_is_listed(command, write, tmp_path):
    level = write("l.toml", COURSE + slab((20, 24), (0, 4)))
    command("playtest", level, "--out", tmp_path, *QUICK)
    assert "nothing has changed" in command("playtest", level, "--against", tmp_path, "--out", tmp_path, *QUICK)[1]
    write("l.toml", SPAWN + START + far_side(6) + slab((2, 24), (-2, 0)) + slab((20, 24), (0, 4)))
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
    (tmp_path / "elsewhere" / "some level-map.json").write_text('{"format": 1}')
    with pytest.raises(BadInput, match="damaged"):
        last_report(read_level(level))


def test_peoples_falls_and_finishes_are_mapped(command, write, tmp_path):
    level, sprint = write("l.toml", COURSE), FORWARD._replace(sprint=True)
    write("plays/fell.toml", recording((FORWARD, 60), (Intent(), 240)))
    write("plays/won.toml", recording((sprint, 26), (sprint._replace(jump=True), 80)))
    write("plays/notes.toml", "seconds = ")
    out = command("playtest", level, "--recordings", tmp_path / "plays", "--out", tmp_path / "report", *QUICK)[1]
    plays = entry_in(tmp_path / "report")["plays"]
    assert (plays["attempts"], len(plays["finishes"]), "a recording was left out" in out) == (2, 1, True)
    places = {place["kind"]: place["position"][1] for place in plays["places"]}
    assert places == {"fell": pytest.approx(4, abs=0.3), "gave up": pytest.approx(0, abs=0.3)}
    assert command("playtest", level, "--recordings", tmp_path / "none")[0] == 2


@pytest.mark.parametrize("name", ["platforms", "climbing"])
def test_a_recording_becomes_a_route_that_the_bot_follows(command, write, name):
    level = read_level(ROOT / "levels" / f"{name}.toml")
    run = write("run.toml", recording_text(Feel(), map(Order, follow_route(level, Feel(), detours=False).intents)))
    status, out, err = command("route", name, "--input", run)
    assert (status, len(tomllib.loads(out)["route"]) > 20) == (0, True), err


def test_a_route_leaves_out_the_attempts_that_failed(command, write):
    sprint = FORWARD._replace(sprint=True)
    run = write(
        "run.toml", recording((Intent((1.0, 0.0)), 40), (Intent(), 240), (sprint, 26), (sprint._replace(jump=True), 80))
    )
    route = command("route", write("l.toml", COURSE), "--input", run)[1]
    assert max(abs(waypoint["to"][0]) for waypoint in tomllib.loads(route)["route"]) < 0.1
    assert follow_route(read_level(write("routed.toml", COURSE + route)), Feel(), detours=False).end.progress.finished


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

"""People's recordings: the heat map, proofs and routes all come from the path that was really taken."""

import tomllib

import pytest

from controller import Intent
from game.config.schema import Feel
from game.level.reader import read_level
from game.playtest import run
from game.playtest.route import follow_route
from game.sim.recording import recording_text, steps_taken
from game.sim.simulation import Order
from tests.kit import FORWARD, slab

from .report.kit import QUICK, START, entries_in, far_side

COURSE = START + far_side(5)
SPRINT = FORWARD._replace(sprint=True)
FALL, WIN = [(FORWARD, 60), (Intent(), 240)], [(SPRINT, 26), (SPRINT._replace(jump=True), 80)]


def recording(path, holds):
    orders = [Order(intent) for intent, ticks in holds for _ in range(ticks)]
    return recording_text(Feel(), orders, steps_taken(read_level(path), Feel(), orders) if path else ())


def test_falls_and_finishes_are_mapped_as_they_were_played_and_wins_go_to_the_search(
    command, write, tmp_path, monkeypatch
):
    level, examine, proofs = write("l.toml", COURSE), run.examine, []
    write("plays/fell.toml", recording(level, FALL))
    write("plays/won.toml", recording(level, WIN))
    write("plays/elsewhere.toml", recording(write("other.toml", START), FALL))
    write("plays/notes.toml", "seconds = ")
    write("plays/by-hand.toml", "[[input]]\nseconds = 2\nmove = [0, 1]")
    write("l.toml", COURSE + slab((-2, 2), (2, 2.5), 1, 1))  # A replay would now stop at this.
    monkeypatch.setattr(run, "examine", lambda *a, **k: proofs.extend(k["proofs"]) or examine(*a, **k))
    out = command("playtest", level, "--recordings", tmp_path / "plays", "--out", tmp_path / "report", *QUICK)[1]
    plays = entries_in(tmp_path / "report")[0]["plays"]
    assert (plays["attempts"], len(plays["finishes"])) == (3, 1)
    assert all(note in out for note in ("a recording was left out", "in other levels", "another version"))
    places = {place["kind"]: (place["position"][1], place["count"]) for place in plays["places"]}
    assert (places["fell"][0], places["gave up"][1]) == (pytest.approx(4, abs=0.3), 2)
    assert [(proof[0], proof[-1].jump, len(proof) < 106) for proof in proofs] == [(SPRINT, True, True)]
    assert command("playtest", level, "--recordings", tmp_path / "none")[0] == 2


def test_a_route_is_the_stored_path_without_the_tries_that_failed(command, write):
    level = write("l.toml", COURSE)
    text = recording(level, [(Intent((1.0, 0.0)), 40), (Intent(), 240), *WIN])
    stale = write("run.toml", text.replace("jump = true", "jump = false"))  # A replay would fall.
    route = command("route", level, "--input", stale)[1]
    assert max(abs(waypoint["to"][0]) for waypoint in tomllib.loads(route)["route"]) < 0.1
    assert follow_route(read_level(write("routed.toml", COURSE + route)), Feel(), detours=False).end.progress.finished


def test_a_route_rides_and_climbs(command, write):
    ferry = slab((-2, 2), (4, 8), name="ferry", motion={"path": [[0, 12, 0]], "speed": 4, "pause": 1.5})
    tower = slab((-2, 2), (20.1, 28), 3, 4, climbable=True) + "[goal]\nposition = [0, 25, 3]\n"
    level = write("l.toml", START + ferry + tower)
    holds = [(FORWARD, 55), (Intent(), 215), (FORWARD._replace(climb=True), 180)]
    status, out, err = command("route", level, "--input", write("run.toml", recording(level, holds)))
    route = tomllib.loads(out)["route"]
    assert (status, route[-1]["to"]) == (0, [0, 25, 3]), err
    assert {"ferry", "climb"} <= {waypoint.get(key) for waypoint in route for key in ("on", "do")}

"""What a team's CI relies on: exit statuses, JUnit XML and accepted findings."""

import subprocess
import sys
from dataclasses import replace
from itertools import accumulate
from xml.etree import ElementTree

import pytest

from game.playtest import run
from game.playtest.report.entry import hundredths
from tests.kit import ROOT, block

from .kit import BLOCKED, LOST_GEM, QUICK, WON, entries_in


def accept(kind, position, **more):
    return block("[[accept]]", **{"kind": kind, "position": position, "reason": "for the <sequel>"} | more)


@pytest.fixture
def playtest(command, write, tmp_path):
    """Returns the status, the output, the entry, and each JUnit test's outcome."""

    def playtest(text, *words):
        level, junit = write("l.toml", text), tmp_path / "junit.xml"
        status, out, _ = command("playtest", level, "--out", tmp_path / "report", "--junit", junit, *QUICK, *words)
        (suite,) = ElementTree.parse(junit).getroot()
        cases = {case.get("name"): case[0].tag if len(case) else "passed" for case in suite.iter("testcase")}
        counts = [int(suite.get(key)) for key in ("tests", "failures", "errors", "skipped")]
        assert counts == [len(cases), *map(list(cases.values()).count, ("failure", "error", "skipped"))]
        return status, out, entries_in(tmp_path / "report")[0], cases

    return playtest


def test_a_clean_level_passes_and_a_blocked_one_fails(playtest):
    status, out, _, cases = playtest(WON)
    assert (status, "No findings." in out, set(cases.values())) == (0, True, {"passed"})
    status, _, _, cases = playtest(BLOCKED)
    assert (status, cases["goal"]) == (1, "failure")


def test_an_incomplete_playtest_never_passes_and_calls_no_acceptance_stale(playtest, monkeypatch):
    examine = run.examine
    monkeypatch.setattr(run, "examine", lambda *a, **k: replace(examine(*a, **k), unchecked=["the traps"]))
    status, out, entry, cases = playtest(WON + accept("trap", [0, 0, 0]))
    assert (status, entry["complete"], cases["every check was completed"]) == (4, False, "error")
    assert ("not checked: the traps" in out, "stale" in out) == (True, False)
    assert playtest(LOST_GEM)[0] == 1


def test_the_verdict_is_printed_before_the_examination_ends(playtest, monkeypatch, capsys):
    examine, printed = run.examine, []

    def watched(*arguments, **options):
        result = examine(*arguments, **options)
        printed.append(capsys.readouterr().out)
        return result

    monkeypatch.setattr(run, "examine", watched)
    playtest(WON)
    assert "l: finished in" in printed[0]


def test_an_accepted_finding_is_shown_with_its_reason_and_fails_nothing(playtest):
    status, out, entry, cases = playtest(LOST_GEM + accept("collectible", [0, 1, 30]))
    assert (status, entry["findings"], entry["accepted"][0]["reason"]) == (0, [], "for the <sequel>")
    assert ("because: for the <sequel>" in out, "stale" in out, "skipped" in cases.values()) == (True, False, True)


def test_an_acceptance_covers_only_its_own_kind_and_place_and_is_otherwise_stale(playtest):
    status, out, _, _ = playtest(LOST_GEM + accept("trap", [0, 0, 30]) + accept("collectible", [0, 2, 30], radius=1))
    assert (status, out.count("is stale"), "The nearest is 2.0 m away" in out) == (1, 2, True)


def test_a_stored_time_is_shown_as_the_summary_shows_it():
    for seconds in accumulate([1 / 60] * 9000):
        assert (f"{hundredths(seconds):.1f}", abs(hundredths(seconds) - seconds) < 0.011) == (f"{seconds:.1f}", True)


def test_an_acceptance_needs_a_reason(command, write):
    status, _, err = command("check", write("l.toml", WON + accept("trap", [0, 0, 0], reason=" ")))
    assert (status, "accept 1 (line" in err, "reason" in err) == (2, True, True)


def test_a_closed_pipe_changes_neither_the_status_nor_the_report(write, tmp_path):
    words = ["playtest", write("l.toml", BLOCKED), "--out", tmp_path, "--config", write("c.toml", ""), *QUICK]
    with subprocess.Popen([sys.executable, ROOT / "main.py", *map(str, words)], stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert (process.returncode, entries_in(tmp_path)[0]["verdict"]) == (1, "blocked")

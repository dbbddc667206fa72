"""The pool of workers, and the progress bar."""

import os
import signal
import subprocess
import sys

import pytest

from game.playtest import jobs
from game.playtest.jobs import Pool, WorkerError, progress_bar, run_jobs
from tests.kit import ROOT


def where(context, job):
    if job == "die":
        os._exit(9)
    return context, 1 / job, os.getpid()


def test_workers_keep_the_order_follow_the_context_and_report_failures():
    with Pool(2, eager=True) as pool:
        for word in ("one", "two"):
            pool.share(str.upper, word)
            contexts, values, processes = zip(*pool.map(where, range(1, 70)), strict=True)
            assert (set(contexts), values) == ({word.upper()}, tuple(1 / job for job in range(1, 70)))
            assert os.getpid() not in processes
        with pytest.raises(ZeroDivisionError):
            pool.map(where, [1, 0])
        with pytest.raises(WorkerError, match="ended before"):
            pool.map(where, [1, "die", 1])


@pytest.mark.long
def test_workers_start_only_once_they_are_worth_it(monkeypatch):
    monkeypatch.setattr(jobs, "_SECONDS_BEFORE_WORKERS", 1e9)
    with Pool(2) as pool:
        assert {result[2] for result in pool.map(where, [1] * 50)} == {os.getpid()}
        monkeypatch.setattr(jobs, "_SECONDS_BEFORE_WORKERS", 0)
        while pool.map(where, [1, 1])[1][2] == os.getpid():
            pass


def test_the_progress_bar_is_drawn_only_on_a_terminal(capsys, monkeypatch):
    assert (run_jobs("quiet", abs, [-3]), capsys.readouterr().err) == ([3], "")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with progress_bar("drawn") as show:
        show(0.5, "half")
    assert "drawn" in capsys.readouterr().err


BUSY_PARENT = """
import os, time
from game.playtest.jobs import Pool
def work(context, job):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(600)
if __name__ == "__main__":
    with Pool(2, eager=True) as pool:
        pool.map(work, [1, 2])
"""


def test_no_worker_outlives_a_parent_that_is_killed(write, tmp_path):
    environment = os.environ | {"PYTHONPATH": str(ROOT), "TMPDIR": str(tmp_path)}
    command = [sys.executable, write("parent.py", BUSY_PARENT)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment) as parent:
        workers = [int(parent.stdout.readline()) for _ in range(2)]
        parent.kill()
        try:
            parent.communicate(timeout=60)  # The workers share its output, which ends only once they all have.
        except subprocess.TimeoutExpired:
            for worker in workers:
                os.kill(worker, signal.SIGTERM)
            raise

"""Running jobs on every core, with a progress bar."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Sequence
from multiprocessing import get_context
from typing import Any, TypeVar

from ..paths import STANDALONE

T = TypeVar("T")

_WIDTH = 30


def run_jobs(label: str, work: Callable[[Any], T], jobs: Sequence[Any]) -> list[T]:
    """The results, in the jobs' order. The bar goes to standard error."""
    results: list[T] = []
    _draw(label, 0, len(jobs))
    workers = min(len(jobs), os.cpu_count() or 1, 8)
    if workers < 2 or STANDALONE:  # A standalone game has no Python to start workers with.
        for job in jobs:
            results.append(work(job))
            _draw(label, len(results), len(jobs))
        return results
    with get_context("spawn").Pool(workers, _leave_ctrl_c_to_the_parent) as pool:
        pending, shown = [pool.apply_async(work, (job,)) for job in jobs], 0
        while len(results) < len(jobs):
            pending[len(results)].wait(0.1)
            if pending[len(results)].ready():
                results.append(pending[len(results)].get())
            if (done := sum(job.ready() for job in pending)) > shown:
                shown = done
                _draw(label, done, len(jobs))
    return results


def _leave_ctrl_c_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _draw(label: str, done: int, total: int) -> None:
    filled = _WIDTH * done // max(1, total)
    end = "\n" if done == total else ""
    print(f"\r{label} [{'#' * filled}{'.' * (_WIDTH - filled)}] {done}/{total}", end=end, file=sys.stderr, flush=True)

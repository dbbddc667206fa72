"""Running jobs on every core, with a progress bar.

A worker that dies is an error at once, and a worker ends as soon as the process that started it does.
"""

from __future__ import annotations

import os
import signal
import sys
import traceback
from collections import deque
from collections.abc import Callable, Sequence
from multiprocessing import get_context, parent_process
from multiprocessing.connection import wait
from threading import Thread
from typing import Any, Self, TypeVar

from ..paths import STANDALONE

T = TypeVar("T")

_BAR_WIDTH = 30
_STEPS_IN_A_LOG = 5  # Where standard error is no terminal, the bar is redrawn only this many times.
_THREAD_LIMITS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_MOST_WORKERS = 60  # Windows can wait on no more pipes at once.


class WorkerError(Exception):
    """A worker process died, or its job raised an exception."""


def usable_cores() -> int:
    if STANDALONE:  # A standalone game has no Python to start workers with.
        return 1
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class ProgressBar:
    """One line on standard error."""

    def __init__(self, label: str) -> None:
        self._label, self._line, self._step = label, "", -1

    def show(self, share: float, text: str) -> None:
        filled, step = int(_BAR_WIDTH * share), int(_STEPS_IN_A_LOG * share)
        line = f"{self._label} [{'#' * filled}{'.' * (_BAR_WIDTH - filled)}] {text}"
        if sys.stderr and line != self._line and (sys.stderr.isatty() or step != self._step):
            print(f"\r{line.ljust(len(self._line))}", end="", file=sys.stderr, flush=True)
            self._line, self._step = line, step

    def close(self) -> None:
        if self._line:
            print(file=sys.stderr, flush=True)


class Pool:
    """Worker processes that each keep a context, such as a loaded level, from one job to the next.

    Use it in a `with` statement. With one core there are no workers, and the jobs run in this process.
    """

    def __init__(self, cores: int | None = None) -> None:
        self.cores = 1 if STANDALONE else min(cores or usable_cores(), _MOST_WORKERS)
        self.context: Any = None
        """This process's own copy of the context."""
        self._workers: dict[Any, Any] = {}  # each process, by its pipe

    def __enter__(self) -> Self:
        if self.cores < 2:
            return self
        spawner = get_context("spawn")
        limits = {name: "1" for name in _THREAD_LIMITS if name not in os.environ}  # Each worker has one core.
        os.environ.update(limits)
        try:
            for _ in range(self.cores):
                ours, theirs = spawner.Pipe()
                process = spawner.Process(target=_serve, args=(theirs,), daemon=True)
                process.start()
                self._workers[ours] = process
                theirs.close()
        finally:
            for name in limits:
                del os.environ[name]
        return self

    def __exit__(self, *_: object) -> None:
        for pipe, process in self._workers.items():
            process.kill()
            process.join()
            pipe.close()
        self._workers.clear()

    def share(self, make: Callable[..., T], *arguments: Any) -> T:
        """Make `make(*arguments)` the context, here and in every worker."""
        for pipe in self._workers:
            self._send(pipe, (None, (make, arguments)))
        context = self.context = make(*arguments)
        return context

    def map(
        self, work: Callable[[Any, Any], T], jobs: Sequence[Any], done: Callable[[int], object] = lambda count: None
    ) -> list[T]:
        """`work(context, job)` for each job, in the jobs' order. `done` is told how many have ended."""
        results: dict[int, T] = {}
        if not self._workers or len(jobs) == 1:
            for number, job in enumerate(jobs):
                results[number] = work(self.context, job)
                done(len(results))
            return list(results.values())
        waiting, idle = deque(enumerate(jobs)), list(self._workers)
        busy: dict[Any, int] = {}
        while waiting or busy:
            while waiting and idle:
                pipe, (number, job) = idle.pop(), waiting.popleft()
                busy[pipe] = number
                self._send(pipe, (work, job))
            for pipe in wait(list(self._workers)):  # A dead worker's pipe is ready too, with nothing in it.
                result = self._receive(pipe)
                results[busy.pop(pipe)] = result
                idle.append(pipe)
                done(len(results))
        return [results[number] for number in range(len(jobs))]

    def _send(self, pipe: Any, message: object) -> None:
        try:
            pipe.send(message)
        except OSError:
            raise self._death(pipe) from None

    def _receive(self, pipe: Any) -> Any:
        try:
            failure, result = pipe.recv()
        except (EOFError, OSError):
            raise self._death(pipe) from None
        if failure:
            raise WorkerError(f"a job failed in a worker process:\n{failure}")
        return result

    def _death(self, pipe: Any) -> WorkerError:
        process = self._workers[pipe]
        process.join(1)
        code = process.exitcode or 0
        how = f"was killed by signal {-code}" if code < 0 else f"ended with status {code}"
        return WorkerError(
            f"worker process {process.pid} {how} before the work was done. It may have run out of memory."
        )


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which then ends its workers.
    Thread(target=_end_with_parent, daemon=True).start()
    context, broken = None, ""
    while True:
        try:
            work, job = pipe.recv()
        except (EOFError, OSError):
            return
        failure, result = broken, None
        try:
            if work is None:
                context, failure = job[0](*job[1]), ""
            elif not broken:
                result = work(context, job)
        except Exception:
            failure = traceback.format_exc()
        if work is None:
            broken = failure  # Sharing gets no answer, so the next job reports it.
            continue
        try:
            pipe.send((failure, result))
        except OSError:
            return


def _end_with_parent() -> None:
    """A parent that is killed outright can't end its workers, and one in a long job would not notice."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


def run_jobs(label: str, work: Callable[[Any], T], jobs: Sequence[Any]) -> list[T]:
    """The results, in the jobs' order. The bar goes to standard error."""
    bar, total = ProgressBar(label), len(jobs)
    bar.show(0, f"0/{total}")
    try:
        with Pool(max(1, min(total, usable_cores()))) as pool:
            pairs = [(work, job) for job in jobs]
            return pool.map(_call, pairs, lambda count: bar.show(count / total, f"{count}/{total}"))
    finally:
        bar.close()


def _call(_: object, job: tuple[Callable[[Any], T], Any]) -> T:
    return job[0](job[1])

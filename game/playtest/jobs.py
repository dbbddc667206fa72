"""Running jobs on every core, with a progress bar."""

from __future__ import annotations

import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, lru_cache, partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock, Thread
from typing import Any, Self, TypeVar

from tqdm import tqdm

from ..paths import STANDALONE

T = TypeVar("T")

_SECONDS_BEFORE_WORKERS = 0.5  # Workers take about this long to start, so less work than this is done sooner without.
_LOTS_PER_CORE = 8  # With fewer, cores stand idle at the end of a batch. With more, the messages cost more.
_THREAD_LIMITS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_MOST_WORKERS = 60  # Windows can wait on no more processes at once.

tqdm.set_lock(RLock())  # Its own lock would start a helper process, which a standalone game can't do.


class WorkerError(Exception):
    """A worker process died."""


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float, str], None]]:
    """Yields `show(share, text)`, which draws on standard error if that is a terminal."""
    shape = "{desc} {percentage:3.0f}% |{bar:30}| {elapsed}{postfix}"
    quiet = not (sys.stderr and sys.stderr.isatty())
    with tqdm(desc=label, total=1.0, miniters=0, bar_format=shape, leave=False, disable=quiet) as bar:

        def show(share: float, text: str) -> None:
            bar.set_postfix_str(text, refresh=False)
            bar.update(min(share, 1.0) - bar.n)

        yield show


above_the_bar = tqdm.external_write_mode
"""Print within this context, and a progress bar makes room."""


class Pool:
    """Processes that each keep a context, such as a loaded level, from one job to the next.

    Use it in a `with` statement. Jobs run in this process until there has been enough work to be worth starting the
    workers, and until those are ready. An `eager` pool uses them from the first batch. With one core there are none.
    """

    def __init__(self, cores: int | None = None, *, eager: bool = False) -> None:
        # A standalone game has no Python to start workers with.
        self.cores = 1 if STANDALONE else min(cores or usable_cores(), _MOST_WORKERS)
        self._eager, self._seconds_alone = eager, 0.0
        self._cleanup = ExitStack()
        self._executor: ProcessPoolExecutor | None = None
        self._ready: list[Future[None]] = []
        self._shares = 0
        self.share(_nothing)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def share(self, make: Callable[..., object], *arguments: Any) -> None:
        """Make `make(*arguments)` the context. Each process makes its own, when it first needs it."""
        recipe = partial(make, *arguments)
        self._context = cache(recipe)
        self._recipe = pickle.dumps(recipe) if self.cores > 1 else b""
        self._shares += 1

    @property
    def context(self) -> Any:
        """This process's own context."""
        return self._context()

    def map(
        self, work: Callable[[Any, Any], T], jobs: Sequence[Any], done: Callable[[int], object] = lambda count: None
    ) -> list[T]:
        """`work(context, job)` for each job, in the jobs' order. `done` is told how many have ended.

        A job may run in any process, so its result must not depend on which jobs that context has seen.
        """
        results: list[T] = []
        try:
            while len(results) < len(jobs):
                if len(jobs) - len(results) > 1 and (executor := self._workers()):
                    rest, path = jobs[len(results) :], self._recipe_file()
                    size = max(1, len(rest) // (_LOTS_PER_CORE * self.cores))
                    lots = [executor.submit(_run, path, work, rest[at : at + size]) for at in range(0, len(rest), size)]
                    for lot in lots:
                        results += lot.result()
                        done(len(results))
                else:
                    start = time.perf_counter()
                    results.append(work(self.context, jobs[len(results)]))
                    self._seconds_alone += time.perf_counter() - start
                    done(len(results))
        except BrokenProcessPool:
            raise WorkerError("a worker process ended before its work was done. It may be out of memory.") from None
        return results

    def _workers(self) -> ProcessPoolExecutor | None:
        """The workers, once they are worth starting and have started."""
        if self.cores > 1 and not self._executor and (self._eager or self._seconds_alone > _SECONDS_BEFORE_WORKERS):
            self._start()
        return self._executor if self._eager or any(ready.done() for ready in self._ready) else None

    def _start(self) -> None:
        self._folder = Path(self._cleanup.enter_context(TemporaryDirectory(prefix="surefoot-")))
        spawner = get_context("spawn")  # A fork would copy the window's threads and its OpenGL state.
        lifeline, our_end = spawner.Pipe(duplex=False)
        self._executor = self._cleanup.enter_context(ProcessPoolExecutor(self.cores, spawner, _enlist, (lifeline,)))
        self._cleanup.callback(our_end.close)  # This runs first, so leaving the pool never waits for a job.
        path = self._recipe_file()
        with _inherited_by_workers():
            self._ready = [self._executor.submit(_prepare, path) for _ in range(self.cores)]

    def _recipe_file(self) -> Path:
        """The executor can't address each worker, and a level is too large to send with every job."""
        path = self._folder / str(self._shares)
        if not path.exists():
            path.write_bytes(self._recipe)
        return path


@contextmanager
def _inherited_by_workers() -> Iterator[None]:
    """A process started in here uses one core, and ignores Ctrl+C, which is for the parent to handle."""
    with ExitStack() as restore:
        for name in _THREAD_LIMITS:
            if name not in os.environ:
                os.environ[name] = "1"
                restore.callback(os.environ.pop, name)
        with suppress(ValueError):  # Only the main thread may set a handler.
            restore.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        yield


def _enlist(lifeline: Any) -> None:
    """End this worker, even in the middle of a job, as soon as its parent leaves the pool or is killed."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows doesn't inherit this.
    Thread(target=watch, daemon=True).start()


@lru_cache(maxsize=1)
def _context_from(recipe: Path) -> Any:
    return pickle.loads(recipe.read_bytes())()


def _prepare(recipe: Path) -> None:
    _context_from(recipe)


def _run(recipe: Path, work: Callable[[Any, Any], T], jobs: Sequence[Any]) -> list[T]:
    return [work(_context_from(recipe), job) for job in jobs]


def _nothing() -> None:
    return None


def run_jobs(label: str, work: Callable[[Any], T], jobs: Sequence[Any]) -> list[T]:
    """The results of long jobs that share nothing, in the jobs' order, with a progress bar."""
    total = len(jobs)
    with progress_bar(label) as show, Pool(max(1, min(total, usable_cores())), eager=True) as pool:
        return pool.map(partial(_call, work), jobs, lambda count: show(count / total, f"{count}/{total}"))


def _call(work: Callable[[Any], T], _: object, job: Any) -> T:
    return work(job)

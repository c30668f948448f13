"""Spread work over the machine's cores.

Most of the work is Python, so it takes processes. They are forked: each starts at once, sees the
whole snapshot, and needs no `__main__` guard. Only Linux forks safely, so others use one core.
"""

import gc
import os
import pickle
import signal
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import TypeVar

from fingerpost.core.progress import Progress

T = TypeVar("T")
R = TypeVar("R")

#: Seconds of work that are timed first, and the least that must be left for workers to pay.
TRIAL, WORTH_FORKING = 0.02, 0.15
#: Neighbours are alike, and find each other's work in the caches, so they stay together.
_RUNS_A_CORE = 32
_is_worker = False


class NotInAWorker(Exception):
    """Raised by what only the main process can do, which then does what the worker has left."""


def is_worker() -> bool:
    return _is_worker


def map_on_cores(
    work: Callable[[T], R], items: Sequence[T], progress: Progress | None = None
) -> list[R]:
    """As `map`. Nothing comes back from a worker but what `work` returns.

    Whatever a worker does not finish is done here, so an error is raised as it would be without.
    """
    if len(items) < 3 and not progress:
        return list(map(work, items))
    progress, cores = progress or Progress(), _cores()
    done: dict[int, R] = {}
    # The first item is not timed, since it loads what all of them need.
    started = spent = 0.0
    while len(done) < len(items):
        left = len(items) - len(done)
        if cores > 1 and spent >= TRIAL and left * spent >= WORTH_FORKING * (len(done) - 1) > 0:
            break
        done[len(done)] = work(items[len(done)])
        progress.advance()
        started = started or time.thread_time()
        spent = time.thread_time() - started
    if rest := range(len(done), len(items)):
        with ExitStack() as stack:
            waiting = _Waiting(rest, cores, stack)
            workers = [_fork(work, items, waiting, stack) for _ in range(min(cores, len(rest)) - 1)]
            for at in waiting:
                done[at] = work(items[at])
                progress.advance()
            for results in workers:
                done |= (made := results())
                progress.advance(len(made))
    for at in rest:
        if at not in done:
            done[at] = work(items[at])
            progress.advance()
    return [done[at] for at in range(len(items))]


class _Waiting:
    """Positions that each process takes from as it comes free, since pages differ much in cost."""

    def __init__(self, positions: range, cores: int, stack: ExitStack) -> None:
        self._positions = positions
        # Each byte in a pipe names a run, and only one reader gets it.
        self._run = -(-len(positions) // min(256, _RUNS_A_CORE * cores))
        self._pipe, writing = os.pipe()
        stack.callback(os.close, self._pipe)
        os.write(writing, bytes(range(-(-len(positions) // self._run))))
        os.close(writing)

    def __iter__(self) -> Iterator[int]:
        while taken := os.read(self._pipe, 1):
            yield from self._positions[taken[0] * self._run :][: self._run]


def _cores() -> int:
    if sys.platform != "linux" or _is_worker:
        return 1
    setting = os.environ.get("FINGERPOST_THREADS", "")
    return max(1, int(setting)) if setting.isdecimal() else min(4, len(os.sched_getaffinity(0)))


def _fork(
    work: Callable[[T], R], items: Sequence[T], waiting: Iterable[int], stack: ExitStack
) -> Callable[[], dict[int, R]]:
    """Start a worker, and give what waits for its results, by position."""
    global _is_worker
    try:
        file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        # Python warns that other threads may hold locks. A worker takes none of theirs.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            running = [os.fork()]
    except OSError:
        return dict
    if running == [0]:
        try:
            _is_worker = True
            gc.freeze()  # or a collection would copy every page of the parent's memory
            # Each result is written as it is made, so that nobody waits for all of them at the end.
            results_file = pickle.Pickler(file, pickle.HIGHEST_PROTOCOL)
            with suppress(Exception):
                for at in waiting:
                    results_file.dump((at, work(items[at])))
            file.flush()
        finally:
            os._exit(0)

    def stop() -> None:
        with suppress(OSError):
            for worker in running:
                os.kill(worker, signal.SIGKILL)
                os.waitpid(worker, 0)

    def results() -> dict[int, R]:
        with suppress(ChildProcessError):  # a caller that ignores SIGCHLD has no child to wait for
            os.waitpid(running[0], 0)
        running.clear()
        file.seek(0)
        made, written = dict[int, R](), pickle.Unpickler(file)
        # The file ends early where the worker was killed, or the disk is full.
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                made.update([written.load()])
        return made

    stack.callback(stop)
    return results

"""Workers on a Dask cluster. Each thread of a Dask worker supervises one site at a time."""

import logging
import threading
import time
import uuid
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from fingerpost.core.errors import CouldNotMeasure, FingerpostError, InputError, MissingExtra
from fingerpost.jobs.study.isolation import Isolation
from fingerpost.jobs.study.jobs import SiteJob, SiteOutcome, SiteWork, lost, supervise, unmeasured

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 1.0
_LOGS = [logging.getLogger(f"distributed.{name}") for name in ("client", "protocol.pickle")]
_NO_MEMORY = (
    "There was not enough memory to send it to a worker, which takes twice its packed size. "
    "Study it without --scheduler, or by its URL."
)


class DaskWorkers:
    share_disk = False

    def __init__(self, address: str, work: SiteWork, warm_up: Callable[[], object]) -> None:
        try:
            import distributed
        except ImportError:
            raise MissingExtra("--scheduler", "dask") from None
        self._dask: Any = distributed
        self._address, self._work, self._warm_up = address, work, warm_up
        self._slots, self._counted_at = 0, float("-inf")
        self._started: set[str] = set()
        self._ended: list[str] = []
        try:
            self._client = self._dask.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (ValueError, TypeError, RuntimeError) as error:
            raise InputError(
                f"--scheduler {address} cannot be used: {error}. Check Dask's configuration."
            ) from None
        except OSError:
            raise self._unreachable() from None
        self._executor = self._client.get_executor(pure=False)
        for log in _LOGS:
            log.addFilter(_has_no_traceback)

    def slots(self) -> int:
        try:
            if self._client.status != "running":
                raise OSError
            while self._ended:
                self._forget(self._ended.pop())
            if time.monotonic() - self._counted_at > _RECOUNT_SECONDS:
                self._slots = sum(self._client.nthreads().values())
                self._counted_at = time.monotonic()
        except (OSError, AttributeError, RuntimeError):  # a closing client drops its parts
            raise self._unreachable() from None
        return self._slots

    def submit(self, job: SiteJob) -> Future[SiteOutcome]:
        claim = f"fingerpost-{uuid.uuid4().hex}"
        self._started.add(claim)
        outcome: Future[SiteOutcome] = Future()

        def settle(task: Future[SiteOutcome]) -> None:
            self._ended.append(claim)
            if task.cancelled():
                outcome.set_exception(self._unreachable())
            elif (error := task.exception()) is None:
                outcome.set_result(task.result())
            elif isinstance(error, self._dask.KilledWorker):
                outcome.set_result(lost(job.listing))
            else:
                outcome.set_exception(_explained(error))

        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")  # a parcel goes only once
                task = self._executor.submit(_on_worker, claim, self._work, self._warm_up, job)
        except TypeError as error:  # Dask's word for any failure to serialise
            if not isinstance(error.__cause__, MemoryError):
                raise
            self._ended.append(claim)
            outcome.set_result(SiteOutcome(result=unmeasured(job.listing, _NO_MEMORY)))
        else:
            task.add_done_callback(settle)
        return outcome

    def close(self) -> None:
        with suppress(OSError, AttributeError, RuntimeError):
            for claim in list(self._started) if self._client.status == "running" else ():
                self._forget(claim)
            self._client.close(timeout=_CONNECT_SECONDS)
        for log in _LOGS:
            log.removeFilter(_has_no_traceback)

    def _forget(self, claim: str) -> None:
        self._dask.Event(claim, self._client).clear()
        self._started.discard(claim)

    def _unreachable(self) -> CouldNotMeasure:
        return CouldNotMeasure(
            f"The Dask scheduler at {self._address} does not answer. "
            "Start it, and run the same command again: the study goes on where it was."
        )


def _has_no_traceback(record: logging.LogRecord) -> bool:
    """Dask logs a page of one on losing the scheduler or a job, which we report in a sentence."""
    return record.exc_info is None


def _explained(error: BaseException) -> FingerpostError:
    if isinstance(error, FingerpostError):
        return error
    return CouldNotMeasure(
        f"A Dask worker could not run a job ({type(error).__name__}: {str(error)[:200]}). Check "
        "that the scheduler and every worker have this release of fingerpost, and free disk space."
    )


_isolations: dict[Callable[[], object], Isolation] = {}
_lock = threading.Lock()


def _on_worker(
    claim: str, work: SiteWork, warm_up: Callable[[], object], job: SiteJob
) -> SiteOutcome:
    from distributed import Event

    # Dask quietly reruns a dead worker's tasks. That would spend one allowance twice, so a rerun
    # goes back to the coordinator instead.
    started: Any = Event(claim)  # type: ignore[no-untyped-call]
    if started.is_set():
        return lost(job.listing)
    started.set()
    with _lock:
        isolation = _isolations.setdefault(warm_up, Isolation(warm_up))
    return supervise(isolation, work, job)

"""Jobs in a row, on one worker, driven by one background thread."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

from histogui.domain.errors import Cancelled
from histogui.domain.progress import Report, silent
from histogui.jobs.job import Job
from histogui.jobs.worker import Worker


@dataclass(frozen=True, eq=False)
class Ticket:
    """A submitted job. If it is stopped, its `outcome` is cancelled or raises `Cancelled`."""

    outcome: Future[object]
    _cancel: threading.Event = field(repr=False)

    def cancel(self) -> None:
        self._cancel.set()
        self.outcome.cancel()  # at once, if it is still waiting its turn


class Lane:
    """A `warm` lane keeps its worker between jobs; any other frees it whenever it falls idle."""

    def __init__(self, *, warm: bool, low_priority: bool = False) -> None:
        self._warm = warm
        self._worker = Worker(low_priority=low_priority)
        self._thread = ThreadPoolExecutor(1, "lane")
        self._pending: set[threading.Event] = set()

    def submit(self, job: Job, report: Report = silent) -> Ticket:
        """Queue a job. `report` is called in the lane's thread."""
        cancel = threading.Event()
        self._pending.add(cancel)
        outcome = self._thread.submit(self._run, job, report, cancel)
        outcome.add_done_callback(lambda _: self._pending.discard(cancel))
        return Ticket(outcome, cancel)

    def close(self) -> None:
        """Cancel every job and end the worker at once."""
        for cancel in list(self._pending):
            cancel.set()
        idle = self._thread.submit(self._worker.stop)
        while not idle.done():  # in a loop, since the worker may be only just starting
            self._worker.kill()
            wait([idle], timeout=0.05)
        self._thread.shutdown()

    def _run(self, job: Job, report: Report, cancel: threading.Event) -> object:
        try:
            if cancel.is_set():
                raise Cancelled
            return self._worker.run(job, report, cancel)
        finally:
            self._pending.discard(cancel)
            if not (self._warm or self._pending):
                self._worker.stop()

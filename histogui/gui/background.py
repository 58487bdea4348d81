"""The one way off the UI thread and back, and the one route for what goes wrong there."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import cast

from PySide6.QtCore import QObject, Qt, Signal

from histogui.domain.errors import Cancelled
from histogui.domain.progress import Report, silent
from histogui.gui.state.observable import Event
from histogui.jobs.job import Job
from histogui.jobs.lane import Lane

type Cancel = Callable[[], object]
type Failed = Callable[[BaseException], object]

QUICK = "quick"
"""The lane whose worker stays warm, for what the reader is waiting on."""
PLOTS = "plots"
"""Warm too, once it is first used."""
TRAINING = "training"
"""The lane whose worker gives way to all else."""
QUEUE = "queue"
"""Gives way too, and stays warm from one slide to the next, until it is freed."""


def nothing(*_: object) -> None:
    """For a caller that has no use for the outcome."""


class Background(QObject):
    """Each request calls `then` with its result on the UI thread, or else emits `failed`.

    `ended` is called last, however it went. A request with a `topic` cancels the one before it
    on that topic, whose result or failure is dropped.
    """

    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.failed = Event[BaseException]()
        self._readers = ThreadPoolExecutor(4, "read")
        self._writer = ThreadPoolExecutor(1, "write")
        self._lanes: dict[str, Lane] = {}
        self._latest: dict[Hashable, tuple[object, Cancel]] = {}
        self._closed = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def read[T](
        self,
        work: Callable[[], T],
        then: Callable[[T], object] = nothing,
        *,
        topic: Hashable = None,
        ended: Callable[[], object] | None = None,
    ) -> None:
        """Do `work` in any of a few threads."""
        if not self._closed:
            future = self._readers.submit(work)
            self._await(future, future.cancel, then, topic, ended)

    def write[T](
        self,
        work: Callable[[], T],
        then: Callable[[T], object] = nothing,
        *,
        ended: Callable[[], object] | None = None,
    ) -> None:
        """Do `work` in the one thread that keeps order. It is done even if the window closes."""
        if not self._closed:
            future = self._writer.submit(work)
            self._await(future, future.cancel, then, None, ended)

    def run[T](
        self,
        job: Job,
        then: Callable[[T], object] = nothing,
        *,
        lane: str = QUICK,
        progress: Report = silent,
        topic: Hashable = None,
        failed: Failed | None = None,
        ended: Callable[[], object] | None = None,
    ) -> Cancel:
        """Run `job` in the worker process of the named lane, after the jobs already there.

        A caller that shows the failure itself gives `failed`.
        """
        if lane not in self._lanes:
            warm, gives_way = lane in (QUICK, PLOTS, QUEUE), lane in (TRAINING, QUEUE)
            self._lanes[lane] = Lane(warm=warm, low_priority=gives_way)
        ticket = self._lanes[lane].submit(job, lambda step: self.post(partial(progress, step)))
        self._await(cast(Future[T], ticket.outcome), ticket.cancel, then, topic, ended, failed)
        return ticket.cancel

    def free(self, lane: str) -> None:
        """End the worker of a warm lane that has nothing more to do."""
        if idle := self._lanes.pop(lane, None):
            self.write(idle.close)

    def drop(self, topic: Hashable) -> None:
        """Cancel the request on that topic, if there is one."""
        if stale := self._latest.pop(topic, None):
            stale[1]()

    def post(self, call: Callable[[], object]) -> None:
        """From any thread, have the UI thread make `call` soon."""
        self._posted.emit(call)

    def close(self) -> None:
        self._closed = True
        for lane in self._lanes.values():
            lane.close()
        self._readers.shutdown(cancel_futures=True)
        self._writer.shutdown()

    def _await[T](
        self,
        future: Future[T],
        cancel: Cancel,
        then: Callable[[T], object],
        topic: Hashable,
        ended: Callable[[], object] | None,
        failed: Failed | None = None,
    ) -> None:
        if topic is not None:
            self.drop(topic)
            self._latest[topic] = future, cancel

        # Not a closure over `future`, which holds its callbacks: in such a cycle, every result
        # would stay in memory until a full collection.
        def finish(future: Future[T]) -> None:
            wanted = topic is None or self._latest.get(topic, (None,))[0] is future
            try:
                if wanted and not future.cancelled():
                    self._latest.pop(topic, None)
                    self._hand_over(future, then, failed or self.failed.emit)
            finally:
                if ended:
                    ended()

        future.add_done_callback(lambda done: self.post(partial(finish, done)))

    def _hand_over[T](self, future: Future[T], then: Callable[[T], object], failed: Failed) -> None:
        error = future.exception()
        if error is None:
            then(future.result())
        elif not isinstance(error, Cancelled):
            failed(error)

    def _deliver(self, call: Callable[[], object]) -> None:
        if not self._closed:
            call()

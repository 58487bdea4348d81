"""A process that runs jobs, so that a crash costs one job and not its caller."""

import math
import multiprocessing
import threading
import time
from multiprocessing.process import BaseProcess

from histogui import log
from histogui.allocator import merge_freed_memory_in_children
from histogui.domain.errors import Cancelled, HistoGUIError
from histogui.domain.progress import Progress, Report
from histogui.jobs.job import Job
from histogui.jobs.serve import CANCEL, Done, OutOfMemory, Pipe, serve
from histogui.jobs.watchdog import LOOK_EVERY_S, Watchdog, effort_of

_POLL_S = 0.02
_DYING_S = 5
_KILLED = -9  # as by the system, when memory runs out


class WorkerLost(HistoGUIError):
    """The process crashed, was killed or hung."""


class Worker:
    """Runs one job at a time. Its process starts with the first job, and again after a failure.

    A cancelled job that has not stopped within `grace_s` is killed.
    """

    def __init__(self, grace_s: float = 10, *, low_priority: bool = False) -> None:
        self._low_priority = low_priority
        self._grace_s = grace_s
        self._process: BaseProcess | None = None
        self._pipe: Pipe

    def run(self, job: Job, report: Report, cancel: threading.Event) -> object:
        """Block until the job ends; return its result, or raise what it raised."""
        if self._process is None or not self._process.is_alive():
            self._start()
        try:
            self._pipe.send(job)
            outcome = self._await(job, report, cancel)
        except (EOFError, OSError) as error:
            raise self._after_death(job, cancel) from error
        if isinstance(outcome, log.Fault | OutOfMemory):
            self.stop()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome.result

    def kill(self) -> None:
        """End the process from any thread; a job in `run` then fails."""
        if process := self._process:
            process.kill()

    def stop(self) -> None:
        """End the process and free what it holds. Not while another thread is in `run`."""
        if self._process:
            self._process.kill()
            self._process.join(_DYING_S)  # one that waits on a dead share may never end
            self._pipe.close()
            self._process = None

    def _start(self) -> None:
        self.stop()
        merge_freed_memory_in_children()
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        # Not a daemon, which could have no children of its own: `serve` watches its parent instead.
        arguments = far_end, self._low_priority
        process = context.Process(target=serve, args=arguments, name="histogui-worker")
        process.start()
        far_end.close()
        self._process = process

    def _await(self, job: Job, report: Report, cancel: threading.Event) -> Done | Exception:
        watchdog = Watchdog(job.patience_s, time.monotonic())
        kill_at_s = math.inf
        while time.monotonic() < kill_at_s:
            if cancel.is_set() and kill_at_s == math.inf:
                self._pipe.send(CANCEL)
                kill_at_s = time.monotonic() + self._grace_s
            if self._pipe.poll(_POLL_S):
                message = self._pipe.recv()
                if isinstance(message, Done | Exception):
                    return message
                if isinstance(message, Progress) and not cancel.is_set():
                    report(message)
                    watchdog = Watchdog(job.patience_s, time.monotonic())
            elif self._hangs(watchdog):
                break
        self.stop()
        if cancel.is_set():
            return Cancelled()
        log.record_lost_worker(job.function, None)
        return WorkerLost(
            f"{job.title} stopped responding; what was finished is kept, so check that its drive "
            "is connected and try again."
        )

    def _hangs(self, watchdog: Watchdog) -> bool:
        pid = self._process.pid if self._process else None
        assert pid is not None
        now_s = time.monotonic()
        due = now_s - watchdog.looked_at_s >= min(LOOK_EVERY_S, watchdog.patience_s / 2)
        return due and watchdog.finds_hung(effort_of(pid), now_s)

    def _after_death(self, job: Job, cancel: threading.Event) -> Exception:
        assert self._process
        self._process.join(_DYING_S)
        code = self._process.exitcode
        self.stop()
        if cancel.is_set():
            return Cancelled()
        log.record_lost_worker(job.function, code)
        cause, remedy = (
            ("killed by the system, which is usually short of memory", "close other programs")
            if code == _KILLED
            else ("probably from a damaged file", "copy the file again if it repeats")
        )
        return WorkerLost(
            f"{job.title} ended abruptly, {cause}; what was finished is kept, so try again, and "
            f"{remedy}."
        )

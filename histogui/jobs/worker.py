"""A process that runs jobs, so that a crash costs one job and not its caller."""

import multiprocessing
import threading
import time
from multiprocessing.process import BaseProcess

from histogui.domain.errors import Cancelled, HistoGUIError
from histogui.domain.progress import Progress, Report
from histogui.jobs.job import Job
from histogui.jobs.serve import CANCEL, Done, Pipe, serve

_POLL_S = 0.02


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
            self.stop()
            raise HistoGUIError(
                f"{job.title} ended abruptly, from a damaged file or a lack of memory; "
                "what was finished is kept, so try again."
            ) from error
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
            self._process.join()
            self._pipe.close()
            self._process = None

    def _start(self) -> None:
        self.stop()
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        # Not a daemon, which could have no children of its own: `serve` watches its parent instead.
        arguments = far_end, self._low_priority
        process = context.Process(target=serve, args=arguments, name="histogui-worker")
        process.start()
        far_end.close()
        self._process = process

    def _await(self, job: Job, report: Report, cancel: threading.Event) -> Done | Exception:
        deadline = time.monotonic() + job.patience_s
        cancelling = False
        while time.monotonic() < deadline:
            if cancel.is_set() and not cancelling:
                self._pipe.send(CANCEL)
                cancelling, deadline = True, time.monotonic() + self._grace_s
            if self._pipe.poll(_POLL_S):
                message = self._pipe.recv()
                if isinstance(message, Done | Exception):
                    return message
                if isinstance(message, Progress) and not cancelling:
                    deadline = time.monotonic() + job.patience_s
                    report(message)
        self.stop()
        if cancelling:
            return Cancelled()
        return HistoGUIError(
            f"{job.title} stopped responding; what was finished is kept, so try again."
        )

"""The worker's end of the pipe. It answers each job with progress, then `Done` or an exception."""

import multiprocessing
import os
import signal
import threading
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from histogui.domain.errors import Cancelled, HistoGUIError, is_out_of_memory
from histogui.domain.progress import Progress
from histogui.jobs.job import Job
from histogui.jobs.priority import give_way
from histogui.log import Fault
from histogui.streams import provide_streams

CANCEL = "cancel"


class Pipe(Protocol):
    """What the pipes of Windows and of the other systems have in common."""

    def send(self, message: object, /) -> None: ...
    def recv(self) -> object: ...
    def poll(self, timeout: float = ..., /) -> bool: ...
    def close(self) -> None: ...


@dataclass(frozen=True)
class Done:
    result: object


class OutOfMemory(HistoGUIError):
    """Like a `Fault`, it may leave the worker or its GPU unfit for the next job."""


def serve(pipe: Pipe, low_priority: bool) -> None:
    provide_streams()
    if low_priority:
        give_way()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            title = "A job"
            try:
                message = pipe.recv()
                if isinstance(message, Job):  # else it cancels a job that has already ended
                    title = message.title
                    pipe.send(Done(_result(message, pipe)))
            except Exception as error:  # if the pipe itself has gone, this fails too
                pipe.send(_portable(error, title))


def _result(job: Job, pipe: Pipe) -> object:
    sending = threading.Lock()  # a job may report from several threads
    endings: list[BaseException] = []
    # An error in a thread that nobody waits for ends the job too.
    threading.excepthook = lambda stray: endings.append(stray.exc_value or stray.exc_type())

    def report(progress: Progress) -> None:
        with sending:
            if pipe.poll() and pipe.recv() == CANCEL:
                endings.append(Cancelled())
            if endings:
                raise endings[0]
            pipe.send(progress)

    result = job.run(report)
    if endings:
        raise endings[0]
    return result


def _portable(error: Exception, title: str) -> Exception:
    """In a class that unpickles anywhere, and without torch."""
    if isinstance(error, Cancelled):
        return error
    if isinstance(error, HistoGUIError):
        return HistoGUIError(str(error))
    if isinstance(error, OSError):
        return OSError(error.errno, error.strerror or str(error), error.filename)
    if is_out_of_memory(error):
        return OutOfMemory(
            f"{title} ran out of memory; what was finished is kept, so close other programs and "
            "try again."
        )
    return Fault.of(error)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

"""The worker's end of the pipe. It answers each job with progress, then `Done` or an exception."""

import multiprocessing
import os
import signal
import threading
import traceback
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from histogui.domain.errors import Cancelled, HistoGUIError
from histogui.domain.progress import Progress
from histogui.jobs.job import Job, JobFault
from histogui.jobs.priority import give_way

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


def serve(pipe: Pipe, low_priority: bool) -> None:
    if low_priority:
        give_way()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            message = pipe.recv()
            if isinstance(message, Job):  # else it cancels a job that has already ended
                pipe.send(_outcome(message, pipe))


def _outcome(job: Job, pipe: Pipe) -> Done | Exception:
    sending = threading.Lock()  # a job may report from several threads
    cancelled = False

    def report(progress: Progress) -> None:
        nonlocal cancelled
        with sending:
            cancelled = cancelled or (pipe.poll() and pipe.recv() == CANCEL)
            if cancelled:
                raise Cancelled
            pipe.send(progress)

    try:
        return Done(job.run(report))
    except (Cancelled, OSError) as error:
        return error
    except HistoGUIError as error:
        return HistoGUIError(str(error))  # a subclass might not unpickle without torch
    except MemoryError:
        return HistoGUIError(f"{job.title} ran out of memory; close other programs and try again.")
    except Exception:
        return JobFault(traceback.format_exc())


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

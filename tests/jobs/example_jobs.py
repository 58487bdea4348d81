"""Functions for a worker to run."""

import os
import signal
import threading
import time

from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import Progress
from histogui.jobs.job import Job


def job(name, /, patience_s=60, **arguments):
    return Job("The test job", f"tests.jobs.example_jobs:{name}", arguments, patience_s)


def pid():
    return os.getpid()


def count(to, report, pause_s=0):
    for done in range(to):
        report(Progress("Counting", done, to))
        time.sleep(pause_s)
    return to


def refuse():
    raise HistoGUIError("That will not do.")


def bug(name):
    return {}[name]


def bug_in_a_thread(name):
    thread = threading.Thread(target=bug, args=[name])
    thread.start()
    thread.join()


def return_what_cannot_travel(name):
    return lambda: name


def exhaust_memory():
    return bytearray(2**60)


def be_killed():
    os.kill(os.getpid(), signal.SIGKILL)


def toil(seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass
    return "done"


def crash():
    os._exit(9)


def hang(report):
    report(Progress("Hanging", 0, 1))
    time.sleep(600)


def manners():
    return os.nice(0), os.environ.get("OMP_WAIT_POLICY")

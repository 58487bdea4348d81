"""A worker that is killed, runs out of memory, hangs or meets a bug."""

import signal
import threading

import pytest

from histogui import log
from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import silent
from histogui.jobs.watchdog import Watchdog
from histogui.jobs.worker import Worker
from tests.jobs.example_jobs import job

PATIENT = "Nguyễn Văn A/slide 7.svs"


@pytest.fixture
def run():
    worker = Worker()
    yield lambda name, /, **more: worker.run(job(name, **more), silent, threading.Event())
    worker.stop()


@pytest.mark.parametrize("name", ["bug", "bug_in_a_thread", "return_what_cannot_travel"])
def test_a_bug_reaches_the_log_without_its_message(run, name):
    with pytest.raises(log.Fault) as caught:
        run(name, name=PATIENT)
    assert str(log.path()) in log.explain(caught.value)
    entry = log.path().read_text("utf-8")
    assert "Nguy" not in entry
    assert "KeyError" in entry and "in bug" in entry if "bug" in name else "in serve" in entry


def test_a_worker_that_ran_out_of_memory_says_so_and_is_replaced(run):
    first = run("pid")
    with pytest.raises(HistoGUIError, match="The test job ran out of memory"):
        run("exhaust_memory")
    assert run("pid") != first


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs POSIX signals")
def test_a_killed_worker_is_told_from_a_crashed_one(run):
    with pytest.raises(HistoGUIError, match="killed by the system"):
        run("be_killed")
    with pytest.raises(HistoGUIError, match="damaged file"):
        run("crash")
    assert "code -9 in tests.jobs.example_jobs:be_killed" in log.path().read_text("utf-8")


def test_a_job_that_works_in_silence_outlasts_its_patience(run):
    run("pid")
    assert run("toil", patience_s=0.5, seconds=1.5) == "done"


def first_alarm_s(effort_at, times_s):
    watchdog = Watchdog(600, looked_at_s=0)
    return next((now for now in times_s if watchdog.finds_hung(effort_at(now), now)), None)


def test_the_watchdog_waits_for_slow_work_and_for_a_sleeping_computer():
    day = range(1, 86_400)
    assert first_alarm_s(lambda now: "idle", day) == 602
    assert first_alarm_s(lambda now: now, day) == 7201
    assert first_alarm_s(lambda now: now // 500, range(1, 7000)) is None  # a slow share
    assert first_alarm_s(lambda now: "idle", [1, 2, 50_000, 50_001]) is None

import multiprocessing
import os
import threading

import pytest

from histogui.domain.errors import Cancelled, HistoGUIError
from histogui.domain.progress import Progress, silent
from histogui.jobs.job import Job
from histogui.jobs.lane import Lane
from histogui.jobs.pace import Pace
from histogui.jobs.worker import Worker
from tests.jobs.example_jobs import job


@pytest.fixture
def lane():
    lane = Lane(warm=True)
    yield lane
    lane.close()


def result(lane, *arguments, **keywords):
    return lane.submit(job(*arguments, **keywords)).outcome.result()


def test_a_job_reports_progress_and_returns(lane):
    reports = []
    assert lane.submit(job("count", to=3), reports.append).outcome.result() == 3
    assert [progress.done for progress in reports] == [0, 1, 2]


def test_a_warm_worker_outlives_failures_and_cancelling(lane):
    pid = result(lane, "pid")
    with pytest.raises(HistoGUIError, match="will not do"):
        result(lane, "refuse")
    started = threading.Event()
    ticket = lane.submit(job("count", to=10_000, pause_s=0.01), lambda _: started.set())
    started.wait()
    ticket.cancel()
    assert isinstance(ticket.outcome.exception(), Cancelled)
    assert result(lane, "pid") == pid != os.getpid()


@pytest.mark.parametrize(
    ("name", "patience_s", "cause"), [("crash", 60, "abruptly"), ("hang", 0.5, "responding")]
)
def test_a_dead_or_hung_worker_costs_only_its_job(lane, name, patience_s, cause):
    doomed, next_one = (
        lane.submit(job(name, patience_s=patience_s)),
        lane.submit(job("count", to=2)),
    )
    with pytest.raises(HistoGUIError, match=f"The test job .*{cause}"):
        doomed.outcome.result()
    assert next_one.outcome.result() == 2


def test_a_job_that_ignores_cancelling_is_killed():
    worker, cancel = Worker(grace_s=0.1), threading.Event()
    with pytest.raises(Cancelled):
        worker.run(job("hang"), lambda _: cancel.set(), cancel)
    assert worker.run(job("count", to=1), silent, threading.Event()) == 1
    worker.stop()


def test_closing_ends_the_running_job_and_drops_the_waiting_ones():
    others = set(multiprocessing.active_children())
    lane = Lane(warm=False)
    running, waiting = lane.submit(job("hang")), lane.submit(job("pid"))
    lane.close()
    assert running.outcome.exception()
    assert isinstance(waiting.outcome.exception(), Cancelled)
    assert set(multiprocessing.active_children()) <= others


def test_a_waiting_job_is_cancelled_without_waiting(lane):
    lane.submit(job("hang"))
    waiting = lane.submit(job("pid"))
    waiting.cancel()
    assert waiting.outcome.cancelled()


def test_time_left_ignores_work_done_before_a_resume():
    pace = Pace()
    assert pace.seconds_left(Progress("Tiles", 80, 100), now_s=0) is None
    assert pace.seconds_left(Progress("Tiles", 90, 100), now_s=5) == 5
    assert pace.seconds_left(Progress("Writing", 1, 100), now_s=6) is None


@pytest.mark.skipif(not hasattr(os, "nice"), reason="reads the priority as POSIX does")
def test_a_worker_of_low_priority_gives_way_and_does_not_spin():
    lane = Lane(warm=False, low_priority=True)
    try:
        assert result(lane, "manners") == (min(os.nice(0) + 10, 19), "PASSIVE")
    finally:
        lane.close()


def test_a_worker_starts_without_the_caches_that_fragment_its_memory(lane, monkeypatch):
    monkeypatch.delenv("GLIBC_TUNABLES", raising=False)
    asked = Job("Reading a setting", "os:getenv", {"key": "GLIBC_TUNABLES"})
    assert "tcache_count=0" in lane.submit(asked).outcome.result()

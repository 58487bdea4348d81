import gc
import threading
from concurrent.futures import Future

import numpy as np
import pytest
from PySide6.QtCore import QEvent

from histogui.domain.errors import HistoGUIError
from histogui.domain.task import COLORECTAL, NUCLEI
from histogui.gui.analysis.feed import ResultsFeed, request_in
from histogui.gui.app import launch
from histogui.gui.gallery.panel import Gallery
from histogui.jobs.lane import Lane, Ticket
from histogui.sample import write_pyramid
from tests.gui.driving import PINK, open_slide
from tests.results import planted


@pytest.fixture
def start(qtbot, qapp):
    """Starts the window; starting again closes the one before. No thread may outlive it."""
    threads, running, failures = set(threading.enumerate()), [], []

    def stop():
        while running:
            bench = running.pop()
            bench.window.close()
            bench.close()
            bench.window.deleteLater()
            qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def start(*paths):
        stop()
        ready = []
        bench = launch(ready.append, paths)
        bench.background.failed.listen(failures.append)
        running.append(bench)
        qtbot.waitUntil(lambda: bool(ready and bench.session.models.value), timeout=30_000)
        with qtbot.waitActive(bench.window):
            bench.window.activateWindow()
        bench.window.showNormal()
        bench.window.resize(1366, 740)
        return bench

    yield start
    stop()
    assert all(isinstance(failure, HistoGUIError) for failure in failures), failures
    gc.collect()  # here, because Qt's objects must not be collected by a later test's thread
    assert {thread for thread in threading.enumerate() if not thread.daemon} <= threads


@pytest.fixture
def jobs(monkeypatch):
    """Jobs are listed here, as (job, ticket), for the test to answer; no worker starts."""
    submitted = []

    def submit(lane, job, report):
        outcome = Future()
        outcome.set_running_or_notify_cancel()
        submitted.append((job, Ticket(outcome, threading.Event())))
        return submitted[-1][1]

    monkeypatch.setattr(Lane, "submit", submit)
    models = {
        "thyroid": planted.model(not_validated=("grooves",)),
        "colorectal": planted.model(COLORECTAL, min_confidence=0.5),
        "nuclei": planted.model(NUCLEI),
    }
    monkeypatch.setattr("histogui.gui.analysis.models.all_models", models.values)
    monkeypatch.setattr("histogui.gui.analysis.models.model_in_use", models.get)
    return submitted


@pytest.fixture
def bench(jobs, start):
    return start()


@pytest.fixture(scope="session")
def pink_slide(tmp_path_factory):
    path = tmp_path_factory.mktemp("slides") / "pink.tiff"
    write_pyramid(path, 3000, 2000, 0.5, lambda x, y, w, h: np.full((h, w, 3), PINK, np.uint8))
    return path


@pytest.fixture
def plant(bench, qtbot, pink_slide):
    """With a slide open, adds an area of nuclei to its results, as an analysis would."""
    open_slide(bench, qtbot, pink_slide)

    def plant(number, centres, probabilities):
        request, items = request_in(bench.session), bench.part(Gallery).items
        given = np.reshape(probabilities, (len(centres), len(probabilities) // len(centres)))
        results = planted.store(request, planted.area(request, number, centres, given))
        bench.part(ResultsFeed).refresh(at_once=True)
        qtbot.waitUntil(lambda: len(items.lineup.value) == len(results.ids))

    return plant

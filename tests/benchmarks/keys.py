"""From a key to the next item, through the window, in a project of 100,000 votes."""

import time

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from histogui.gui.analysis.runs import Analyses
from histogui.gui.inspector.panel import Inspector
from histogui.gui.voting.booth import Booth
from histogui.gui.voting.queues import open_check_queue
from histogui.project.store import default_folder
from tests.benchmarks.figures import Figure
from tests.benchmarks.mosaics import DENSE
from tests.benchmarks.on_screen import pause, show, wait_ms, warm_window
from tests.benchmarks.voting import VOTES, fill

ITEMS = 100
LOOK_S = 0.15


def timed_key(bench, key, done):
    """Milliseconds until `done` holds and the window has been painted."""
    start = time.perf_counter()
    QTest.keyClick(bench.window, key)
    wait_ms(done, most_s=30)
    QApplication.processEvents()
    return 1000 * (time.perf_counter() - start)


def measure(bench, title):
    booth, session = bench.part(Booth), bench.session
    picture = bench.part(Inspector).views.surroundings
    saved, following = [], []
    for _ in range(ITEMS):
        pause(LOOK_S)
        saved.append(timed_key(bench, Qt.Key.Key_3, lambda: not booth.pending.value))
        QTest.keyClick(bench.window, Qt.Key.Key_0)  # still being saved when Enter is pressed
        before = session.current.value

        def shown(before=before):
            return session.current.value != before and not picture.picture.isNull()

        following.append(timed_key(bench, Qt.Key.Key_Return, shown))
    for what, took in (("the next item", following), ("the vote shown as saved", saved)):
        median, high = np.percentile(took, [50, 95])
        yield Figure(f"{title}, to {what}: 95th percentile", f"{high:.0f} ms (median {median:.0f})")


def keys():
    fill(default_folder(), VOTES)
    with warm_window() as bench:
        session, analyses = bench.session, bench.part(Analyses)
        session.model_shown.set(False)
        show(bench, DENSE.path)
        analyses.start(None)
        wait_ms(lambda: session.results.value and not analyses.busy.value)
        open_check_queue(bench)
        wait_ms(lambda: bench.part(Booth).poll.value)
        yield from measure(bench, f"From a key, blind, among {VOTES:,} votes")
        session.model_shown.set(True)
        yield from measure(bench, "From a key, with the model shown")

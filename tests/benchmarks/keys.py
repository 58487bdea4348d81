"""python -m tests.benchmarks.keys [VOTES]: from a key to the next item, through the window."""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from histogui.gui.analysis.runs import Analyses
from histogui.gui.app import SWITCH_INTERVAL_S, launch
from histogui.gui.inspector.panel import Inspector
from histogui.gui.voting.booth import Booth
from histogui.gui.voting.queues import open_check_queue
from histogui.project.store import default_folder
from histogui.sample import sample_slide
from tests.benchmarks.voting import fill

ITEMS = 150
LOOK_S = 0.15


def until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
        time.sleep(0.0005)


def timed_key(bench, key, done):
    """Milliseconds until `done` holds and the window has been painted."""
    start = time.perf_counter()
    QTest.keyClick(bench.window, key)
    until(done)
    QApplication.processEvents()
    return 1000 * (time.perf_counter() - start)


def measure(bench, title):
    booth, session = bench.part(Booth), bench.session
    picture = bench.part(Inspector).views.surroundings
    saved, following = [], []
    for _ in range(ITEMS):
        pause = time.monotonic() + LOOK_S
        until(lambda pause=pause: time.monotonic() > pause)
        saved.append(timed_key(bench, Qt.Key.Key_3, lambda: not booth.pending.value))
        QTest.keyClick(bench.window, Qt.Key.Key_0)  # still being saved when Enter is pressed
        before = session.current.value

        def shown(before=before):
            return session.current.value != before and not picture.picture.isNull()

        following.append(timed_key(bench, Qt.Key.Key_Return, shown))
    for what, took in (("key to next item", following), ("key to saved", saved)):
        median, high = np.percentile(took, [50, 95])
        print(f"{title}, {what}: median {median:.0f} ms, 95th percentile {high:.0f} ms")


def main(votes):
    fill(default_folder(), votes)
    sys.setswitchinterval(SWITCH_INTERVAL_S)
    application, ready = QApplication([]), []
    bench = launch(ready.append)
    session = bench.session
    until(lambda: ready and session.model.value)
    analyses = bench.part(Analyses)
    bench.window.activateWindow()
    session.model_shown.set(False)
    session.asked_to_open.emit([sample_slide()])
    until(lambda: session.slide.value)
    analyses.start(None)
    until(lambda: session.results.value and not analyses.busy.value)
    open_check_queue(bench)
    until(lambda: bench.part(Booth).poll.value)
    measure(bench, "blind")
    session.model_shown.set(True)
    measure(bench, "with the model shown")
    bench.window.close()
    bench.close()
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HISTOGUI_HOME"] = str(Path(scratch))
        main(int(sys.argv[1]) if sys.argv[1:] else 100_000)

"""The real window in the benchmark's own process, with real workers."""

import gc
import os
import time
from contextlib import contextmanager

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from histogui.cli.window import has_display
from histogui.gui.app import launch, tune_process
from histogui.jobs.job import Job

if not has_display():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def wait_ms(done, most_s=600):
    """Asleep between events, as the window is: polling would take the workers' cores."""
    start, pulse = time.perf_counter(), QTimer(interval=20)
    pulse.start()
    while not done():
        assert time.perf_counter() - start < most_s
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    return (time.perf_counter() - start) * 1000


def pause(seconds):
    end = time.perf_counter() + seconds
    wait_ms(lambda: time.perf_counter() > end)


@contextmanager
def warm_window():
    """At 1366×768, with the thyroid model loaded in its worker. A failure in it is raised."""
    tune_process()
    application, ready, warm, failures = QApplication([]), [], [], []
    bench = launch(ready.append)
    bench.background.failed.listen(failures.append)
    try:
        bench.window.showNormal()
        bench.window.resize(1366, 740)
        bench.window.activateWindow()
        wait_ms(lambda: ready and bench.session.model.value)
        gc.freeze()
        bench.background.run(Job("Waiting for the warm worker", "os:getpid"), warm.append)
        wait_ms(lambda: warm)
        yield bench
        assert not failures, failures
    finally:
        bench.window.close()
        bench.close()
        application.quit()


def show(bench, path):
    bench.session.asked_to_open.emit([path])
    wait_ms(lambda: (slide := bench.session.slide.value) and slide.info.path == path.resolve())

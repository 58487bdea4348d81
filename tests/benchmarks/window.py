"""The window's start, frames and gallery: `python -m tests.benchmarks.window [NUCLEI]`.

The results are a real file. The slide under them repeats one decoded picture, so the frame times
leave out the decoding threads' share of the cores.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
from PySide6.QtWidgets import QApplication

from histogui.gui.analysis.feed import request_in
from histogui.gui.app import SWITCH_INTERVAL_S, launch
from histogui.gui.gallery.panel import Gallery
from histogui.gui.review import REVIEW
from histogui.gui.summary import SummaryPanel
from histogui.gui.viewer.canvas import Viewer
from histogui.jobs.job import Job
from histogui.results.reader import read_results
from histogui.sample import sample_slide
from histogui.slides import Scale, open_slide
from tests.benchmarks.million import fill

_BARE = """
from PySide6.QtWidgets import QApplication, QMainWindow
class Window(QMainWindow):
    def paintEvent(self, event): print(flush=True)
application = QApplication([]); window = Window(); window.show(); application.exec()
"""
_OURS = """
import sys
from pathlib import Path
from histogui.gui.app import QApplication, launch
def ready(bench):
    from histogui.gui.viewer.canvas import Viewer
    viewer = bench.part(Viewer)
    paint = viewer.picture.paint
    def painted(*arguments):
        paint(*arguments)
        if viewer.picture.tiles.size_bytes: print(flush=True)
    viewer.picture.paint = painted
    bench.session.asked_to_open.emit([Path(sys.argv[1])])
application = QApplication([]); bench = launch(ready)
bench.window.painted.on_change(lambda: print(flush=True)); application.exec()
"""


def milestones_s(script, count, *arguments):
    """The median times from a process's launch to each of its first lines."""
    runs = []
    for _ in range(5):
        start = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, "-c", script, *arguments], stdout=subprocess.PIPE
        ) as process:
            runs.append(
                [process.stdout.readline() and time.perf_counter() - start for _ in range(count)]
            )
            process.kill()
    return map(statistics.median, zip(*runs, strict=True))


def wait_ms(done):
    start = time.perf_counter()
    while not done():
        QApplication.processEvents()
        time.sleep(0.001)
    return (time.perf_counter() - start) * 1000


def show_many(bench, count):
    session = bench.session
    with open_slide(sample_slide()) as sample:
        pixels = sample.thumbnail(1024)
        info = replace(sample.info, claimed_scale=Scale(0.5, 0.5, "benchmark"))

    def view(region, downsample, managed):
        side = round(region.width / downsample)
        return pixels[:side, :side]

    slide = SimpleNamespace(info=info, view=view, thumbnail=lambda *_: pixels)
    request = request_in(SimpleNamespace(**vars(session) | {"slide": SimpleNamespace(value=slide)}))
    fill(request, count)
    slide.info = replace(info, bounds=read_results(request).grid.bounds)
    session.show(slide)
    bench.window.page.set(REVIEW)


def frames_ms(bench):
    """Zooming in from the whole slide to 40× and out again, panning all the while, at 60 Hz."""
    session, viewer, times = bench.session, bench.part(Viewer), []
    bounds = session.slide.value.info.bounds
    fit = session.camera.value.fitting(bounds).zoom
    for zoom in np.concatenate([np.geomspace(fit, 2, 300), np.geomspace(2, fit, 300)]).tolist():
        start = time.perf_counter()
        session.look(
            replace(session.camera.value, zoom=zoom).dragged(6 if len(times) < 300 else -6, 0)
        )
        viewer.repaint()
        QApplication.processEvents()
        times.append((time.perf_counter() - start) * 1000)
        time.sleep(max(0, 1 / 60 - times[-1] / 1000))
    return times


def main(count):
    (bare,), (up, picture) = milestones_s(_BARE, 1), milestones_s(_OURS, 2, str(sample_slide()))
    print(f"bare window {bare:.2f} s; ours {up:.2f} s ({up / bare:.1f} times)")
    print(f"first picture {picture - up:.2f} s later")

    sys.setswitchinterval(SWITCH_INTERVAL_S)
    application = QApplication([])
    bench = launch(lambda _: None)
    bench.window.showNormal()
    bench.window.resize(1366, 740)
    wait_ms(lambda: bench.session.model.value)
    warm = []
    bench.background.run(Job("Waiting for the warm worker", "os:getpid"), warm.append)
    wait_ms(lambda: warm)
    show_many(bench, count)
    items, viewer = bench.part(Gallery).items, bench.part(Viewer)
    print(f"gallery of {count:,} filled in {wait_ms(lambda: len(items.lineup.value)):.0f} ms")
    wait_ms(lambda: bench.part(SummaryPanel).summary.value)
    median, p95 = np.percentile(frames_ms(bench), (50, 95))
    size = f"{viewer.width()}×{viewer.height()} at {application.devicePixelRatio():.0%}"
    print(f"frames of {size}: median {median:.1f} ms, 95th percentile {p95:.1f} ms")
    for what, change in (
        ("sort", lambda: items.order.set(items.orders.value[1])),
        ("filter", lambda: items.having.set(frozenset({"enlargement"}))),
    ):
        before = items.lineup.value
        change()
        print(f"{what} {wait_ms(lambda before=before: items.lineup.value is not before):.0f} ms")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    bench.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HISTOGUI_HOME"] = folder
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)

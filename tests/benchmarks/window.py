"""The window: its start, a million nuclei in the viewer and the gallery, and analysis from it."""

import compileall
import math
import os
import statistics
import sys
import time
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from subprocess import PIPE

import numpy as np
import psutil
from PySide6.QtWidgets import QApplication

import histogui
from histogui.domain.task import NOT_TARGET
from histogui.gui.analysis.feed import ResultsFeed
from histogui.gui.analysis.runs import Analyses
from histogui.gui.gallery.panel import Gallery
from histogui.gui.inspector.panel import Inspector
from histogui.gui.queue.entries import State
from histogui.gui.queue.keeping import SlideQueue
from histogui.gui.summary import SummaryPanel
from histogui.gui.viewer.canvas import Viewer
from tests.benchmarks.figures import Figure, peak_mb, ratio, under
from tests.benchmarks.million import giant_results
from tests.benchmarks.mosaics import DENSE_10, GIANT, MPP
from tests.benchmarks.on_screen import pause, show, wait_ms, warm_window

_BARE = """
from PySide6.QtWidgets import QApplication, QMainWindow
class Window(QMainWindow):
    def paintEvent(self, event): print(flush=True)
application = QApplication([]); window = Window(); window.show(); application.exec()
"""
# `histogui SLIDE` itself, with a line printed after each of the three first paints.
_OURS = """
from histogui.gui import app
launch = app.launch
def watched(*arguments):
    bench = launch(*arguments)
    bench.window.painted.on_change(lambda: print(flush=True))
    for glimpse in bench.window.findChildren(app.Glimpse):
        glimpse.shown.on_change(lambda: print(flush=True))
    def watch():
        from histogui.gui.viewer.canvas import Viewer
        picture = bench.part(Viewer).picture
        paint = picture.paint
        def painted(*arguments):
            paint(*arguments)
            if picture.tiles.size_bytes: print(flush=True)
        picture.paint = painted
    bench.session.has_slide.on_change(watch)
    return bench
app.launch = watched
from histogui.cli import main
main()
"""
_FIELDS, _HEATMAPS = 10, 40
_FRAMES = 300
"""Of each of zooming in, panning at 40× and zooming out."""


def milestones_s(script, count, *arguments):
    """The median times from a process's launch to each of its first lines."""
    runs = []
    for _ in range(5):
        start = time.perf_counter()
        with psutil.Popen([sys.executable, "-c", script, *arguments], stdout=PIPE) as process:
            lines = (process.stdout.readline() for _ in range(count))
            runs.append([time.perf_counter() - start for line in lines if line])
            for each in (*process.children(recursive=True), process):
                each.kill()
        assert len(runs[-1]) == count
    return map(statistics.median, zip(*runs, strict=True))


def start():
    compileall.compile_dir(Path(histogui.__file__).parent, quiet=1)  # as installing it does
    slide = str(GIANT.path)
    (bare,), (up, picture, viewer) = milestones_s(_BARE, 1), milestones_s(_OURS, 3, slide)
    detail = f"{up:.2f} against {bare:.2f} s"
    yield ratio("The window is up, against a bare PySide6 window", up / bare, detail, most=3)
    yield under("The giant slide's first picture, after that", picture - up, 0.5, "s")
    yield Figure(
        "That slide in the viewer, with every panel, after the same", f"{viewer - up:.2f} s"
    )


def frames_ms(bench):
    """From the whole slide to 40×, across it and out again, at 60 Hz and always amid nuclei.

    A frame is all that the UI thread does meanwhile, with the copy to the screen.
    """
    session, times = bench.session, []
    whole = session.camera.value.fitting(session.slide.value.info.bounds)
    close = whole.at_magnification(40, MPP).zoom
    inwards = np.geomspace(whole.zoom, close, _FRAMES).tolist()
    for number, zoom in enumerate([*inwards, *[close] * _FRAMES, *inwards[::-1]]):
        start, turn = time.perf_counter(), number / 25
        travelled = 8 / close * min(max(number - _FRAMES, 0), _FRAMES)
        camera = replace(whole, zoom=zoom, x=whole.x + travelled)
        session.look(camera.dragged(100 * math.cos(turn), 100 * math.sin(turn)))
        QApplication.processEvents()
        times.append((time.perf_counter() - start) * 1000)
        time.sleep(max(0, 1 / 60 - times[-1] / 1000))
    return times


def viewer(scale="1"):
    os.environ["QT_SCALE_FACTOR"] = scale
    giant_results()
    with peak_mb(psutil.Process(), with_children=False) as peak, warm_window() as bench:
        items, canvas = bench.part(Gallery).items, bench.part(Viewer)
        show(bench, GIANT.path)
        filled_s = wait_ms(lambda: len(items.lineup.value)) / 1000
        count = len(bench.session.results.value.ids)
        wait_ms(lambda: bench.part(SummaryPanel).summary.value)
        median, p95 = np.percentile(frames_ms(bench), (50, 95))
        size = f"{canvas.width()}×{canvas.height()} at {canvas.devicePixelRatio():.0%}"
        what = f"Frames of {size} ({QApplication.platformName()}), with {count:,} nuclei"
        yield under(f"{what}: 95th percentile", p95, 16, "ms", f" (median {median:.1f})")
        if scale == "1":
            yield Figure("From their slide in view to their gallery", f"{filled_s:.1f} s")
            yield from _gallery(items)
            yield _correcting(bench, items)
        yield under(f"The window's peak memory at {int(scale):.0%}", peak(), 1000, "MB")


def viewer_at_200():
    return viewer("2")


def _gallery(items):
    def slowest_ms(value, choices):
        took = []
        for choice in choices:
            before, start = items.lineup.value, time.perf_counter()
            value.set(choice)
            wait_ms(lambda before=before: items.lineup.value is not before)
            took.append((time.perf_counter() - start) * 1000)
            pause(0.2)
        return max(took)

    orders, card = [*items.orders.value[1:], items.orders.value[0]], items.card.value
    labels = [frozenset([key]) for key in card.task.keys if key not in card.not_validated]
    for what, value, choices in (
        ("Sorting", items.order, orders),
        ("Filtering", items.having, [*labels, frozenset()]),
    ):
        what = f"{what} that gallery: the slowest of {len(choices)} ways"
        yield under(what, slowest_ms(value, choices), 300, "ms")


def _correcting(bench, items):
    def seconds(place, action):
        items.choose(place)
        pause(3)
        before = items.lineup.value
        bench.actions[action].trigger()
        return wait_ms(lambda: items.lineup.value is not before) / 1000

    took = list(starmap(seconds, enumerate(("Delete what is selected", NOT_TARGET.title) * 2)))
    what = f"From deleting or rejecting a nucleus to that gallery: the slowest of {len(took)}"
    return Figure(what, f"{max(took):.1f} s")


def analysing():
    with warm_window() as bench:
        session, busy, feed = bench.session, bench.part(Analyses).busy, bench.part(ResultsFeed)
        show(bench, GIANT.path)
        took = []
        for x, y in np.random.default_rng(0).uniform(30_000, 70_000, (_FIELDS, 2)).tolist():
            session.look(session.camera.value.at_magnification(40, MPP).centred_on(x, y))
            pause(0.5)
            bench.actions["Analyse the visible field"].trigger()
            took.append(wait_ms(lambda: not busy.value and feed.settled) / 1000)
        what = f"From the key to the results of a 40× field: the slowest of {_FIELDS}"
        yield under(what, max(took), 1, "s", f" (median {statistics.median(took):.2f})")

        items, took = bench.part(Gallery).items, []
        explanation = bench.part(Inspector).inspection.explanation
        for place in range(_HEATMAPS):
            pause(0.2)
            start = time.perf_counter()
            items.choose(place)
            wait_ms(lambda: explanation.value, most_s=30)
            took.append((time.perf_counter() - start) * 1000)
        median, p95 = np.percentile(took, (50, 95))
        what = "From choosing a nucleus to its Grad-CAM: 95th percentile"
        yield under(what, p95, 100, "ms", f" (median {median:.0f})")

        show(bench, DENSE_10.path)
        queue = bench.part(SlideQueue)
        queue.add([DENSE_10.path])
        took_s = wait_ms(lambda: queue.line.value.having(State.FINISHED)) / 1000
        what = f"The queue on {DENSE_10.mm2:.1f} mm², with the slide in view and a cold worker"
        yield Figure(what, f"{took_s:.0f} s")

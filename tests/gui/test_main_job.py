"""From a slide to a heatmap, with the bundled models in a real worker."""

import json
import subprocess
import sys

import numpy as np

from histogui.gui.analysis.export import export
from histogui.gui.analysis.runs import Analyses
from histogui.gui.gallery.panel import Gallery
from histogui.gui.home import TRY_SAMPLE
from histogui.gui.inspector.panel import Inspector
from histogui.gui.summary import SummaryPanel
from tests.analysis.slides import said_of
from tests.gui.driving import answer_scale, click_card, open_slide, words

SLOW_MS = 180_000


def pick_and_explain(bench, qtbot, at_least):
    gallery, inspector, session = bench.part(Gallery), bench.part(Inspector), bench.session
    busy = bench.part(Analyses).busy
    qtbot.waitUntil(
        lambda: len(gallery.items.lineup.value) >= at_least and not busy.value, timeout=SLOW_MS
    )
    click_card(bench, qtbot, 1)
    qtbot.waitUntil(lambda: inspector.views.close_up.heat is not None, timeout=SLOW_MS)

    item, explanation = inspector.inspection.item.value, inspector.inspection.explanation.value
    (heatmap,) = explanation.heatmaps.values()
    assert heatmap.max() > heatmap.min()
    assert explanation.region.contains(*item.centre)
    assert session.camera.value.region.contains(*item.centre)
    said = said_of(item.results.request, explanation)
    assert np.allclose(said, list(item.probabilities.values()), atol=0.1)
    assert "not checked on your material" in words(inspector)
    qtbot.waitUntil(lambda: "nucleated cells" in words(bench.part(SummaryPanel)), timeout=20_000)
    assert bench.window.messages.text == ""


def test_a_real_field_is_analysed_and_explained(public_data, start, qtbot):
    bench = start()
    open_slide(bench, qtbot, public_data / "thyroid-fields" / "images" / "B5_219.jpg")
    bench.actions["Analyse the visible field"].trigger()
    answer_scale(bench, qtbot, "0.317")
    pick_and_explain(bench, qtbot, at_least=50)


def test_the_sample_is_labelled_analysed_explained_and_exported(start, qtbot, tmp_path):
    bench = start()
    bench.actions[TRY_SAMPLE].trigger()
    pick_and_explain(bench, qtbot, at_least=500)
    assert "Synthetic sample" in words(bench.window)
    assert "Runs on " in words(bench.window.statusBar())

    results = bench.session.results.value
    export(bench, results, tmp_path)
    qtbot.waitUntil(lambda: "Exported" in bench.window.messages.text, timeout=SLOW_MS)
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".csv", ".geojson", ".json"]
    assert json.loads(next(tmp_path.glob("*.json")).read_bytes())["count"] == len(results.counted)


def test_the_first_screen_needs_only_qt_and_the_rest_no_torch():
    script = (
        "import sys; from histogui.gui.app import *; application = QApplication([])\n"
        "bench = Workbench(); plug_in(bench, FIRST_SCREEN); print('numpy' in sys.modules)\n"
        "plug_in(bench, THE_REST); bench.close(); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"False", b"False"]

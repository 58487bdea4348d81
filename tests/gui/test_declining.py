from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from histogui.domain.flaw import Flaw
from histogui.gui.analysis.feed import ResultsFeed, request_in
from histogui.gui.detections.gap_legend import GapLegend
from histogui.gui.gallery.panel import Gallery
from histogui.gui.library.library import Library
from histogui.gui.summary import SummaryPanel
from histogui.gui.viewer.canvas import Viewer
from histogui.project import cases
from histogui.results.area import Status
from histogui.results.colours import GAP_COLOURS
from tests.gui.driving import on_screen, open_slide, press, words
from tests.results import planted


def tinted(bench, x, y, rgb):
    """Whether a stripe of about that colour passes near a point of the slide."""
    picture, at = bench.part(Viewer).grab().toImage(), on_screen(bench, x, y)
    line = [picture.pixelColor(at.x() + step, at.y()).getRgb()[:3] for step in range(-25, 25)]
    return np.abs(np.subtract(line, rgb)).max(axis=1).min() < 90


def test_a_gap_is_hatched_named_and_measured_in_a_blind_reading_too(bench, qtbot, pink_slide):
    open_slide(bench, qtbot, pink_slide)
    request = request_in(bench.session)
    area, outlines = planted.area(request, 1, [(1100, 100)])
    gappy = replace(area, gaps=np.array([[Flaw.NONE], [Flaw.BLURRED]])), outlines
    planted.store(request, gappy, *planted.empty(Status.GLASS, 0, 2, 3, 4, 5))
    bench.part(ResultsFeed).refresh(at_once=True)
    for _ in ("open", "blind"):
        qtbot.waitUntil(lambda: tinted(bench, 1500, 750, GAP_COLOURS[Status.BLURRED]))
        assert not tinted(bench, 1500, 250, GAP_COLOURS[Status.BLURRED])
        qtbot.waitUntil(lambda: words(bench.part(GapLegend)).endswith("Blurred"))
        qtbot.waitUntil(lambda: "NOT EXAMINED | Blurred" in words(bench.part(SummaryPanel)))
        assert "too blurred" in bench.session.notices.value["not examined"].text
        press(bench, qtbot, "H")


@pytest.fixture
def knows_giemsa(monkeypatch):
    model = planted.model
    monkeypatch.setattr(
        planted, "model", lambda *task, **more: model(*task, stain="Giemsa", **more)
    )


def test_a_cases_stain_withholds_the_calls_and_leads_to_training(knows_giemsa, bench, qtbot, plant):
    plant(0, planted.row(100, 100, 5), [0.9] * 45)
    session, panel = bench.session, bench.part(SummaryPanel)
    qtbot.waitUntil(lambda: "5 of 5" in words(panel))
    slides = {session.slide.value.info.fingerprint: None}
    bench.part(Library).use(lambda project: cases.add_case(project, "C1", "Pap", slides))
    qtbot.waitUntil(lambda: "unfamiliar" in session.notices.value)
    qtbot.waitUntil(lambda: len(bench.part(Gallery).items.lineup.value) == 5)
    assert "5 of 5" not in words(panel)
    notice = session.notices.value["unfamiliar"]
    assert notice.text.startswith("The stain is Pap")
    notice.run()
    assert bench.window.page.value == "Training"


def test_a_fluorescence_image_says_at_once_that_it_is_not_examined(bench, qtbot, tmp_path):
    pixels = np.zeros((1000, 2000, 3), np.uint8)
    pixels[::9, :, 1] = 200
    Image.fromarray(pixels).save(tmp_path / "glow.png", dpi=(50800, 50800))
    open_slide(bench, qtbot, tmp_path / "glow.png")
    assert bench.session.notices.value["not examined"].text.startswith("Not examined (0.5 mm²)")
    qtbot.waitUntil(lambda: "Not brightfield | 0.5 mm²" in words(bench.part(SummaryPanel)))

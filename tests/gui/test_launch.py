"""The window, started on a slide."""

import threading

import pytest

from histogui.gui import glimpse
from histogui.gui.glimpse import Glimpse
from histogui.gui.home import HomePage
from histogui.gui.library.library import Library
from histogui.gui.viewer.canvas import Viewer
from histogui.slides import opening
from tests.gui.driving import PINK

pytestmark = pytest.mark.usefixtures("jobs")


@pytest.fixture(autouse=True)
def _own_opener(monkeypatch):
    monkeypatch.setattr(opening, "_opener", opening.open_here)  # the crash guard replaces it


def test_a_slide_is_shown_before_the_panels_load_and_then_in_the_viewer(
    start, qtbot, pink_slide, monkeypatch
):
    monkeypatch.setattr(glimpse, "_PATIENCE_MS", 30_000)
    bench = start(pink_slide)
    early = bench.window.findChild(Glimpse)
    assert early.shown.value
    middle = early.grab().toImage().pixelColor(early.rect().center())
    assert middle.getRgb()[:3] == pytest.approx(PINK, abs=3)
    qtbot.waitUntil(bench.part(Viewer).isVisible)
    qtbot.waitUntil(lambda: len(bench.part(Library).entries.value) == 1)
    assert bench.session.slide.value.info.path == pink_slide


def test_a_slow_slide_does_not_hold_up_the_window(start, qtbot, pink_slide, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(glimpse, "_overview", lambda *_: release.wait(30) and None)
    bench = start(pink_slide)
    qtbot.waitUntil(bench.part(Viewer).isVisible)
    release.set()
    assert not bench.window.findChild(Glimpse).shown.value


def test_a_bad_file_leads_home_with_its_sentence(start, qtbot, tmp_path):
    (tmp_path / "empty.svs").touch()
    bench = start(tmp_path / "empty.svs")
    qtbot.waitUntil(lambda: "empty.svs is empty" in bench.window.messages.text)
    assert bench.part(HomePage).isVisible()

"""The window on a small screen."""

from pathlib import Path

import matplotlib
import pytest
from PySide6.QtGui import QFont, QFontDatabase
from PySide6.QtWidgets import QLabel, QPushButton

from histogui.gui.library.library import Library
from histogui.gui.projects.reading_as import ReadingAs

# What a dock, a title bar and a panel leave of 1366×768.
ROOM = (1280, 680)


@pytest.fixture
def wide_font(qapp):
    """DejaVu Sans, the default of many Linux desktops, and the widest of the usual ones."""
    usual, fonts = qapp.font(), Path(matplotlib.get_data_path(), "fonts", "ttf")
    added = [QFontDatabase.addApplicationFont(str(f)) for f in fonts.glob("DejaVuSans*.ttf")]
    qapp.setFont(QFont("DejaVu Sans"))
    yield
    qapp.setFont(usual)
    for font in added:
        QFontDatabase.removeApplicationFont(font)


def clipped(window):
    lines = (w for w in window.findChildren(QLabel) if type(w) is QLabel and not w.wordWrap())
    return [w.text() for w in lines if w.isVisible() and w.width() < w.sizeHint().width()]


def test_every_page_fits_with_a_wide_font_and_a_long_name(wide_font, bench, qtbot, plant):
    window = bench.window
    plant(0, [(100, 100)], [0.5] * 9)
    bench.actions["Next item"].trigger()
    bench.part(Library).use(lambda project: project.read_as("Second reader of the evening shift"))
    qtbot.waitUntil(lambda: "Second" in bench.part(ReadingAs).text())
    tabs = [b for b in window.findChildren(QPushButton) if b.property("role") == "tab"]
    assert len(tabs) >= 7
    for tab in tabs:
        tab.click()
        qtbot.wait(50)
        window.resize(*ROOM)
        assert window.size().toTuple() == ROOM, tab.text()
        assert not clipped(window), tab.text()

"""Finding buttons and dialogs by what a reader sees."""

from PySide6.QtWidgets import QPushButton

from histogui.gui.question import Question
from tests.gui.driving import LEFT


def offered(widget):
    """The buttons that can be pressed, by their text."""
    buttons = widget.findChildren(QPushButton)
    return {each.text(): each for each in buttons if each.isVisible() and each.isEnabled()}


def press(qtbot, widget, text):
    qtbot.waitUntil(lambda: text in offered(widget), timeout=20_000)
    qtbot.mouseClick(offered(widget)[text], LEFT)


def question(bench):
    (shown,) = (each for each in bench.window.findChildren(Question) if each.isVisible())
    return shown

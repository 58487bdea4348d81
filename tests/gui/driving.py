"""Using the window as a reader would."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLabel

from histogui.gui.analysis.scale import ScaleQuestion
from histogui.gui.gallery.panel import Gallery
from histogui.gui.viewer.canvas import Viewer

PINK = (230, 180, 200)
LEFT = Qt.MouseButton.LeftButton


def open_slide(bench, qtbot, path):
    before = bench.session.slide.value
    bench.session.asked_to_open.emit([path])
    qtbot.waitUntil(lambda: bench.session.slide.value not in (None, before), timeout=20_000)
    qtbot.waitUntil(bench.part(Viewer).isVisible)


def answer_scale(bench, qtbot, text):
    question = bench.window.findChild(ScaleQuestion)
    question.field.setText(text)
    qtbot.keyClick(question.field, Qt.Key.Key_Return)


def click_card(bench, qtbot, place, modifier=Qt.KeyboardModifier.NoModifier):
    grid = bench.part(Gallery).grid
    qtbot.waitUntil(lambda: grid.viewport().width() > 400)
    qtbot.mouseClick(grid.viewport(), LEFT, modifier, grid.card_at(place).center())


def on_screen(bench, x, y):
    return QPoint(*map(round, bench.session.camera.value.to_screen(x, y)))


def colour_at(bench, x, y):
    """Of a point of the slide, as the viewer shows it now."""
    return bench.part(Viewer).grab().toImage().pixelColor(on_screen(bench, x, y)).getRgb()[:3]


def words(widget):
    """All the text that can be seen in a widget."""
    return " | ".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def press(bench, qtbot, keys):
    """A key or a combination such as "Ctrl+Z", with the slide in focus."""
    combination = QKeySequence(keys)[0]
    bench.part(Viewer).setFocus()
    qtbot.keyClick(bench.part(Viewer), combination.key(), combination.keyboardModifiers())


def drag(bench, qtbot, *path):
    """Through points of the slide."""
    viewer, places = bench.part(Viewer), [on_screen(bench, *point) for point in path]
    qtbot.mousePress(viewer, LEFT, pos=places[0])
    for place in places[1:]:
        qtbot.mouseMove(viewer, place)
    qtbot.mouseRelease(viewer, LEFT, pos=places[-1])

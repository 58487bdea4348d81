import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from histogui.domain.drawing import Annotation, bounds
from histogui.domain.errors import HistoGUIError
from histogui.gui.drawing.panel import AnnotationList
from histogui.gui.drawing.sheet import Sheet
from histogui.gui.library.library import Library
from histogui.gui.question import Question
from histogui.gui.viewer.canvas import Viewer
from histogui.project import annotations
from histogui.project.store import Project, default_folder
from tests.gui.driving import LEFT, PINK, colour_at, drag, on_screen, open_slide, press

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def sheet(bench, qtbot, pink_slide):
    open_slide(bench, qtbot, pink_slide)
    return bench.part(Sheet)


def saved(bench, qtbot):
    qtbot.waitUntil(lambda: not bench.part(Sheet).drafts.value)
    with Project.read(default_folder()) as project:
        return project.all(Annotation, bench.session.slide.value.info.fingerprint)


def click(bench, qtbot, x, y, modifier=Qt.KeyboardModifier.NoModifier):
    qtbot.mouseClick(bench.part(Viewer), LEFT, modifier, on_screen(bench, x, y))


def listed(bench):
    rows = bench.part(AnnotationList).list
    return [rows.topLevelItem(row).text(0) for row in range(rows.topLevelItemCount())]


def about(points):
    return pytest.approx(np.array(points, float), abs=10)


def test_each_shape_is_drawn_by_its_key_and_is_there_after_a_restart(
    bench, sheet, qtbot, start, pink_slide
):
    for key, path in {
        "R": [(100, 100), (500, 400)],
        "O": [(900, 100), (600, 400)],
        "Shift+P": [(1000, 100), (1400, 100), (1400, 500), (1000, 500)],
        ".": [(1600, 300)],
        "L": [(100, 1000), (1300, 1500)],
    }.items():
        press(bench, qtbot, key)
        drag(bench, qtbot, *path)
    press(bench, qtbot, "P")
    for vertex in [(2000, 100), (2600, 100), (2900, 900)]:
        click(bench, qtbot, *vertex)
    press(bench, qtbot, "Backspace")
    click(bench, qtbot, 2300, 600)
    press(bench, qtbot, "Return")
    *_, ruler, polygon = saved(bench, qtbot)
    assert np.array(polygon.points) == about([(2000, 100), (2600, 100), (2300, 600)])
    length = bench.part(AnnotationList).list.topLevelItem(4).text(1)
    assert float(length.removesuffix(" µm")) == pytest.approx(650, abs=5)

    bench = start()
    open_slide(bench, qtbot, pink_slide)
    titles = ["Rectangle", "Ellipse", "Freehand", "Point", "Ruler", "Polygon"]
    qtbot.waitUntil(lambda: listed(bench) == titles)
    qtbot.waitUntil(lambda: colour_at(bench, 700, 1800)[0] == pytest.approx(PINK[0], abs=9))
    assert colour_at(bench, *ruler.points[0])[0] < 150
    press(bench, qtbot, "A")
    assert colour_at(bench, *ruler.points[0])[0] > 200


def test_a_rectangle_is_moved_resized_deleted_and_brought_back(bench, sheet, qtbot):
    session = bench.session
    press(bench, qtbot, "R")
    drag(bench, qtbot, (500, 500), (1000, 900))
    drag(bench, qtbot, (750, 500), (950, 600))
    drag(bench, qtbot, (700, 1000), (600, 1200))
    (rectangle,) = saved(bench, qtbot)
    assert np.array(rectangle.points) == about([(1200, 600), (600, 1200)])
    assert session.marked.value == bounds(rectangle.points)

    camera = session.camera.value
    drag(bench, qtbot, (900, 900), (1100, 900))
    assert session.camera.value != camera
    assert saved(bench, qtbot) == [rectangle]
    press(bench, qtbot, "Delete")
    qtbot.waitUntil(lambda: not listed(bench) and session.marked.value is None)
    press(bench, qtbot, "Ctrl+Z")
    qtbot.waitUntil(lambda: listed(bench) == ["Rectangle"])


def test_a_polygon_gains_and_loses_vertices_and_gets_a_name(bench, sheet, qtbot):
    sheet.add(sheet.sketch("polygon", [(500, 500), (1500, 500), (1500, 1500), (500, 1500)]))
    saved(bench, qtbot)
    press(bench, qtbot, "Escape")
    assert sheet.selected.value is bench.session.region.value is None
    click(bench, qtbot, 500, 1000)
    click(bench, qtbot, 1000, 500, CONTROL)
    click(bench, qtbot, 1500, 500, CONTROL)
    press(bench, qtbot, "Shift+F2")
    question = bench.window.findChild(Question)
    question.findChild(QLineEdit).setText(" <b>Nhân</b> ")
    question.findChild(QPlainTextEdit).setPlainText("Two\nlines")
    question.confirm.click()
    (polygon,) = saved(bench, qtbot)
    assert np.array(polygon.points) == about([(500, 500), (1000, 500), (1500, 1500), (500, 1500)])
    assert (listed(bench), polygon.note) == (["<b>Nhân</b>"], "Two\nlines")
    assert bench.session.region.value == polygon.points


def test_what_could_not_be_saved_is_not_shown_as_saved(bench, sheet, qtbot, monkeypatch):
    def refuse(*_):
        raise HistoGUIError("The disk is full.")

    monkeypatch.setattr(annotations, "draw", refuse)
    press(bench, qtbot, "R")
    drag(bench, qtbot, (500, 500), (1000, 900))
    assert saved(bench, qtbot) == listed(bench) == []
    assert bench.window.messages.text == "The disk is full."
    assert bench.actions["Analyse the rectangle"].isEnabled()


def test_a_crowd_of_imported_annotations_is_drawn_and_one_can_be_picked(bench, sheet, qtbot):
    crowd = [
        sheet.sketch("point", [(100 + 60 * (n % 20), 100 + 60 * (n // 20))]) for n in range(200)
    ]
    crowd.append(sheet.sketch("rectangle", [(2000, 500), (2500, 900)]))
    bench.part(Library).use(lambda project: [annotations.draw(project, mark) for mark in crowd])
    qtbot.waitUntil(lambda: len(listed(bench)) == 201, timeout=20_000)
    qtbot.waitUntil(lambda: colour_at(bench, 700, 1800)[0] == pytest.approx(PINK[0], abs=9))
    assert colour_at(bench, 400, 400)[0] < 150
    click(bench, qtbot, 2000, 700)
    assert sheet.selected.value == crowd[-1]

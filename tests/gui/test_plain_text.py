"""Qt takes text for markup if it looks like it. Users' text must come out as it was typed."""

import ast
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QLabel, QTreeWidget, QTreeWidgetItemIterator, QWidget

from histogui import gui
from histogui.domain.drawing import Annotation
from histogui.domain.errors import HistoGUIError
from histogui.gui.library.library import Library
from histogui.project import cases
from tests.project.work import vote

NAME = "<b>Bold</b> & <img src=x>"


@pytest.fixture(scope="module")
def calls():
    """Each call in the window's source, with its file's and its function's name."""
    return [
        (path.name, getattr(node.func, "attr", None) or getattr(node.func, "id", ""), node)
        for path in Path(gui.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
    ]


def test_whatever_guesses_at_markup_is_told_not_to(calls):
    guessing = {"QLabel", "QMessageBox", "QInputDialog", "QTextEdit", "QFormLayout", "showText"}
    places = {file for file, function, _ in calls if function in guessing}
    told = {file for file, function, _ in calls if function == "setTextFormat"}
    assert places - told <= {"help.py"}  # whose words are all its own


def test_no_tooltip_is_built_without_escaping(calls):
    for file, function, call in calls:
        if function == "setToolTip" and "tooltip(" not in ast.unparse(text := call.args[-1]):
            built = any(isinstance(node, ast.JoinedStr | ast.BinOp) for node in ast.walk(text))
            assert not built, f"{file}, line {call.lineno}"


def test_names_that_look_like_markup_are_shown_as_typed(bench, plant, qtbot):
    library, slide = bench.part(Library), bench.session.slide.value.info.fingerprint
    plant(0, [(100, 100)], [0.5] * 9)

    def work(project):
        cases.move_slides(project, [slide], cases.add_case(project, NAME, NAME))
        vote(project, slide=slide, reader=f"{NAME} 2")
        vote(project, slide=slide, reader=NAME, grooves="absent")
        with project.edit("draw") as edit:
            edit.put(Annotation("a", slide, "ruler", ((0, 0), (9, 9)), (), NAME, NAME, NAME))

    library.use(work)
    qtbot.waitUntil(lambda: bool(library.cases.value))
    bench.fail(HistoGUIError(NAME))
    for page in list(bench.window._builders):
        bench.window.page.set(page)
        qtbot.wait(150)

    labels = [label for label in bench.window.findChildren(QLabel) if "Bold" in label.text()]
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    tips = [widget.toolTip() for widget in bench.window.findChildren(QWidget)]
    for tree in bench.window.findChildren(QTreeWidget):
        tips += [at.value().toolTip(0) for at in QTreeWidgetItemIterator(tree)]
    named, shown = [tip for tip in tips if "Bold" in tip], QTextDocument()
    assert len(named) >= 3
    for tip in named:
        shown.setHtml(tip)
        assert NAME in shown.toPlainText()

import pytest
from PySide6.QtWidgets import QFileDialog

from histogui.gui.library.library import Library


@pytest.fixture
def pick(monkeypatch):
    """`pick(path)` is what the reader chooses in the next file dialog, of whichever kind."""
    paths = []
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: paths.pop())
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (paths.pop(), ""))
    monkeypatch.setattr(QFileDialog, "exec", lambda _: 1)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [paths.pop()])
    return lambda path: paths.append(str(path))


@pytest.fixture
def library(bench, qtbot):
    library = bench.part(Library)
    qtbot.waitUntil(lambda: library.state.value is not None)
    return library


@pytest.fixture
def use(library, qtbot):
    """Does work on the open project, and returns its outcome once the window has caught up."""

    def use(work):
        outcome = []
        for done, step in enumerate((work, bool, bool), 1):
            library.use(step, outcome.append)
            qtbot.waitUntil(lambda done=done: len(outcome) == done)
        return outcome[0]

    return use


@pytest.fixture
def told(bench, qtbot):
    def shows(text):
        assert text in bench.window.messages.text

    return lambda text: qtbot.waitUntil(lambda: shows(text), timeout=10_000)

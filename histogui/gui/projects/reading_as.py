"""Whose name the work is saved under."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QStyleOptionButton

from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import Reader, Sameness
from histogui.gui.library.library import Library
from histogui.gui.library.project_state import ProjectState
from histogui.gui.question import Question, form, text_field
from histogui.gui.widgets import caption, label, styled, tooltip
from histogui.gui.workbench import Workbench
from histogui.project import identity
from histogui.project.store import Project

_NAME_PX, _PADDING_PX = 110, 36
_NEW = "Votes and drawings are saved under this name until the reader is switched again."
_RENAME = (
    "All of this reader’s earlier work takes the new name. If someone else is taking over, "
    "cancel and choose New reader."
)


class ReadingAs(QPushButton):
    def __init__(self, bench: Workbench) -> None:
        super().__init__("Reading as …")
        self._window, self._library = bench.window, bench.part(Library)
        self._name = ""
        styled(self, "reader").setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._menu = QMenu(self)
        self.setMenu(self._menu)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(_NAME_PX)
        self._library.state.watch(self._refresh)

    def initStyleOption(self, option: QStyleOptionButton) -> None:
        """On a narrow screen the name stands alone."""
        super().initStyleOption(option)
        metrics, room = self.fontMetrics(), self.width() - _PADDING_PX
        if metrics.size(Qt.TextFlag.TextShowMnemonic, self.text()).width() > room:
            option.text = caption(metrics.elidedText(self._name, Qt.TextElideMode.ElideRight, room))

    def _refresh(self, state: ProjectState | None) -> None:
        if state and state.touches(Reader, Sameness):
            self._library.use(_readers, lambda found: self._show(*found))

    def _show(self, name: str, readers: dict[str, Reader]) -> None:
        self._name = name
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _NAME_PX)
        self.setText(caption(f"Reading as {short}"))
        self.setToolTip(tooltip(f"Work is saved under the name {name}."))
        self._menu.clear()
        for title, reader in readers.items():
            entry = self._menu.addAction(caption(title), partial(self._switch, reader))
            entry.setCheckable(True)
            entry.setChecked(title == name)
            entry.triggered.connect(partial(entry.setChecked, title == name))
        self._menu.addSeparator()
        self._menu.addAction("New reader…", self._add)
        self._menu.addAction(caption(f"Rename {short}…"), self._rename)

    def _switch(self, reader: Reader) -> None:
        self._library.use(lambda project: project.read_as(reader))

    def _add(self) -> None:
        self._ask("Who is reading?", "", _NEW, "Start reading", Project.read_as)

    def _rename(self) -> None:
        self._ask("Rename the reader", self._name, _RENAME, "Rename", identity.rename_reader)

    def _ask(
        self, title: str, name: str, note: str, confirm: str, act: Callable[[Project, str], object]
    ) -> None:
        field = text_field(name)

        def answer() -> None:
            if not (typed := field.text().strip()):
                raise HistoGUIError("A reader needs a name; type one.")
            self._library.use(lambda project: act(project, typed))

        parts = form({"Name": field}), label(note, "muted", wrap=True)
        Question(self._window, title, *parts, confirm=confirm, answer=answer).open()


def _readers(project: Project) -> tuple[str, dict[str, Reader]]:
    """The name of the one at work, and every reader by a name that is theirs alone."""
    names, one = identity.reader_names(project), identity.Identities(project)
    return names[one(project.reader.id)], {names[r.id]: r for r in identity.readers(project)}

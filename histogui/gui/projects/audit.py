"""The audit trail: who did what, when, and under which model. It shows no one's answers."""

from functools import partial

from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from histogui.gui.library.library import Library
from histogui.gui.library.shelf import Shelf
from histogui.gui.projects.describing import subject
from histogui.gui.question import Question
from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import Value
from histogui.gui.widgets import Choice, button, row
from histogui.gui.workbench import Workbench
from histogui.project.history import Revision, audit_trail

_PAGE = 500
_COLUMNS = {"When": 150, "Who": 120, "Did": 150, "To": 280, "Model": 120}


def add_audit_trail(bench: Workbench) -> None:
    bench.actions.add("Project", Action("Audit trail…", lambda: AuditTrail(bench).open()))


class AuditTrail(Question):
    def __init__(self, bench: Workbench) -> None:
        self._library, self._slide = bench.part(Library), Value[str | None](None)
        self._request: object | None = None
        self.listing = QTreeWidget()
        self.listing.setRootIsDecorated(False)
        self.listing.setUniformRowHeights(True)
        self.listing.setHeaderLabels(list(_COLUMNS))
        self.listing.setFixedHeight(380)
        for column, width in enumerate(_COLUMNS.values()):
            self.listing.setColumnWidth(column, width)
        scope = Choice("Whose changes", self._slide, letters=28)
        slides = [(entry.name, entry.fingerprint) for entry in self._library.entries.value]
        scope.offer([("The whole project", None), *slides])
        self._older = button("Show older", self._load, "link")
        parts = row(scope, None, self._older), self.listing
        super().__init__(
            bench.window, "Audit trail", *parts, confirm="Close", cancel=None, width=900
        )
        self._slide.watch(self._start)
        self.finished.connect(self._drop_request)

    def _start(self, _: object) -> None:
        self.listing.clear()
        self._load()

    def _load(self) -> None:
        self._request = request = object()
        slide, skip = self._slide.value, self.listing.topLevelItemCount()
        read = partial(audit_trail, slide=slide, limit=_PAGE, skip=skip)
        self._library.use(read, partial(self._show, request))

    def _drop_request(self) -> None:
        self._request = None

    def _show(self, request: object, revisions: list[Revision]) -> None:
        if request is self._request:
            shelf = self._library.shelf.value
            self.listing.addTopLevelItems([_line(revision, shelf) for revision in revisions])
            self._older.setVisible(len(revisions) == _PAGE)


def _line(revision: Revision, shelf: Shelf) -> QTreeWidgetItem:
    when = f"{revision.at.astimezone():%Y-%m-%d %H:%M:%S}"
    what = subject(revision, shelf)
    return QTreeWidgetItem([when, revision.reader, revision.action, what, revision.model])

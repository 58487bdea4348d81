"""Each case with its slides under it, and then the slides that are in no case."""

from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QHeaderView, QMenu, QPushButton, QTreeWidget, QTreeWidgetItem

from histogui.domain.lab import Case
from histogui.gui.cases.doubts import Doubts
from histogui.gui.cases.menu import fill_menu
from histogui.gui.library.library import Library
from histogui.gui.library.opener import Opener
from histogui.gui.library.project_state import project_name
from histogui.gui.library.shelf import Shelf
from histogui.gui.state.observable import follow
from histogui.gui.theme import colour, icon
from histogui.gui.widgets import Elided, column, hint, row, styled, tooltip
from histogui.gui.workbench import Workbench
from histogui.project.cases import SlideEntry

UNCERTAIN_FIRST = "List uncertain slides first"
_KEY = Qt.ItemDataRole.UserRole
_EMPTY = "This project has no slide yet. Open or drop slides, or a folder of photographs."


class CaseTree(QFrame):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench, library = bench, bench.part(Library)
        self._shelf, self._doubts = library.shelf, bench.part(Doubts).shares
        self.rows: dict[str, QTreeWidgetItem] = {}
        """By a case's id or a slide's fingerprint."""
        self.tree = tree = QTreeWidget()
        tree.setHeaderHidden(True)
        tree.setColumnCount(2)
        tree.header().setStretchLastSection(False)
        tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        tree.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        tree.setIndentation(14)
        tree.setUniformRowHeights(True)
        tree.setAccessibleName("Cases and slides")
        tree.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        tree.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        tree.customContextMenuRequested.connect(self._pop_up)
        tree.itemClicked.connect(self._open)
        tree.itemActivated.connect(self._open)
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        organise = styled(QPushButton("Cases"), "flat")
        organise.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        organise.setMenu(self.menu)
        self._title, self._empty = Elided(role="heading"), hint(_EMPTY)
        head = row(self._title, organise, gap=4)
        head.setContentsMargins(6, 0, 0, 0)
        head.setStretch(0, 1)
        styled(self, "panel").setLayout(column(head, tree, self._empty, gap=2, margin=(8, 6)))
        library.folder.watch(self._entitle)
        follow(self._fill, self._shelf, self._doubts)
        bench.session.slide.on_change(self._mark)
        bench.part(Opener).missing.listen(lambda _: self._mark())

    def _entitle(self, folder: Path | None) -> None:
        self._title.setText(project_name(folder).upper() if folder else "NO PROJECT")
        self._title.setToolTip(tooltip(str(folder or "")))

    def _fill(self) -> None:
        shelf = self._shelf.value
        doubts = _with_cases(self._doubts.value, shelf)
        unfolded = {key for key, item in self.rows.items() if item.isExpanded()}
        scrolled = self.tree.verticalScrollBar().value()
        self.rows = {}
        self.tree.clear()
        icons = {name: icon(name, "muted") for name in ("folder", "camera", "image")}

        def add(parent: str | None, key: str, text: str, tip: str, picture: str) -> None:
            item = self.rows[key] = QTreeWidgetItem(self.rows[parent] if parent else self.tree)
            item.setText(0, text)
            item.setToolTip(0, tooltip(tip))
            item.setIcon(0, icons[picture])
            item.setData(0, _KEY, key)
            item.setExpanded(key in unfolded)
            if key in doubts:
                item.setText(1, f" {doubts[key]:.0%} unsure")
                item.setForeground(1, colour("muted"))

        lines: list[tuple[str | None, str, str, str, str]] = []
        for case in shelf.cases:
            text = f"{case.name} · {case.stain}" if case.stain else case.name
            lines.append((None, case.id, text, text, "camera" if case.pooled else "folder"))
        lines += [(e.case, e.fingerprint, e.name, e.paths[0], "image") for e in shelf.slides]
        # A case is as uncertain as its worst slide and the sort is stable, so it comes before them.
        for line in sorted(lines, key=lambda line: -doubts.get(line[1], -1)):
            add(*line)
        self.tree.setColumnHidden(1, not doubts)
        self.tree.setRootIsDecorated(bool(shelf.cases))
        self.tree.setVisible(bool(self.rows))
        self._empty.setVisible(not self.rows)
        self.tree.verticalScrollBar().setValue(scrolled)
        self._mark()

    def _shown(self) -> str:
        slide = self._bench.session.slide.value
        return slide.info.fingerprint if slide else ""

    def _mark(self) -> None:
        """The slide in view is bold, since others can be selected without being opened."""
        shown, bold = self._shown(), self.tree.font()
        bold.setBold(True)
        for key, each in self.rows.items():
            each.setData(0, Qt.ItemDataRole.FontRole, bold if key == shown else None)
        self.tree.clearSelection()
        if item := self.rows.get(shown):
            flags = self.tree.selectionModel().SelectionFlag
            self.tree.setCurrentItem(item, 0, flags.Select | flags.Rows)
            self.tree.scrollToItem(item)

    def _open(self, item: QTreeWidgetItem) -> None:
        if len(self.tree.selectedItems()) > 1:
            return
        case, entries = self._chosen()
        if case and not entries:
            item.setExpanded(True)
            entries = self._shelf.value.slides_of(case)
            if not entries:
                self._bench.window.messages.tell(f"{case.name} has no slide to show.")
        if entries and self._shown() not in (entry.fingerprint for entry in entries):
            self._bench.part(Opener).open_listed(entries[0])

    def _chosen(self) -> tuple[Case | None, list[SlideEntry]]:
        """The selected slides, and the case that is selected or else holds them all."""
        shelf, keys = self._shelf.value, {item.data(0, _KEY) for item in self.tree.selectedItems()}
        entries = [entry for entry in shelf.slides if entry.fingerprint in keys]
        ids = {entry.case for entry in entries} | {c.id for c in shelf.cases if c.id in keys}
        return next((case for case in shelf.cases if {case.id} == ids), None), entries

    def _fill_menu(self) -> None:
        fill_menu(self.menu, self._bench, *self._chosen())
        self.menu.addSeparator()
        self.menu.addAction(self._bench.actions[UNCERTAIN_FIRST])

    def _pop_up(self, at: QPoint) -> None:
        self.menu.popup(self.tree.viewport().mapToGlobal(at))


def _with_cases(doubts: dict[str, float], shelf: Shelf) -> dict[str, float]:
    every = dict(doubts)
    for entry in shelf.slides:
        if entry.case and entry.fingerprint in doubts:
            every[entry.case] = max(every.get(entry.case, 0), doubts[entry.fingerprint])
    return every

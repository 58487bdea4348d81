"""The list of the slide's annotations. It is there only while there are any."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHeaderView, QToolButton, QTreeWidget, QTreeWidgetItem

from histogui.domain.drawing import Annotation, bounds
from histogui.gui.drawing.captions import ICONS, extent, title
from histogui.gui.drawing.describing import describe
from histogui.gui.drawing.sheet import Sheet
from histogui.gui.state.observable import follow
from histogui.gui.theme import colour, icon
from histogui.gui.widgets import Elided, column, label, row, styled, tooltip
from histogui.gui.workbench import Workbench

_MOST_ROWS = 5
_ID = Qt.ItemDataRole.UserRole


class AnnotationList(QFrame):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._session, self._sheet = bench.session, bench.part(Sheet)
        self._rows: dict[str, QTreeWidgetItem] = {}
        self._listed: dict[str, Annotation] = {}
        self.list = rows = QTreeWidget(columnCount=2)
        rows.setRootIsDecorated(False)
        rows.setUniformRowHeights(True)
        rows.setAccessibleName("Annotations")
        rows.setHeaderHidden(True)
        rows.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        rows.header().setStretchLastSection(False)
        rows.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        rows.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        rows.itemSelectionChanged.connect(self._follow_choice)
        rows.itemDoubleClicked.connect(lambda: describe(bench))

        self._note = Elided(role="small")
        name = _button("note-pencil", "Name and note (Shift+F2)")
        name.clicked.connect(partial(describe, bench))
        delete = _button("trash", "Delete the annotation (Delete)")
        delete.clicked.connect(self._sheet.delete)
        self._sheet.editable.watch(lambda editable: name.setEnabled(bool(editable)))
        self._sheet.selected.watch(lambda selected: delete.setEnabled(bool(selected)))
        heading = row(label("ANNOTATIONS", "heading"), None, name, delete, gap=0, margin=(6, 0))
        note = row(self._note, margin=(6, 0))
        styled(self, "footer").setLayout(column(heading, rows, note, gap=2, margin=(8, 6)))
        self._session.mpp.on_change(self._listed.clear)
        follow(self._fill, self._sheet.marks, self._session.mpp)
        self._sheet.selected.on_change(self._mark)

    def _fill(self) -> None:
        """Rows keep their places, though the project lists the latest changed last."""
        marks = self._sheet.marks.value
        self.list.blockSignals(True)
        if not marks.by_id:
            self.list.clear()
            self._rows.clear()
        for id in self._rows.keys() - marks.by_id.keys():
            self.list.takeTopLevelItem(self.list.indexOfTopLevelItem(self._rows.pop(id)))
        pictures = {name: icon(name, "muted") for name in (*ICONS.values(), "check-square")}
        for id, mark in marks.by_id.items():
            if id not in self._rows:
                self._rows[id] = line = QTreeWidgetItem(self.list)
                line.setData(0, _ID, id)
                line.setIcon(
                    0, pictures["check-square" if id in marks.regions else ICONS[mark.shape]]
                )
                line.setForeground(1, colour("muted"))
                line.setTextAlignment(
                    1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                )
            if self._listed.get(id) != mark:
                self._rows[id].setText(0, title(mark))
                self._rows[id].setText(1, extent(mark, self._session))
                self._rows[id].setToolTip(0, tooltip(f"{title(mark)}\n{mark.note}".strip()))
        self._listed.clear()
        self._listed.update(marks.by_id)
        self.list.blockSignals(False)
        self.setVisible(bool(self._rows))
        self._mark()

    def _mark(self) -> None:
        selected = self._sheet.selected.value
        self.list.blockSignals(True)
        self.list.clearSelection()
        if selected and selected.id in self._rows:
            self.list.setCurrentItem(self._rows[selected.id])
        self.list.blockSignals(False)
        note = selected.note if selected else ""
        self._note.setText(" ".join(note.split()))
        self._note.setToolTip(tooltip(note))
        self._note.setVisible(bool(note))
        self.list.ensurePolished()
        self.list.setFixedHeight(min(len(self._rows), _MOST_ROWS) * self.list.sizeHintForRow(0) + 2)

    def _follow_choice(self) -> None:
        for line in self.list.selectedItems():
            self._visit(line)

    def _visit(self, line: QTreeWidgetItem) -> None:
        """Select it, and bring it into view at the same power unless it would not fit."""
        annotation = self._sheet.marks.value.by_id[line.data(0, _ID)]
        self._sheet.select(annotation)
        camera, box = self._session.camera.value, bounds(annotation.points).grown(1)
        framed = camera.fitting(box.grown(max(box.width, box.height) / 5))
        self._session.look(framed if framed.zoom < camera.zoom else camera.centred_on(*box.centre))


def _button(picture: str, meaning: str) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(picture))
    made.setToolTip(meaning)
    made.setAccessibleName(meaning)
    return made

"""A table to read, as tall as its rows. The first column names each row; the others are figures."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from histogui.gui.widgets import tooltip

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_GAP_PX = 14


class Table(QTreeWidget):
    def __init__(self, most_rows: int, *, selectable: bool = False) -> None:
        """With more than `most_rows`, it scrolls."""
        super().__init__()
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self._most_rows = most_rows
        self.header().setStretchLastSection(False)
        self.header().setSectionsMovable(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if not selectable:
            self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)

    @property
    def selected(self) -> int | None:
        return next(map(self.indexOfTopLevelItem, self.selectedItems()), None)

    def select(self, row: int) -> None:
        self.setCurrentIndex(self.model().index(row, 0))

    def fill(self, header: Sequence[str], rows: Sequence[Sequence[str | int]]) -> None:
        self.ensurePolished()
        self.clear()
        self.setColumnCount(len(header))
        self.setHeaderItem(_line(header))
        self.addTopLevelItems([_line(cells) for cells in rows])
        for column in range(1, len(header)):
            self.resizeColumnToContents(column)
            self.setColumnWidth(column, self.columnWidth(column) + _GAP_PX)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        rows_px = min(len(rows), self._most_rows) * self.sizeHintForRow(0)
        self.setFixedHeight(self.header().sizeHint().height() + rows_px + 2)


def _line(cells: Sequence[str | int]) -> QTreeWidgetItem:
    line = QTreeWidgetItem([cell if isinstance(cell, str) else f"{cell:,}" for cell in cells])
    line.setToolTip(0, tooltip(line.text(0)))
    for column in range(1, len(cells)):
        line.setTextAlignment(column, _RIGHT)
    return line

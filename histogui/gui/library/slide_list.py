"""The project's slides, in the left panel."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from histogui.gui.library.library import Library
from histogui.gui.state.observable import follow
from histogui.gui.theme import icon
from histogui.gui.widgets import column, label, row, styled, tooltip
from histogui.gui.workbench import Workbench


class SlideList(QFrame):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._session, self._entries = bench.session, bench.part(Library).entries
        self._list = QListWidget()
        self._list.setAccessibleName("Slides")
        self._list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.itemClicked.connect(self._open)
        self._list.itemActivated.connect(self._open)
        heading = row(label("SLIDES", "heading"), margin=(6, 0))
        styled(self, "panel").setLayout(column(heading, self._list, gap=6, margin=(8, 12)))
        follow(self._fill, self._entries)
        self._session.slide.on_change(self._mark)

    def _fill(self) -> None:
        self._list.clear()
        picture = icon("image", "muted")
        for entry in self._entries.value:
            QListWidgetItem(picture, entry.name, self._list).setToolTip(tooltip(entry.paths[0]))
        self._mark()

    def _shown_row(self) -> int:
        slide, entries = self._session.slide.value, enumerate(self._entries.value)
        return next(
            (n for n, e in entries if slide and e.fingerprint == slide.info.fingerprint), -1
        )

    def _mark(self) -> None:
        self._list.setCurrentRow(self._shown_row())

    def _open(self, item: QListWidgetItem) -> None:
        chosen = self._list.row(item)
        if chosen != self._shown_row():
            self._session.asked_to_open.emit([Path(self._entries.value[chosen].paths[0])])
        self._mark()  # the mark moves when the slide has opened, which it may not

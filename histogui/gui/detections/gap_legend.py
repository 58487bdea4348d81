"""What each kind of hatching on this slide means."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPixmap, QRegion
from PySide6.QtWidgets import QFrame, QWidget

from histogui.gui.detections.coverage import is_marked, mark
from histogui.gui.state.observable import derived
from histogui.gui.summary import SummaryPanel
from histogui.gui.widgets import column, frame, label, refill, row, styled
from histogui.gui.workbench import Workbench
from histogui.results.summary import NOT_EXAMINED

_SWATCH_PX = 16


class GapLegend(QFrame):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._session, self._summary = bench.session, bench.part(SummaryPanel).of_slide
        self._lines = column(gap=2, margin=(8, 4))
        styled(self, "floating").setLayout(self._lines)
        sources = self._summary, bench.session.model_shown, bench.session.detections_shown
        derived(self._reasons, *sources).watch(self._list)

    def _reasons(self) -> tuple[str, ...]:
        summary, session = self._summary.value, self._session
        reasons = summary.not_examined_mm2 if summary and session.detections_shown.value else {}
        return tuple(each for each in reasons if is_marked(each, session.model_shown.value))

    def _list(self, reasons: tuple[str, ...]) -> None:
        refill(self._lines, *map(_entry, reasons))
        self.setVisible(bool(reasons))


def _entry(reason: str) -> QWidget:
    picture, swatch = QPixmap(_SWATCH_PX, _SWATCH_PX), label()
    picture.fill(Qt.GlobalColor.white)
    with QPainter(picture) as painter:
        mark(painter, QRegion(picture.rect()), reason, _SWATCH_PX // 2)
    swatch.setPixmap(picture)
    return frame(row(swatch, label(NOT_EXAMINED[reason], "small"), None, gap=6))

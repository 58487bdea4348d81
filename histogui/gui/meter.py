"""A thin bar for a share or a probability."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from histogui.gui.theme import colour

_THICKNESS_PX = 6


class Meter(QWidget):
    def __init__(self, height: int = 14) -> None:
        super().__init__()
        self.setFixedHeight(height)
        self.show_share(0)

    def show_share(
        self, share: float, tone: str = "accent", threshold: float | None = None
    ) -> None:
        self._share, self._tone, self._threshold = share, tone, threshold
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        thickness = min(_THICKNESS_PX, self.height())
        top, radius = (self.height() - thickness) / 2, thickness / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for share, tone in ((1, "line"), (self._share, self._tone)):
                painter.setBrush(colour(tone))
                painter.drawRoundedRect(
                    QRectF(0, top, share * self.width(), thickness), radius, radius
                )
            if self._threshold is not None:
                mark = QRectF(round(self._threshold * self.width()) - 1, 1, 1.5, self.height() - 2)
                painter.fillRect(mark, colour("text"))

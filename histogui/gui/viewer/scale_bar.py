"""A bar of a round length."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame

from histogui.gui.state.observable import derived
from histogui.gui.state.session import Session
from histogui.gui.theme import colour
from histogui.gui.widgets import styled
from histogui.results import wording

_LONGEST_PX = 120


class ScaleBar(QFrame):
    """In pixels of the slide where its scale is unknown."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        styled(self, "floating").setFixedSize(_LONGEST_PX + 20, 32)
        self.bar = derived(self._bar, session.camera, session.mpp)
        """Its length on screen, and what is written on it."""
        self.bar.on_change(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        width, text = self.bar.value
        with QPainter(self) as painter:
            painter.fillRect(QRectF((self.width() - width) / 2, 22, width, 3), colour("text"))
            painter.drawText(QRectF(0, 2, self.width(), 19), Qt.AlignmentFlag.AlignCenter, text)

    def _bar(self) -> tuple[float, str]:
        mpp, _ = self._session.pixel_um or (None, None)
        per_pixel = (mpp or 1) / self._session.camera.value.zoom
        length = wording.round_length(_LONGEST_PX * per_pixel)
        return length / per_pixel, wording.length(length) if mpp else f"{length:g} px"

"""A matplotlib figure in the window. A worker draws it, which can take a second."""

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from histogui.gui.background import PLOTS
from histogui.gui.theme import colour
from histogui.gui.workbench import Workbench
from histogui.jobs.job import Job

_SETTLE_MS = 80


class Plot(QWidget):
    """It is drawn only while it is in view, and again when its size or the theme changes."""

    def __init__(self, bench: Workbench, height: int) -> None:
        super().__init__()
        self._background = bench.background
        self._wanted: dict[str, object] = {}
        self._drawn: dict[str, object] = {}
        self._drawing = False
        self.image = QImage()
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settling.timeout.connect(self._catch_up)
        self.setFixedHeight(height)

    def draw(self, function: str, **arguments: object) -> None:
        """`function`, written "package.module:name", is called with a figure and `arguments`."""
        self._wanted = {"plot": function, "arguments": arguments}
        self._soon()

    def clear(self) -> None:
        """Show nothing until the next drawing, where the last would mislead."""
        self._wanted, self._drawn, self.image = {}, {}, QImage()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self.image)

    def showEvent(self, event: QShowEvent) -> None:
        self._soon()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._soon()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            self._soon()

    def _soon(self) -> None:
        if not self._settling.isActive():
            self._settling.start()

    def _catch_up(self) -> None:
        ratio = self.devicePixelRatio()
        request = self._wanted | {
            "size": (self.width(), self.height()),
            "ratio": ratio,
            "ink": colour("text").name(),
        }
        if self._drawing or not self._wanted or not self.isVisible() or request == self._drawn:
            return

        def show(png: bytes) -> None:
            if self._drawn is request:
                self.image = QImage.fromData(png)
                self.image.setDevicePixelRatio(ratio)
                self.update()

        def ended() -> None:
            self._drawing = False
            self._soon()

        self._drawing, self._drawn = True, request
        job = Job("Drawing a plot", "histogui.exchange.plots:render", request)
        self._background.run(job, show, lane=PLOTS, ended=ended)

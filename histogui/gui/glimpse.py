"""A slide that is named at launch, shown whole while the viewer and its panels are loading."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from histogui.domain.errors import HistoGUIError
from histogui.gui.state.observable import Value
from histogui.gui.state.tiles import TILE_PX
from histogui.gui.theme import colour
from histogui.gui.workbench import Workbench

if TYPE_CHECKING:  # the first screen is up before it is imported
    from histogui.slides import Slide

_PATIENCE_MS = 400
"""A slide that is slower to open does not hold up the rest of the window."""
_CAPTION_PX = 48


class Glimpse(QWidget):
    def __init__(self, bench: Workbench, path: Path) -> None:
        super().__init__()
        self._bench, self._path = bench, path
        self._picture = QImage()
        self._over = Value(False)
        self.slide: Slide | None = None
        """Open, if there was a picture in time."""
        self.shown = Value(False)
        bench.window.cover(self)

    def load(self, then: Callable[[], object]) -> None:
        """`then` is called once: when the picture is on screen, or when there will be none."""
        from histogui.gui.crashes import CrashGuard

        bench = self._bench
        bench.part(CrashGuard)
        self._over.on_change(lambda: bench.background.post(then))
        QTimer.singleShot(_PATIENCE_MS, self, self._give_up)
        managed = bench.settings.remembered("colour_managed", True).value
        bench.background.read(partial(_overview, self._path, managed), self._show, topic=self)

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.rect().adjusted(0, _CAPTION_PX, 0, -_CAPTION_PX)
        caption = QRect(0, room.bottom(), room.width(), _CAPTION_PX)
        size = self._picture.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        place = QRect(room.topLeft(), size)
        place.moveCenter(room.center())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("stage"))
            painter.setPen(colour("muted"))
            painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, f"Opening {self._path.name}…")
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(place, self._picture)
        self.shown.set(not self._picture.isNull())

    def _show(self, overview: tuple[Slide, QImage] | None) -> None:
        if overview:
            self.slide, self._picture = overview
            self.repaint()
        self._over.set(True)

    def _give_up(self) -> None:
        self._bench.background.drop(self)
        self._over.set(True)


def _overview(path: Path, managed: bool) -> tuple[Slide, QImage] | None:
    from histogui.gui.pictures import to_image
    from histogui.slides import open_slide

    with suppress(HistoGUIError, OSError):  # opening it in the usual way says why
        if path.is_file():
            slide = open_slide(path)
            return slide, to_image(slide.thumbnail(TILE_PX, managed))
    return None

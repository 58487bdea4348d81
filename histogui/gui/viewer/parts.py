"""What can be plugged into the viewer: tools, which take the mouse, and overlays, which draw."""

from dataclasses import dataclass
from typing import Protocol

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPainterPath, QPen, QPolygonF

from histogui.domain.arrays import Outline
from histogui.domain.region import Region
from histogui.gui.state.camera import Camera


class Overlay(Protocol):
    def paint(self, painter: QPainter, camera: Camera) -> None:
        """Draw, in screen coordinates. This runs in every frame: for much, use a `TileLayer`."""


@dataclass(frozen=True)
class Pointer:
    """Where the mouse is on the slide, in level-0 pixels."""

    x: float
    y: float
    modifiers: Qt.KeyboardModifier


class Tool:
    """Hears the left button. The viewer keeps the wheel, the middle button and Space."""

    cursor = Qt.CursorShape.CrossCursor

    def press(self, at: Pointer) -> None: ...

    def move(self, at: Pointer) -> None:
        """Called with the button up, too."""

    def release(self, at: Pointer) -> None: ...

    def double_click(self, at: Pointer) -> None:
        self.press(at)

    def key(self, event: QKeyEvent) -> bool:
        """Whether the tool has used the key."""
        return False

    def abandon(self) -> None:
        """Drop what is half done: on Escape, and when the tool or the slide changes."""

    def paint(self, painter: QPainter, camera: Camera) -> None:
        """Draw what is half done."""


def screen_rectangle(region: Region, camera: Camera) -> QRectF:
    corner = camera.to_screen(region.x, region.y)
    return QRectF(*corner, region.width * camera.zoom, region.height * camera.zoom)


def stroke(
    painter: QPainter, outline: Outline, camera: Camera, colour: QColor, width: float = 2
) -> None:
    """Draw a closed outline with a dark edge, so that it shows on any tissue."""
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(*camera.to_screen(x, y)) for x, y in outline.tolist()]))
    path.closeSubpath()
    painter.strokePath(path, QPen(QColor(0, 0, 0, 110), width + 1.5))
    painter.strokePath(path, QPen(colour, width))

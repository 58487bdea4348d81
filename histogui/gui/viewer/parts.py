"""What can be plugged into the viewer: tools, which take the mouse, and overlays, which draw."""

from dataclasses import dataclass
from typing import Protocol

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen, QPolygonF

from histogui.domain.arrays import Outline
from histogui.domain.region import Region
from histogui.gui.state.camera import Camera

CLICK_PX = 4
"""On screen. A drag that goes no further is a click."""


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

    @property
    def half_done(self) -> bool:
        """While it is, Enter, Backspace and Delete go to `key`."""
        return False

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
    painter: QPainter,
    outline: Outline,
    camera: Camera,
    colour: QColor,
    width: float = 2,
    *,
    closed: bool = True,
    dashed: bool = False,
) -> None:
    """Draw an outline with a dark edge, so that it shows on any tissue."""
    on_screen = (outline - (camera.region.x, camera.region.y)) * camera.zoom
    points = QPolygonF([QPointF(x, y) for x, y in on_screen.tolist()])
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in (QPen(QColor(0, 0, 0, 130), width + 1.5), QPen(colour, width, style)):
        painter.setPen(pen)
        (painter.drawPolygon if closed else painter.drawPolyline)(points)

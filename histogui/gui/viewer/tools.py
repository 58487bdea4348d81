"""The tools that need no project: moving about, and marking a rectangle to analyse."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from histogui.domain.geometry import corners
from histogui.domain.region import Region
from histogui.gui.state.camera import Camera
from histogui.gui.state.observable import Event
from histogui.gui.state.session import Session
from histogui.gui.viewer.parts import Pointer, Tool, stroke

_CLICK_PX = 4


class MoveTool(Tool):
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, session: Session, clicked: Event[Pointer]) -> None:
        self._session, self._clicked = session, clicked
        self._grip: Pointer | None = None
        self._dragged = False

    def press(self, at: Pointer) -> None:
        self._grip, self._dragged = at, False

    def move(self, at: Pointer) -> None:
        if self._grip:
            camera = self._session.camera.value
            dx, dy = (at.x - self._grip.x) * camera.zoom, (at.y - self._grip.y) * camera.zoom
            self._dragged |= math.hypot(dx, dy) > _CLICK_PX
            if self._dragged:
                self._session.look(camera.dragged(dx, dy))

    def release(self, at: Pointer) -> None:
        if self._grip and not self._dragged:
            self._clicked.emit(at)
        self.abandon()

    def abandon(self) -> None:
        self._grip = None


class RectangleTool(Tool):
    """A drag marks a rectangle; a click removes it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._start: Pointer | None = None

    def press(self, at: Pointer) -> None:
        self._start = at
        self._session.marked.set(None)

    def move(self, at: Pointer) -> None:
        if (start := self._start) and (slide := self._session.slide.value):
            width, height = abs(at.x - start.x), abs(at.y - start.y)
            if max(width, height) * self._session.camera.value.zoom > _CLICK_PX:
                drawn = Region(min(at.x, start.x), min(at.y, start.y), width, height)
                self._session.marked.set(drawn.intersection(slide.info.bounds))

    def release(self, at: Pointer) -> None:
        self.move(at)
        self.abandon()

    def abandon(self) -> None:
        self._start = None


class MarkOverlay:
    def __init__(self, session: Session) -> None:
        self._session = session

    def paint(self, painter: QPainter, camera: Camera) -> None:
        marked = self._session.marked.value
        if marked and (seen := marked.intersection(camera.region.grown(8 / camera.zoom))):
            stroke(painter, corners(seen), camera, QColor("white"))

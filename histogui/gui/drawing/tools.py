"""Gestures that draw. Each hands its points, in level-0 pixels, to `done`."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainter

from histogui.domain.arrays import Floats
from histogui.domain.drawing import Annotation, Shape, as_points
from histogui.domain.reshaping import Point, steadied
from histogui.gui.drawing.painting import WHITE, paint_annotation, paint_handles
from histogui.gui.state.camera import Camera
from histogui.gui.state.session import Session
from histogui.gui.viewer.parts import CLICK_PX, Pointer, Tool, stroke


class Gesture(Tool):
    def __init__(self, session: Session, shape: Shape, done: Callable[[Floats], object]) -> None:
        self._session, self._shape, self._done = session, shape, done
        self._points: list[Point] = []

    @property
    def half_done(self) -> bool:
        return bool(self._points)

    def press(self, at: Pointer) -> None:
        self._points = [self._on_slide(at.x, at.y)]

    def abandon(self) -> None:
        self._points = []

    def _finish(self, points: Floats | None) -> None:
        self.abandon()
        if points is not None:
            self._done(points)

    def _on_slide(self, x: float, y: float) -> Point:
        slide = self._session.slide.value
        assert slide is not None
        box = slide.info.bounds
        return min(max(x, box.x), box.right), min(max(y, box.y), box.bottom)

    def _spans(self, sides: int) -> bool:
        """Whether the points reach further than a click, in so many of the two directions."""
        extents = np.ptp(self._points, axis=0) * self._session.camera.value.zoom
        return int(np.count_nonzero(extents > CLICK_PX)) >= sides


class Click(Gesture):
    def double_click(self, at: Pointer) -> None:
        """Its first click has made the point."""

    def release(self, at: Pointer) -> None:
        self._finish(np.array(self._points) if self._points else None)


class Drag(Gesture):
    """From one corner or end to the other. Shift makes a box square."""

    def move(self, at: Pointer) -> None:
        if self._points:
            start = x, y = self._points[0]
            dx, dy = at.x - x, at.y - y
            if at.modifiers & Qt.KeyboardModifier.ShiftModifier and self._shape != "ruler":
                side = max(abs(dx), abs(dy))
                dx, dy = math.copysign(side, dx), math.copysign(side, dy)
            self._points = [start, self._on_slide(x + dx, y + dy)]

    def release(self, at: Pointer) -> None:
        self.move(at)
        drawn = self._points and self._spans(1 if self._shape == "ruler" else 2)
        self._finish(np.array(self._points) if drawn else None)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        if len(self._points) == 2:
            draft = Annotation("", "", self._shape, as_points(self._points))
            paint_annotation(painter, draft, self._session, WHITE, measured=True)


class Trace(Gesture):
    """Along the pointer's path: a "freehand" ring, or an open "polyline"."""

    def move(self, at: Pointer) -> None:
        if self._points:
            self._points.append(self._on_slide(at.x, at.y))

    def release(self, at: Pointer) -> None:
        self.move(at)
        ring, points = self._shape == "freehand", None
        if self._points and self._spans(1 + ring):
            points = steadied(np.array(self._points), 1 / self._session.camera.value.zoom)
        self._finish(points if points is not None and len(points) >= 2 + ring else None)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        if self._points:
            stroke(painter, np.array(self._points), camera, WHITE, 1.5, closed=False)


class Vertices(Gesture):
    """A click for each vertex; Enter, a double click or a click on the first closes it."""

    _next: Point = (0, 0)

    def press(self, at: Pointer) -> None:
        self.move(at)
        if len(self._points) >= 3 and self._is_at(self._points[0]):
            self._close()
        elif not (self._points and self._is_at(self._points[-1])):
            self._points.append(self._next)

    def move(self, at: Pointer) -> None:
        self._next = self._on_slide(at.x, at.y)

    def double_click(self, at: Pointer) -> None:
        self._close()

    def key(self, event: QKeyEvent) -> bool:
        if self._points and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._close()
        elif self._points and event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete):
            self._points.pop()
        else:
            return False
        return True

    def paint(self, painter: QPainter, camera: Camera) -> None:
        if self._points:
            stroke(painter, np.array([*self._points, self._next]), camera, WHITE, closed=False)
            paint_handles(painter, np.array(self._points), camera)

    def _is_at(self, vertex: Point) -> bool:
        return math.dist(vertex, self._next) * self._session.camera.value.zoom <= 2 * CLICK_PX

    def _close(self) -> None:
        if len(self._points) >= 3:
            self._finish(np.array(self._points))

"""Dragging the selected annotation by its line, or one of its handles."""

from collections.abc import Callable

import numpy as np
import shapely
from PySide6.QtCore import Qt

from histogui.domain import reshaping
from histogui.domain.drawing import Annotation
from histogui.gui.drawing.painting import handles_offered
from histogui.gui.drawing.sheet import Sheet
from histogui.gui.state.camera import Camera
from histogui.gui.viewer.parts import Pointer, Tool

REACH_PX = 7


class Grip(Tool):
    """`dragged` gives the annotation for a place of the pointer. A click makes it `clicked`."""

    def __init__(
        self,
        sheet: Sheet,
        cursor: Qt.CursorShape,
        dragged: Callable[[Pointer], Annotation],
        clicked: Annotation | None = None,
    ) -> None:
        self.cursor, self._sheet, self._dragged, self._draft = cursor, sheet, dragged, clicked

    def move(self, at: Pointer) -> None:
        self._draft = self._dragged(at)
        self._sheet.try_out(self._draft)

    def release(self, at: Pointer) -> None:
        if self._draft:
            self._sheet.change(self._draft)

    def abandon(self) -> None:
        if self._draft:
            self._sheet.discard(self._draft)


def grip_at(sheet: Sheet, camera: Camera, at: Pointer) -> Grip | None:
    """With Ctrl, a click on a handle removes that vertex and one on the line adds a vertex."""
    held = sheet.editable.value
    if held is None:
        return None
    control = bool(at.modifiers & Qt.KeyboardModifier.ControlModifier)
    apart = np.hypot(*(handles_offered(held, camera) - (at.x, at.y)).T) * camera.zoom
    if len(apart) and apart.min() <= REACH_PX:
        index = int(apart.argmin())
        return Grip(
            sheet,
            Qt.CursorShape.CrossCursor,
            lambda to: reshaping.with_handle(held, index, (to.x, to.y)),
            reshaping.without_vertex(held, index) if control else None,
        )
    if reshaping.border(held).distance(shapely.Point(at.x, at.y)) * camera.zoom <= REACH_PX:
        return Grip(
            sheet,
            Qt.CursorShape.SizeAllCursor,
            lambda to: reshaping.moved(held, (to.x - at.x, to.y - at.y)),
            reshaping.with_vertex(held, (at.x, at.y)) if control else None,
        )
    return None

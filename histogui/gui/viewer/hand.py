"""The tool that moves about, clicks on things, and takes hold of what offers a grip."""

import math
from collections.abc import Callable

from PySide6.QtCore import Qt

from histogui.gui.state.observable import Event
from histogui.gui.state.session import Session
from histogui.gui.viewer.parts import CLICK_PX, Pointer, Tool


class Hand(Tool):
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, session: Session, clicked: Event[Pointer]) -> None:
        self._session, self._clicked = session, clicked
        self.double_clicked = Event[Pointer]()
        self.grips: list[Callable[[Pointer], Tool | None]] = []
        """Each may name a tool, to which a drag from that place goes in place of panning."""
        self._start: Pointer | None = None
        self._held: Tool | None = None
        self._dragged = False

    @property
    def half_done(self) -> bool:
        return self._held is not None

    def press(self, at: Pointer) -> None:
        self._start, self._held, self._dragged = at, self._grip_at(at), False
        if self._held:
            self._held.press(at)

    def move(self, at: Pointer) -> None:
        if self._start is None:
            self.cursor = (self._grip_at(at) or Hand).cursor
            return
        camera = self._session.camera.value
        dx, dy = (at.x - self._start.x) * camera.zoom, (at.y - self._start.y) * camera.zoom
        self._dragged |= math.hypot(dx, dy) > CLICK_PX
        if self._dragged and self._held:
            self._held.move(at)
        elif self._dragged:
            self._session.look(camera.dragged(dx, dy))

    def release(self, at: Pointer) -> None:
        if self._held:
            self.move(at)
            self._held.release(at)
        elif self._start and not self._dragged:
            self._clicked.emit(at)
        self._start = self._held = None

    def double_click(self, at: Pointer) -> None:
        self.press(at)
        self.double_clicked.emit(at)

    def abandon(self) -> None:
        if self._held:
            self._held.abandon()
        self._start = self._held = None

    def _grip_at(self, at: Pointer) -> Tool | None:
        return next((tool for find in self.grips if (tool := find(at))), None)

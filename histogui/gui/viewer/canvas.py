"""The widget that paints the slide and hands the mouse to the tool in use."""

from bisect import insort
from dataclasses import replace
from enum import Enum
from typing import cast

from PySide6.QtCore import QElapsedTimer, QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import (
    QFocusEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QLayout, QWidget

from histogui.gui.pictures import to_image
from histogui.gui.review import ReviewPage
from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import Changing, Event, Value, derived
from histogui.gui.state.tiles import tiles_over, top_level
from histogui.gui.theme import colour
from histogui.gui.viewer.hand import Hand
from histogui.gui.viewer.layer import TileLayer
from histogui.gui.viewer.parts import Overlay, Pointer, Tool
from histogui.gui.widgets import column, row
from histogui.gui.workbench import Workbench

_Align, _Key = Qt.AlignmentFlag, Qt.Key
_ARROWS = {
    _Key.Key_Left: (1, 0),
    _Key.Key_Right: (-1, 0),
    _Key.Key_Up: (0, 1),
    _Key.Key_Down: (0, -1),
}
_DRAWING_KEYS = (_Key.Key_Return, _Key.Key_Enter, _Key.Key_Backspace, _Key.Key_Delete)
_ZOOM_PER_NOTCH = 1.25
_FRAME_MS = 20
_SETTLING_MS = 120


class Corner(Enum):
    TOP_LEFT = _Align.AlignTop | _Align.AlignLeft
    TOP_RIGHT = _Align.AlignTop | _Align.AlignRight
    BOTTOM_LEFT = _Align.AlignBottom | _Align.AlignLeft
    BOTTOM_RIGHT = _Align.AlignBottom | _Align.AlignRight


class Viewer(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench, self._session = bench, bench.session
        self.clicked = Event[Pointer]()
        """A click that the hand did not take for a drag."""
        self.escaped = Event[None]()
        """Escape was pressed with nothing half done."""
        self.hand = Hand(self._session, self.clicked)
        self.tool = Value[Tool](self.hand)
        self.pointer = Value[Pointer | None](None)
        self._due = QTimer(self, singleShot=True)
        self._since_paint = QElapsedTimer()
        self._since_paint.start()
        self._due.timeout.connect(self.update)
        self.picture = TileLayer(bench.background, self.update_soon, photograph=True)
        self._tools: list[Tool] = []
        self._overlays: list[tuple[int, Overlay]] = []
        self._grip: QPointF | None = None
        self._space_held = False
        self._fitted = self._session.camera.value
        self._corners = {corner: column(gap=6) for corner in Corner}

        stacks = list(self._corners.values())
        for corner, stack in self._corners.items():
            stack.setAlignment(corner.value)
        top, bottom = row(stacks[0], None, stacks[1]), row(stacks[2], None, stacks[3])
        layout = column(top, None, bottom, margin=9)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        self.setMinimumSize(360, 200)
        self.setAccessibleName("Slide")
        # Not marked opaque: Qt would then paint it again under each floating widget that changes.
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self._moving = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._moving.timeout.connect(self._settle)
        self._zoom, self._zooming = 0.0, False
        """While it is, a dense display gets a picture of ordinary density."""
        self._session.camera.on_change(self._follow_camera)
        self._session.colour_managed.on_change(self._load)
        self._session.slide.on_change(self._begin)
        self.tool.on_change(self._abandon)

    def add_tool(
        self, tool: Tool, title: str, key: str, icon: str = "", usable: Value[bool] | None = None
    ) -> None:
        """Offer a tool in the menu and, with an icon, on the toolbar."""
        self._tools.append(tool)
        usable = usable or self._bench.part(ReviewPage).active
        usable.on_change(lambda: self.put_down(tool))
        in_use = derived(lambda: self.tool.value is tool, self.tool)
        action = Action(
            title, lambda: self.tool.set(tool), (key,) * bool(key), usable, in_use, icon
        )
        self._bench.actions.add("Tools", action, separate=False)

    def put_down(self, *tools: Tool) -> None:
        """Go back to the hand, if one of these is in use."""
        if self.tool.value in tools:
            self.tool.set(self.hand)

    def add_overlay(self, overlay: Overlay, *sources: Changing, height: int = 5) -> None:
        """It is repainted when a source changes, above those of lesser `height` (0 to 9)."""
        insort(self._overlays, (height, overlay), key=lambda entry: entry[0])
        for source in sources:
            source.on_change(self.update)

    def add_widget(self, widget: QWidget, corner: Corner) -> None:
        """Float a widget over the slide, further in than those already in that corner."""
        widget.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        widget.setCursor(Qt.CursorShape.ArrowCursor)
        place = 0 if corner.value & _Align.AlignBottom else -1
        self._corners[corner].insertWidget(place, widget, 0, corner.value)

    def update_soon(self) -> None:
        """For tiles, which arrive in bursts and can share the next frame."""
        if not self._due.isActive():
            self._due.start(max(0, _FRAME_MS - self._since_paint.elapsed()))

    def event(self, event: QEvent) -> bool:
        # A shape that is half drawn gets its keys before the window's shortcuts do.
        asked = event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent)
        if asked and self.tool.value.half_done and cast(QKeyEvent, event).key() in _DRAWING_KEYS:
            event.accept()
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._due.stop()
        with QPainter(self) as painter:
            if self._zooming and self.devicePixelRatio() > 1:
                draft = QImage(self.size(), QImage.Format.Format_RGB32)
                with QPainter(draft) as drafter:
                    self._paint(drafter)
                painter.drawImage(self.rect(), draft)
            else:
                self._paint(painter)
        self._since_paint.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        camera = self._session.camera
        untouched = camera.value == self._fitted
        camera.set(replace(camera.value, width=self.width(), height=self.height()))
        if untouched:
            self._fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if slide := self._session.slide.value:
            factor, at = _ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120), event.position()
            camera = self._session.camera.value
            self._session.look(camera.zoomed(factor, at.x(), at.y(), slide.info.bounds))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.MiddleButton or self._space_held:
            self._grip = event.position()
        elif event.button() == Qt.MouseButton.LeftButton:
            self.tool.value.press(self._pointer(event))
            self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self._space_held:
            self.tool.value.double_click(self._pointer(event))
            self.update()
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            moved, self._grip = event.position() - self._grip, event.position()
            self._session.look(self._session.camera.value.dragged(moved.x(), moved.y()))
        else:
            self.tool.value.move(self._pointer(event))
            self._hold_space(self._space_held)  # the cursor may depend on what is under it
            if self.tool.value is not self.hand:
                self.update()
        self.pointer.set(self._pointer(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            self._grip = None
        elif event.button() == Qt.MouseButton.LeftButton:
            self.tool.value.release(self._pointer(event))
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer.set(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.tool.value.key(event):
            self.update()
        elif event.key() == _Key.Key_Space:
            self._hold_space(True)
        elif event.key() == _Key.Key_Escape:
            if not self.tool.value.half_done:
                self.tool.set(self.hand)
                self.escaped.emit(None)
            self._abandon()
        elif event.key() in _ARROWS:
            dx, dy = _ARROWS[_Key(event.key())]
            camera = self._session.camera.value
            self._session.look(camera.dragged(dx * camera.width / 4, dy * camera.height / 4))
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == _Key.Key_Space and not event.isAutoRepeat():
            self._hold_space(False)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._hold_space(False)

    def _paint(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), colour("stage"))
        if slide := self._session.slide.value:
            camera, hints = self._session.camera.value, QPainter.RenderHint
            still = not self._moving.isActive()
            painter.setRenderHint(hints.Antialiasing)
            # Smoothing triples a layer's cost. In motion only tissue on a coarse display needs it.
            painter.setRenderHint(
                hints.SmoothPixmapTransform, still or self.devicePixelRatio() == 1
            )
            self.picture.paint(painter, camera, slide.info.bounds)
            painter.setRenderHint(hints.SmoothPixmapTransform, still)
            for overlay in (*(overlay for _, overlay in self._overlays), self.tool.value):
                painter.save()
                overlay.paint(painter, camera)
                painter.restore()

    def _follow_camera(self) -> None:
        zoom = self._session.camera.value.zoom
        self._zooming, self._zoom = self._moving.isActive() and zoom != self._zoom, zoom
        self._moving.start()
        self.update()

    def _settle(self) -> None:
        self._zooming = False
        self.update()

    def _hold_space(self, held: bool) -> None:
        self._space_held = held
        self.setCursor(Qt.CursorShape.OpenHandCursor if held else self.tool.value.cursor)

    def _pointer(self, event: QMouseEvent) -> Pointer:
        at = event.position()
        return Pointer(*self._session.camera.value.to_slide(at.x(), at.y()), event.modifiers())

    def _abandon(self) -> None:
        for tool in self._tools:
            tool.abandon()
        self._hold_space(False)
        self.update()

    def _begin(self) -> None:
        self._abandon()
        self._load()
        self._fit()

    def _fit(self) -> None:
        if slide := self._session.slide.value:
            self._fitted = self._session.camera.value.fitting(slide.info.bounds)
            self._session.camera.set(self._fitted)

    def _load(self) -> None:
        slide, managed = self._session.slide.value, self._session.colour_managed.value
        self.picture.tiles.reset(
            (lambda tile: to_image(slide.view(tile.region, tile.downsample, managed)))
            if slide
            else None
        )
        if slide:  # now, so that it is decoded while the page is laid out
            self.picture.tiles.want(tiles_over(slide.info.bounds, top_level(slide.info.bounds)))

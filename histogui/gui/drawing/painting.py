"""Annotations on the slide. What is not saved yet is dashed."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from histogui.domain.arrays import Outline
from histogui.domain.drawing import Annotation
from histogui.domain.geometry import corners
from histogui.domain.reshaping import handles
from histogui.gui.drawing.captions import extent
from histogui.gui.drawing.sheet import Sheet
from histogui.gui.state.camera import Camera
from histogui.gui.state.session import Session
from histogui.gui.viewer.parts import stroke

WHITE, _GREEN, _DARK = QColor("white"), QColor(60, 240, 120), QColor(15, 22, 32, 205)
_HANDLE_PX = 7
_LEAST_SPACING_PX = 16
_WIDEST_CAPTION_PX = 240
_MOST_IN_DETAIL = 150


class AnnotationOverlay:
    def __init__(self, session: Session, sheet: Sheet) -> None:
        self._session, self._sheet = session, sheet
        self._hairlines: dict[str, tuple[QPen, QPolygonF]] = {}
        sheet.marks.on_change(self._hairlines.clear)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        sheet, session = self._sheet, self._session
        if not sheet.shown.value:
            return
        if marked := session.marked.value:
            stroke(painter, corners(marked), camera, WHITE, 4)
        marks, drafts, selected = sheet.marks.value, sheet.drafts.value, sheet.selected.value
        visible = marks.within(camera.region.grown(_HANDLE_PX / camera.zoom))
        visible = [mark for mark in visible if mark.id not in drafts]
        if len(visible) > _MOST_IN_DETAIL:
            self._paint_crowd(painter, camera, visible)
            visible = [mark for mark in visible if mark is selected]
        for mark in [*visible, *drafts.values()]:
            corrected, chosen = mark.id in marks.regions, mark == selected
            paint_annotation(
                painter, mark, session, WHITE if chosen or corrected else _colour(mark),
                dashed=mark.id in drafts, measured=chosen or mark.shape == "ruler", below=corrected,
            )  # fmt: skip
        if editable := sheet.editable.value:
            paint_handles(painter, handles_offered(editable, camera), camera)

    def _paint_crowd(self, painter: QPainter, camera: Camera, marks: list[Annotation]) -> None:
        """Qt draws hairlines many times faster, and an import can bring thousands."""
        painter.save()
        painter.translate(*camera.to_screen(0, 0))
        painter.scale(camera.zoom, camera.zoom)
        for mark in marks:
            if mark.id not in self._hairlines:
                self._hairlines[mark.id] = _hairline(mark)
            pen, points = self._hairlines[mark.id]
            painter.setPen(pen)
            (painter.drawPoints if mark.shape == "point" else painter.drawPolyline)(points)
        painter.restore()


def handles_offered(annotation: Annotation, camera: Camera) -> Outline:
    """None while they would crowd out the line, by which the whole is moved."""
    points = handles(annotation)
    gaps = np.hypot(*np.diff(points, axis=0).T) * camera.zoom
    return points if len(gaps) and np.median(gaps) >= _LEAST_SPACING_PX else points[:0]


def paint_annotation(
    painter: QPainter,
    annotation: Annotation,
    session: Session,
    colour: QColor,
    *,
    dashed: bool = False,
    measured: bool = False,
    below: bool = False,
) -> None:
    camera, outline = session.camera.value, annotation.outline
    if annotation.shape == "point":
        painter.setPen(QPen(_DARK, 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush if dashed else colour)
        painter.drawEllipse(QPointF(*camera.to_screen(*annotation.points[0])), 4.5, 4.5)
    else:
        for ring in (outline, *map(np.array, annotation.holes)):
            stroke(painter, ring, camera, colour, closed=annotation.has_area, dashed=dashed)
    if annotation.shape == "ruler":
        dx, dy = outline[1] - outline[0]
        across = np.array([-dy, dx]) * 5 / camera.zoom / max(np.hypot(dx, dy), 1e-9)
        for end in outline:
            stroke(painter, np.array([end - across, end + across]), camera, colour, closed=False)
    words = [annotation.name, extent(annotation, session) if measured else ""]
    if text := "  ·  ".join(filter(None, words)):
        (left, top), (right, bottom) = outline.min(axis=0), outline.max(axis=0)
        x, y = camera.to_screen((left + right) / 2, bottom if below else top)
        _caption(painter, text, QPointF(x, y + (16 if below else -18)))


def paint_handles(painter: QPainter, points: Outline, camera: Camera) -> None:
    painter.setPen(QPen(_DARK, 1.2))
    painter.setBrush(WHITE)
    square = QRectF(0, 0, _HANDLE_PX, _HANDLE_PX)
    for x, y in points.tolist():
        square.moveCenter(QPointF(*camera.to_screen(x, y)))
        painter.drawRect(square)


def _colour(annotation: Annotation) -> QColor:
    return QColor(*annotation.colour) if annotation.colour else _GREEN


def _hairline(annotation: Annotation) -> tuple[QPen, QPolygonF]:
    points = [QPointF(x, y) for x, y in annotation.outline.tolist()]
    pen = QPen(_colour(annotation), 4 if len(points) == 1 else 1)
    pen.setCosmetic(True)
    return pen, QPolygonF(points + points[: annotation.has_area])


def _caption(painter: QPainter, text: str, centre: QPointF) -> None:
    metrics = painter.fontMetrics()
    text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, _WIDEST_CAPTION_PX)
    box = QRectF(0, 0, metrics.horizontalAdvance(text) + 12, metrics.height() + 4)
    box.moveCenter(centre)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_DARK)
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(WHITE)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

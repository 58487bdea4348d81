"""Marks the selected items on the slide."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from histogui.domain.region import Region
from histogui.gui.state.camera import Camera
from histogui.gui.state.item import close_up_um
from histogui.gui.state.observable import follow
from histogui.gui.viewer.canvas import Viewer
from histogui.gui.viewer.parts import screen_rectangle
from histogui.gui.workbench import Workbench

_LEAST_RADIUS_PX = 9
_MOST_MARKS = 300


class SelectionOverlay:
    """A ring stands clear of each nucleus, so that it hides none of its membrane."""

    def __init__(self, bench: Workbench) -> None:
        self._session, self._viewer = bench.session, bench.part(Viewer)
        self._marks: list[tuple[float, float, float]] = []
        self._tile_side = 0.0
        follow(self._find, self._session.selection, self._session.results)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        if self._session.detections_shown.value:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for x, y, length in self._marks:
                radius = max(_LEAST_RADIUS_PX, 0.6 * length * camera.zoom + 4)
                if camera.region.grown(radius / camera.zoom).contains(x, y):
                    for pen in (QPen(QColor(0, 0, 0, 150), 4.5), QPen(QColor("white"), 2.5)):
                        painter.setPen(pen)
                        if self._tile_side:
                            tile = Region.around(x, y, self._tile_side)
                            painter.drawRect(screen_rectangle(tile, camera))
                        else:
                            painter.drawEllipse(QPointF(*camera.to_screen(x, y)), radius, radius)

    def _find(self) -> None:
        self._marks = []
        if results := self._session.results.value:
            found = map(results.row_of, self._session.selection.value[-_MOST_MARKS:])
            rows = np.array([row for row in found if row is not None], np.intp)
            x, y = results.shapes.centres[rows].T.tolist()
            lengths = (results.shapes.major_um[rows] / results.request.mpp).tolist()
            tiled = results.card.task.unit == "tile"
            self._tile_side = tiled * close_up_um(results) / results.request.mpp
            self._marks = list(zip(x, y, lengths, strict=True))
        self._viewer.update()

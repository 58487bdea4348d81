"""Hatching over what was not examined, which must not pass for negative."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QRegion

from histogui.gui.state.camera import Camera
from histogui.gui.state.tiles import TILE_PX, Tile
from histogui.gui.viewer.canvas import Viewer
from histogui.gui.viewer.layer import TileLayer
from histogui.gui.workbench import Workbench
from histogui.results.area import Status
from histogui.results.reader import Results

_LOOKED_AT = (Status.EXAMINED, Status.GLASS, Status.UNFAMILIAR)
_STRIPE_PX = 32


class CoverageOverlay:
    def __init__(self, bench: Workbench) -> None:
        self._session = bench.session
        self.layer = TileLayer(bench.background, bench.part(Viewer).update_soon)
        self._session.results.watch(self._renew)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        if self._session.detections_shown.value and (results := self._session.results.value):
            self.layer.paint(painter, camera, results.grid.bounds)

    def _renew(self, results: Results | None) -> None:
        if results:
            self.layer.tiles.refresh(partial(draw_gaps, results))
        else:
            self.layer.tiles.reset(None)


def draw_gaps(results: Results, tile: Tile) -> QImage:
    here = replace(results, request=replace(results.request, region=tile.region))
    gaps = [piece for piece, status in here.coverage() if status not in _LOOKED_AT]
    if not gaps:
        return QImage()
    picture = QImage(TILE_PX, TILE_PX, QImage.Format.Format_ARGB32_Premultiplied)
    picture.fill(Qt.GlobalColor.transparent)
    clip, corner = QRegion(), tile.region
    for gap in gaps:
        edges = gap.x - corner.x, gap.y - corner.y, gap.width, gap.height
        clip += QRectF(*(edge / tile.downsample for edge in edges)).toAlignedRect()
    with QPainter(picture) as painter:
        painter.setClipRegion(clip)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(70, 80, 100, 80), 1.5))
        for x in range(0, 2 * TILE_PX + 1, _STRIPE_PX):
            painter.drawLine(QLineF(x, 0, 0, x))
    return picture

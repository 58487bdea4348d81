"""Hatching over what was not examined, which must not pass for negative."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QRegion

from histogui.domain.region import Region
from histogui.gui.state.camera import Camera
from histogui.gui.state.observable import follow
from histogui.gui.state.tiles import TILE_PX, Tile
from histogui.gui.viewer.canvas import Viewer
from histogui.gui.viewer.layer import TileLayer
from histogui.gui.workbench import Workbench
from histogui.results.area import Status
from histogui.results.colours import GAP_COLOURS
from histogui.results.results import Results

type Gaps = Callable[[Region], list[tuple[Region, Status]]]
"""The pieces of a region that are to be marked."""

_STRIPE_PX = 32
_OVERHANG_PX = 4  # so that a gap's border is not drawn along the edge of a tile
_RISING = Status.BLURRED, Status.UNREADABLE, Status.NOT_ANALYSED
_FALLING = Status.PEN, Status.OPAQUE, Status.UNREADABLE


class CoverageOverlay:
    def __init__(self, bench: Workbench) -> None:
        self._session = session = bench.session
        self.layer = TileLayer(bench.background, bench.part(Viewer).update_soon)
        session.model_shown.on_change(lambda: self.layer.tiles.reset(None))
        follow(self._renew, session.slide, session.results, session.model_shown)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        if self._session.detections_shown.value and (slide := self._session.slide.value):
            self.layer.paint(painter, camera, slide.info.bounds)

    def _renew(self) -> None:
        slide, results = self._session.slide.value, self._session.results.value
        if results:
            gaps = partial(_gaps, results, self._session.model_shown.value)
            self.layer.tiles.refresh(partial(_draw, gaps))
        elif slide and not slide.info.brightfield:
            self.layer.tiles.reset(partial(_draw, lambda part: [(part, Status.NOT_ANALYSED)]))
        else:
            self.layer.tiles.reset(None)


def is_marked(reason: str, model_shown: bool) -> bool:
    """What is unfamiliar is the model's opinion; blur and ink are there for anyone to see."""
    return reason in GAP_COLOURS and (model_shown or reason != Status.UNFAMILIAR)


def mark(painter: QPainter, gap: QRegion, reason: str, stripe_px: int = _STRIPE_PX) -> None:
    """Each reason has its own slant as well as its colour. What can still be voted on has none."""
    colour, side = QColor(*GAP_COLOURS[reason]), painter.device().width()
    faint = reason == Status.NOT_ANALYSED
    painter.save()
    painter.setClipRegion(gap)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    colour.setAlpha(110 if faint else 200)
    painter.setPen(QPen(colour, 1.5 if faint else 2))
    for x in range(0, 2 * side + 1, stripe_px):
        if reason in _RISING:
            painter.drawLine(QLineF(x, 0, 0, x))
        if reason in _FALLING:
            painter.drawLine(QLineF(x - side, 0, x, side))
    if not faint:
        border = QPainterPath()
        border.addRegion(gap)
        painter.strokePath(border.simplified(), QPen(colour, 4))
    painter.restore()


def _gaps(results: Results, model_shown: bool, region: Region) -> list[tuple[Region, Status]]:
    pieces = results.coverage(region)
    return [(piece, status) for piece, status in pieces if is_marked(status, model_shown)]


def _draw(gaps: Gaps, tile: Tile) -> QImage:
    corner, clips = tile.region, defaultdict[Status, QRegion](QRegion)
    for gap, reason in gaps(corner.grown(_OVERHANG_PX * tile.downsample)):
        edges = gap.x - corner.x, gap.y - corner.y, gap.width, gap.height
        clips[reason] += QRectF(*(edge / tile.downsample for edge in edges)).toAlignedRect()
    if not clips:
        return QImage()
    picture = QImage(TILE_PX, TILE_PX, QImage.Format.Format_ARGB32_Premultiplied)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        for reason, clip in clips.items():
            mark(painter, clip, reason)
    return picture

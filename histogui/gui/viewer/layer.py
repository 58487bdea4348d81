"""A picture as large as the slide, made tile by tile in the background."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from histogui.domain.region import Region
from histogui.gui.background import Background
from histogui.gui.pictures import PictureCache
from histogui.gui.state.camera import Camera
from histogui.gui.state.tiles import TILE_PX, Tile, level_for, tiles_over, top_level

_FINEST_DRAWN = -4


class TileLayer:
    """Give `tiles` a function that draws a tile's region, in a square picture of any size.

    Painting never waits: a coarser tile stands in for one that is missing. A `photograph` has
    no detail beyond level 0, and is fetched ahead of need.
    """

    def __init__(
        self, background: Background, arrived: Callable[[], object], *, photograph: bool = False
    ) -> None:
        self.tiles = PictureCache[Tile](background, 96 if photograph else 32, arrived)
        self._photograph, self._repaint = photograph, arrived
        self._zoom = 0.0

    def paint(self, painter: QPainter, camera: Camera, bounds: Region) -> None:
        ratio, top = painter.device().devicePixelRatio(), top_level(bounds)
        finest = 0 if self._photograph else _FINEST_DRAWN
        level = max(finest, min(level_for(1 / (camera.zoom * ratio)), top))
        visible = tiles_over(camera.region.intersection(bounds), level)
        painter.save()
        # In device pixels, so that neighbours meet exactly at any scale of display.
        painter.scale(1 / ratio, 1 / ratio)
        painter.setClipRect(_on_device(bounds, camera, ratio), Qt.ClipOperation.IntersectClip)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for tile in visible:
            self._paint_tile(painter, tile, _on_device(tile.region, camera, ratio), top)
        painter.restore()
        zooming, self._zoom = camera.zoom != self._zoom, camera.zoom
        if zooming and level < top:  # a level that is only passed through is not worth its tiles
            visible = tiles_over(camera.region.intersection(bounds), level + 1)
            self._repaint()
        elif self._photograph:
            around = camera.region.grown(TILE_PX / 2 * 2.0**level).intersection(bounds)
            coarser = tiles_over(around, min(level + 2, top))
            visible += [*coarser, *tiles_over(around, level), *tiles_over(bounds, top)]
        self.tiles.want(visible)

    def _paint_tile(self, painter: QPainter, tile: Tile, target: QRect, top: int) -> None:
        source = tile
        while (picture := self.tiles.get(source)) is None:
            # Lines that are enlarged more than fourfold would be blots.
            if source.level >= (top if self._photograph else tile.level + 2):
                return
            source = source.parent
        if not picture.isNull():
            painter.drawImage(QRectF(target), picture, _part(picture, source.region, tile.region))


def _part(picture: QImage, whole: Region, part: Region) -> QRectF:
    scale = picture.width() / whole.width
    side = part.width * scale
    return QRectF((part.x - whole.x) * scale, (part.y - whole.y) * scale, side, side)


def _on_device(region: Region, camera: Camera, ratio: float) -> QRect:
    corners = *camera.to_screen(region.x, region.y), *camera.to_screen(region.right, region.bottom)
    left, top, right, bottom = (round(edge * ratio) for edge in corners)
    return QRect(left, top, right - left, bottom - top)

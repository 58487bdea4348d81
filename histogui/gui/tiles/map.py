"""The map of a task of tiles, over the tissue."""

from functools import partial

from PySide6.QtGui import QImage, QPainter, QRegion

from histogui.gui.pictures import to_image
from histogui.gui.state.camera import Camera
from histogui.gui.state.observable import Value, derived, follow
from histogui.gui.state.tiles import Tile
from histogui.gui.tiles.heat import HeatOverlay
from histogui.gui.viewer.canvas import Viewer
from histogui.gui.viewer.layer import TileLayer
from histogui.gui.viewer.parts import screen_rectangle
from histogui.gui.workbench import Workbench
from histogui.results.results import Results
from histogui.results.tinting import Tinting, draw_map, tinting


class MapOverlay:
    def __init__(self, bench: Workbench) -> None:
        self._background, self._heat = bench.background, bench.part(HeatOverlay)
        self._session = session = bench.session
        self._viewer = bench.part(Viewer)
        self.layer = TileLayer(bench.background, self._viewer.update)
        self.opacity = bench.settings.remembered("map_opacity", 50)
        self.shown = derived(
            self._shown, session.card, session.model_shown, session.detections_shown
        )
        self.tint = Value[Tinting | None](None)
        follow(self._recolour, session.results, session.feature, self.shown)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        if self.shown.value and (results := self._session.results.value):
            painter.setOpacity(self.opacity.value / 100)
            whole = self._viewer.rect()
            clip = QRegion(whole)
            if laid := self._heat.laid.value:  # two sets of colours would be read as one
                hole = screen_rectangle(laid.region, camera).intersected(whole.toRectF())
                clip -= hole.toRect()
            painter.setClipRegion(clip)
            self.layer.paint(painter, camera, results.grid.bounds)

    def _shown(self) -> bool:
        session, card = self._session, self._session.card.value
        tiled = card is not None and card.task.unit == "tile"
        return tiled and session.model_shown.value and session.detections_shown.value

    def _recolour(self) -> None:
        results, key = self._session.results.value, self._session.feature.value
        if results is None or not self._shown():
            self._background.drop(self)
            self.layer.tiles.reset(None)
            self.tint.set(None)
            return

        def show(tint: Tinting) -> None:
            self.tint.set(tint)
            self.layer.tiles.refresh(partial(_draw, results, tint))

        key = key if key in results.card.task.keys else None
        self._background.read(partial(tinting, results, key), show, topic=self)


def _draw(results: Results, tint: Tinting, tile: Tile) -> QImage:
    pixels = draw_map(results, tint, tile.region, tile.downsample)
    return QImage() if pixels is None else to_image(pixels)

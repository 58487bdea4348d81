"""The overlay of nuclei, drawn from cached tiles."""

from functools import partial

from PySide6.QtGui import QImage, QPainter

from histogui.gui.detections.drawing import Look, draw_nuclei
from histogui.gui.pictures import to_image
from histogui.gui.state.camera import Camera
from histogui.gui.state.colouring import colouring
from histogui.gui.state.observable import Value, follow
from histogui.gui.state.tiles import Tile
from histogui.gui.viewer.canvas import Viewer
from histogui.gui.viewer.layer import TileLayer
from histogui.gui.workbench import Workbench
from histogui.results.results import Results


class NucleiOverlay:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._session = session = bench.session
        self.layer = TileLayer(bench.background, bench.part(Viewer).update_soon)
        self.filled = Value(False)
        self.ends = Value[tuple[str, str] | None](None)
        """What the ends of the ramp stand for; None while there is one colour or none."""
        session.model_shown.on_change(self._clear)  # its colours must not linger
        follow(self._recolour, session.results, session.feature, session.model_shown, self.filled)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        if self._session.detections_shown.value and (results := self._session.results.value):
            self.layer.paint(painter, camera, results.grid.bounds)

    def _clear(self) -> None:
        self._bench.background.drop(self)
        self.layer.tiles.reset(None)
        self.ends.set(None)

    def _recolour(self) -> None:
        results = self._session.results.value
        if results is None or results.card.task.unit != "nucleus":
            self._clear()
            return
        feature, shown = self._session.feature.value, self._session.model_shown.value
        filled = self.filled.value

        def show(look: Look) -> None:
            self.ends.set(look.colouring.ends)
            self.layer.tiles.refresh(partial(_draw, results, look))

        self._bench.background.read(
            lambda: Look(colouring(results, feature, shown), filled), show, topic=self
        )


def _draw(results: Results, look: Look, tile: Tile) -> QImage:
    pixels = draw_nuclei(results, look, tile)
    return QImage() if pixels is None else to_image(pixels)

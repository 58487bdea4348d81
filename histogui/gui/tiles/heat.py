"""Grad-CAM of the selected tile or the drawn region, laid over the tissue in place."""

from dataclasses import dataclass

from PySide6.QtGui import QColor, QImage, QPainter

from histogui.domain.geometry import corners
from histogui.domain.region import Region
from histogui.gui.inspector.panel import Inspector
from histogui.gui.inspector.views import heat_image, heat_opacity
from histogui.gui.state.camera import Camera
from histogui.gui.state.observable import derived
from histogui.gui.tiles.region import DrawnRegion
from histogui.gui.viewer.parts import screen_rectangle, stroke
from histogui.gui.workbench import Workbench
from histogui.results.explanation import RegionOpinion


@dataclass(frozen=True, eq=False)
class Laid:
    region: Region
    picture: QImage
    marked: Region | None = None
    """Among several tiles, the one whose probabilities are shown."""


class HeatOverlay:
    def __init__(self, bench: Workbench) -> None:
        self._session = session = bench.session
        self._explanation = bench.part(Inspector).inspection.explanation
        self._opinion = bench.part(DrawnRegion).opinion
        self.opacity = heat_opacity(bench)
        self.laid = derived(self._laid, self._explanation, self._opinion, session.detections_shown)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        if laid := self.laid.value:
            if laid.marked:
                stroke(painter, corners(laid.marked), camera, QColor("white"), dashed=True)
            painter.setOpacity(self.opacity.value / 100)
            painter.drawImage(screen_rectangle(laid.region, camera), laid.picture)

    def _laid(self) -> Laid | None:
        card, explanation = self._session.card.value, self._explanation.value
        opinion = self._opinion.value
        if not self._session.detections_shown.value:
            return None
        if explanation and card and card.task.unit == "tile":
            (heatmap,) = explanation.heatmaps.values()
            return Laid(explanation.region, heat_image(heatmap))
        if isinstance(opinion, RegionOpinion) and opinion.heat:
            return Laid(opinion.heat.region, heat_image(opinion.heat.values), opinion.place)
        return None

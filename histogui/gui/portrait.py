"""An item where it lies on the slide, for the gallery and the inspector."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QTransform

from histogui.domain.geometry import halo
from histogui.gui.pictures import to_image
from histogui.gui.state.camera import Camera
from histogui.gui.state.item import Item
from histogui.gui.viewer.parts import stroke
from histogui.slides import Slide


def portrait(slide: Slide, item: Item, side_px: int, managed: bool, widened: float = 1) -> QImage:
    """Reads the slide and the results. A line runs just outside the item, and hides none of it."""
    region = item.close_up(widened)
    picture = to_image(slide.view(region, region.width / side_px, managed))
    nucleus = item.results.card.task.unit == "nucleus"
    if nucleus or widened > 1:
        outline = halo(item.read_outline()) if nucleus else item.read_outline()
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(0.85)
            camera = Camera(*item.centre, side_px / region.width, side_px, side_px)
            stroke(painter, outline, camera, QColor("white"), max(1, side_px / 110))
    return picture


def paint_rounded(painter: QPainter, target: QRectF, picture: QImage, radius: float = 5) -> None:
    brush = QBrush(picture)
    scales = target.width() / picture.width(), target.height() / picture.height()
    brush.setTransform(QTransform.fromTranslate(target.x(), target.y()).scale(*scales))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(target, radius, radius)

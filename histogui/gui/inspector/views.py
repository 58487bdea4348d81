"""The inspector's two pictures: the item among its neighbours, and close up with its heatmap."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QSlider, QWidget

from histogui.domain.arrays import Floats
from histogui.gui.inspector.inspection import Inspection
from histogui.gui.pictures import to_image
from histogui.gui.portrait import paint_rounded, portrait
from histogui.gui.state import wording
from histogui.gui.state.colouring import HEAT_RAMP, step_of, tinted
from histogui.gui.state.observable import follow
from histogui.gui.theme import colour
from histogui.gui.widgets import Elided, column, frame, label, row
from histogui.gui.workbench import Workbench

_SURROUNDINGS = 2.4
_SHARPEST_PX = 400


def heat_image(heatmap: Floats) -> QImage:
    """Cold parts are clear, so that the cell shows through."""
    return to_image(tinted(HEAT_RAMP[step_of(heatmap)], heatmap.clip(0, 1) ** 0.6))


class Square(QWidget):
    """A picture, and perhaps a heatmap over it."""

    def __init__(self, name: str, opacity: Callable[[], float] = lambda: 1) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._opacity = opacity
        self.show_picture(QImage())

    def show_picture(self, picture: QImage, heat: QImage | None = None) -> None:
        self.picture, self.heat = picture, heat
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setFixedHeight(self.width())

    def paintEvent(self, event: QPaintEvent) -> None:
        place, hints = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), QPainter.RenderHint
        with QPainter(self) as painter:
            painter.setRenderHints(hints.Antialiasing | hints.SmoothPixmapTransform)
            if not self.picture.isNull():
                paint_rounded(painter, place, self.picture)
            if self.heat:
                painter.setOpacity(self._opacity())
                paint_rounded(painter, place, self.heat)
                painter.setOpacity(1)
            painter.setPen(colour("line"))
            painter.setBrush(colour("hover") if self.picture.isNull() else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(place, 5, 5)


class Views(QFrame):
    def __init__(self, bench: Workbench, inspection: Inspection) -> None:
        super().__init__()
        self._session = session = bench.session
        self._background = bench.background
        self._inspection = inspection
        percent = bench.settings.remembered("heatmap_opacity", 60)
        self.surroundings = Square("Among its neighbours")
        self.close_up = Square("Close up", lambda: percent.value / 100)
        self._caption = Elided(role="small")
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(0, 100)
        slider.setSingleStep(10)
        slider.setValue(percent.value)
        slider.setAccessibleName("Opacity of the heatmap")
        slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        slider.valueChanged.connect(percent.set)
        percent.on_change(self.close_up.update)
        opacity = frame(row(label("Heatmap (Grad-CAM)", "small"), slider))
        left = column(self.surroundings, Elided("Among its neighbours", "small"), gap=3)
        self.setLayout(
            column(row(left, column(self.close_up, self._caption, gap=3)), opacity, gap=5)
        )
        inspection.opinion_shown.watch(opacity.setVisible)
        follow(self._load, session.current, session.colour_managed, inspection.opinion_shown)
        inspection.explanation.on_change(self._show_explanation)

    def _load(self) -> None:
        slide, item = self._session.slide.value, self._inspection.item.value
        managed, plain = (
            self._session.colour_managed.value,
            not self._inspection.opinion_shown.value,
        )
        for view in (self.surroundings, self.close_up):
            self._background.drop(view)
            view.show_picture(QImage())
        self._show_explanation()
        if slide is None or item is None:
            return
        self._background.read(
            lambda: portrait(slide, item, _SHARPEST_PX, managed, _SURROUNDINGS),
            self.surroundings.show_picture,
            topic=self.surroundings,
        )
        if plain:
            self._background.read(
                lambda: portrait(slide, item, _SHARPEST_PX, managed),
                self.close_up.show_picture,
                topic=self.close_up,
            )

    def _show_explanation(self) -> None:
        explanation, asked = self._inspection.explanation.value, self._inspection.label.value
        card = self._session.card.value
        if not (asked and card):
            self._caption.setText("Close up")
        elif explanation is None or asked.key not in explanation.heatmaps:
            self._caption.setText("Working out the heatmap…")
            self.close_up.show_picture(self.close_up.picture)
        else:
            self._caption.setText(wording.titled(asked, card))
            heat = heat_image(explanation.heatmaps[asked.key])
            self.close_up.show_picture(to_image(explanation.picture), heat)

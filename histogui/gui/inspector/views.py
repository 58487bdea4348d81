"""The inspector's two pictures: the item among its neighbours, and close up with its heatmap."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from histogui.domain.arrays import Floats
from histogui.gui.gallery.panel import Gallery
from histogui.gui.inspector.inspection import Inspection
from histogui.gui.pictures import PictureCache, to_image
from histogui.gui.portrait import paint_rounded, portrait
from histogui.gui.state.colouring import tinted
from histogui.gui.state.item import Item
from histogui.gui.state.observable import Value, follow
from histogui.gui.theme import colour
from histogui.gui.widgets import Elided, column, frame, label, row, slider
from histogui.gui.workbench import Workbench
from histogui.results import wording
from histogui.results.colours import HEAT_RAMP, heat_opacities, step_of

_SURROUNDINGS = 2.4
_SHARPEST_PX = 400


def heat_image(heatmap: Floats) -> QImage:
    return to_image(tinted(HEAT_RAMP[step_of(heatmap)], heat_opacities(heatmap)))


def heat_opacity(bench: Workbench) -> Value[int]:
    """In per cent."""
    return bench.settings.remembered("heatmap_opacity", 60)


def heat_slider(bench: Workbench) -> QWidget:
    control = slider("Opacity of the heatmap", heat_opacity(bench))
    return frame(row(label("Heatmap (Grad-CAM)", "small"), control))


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
        self._upcoming = bench.part(Gallery).items.upcoming
        self._inspection = inspection
        percent = heat_opacity(bench)
        self.surroundings = Square("Among its neighbours")
        self.close_up = Square("Close up", lambda: percent.value / 100)
        self._caption = Elided(role="small")
        percent.on_change(self.close_up.update)
        opacity = heat_slider(bench)
        left = column(self.surroundings, Elided("Among its neighbours", "small"), gap=3)
        self.setLayout(
            column(row(left, column(self.close_up, self._caption, gap=3)), opacity, gap=5)
        )
        inspection.opinion_shown.watch(opacity.setVisible)
        self._pictures = PictureCache[tuple[int, float]](bench.background, 8, self._show_pictures)
        follow(self._start_afresh, session.card, session.colour_managed)
        follow(self._load, session.current, inspection.opinion_shown)
        inspection.explanation.on_change(self._show_explanation)

    def _start_afresh(self) -> None:
        session = self._session
        slide, managed = session.slide.value, session.colour_managed.value

        def draw(key: tuple[int, float]) -> QImage:
            item = Item.of(session.results.value, key[0])
            if slide is None or item is None:
                return QImage()
            return portrait(slide, item, _SHARPEST_PX, managed, key[1])

        self._pictures.reset(draw)
        self._load()

    def _load(self) -> None:
        """The next item's pictures are made while the reader looks at this one."""
        current, plain = self._session.current.value, not self._inspection.opinion_shown.value
        ids = () if current is None else (current, *self._upcoming())
        widths = (_SURROUNDINGS, 1) if plain else (_SURROUNDINGS,)
        self._pictures.want((id, widened) for id in ids for widened in widths)
        self.close_up.show_picture(QImage())
        self._show_pictures()
        self._show_explanation()

    def _show_pictures(self) -> None:
        current = self._session.current.value
        views = {_SURROUNDINGS: self.surroundings}
        if not self._inspection.opinion_shown.value:
            views[1] = self.close_up
        for widened, view in views.items():
            picture = None if current is None else self._pictures.get((current, widened))
            if picture is not view.picture:
                view.show_picture(QImage() if picture is None else picture)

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

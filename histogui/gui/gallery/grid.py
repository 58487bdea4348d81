"""The gallery's cards. Only those in view are painted or loaded, however many there are."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from histogui.domain.errors import HistoGUIError
from histogui.gui.gallery.captions import Caption, caption_of
from histogui.gui.gallery.items import GalleryItems
from histogui.gui.pictures import PictureCache
from histogui.gui.portrait import paint_rounded, portrait
from histogui.gui.state.item import Item
from histogui.gui.state.observable import Changing
from histogui.gui.theme import colour
from histogui.gui.widgets import styled
from histogui.gui.workbench import Workbench
from histogui.slides import open_slide

type Badge = Callable[[QPainter, QRectF, Item], None]
"""Paints over an item's picture, whose place it is given."""

_PHOTOGRAPHS_KEPT = 4
_PICTURE_PX, _PAD_PX, _LINE_PX = 92, 4, 15
_CARD_WIDTH = _PICTURE_PX + 2 * _PAD_PX + 2
CARD_HEIGHT = _PICTURE_PX + 2 * _PAD_PX + 2 * _LINE_PX + 4


class Grid(QAbstractScrollArea):
    """Its scroll bar counts rows."""

    def __init__(self, bench: Workbench, items: GalleryItems) -> None:
        super().__init__()
        self._session = session = bench.session
        self._items = items
        self._badges: list[Badge] = []
        self._selected: set[int] = set()
        self._had_focus = False
        self.pictures = PictureCache[int](bench.background, 48, self.viewport().update)
        styled(self, "bare").setAccessibleName("Gallery")
        self.setMinimumHeight(CARD_HEIGHT)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setAutoFillBackground(False)
        items.lineup.on_change(self._measure)
        items.rearranged.listen(lambda _: self.verticalScrollBar().setValue(0))
        session.selection.on_change(self._follow_selection)
        items.subject.on_change(self._reload)
        session.asked_to_turn.listen(lambda _: self._note_focus())
        session.slide.on_change(self._keep_focus)
        session.colour_managed.on_change(self._reload)

    def add_badge(self, badge: Badge, *sources: Changing) -> None:
        self._badges.append(badge)
        for source in sources:
            source.on_change(self.viewport().update)

    def card_at(self, place: int) -> QRect:
        line, across = divmod(place, self._columns)
        top = (line - self.verticalScrollBar().value()) * CARD_HEIGHT
        pitch = self.viewport().width() // self._columns
        return QRect(across * pitch, top, _CARD_WIDTH - 2, CARD_HEIGHT - 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        lineup, places = self._items.lineup.value, self._places_in_view()
        with QPainter(self.viewport()) as painter:
            hints = QPainter.RenderHint
            painter.setRenderHints(hints.Antialiasing | hints.SmoothPixmapTransform)
            for place in places:
                if item := lineup.at(place):
                    picture = self.pictures.get(int(lineup.ids[place]))
                    self._paint_card(painter, QRectF(self.card_at(place)), item, picture)
        self.pictures.want(lineup.ids[places.start : places.stop + self._columns].tolist())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at, held = event.position().toPoint(), event.modifiers()
        for place in self._places_in_view():
            if not self.card_at(place).contains(at):
                continue
            item = self._items.lineup.value.at(place)
            if item and self._items.in_view(item) and held & Qt.KeyboardModifier.ControlModifier:
                self._session.toggle(item.id)
            else:
                self._items.choose(place, extend=bool(held & Qt.KeyboardModifier.ShiftModifier))
            return

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, line, whole = Qt.Key, self._columns, len(self._items.lineup.value)
        steps = {
            key.Key_Left: -1, key.Key_Right: 1, key.Key_Up: -line, key.Key_Down: line,
            key.Key_PageUp: -line * self._rows, key.Key_PageDown: line * self._rows,
            key.Key_Home: -whole, key.Key_End: whole,
        }  # fmt: skip
        if event.key() in steps:
            extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._items.step(steps[key(event.key())], extend=extend)
        else:
            event.ignore()

    @property
    def _columns(self) -> int:
        return max(1, self.viewport().width() // _CARD_WIDTH)

    @property
    def _rows(self) -> int:
        """How many fit whole."""
        return max(1, self.viewport().height() // CARD_HEIGHT)

    def _places_in_view(self) -> range:
        first = self.verticalScrollBar().value() * self._columns
        rows = math.ceil(self.viewport().height() / CARD_HEIGHT)
        return range(first, min(first + rows * self._columns, len(self._items.lineup.value)))

    def _measure(self) -> None:
        rows = math.ceil(len(self._items.lineup.value) / self._columns)
        self.verticalScrollBar().setRange(0, max(0, rows - self._rows))
        self.verticalScrollBar().setPageStep(self._rows)
        self.viewport().update()

    def _follow_selection(self) -> None:
        self._selected = set(self._session.selection.value)
        place = self._items.place
        if place is not None:
            line, bar = place // self._columns, self.verticalScrollBar()
            bar.setValue(min(max(bar.value(), line - self._rows + 1), line))
        self.viewport().update()

    def _note_focus(self) -> None:
        self._had_focus = self.window().focusWidget() is self

    def _keep_focus(self) -> None:
        """The viewer takes it when a slide opens, and the arrows would then pan."""
        if self._had_focus and self._session.slide.value:
            self._had_focus = False
            self.setFocus()

    def _reload(self) -> None:
        managed = self._session.colour_managed.value
        side_px = round(_PICTURE_PX * self.devicePixelRatio())
        photograph = lru_cache(_PHOTOGRAPHS_KEPT)(open_slide)

        def draw(id_here: int) -> QImage:
            item, slide = self._items.lineup.value.item(id_here), self._session.slide.value
            if item and not (slide and slide.info.fingerprint == item.slide):
                with suppress(HistoGUIError):  # choosing the item asks where it has gone
                    slide = photograph(item.results.request.slide)
            if item and slide and slide.info.fingerprint == item.slide:
                return portrait(slide, item, side_px, managed)
            return QImage()

        self.pictures.reset(draw)

    def _paint_card(
        self, painter: QPainter, card: QRectF, item: Item, picture: QImage | None
    ) -> None:
        if item.id in self._selected and self._items.in_view(item):
            current = item.id == self._session.current.value
            painter.setPen(QPen(colour("accent"), 2 if current else 0.8))
            painter.setBrush(colour("accent_wash"))
            painter.drawRoundedRect(card.adjusted(1, 1, -1, -1), 7, 7)
        place = QRectF(card.x() + _PAD_PX, card.y() + _PAD_PX, _PICTURE_PX, _PICTURE_PX)
        if picture is None or picture.isNull():
            painter.fillRect(place, colour("hover"))
        else:
            paint_rounded(painter, place, picture, 4)
        feature, shown = self._items.order.value.feature, self._session.model_shown.value
        _paint_caption(painter, place, caption_of(item, feature, shown))
        for badge in self._badges:
            painter.save()
            badge(painter, place, item)
            painter.restore()


def _paint_caption(painter: QPainter, picture: QRectF, caption: Caption) -> None:
    font = painter.font()
    font.setPixelSize(11)
    painter.setFont(font)
    first = QRectF(picture.x() + 1, picture.bottom() + 1, _PICTURE_PX - 1, _LINE_PX)
    second = first.translated(0, _LINE_PX)
    cut = Qt.TextElideMode.ElideRight
    painter.setPen(colour("text"))
    painter.drawText(first, painter.fontMetrics().elidedText(caption.title, cut, _PICTURE_PX - 1))
    painter.drawText(second, caption.value)
    painter.setPen(colour("muted"))
    painter.drawText(second, Qt.AlignmentFlag.AlignRight, caption.place)

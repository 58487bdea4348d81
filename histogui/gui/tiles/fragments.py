"""Each fragment of tissue in the summary, led by its strongest regions; its number on the slide."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from histogui.catalog.card import ModelCard
from histogui.gui.state.camera import Camera
from histogui.gui.state.item import Item
from histogui.gui.state.observable import Value, derived, follow
from histogui.gui.summary import SummaryPanel
from histogui.gui.theme import colour
from histogui.gui.tiles.legend import swatch
from histogui.gui.tiles.map import MapOverlay
from histogui.gui.voting.on_slide import place_of
from histogui.gui.voting.witness import Witness
from histogui.gui.widgets import Elided, button, column, frame, label, refill, row, tooltip
from histogui.gui.workbench import Workbench
from histogui.results import wording
from histogui.results.colours import colour_of
from histogui.results.fragments import Fragment, StrongRegion, gravest_first

_PAGE = 8
_REGIONS_LISTED = 3
_NUMBER_PX = 18
_MOST_NUMBERS = 60
_NO_SCORE = "Fragments, by their strongest tiles. A percentage is a tile’s, never a fragment’s."


class FragmentList(QFrame):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench, self._session = bench, bench.session
        self._summary = bench.part(SummaryPanel).of_slide
        self.fragments = derived(self._fragments, self._summary, bench.session.model_shown)
        """Those of the slide in view, the gravest first; none in a blind reading."""
        self._listed = Value(_PAGE)
        self._cards = column(gap=8)
        self._more = button("", lambda: self._listed.set(self._listed.value + _PAGE), "link")
        self.setLayout(column(label(_NO_SCORE, "small", wrap=True), self._cards, self._more, gap=4))
        bench.session.slide.on_change(lambda: self._listed.set(_PAGE))
        follow(self._show, self.fragments, self._listed)

    def _fragments(self) -> tuple[Fragment, ...]:
        summary, card = self._summary.value, self._session.card.value
        if not (summary and summary.fragments and card and self._session.model_shown.value):
            return ()
        return gravest_first(summary.fragments, card)

    def _show(self) -> None:
        every, card = self.fragments.value, self._session.card.value
        listed = every[: self._listed.value]
        refill(self._cards, *(self._card(fragment, card) for fragment in listed if card))
        self._more.setText(f"{wording.counted(len(every) - len(listed), 'more fragment')}…")
        self._more.setVisible(len(listed) < len(every))
        self.setVisible(bool(every))

    def _card(self, fragment: Fragment, card: ModelCard) -> QWidget:
        titles = {x.key: x.title for x in card.task.labels}
        head = _line(f"Fragment {fragment.number}", label(str(fragment.number), "key"))
        head.clicked.connect(lambda: self._look_at(fragment))
        heading = label(fragment.leading_title(card), "strong", wrap=True)
        top = row(head, heading, gap=4)
        top.setStretch(1, 1)
        layout = column(top, gap=1)
        for region in fragment.strongest[:_REGIONS_LISTED]:
            layout.addWidget(self._region(region, titles[region.label], card))
        layout.addWidget(label(fragment.counts_in_words(card), "small", wrap=True))
        for alarm in wording.alarms(fragment.not_applicable, card):
            layout.addWidget(label(alarm, "caution", wrap=True))
        return frame(layout)

    def _region(self, region: StrongRegion, title: str, card: ModelCard) -> QWidget:
        if item := Item.of(self._session.results.value, region.id):
            self._bench.part(Witness).saw("model", item.slide, "tile", place_of(item))
        title = title if region.called else f"Possibly: {title}"
        number = label(wording.percent(region.probability), "value")
        dot = swatch(colour_of(card.task, region.label))
        line = _line(f"{title}: go to this tile", dot, Elided(title, "body"), number)
        line.clicked.connect(partial(self._select, region))
        return line

    def _look_at(self, fragment: Fragment) -> None:
        self._session.look(self._session.camera.value.fitting(fragment.bounds))

    def _select(self, region: StrongRegion, _checked: bool = False) -> None:
        if item := Item.of(self._session.results.value, region.id):
            self._session.selection.set((item.id,))
            self._session.look(self._session.camera.value.fitting(item.close_up(2.5)))


def _line(name: str, *parts: QWidget) -> QPushButton:
    line, layout = button("", lambda: None, "line"), row(*parts, gap=6, margin=(2, 0))
    layout.setStretch(1, 1)
    line.setLayout(layout)
    line.setMinimumWidth(layout.minimumSize().width())
    line.setAccessibleName(name)
    line.setToolTip(tooltip(name))
    return line


class FragmentNumbers:
    def __init__(self, bench: Workbench) -> None:
        self.fragments, self._shown = (
            bench.part(FragmentList).fragments,
            bench.part(MapOverlay).shown,
        )

    def paint(self, painter: QPainter, camera: Camera) -> None:
        fragments = self.fragments.value
        for fragment in fragments[:_MOST_NUMBERS] if self._shown.value else ():
            x, y = camera.to_screen(fragment.bounds.x, fragment.bounds.y)
            disc = QRectF(x, y, _NUMBER_PX + 6 * (len(str(fragment.number)) - 1), _NUMBER_PX)
            painter.setPen(colour("line"))
            painter.setBrush(colour("panel"))
            painter.drawRoundedRect(disc, 4, 4)
            painter.setPen(colour("text"))
            painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, str(fragment.number))

"""What the map shows, what its colours mean, and how much tissue shows through."""

from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from histogui.domain.arrays import Colour
from histogui.gui.pictures import to_image
from histogui.gui.state.features import features
from histogui.gui.state.observable import derived
from histogui.gui.tiles.map import MapOverlay
from histogui.gui.widgets import Choice, column, frame, label, refill, row, slider, styled
from histogui.gui.workbench import Workbench
from histogui.results.colours import HEAT_RAMP

_SWATCH_PX = 10


class MapLegend(QFrame):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._session, tinted = bench.session, bench.part(MapOverlay)
        self.choice = styled(Choice("What the map shows", bench.session.feature, 16), "flat")
        self.slider = slider("Opacity of the map", tinted.opacity)
        self._entries = column(gap=1, margin=(6, 0))
        opacity = row(label("Opacity", "small"), self.slider, margin=(6, 0))
        layout = column(self.choice, self._entries, opacity, gap=3, margin=(4, 4))
        styled(self, "floating").setLayout(layout)
        bench.session.card.on_change(self._offer)
        tint = tinted.tint
        keyed = derived(lambda: (t.ramped, t.legend) if (t := tint.value) else (False, ()), tint)
        keyed.watch(lambda key: self._list(*key))
        tinted.shown.watch(self.setVisible)

    def _offer(self) -> None:
        if card := self._session.card.value:
            first = "Features called" if card.task.multi_label else "All classes"
            self.choice.offer([(first, None), *features(card, model_shown=True)])

    def _list(self, ramped: bool, entries: tuple[tuple[str, Colour | None], ...]) -> None:
        lines = (
            frame(row(swatch(rgb), label(title, "small"), None, gap=6)) for title, rgb in entries
        )
        refill(self._entries, *([_ramp()] if ramped else []), *lines)


def swatch(rgb: Colour | None) -> QLabel:
    """An empty box for None."""
    made = styled(label(), "swatch")
    made.setFixedSize(_SWATCH_PX, _SWATCH_PX)
    if rgb:
        picture = QPixmap(_SWATCH_PX, _SWATCH_PX)
        picture.fill(QColor(*rgb))
        made.setPixmap(picture)
    return made


def _ramp() -> QWidget:
    ramp = label()
    ramp.setScaledContents(True)
    ramp.setFixedHeight(8)
    ramp.setPixmap(QPixmap.fromImage(to_image(HEAT_RAMP[None])))
    layout = row(label("0%", "small"), ramp, label("100%", "small"), gap=5)
    layout.setStretch(1, 1)
    return frame(layout)

"""What the outlines are coloured by, and what the colours mean."""

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QFrame

from histogui.gui.detections.nuclei import NucleiOverlay
from histogui.gui.pictures import to_image
from histogui.gui.state.colouring import OUTLINE_RAMP
from histogui.gui.state.features import features
from histogui.gui.state.observable import derived, follow
from histogui.gui.widgets import Choice, label, row, styled
from histogui.gui.workbench import Workbench


class Legend(QFrame):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._session = session = bench.session
        self._ends = bench.part(NucleiOverlay).ends
        self._choice = styled(Choice("Colour the outlines by", session.feature, 14), "flat")
        self._low, self._high, self._ramp = label(role="small"), label(role="small"), label()
        self._ramp.setScaledContents(True)
        self._ramp.setFixedSize(64, 8)
        self._ramp.setPixmap(QPixmap.fromImage(to_image(OUTLINE_RAMP[None])))
        parts = self._choice, self._low, self._ramp, self._high
        styled(self, "floating").setLayout(row(*parts, gap=5, margin=(6, 2)))
        follow(self._offer, session.card, session.model_shown)
        self._ends.watch(self._label)
        derived(self._wanted, session.card, session.detections_shown).watch(self.setVisible)

    def _wanted(self) -> bool:
        card = self._session.card.value
        return bool(card and card.task.unit == "nucleus" and self._session.detections_shown.value)

    def _offer(self) -> None:
        if card := self._session.card.value:
            shown = self._session.model_shown.value
            first = "Overall rank" if shown and card.task.labels else "One colour"
            self._choice.offer([(first, None), *features(card, shown)])

    def _label(self, ends: tuple[str, str] | None) -> None:
        for part, text in zip((self._low, self._high), ends or ("", ""), strict=True):
            part.setText(text)
        for part in (self._low, self._ramp, self._high):
            part.setVisible(ends is not None)

"""The inspector's account of a drawn region: its strongest tile, since an average hides a focus."""

from functools import partial

from PySide6.QtWidgets import QFrame

from histogui.domain.task import Task
from histogui.gui.inspector.labels import LabelRow
from histogui.gui.inspector.panel import Inspector
from histogui.gui.inspector.views import heat_slider
from histogui.gui.state.item import Item
from histogui.gui.state.observable import follow
from histogui.gui.tiles.region import DrawnRegion
from histogui.gui.voting.booth import Booth
from histogui.gui.voting.chips import Chip
from histogui.gui.voting.on_slide import SlideVoting
from histogui.gui.widgets import column, frame, label, refill, scrolling, styled
from histogui.gui.workbench import Workbench
from histogui.results import wording
from histogui.results.explanation import RegionOpinion
from histogui.results.fragments import tally_not_applicable


class RegionPanel(QFrame):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._drawn = drawn = bench.part(DrawnRegion)
        self._booth, self._asked = bench.part(Booth), bench.part(SlideVoting).task
        self._listed = bench.part(Inspector).listed_above
        self.rows: list[LabelRow] = []
        self._about, self._caution = label(role="body", wrap=True), label(role="caution", wrap=True)
        self._lines, self._slider = column(gap=0), heat_slider(bench)
        parts = label("REGION", "heading"), self._about, self._lines, self._slider, self._caution
        self.setLayout(column(scrolling(frame(column(*parts, None, margin=12)))))
        follow(self._build, drawn.subject, self._asked)
        drawn.opinion.on_change(self._show)
        follow(self.update, self._booth.poll, self._booth.roster)

    def _build(self) -> None:
        subject = self._drawn.subject.value
        card = subject[0].model.card if subject else None
        voted: Task | None = card.task if card and card.task == self._asked.value else None
        chips = [partial(Chip, self._booth)] if voted else []
        self.rows = [LabelRow(x, card, [*chips]) for x in card.task.labels] if card else []
        refill(self._lines, *self.rows)
        for line in self.rows:
            line.clicked.connect(partial(self._explain, line.label.key))
        self._listed.set(voted)
        self.setVisible(card is not None)
        self._show()

    def _explain(self, key: str, _checked: bool = False) -> None:
        self._drawn.explain(key)
        self._show()

    def _show(self) -> None:
        opinion, item, explained = self._drawn.opinion.value, None, None
        self._caution.clear()
        if isinstance(opinion, RegionOpinion):
            tiles, card = opinion.tiles, opinion.tiles.card
            self._about.setText(_about(opinion))
            alarms = wording.alarms(tally_not_applicable(tiles, tiles.asked), card)
            alarms += filter(None, [opinion.left_out])
            self._caution.setText(" ".join([*alarms, wording.caveat(tiles, opinion.row)]))
            harmless = opinion.heat and card.checked_locally and not alarms
            styled(self._caution, "small" if harmless else "caution")
            if opinion.heat:
                item = Item(tiles, opinion.row)
                explained = card.task.labels[card.task.keys.index(opinion.heat.key)]
        else:
            self._about.setText(opinion or "Asking the model…")
        self._caution.setVisible(bool(self._caution.text()))
        self._slider.setVisible(item is not None)
        for line in self.rows:
            line.show_opinion(item, explained)


def _about(opinion: RegionOpinion) -> str:
    tiles, count = opinion.tiles, len(opinion.tiles.ids)
    if opinion.heat is None:
        return f"{wording.counted(count, 'tile')} of tissue."
    verdict = ""
    if not (tiles.card.task.multi_label or tiles.calls[opinion.row].any()):
        verdict = " It is indeterminate."
    if count == 1:
        return f"The probabilities are those of the one tile here (dashed).{verdict}"
    return f"The probabilities are those of the strongest of {count} tiles (dashed).{verdict}"

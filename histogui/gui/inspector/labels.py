"""One row for each label of the task: its probability, with the threshold marked."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from histogui.catalog.card import ModelCard
from histogui.domain.task import Label
from histogui.gui.inspector.inspection import Inspection
from histogui.gui.meter import Meter
from histogui.gui.state.item import Item
from histogui.gui.state.observable import follow
from histogui.gui.state.session import Session
from histogui.gui.widgets import Elided, column, label, refill, row, styled, tooltip
from histogui.results import wording

type LabelControl = Callable[[Label], QWidget]
"""Makes a widget for the end of a label's row. Rows are destroyed when the model changes."""


class LabelRow(QPushButton):
    def __init__(self, shown: Label, card: ModelCard, controls: list[LabelControl]) -> None:
        super().__init__()
        self.label, self._validated = shown, shown.key not in card.not_validated
        self._threshold = card.threshold(shown.key)
        self._title, self._meter, self.number = Elided(shown.title), Meter(), label()
        self._note = label(wording.NOT_VALIDATED, "small")
        self._note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.number.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.number.setFixedWidth(34)
        self._middle = self._meter if self._validated else self._note
        self._meter.setFixedWidth(96 - 28 * bool(controls))
        self._note.setMinimumWidth(max(self._meter.width(), self._note.sizeHint().width()))
        ends = (control(shown) for control in controls)
        layout = row(self._title, self._middle, self.number, *ends, gap=4, margin=(4, 0))
        layout.setStretch(0, 1)
        styled(self, "line").setLayout(layout)
        self.setAccessibleName(shown.title)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCheckable(True)

    def show_opinion(self, item: Item | None, explained: Label | None) -> None:
        """With no item, only the label's title is shown."""
        called = item is not None and self.label in item.calls
        self.setChecked(self.label == explained)
        self._middle.setVisible(item is not None)
        styled(self._title, "value" if called else "body")
        styled(self.number, "called" if called else "body" if self._validated else "small")
        self.number.setText("")
        tip = self.label.title
        if item:
            probability = item.probabilities[self.label.key]
            self.number.setText(wording.percent(probability))
            self._meter.show_share(probability, "call" if called else "faint", self._threshold)
            tip += (
                f": called from {self._threshold:.0%}. Click for its heatmap."
                if self._validated
                else ": too near chance on unseen slides, so it makes no call and is not ranked."
            )
        self.setToolTip(tooltip(tip))


class LabelRows(QFrame):
    def __init__(self, session: Session, inspection: Inspection) -> None:
        super().__init__()
        self._session, self._inspection = session, inspection
        self._controls: list[LabelControl] = []
        self.rows: list[LabelRow] = []
        self._column = column(gap=0)
        self.setLayout(self._column)
        session.card.on_change(self._build)
        follow(self._show, inspection.item, inspection.opinion_shown, inspection.label)

    def add_control(self, control: LabelControl) -> None:
        self._controls.append(control)
        self._build()

    def _build(self) -> None:
        card = self._session.card.value
        self.rows = [LabelRow(x, card, self._controls) for x in card.outputs] if card else []
        refill(self._column, *self.rows)
        for line in self.rows:
            line.clicked.connect(partial(self._explain, line.label))
        self._show()

    def _explain(self, chosen: Label, _checked: bool = False) -> None:
        card = self._session.card.value
        if self._inspection.opinion_shown.value and card and chosen in card.task.labels:
            self._session.feature.set(chosen.key)
        self._show()

    def _show(self) -> None:
        inspection = self._inspection
        item = inspection.item.value if inspection.opinion_shown.value else None
        for line in self.rows:
            line.show_opinion(item, inspection.label.value)

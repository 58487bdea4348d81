"""The inspector, top to bottom."""

from PySide6.QtWidgets import QFrame, QWidget

from histogui.domain.task import Task
from histogui.gui.inspector.inspection import Inspection
from histogui.gui.inspector.labels import LabelRows
from histogui.gui.inspector.views import Views
from histogui.gui.state.item import Item
from histogui.gui.state.observable import Value, follow
from histogui.gui.widgets import column, frame, hint, label, row, scrolling, styled, tooltip
from histogui.gui.workbench import Workbench
from histogui.results import wording
from histogui.results.ranking import MEASUREMENTS

_SHORT_TITLES = {
    "area_um2": "Area µm²",
    "major_um": "Long µm",
    "minor_um": "Short µm",
    "circularity": "Circularity",
    "nearest_um": "Nearest µm",
}


class Inspector(QFrame):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._session = session = bench.session
        self.inspection = inspection = Inspection(session, bench.background)
        self.views, self.labels = Views(bench, inspection), LabelRows(session, inspection)
        self._title, self._place = label(role="heading"), label(role="small")
        self._caution, self._version = (
            label(role="caution", wrap=True),
            label(role="small", wrap=True),
        )
        self._numbers = {name: label(role="value") for name in MEASUREMENTS}
        self._measurements = frame(row(*map(self._measurement, MEASUREMENTS), gap=4))
        self._added = column()
        self._measurements.setContentsMargins(6, 4, 0, 4)
        details = column(
            row(self._title, None, self._place),
            self.views,
            self.labels,
            self._added,
            self._caution,
            self._measurements,
            self._version,
            None,
            margin=12,
        )
        self._details, self._empty = scrolling(frame(details)), hint()
        self._whole = column(self._details, self._empty, gap=0)
        self._whole.setStretch(0, 1)
        self._whole.setStretch(1, 1)
        self.taken_over = Value(False)
        """Whether a footer has something to show, though no item is selected."""
        self.listed_above = Value[Task | None](None)
        """The task whose labels a header shows meanwhile."""
        styled(self, "panel").setLayout(self._whole)
        self.setMinimumWidth(320)
        sources = inspection.item, inspection.revealed, session.model_shown, self.taken_over
        follow(self._describe, *sources, session.selection, session.results)
        inspection.measurements.watch(self._show_measurements)

    def add_section(self, section: QWidget) -> None:
        """Add a widget under the labels."""
        self._added.addWidget(section)

    def add_header(self, header: QWidget) -> None:
        """Add a widget at the top, for when the subject is not an item."""
        self._whole.insertWidget(0, header, 1)

    def add_footer(self, footer: QWidget) -> None:
        """Add a widget at the bottom, which never scrolls out of view."""
        self._whole.addWidget(footer)

    def _measurement(self, name: str) -> QWidget:
        part = frame(column(self._numbers[name], label(_SHORT_TITLES[name], "small"), gap=0))
        part.setToolTip(MEASUREMENTS[name])
        return part

    def _show_measurements(self, values: dict[str, float]) -> None:
        for name, number in self._numbers.items():
            number.setText(wording.measured(values[name]) if values else "")

    def _describe(self) -> None:
        item, card = self.inspection.item.value, self._session.card.value
        self._details.setVisible(item is not None)
        self._empty.setVisible(item is None and not self.taken_over.value)
        if item is None:
            results = self._session.results.value
            unit = card.task.unit if card else ""
            self._empty.setText(
                f"Click a {unit} in the gallery or on the slide, or press Enter for the first."
                if results and len(results.ids)
                else "After analysis, what you select is shown here, with the model’s reasons."
            )
            return
        card, others = item.results.card, len(self._session.selection.value) - 1
        x, y = item.centre
        self._title.setText(card.task.unit.upper() + f"  AND {others:,} MORE" * bool(others))
        self._place.setText(f"x {x:,.0f}   y {y:,.0f}")
        self._measurements.setVisible(card.task.unit == "nucleus")
        self._caution.setText(self._caveat(item))
        self._caution.setVisible(bool(self._caution.text()))
        styled(self._caution, "small" if card.checked_locally else "caution")
        self._version.setText(f"Model {card.version}")
        self._version.setToolTip(tooltip("\n".join(card.limits)) if card.limits else "")

    def _caveat(self, item: Item) -> str:
        card = item.results.card
        shown = self._session.model_shown.value or self.inspection.revealed.value == item.id
        return wording.caveat(item.results, item.row) if card.task.labels and shown else ""

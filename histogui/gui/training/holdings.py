"""The work that there is to train with: per label, per reader and per case."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFrame

from histogui.gui.table import Table
from histogui.gui.widgets import column, label, row, styled
from histogui.results.wording import counted, examples, nuclei

if TYPE_CHECKING:
    from histogui.training.inventory import Inventory


class Holdings(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._total = label(role="muted")
        self.labels, self.readers, self.cases = (Table(most_rows=10) for _ in range(3))
        tables = row(gap=28)
        for table, stretch in ((self.labels, 4), (self.readers, 3), (self.cases, 4)):
            tables.addLayout(column(table, None), stretch)
        self._tables = tables
        top = row(label("YOUR WORK SO FAR", "heading"), self._total, None, gap=12)
        styled(self, "card").setLayout(column(top, tables, margin=16))

    def fill(self, found: Inventory) -> None:
        voted = found.task.kind != "outlines"
        total = f"{examples(found.items, found.task)} in {counted(len(found.cases), 'case')}"
        self._total.setText(total if voted else f"{total}, with {nuclei(found.outlines)}")
        for place, table in enumerate((self.labels, self.readers)):
            table.setVisible(voted)
            self._tables.setStretch(place, (4 - place) * voted)
        self.labels.fill(
            ["Label", "Present", "Answered", "Present in checks"],
            [[n.label.title, n.present, n.answered, n.checked] for n in found.labels],
        )
        self.readers.fill(
            ["Reader", "Votes", "Check votes"],
            [[reader.name, reader.items, reader.checked] for reader in found.readers],
        )
        self.cases.fill(
            ["Case", *(["Voted on", "Checked"] if voted else ["Regions"]), "Used for"],
            [
                [c.name, c.items, *[c.checked] * voted, "testing" if c.test else "training"]
                for c in found.cases
            ],
        )

"""How well a model does: beside the one in use where they were compared, else on its own."""

from PySide6.QtWidgets import QFrame

from histogui.catalog.card import Figures
from histogui.catalog.comparison import Comparison, last_comparison
from histogui.catalog.model import Model
from histogui.gui.activity import Activities
from histogui.gui.background import TRAINING
from histogui.gui.library.library import Library
from histogui.gui.models import facts
from histogui.gui.plot import Plot
from histogui.gui.state.observable import Value
from histogui.gui.table import Table
from histogui.gui.widgets import button, column, label, row, styled
from histogui.gui.workbench import Workbench
from histogui.jobs.job import Job
from histogui.results import held_out

THIS, IN_USE = "this one", "in use"
_FEW_CASES = 5
_PLOT_PX, _PER_CLASS_PX = 200, 44
_KEY = (
    "AUC: how well it tells present from absent, from 0.5 (chance) to 1, with its 95% interval "
    "over cases. Error: how far its probabilities are from what readers found (ECE); in brackets, "
    "what a perfect model would show on so few examples. Click a label for its diagrams."
)


class Evidence(QFrame):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._model: Model | None = None
        self._rival: Model | None = None
        self._comparing = Value(False)
        self.figures: dict[str, Figures] = {}
        self._heading, self._basis = label(role="heading"), label(wrap=True)
        self._caution, self._key = label(role="caution", wrap=True), label(_KEY, "small", wrap=True)
        self.compare = button("Compare on our test cases", self._measure)
        self.table, self.plot = Table(most_rows=12, selectable=True), Plot(bench, _PLOT_PX)
        top = row(self._heading, None, self.compare)
        parts = self._basis, self._caution, self.table, self.plot, self._key
        styled(self, "card").setLayout(column(top, *parts, margin=16))
        self.table.itemSelectionChanged.connect(self._draw)
        self._comparing.watch(self.compare.setDisabled)

    def show_model(self, model: Model, in_use: Model | None) -> None:
        self._model, self._rival = model, None if in_use == model else in_use
        self._fill(None)
        self._load()

    def _load(self) -> None:
        self._bench.background.drop(self)
        if self._model and self._rival:
            versions = self._model.card.version, self._rival.card.version
            self._bench.background.read(lambda: last_comparison(*versions), self._fill, topic=self)

    def _measure(self) -> None:
        if project := self._bench.part(Library).folder.value:
            self._comparing.set(True)
            arguments = {"project": project, "one": self._model, "other": self._rival}
            self._bench.part(Activities).run(
                Job("Comparing the models", "histogui.training.lab:compare", arguments),
                lambda _: self._load(),
                lane=TRAINING,
                ended=lambda: self._comparing.set(False),
            )

    def _fill(self, comparison: Comparison | None) -> None:
        assert self._model is not None
        card, rival = self._model.card, self._rival
        caution = f"It has not been compared with {rival.card.version}." if rival else ""
        if comparison and rival:
            own = comparison.figures[card.version]
            self.figures = {THIS: own, IN_USE: comparison.figures[rival.card.version]}
            self._heading.setText("AGAINST THE MODEL IN USE")
            verdict = facts.verdict(card, *self.figures.values()) if card.outputs else ""
            material = held_out.material(own, card.task)
            self._basis.setText(
                f"This one and {rival.card.version}, on the same {material} "
                f"in “{comparison.source}”; measured {facts.when(comparison.at)}. {verdict}"
            )
            few = own.material.groups < _FEW_CASES
            caution = "With so few cases, a difference may well be chance." if few else ""
        else:
            self.figures = {THIS: card.figures} if card.figures else {}
            self._heading.setText("HOW WELL IT DOES")
            self._basis.setText(
                f"On {held_out.material(card.figures, card.task)}. {card.figures.method}."
                if card.figures
                else "Not measured: there was too little from cases that it had not seen."
            )
        self._caution.setText(caution)
        self._caution.setVisible(bool(caution))
        self.compare.setVisible(rival is not None)
        self.table.setVisible(bool(self.figures))
        for part in (self._key, self.plot):
            part.setVisible(bool(self.figures and card.outputs))
        self.plot.clear()
        classes = 2 if card.task.multi_label else len(card.outputs)
        self.plot.setFixedHeight(max(_PLOT_PX, _PER_CLASS_PX * classes))
        if self.figures:
            header, *rows = held_out.scores(card, self.figures)
            self.table.fill(header, rows)
            measured = (
                n for n, o in enumerate(card.outputs) if o.key in self.figures[THIS].per_label
            )
            self.table.select(next(measured, 0))

    def _draw(self) -> None:
        labels, chosen = self._model.card.outputs if self._model else (), self.table.selected
        if chosen is not None and chosen < len(labels):
            plot = "histogui.exchange.plots:plot_label"
            self.plot.draw(plot, labels=labels, key=labels[chosen].key, models=self.figures)

"""The run that is under way, was stopped or has just ended."""

import time

from PySide6.QtWidgets import QFrame, QProgressBar

from histogui.domain.progress import Progress
from histogui.gui.models.shelf import MODELS, ModelShelf
from histogui.gui.plot import Plot
from histogui.gui.state.observable import Value, follow
from histogui.gui.training.runs import Runs
from histogui.gui.widgets import button, column, label, row, styled
from histogui.gui.workbench import Workbench
from histogui.jobs.pace import Pace
from histogui.results import wording
from histogui.training.progress import TrainingProgress

_Curves = dict[str, list[dict[str, float]]]


class RunCard(QFrame):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench, self._pace = bench, Pace()
        self._runs = runs = bench.part(Runs)
        self._curves = Value[_Curves]({})
        self._title, self._note = label(role="title"), label(role="muted", wrap=True)
        self._left, self._bar = label(role="muted"), QProgressBar(textVisible=False)
        self._cancel = button("Cancel", runs.cancel)
        self._discard = button("Discard", runs.discard)
        self._resume = button("Resume", runs.resume, "primary")
        self._review = button("Compare and approve", self._open_model, "primary")
        self.plot = Plot(bench, 170)
        buttons = self._left, self._cancel, self._discard, self._resume, self._review
        top = row(column(self._title, self._note, gap=2), *buttons)
        top.setStretch(0, 1)
        styled(self, "card").setLayout(column(top, self._bar, self.plot, margin=16))
        follow(self._show, runs.order, runs.made)
        runs.progress.watch(self._advance)
        self._curves.watch(self._draw)

    def _open_model(self) -> None:
        if model := self._runs.made.value:
            self._bench.part(ModelShelf).present(model)
            self._bench.window.page.set(MODELS)

    def _show(self) -> None:
        order, made = self._runs.order.value, self._runs.made.value
        running, stopped = bool(order and not order.stopped), bool(order and order.stopped)
        for part in (self._bar, self._left, self._cancel):
            part.setVisible(running)
        self._discard.setVisible(stopped)
        self._resume.setVisible(stopped)
        self._review.setVisible(made is not None)
        if order:
            doing = "Stopped" if stopped else "Training" if order.recipe else "Checking"
            self._title.setText(f"{doing}: {order.task.title}")
            self._note.setText(
                "It can go on from where it was, with the examples that it began with."
                if stopped
                else "You can go on reviewing. If you close HistoGUI, it resumes at the next start."
            )
        elif made:
            self._title.setText(f"{made.card.version} is ready")
            self._note.setText(wording.calibration(made.card) if made.card.outputs else "")
        self.setHidden(not (order or made))

    def _advance(self, progress: Progress | None) -> None:
        self._bar.setRange(0, progress.total if progress else 0)
        if progress is None:
            self._pace = Pace()
            self._left.setText("Starting…")
            self._curves.set({})
            return
        self._bar.setValue(progress.done)
        left_s = self._pace.seconds_left(progress, time.monotonic())
        timing = "…" if left_s is None else f": {wording.time_left(left_s)}"
        self._left.setText(progress.stage + timing)
        if isinstance(progress, TrainingProgress):
            fits = progress.curves.items()
            self._curves.set({name: [e.known() for e in epochs] for name, epochs in fits if epochs})

    def _draw(self, curves: _Curves) -> None:
        self.plot.setVisible(bool(curves))
        if curves:
            self.plot.draw("histogui.exchange.plots:plot_curves", curves=curves)
        else:
            self.plot.clear()

"""The one training at a time. If the window closes on it, it resumes at the next start."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from histogui.catalog.model import Model
from histogui.domain.progress import Progress
from histogui.domain.task import Task
from histogui.gui.activity import Activities
from histogui.gui.background import TRAINING, Cancel
from histogui.gui.library.library import Library
from histogui.gui.models.shelf import ModelShelf
from histogui.gui.state.observable import Value
from histogui.gui.workbench import Workbench
from histogui.jobs.job import Job
from histogui.project.store import Project
from histogui.training import order as orders
from histogui.training.order import Order
from histogui.training.recipe import Recipe


class Runs:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._write = bench, bench.background.write
        self._cancel: Cancel | None = None
        self.order = Value[Order | None](None)
        """The run that is under way or was stopped."""
        self.busy = Value(False)
        self.progress = Value[Progress | None](None)
        self.made = Value[Model | None](None)
        """By the last run, until it is approved."""
        bench.session.models.watch(self._forget_approved)
        self._begin(self._write, orders.standing)

    def from_project(self, task: Task, recipe: Recipe | None) -> None:
        """Train on the work so far; with no recipe, only check the model in use on it."""

        def place(project: Project) -> Order:
            folder, as_of = project.folder.absolute(), project.database.latest
            return orders.place(Order(task=task, recipe=recipe, source=folder, as_of=as_of))

        self._begin(self._bench.part(Library).use, place)

    def from_table(self, task: Task, recipe: Recipe, path: Path) -> None:
        order = Order(task=task, recipe=recipe, source=path.absolute())
        self._begin(self._write, partial(orders.place, order))

    def resume(self) -> None:
        if order := self.order.value:
            again = order.model_copy(update={"stopped": False})
            self._begin(self._write, partial(orders.save, again))

    def cancel(self) -> None:
        if self._cancel:
            self._cancel()

    def discard(self) -> None:
        self._begin(self._write, orders.discard)

    def _begin(self, queue: Callable[..., None], prepare: Callable[..., Order | None]) -> None:
        """Busy at once, so that a second click does nothing."""
        if not self.busy.value:
            self.busy.set(True)
            queue(prepare, self._run, ended=lambda: self.busy.set(self._cancel is not None))

    def _run(self, order: Order | None) -> None:
        self.made.set(None)
        self.progress.set(None)
        self.order.set(order)
        if order and not order.stopped:
            title = "Training" if order.recipe else "Checking the model"
            self._cancel = self._bench.part(Activities).run(
                Job(title, "histogui.training.lab:carry_out", {"order": order}),
                self._finished,
                lane=TRAINING,
                progress=self.progress.set,
                ended=self._ended,
            )

    def _finished(self, model: Model) -> None:
        self.order.set(None)
        self.made.set(model)
        self._bench.part(ModelShelf).refresh()
        self._bench.window.messages.tell(
            f"{model.card.version} is ready on the Models page. The model in use has not changed."
        )

    def _forget_approved(self, in_use: tuple[Model, ...]) -> None:
        if self.made.value in in_use:
            self.made.set(None)

    def _ended(self) -> None:
        if order := self.order.value:
            stopped = order.model_copy(update={"stopped": True})
            self.order.set(stopped)
            self._write(partial(orders.save, stopped))
        self._cancel = None
        self.busy.set(False)

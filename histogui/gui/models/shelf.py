"""The models on this workstation, and the task that the Training and Models pages are about."""

from dataclasses import dataclass, field

from histogui.catalog import library
from histogui.catalog.library import Approval
from histogui.catalog.model import Model
from histogui.domain.task import BUILT_IN, THYROID, Task
from histogui.gui.library.library import Library
from histogui.gui.state.observable import Value, derived, follow
from histogui.gui.widgets import Choice
from histogui.gui.workbench import Workbench
from histogui.project import voting

TRAINING, MODELS = "Training", "Models"
IN_USE, AWAITING = "In use", "Awaiting approval"


@dataclass(frozen=True)
class Stock:
    models: dict[str, Model] = field(default_factory=dict)
    """By version, the oldest first."""
    successions: dict[str, list[str]] = field(default_factory=dict)
    approvals: tuple[Approval, ...] = ()

    def of(self, task: str) -> list[Model]:
        return [model for model in self.models.values() if model.card.task.name == task]

    def in_use(self, task: str, steps_back: int = 0) -> Model | None:
        versions = self.successions.get(task, [])[::-1]
        return self.models.get(versions[steps_back]) if steps_back < len(versions) else None

    def ancestors(self, model: Model) -> list[str]:
        """Its parent's version first; the last may not be on this workstation."""
        found: list[str] = []
        parent = model.card.parent
        while parent and parent not in found:
            found.append(parent)
            parent = self.models[parent].card.parent if parent in self.models else None
        return found

    def standing(self, model: Model) -> str:
        card = model.card
        if self.in_use(card.task.name) is model:
            return IN_USE
        approved = any(approval.version == card.version for approval in self.approvals)
        led_here = card.version in self.successions[card.task.name]
        return "Used before" if approved or led_here else AWAITING


class ModelShelf:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._project_tasks = Value[dict[str, Task]]({})
        self.stock = Value(Stock())
        self.tasks = derived(self._tasks, self.stock, self._project_tasks)
        self.task_name = Value(bench.settings.remembered("task", THYROID.name).value)
        self.task = derived(
            lambda: self.tasks.value.get(self.task_name.value, THYROID), self.tasks, self.task_name
        )
        self.in_use = derived(
            lambda: self.stock.value.in_use(self.task.value.name), self.stock, self.task
        )
        self.selected = Value[str | None](None)
        """The version that the Models page shows."""
        self.task_name.on_change(lambda: self.selected.set(None))
        bench.session.model.on_change(self._follow_review)
        follow(self._refresh_if_shown, bench.window.page, bench.part(Library).folder)

    def refresh(self) -> None:
        self._bench.background.write(_take_stock, self.stock.set)

    def present(self, model: Model) -> None:
        """Have the Models page show this one."""
        self.refresh()
        self.task_name.set(model.card.task.name)
        self.selected.set(model.card.version)

    def task_choice(self) -> Choice[str]:
        choice = Choice("The task", self.task_name, letters=32)
        self.tasks.watch(lambda tasks: choice.offer([(t.title, t.name) for t in tasks.values()]))
        return choice

    def _follow_review(self) -> None:
        model = self._bench.session.model.value
        if model and self._bench.window.page.value not in (TRAINING, MODELS):
            self.task_name.set(model.card.task.name)

    def _refresh_if_shown(self) -> None:
        project = self._bench.part(Library)
        if self._bench.window.page.value in (TRAINING, MODELS):
            self.refresh()
            if project.folder.value:
                project.use(voting.tasks, self._project_tasks.set)

    def _tasks(self) -> dict[str, Task]:
        """Each as its model in use has it, whose scale may be the lab's own."""
        stock = self.stock.value
        in_use = filter(None, map(stock.in_use, stock.successions))
        others = {model.card.task.name: model.card.task for model in stock.models.values()}
        known = BUILT_IN | others | self._project_tasks.value
        return known | {model.card.task.name: model.card.task for model in in_use}


def _take_stock() -> Stock:
    models = {model.card.version: model for model in library.all_models()}
    tasks = {model.card.task.name for model in models.values()}
    return Stock(models, {task: library.succession(task) for task in tasks}, library.approvals())

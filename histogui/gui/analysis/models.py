"""The choice of model, and the device that it runs on."""

from functools import partial

from histogui.analysis.listed import segmenter
from histogui.catalog.library import all_models, model_in_use
from histogui.catalog.model import Model
from histogui.domain.errors import HistoGUIError
from histogui.domain.task import BUILT_IN, Task
from histogui.gui.review import ReviewPage
from histogui.gui.state.observable import Event, Value, derived
from histogui.gui.widgets import Choice, label
from histogui.gui.workbench import Workbench
from histogui.jobs.job import Job, preload
from histogui.results.neighbours import LATE_IMPORTS

_LOADING = "Loading the model…"
_WARM = {"modules": ["histogui.analysis.run", "histogui.analysis.regions"]}


class ModelChoice(Choice[Model | Task | None]):
    """The models in use, and after them the built-in tasks that have none yet."""

    def __init__(self, bench: Workbench) -> None:
        self._picked, self._session = Value[Model | Task | None](None), bench.session
        super().__init__("The model to analyse with", self._picked, letters=24)
        self.setMinimumWidth(140)  # it is what gives way on a narrow screen
        self.wanted = Event[Task]()
        """A task was chosen that has no model."""
        self._session.models.watch(self._list)
        self._session.model.watch(self._picked.set)
        self._picked.on_change(self._pick)

    def _list(self, models: tuple[Model, ...]) -> None:
        served = {model.card.task.name for model in models}
        lacking = [task for task in BUILT_IN.values() if task.name not in served]
        self.offer(
            [
                *((model.card.task.title, model) for model in models),
                *((f"{task.title} (no model yet)…", task) for task in lacking),
            ]
        )

    def _pick(self) -> None:
        picked = self._picked.value
        if isinstance(picked, Task):
            self._picked.set(self._session.model.value)
            self.wanted.emit(picked)
        else:
            self._session.model.set(picked)


def add_model_choice(bench: Workbench) -> None:
    session, last_task = bench.session, bench.settings.remembered("task", "thyroid")
    bench.part(ReviewPage).toolbar.add_control("Analyse", bench.part(ModelChoice))
    device, hurried = label(), bench.hurried
    bench.window.statusBar().addPermanentWidget(device)

    def keep_to_task(models: tuple[Model, ...]) -> None:
        if session.model.value not in models:
            session.model.set(session.model_of(last_task.value) or next(iter(models), None))

    def warm_up(model: Model | None) -> None:
        if model:
            device.setText(_LOADING)
            last_task.set(model.card.task.name)
            models = [needed for needed in (segmenter(session.models.value), model) if needed]
            job = Job("Loading the model", "histogui.analysis.loaded:warm_up", {"models": models})
            bench.background.run(job, show_device, topic=device, ended=stop_waiting)
            bench.background.run(Job("Loading the model", "histogui.jobs.job:preload", _WARM))

    def stop_waiting() -> None:
        if device.text() == _LOADING:  # it failed, and has said why
            device.clear()

    def show_device(description: str) -> None:
        device.setText(f"Runs on {description}")
        bench.background.read(partial(preload, LATE_IMPORTS))  # else the first field would wait

    session.models.watch(keep_to_task)
    wanted = derived(lambda: None if hurried.value else session.model.value, session.model, hurried)
    wanted.watch(warm_up)
    load_models(bench)


def load_models(bench: Workbench) -> None:
    """Offer the model that is in use for each task."""

    def in_use() -> tuple[Model, ...]:
        models = []
        for task in dict.fromkeys(model.card.task.name for model in all_models()):
            try:
                models.append(model_in_use(task))
            except HistoGUIError as error:  # one task's missing model must not stop the others
                bench.background.post(partial(bench.fail, error))
        return tuple(filter(None, models))

    # In the ordered thread, so that at the start the models are there before any slide is.
    bench.background.write(in_use, bench.session.models.set)

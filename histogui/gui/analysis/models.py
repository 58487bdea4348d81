"""The choice of model, and the device that it runs on."""

from histogui.catalog.library import all_models, model_in_use
from histogui.catalog.model import Model
from histogui.gui.review import ReviewPage
from histogui.gui.state.session import Session
from histogui.gui.widgets import Choice, label
from histogui.gui.workbench import Workbench
from histogui.jobs.job import Job

_LOADING = "Loading the model…"
_WARM = {"modules": ["histogui.analysis.run", "histogui.analysis.explain"]}


def segmenter(session: Session) -> Model | None:
    """The first of the models that outlines nuclei."""
    return next((m for m in session.models.value if m.card.task.kind == "outlines"), None)


def add_model_choice(bench: Workbench) -> None:
    session, last_task = bench.session, bench.settings.remembered("task", "thyroid")
    choice = Choice("The model to analyse with", session.model, letters=24)
    bench.part(ReviewPage).toolbar.add_control("Analyse", choice)
    device = label()
    bench.window.statusBar().addPermanentWidget(device)

    def offer(models: tuple[Model, ...]) -> None:
        choice.offer([(model.card.task.title, model) for model in models])
        if session.model.value not in models:
            same_task = (model for model in models if model.card.task.name == last_task.value)
            session.model.set(next(same_task, next(iter(models), None)))

    def warm_up(model: Model | None) -> None:
        if model:
            device.setText(_LOADING)
            last_task.set(model.card.task.name)
            models = [needed for needed in (segmenter(session), model) if needed]
            job = Job("Loading the model", "histogui.analysis.loaded:warm_up", {"models": models})
            bench.background.run(job, show_device, topic=device, ended=stop_waiting)
            bench.background.run(Job("Loading the model", "histogui.jobs.job:preload", _WARM))

    def stop_waiting() -> None:
        if device.text() == _LOADING:  # it failed, and has said why
            device.clear()

    def show_device(description: str) -> None:
        device.setText(f"Runs on {description}")

    session.models.watch(offer)
    session.model.watch(warm_up)
    load_models(bench)


def load_models(bench: Workbench) -> None:
    """Offer the model that is in use for each task."""

    def in_use() -> tuple[Model, ...]:
        tasks = dict.fromkeys(model.card.task.name for model in all_models())
        return tuple(filter(None, map(model_in_use, tasks)))

    # In the ordered thread, so that at the start the models are there before any slide is.
    bench.background.write(in_use, bench.session.models.set)

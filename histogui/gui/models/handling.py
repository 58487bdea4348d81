"""What a reader does with a model: approve it, go back to it, export it or import it."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from histogui.catalog.archive import SUFFIX
from histogui.catalog.model import Model
from histogui.domain.errors import HistoGUIError
from histogui.gui.activity import Activities
from histogui.gui.analysis.models import load_models
from histogui.gui.library.library import Library
from histogui.gui.models.facts import drawbacks
from histogui.gui.models.shelf import ModelShelf
from histogui.gui.paths import choose_file, choose_new_file
from histogui.gui.question import Question, form, text_field
from histogui.gui.widgets import label
from histogui.gui.workbench import Workbench
from histogui.jobs.job import Job
from histogui.training.approval import put_in_use


def ask_approval(bench: Workbench, model: Model, verb: str) -> None:
    """`verb` is "Approve" or "Roll back to"."""
    card, shelf, library = model.card, bench.part(ModelShelf), bench.part(Library)

    def done(_: None) -> None:
        shelf.present(model)
        load_models(bench)
        bench.window.messages.tell(
            f"{card.version} is now in use. Analyse a slide again to see what it finds."
        )

    def answer() -> None:
        if not name.text().strip():
            raise HistoGUIError("A model is approved by a named reader; type your name.")
        library.use(partial(put_in_use, model=model, reader=name.text()), done)

    reader = library.reader.value
    name, in_use = (
        text_field(reader.name if reader else ""),
        shelf.stock.value.in_use(card.task.name),
    )
    name.selectAll()
    replacing = f" in place of {in_use.card.version}" if in_use else ""
    effect = (
        f"New analyses on this workstation will use it{replacing}. Votes and earlier results "
        "are kept. Your name and the time go into the project's audit trail."
    )
    cautions = drawbacks(card, in_use.card if in_use else None)
    parts = label(effect, wrap=True), *(label(each, "caution", wrap=True) for each in cautions)
    title, confirm = f"{verb} {card.version}?", verb.removesuffix(" to")
    signature = form({"Your name": name})
    Question(bench.window, title, *parts, signature, confirm=confirm, answer=answer).open()


def ask_export(bench: Workbench, model: Model) -> None:
    if path := choose_new_file(bench.window, "Export the model", f"{model.card.name}{SUFFIX}"):
        arguments = {"model": model, "path": path}
        job = Job("Exporting the model", "histogui.catalog.archive:export_model", arguments)
        news = f"Exported {model.card.version} to {path}."
        bench.part(Activities).run(job, lambda _: bench.window.messages.tell(news), lane="export")


def ask_import(bench: Workbench) -> None:
    def imported(model: Model) -> None:
        bench.part(ModelShelf).present(model)
        bench.window.messages.tell(
            f"{model.card.version} is on this workstation. The model in use has not changed."
        )

    def answer() -> None:
        arguments = {"path": path, "own_lab": own_lab.isChecked()}
        job = Job("Importing the model", "histogui.networks.importing:import_model", arguments)
        bench.part(Activities).run(job, imported, lane="export")

    if path := choose_file(bench.window, "Import a model", f"HistoGUI models (*{SUFFIX})"):
        own_lab = QCheckBox("It was made in our lab, from our own material")
        why = label("Otherwise it reads “not checked on your material”.", "small")
        title = f"Import {path.name}"
        Question(bench.window, title, own_lab, why, confirm="Import", answer=answer).open()

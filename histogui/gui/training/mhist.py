"""Asking where a lab's download of MHIST is, and at what scale to take it."""

from dataclasses import replace
from pathlib import Path

from histogui.domain.errors import HistoGUIError
from histogui.domain.task import Task
from histogui.gui.paths import choose_file, choose_folder
from histogui.gui.question import Question, form, text_field, typed_number
from histogui.gui.training.runs import Runs
from histogui.gui.widgets import button, frame, label, row
from histogui.gui.workbench import Workbench
from histogui.training.recipe import Recipe

_MPP_RANGE = (0.25, 10)
_ABOUT = (
    "MHIST has 3,152 tiles, each judged HP or SSA by seven pathologists. Its authors give it out "
    "on registration. Point at your download: the folder with annotations.csv, or its zip file."
)
_SCALE = (
    "MHIST does not record its scale, and sources give 1.25 or 2 µm/px. "
    "Your slides will be read at the scale that you give here."
)


def ask_mhist(bench: Workbench, task: Task, recipe: Recipe) -> None:
    place, scale = text_field(), text_field(f"{task.mpp:g}")

    def pick_folder() -> None:
        if folder := choose_folder(question, "The folder of MHIST"):
            place.setText(str(folder))

    def pick_zip() -> None:
        if archive := choose_file(question, "The zip file of MHIST", "Zip files (*.zip)"):
            place.setText(str(archive))

    def answer() -> None:
        path, mpp = place.text().strip().strip('"'), typed_number(scale)
        if not path:
            raise HistoGUIError("Choose the download's folder or its zip file.")
        if not _MPP_RANGE[0] <= mpp <= _MPP_RANGE[1]:
            raise HistoGUIError(
                "Give the scale in µm per pixel, from {} to {}.".format(*_MPP_RANGE)
            )
        bench.part(Runs).from_table(replace(task, mpp=mpp), recipe, Path(path))

    chooser = frame(row(place, button("Folder…", pick_folder), button("Zip…", pick_zip)))
    question = Question(
        bench.window,
        "Train from MHIST",
        label(_ABOUT, wrap=True),
        form({"Download": chooser, "Scale, µm/px": scale}),
        label(_SCALE, "small", wrap=True),
        confirm="Train",
        answer=answer,
        width=560,
    )
    question.open()

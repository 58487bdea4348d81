"""Erasing a case for good, and with it all that this workstation has kept of its slides."""

import shutil
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from histogui import storage
from histogui.domain.lab import Case
from histogui.files import patiently
from histogui.gui.analysis.runs import Analyses
from histogui.gui.home import recent_paths
from histogui.gui.library.library import Library
from histogui.gui.question import Question
from histogui.gui.queue.keeping import SlideQueue
from histogui.gui.widgets import label
from histogui.gui.workbench import Workbench
from histogui.project import cases, erasing
from histogui.project.store import Project
from histogui.results import wording
from histogui.results.request import results_folder

_WHAT_STAYS = (
    "The slide files themselves, and anything that was exported or restored elsewhere, are not "
    "touched. Other workstations are asked at their next merge."
)


def ask_to_erase_case(bench: Workbench, case: Case) -> None:
    def ask(case_of: dict[str, str]) -> None:
        slides = [slide for slide, owner in case_of.items() if owner == case.id]
        title = f"Erase the case {case.name} for good?"
        _ask(bench, title, slides, lambda project: erasing.erase_case(project, case))

    bench.part(Library).use(cases.case_of_slides, ask)  # the shelf lacks slides taken off the list


def ask_to_erase_slides(bench: Workbench, slides: Collection[str]) -> None:
    title = f"Erase {wording.counted(len(slides), 'slide')} for good?"
    _ask(bench, title, slides, lambda project: erasing.erase(project, (), slides))


def _ask(
    bench: Workbench, title: str, slides: Collection[str], work: Callable[[Project], object]
) -> None:
    what = (
        f"Every reader’s votes and drawings on {wording.counted(len(slides), 'slide')} are erased "
        "from the project and its backups, with the pictures and results that HistoGUI has kept."
    )
    sure = QCheckBox("I understand that this cannot be undone")
    parts = label(what, wrap=True), label(_WHAT_STAYS, "muted", wrap=True), sure
    question = Question(
        bench.window, title, *parts, confirm="Erase", answer=lambda: erase(bench, slides, work)
    )
    question.confirm.setEnabled(False)
    sure.toggled.connect(question.confirm.setEnabled)
    question.open()


def erase(bench: Workbench, slides: Collection[str], work: Callable[[Project], object]) -> None:
    """`work` erases them from the project. It comes last, so that a failure can be tried again."""
    session, recent = bench.session, recent_paths(bench)
    opened = list(recent.value)
    bench.part(SlideQueue).forget(slides)
    bench.part(Analyses).cancel_on(slides)
    if any(map(session.shows, slides)):
        session.show(None)  # which empties every cache of its pictures

    def everywhere(project: Project) -> set[str]:
        known = {path for slide in slides for path in cases.paths_ever(project, slide)}
        storage.connected("results")  # else they would only seem to be gone
        for fingerprint in slides:
            with suppress(FileNotFoundError):
                patiently(partial(shutil.rmtree, results_folder(fingerprint)))
        work(project)
        return {path for path in opened if str(Path(path).resolve()) in known}

    def forget(paths: set[str]) -> None:
        recent.set([path for path in recent.value if path not in paths])
        bench.window.messages.tell("Erased from the project, its backups and this workstation.")

    bench.part(Library).use_at_length("Erasing", lambda project, _: everywhere(project), forget)

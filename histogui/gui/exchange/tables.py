"""Votes and consensus as CSV, and labelled images as a table."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from histogui.domain.drawing import CorrectedRegion
from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import Report
from histogui.domain.task import NUCLEI, Task
from histogui.gui.activity import Activities
from histogui.gui.library.library import Library
from histogui.gui.paths import choose_file, choose_new_file, choose_new_folder
from histogui.gui.question import Question, form
from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import Value
from histogui.gui.widgets import Choice, label
from histogui.gui.workbench import Workbench
from histogui.jobs.job import Job
from histogui.project.ballots import voted_tasks
from histogui.project.store import Project
from histogui.results import wording

_TABLE_HELP = (
    "Each group becomes a case, and the labels become blind votes. Only labels on images that "
    "were drawn at random can be used to check a model."
)


def add_table_exchange(bench: Workbench) -> None:
    def out(
        title: str, tasks: Callable[[Project], list[Task]], then: Callable[..., None]
    ) -> Action:
        return Action(title, partial(_with_task, bench, tasks, partial(then, bench)))

    bench.actions.add(
        "File",
        Action("A table of labelled images…", partial(_ask_import, bench)),
        submenu="Import",
    )
    bench.actions.add(
        "File",
        out("Votes as CSV…", voted_tasks, partial(_export_csv, what="votes")),
        out("Consensus as CSV…", voted_tasks, partial(_export_csv, what="consensus")),
        out("Labelled images as a table…", _labelled_tasks, _export_table),
        submenu="Export",
    )


def _labelled_tasks(project: Project) -> list[Task]:
    return voted_tasks(project) + ([NUCLEI] if project.all(CorrectedRegion) else [])


def _with_task(
    bench: Workbench, find: Callable[[Project], list[Task]], then: Callable[[Task], object]
) -> None:
    """It is asked for only if there is work on several."""

    def choose(tasks: list[Task]) -> None:
        if not tasks:
            bench.fail(HistoGUIError("This project has no votes to export; vote on some first."))
        elif len(tasks) == 1:
            then(tasks[0])
        else:
            chosen = Value(tasks[0])
            choice = Choice("Task", chosen)
            choice.offer([(task.title, task) for task in tasks])
            Question(
                bench.window, "Export the work on which task?", form({"Task": choice}),
                confirm="Export…", answer=lambda: then(chosen.value),
            ).open()  # fmt: skip

    bench.part(Library).use(find, choose)


def _export_csv(bench: Workbench, task: Task, what: str) -> None:
    def write(path: Path, project: Project, _: Report) -> str:
        from histogui.exchange.votes_out import export_consensus, export_votes

        rows = (export_votes if what == "votes" else export_consensus)(project, task, path)
        return f"Wrote the {what} on {task.title} to {path}: {wording.counted(rows, 'row')}."

    if path := choose_new_file(bench.window, f"Export the {what}", f"{task.name} {what}.csv"):
        library, tell = bench.part(Library), bench.window.messages.tell
        library.use_at_length(f"Exporting the {what}", partial(write, path), tell)


def _export_table(bench: Workbench, task: Task) -> None:
    folder = choose_new_folder(bench.window, "Export labelled images", f"{task.name} labels")

    def tell(count: int) -> None:
        images = wording.counted(count, "labelled image")
        bench.window.messages.tell(f"Wrote {images} and labels.csv into {folder}.")

    if folder:
        arguments = {"project": bench.part(Library).folder.value, "task": task, "folder": folder}
        job = Job("The export of the table", "histogui.exchange.table_out:export_table", arguments)
        bench.part(Activities).run(job, tell, lane="export")


def _ask_import(bench: Workbench) -> None:
    path = choose_file(bench.window, "Import labelled images", "Tables (*.csv *.tsv *.txt *.xlsx)")
    if path is None:
        return
    at_random = QCheckBox("These images were drawn at random from their slides")

    def take(check_votes: bool, project: Project, report: Report) -> str:
        from histogui.exchange.table_in import import_table

        return str(import_table(project, path, check_votes=check_votes, report=report))

    def start() -> None:
        work = partial(take, at_random.isChecked())
        bench.part(Library).use_at_length("Reading the table", work, bench.window.messages.tell)

    parts = label(_TABLE_HELP, "muted", wrap=True), at_random
    Question(bench.window, f"Import {path.name}", *parts, confirm="Import", answer=start).open()

"""Work between workstations: as one file, or through a shared folder."""

from functools import partial
from pathlib import Path

from histogui.domain.errors import HistoGUIError
from histogui.gui.exchange.questions import ask_open_questions
from histogui.gui.library.library import Library
from histogui.gui.library.project_state import project_name
from histogui.gui.paths import choose_file, choose_folder, choose_new_file
from histogui.gui.projects.describing import noun
from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import derived
from histogui.gui.workbench import Workbench
from histogui.project.merging import SUFFIX, Merged, export_work, merge_work, synchronise
from histogui.results import wording

_WORTH_NAMING = (
    "Vote", "Adjudication", "Annotation", "Correction", "CorrectedRegion", "ReadingList", "Case",
    "Location", "Reader",
)  # fmt: skip


def add_work_exchange(bench: Workbench) -> None:
    library, window = bench.part(Library), bench.window
    # By project, so that one project's work never goes to the folder of another.
    shared = bench.settings.remembered("shared_folders", dict[str, str]())

    def export() -> None:
        name = project_name(library.folder.value) if library.folder.value else ""
        if path := choose_new_file(window, "Export the project’s work", f"{name}{SUFFIX}"):
            news = f"Wrote all work to {path}. It holds cases’ names and pictures, unencrypted."
            library.use_at_length(
                "Exporting the work",
                lambda project, report: export_work(project, path, report),
                lambda _: window.messages.tell(news),
            )

    def merge() -> None:
        if path := choose_file(window, "Merge work", f"Exported work (*{SUFFIX})"):
            library.use_at_length(
                "Merging", lambda project, report: merge_work(project, path, report), merged
            )

    def choose_shared() -> None:
        if folder := choose_folder(window, "Choose the folder that the workstations share"):
            shared.set(shared.value | {str(library.folder.value): str(folder)})
            share()

    def share() -> None:
        if folder := shared.value.get(str(library.folder.value)):
            library.use_at_length(
                "Synchronising",
                lambda project, report: synchronise(project, Path(folder), report),
                merged,
            )
        else:
            choose_shared()

    def merged(outcome: Merged) -> None:
        if outcome.failures:
            bench.fail(HistoGUIError(" ".join([in_words(outcome), *outcome.failures])))
        else:
            window.messages.tell(in_words(outcome))
        ask_open_questions(bench)

    is_open = derived(lambda: library.folder.value is not None, library.folder)
    settle = partial(ask_open_questions, bench, "No merge has left a question for you.")
    bench.actions.add(
        "Project",
        Action("Export work as a file…", export, (), is_open),
        Action("Merge work from a file…", merge, (), is_open),
        Action("Synchronise with the shared folder", share, (), is_open),
        Action("Choose the shared folder…", choose_shared, (), is_open),
        Action("Questions left by merging…", settle, (), is_open),
    )


def in_words(merged: Merged) -> str:
    taken = merged.taken
    named = [wording.counted(taken[kind], noun(kind)) for kind in _WORTH_NAMING if taken[kind]]
    what = ", ".join(named) or (
        wording.counted(taken.total(), "change") if taken else "nothing new"
    )
    sent = f" Sent {wording.counted(merged.sent, 'change')}." if merged.sent else ""
    return f"Took {what}.{sent}"

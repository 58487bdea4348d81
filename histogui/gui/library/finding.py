"""Asking where a slide has been moved to."""

from dataclasses import replace
from pathlib import Path

from histogui.domain.errors import HistoGUIError
from histogui.gui.library.library import Library
from histogui.gui.library.moved import find_moved
from histogui.gui.library.opener import Opener
from histogui.gui.paths import choose_folder
from histogui.gui.question import Question
from histogui.gui.widgets import label
from histogui.gui.workbench import Workbench
from histogui.project.cases import SlideEntry
from histogui.results import wording

_HELP = (
    "Your work on it is safe. Choose a folder that holds it: it is recognised by its content, "
    "even under another name, and so are any other slides that moved with it."
)


def ask_where(bench: Workbench, entry: SlideEntry) -> None:
    def search() -> None:
        if folder := choose_folder(bench.window, "Look for the slide in"):
            bench.part(Library).use_at_length(
                "Looking for moved slides",
                lambda project, report: find_moved(project, folder, report),
                lambda found: tell(folder, found),
            )

    def tell(folder: Path, found: dict[str, Path]) -> None:
        news = f"Found {wording.counted(len(found), 'moved slide')} in {folder}"
        if path := found.get(entry.fingerprint):
            bench.window.messages.tell(f"{news}.")
            bench.part(Opener).open_listed(replace(entry, paths=(str(path),)))
        else:
            bench.fail(HistoGUIError(f"{news}, but not {entry.name}; try another folder."))

    Question(
        bench.window,
        f"Where is {entry.name}?",
        label(f"It can no longer be opened at {entry.paths[0]}.", wrap=True),
        label(_HELP, "muted", wrap=True),
        confirm="Look in a folder…",
        answer=search,
    ).open()

"""Backups: saying when they fail, and restoring one into a new folder."""

from datetime import datetime
from functools import partial
from pathlib import Path

from histogui.domain.errors import HistoGUIError
from histogui.gui.library.library import Library
from histogui.gui.paths import choose_file, choose_new_folder
from histogui.gui.projects.switching import turn_to
from histogui.gui.question import Question
from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import derived
from histogui.gui.table import Table
from histogui.gui.widgets import button, label, row
from histogui.gui.workbench import Workbench
from histogui.project.backups import DAYS_KEPT, list_backups, restore

_HELP = (
    f"A backup is kept for each of the last {DAYS_KEPT} days of work. It is restored into a new "
    "folder, so this project stays as it is. Backups share its disk: copy them elsewhere too."
)


def add_backups(bench: Workbench) -> None:
    library = bench.part(Library)

    def show() -> None:
        # With no project too: a damaged one does not open, and is when a backup is wanted most.
        bench.background.read(partial(_dated, library.folder.value), partial(_offer, bench))

    failure = derived(lambda: (s := library.state.value) and s.backup_failure, library.state)
    failure.watch(lambda why: bench.fail(HistoGUIError(why)) if why else None)
    bench.actions.add("Project", Action("Backups…", show), separate=False)


def _dated(folder: Path | None) -> dict[Path, tuple[str, ...]]:
    def cells(path: Path) -> tuple[str, ...]:
        stat = path.stat()
        when = datetime.fromtimestamp(stat.st_mtime)
        return path.stem, f"{when:%Y-%m-%d %H:%M}", f"{max(stat.st_size / 1e6, 0.1):,.1f} MB"

    return {path: cells(path) for path in list_backups(folder)} if folder else {}


def _offer(bench: Workbench, backups: dict[Path, tuple[str, ...]]) -> None:
    listing = Table(8, selectable=True)
    listing.fill(("Backup", "Written", "Size"), list(backups.values()))
    listing.select(0)

    def restore_chosen() -> None:
        _restore(bench, list(backups)[listing.selected or 0])

    def restore_other() -> None:
        if backup := choose_file(question, "Choose a backup", "Backups (*.sqlite)"):
            question.accept()
            _restore(bench, backup)

    question = Question(
        bench.window,
        "Backups" if backups else "This project has no backup yet",
        label(_HELP, "muted", wrap=True),
        listing,
        row(button("Restore another project’s backup…", restore_other, "link"), None),
        confirm="Restore into a new folder…",
        answer=restore_chosen,
        cancel="Close",
        width=540,
    )
    question.confirm.setEnabled(bool(backups))
    question.open()


def _restore(bench: Workbench, backup: Path) -> None:
    def restored(folder: Path) -> None:
        turn_to(bench, folder)
        bench.window.messages.tell(f"Restored {backup.name} into {folder}.")

    if folder := choose_new_folder(bench.window, "Restore into", f"Restored {backup.stem}"):
        bench.background.read(partial(restore, backup, folder), lambda _: restored(folder))

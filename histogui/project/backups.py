"""Copies of a project's file, in its `backups` folder."""

import threading
import time
from datetime import date
from pathlib import Path

from histogui.domain.errors import HistoGUIError
from histogui.files import is_occupied, written_whole
from histogui.project.database import Database

PROJECT_FILE = "project.sqlite"
INTERVAL_S = 3600
DAYS_KEPT = 7


def list_backups(folder: Path) -> list[Path]:
    """The backups of the project in `folder`, newest first."""
    found = (folder / "backups").glob("[!.]*.sqlite")
    return sorted(found, key=lambda path: path.stat().st_mtime, reverse=True)


def back_up(database: Database, name: str) -> Path:
    target = database.path.parent / "backups" / f"{name}.sqlite"
    remove_drafts(database.path.parent)
    with written_whole(target) as draft:
        database.copy_to(draft)
    return target


def remove_drafts(folder: Path) -> None:
    """Delete what a crash left of an unfinished backup."""
    for draft in (folder / "backups").glob(".*.sqlite*"):
        draft.unlink()


def restore(backup: Path, folder: Path) -> None:
    """Make a project of a backup, in a folder that is new or empty."""
    if is_occupied(folder):
        raise HistoGUIError(f"{folder} is not empty; restore into a new folder.")
    with Database(backup, read_only=True) as source, written_whole(folder / PROJECT_FILE) as draft:
        source.copy_to(draft)


class AutomaticBackups:
    """While a project is edited: one backup a day, refreshed hourly in the background."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._thread: threading.Thread | None = None
        self._due = 0.0
        self.failure: str | None = None
        """Why the last backup failed, for the user."""

    def start_if_due(self) -> None:
        if time.time() >= self._due:
            self._due = time.time() + INTERVAL_S
            self.wait()
            self._thread = threading.Thread(target=self._run, name="backup")
            self._thread.start()

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def _run(self) -> None:
        folder = self._database.path.parent / "backups"
        try:
            back_up(self._database, f"daily-{date.today()}")
            for old in sorted(folder.glob("daily-*.sqlite"))[:-DAYS_KEPT]:
                old.unlink()
            self.failure = None
        except HistoGUIError, OSError:
            self.failure = (
                f"No backup could be written to {folder}; check its permissions and free space."
            )

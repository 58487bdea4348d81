"""Moving one of the folders in `storage`. No widgets.

The copy is compared and the setting saved before anything is deleted, so a move that is cut off
at any moment loses nothing.
"""

import filecmp
import shutil
import tempfile
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from histogui import files, storage
from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import Progress, Report, silent
from histogui.project import lock
from histogui.storage import KINDS, Kind
from histogui.training import order

_NAMES = {"project": "Default project", "results": "HistoGUI results", "models": "HistoGUI models"}
_Listing = dict[Path, tuple[int, int]]
"""The size and time of each file, by its path within a folder."""


def place_within(chosen: Path, kind: Kind) -> Path:
    """A folder of its own, so that HistoGUI never mingles with the user's files."""
    if chosen in (files.home(), files.home() / kind):
        return files.home() / kind
    return chosen if chosen.name == _NAMES[kind] else chosen / _NAMES[kind]


def is_taken(target: Path) -> bool:
    """Whether `target` has contents, which `move` would take up. Raises if it cannot serve."""
    for folder in map(storage.in_force().folder, KINDS):
        if target.resolve().is_relative_to(folder.resolve()):
            raise HistoGUIError(f"{target} lies within {folder}; choose a folder outside it.")
    tempfile.TemporaryFile(dir=target.parent).close()
    return target.exists() and any(target.iterdir())


def move(kind: Kind, target: Path, report: Report = silent) -> None:
    """Nothing of this process may be using the folder.

    A project or models that are at `target` already come into use, and the present ones stay where
    they are. Results are pooled.
    """
    source, taken = storage.in_force().folder(kind), is_taken(target)
    if taken and kind != "results":
        _point(kind, target)
        return
    with ExitStack() as held:
        locks = set[Path]()
        if kind == "project" and source.is_dir():
            held.callback(lock.acquire(source).release)
            locks = {Path(name) for name in lock.FILES}
        listing = _listing(source)
        names = [name for name in listing if name not in locks]
        if taken:
            _pool(source, target, names, report)
            _require_unchanged(source, listing)
        else:
            with suppress(FileNotFoundError):
                target.rmdir()
            with files.written_whole(target) as draft:
                draft.mkdir()
                _copy(source, draft, names, report)
                _require_unchanged(source, listing)
        _point(kind, target)
    shutil.rmtree(source, ignore_errors=True)
    if kind == "project":
        with suppress(HistoGUIError):  # the Training page says what is wrong with it
            if (standing := order.standing()) and standing.source == source:
                order.save(standing.model_copy(update={"source": target}))


def _point(kind: Kind, target: Path) -> None:
    before = storage.read()
    moved = {**before.moved, kind: target}
    if target == files.home() / kind:
        del moved[kind]
    storage.save(replace(before, moved=moved))


def _listing(folder: Path) -> _Listing:
    listing: _Listing = {}
    for entry in folder.iterdir() if folder.is_dir() else ():
        if entry.is_dir():  # links are followed, so what they lead to is copied
            listing |= {entry.name / name: facts for name, facts in _listing(entry).items()}
        else:
            listing[Path(entry.name)] = entry.stat().st_size, entry.stat().st_mtime_ns
    return listing


def _require_unchanged(source: Path, listing: _Listing) -> None:
    if _listing(source) != listing:
        raise HistoGUIError(
            f"Another program is writing to {source}, so it was not moved; let that one finish, "
            "and try again."
        )


def _pool(source: Path, target: Path, names: list[Path], report: Report) -> None:
    # A journal belongs to its database, so it goes only where that does.
    lacking = [name for name in names if not (target / name).with_suffix(".sqlite").exists()]
    _copy(source, target, lacking, report)


def _copy(source: Path, target: Path, names: list[Path], report: Report) -> None:
    for done, name in enumerate(names):
        report(Progress(f"Moving {source}", done, len(names)))
        with files.written_whole(target / name) as copy:
            shutil.copyfile(source / name, copy)
            if not filecmp.cmp(source / name, copy, shallow=False):
                raise HistoGUIError(
                    f"The copy of {source / name} differs from it, so nothing was moved; "
                    "check the drive, and try again."
                )
    # Times order the backups and the results. Some network drives refuse to set them.
    for name in {*names, *(name.parent for name in names)}:
        with suppress(OSError):
            shutil.copystat(source / name, target / name)

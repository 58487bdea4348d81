"""The folders that a user can move, and how much disk the results may take."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal, get_args

from histogui import files
from histogui.domain.errors import HistoGUIError

STORAGE_FORMAT = 1
Kind = Literal["project", "results", "models"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class DamagedStorage(HistoGUIError):
    """The standard folders are no safe guess: they would lack the lab's votes and models."""


@dataclass(frozen=True)
class Storage:
    moved: Mapping[Kind, Path] = field(default_factory=dict)
    """The others are in `files.home()`."""
    results_cap_gb: float = 20

    def folder(self, kind: Kind) -> Path:
        return self.moved.get(kind, files.home() / kind)


def in_force() -> Storage:
    """As this process first read or last saved it; only the first call touches a file."""
    return _first_read(path())


def connected(kind: Kind) -> Path:
    """The folder. A moved one must exist, or it would be begun afresh where its drive should be."""
    storage = in_force()
    if kind in storage.moved and not storage.moved[kind].is_dir():
        raise HistoGUIError(
            f"{storage.moved[kind]} is missing; connect its drive and start HistoGUI again, "
            "or choose another folder in File > Settings."
        )
    return storage.folder(kind)


def recover() -> HistoGUIError | None:
    """For the window, where folders can be chosen again: set a damaged file aside, and say so."""
    try:
        in_force()
    except DamagedStorage:
        kept = files.set_aside(path())
        return HistoGUIError(
            f"The list of HistoGUI’s folders was damaged, and is kept as {kept}; "
            "if you had moved any, choose them again in File > Settings to see your work."
        )
    return None


def path() -> Path:
    return files.home() / "storage.json"


def read() -> Storage:
    try:
        stored = json.loads(path().read_bytes())
        if stored["format"] > STORAGE_FORMAT:
            raise HistoGUIError(f"{path()} is from a newer HistoGUI; upgrade to use it.")
        moved = {kind: Path(stored["moved"][kind]) for kind in KINDS if kind in stored["moved"]}
        cap_gb = float(stored["results_cap_gb"])
        if not (cap_gb > 0 and all(folder.is_absolute() for folder in moved.values())):
            raise ValueError
    except FileNotFoundError:
        return Storage()
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        raise DamagedStorage(
            f"{path()} is damaged, so HistoGUI cannot tell where your work is; "
            "open the window, and choose the folders again in File > Settings."
        ) from error
    return Storage(moved, cap_gb)


def save(storage: Storage) -> None:
    stored = {
        "format": STORAGE_FORMAT,
        "moved": {kind: str(folder) for kind, folder in storage.moved.items()},
        "results_cap_gb": storage.results_cap_gb,
    }
    with files.written_whole(path()) as draft:
        draft.write_text(json.dumps(stored, indent=1), encoding="utf-8")
    _first_read.cache_clear()
    in_force()


@cache
def _first_read(_of: Path) -> Storage:
    return read()

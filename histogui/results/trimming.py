"""Keeping the results under their cap, by dropping those of the slides least recently used.

A slide's folder bears the time of its last use: SQLite's journal sets it at every write, and
whoever merely shows results calls `mark_used`. That works across processes and machines.
"""

import os
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from histogui import storage
from histogui.results.request import results_folder

SPARED_S = 3600
"""Results that were used within so long count as open, and stay whatever the cap."""
_SLIDE_FOLDER = "[0-9a-f]" * 32
_REST_PER_WORK = 20
_due_s = 0.0


@dataclass(frozen=True, order=True)
class _Kept:
    used_s: float
    folder: Path
    size_bytes: int


def mark_used(fingerprints: Iterable[str]) -> None:
    for fingerprint in fingerprints:
        with suppress(OSError):  # it has no results yet
            os.utime(results_folder(fingerprint))


def size_gb() -> float:
    return sum(kept.size_bytes for kept in _survey()) / 1e9


def trim() -> None:
    cap_bytes, survey = storage.read().results_cap_gb * 1e9, _survey()
    excess_bytes = sum(kept.size_bytes for kept in survey) - cap_bytes
    for kept in sorted(survey):
        if excess_bytes <= 0:
            return
        with suppress(OSError):  # it has gone meanwhile, or Windows finds it open
            if kept.folder.stat().st_mtime < time.time() - SPARED_S:
                shutil.rmtree(kept.folder)
                excess_bytes -= kept.size_bytes


def trim_if_due() -> None:
    """For after each analysis. Even among thousands of small ones, it takes 5% of the time."""
    global _due_s
    if (began_s := time.monotonic()) >= _due_s:
        trim()
        _due_s = began_s + _REST_PER_WORK * (time.monotonic() - began_s)


def _survey() -> list[_Kept]:
    survey = []
    for folder in storage.in_force().folder("results").glob(_SLIDE_FOLDER):
        with suppress(OSError):
            size_bytes = sum(path.stat().st_size for path in folder.iterdir())
            survey.append(_Kept(folder.stat().st_mtime, folder, size_bytes))
    return survey

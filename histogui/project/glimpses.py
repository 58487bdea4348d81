"""Where on a slide a reader has lately seen an opinion, so that a vote there is not called blind.

This is kept on the workstation and not in the project, and names neither reader nor slide.
"""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from typing import Literal

from histogui import files
from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import name_key
from histogui.domain.region import Region
from histogui.domain.task import Unit
from histogui.project.store import derived_id

WASHOUT_DAYS = 14
_FILE = "glimpses-1.sqlite"
_TABLE = """CREATE TABLE IF NOT EXISTS glimpses (
    sight TEXT, x REAL, y REAL, width REAL, height REAL, at REAL,
    PRIMARY KEY (sight, x, y, width, height)) WITHOUT ROWID"""


@dataclass(frozen=True)
class Sight:
    """Whose opinion of a slide's nuclei or tiles a reader, by name, could see."""

    reader: str
    slide: str
    unit: Unit
    whose: Literal["model", "others"]

    @property
    def key(self) -> str:
        return derived_id(name_key(self.reader), self.slide, self.unit, self.whose)


def record(glimpses: Iterable[tuple[Sight, Region]]) -> None:
    rows = [(sight.key, *astuple(region), time.time()) for sight, region in glimpses]
    with _opened() as database:
        database.executemany("INSERT OR REPLACE INTO glimpses VALUES (?, ?, ?, ?, ?, ?)", rows)


def regions(sight: Sight) -> list[Region]:
    query = "SELECT x, y, width, height FROM glimpses WHERE sight = ? AND at > ?"
    with _opened() as database:
        return [Region(*row) for row in database.execute(query, (sight.key, _washed_out()))]


def seen(places: Sequence[tuple[Sight, Region]]) -> list[bool]:
    """For each, whether any of the region was in sight."""
    query = """SELECT 1 FROM glimpses WHERE sight = ? AND at > ?
        AND x <= ? AND x + width >= ? AND y <= ? AND y + height >= ?"""
    with _opened() as database:
        asked = ((s.key, _washed_out(), r.right, r.x, r.bottom, r.y) for s, r in places)
        return [bool(database.execute(query, values).fetchone()) for values in asked]


def forget_old() -> None:
    with _opened() as database:
        database.execute("DELETE FROM glimpses WHERE at <= ?", (_washed_out(),))


def _washed_out() -> float:
    return time.time() - WASHOUT_DAYS * 24 * 3600


@contextmanager
def _opened() -> Iterator[sqlite3.Connection]:
    path = files.home() / _FILE
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path)) as database, database:
            database.execute(_TABLE)
            yield database
    except sqlite3.Error as error:
        raise HistoGUIError(
            f"{path} cannot be used ({error}), so votes cannot be saved; free some disk space, "
            "or delete that file if it is damaged."
        ) from error

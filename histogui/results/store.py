"""The results file: SQLite, with one row per area and that area's items packed in arrays.

Any thread or process may read while others write: each statement is short, and an area arrives
whole or not at all. Each value ends in a checksum, since SQLite notices no damage within one.
"""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import quote

import numpy as np

from histogui.domain.arrays import Floats, Outline
from histogui.domain.drawing import Points
from histogui.domain.errors import HistoGUIError
from histogui.domain.geometry import vertex_counts
from histogui.domain.region import Region
from histogui.results.area import Area, Examined, Status
from histogui.results.grid import Grid

RESULTS_FORMAT = 5
"""Part of every file's key. Raise it when the layout or the method of analysis changes."""

_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS grid (fields BLOB PRIMARY KEY)",
    """CREATE TABLE IF NOT EXISTS areas (
        number INTEGER PRIMARY KEY, status TEXT, gaps TEXT,
        items BLOB, vertex_counts BLOB, vertices BLOB
    )""",
    "CREATE TABLE IF NOT EXISTS opinions (outline TEXT PRIMARY KEY, numbers BLOB)",
    f"PRAGMA user_version = {RESULTS_FORMAT}",
)
_NOT_DAMAGE = {
    sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PERM, sqlite3.SQLITE_PROTOCOL, sqlite3.SQLITE_READONLY,
}  # fmt: skip
_CHECKSUM_BYTES = 4


class DamagedResults(HistoGUIError):
    """The file was past use. Nothing in it was human work, so it has been deleted."""


@dataclass(frozen=True)
class Store:
    connection: sqlite3.Connection

    def grid(self) -> Grid | None:
        """None until `start` has been called."""
        if not _format(self.connection):
            return None
        fields = json.loads(_checked(*self._row("SELECT fields FROM grid LIMIT 1")))
        return Grid(Region(**fields.pop("bounds")), **fields)

    def start(self, grid: Grid) -> None:
        with self.connection:
            self.connection.execute("BEGIN IMMEDIATE")
            for statement in _SCHEMA:
                self.connection.execute(statement)
            fields = _summed(json.dumps(asdict(grid)).encode())
            self.connection.execute("INSERT OR IGNORE INTO grid VALUES (?)", (fields,))

    def add(self, examined: Sequence[Examined]) -> None:
        """An area is replaced only when more of it could be read, so that ids hold."""
        rows = [
            (
                area.number,
                area.status,
                gaps := json.dumps(None if area.gaps is None else area.gaps.tolist()),
                _summed(area.table.astype("<f4").tobytes(), area.number, area.status, gaps),
                _summed(vertex_counts(outlines).astype("<u4").tobytes()),
                _summed(np.concatenate([np.empty((0, 2)), *outlines], dtype="<f4").tobytes()),
            )
            for area, outlines in examined
        ]
        with self.connection:
            self.connection.executemany(
                "DELETE FROM areas WHERE number = ? AND status = ?",
                [(area.number, Status.UNREADABLE) for area, _ in examined]
                + [(area.number, Status.PARTLY_READ) for area, _ in examined if area.status.final],
            )
            self.connection.executemany("INSERT OR IGNORE INTO areas VALUES (?,?,?,?,?,?)", rows)

    def statuses(self) -> dict[int, Status]:
        rows = self.connection.execute("SELECT number, status FROM areas").fetchall()
        if not {status for _, status in rows} <= set(Status):
            raise sqlite3.DatabaseError("an unknown status")
        return {number: Status(status) for number, status in rows}

    def area(self, number: int) -> Area:
        query = "SELECT status, items, gaps FROM areas WHERE number = ?"
        status, items, text = self._row(query, number)
        items = _checked(items, number, status, text)
        gaps = np.array(cells, np.uint8) if (cells := json.loads(text)) else None
        return Area(number, Status(status), np.frombuffer(items, "<f4"), gaps)

    def outlines(self, number: int, places: Sequence[int]) -> list[Outline]:
        """The outlines of the items at those places in an area."""
        query = "SELECT vertex_counts, vertices FROM areas WHERE number = ?"
        # Whoever asks may have read the areas from a file that has since been made anew.
        rows = _format(self.connection) and self.connection.execute(query, (number,)).fetchall()
        if not rows:
            raise HistoGUIError("Some of the results are gone; analyse the slide again.")
        counts, packed = map(_checked, rows[0])
        ends = [0, *np.cumsum(np.frombuffer(counts, "<u4")).tolist()]
        vertices = np.frombuffer(packed, "<f4").reshape(-1, 2)
        return [vertices[ends[place] : ends[place + 1]].copy() for place in places]

    def add_opinions(self, drawn: Sequence[Points], opinions: Floats) -> None:
        """Of nuclei that readers drew: a row each, of strangeness and then the probabilities."""
        numbers = (_summed(row.tobytes()) for row in opinions.astype("<f4"))
        rows = zip(map(outline_key, drawn), numbers, strict=True)
        with self.connection:
            self.connection.executemany("INSERT OR IGNORE INTO opinions VALUES (?,?)", rows)

    def opinions(self) -> dict[str, Floats]:
        """By `outline_key`."""
        rows = self.connection.execute("SELECT outline, numbers FROM opinions").fetchall()
        return {key: np.frombuffer(_checked(numbers), "<f4") for key, numbers in rows}

    def _row(self, query: str, *values: object) -> sqlite3.Row:
        rows: list[sqlite3.Row] = self.connection.execute(query, values).fetchall()
        if not rows:
            raise sqlite3.DatabaseError("a missing row")
        return rows[0]


def _summed(value: bytes, *context: object) -> bytes:
    """With a checksum of itself and of the plain columns beside it."""
    start = zlib.crc32(" ".join(map(str, context)).encode())
    return value + zlib.crc32(value, start).to_bytes(_CHECKSUM_BYTES)


def _checked(stored: object, *context: object) -> bytes:
    if isinstance(stored, bytes) and stored == _summed(
        value := stored[:-_CHECKSUM_BYTES], *context
    ):
        return value
    raise sqlite3.DatabaseError("a wrong checksum")


def outline_key(drawn: Points) -> str:
    """Stands for a reader's outline, which itself stays in the project."""
    return hashlib.sha256(np.array(drawn, "<f8").tobytes()).hexdigest()[:32]


@contextmanager
def open_store(path: Path, create: bool = False) -> Iterator[Store]:
    """For the calling thread only."""
    if create:
        path.parent.mkdir(parents=True, exist_ok=True)
    # Not `as_uri`, which puts a Windows share's server where SQLite refuses one.
    address = f"file:{quote(bytes(path), safe='')}?mode=rw"
    try:
        connection = sqlite3.connect(path if create else address, timeout=60, uri=not create)
        with closing(connection):
            if _format(connection) > RESULTS_FORMAT:
                raise HistoGUIError(f"{path} is from a newer HistoGUI; upgrade to read it.")
            yield Store(connection)
    except sqlite3.ProgrammingError:
        raise
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # its message may quote the damage
        if not (create or path.exists()):
            raise HistoGUIError("The results are gone; analyse the slide again.") from error
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _NOT_DAMAGE:
            raise HistoGUIError(
                f"The results in {path} could not be used ({error}); check the folder's "
                "permissions and free space, then analyse the slide again."
            ) from error
        with suppress(PermissionError):  # on Windows, it is left to the last who has it open
            path.unlink(missing_ok=True)
        raise DamagedResults(
            "The stored results of this slide were damaged and have been dropped; "
            "no vote or drawing is lost, so analyse it again."
        ) from error


def _format(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])

"""The SQLite file of records and pictures: a project's, a backup or exported work."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Self

from histogui.domain.errors import HistoGUIError
from histogui.project.records import Record

APPLICATION_ID = int.from_bytes(b"HGUI")
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE records (
            id TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, thing TEXT NOT NULL, scope TEXT NOT NULL,
            supersedes TEXT NOT NULL, edit TEXT NOT NULL, action TEXT NOT NULL,
            author TEXT NOT NULL, at TEXT NOT NULL, model TEXT NOT NULL, body TEXT)""",
        "CREATE INDEX by_thing ON records (kind, thing)",
        "CREATE INDEX by_scope ON records (scope, kind)",
        "CREATE INDEX by_time ON records (at)",
        """CREATE TABLE pictures (
            key TEXT NOT NULL, scope TEXT NOT NULL, png BLOB NOT NULL, PRIMARY KEY (key, scope))""",
        "CREATE TABLE erased (scope TEXT PRIMARY KEY, at TEXT NOT NULL)",
    ),
)
"""The statements that lead from each schema version to the next, starting from an empty file."""

# The plus keeps SQLite from scanning by row number where an index would serve.
_AS_OF = "(SELECT rowid AS rowid, * FROM records WHERE +rowid <= {:d})"
# Like a view, such a column would run what the file's author wrote.
_COMPUTED_COLUMNS = """SELECT 1 FROM sqlite_master AS tables, pragma_table_xinfo(tables.name)
    WHERE tables.type = 'table' AND hidden"""
_COLUMNS = ", ".join(Record._fields)
_PATIENCE_S = 30
_PAUSE_S = 0.003
_READ_ONLY = "is in a place that cannot be written to; check the folder's permissions"
_CAUSES = {
    sqlite3.SQLITE_FULL: "is on a disk that is full, so nothing was saved; free some space",
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_PERM: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: "cannot be opened or written to; check its folder's permissions",
    sqlite3.SQLITE_IOERR: "could not be read or saved; check the disk's space and connection",
    sqlite3.SQLITE_BUSY: "is kept busy by another program; close that one and try again",
}
_DAMAGED = "is damaged or is not HistoGUI's; copy it again, or restore a backup"


class Database:
    """Safe to use from several threads. Every failure is a `HistoGUIError`.

    With `as_of`, an earlier `latest`, `records` leaves out all that was written since.
    """

    def __init__(
        self, path: Path, *, create: bool = False, read_only: bool = False, as_of: int | None = None
    ) -> None:
        self.path = path
        self._records = "records" if as_of is None else _AS_OF.format(as_of)
        self._turn = threading.RLock()
        if not create and not path.is_file():
            raise HistoGUIError(f"{path} does not exist; check the path.")
        with self._explained():
            # Even a reader opens for writing where it may, to roll back what a crash left.
            self._connection = sqlite3.connect(
                path, timeout=_PATIENCE_S, isolation_level=None, check_same_thread=False
            )
        try:
            for setting in ("synchronous=EXTRA", "secure_delete=ON", "trusted_schema=OFF"):
                self.query(f"PRAGMA {setting}")
            self.query(f"PRAGMA query_only={read_only}")
            self._recognise(may_be_empty=create)
        except HistoGUIError:
            self.close()
            raise

    def _recognise(self, may_be_empty: bool) -> None:
        types = {row[0] for row in self.query("SELECT type FROM sqlite_master")}
        ours = self.query("PRAGMA application_id")[0][0] == APPLICATION_ID
        if ours and self.version > len(MIGRATIONS):
            raise HistoGUIError(f"{self.path} is from a newer HistoGUI; upgrade to use it.")
        plain = types <= {"table", "index"} and not self.query(_COMPUTED_COLUMNS)
        if not ((ours and plain) or (may_be_empty and not types)):
            raise HistoGUIError(f"{self.path} {_DAMAGED}.")

    @property
    def version(self) -> int:
        return int(self.query("PRAGMA user_version")[0][0])

    @property
    def latest(self) -> int:
        """Marks the present state. Records are immutable, so that is as good as a copy of it."""
        return int(self.query("SELECT max(rowid) FROM records")[0][0] or 0)

    @property
    def outdated(self) -> bool:
        return self.version < len(MIGRATIONS)

    def migrate(self) -> Self:
        """Bring the schema up to date, all the way or not at all."""
        if self.outdated:
            with self.transaction():
                for statements in MIGRATIONS[self.version :]:
                    for statement in statements:
                        self.query(statement)
                self.query(f"PRAGMA application_id={APPLICATION_ID}")
                self.query(f"PRAGMA user_version={len(MIGRATIONS)}")
        return self

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with self._turn:
                yield
        except sqlite3.ProgrammingError:
            raise
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # it may quote the damage
            cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, _DAMAGED)
            raise HistoGUIError(f"{self.path} {cause}.") from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """The block's writes are on disk when it ends, or none of them is."""
        with self._explained():
            if self._connection.in_transaction:
                yield
                return
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                yield

    def query(self, statement: str, parameters: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        with self._explained():
            return self._connection.execute(statement, parameters).fetchall()

    def records(self, condition: str = "1", *parameters: object) -> list[Record]:
        rows = self.query(f"SELECT {_COLUMNS} FROM {self._records} WHERE {condition}", parameters)
        return list(map(Record._make, rows))

    def record_ids(self) -> set[str]:
        return {row[0] for row in self.query("SELECT id FROM records")}

    def records_by_id(self, ids: Iterable[str]) -> list[Record]:
        return [record for id in sorted(ids, key=str) for record in self.records("id = ?", id)]

    def last_record(self) -> tuple[int, str]:
        """Its row and id, which mark the present for `added_since`."""
        rows = self.query("SELECT rowid, id FROM records ORDER BY rowid DESC LIMIT 1")
        return (rows[0][0], rows[0][1]) if rows else (0, "")

    def added_since(self, mark: tuple[int, str]) -> set[tuple[str, str]] | None:
        """The kinds and scopes of later records; None if an erasure has taken the mark."""
        if mark[0] and not self.records("rowid = ? AND id = ?", *mark):
            return None
        return set(self.query("SELECT kind, scope FROM records WHERE rowid > ?", mark[:1]))

    def holds(self, scope: str) -> bool:
        return bool(self.query("SELECT 1 FROM records WHERE scope = ? LIMIT 1", [scope]))

    def erased(self) -> dict[str, str]:
        """When each slide or case was erased here."""
        return dict(self.query("SELECT scope, at FROM erased"))

    def insert(self, records: Iterable[Record]) -> None:
        marks = ", ".join("?" * len(Record._fields))
        with self._explained():
            self._connection.executemany(f"INSERT OR IGNORE INTO records VALUES ({marks})", records)

    def picture(self, key: str) -> bytes:
        rows = self.query("SELECT CAST(png AS BLOB) FROM pictures WHERE key = ? LIMIT 1", [key])
        if not rows:
            raise HistoGUIError(f"{self.path} {_DAMAGED}.")
        return bytes(rows[0][0])

    def insert_picture(self, key: str, scope: str, png: bytes) -> None:
        self.query("INSERT OR IGNORE INTO pictures VALUES (?, ?, ?)", (key, scope, png))

    def purge(self, scopes: Iterable[str], at: str) -> None:
        """Overwrite all that belongs to these slides and cases, and note that it is gone."""
        with self.transaction():
            for scope in scopes:
                self.query("DELETE FROM records WHERE scope = ?", [scope])
                self.query("DELETE FROM pictures WHERE scope = ?", [scope])
                self.query("INSERT OR REPLACE INTO erased VALUES (?, ?)", (scope, at))

    def copy_to(self, target: Path) -> None:
        """Write a consistent copy. Other threads' writes get their turn between its steps."""
        try:
            with closing(sqlite3.connect(target)) as copy:
                # SQLite would flush it while holding this connection, and so hold up voting.
                copy.execute("PRAGMA synchronous=OFF")
                self._connection.backup(
                    copy, pages=256, progress=lambda *_: time.sleep(_PAUSE_S), sleep=_PAUSE_S
                )
        except sqlite3.DatabaseError as error:
            raise HistoGUIError(
                f"{self.path} could not be copied to {target.parent} ({error}); "
                "check that folder's permissions and free space."
            ) from error
        with target.open("r+b") as written:
            os.fsync(written)

    def close(self) -> None:
        with self._turn:
            self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

"""An open project: what is in force, and edits that are on disk as soon as they return."""

import socket
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Self
from uuid import NAMESPACE_URL, uuid4, uuid5

from histogui import storage
from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import Reader, name_key
from histogui.files import is_occupied
from histogui.project import lock
from histogui.project.backups import PROJECT_FILE, AutomaticBackups, back_up
from histogui.project.database import Database
from histogui.project.records import Record, Thing, decode, encode, heads, scope_of


def new_id() -> str:
    return str(uuid4())


def derived_id(*parts: object) -> str:
    """A UUID that every workstation works out alike."""
    return str(uuid5(NAMESPACE_URL, repr(parts)))


def default_folder() -> Path:
    """Of the project for slides that are opened without one."""
    return storage.in_force().folder("project")


def is_project(path: Path) -> bool:
    return (path / PROJECT_FILE).is_file()


def create_project(folder: Path) -> None:
    if is_occupied(folder):
        raise HistoGUIError(f"{folder} is not empty; give the new project a folder of its own.")
    Project.open(folder).close()


@dataclass(frozen=True)
class Change:
    """`before` is None for a thing that was made, `after` for one that was deleted."""

    before: Thing | None
    after: Thing | None

    @property
    def thing(self) -> Thing:
        thing = self.after or self.before
        assert thing is not None
        return thing


@dataclass
class Edit:
    """Changes that are saved, undone and redone together."""

    database: Database
    action: str
    """As in "Undo vote". It stays in the audit trail, so it names no patient."""
    author: str
    model: str
    id: str = field(default_factory=new_id)
    changes: list[Change] = field(default_factory=list)

    def put(self, thing: Thing, *, undoable: bool = True) -> None:
        """Make the thing, or replace the one of its id."""
        self._write(thing, thing, undoable)

    def delete(self, thing: Thing) -> None:
        self._write(thing, None, True)

    def _write(self, thing: Thing, after: Thing | None, undoable: bool) -> None:
        kind = type(thing).__name__
        history = self.database.records("kind = ? AND thing = ?", kind, thing.id)
        standing = heads(history).get(thing.id, [])
        before = standing[-1].value() if standing else None
        if before == after and len(standing) < 2:
            return
        record = Record(
            new_id(), kind, thing.id, scope_of(thing), " ".join(old.id for old in standing),
            self.id, self.action, self.author, now(), self.model, encode(after) if after else None,
        )  # fmt: skip
        record.value()  # What could not be read back must never be written.
        self.database.insert([record])
        if undoable and (before or after):
            self.changes.append(Change(before, after))


_last_time = datetime.min.replace(tzinfo=UTC)


def now() -> str:
    """UTC, sortable as text, and later at every call even on a coarse clock."""
    global _last_time
    _last_time = max(datetime.now(UTC), _last_time + timedelta(microseconds=1))
    return _last_time.isoformat(timespec="microseconds")


class Project:
    """Any thread may use it. Every call touches the disk and may raise `HistoGUIError`."""

    def __init__(self, folder: Path, database: Database, resources: ExitStack) -> None:
        self.folder = folder
        self.database = database
        self.backups = AutomaticBackups(database)
        self.station = derived_id(socket.gethostname(), str(folder.resolve()))
        """Tells this copy of the project from the others."""
        self._done: dict[str, list[Edit]] = defaultdict(list)
        self._undone: dict[str, list[Edit]] = defaultdict(list)
        self._newcomers: dict[str, Reader] = {}
        self.read_as(lock.login_name())
        self._resources = resources.pop_all()

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Open for writing, making the project if need be. Raises `ProjectInUse`."""
        with ExitStack() as resources:
            if is_project(folder):  # Refuse a newer one before the lock leaves any trace.
                Database(folder / PROJECT_FILE, create=True, read_only=True).close()
            try:
                folder.mkdir(parents=True, exist_ok=True)
                resources.callback(lock.acquire(folder).release)
                database = resources.enter_context(Database(folder / PROJECT_FILE, create=True))
                if database.outdated and database.version:
                    back_up(database, f"before-upgrade-from-{database.version}")
            except OSError as error:
                raise HistoGUIError(
                    f"{folder} cannot be written to ({error.strerror}); check its permissions "
                    "and free space, or copy the project elsewhere."
                ) from error
            return cls(folder, database.migrate(), resources)

    @classmethod
    def read(cls, folder: Path, as_of: int | None = None) -> Self:
        """Open for reading only, which takes no lock; as it was when `as_of` was the `latest`."""
        if not is_project(folder):
            raise HistoGUIError(f"{folder} is not a HistoGUI project; choose a project's folder.")
        with ExitStack() as resources:
            database = Database(folder / PROJECT_FILE, read_only=True, as_of=as_of)
            resources.enter_context(database)
            if database.outdated:
                raise HistoGUIError(
                    f"{folder} is from an older HistoGUI; open it once in the window to upgrade it."
                )
            return cls(folder, database, resources)

    def close(self) -> None:
        self.backups.wait()
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def read_as(self, reader: Reader | str) -> Reader:
        """Set `self.reader`, the author of edits. A new name is recorded with its first edit."""
        self.reader = self.reader_named(reader) if isinstance(reader, str) else reader
        return self.reader

    def reader_named(self, name: str) -> Reader:
        """Of several readers of that name, the one who was recorded here first."""
        key = name_key(name)
        if not key:
            raise HistoGUIError("A reader needs a name; type one.")
        readers = {reader.id: reader for reader in self.all(Reader)}
        for record in self.database.records("kind = 'Reader' ORDER BY rowid"):
            if record.thing in readers and name_key(readers[record.thing].name) == key:
                return readers[record.thing]
        return self._newcomers.setdefault(key, Reader(new_id(), name.strip()))

    def all[T: Thing](self, kind: type[T], slide: str | None = None, prefix: str = "") -> list[T]:
        """The things in force, the latest changed last: on one slide, or by how the id starts."""
        if slide is None:
            condition, values = "thing >= ? AND thing < ?", [prefix, prefix + "\U0010ffff"]
        else:
            condition, values = "scope = ? AND instr(thing, ?) = 1", [slide, prefix]
        records = self.database.records(f"kind = ? AND {condition}", kind.__name__, *values)
        return _in_force(kind, records)

    def get[T: Thing](self, kind: type[T], id: str) -> T | None:
        records = self.database.records("kind = ? AND thing = ?", kind.__name__, id)
        return next(iter(_in_force(kind, records)), None)

    @contextmanager
    def edit(self, action: str, model: str = "") -> Iterator[Edit]:
        """All of the block's changes are on disk when it ends, or none. Edits do not nest."""
        with self._saved(action, model) as edit:
            yield edit
        if edit.changes:
            self._done[edit.author].append(edit)
            self._undone[edit.author].clear()

    def delete(self, things: Iterable[Thing]) -> None:
        """Of annotations, corrections, corrected regions, reading lists, presets or cases."""
        with self.edit("delete") as edit:
            for thing in things:
                edit.delete(thing)

    @contextmanager
    def _saved(self, action: str, model: str) -> Iterator[Edit]:
        reader = self.reader
        edit = Edit(self.database, action, reader.id, model)
        with self.database.transaction():
            if self.get(Reader, reader.id) is None:
                edit.put(reader, undoable=False)
            yield edit
        self.backups.start_if_due()

    @property
    def next_undo(self) -> Edit | None:
        """Each reader undoes only their own edits, made since the project was opened."""
        return next(reversed(self._done[self.reader.id]), None)

    @property
    def next_redo(self) -> Edit | None:
        return next(reversed(self._undone[self.reader.id]), None)

    def undo(self) -> Edit | None:
        """Take back the reader's last edit by a further one, and return the edit taken back."""
        if edit := self.next_undo:
            self._replay("undo", edit, [Change(c.after, c.before) for c in reversed(edit.changes)])
            self._undone[edit.author].append(self._done[edit.author].pop())
        return edit

    def redo(self) -> Edit | None:
        if edit := self.next_redo:
            self._replay("redo", edit, edit.changes)
            self._done[edit.author].append(self._undone[edit.author].pop())
        return edit

    def _replay(self, verb: str, original: Edit, changes: list[Change]) -> None:
        with self._saved(f"{verb} {original.action}", original.model) as edit:
            for change in changes:
                if self.get(type(change.thing), change.thing.id) != change.before:
                    # It can never be replayed, and must not block the edits behind it.
                    stack = self._done if verb == "undo" else self._undone
                    stack[original.author].pop()
                    raise HistoGUIError(
                        f"Someone else has changed this since, so there is no {verb} of "
                        f'"{original.action}"; change it by hand.'
                    )
                (edit.put if change.after else edit.delete)(change.thing)

    def forget_undo(self) -> None:
        self._done.clear()
        self._undone.clear()


def _in_force[T: Thing](kind: type[T], records: list[Record]) -> list[T]:
    bodies = (standing[-1].body for standing in heads(records).values())
    return [decode(kind, body) for body in bodies if body is not None]

"""The slides in the queue, and the file in which they outlast the window. No widgets."""

import hashlib
import json
import os
from collections.abc import Callable, Collection, Iterable
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path

from histogui import files
from histogui.domain.errors import HistoGUIError
from histogui.project.store import default_folder

QUEUE_FORMAT = 1


class State(StrEnum):
    WAITING = "waiting"
    FINISHED = "finished"
    FAILED = "failed"


@dataclass(frozen=True)
class Key:
    """A slide is in the queue once for each task, whose model is the one in use at its turn."""

    path: Path
    task: str


@dataclass(frozen=True)
class Entry:
    state: State = State.WAITING
    note: str = ""
    """What was found, or why it failed."""
    fingerprint: str = ""
    """Known once the slide has been opened."""


@dataclass(frozen=True)
class Line:
    entries: tuple[tuple[Key, Entry], ...] = ()
    paused: bool = False

    def having(self, state: State) -> list[Key]:
        return [key for key, entry in self.entries if entry.state == state]

    def with_added(self, keys: Iterable[Key]) -> Line:
        """At the end; one that is there keeps its place, and waits again if it had ended."""
        entries = dict(self.entries)
        for key in keys:
            entries[key] = Entry(fingerprint=entries.get(key, Entry()).fingerprint)
        return Line(tuple(entries.items()), self.paused)

    def with_changed(self, keys: Collection[Key], change: Callable[[Entry], Entry]) -> Line:
        entries = ((key, change(entry) if key in keys else entry) for key, entry in self.entries)
        return Line(tuple(entries), self.paused)

    def without(self, keys: Collection[Key]) -> Line:
        return Line(tuple(item for item in self.entries if item[0] not in keys), self.paused)

    def with_moved(self, keys: Collection[Key], places: int) -> Line:
        """Together, to that many places after where the first of them stood; before, if minus."""
        moved = [item for item in self.entries if item[0] in keys]
        others = self.without(keys).entries
        at = max(0, self.entries.index(moved[0]) + places) if moved else 0
        return Line((*others[:at], *moved, *others[at:]), self.paused)


def queue_file(project: Path) -> Path:
    """Not in the project's folder, since the results that it speaks of are this workstation's."""
    name = hashlib.sha256(os.fsencode(project.resolve())).hexdigest()[:32]
    if project == default_folder():  # which the settings can move
        name = "default"
    return files.home() / "queues" / f"{name}.json"


def read_line(path: Path) -> Line:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > QUEUE_FORMAT:
            raise HistoGUIError(f"{path} is a queue from a newer HistoGUI; upgrade to use it.")
        entries = {
            Key(Path(each["path"]), str(each["task"])): Entry(
                State(each["state"]), str(each["note"]), str(each["fingerprint"])
            )
            for each in stored["entries"]
        }
        return Line(tuple(entries.items()), bool(stored["paused"]))
    except FileNotFoundError:
        return Line()
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise HistoGUIError(
            f"The queue in {path} is damaged; delete that file and add the slides again, which "
            "loses no results."
        ) from error


def write_line(path: Path, line: Line) -> None:
    entries = [asdict(key) | asdict(entry) for key, entry in line.entries]
    fields = {"format": QUEUE_FORMAT, "paused": line.paused, "entries": entries}
    with files.written_whole(path) as draft:
        draft.write_text(json.dumps(fields, indent=1, default=os.fspath), encoding="utf-8")

"""What the window knows of the open project without asking the disk."""

from dataclasses import dataclass, field
from pathlib import Path

from histogui.domain.lab import Reader
from histogui.project.records import KINDS, Thing
from histogui.project.store import Project


@dataclass(frozen=True)
class ProjectState:
    folder: Path
    reader: Reader
    last_record: tuple[int, str]
    undo: str | None
    """The action that Undo would take back."""
    redo: str | None
    backup_failure: str | None
    changed_kinds: frozenset[str] = field(compare=False)

    def touches(self, *kinds: type[Thing]) -> bool:
        """Whether things of these kinds may look different than in the state before.

        All may, after a change of project or reader, and after an erasure.
        """
        return any(kind.__name__ in self.changed_kinds for kind in kinds)


def state_of(project: Project, before: ProjectState | None) -> ProjectState:
    database, undo, redo = project.database, project.next_undo, project.next_redo
    kinds: set[str] | None = None
    if before and (before.folder, before.reader) == (project.folder, project.reader):
        kinds = database.kinds_since(before.last_record)
    return ProjectState(
        project.folder,
        project.reader,
        database.last_record(),
        undo.action if undo else None,
        redo.action if redo else None,
        project.backups.failure,
        frozenset(KINDS if kinds is None or "Erasure" in kinds else kinds),
    )

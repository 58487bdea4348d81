"""What the window knows of the open project without asking the disk."""

from dataclasses import dataclass, field
from pathlib import Path

from histogui.domain.lab import Reader
from histogui.project.records import Thing
from histogui.project.store import Project, default_folder


@dataclass(frozen=True)
class ProjectState:
    folder: Path
    reader: Reader
    last_record: tuple[int, str]
    undo: str | None
    """The action that Undo would take back."""
    redo: str | None
    backup_failure: str | None
    changed: set[tuple[str, str]] | None = field(compare=False)
    """Kinds and scopes, since the state before; None if anything may have."""

    def touches(self, *kinds: type[Thing]) -> bool:
        """Whether things of these kinds may look different than in the state before.

        All may, after a change of project or reader, and after an erasure.
        """
        names = {kind.__name__ for kind in kinds}
        return self.changed is None or any(kind in names for kind, _ in self.changed)

    def touches_slide(self, fingerprint: str) -> bool:
        return self.changed is None or any(scope == fingerprint for _, scope in self.changed)


def project_name(folder: Path) -> str:
    return "Default project" if folder == default_folder() else folder.name


def state_of(project: Project, before: ProjectState | None) -> ProjectState:
    database, undo, redo = project.database, project.next_undo, project.next_redo
    changed = None
    if before and (before.folder, before.reader) == (project.folder, project.reader):
        changed = database.added_since(before.last_record)
    return ProjectState(
        project.folder,
        project.reader,
        database.last_record(),
        undo.action if undo else None,
        redo.action if redo else None,
        project.backups.failure,
        None if changed and ("Erasure", "") in changed else changed,
    )

"""Who changed what, and the changes that were made to one thing on two workstations at once."""

from dataclasses import dataclass
from datetime import datetime

from histogui.domain.vote import Vote
from histogui.project.identity import reader_names
from histogui.project.records import Record, Thing, heads
from histogui.project.store import Project

_SETTLE_THEMSELVES = ("Item", "Placement", "Erasure")


@dataclass(frozen=True)
class Revision:
    """A line of the audit trail."""

    at: datetime
    reader: str
    """By name."""
    action: str
    model: str
    kind: str
    scope: str
    """The slide or case that the thing belongs to, if any."""
    thing: Thing | None
    """As it was left; None if it was deleted."""


@dataclass(frozen=True)
class Conflict:
    revisions: tuple[Revision, ...]
    """The last is in force until someone chooses."""


def audit_trail(
    project: Project, slide: str | None = None, limit: int = 500, skip: int = 0
) -> list[Revision]:
    """Newest first."""
    condition, values = ("1", []) if slide is None else ("scope = ?", [slide])
    records = project.database.records(
        f"{condition} ORDER BY at DESC LIMIT ? OFFSET ?", *values, limit, skip
    )
    names = reader_names(project)
    return [_revision(record, names) for record in records]


def first_recorded(project: Project, thing: Thing) -> datetime:
    """In local time."""
    return min(_times(project, thing))


def last_changed(project: Project, thing: Thing) -> datetime:
    """In local time."""
    return max(_times(project, thing))


def _times(project: Project, thing: Thing) -> list[datetime]:
    records = project.database.records("kind = ? AND thing = ?", type(thing).__name__, thing.id)
    return [datetime.fromisoformat(record.at).astimezone() for record in records]


def conflicts(project: Project) -> list[Conflict]:
    # Two heads need a record that is superseded twice, or two that supersede nothing.
    forks = project.database.query(
        "SELECT kind, thing FROM records GROUP BY kind, thing "
        "HAVING count(*) > count(DISTINCT supersedes) OR max(instr(supersedes, ' ')) > 0"
    )
    names = reader_names(project)
    found = []
    for kind, thing in forks:
        if kind not in _SETTLE_THEMSELVES:
            records = project.database.records("kind = ? AND thing = ?", kind, thing)
            revisions = [_revision(record, names) for record in heads(records).get(thing, [])]
            if any(_gist(other.thing) != _gist(revisions[0].thing) for other in revisions):
                found.append(Conflict(tuple(revisions)))
    return found


def resolve(project: Project, conflict: Conflict, chosen: Revision) -> None:
    """The other revisions stay in the audit trail."""
    with project.edit("resolve conflict") as edit:
        if chosen.thing:
            edit.put(chosen.thing)
        else:
            edit.delete(next(other.thing for other in conflict.revisions if other.thing))


def _gist(thing: Thing | None) -> object:
    return thing.answers if isinstance(thing, Vote) else thing


def _revision(record: Record, names: dict[str, str]) -> Revision:
    at, reader = datetime.fromisoformat(record.at), names.get(record.author, "")
    what = record.kind, record.scope, record.value()
    return Revision(at, reader, record.action, record.model, *what)

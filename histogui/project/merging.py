"""Work between workstations with no server: as one file, or through a shared folder."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from histogui.domain.conclusion import Conclusion
from histogui.domain.drawing import CorrectedRegion
from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import Membership
from histogui.domain.progress import Progress, Report, silent
from histogui.domain.vote import Item
from histogui.files import written_whole
from histogui.project.database import Database
from histogui.project.patches import picture_key
from histogui.project.records import KINDS, Record, Thing, heads, scope_of
from histogui.project.store import Project, new_id, now
from histogui.project.vetting import is_picture, is_plausible

SUFFIX = ".histowork"
_STEP = 500


@dataclass(frozen=True)
class Merged:
    """Afterwards, put `namesakes`, `conflicts` and `erased_elsewhere` to the user."""

    taken: Counter[str] = field(default_factory=Counter)
    """New or changed things by kind: "Vote", "Annotation", "Case" and so on."""
    sent: int = 0
    """Records written to the shared folder."""
    failures: tuple[str, ...] = ()
    """One sentence per file of the shared folder that was passed over."""


def export_work(project: Project, path: Path, report: Report = silent) -> None:
    """All of the project's human work with its pictures, as one file."""
    if path.resolve() == project.database.path.resolve():
        raise HistoGUIError(f"{path} is the project itself; export under another name.")
    _write(project, project.database.records(), path, report)


def merge_work(project: Project, path: Path, report: Report = silent) -> Merged:
    """Take in all that is new in a file of exported work, or none of it."""
    with Database(path, read_only=True) as source:
        return Merged(_take(project, source, report))


def synchronise(project: Project, folder: Path, report: Report = silent) -> Merged:
    """Merge every file in a shared folder, and add one with what none of them has.

    A workstation writes only files of its own, so a folder that is copied by a service will do.
    """
    if not folder.is_dir():
        raise HistoGUIError(f"{folder} cannot be reached; connect to it or choose another folder.")
    taken: Counter[str] = Counter()
    shared: set[str] = set()
    failures, outdated = [], []
    erased = project.database.erased()
    for path in sorted(folder.glob(f"[!.]*{SUFFIX}")):
        try:
            with Database(path, read_only=True) as source:
                taken += _take(project, source, report)
                if path.name.startswith(project.station) and _holds_erased(source, erased):
                    outdated.append(path)
                else:
                    shared |= source.record_ids()
        except HistoGUIError as error:
            failures.append(str(error))
    unsent = project.database.records_by_id(project.database.record_ids() - shared)
    if unsent:
        _write(project, unsent, folder / f"{project.station}-{new_id()[:8]}{SUFFIX}", report)
    for path in outdated:
        path.unlink()
    return Merged(taken, len(unsent), tuple(dict.fromkeys(failures)))


def _holds_erased(source: Database, erased: dict[str, str]) -> bool:
    return any(source.records("scope = ? AND at <= ? LIMIT 1", *pair) for pair in erased.items())


def _write(project: Project, records: Sequence[Record], path: Path, report: Report) -> None:
    with (
        written_whole(path) as draft,
        Database(draft, create=True) as target,
        target.migrate().transaction(),
    ):
        target.insert(records)
        with_pictures = (r.value() for r in records if r.kind in ("Item", "CorrectedRegion"))
        _copy_pictures(project.database, target, with_pictures, report)


def _take(project: Project, source: Database, report: Report) -> Counter[str]:
    database = project.database
    records = source.records_by_id(source.record_ids() - database.record_ids())
    things = {}
    for done, record in enumerate(records):
        if done % _STEP == 0:
            report(Progress(f"Checking {source.path.name}", done, len(records)))
        things[record.id] = _checked(record, source.path)
    if not records:
        return Counter()
    with database.transaction():
        records = _not_erased(database, records)
        database.insert(records)
        _copy_pictures(source, database, (things[record.id] for record in records), report)
    project.backups.start_if_due()
    return Counter(kind for kind, _ in {(record.kind, record.thing) for record in records})


def _checked(record: Record, path: Path) -> Thing | None:
    try:
        thing = record.value()
        sound = all(isinstance(value, str) for value in record[:-1])
        sound &= record.kind in KINDS and datetime.fromisoformat(record.at).tzinfo is not None
        sound &= thing is None or is_plausible(thing)
        if sound and (not thing or (thing.id, scope_of(thing)) == (record.thing, record.scope)):
            return thing
    except ValueError, KeyError, TypeError:
        pass
    raise HistoGUIError(f"{path} is damaged, so nothing was taken from it; export it again.")


def _not_erased(database: Database, records: list[Record]) -> list[Record]:
    """Keep out what was erased here, and what others have since added to an erased case.

    A slide that was opened here again after its erasure takes in later work only.
    """
    erased = database.erased()
    barred = {scope for scope in erased if not database.holds(scope)}
    latest = heads(record for record in records if record.kind == "Membership").values()
    members = [m for found in latest if isinstance(m := found[-1].value(), Membership)]
    in_erased_case = {m.slide for m in members if m.case in barred and not database.holds(m.slide)}
    database.purge(in_erased_case - barred, now())
    barred |= in_erased_case
    # Another workstation's own record of the same case would bring the patient's name back.
    emptied = {m.case for m in members} - {m.case for m in members if m.slide not in barred}
    # So would its conclusion, which can arrive long after the record of that case.
    concluded = (record.value() for record in records if record.kind == "Conclusion")
    emptied |= {
        c.case
        for c in concluded
        if isinstance(c, Conclusion) and c.slides and barred >= {*c.slides}
    }
    barred |= {case for case in emptied if not database.holds(case)}
    return [r for r in records if r.scope not in barred and r.at > erased.get(r.scope, "")]


def _copy_pictures(
    source: Database, target: Database, things: Iterable[Thing | None], report: Report
) -> None:
    wanted = {(t.picture, t.slide) for t in things if isinstance(t, Item | CorrectedRegion)}
    for done, (key, slide) in enumerate(sorted(wanted)):
        if done % _STEP == 0:
            report(Progress("Copying pictures", done, len(wanted)))
        png = source.picture(key)
        if picture_key(png) != key or not is_picture(png):
            raise HistoGUIError(f"{source.path} holds a damaged picture; copy or export it again.")
        target.insert_picture(key, slide, png)

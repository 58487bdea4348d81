"""Erasing a case for good. It is the one act that removes records, and has no undo."""

from collections.abc import Collection
from dataclasses import dataclass

from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import Case, Erasure
from histogui.project import backups
from histogui.project.cases import case_of_slides
from histogui.project.database import Database
from histogui.project.identity import Identities, reader_names
from histogui.project.store import Project, new_id, now


def erase_case(project: Project, case: Case) -> Erasure:
    """Remove the case and all work on its slides, backups included. The slides' files stay."""
    identity = Identities(project)
    id = identity(case.id)
    copies = {case.id} | {copy.id for copy in project.all(Case) if identity(copy.id) == id}
    slides = [slide for slide, owner in case_of_slides(project).items() if owner == id]
    return erase(project, copies, slides)


def erase(project: Project, cases: Collection[str], slides: Collection[str]) -> Erasure:
    """By id and fingerprint; for a slide that is in no case, give no cases."""
    erasure = Erasure(new_id(), tuple(sorted(cases)), tuple(sorted(slides)))
    scopes, at = (*cases, *slides), now()
    # Backups go first: if this is cut short, the case is still there to be erased again.
    project.backups.wait()
    backups.remove_drafts(project.folder)
    for path in backups.list_backups(project.folder):
        try:
            with Database(path) as backup:
                backup.purge(scopes, at)
        except HistoGUIError as error:
            raise HistoGUIError(
                f"The case could not be erased from the backup {path}, so it is still in the "
                "project; delete that file or make it writable, and erase again."
            ) from error
    with project.edit("erase case") as edit:
        project.database.purge(scopes, at)
        edit.put(erasure, undoable=False)
    project.forget_undo()
    return erasure


@dataclass(frozen=True)
class ErasedElsewhere:
    """A merge never destroys work: it asks. To agree, `erase(project, cases, slides)`."""

    by: str
    cases: tuple[str, ...]
    slides: tuple[str, ...]


def erased_elsewhere(project: Project) -> list[ErasedElsewhere]:
    """What another workstation has erased and this one still holds, with the slides added since."""
    database, names = project.database, reader_names(project)
    identity, case_of = Identities(project), case_of_slides(project)
    found = []
    for record in database.records("kind = 'Erasure'"):
        if isinstance(erasure := record.value(), Erasure):
            cases, slides = (
                tuple(s for s in scopes if database.holds(s) and s not in database.erased())
                for scopes in (erasure.cases, erasure.slides)
            )
            same = set(map(identity, cases))
            cases = tuple(case.id for case in project.all(Case) if identity(case.id) in same)
            slides = tuple(sorted({*slides, *(s for s in case_of if case_of[s] in same)}))
            if cases or slides:
                found.append(ErasedElsewhere(names.get(record.author, ""), cases, slides))
    return found

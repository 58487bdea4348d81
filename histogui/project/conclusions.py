"""Each reader's conclusion of a case."""

from histogui.domain.conclusion import MAX_COMMENT_LETTERS, Conclusion
from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import Case
from histogui.project.cases import slides
from histogui.project.identity import Identities
from histogui.project.store import Project


def conclusions(project: Project, case: Case) -> dict[str, Conclusion]:
    """By reader. Where cases or readers have been joined, the latest stands."""
    identity = Identities(project)
    return {identity(each.reader): each for each in _on(project, case)}


def own_conclusion(project: Project, case: Case) -> Conclusion | None:
    return conclusions(project, case).get(Identities(project)(project.reader.id))


def conclude(project: Project, case: Case, category: str, comment: str) -> None:
    """Replace the reader's conclusion; with neither a category nor a comment, withdraw it."""
    check_comment(comment)
    if project.get(Case, case.id) is None:
        raise HistoGUIError("That case is no longer in the project; choose another.")
    identity, comment = Identities(project), comment.strip()
    read = tuple(sorted(entry.fingerprint for entry in slides(project) if entry.case == case.id))
    with project.edit("conclude" if category or comment else "withdraw conclusion") as edit:
        new = Conclusion(case.id, edit.author, category, comment, read)
        for old in _on(project, case):
            replaced = old.id == new.id and (category or comment)
            if identity(old.reader) == identity(edit.author) and not replaced:
                edit.delete(old)
        if category or comment:
            edit.put(new)


def check_comment(comment: str) -> None:
    if len(comment) > MAX_COMMENT_LETTERS:
        raise HistoGUIError(
            f"The comment has {len(comment):,} characters; shorten it to {MAX_COMMENT_LETTERS:,}."
        )


def _on(project: Project, case: Case) -> list[Conclusion]:
    identity = Identities(project)
    return [each for each in project.all(Conclusion) if identity(each.case) == identity(case.id)]

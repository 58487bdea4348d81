"""What the readers have said of a case, as far as one report may show it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from histogui.domain.adequacy import GroupVerdict
from histogui.domain.ballot import Ballot
from histogui.domain.conclusion import Conclusion
from histogui.domain.task import Task
from histogui.project.adequacy import verdicts
from histogui.project.ballots import ballots, voted_tasks
from histogui.project.conclusions import conclusions
from histogui.project.history import last_changed
from histogui.project.identity import Identities, reader_names
from histogui.project.store import Project
from histogui.report.survey import Survey


@dataclass(frozen=True)
class Readings:
    """Readers go by id. Whoever makes the report comes first, then the others by name."""

    names: dict[str, str]
    me: str
    conclusions: list[tuple[str, Conclusion, datetime]]
    groups: dict[str, list[GroupVerdict]]
    """In the order of the slides."""
    ballots: dict[Task, list[Ballot]]
    """Only those with an answer."""


def read_readings(project: Project, survey: Survey, own_only: bool) -> Readings:
    names, me = reader_names(project), Identities(project)(project.reader.id)

    def shown[T](by_reader: Mapping[str, T]) -> dict[str, T]:
        order = sorted(by_reader, key=lambda reader: (reader != me, names.get(reader, "")))
        return {reader: by_reader[reader] for reader in order if reader == me or not own_only}

    def answered(ballot: Ballot) -> Ballot:
        votes = {reader: vote for reader, vote in shown(ballot.votes).items() if vote.answers}
        return replace(ballot, votes=votes, adjudicated={} if own_only else ballot.adjudicated)

    slides = [slide.entry.fingerprint for slide in survey.slides]
    groups: dict[str, list[GroupVerdict]] = {}
    for slide in slides:
        for reader, judged in verdicts(project, slide).items():
            groups.setdefault(reader, []).extend(judged)
    voted = {}
    for task in voted_tasks(project):
        found = (answered(each) for slide in slides for each in ballots(project, task, slide))
        if cast := [
            each for each in found if (each.votes or each.adjudicated) and not each.retired
        ]:
            voted[task] = cast
    concluded = shown(conclusions(project, survey.case)).items()
    dated = [(reader, each, last_changed(project, each)) for reader, each in concluded]
    return Readings(names, me, dated, shown(groups), voted)

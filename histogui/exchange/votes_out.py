"""Votes and their consensus as CSV, a row per answer."""

from collections.abc import Iterator
from pathlib import Path

from histogui.domain.ballot import Ballot
from histogui.domain.drawing import bounds
from histogui.domain.task import NOT_TARGET, Task
from histogui.domain.vote import CANNOT_ASSESS, questions
from histogui.exchange.csv_writer import write_csv
from histogui.project.ballots import ballots
from histogui.project.cases import case_of_slides, cases, slides
from histogui.project.identity import reader_names
from histogui.project.store import Project

_WHERE = ("case", "slide", "item", "x", "y", "retired")


def export_votes(project: Project, task: Task, path: Path) -> int:
    """Returns the number of rows, as does `export_consensus`."""
    names = reader_names(project)
    columns = ("reader", "question", "answer", "first_blind_answer", "check_vote", "queue",
               "model_visible", "model", "first_voted")  # fmt: skip
    rows = (
        (*where, names.get(reader, reader), question, vote.answers.get(question),
         vote.blind.get(question), vote.check and question in vote.blind,
         vote.circumstances.queue, vote.circumstances.model_visible, vote.circumstances.model,
         vote.since)
        for where, ballot in _located(project, task)
        for reader, vote in sorted(ballot.votes.items())
        for question in (*questions(task), NOT_TARGET.key)
        if question in vote.answers or question in vote.blind
    )  # fmt: skip
    return write_csv(path, _WHERE + columns, rows)


def export_consensus(project: Project, task: Task, path: Path) -> int:
    rows = (
        (*where, question, *_outcome(ballot, question))
        for where, ballot in _located(project, task)
        for question in (*questions(task), NOT_TARGET.key)
        if ballot.count(question) or ballot.settled(question)
    )
    return write_csv(path, (*_WHERE, "question", "answer", "basis", "votes_for", "votes"), rows)


def _outcome(ballot: Ballot, question: str) -> tuple[object, ...]:
    answer, count = ballot.consensus(question), ballot.count(question)
    if ballot.settled(question):
        answer, basis = answer or CANNOT_ASSESS, "adjudicated"
    elif ballot.disputed(question):
        basis = "tie" if ballot.tied(question) else "majority"
    else:
        basis = "unanimous" if count.total() > 1 else "one reader"
    return answer, basis, count[answer] if answer else None, count.total()


def _located(project: Project, task: Task) -> Iterator[tuple[tuple[object, ...], Ballot]]:
    case_names = {case.id: case.name for case in cases(project)}
    case_of = {slide: case_names[case] for slide, case in case_of_slides(project).items()}
    slide_names = {entry.fingerprint: entry.name for entry in slides(project)}
    for ballot in ballots(project, task):
        item = ballot.item
        slide = item.imported_as or slide_names.get(item.slide, item.slide)
        x, y = (round(value, 2) for value in bounds(item.outline).centre)
        yield (case_of.get(item.slide), slide, item.id, x, y, ballot.retired), ballot

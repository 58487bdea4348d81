"""The readers' votes, with nothing of the model's among them."""

from collections.abc import Mapping, Sequence

import numpy as np
from reportlab.lib.units import mm
from reportlab.platypus import Flowable

from histogui.domain.ballot import Ballot
from histogui.domain.geometry import halo
from histogui.domain.task import Label, Task
from histogui.domain.telling import in_brief
from histogui.domain.vote import CLASS, PRESENT, Item
from histogui.project.ballots import on_outlines
from histogui.project.patches import load_picture
from histogui.project.store import Project
from histogui.report import layout
from histogui.report.figures import Figure, Ring
from histogui.report.key_items import KeyItem
from histogui.report.layout import READERS, Cell, Story, beside, table
from histogui.report.lettering import shortened, text
from histogui.report.readings import Readings
from histogui.report.survey import Survey
from histogui.results import wording
from histogui.results.wording import examples

MOST_LISTED = 12

_ORDER = "Key findings come first, then those in which the readers found most."
_FEATURES = " The features named are present; “open” ones were not answered."
_MOST_READERS = 12
_SIDE = 21 * mm

type Listed = list[tuple[Ballot, int | None]]
"""Each with the number of the key item that it is on, if any."""


def listed_ballots(task: Task, ballots: Sequence[Ballot], keys: Sequence[KeyItem]) -> Listed:
    """Those on key items, then those in which the readers found most."""
    numbered: Listed = []
    for key in (key for key in keys if key.results.card.task.name == task.name):
        here = [each for each in ballots if each.item.slide == key.results.request.fingerprint]
        numbered += [(each, key.number) for each in on_outlines(here, [key.outline]).values()]

    def interest(ballot: Ballot) -> tuple[float, int]:
        found = sum(label.weight for label in task.labels if _agreed(ballot, task, label))
        return found, len(ballot.disputes(task))

    taken = {ballot.item.id for ballot, _ in numbered}
    rest = sorted(
        (each for each in ballots if each.item.id not in taken), key=interest, reverse=True
    )
    return [*numbered, *((ballot, None) for ballot in rest)][:MOST_LISTED]


def votes_part(
    project: Project, survey: Survey, readings: Readings, listed: Mapping[Task, Listed]
) -> Story:
    if not readings.ballots:
        return [
            *layout.part("Readers’ votes", READERS, 50),
            text("No vote has been cast.", "muted"),
        ]
    names = {slide.entry.fingerprint: slide.entry.name for slide in survey.slides}
    story: Story = []
    for task, ballots in readings.ballots.items():
        story += layout.part(f"Readers’ votes · {task.title}", READERS, 90 * mm)
        story += _tally(task, ballots, readings)
        if len(ballots) > MOST_LISTED:
            story.append(text(f"{MOST_LISTED} of the {len(ballots):,} voted on", "heading"))
        else:
            story.append(text("What was voted on", "heading"))
        story.append(text(_ORDER + _FEATURES * task.multi_label, "lead"))
        cells: list[Story] = [
            [_entry(project, task, ballot, _caption(ballot.item, names, number), readings)]
            for ballot, number in listed[task]
        ]
        story += layout.grid(cells, 2)
    return story


def _agreed(ballot: Ballot, task: Task, label: Label) -> bool:
    question, answer = (label.key, PRESENT) if task.multi_label else (CLASS, label.key)
    return not ballot.not_target and ballot.consensus(question) == answer


def _tally(task: Task, ballots: Sequence[Ballot], readings: Readings) -> Story:
    targets = [ballot for ballot in ballots if not ballot.not_target]
    rows = []
    for label in task.labels:
        question = label.key if task.multi_label else CLASS
        answered = sum(ballot.consensus(question) is not None for ballot in targets)
        agreed = sum(_agreed(ballot, task, label) for ballot in targets)
        differ = sum(
            ballot.disputed(question) and (task.multi_label or label.key in ballot.count(CLASS))
            for ballot in targets
        )
        if answered or differ:
            found = f"{agreed:,} of {answered:,}" if answered else "no majority"
            rows.append([label.title, found, f"{differ:,}"])
    voters = sorted({readings.names[reader] for ballot in ballots for reader in ballot.votes})
    told = f"Votes on {examples(len(ballots), task)}, by {', '.join(voters) or 'adjudication'}."
    if aside := len(ballots) - len(targets):
        told += f" Not target cells: {aside:,}."
    header = (
        "Feature" if task.multi_label else "Class",
        "Found, of those answered",
        "Readers differ",
    )
    note = (
        "By adjudication, else by majority; a tie is no answer. Readers choose what they vote on, "
        "so these are not shares of the slide."
    )
    tallied = [table(header, rows, (2, 1, 1), figures_from=1), text(note, "note")]
    return [text(told), *(tallied if rows else [])]


def _caption(item: Item, names: Mapping[str, str], number: int | None) -> str:
    x, y = np.mean(item.outline, axis=0).tolist()
    place = f"{shortened(names[item.slide], 28)} at {x:.0f}, {y:.0f}"
    return f"Key finding {number} · {place}" if number else place


def _entry(
    project: Project, task: Task, ballot: Ballot, caption: str, readings: Readings
) -> Flowable:
    item, outline = ballot.item, np.array(ballot.item.outline)
    if task.unit == "nucleus":
        outline = halo(outline)
    marks = [] if item.imported_as else [Ring(outline)]
    figure = Figure(
        load_picture(project, item.picture), item.patch, (_SIDE, _SIDE), marks, item.mpp
    )
    lines: Story = [text(caption, "faint")]
    if ballot.adjudicated:
        lines.append(text(f"Adjudicated: {in_brief(task, ballot.adjudicated)}", "strong"))
    for reader, vote in list(ballot.votes.items())[:_MOST_READERS]:
        name = shortened(readings.names[reader], 60) + " (blind)" * (vote.blind == vote.answers)
        lines.append(text(f"{name}: {in_brief(task, vote.answers)}", "cell"))
    if (more := len(ballot.votes) - _MOST_READERS) > 0:
        lines.append(text(f"and {wording.counted(more, 'more reader')}", "faint"))
    cells: list[Cell] = [figure, lines]
    return beside([cells], (_SIDE + 5, layout.column_width(2) - _SIDE - 5))

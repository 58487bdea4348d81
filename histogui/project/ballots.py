"""Reading votes back. Which items are the same nucleus is worked out here, and never stored."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from histogui.domain.arrays import Outline
from histogui.domain.ballot import Ballot
from histogui.domain.corrections import arrays, retired
from histogui.domain.drawing import Correction
from histogui.domain.geometry import match
from histogui.domain.task import NOT_TARGET, Task
from histogui.domain.vote import Adjudication, Item, ReadingList, Vote
from histogui.project.identity import Identities
from histogui.project.store import Project
from histogui.project.voting import item_prefix, tasks


def voted_tasks(project: Project) -> list[Task]:
    """The tasks that have items in this project."""
    first = "SELECT 1 FROM records WHERE kind = 'Item' AND thing > ? AND thing < ? LIMIT 1"
    return [
        task
        for task in tasks(project).values()
        if project.database.query(first, (item_prefix(task), item_prefix(task) + "~"))
    ]


def ballots(project: Project, task: Task, slide: str | None = None) -> list[Ballot]:
    """Of one slide or of all, including the items of reading lists that have no vote yet."""
    prefix = item_prefix(task)
    by_slide = defaultdict(list)
    for item in project.all(Item, slide, prefix):
        by_slide[item.slide].append(item)
    corrections = defaultdict(list)
    for correction in project.all(Correction, slide) if task.unit == "nucleus" else ():
        corrections[correction.slide].append(correction)

    blank = []
    for fingerprint, items in sorted(by_slide.items()):
        items.sort(key=lambda item: (item.origin, item.imported_as, item.id))
        old = np.zeros(len(items), np.bool_)
        if fingerprint in corrections:
            old = retired(_outlines(items), corrections[fingerprint])
        for is_old in (False, True):
            twins = _same_nuclei([items[row] for row in np.flatnonzero(old == is_old).tolist()])
            blank += [Ballot(tuple(same), {}, {}, is_old) for same in twins]
    votes, finals = project.all(Vote, slide, prefix), project.all(Adjudication, slide, prefix)
    return _filled(blank, votes, finals, Identities(project))


def refreshed(project: Project, stale: Ballot | Item) -> Ballot:
    """One ballot as it stands now, however large the project: for after a vote or an undo."""
    ballot = Ballot((stale,), {}, {}) if isinstance(stale, Item) else stale
    votes = [vote for item in ballot.items for vote in project.all(Vote, prefix=item.id)]
    finals = [final for item in ballot.items if (final := project.get(Adjudication, item.id))]
    if len(ballot.items) > 1:  # Among twins the order of changes matters.
        changed = project.database.query(
            "SELECT thing, max(at) FROM records WHERE kind IN ('Vote', 'Adjudication') "
            f"AND thing IN ({', '.join('?' * len(votes + finals))}) GROUP BY thing",
            [thing.id for thing in votes + finals],
        )
        times = dict(changed)
        votes.sort(key=lambda vote: times[vote.id])
        finals.sort(key=lambda final: times[final.id])
    return _filled([ballot], votes, finals, Identities(project))[0]


def on_outlines(found: Sequence[Ballot], outlines: Sequence[Outline]) -> dict[int, Ballot]:
    """By position in `outlines`: the ballots of one slide that belong to them, at IoU 0.5."""
    current = [ballot for ballot in found if not ballot.retired]
    pairs = match(outlines, _outlines(ballot.item for ballot in current))
    return {row: current[index] for row, index in pairs.tolist()}


def of_list(found: Sequence[Ballot], reading_list: ReadingList) -> list[Ballot]:
    """A reading list's ballots, in its order. Those of erased cases are gone."""
    by_item = {item.id: ballot for ballot in found for item in ballot.items}
    listed = (by_item[id] for id in reading_list.items if id in by_item)
    return list({ballot.item.id: ballot for ballot in listed}.values())


def _outlines(items: Iterable[Item]) -> list[Outline]:
    return arrays([item.outline for item in items])


def _same_nuclei(items: Sequence[Item]) -> list[list[Item]]:
    by_origin = defaultdict(list)
    for item in items:
        by_origin[item.origin].append(item)
    groups: list[list[Item]] = []
    for batch in by_origin.values():
        known = _outlines(group[0] for group in groups)
        partners = dict(match(_outlines(batch), known).tolist()) if known else {}
        for row, item in enumerate(batch):
            if row in partners:
                groups[partners[row]].append(item)
            else:
                groups.append([item])
    return groups


def _filled(
    blank: Sequence[Ballot], votes: list[Vote], finals: list[Adjudication], identity: Identities
) -> list[Ballot]:
    row_of = {item.id: row for row, ballot in enumerate(blank) for item in ballot.items}
    cast: list[dict[str, Vote]] = [{} for _ in blank]
    settled: list[dict[str, str]] = [{} for _ in blank]
    for vote in votes:
        if vote.item in row_of and (vote.answers or vote.blind):
            by_reader, reader = cast[row_of[vote.item]], identity(vote.reader)
            by_reader[reader] = _joined(by_reader[reader], vote) if reader in by_reader else vote
    for final in finals:
        if final.item in row_of:
            settled[row_of[final.item]] = _overlaid(settled[row_of[final.item]], final.answers)
    return [
        Ballot(ballot.items, by_reader, answers, ballot.retired)
        for ballot, by_reader, answers in zip(blank, cast, settled, strict=True)
    ]


def _joined(older: Vote, newer: Vote) -> Vote:
    """One reader's two votes on one nucleus: the later answers, and the first blind ones."""
    first = min(older, newer, key=lambda vote: vote.since)
    return replace(
        newer,
        answers=_overlaid(older.answers, newer.answers),
        blind=first.blind,
        check=first.check,
        informed=older.informed or newer.informed,
        since=first.since,
    )


def _overlaid(older: dict[str, str], newer: dict[str, str]) -> dict[str, str]:
    return newer if NOT_TARGET.key in older | newer else older | newer

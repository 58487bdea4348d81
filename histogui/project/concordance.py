"""Agreement in a project, from each reader's first blind vote."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from histogui.domain.arrays import Ints
from histogui.domain.ballot import Ballot, said
from histogui.domain.task import Task
from histogui.domain.vote import Answers, choices, questions
from histogui.project.identity import reader_names
from histogui.project.placement import placements
from histogui.project.store import Project
from histogui.stats.agreement import UNRATED, Agreement, Kappa, agreement, cohen_kappa


@dataclass(frozen=True)
class Concordance:
    """On one question. Readers go by name."""

    readers: Agreement
    with_model: dict[str, Kappa]
    disagreements: list[Ballot]
    """Where the blind answers differ, adjudicated or not."""


def concordance(
    project: Project,
    task: Task,
    ballots: Sequence[Ballot],
    model: Mapping[str, Answers] | None = None,
) -> dict[str, Concordance]:
    """By question. `model` holds a model's calls by the id of each ballot's `item`."""
    names, placed = reader_names(project), placements(project)
    ids = {id for ballot in ballots for id, vote in ballot.votes.items() if vote.blind}
    readers = sorted(ids, key=lambda id: names.get(id, id))
    named = [names.get(id, id) for id in readers]
    groups = [placed[s].group if (s := b.item.slide) in placed else s for b in ballots]
    answers = [[b.votes[id].blind if id in b.votes else {} for id in readers] for b in ballots]
    calls = [[(model or {}).get(ballot.item.id, {})] for ballot in ballots]
    found = {}
    for question in questions(task):
        rated = ratings(answers, task, question).reshape(len(ballots), len(readers))
        called = ratings(calls, task, question).ravel()
        against = {n: cohen_kappa(rated[:, i], called, groups) for i, n in enumerate(named)}
        differ = ((rated != UNRATED) & (rated != rated.max(1, keepdims=True, initial=0))).any(1)
        found[question] = Concordance(
            agreement(rated, named, groups),
            {name: kappa for name, kappa in against.items() if kappa.items},
            [ballots[row] for row in np.flatnonzero(differ).tolist()],
        )
    return found


def ratings(answers: Sequence[Sequence[Answers]], task: Task, question: str) -> Ints:
    """Answers by item and reader, as the numbers that `stats.agreement` takes."""
    numbers: dict[str | None, int] = {c: i for i, c in enumerate(choices(task, question))}
    rows = [[numbers.get(said(one, question), UNRATED) for one in row] for row in answers]
    return np.array(rows, np.int64)

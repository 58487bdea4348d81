"""All the votes on one item, and what they come to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from histogui.domain.arrays import Ints
from histogui.domain.task import NOT_TARGET, Task
from histogui.domain.vote import (
    ABSENT,
    CANNOT_ASSESS,
    CLASS,
    PRESENT,
    Answers,
    Item,
    Vote,
    questions,
)


def said(answers: Answers, question: str) -> str | None:
    """The answer that counts, if any. Whoever graded an item took it for a target."""
    rejected = answers.get(NOT_TARGET.key) == PRESENT
    if question == NOT_TARGET.key:
        return (PRESENT if rejected else ABSENT) if answers else None
    answer = answers.get(question)
    return None if rejected or answer == CANNOT_ASSESS else answer


@dataclass(frozen=True)
class Ballot:
    items: tuple[Item, ...]
    """Several where different analyses outlined the same nucleus."""
    votes: dict[str, Vote]
    """By reader."""
    adjudicated: Answers
    retired: bool = False
    """Its nucleus has since been split or merged, so it stands for no present outline."""

    @property
    def item(self) -> Item:
        """The one to show and to vote on."""
        return self.items[0]

    def count(self, question: str) -> Counter[str]:
        answers = (said(vote.answers, question) for vote in self.votes.values())
        return Counter(answer for answer in answers if answer)

    def consensus(self, question: str) -> str | None:
        """The adjudicated answer, else the commonest. None for a tie or no answer."""
        if self.settled(question):
            return said(self.adjudicated, question)
        top = self.count(question).most_common(2)
        return top[0][0] if len(top) == 1 or (top and top[0][1] > top[1][1]) else None

    def tied(self, question: str) -> bool:
        return self.disputed(question) and self.consensus(question) is None

    def disputed(self, question: str) -> bool:
        """Readers differ, and nobody has adjudicated."""
        return not self.settled(question) and len(self.count(question)) > 1

    def disputes(self, task: Task) -> list[str]:
        return [q for q in (*questions(task), NOT_TARGET.key) if self.disputed(q)]

    @property
    def not_target(self) -> bool:
        """It is a white cell or debris, and leaves the counts."""
        return self.consensus(NOT_TARGET.key) == PRESENT

    def settled(self, question: str) -> bool:
        """By adjudication."""
        final = self.adjudicated
        return bool(final) and (
            question in (*final, NOT_TARGET.key) or said(final, NOT_TARGET.key) == PRESENT
        )


def tally(ballots: Sequence[Ballot], task: Task) -> tuple[Ints, Ints]:
    """Per ballot and label: how many readers chose it, and how many answered.

    An adjudicated answer counts as one unopposed vote.
    """
    counts = np.zeros((2, len(ballots), len(task.keys)), np.int64)
    for row, ballot in enumerate(ballots):
        for column, key in enumerate(task.keys):
            question, chosen = (key, PRESENT) if task.multi_label else (CLASS, key)
            final = said(ballot.adjudicated, question)
            count = Counter([final]) if final else ballot.count(question)
            counts[:, row, column] = count[chosen], count.total()
    return counts[0], counts[1]

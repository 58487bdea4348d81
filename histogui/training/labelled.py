"""A classifier's examples as arrays: pictures, votes, and the truth that may measure a model."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from histogui.catalog.card import Material
from histogui.domain.arrays import Bools, Floats, Ints, Pixels
from histogui.domain.progress import Progress, Report
from histogui.domain.task import Task
from histogui.examples.crop import View
from histogui.examples.example import Example, Examples, count_votes, picture
from histogui.stats.smoothing import has_majority

MIN_CHECK_ITEMS, MIN_CHECK_GROUPS = 40, 2
"""With fewer measurable examples, or from fewer groups, nothing is calibrated or scored."""


@dataclass(frozen=True)
class Labelled:
    examples: Examples
    keys: tuple[str, ...]
    votes: Ints
    """Counts per class: (items, classes), or (items, labels, 2) for a multi-label task."""
    truth: Floats
    """(items, labels): the majority of check votes as 1 or 0, else NaN."""
    groups: Ints

    @property
    def multi_label(self) -> bool:
        return self.examples.task.multi_label

    @property
    def measurable(self) -> Bools:
        return ~np.isnan(self.truth).all(axis=1)

    def can_measure(self, rows: Ints) -> bool:
        return (
            len(rows) >= MIN_CHECK_ITEMS and len(np.unique(self.groups[rows])) >= MIN_CHECK_GROUPS
        )

    def material(self, rows: Ints, same_slides: bool = False) -> Material:
        return Material(
            items=len(rows),
            groups=len(np.unique(self.groups[rows])),
            same_slides=same_slides,
            local=self.examples.local,
        )


def tabulate(examples: Examples, keys: Sequence[str], unseen: Bools) -> Labelled:
    """Only `unseen` examples get a truth: no others may measure the model."""

    def votes(check_only: bool) -> Ints:
        present, answered = count_votes(examples.items, examples.task, keys, check_only)
        return np.stack([answered - present, present], -1) if examples.task.multi_label else present

    _, groups = np.unique([example.group for example in examples.items], return_inverse=True)
    truth = np.where(unseen[:, None], majority(votes(True)), np.nan)
    return Labelled(examples, tuple(keys), votes(False), truth, groups)


def majority(votes: Ints) -> Floats:
    winners = np.where(
        has_majority(votes)[..., None], votes == votes.max(-1, keepdims=True), np.nan
    )
    return winners[..., 1] if votes.ndim == 3 else winners


def read_pictures(items: Sequence[Example], task: Task, view: View, report: Report) -> Pixels:
    stack = np.empty((len(items), view.size_px, view.size_px, 3), np.uint8)
    pool = ThreadPoolExecutor(4)
    try:
        for n, pixels in enumerate(pool.map(partial(picture, task=task, view=view), items)):
            stack[n] = pixels
            report(Progress("Reading the pictures", n + 1, len(items)))
    finally:
        pool.shutdown(cancel_futures=True)
    return stack

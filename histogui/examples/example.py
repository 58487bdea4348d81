"""Labelled pictures, whether they come from a table or from a project."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from histogui.domain.arrays import Ints, Pixels
from histogui.domain.lab import Side
from histogui.domain.task import NOT_TARGET, Task
from histogui.examples.crop import View, example_view, frame


@dataclass(frozen=True)
class Reading:
    """What one reader said of one example.

    `answers` maps label keys to present or absent, and leaves out what was not answered. In a
    single-label task it holds just the chosen class, as True. "Not a target cell" is
    `{NOT_TARGET.key: True}`.
    """

    reader: str
    answers: Mapping[str, bool]
    check: bool = True
    """Cast blind on an item drawn at random, so fit to measure a model with."""
    blind: Mapping[str, bool] | None = None
    """The first, blind answers, if they were corrected since. They measure; `answers` train."""


@dataclass(frozen=True)
class Example:
    name: str
    load: Callable[[], Pixels]
    """Reads the picture: a tile, a nucleus on white, or a field with outlines."""
    group: str
    """The case, else the slide, else the image itself."""
    mpp: float | None = None
    split: Side | None = None
    readings: tuple[Reading, ...] = ()
    adjudicated: Mapping[str, bool] | None = None
    """Final answers, which overrule the readings."""
    load_instances: Callable[[], Ints] | None = None
    """For an outlines task, reads a map of the picture's size with one number per nucleus."""
    source: str = ""
    """The name of the data set, where several are trained on together."""
    stain: str = ""
    """As its case or the user states it."""


@dataclass(frozen=True)
class Examples:
    task: Task
    items: tuple[Example, ...]
    local: bool = False
    """They are this lab's own, from a project."""

    @property
    def stains(self) -> str | None:
        """For the card of a model that learns from them or is checked on them."""
        stated = {example.stain for example in self.items if example.split != "test"}
        return ", ".join(sorted(stated - {""})) or None


def picture(example: Example, task: Task, view: View) -> Pixels:
    """An example as `view` sees it. One of unknown scale is taken to span the task's picture."""
    pixels = example.load()
    known = example.mpp if task.mpp else None
    mpp = known or example_view(task).side_um / min(pixels.shape[:2])
    return frame(pixels, mpp, view, task.unit == "nucleus")


def count_votes(
    items: Sequence[Example], task: Task, keys: Sequence[str], check_only: bool = False
) -> tuple[Ints, Ints]:
    """Per example and key: how many readers said present, and how many answered.

    An adjudicated answer counts as one unopposed vote.
    """
    counts = np.zeros((len(items), len(keys), 2), np.int64)
    for row, example in zip(counts, items, strict=True):
        readings = [reading.answers for reading in example.readings]
        if check_only:
            readings = [each.blind or each.answers for each in example.readings if each.check]
            if not readings:
                continue
        for cell, key in zip(row, keys, strict=True):
            final = _answer(example.adjudicated or {}, key, task)
            said: list[bool | None] = (
                [final] if final is not None else [_answer(r, key, task) for r in readings]
            )
            cell[:] = said.count(True), len(said) - said.count(None)
    return counts[..., 0], counts[..., 1]


def _answer(answers: Mapping[str, bool], key: str, task: Task) -> bool | None:
    if key == NOT_TARGET.key:  # whoever graded a nucleus took it for a target cell
        return answers.get(key, False) if answers else None
    if task.multi_label:
        return answers.get(key)
    return answers.get(key, False) if answers and not answers.get(NOT_TARGET.key) else None

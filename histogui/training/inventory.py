"""What a project has to train and measure a model with, by the engine's own rules. No torch."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from histogui.catalog.card import ModelCard
from histogui.domain.arrays import Bools
from histogui.domain.drawing import CorrectedRegion
from histogui.domain.lab import Case
from histogui.domain.task import NOT_TARGET, Label, Task
from histogui.examples.example import Example, Examples, count_votes
from histogui.examples.from_project import read_project
from histogui.project import cases
from histogui.project.annotations import outlines_in
from histogui.project.placement import placements
from histogui.project.store import Project
from histogui.training import splits
from histogui.training.labelled import MIN_CHECK_GROUPS, MIN_CHECK_ITEMS, majority, tabulate


@dataclass(frozen=True)
class Evidence:
    """Examples that may measure a model, and the cases that they are from."""

    items: int
    groups: int

    @property
    def items_needed(self) -> int:
        return max(MIN_CHECK_ITEMS - self.items, self.groups_needed)

    @property
    def groups_needed(self) -> int:
        return max(MIN_CHECK_GROUPS - self.groups, 0)


@dataclass(frozen=True)
class LabelCount:
    label: Label
    present: int
    answered: int
    """Examples with a majority answer."""
    checked: int
    """Of those that are present, how many are so by check votes."""


@dataclass(frozen=True)
class Share:
    """A reader's or a case's part of the examples."""

    name: str
    items: int
    checked: int
    test: bool = False


@dataclass(frozen=True)
class Inventory:
    task: Task
    items: int
    trainable: int
    """Those outside the test cases."""
    outlines: int
    """In the corrected regions of an outlines task."""
    labels: tuple[LabelCount, ...]
    readers: tuple[Share, ...]
    cases: tuple[Share, ...]
    calibrating: Evidence
    testing: Evidence


def take_inventory(folder: Path, task: Task, in_use: ModelCard | None) -> Inventory:
    """For a model that starts from the one in use, whose cases can no longer measure it."""
    examples, cards = read_project(folder, task), [in_use] if in_use else []
    with Project.read(folder) as project:
        names = _group_names(project)
        regions = project.all(CorrectedRegion) if task.kind == "outlines" else []
        outlines = sum(len(outlines_in(project, region)) for region in regions)
    items, is_test = examples.items, _is_test(examples)
    return Inventory(
        task=task,
        items=len(items),
        trainable=int((~is_test).sum()),
        outlines=outlines,
        labels=_labels(examples),
        readers=_readers(items),
        cases=_cases(items, names),
        calibrating=_evidence(examples, splits.unseen(items, cards, as_parents=True) & ~is_test),
        testing=testing(examples, cards),
    )


def testing(examples: Examples, cards: Sequence[ModelCard]) -> Evidence:
    """What there is in the test cases to compare these models on."""
    return _evidence(examples, splits.unseen(examples.items, cards) & _is_test(examples))


def cases_by_group(project: Project) -> dict[str, Case]:
    by_id, case_of = {case.id: case for case in cases.cases(project)}, cases.case_of_slides(project)
    return {
        placement.group: by_id[case_of[slide]]
        for slide, placement in placements(project).items()
        if case_of.get(slide) in by_id
    }


def _group_names(project: Project) -> dict[str, str]:
    slides = {entry.fingerprint: entry.name for entry in cases.slides(project)}
    return slides | {group: case.name for group, case in cases_by_group(project).items()}


def _is_test(examples: Examples) -> Bools:
    return np.array([example.split == "test" for example in examples.items], bool)


def _evidence(examples: Examples, allowed: Bools) -> Evidence:
    if examples.task.kind != "outlines" and allowed.any():
        allowed = tabulate(examples, examples.task.keys, allowed).measurable
    groups = {examples.items[row].group for row in np.flatnonzero(allowed).tolist()}
    return Evidence(int(allowed.sum()), len(groups))


def _labels(examples: Examples) -> tuple[LabelCount, ...]:
    task, items = examples.task, examples.items
    if task.kind == "outlines" or not items:
        return ()
    rejected = task.multi_label and count_votes(items, task, [NOT_TARGET.key])[0].any()
    labels = (*task.labels, NOT_TARGET) if rejected else task.labels
    data = tabulate(examples, [label.key for label in labels], np.ones(len(items), bool))
    return tuple(
        LabelCount(label, int((said == 1).sum()), int((said >= 0).sum()), int((truth == 1).sum()))
        for label, said, truth in zip(labels, majority(data.votes).T, data.truth.T, strict=True)
    )


def _readers(items: Sequence[Example]) -> tuple[Share, ...]:
    checks = defaultdict(list)
    for example in items:
        for reading in example.readings:
            checks[reading.reader].append(reading.check)
    return tuple(Share(name, len(own), sum(own)) for name, own in sorted(checks.items()))


def _cases(items: Sequence[Example], names: dict[str, str]) -> tuple[Share, ...]:
    by_group = defaultdict(list)
    for example in items:
        by_group[example.group].append(example)
    shares = (
        Share(
            names.get(group, "A slide that is not listed"),
            len(own),
            sum(any(reading.check for reading in example.readings) for example in own),
            own[0].split == "test",
        )
        for group, own in by_group.items()
    )
    return tuple(sorted(shares, key=lambda share: share.name.casefold()))

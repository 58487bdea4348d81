"""The few nuclei or tiles of a case that are shown with their heatmaps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from histogui.domain.arrays import Ints, Outline
from histogui.domain.task import Label
from histogui.report.counts import counted_labels
from histogui.report.survey import Finding, fragments_of
from histogui.results import ranking
from histogui.results.fragments import MAX_REGIONS
from histogui.results.results import Results, tile_stride

MOST_NUCLEI = 9
MOST_TILES = 6

_Pick = tuple[Finding, int, Label]


@dataclass(frozen=True, eq=False)
class KeyItem:
    number: int
    finding: Finding
    row: int
    label: Label
    """What it is shown for, and its heatmap is of."""

    @property
    def results(self) -> Results:
        return self.finding.results

    @property
    def centre(self) -> tuple[float, float]:
        x, y = self.results.shapes.centres[self.row].tolist()
        return x, y

    @cached_property
    def outline(self) -> Outline:
        return self.results.outlines(np.array([self.row]))[0]


def key_items(findings: Sequence[Finding], first_number: int = 1) -> list[KeyItem]:
    """Of one model's findings. An item that the model declines is never one."""
    card = findings[0].results.card
    if not counted_labels(card):
        return []
    tiled = card.task.unit == "tile"
    picks = _strongest_regions(findings) if tiled else _best_of_each_feature(findings)
    chosen = islice(
        _distinct([*picks, *_top_ranked(findings)]), MOST_TILES if tiled else MOST_NUCLEI
    )
    return [KeyItem(number, *pick) for number, pick in enumerate(chosen, first_number)]


def _distinct(picks: Sequence[_Pick]) -> Iterator[_Pick]:
    """No nucleus twice, and no two tiles that overlap."""
    taken: list[_Pick] = []
    for finding, row, label in picks:
        results, task = finding.results, finding.results.card.task
        apart = 1.99 * tile_stride(task, results.request.mpp) if task.unit == "tile" else 0
        others = results.shapes.centres[[at for where, at, _ in taken if where is finding]]
        if (np.abs(others - results.shapes.centres[row]).max(axis=1) > apart).all():
            taken.append((finding, row, label))
            yield taken[-1]


def _best_of_each_feature(findings: Sequence[Finding]) -> Iterator[_Pick]:
    """The top of the ranking alone would show one kind of nucleus over and over."""
    labels = sorted(counted_labels(findings[0].results.card), key=lambda label: -label.weight)
    taken: list[tuple[Finding, int]] = []
    for label in labels:
        best = _best(findings, label.key, len(labels))
        if fresh := next((each for each in best if each not in taken), None):
            taken.append(fresh)
            yield *fresh, label


def _strongest_regions(findings: Sequence[Finding]) -> Iterator[_Pick]:
    """Each fragment's first before any fragment's second, so that no small focus is left out."""
    card = findings[0].results.card
    labels = {label.key: label for label in card.task.labels}
    fragments = fragments_of(findings)[:MOST_TILES]
    for place in range(MAX_REGIONS):
        for finding, fragment in fragments:
            for region in fragment.strongest[place : place + 1]:
                row = finding.results.row_of(region.id)
                assert row is not None
                yield finding, row, labels[region.label]


def _top_ranked(findings: Sequence[Finding]) -> Iterator[_Pick]:
    for finding, row in _best(findings, None, 4 * MOST_NUCLEI):
        results = finding.results
        keys, calls, given = results.card.task.keys, results.calls[row], results.probabilities[row]
        interest = dict(zip(keys, zip(calls, given, strict=False), strict=True))
        yield finding, row, max(counted_labels(results.card), key=lambda x: interest[x.key])


def _best(findings: Sequence[Finding], key: str | None, count: int) -> list[tuple[Finding, int]]:
    """As the gallery ranks them: by that label where it is called, else overall."""
    ranked = []
    for finding in findings:
        results = finding.results
        rows: Ints = ranking.ranked(results, key, having=[key] if key else [])
        values = ranking.values(results, key)
        for row in rows[~results.declined[rows]][:count].tolist():
            ranked.append(((results.groups[row] > 0, values[row]), finding, row))
    ranked.sort(key=lambda each: each[0], reverse=True)
    return [(finding, row) for _, finding, row in ranked[:count]]

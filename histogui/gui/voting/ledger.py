"""The votes on the slide in view, and which of the analysis's items they are on. No widgets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from histogui.domain.arrays import Outline
from histogui.domain.ballot import Ballot
from histogui.domain.drawing import bounds
from histogui.domain.geometry import match
from histogui.domain.task import Task
from histogui.project import ballots
from histogui.project.store import Project
from histogui.results.results import Results

REGION = -1
"""The key of a drawn region, where an item of the results has its id."""

_SAME_REGION_IOU = 0.95


@dataclass(frozen=True, eq=False)
class Ledger:
    by_item: Mapping[str, Ballot] = field(default_factory=dict)
    links: Mapping[int, str] = field(default_factory=dict)
    """From ids in the results to keys of `by_item`."""

    def on(self, result_id: int) -> Ballot | None:
        return self.by_item.get(self.links.get(result_id, ""))

    def on_region(self, outline: Outline) -> Ballot | None:
        box = bounds(outline).grown(1)
        near = [b for b in self.by_item.values() if box.contains(*b.item.outline[0])]
        pairs = match([outline], [np.array(b.item.outline) for b in near], _SAME_REGION_IOU)
        return near[pairs[0, 1]] if len(pairs) else None

    def with_saved(self, saved: Mapping[int, Ballot]) -> Ledger:
        return Ledger(
            {**self.by_item, **{ballot.item.id: ballot for ballot in saved.values()}},
            {**self.links, **{key: b.item.id for key, b in saved.items() if key != REGION}},
        )

    def by_row(self, results: Results) -> dict[int, Ballot]:
        rows = ((results.row_of(id), self.by_item[item]) for id, item in self.links.items())
        return {row: ballot for row, ballot in rows if row is not None}


def read_ledger(project: Project, task: Task, slide: str, results: Results | None) -> Ledger:
    found = ballots.ballots(project, task, slide)
    return Ledger({b.item.id: b for b in found}, _links(found, results) if results else {})


def _links(found: Sequence[Ballot], results: Results) -> dict[int, str]:
    if not found:
        return {}
    rows = np.unique(np.concatenate([results.inside(bounds(b.item.outline)) for b in found]))
    matched = ballots.on_outlines(found, results.outlines(rows))
    return {int(results.ids[rows[index]]): ballot.item.id for index, ballot in matched.items()}

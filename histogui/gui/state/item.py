"""One nucleus or tile of the results."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from histogui.domain.arrays import Outline
from histogui.domain.region import Region
from histogui.domain.task import Label

if TYPE_CHECKING:
    from histogui.results.results import Results

_CLOSE_UP_UM = 28.0
"""The same for every nucleus, so that a large one looks large."""


@dataclass(frozen=True)
class Item:
    results: Results
    row: int

    @staticmethod
    def of(results: Results | None, item_id: int | None) -> Item | None:
        row = results.row_of(item_id) if results and item_id is not None else None
        return Item(results, row) if results and row is not None else None

    @staticmethod
    def at(results: Results, x: float, y: float) -> Item | None:
        """The item under a point of the slide, going by its centre and length."""
        mpp = results.request.mpp
        rows = results.inside(Region.around(x, y, 2 * close_up_um(results) / mpp))
        apart_um = np.linalg.norm(results.shapes.centres[rows] - (x, y), axis=1) * mpp
        remoteness = apart_um / results.shapes.major_um[rows]
        if not len(rows) or remoteness.min() > 0.6:
            return None
        return Item(results, int(rows[remoteness.argmin()]))

    @property
    def id(self) -> int:
        return int(self.results.ids[self.row])

    @property
    def slide(self) -> str:
        """By fingerprint."""
        return self.results.request.fingerprint

    @property
    def centre(self) -> tuple[float, float]:
        x, y = self.results.shapes.centres[self.row].tolist()
        return x, y

    @property
    def probabilities(self) -> dict[str, float]:
        keys = (label.key for label in self.results.card.outputs)
        return dict(zip(keys, self.results.probabilities[self.row].tolist(), strict=True))

    @property
    def calls(self) -> list[Label]:
        """The labels that the model calls, the likeliest first."""
        labels, given = self.results.card.task.labels, self.probabilities
        called = (labels[index] for index in np.flatnonzero(self.results.calls[self.row]))
        return sorted(called, key=lambda label: -given[label.key])

    def close_up(self, widened: float = 1) -> Region:
        side = widened * close_up_um(self.results) / self.results.request.mpp
        return Region.around(*self.centre, side)

    def read_outline(self) -> Outline:
        """Touches the results file."""
        return self.results.outlines(np.array([self.row]))[0]


def close_up_um(results: Results) -> float:
    task = results.card.task
    return task.size_px * task.mpp if task.unit == "tile" and task.mpp else _CLOSE_UP_UM

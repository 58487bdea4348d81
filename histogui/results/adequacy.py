"""The groups that a reader goes through for the rule of six: those judged, and the candidates."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from histogui.domain.adequacy import NUCLEI_NEEDED, GroupVerdict
from histogui.domain.arrays import Floats, Ints
from histogui.domain.drawing import Points, as_points, bounds
from histogui.domain.task import THYROID, Task
from histogui.results.results import GROUP_LINK_UM, Results

_REACH_UM = GROUP_LINK_UM / 2
_FINEST_CELL_UM = 1.0
_MOST_CELLS = 1024


def applies_to(task: Task) -> bool:
    """Outlines alone will do, as for a stain that no model knows yet."""
    return task.name == THYROID.name or task.kind == "outlines"


@dataclass(frozen=True, eq=False)
class Candidates:
    """Groups of enough target nuclei that no verdict covers, the largest first."""

    results: Results
    numbers: Ints
    """As in `results.groups`."""
    sizes: Ints

    def __len__(self) -> int:
        return len(self.numbers)

    def outline(self, place: int) -> Points:
        """Close around the nuclei of one, so that it takes in no group that lies in a bay of it."""
        grid = self.results.grid
        centres = self.results.shapes.centres[self.results.groups == self.numbers[place]]
        ring_um = _ring_around(grid.to_um(centres))
        return as_points(ring_um / (grid.mpp_x, grid.mpp_y) + (grid.bounds.x, grid.bounds.y))


def candidates(results: Results, judged: Sequence[GroupVerdict] = ()) -> Candidates:
    """White cells and whatever else is not a target are in no group, and link none."""
    sizes = np.bincount(results.groups[results.counted], minlength=1)
    unjudged = sizes >= NUCLEI_NEEDED
    unjudged[0] = False
    for verdict in judged:
        inside = np.bincount(results.groups[_rows_in(results, verdict)], minlength=len(sizes))
        # Another analysis may have cut the group up, or joined it to a larger one.
        unjudged &= 2 * inside[: len(sizes)] < np.minimum(sizes, verdict.nuclei)
    numbers = np.flatnonzero(unjudged)
    numbers = numbers[np.argsort(-sizes[numbers], kind="stable")]
    return Candidates(results, numbers, sizes[numbers])


def _rows_in(results: Results, verdict: GroupVerdict) -> Ints:
    rows = results.inside(bounds(verdict.outline))
    held = shapely.contains_xy(shapely.Polygon(verdict.outline), results.shapes.centres[rows])
    return np.asarray(rows[held])


def _ring_around(centres_um: Floats) -> Floats:
    """Traced on a raster, since a sheet of cells can have far too many for a union of discs."""
    import cv2

    cell = max(_FINEST_CELL_UM, float(np.ptp(centres_um, axis=0).max()) / _MOST_CELLS)
    reach = int(np.ceil(_REACH_UM / cell)) + 1
    corner = centres_um.min(axis=0) - (reach + 1) * cell
    x, y = ((centres_um - corner) / cell).astype(np.intp).T
    marks = np.zeros((y.max() + reach + 2, x.max() + reach + 2), np.uint8)
    marks[y, x] = 1
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1, 2 * reach + 1))
    rings, _ = cv2.findContours(cv2.dilate(marks, disc), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    ring = cv2.approxPolyDP(max(rings, key=cv2.contourArea), 0.9, closed=True)
    return np.asarray((ring.reshape(-1, 2) + 0.5) * cell + corner)

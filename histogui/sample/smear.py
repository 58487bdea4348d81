"""A smear: cells at known places, which can be drawn in any part and at any scale."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from histogui.domain.arrays import Floats, Ints, Outline, Pixels
from histogui.sample.blood import red_cells
from histogui.sample.cell import Cell
from histogui.sample.painting import OPTICS_REACH_UM, Canvas


@dataclass(frozen=True)
class Smear:
    width_um: float
    height_um: float
    cells: Sequence[Cell] = ()
    seed: int = 0
    blood: float = 0.0
    """From 0, for clean glass, to 1, for a bloody aspirate."""

    def size_px(self, mpp: float) -> tuple[int, int]:
        return round(self.width_um / mpp), round(self.height_um / mpp)

    def outlines(self, mpp: float) -> list[Outline]:
        """Of each cell's nucleus, in pixels."""
        return [cell.outline_um() / mpp for cell in self.cells]

    def draw(self, x: int, y: int, width: int, height: int, mpp: float) -> Pixels:
        """A rectangle in pixels of `mpp` µm. Neighbouring rectangles join without a seam."""
        margin = math.ceil(OPTICS_REACH_UM / mpp)
        box = x - margin, y - margin, width + 2 * margin, height + 2 * margin
        canvas = Canvas(*box, mpp)
        for row in self._red_cells[_touching(self._red_cells, box, mpp)].tolist():
            canvas.add_red_cell(*row)
        for index in _touching(self._cell_discs, box, mpp):
            canvas.add_cell(self.cells[index])
        return canvas.photograph(film=self.blood)[margin:-margin, margin:-margin].copy()

    @cached_property
    def _red_cells(self) -> Floats:
        return red_cells(self.width_um, self.height_um, self.blood, tuple(self.cells), self.seed)

    @cached_property
    def _cell_discs(self) -> Floats:
        return np.reshape([(cell.x_um, cell.y_um, cell.reach_um) for cell in self.cells], (-1, 3))


def _touching(discs: Floats, box: tuple[int, int, int, int], mpp: float) -> Ints:
    """Which rows of x, y and radius in µm reach into a box of pixels."""
    left, top, width, height = box
    x, y, radius = discs[:, :3].T / mpp
    near_x = abs(x - left - width / 2) < width / 2 + 1.5 * radius
    return np.flatnonzero(near_x & (abs(y - top - height / 2) < height / 2 + 1.5 * radius))

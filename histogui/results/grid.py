"""The areas into which a slide is cut for analysis. Each is known by its number, row by row."""

import math
from dataclasses import dataclass

import numpy as np

from histogui.domain.arrays import Floats
from histogui.domain.region import Region
from histogui.slides.scale import Scale


@dataclass(frozen=True)
class Grid:
    bounds: Region
    step_x: float
    step_y: float
    mpp_x: float
    mpp_y: float

    @staticmethod
    def over(bounds: Region, scale: Scale, side_um: float, quantum_um: float) -> Grid:
        """Areas of roughly `side_um`, in whole quanta, sized so that a field leaves no sliver."""

        def step(extent: float, mpp: float) -> float:
            count = max(1, round(extent * mpp / side_um))
            return _steps(extent * mpp / count, quantum_um) * quantum_um / mpp

        steps = step(bounds.width, scale.mpp_x), step(bounds.height, scale.mpp_y)
        return Grid(bounds, *steps, scale.mpp_x, scale.mpp_y)

    @property
    def step_um(self) -> tuple[float, float]:
        return self.step_x * self.mpp_x, self.step_y * self.mpp_y

    def to_um(self, points: Floats) -> Floats:
        """From level-0 pixels to µm from the corner of the bounds."""
        return np.asarray((points - (self.bounds.x, self.bounds.y)) * (self.mpp_x, self.mpp_y))

    @property
    def columns(self) -> int:
        return _steps(self.bounds.width, self.step_x)

    @property
    def rows(self) -> int:
        return _steps(self.bounds.height, self.step_y)

    def region(self, number: int) -> Region:
        row, column = divmod(number, self.columns)
        x, y = self.bounds.x + column * self.step_x, self.bounds.y + row * self.step_y
        width, height = self.bounds.right - x, self.bounds.bottom - y
        return Region(x, y, min(self.step_x, width), min(self.step_y, height))

    def span(self, region: Region | None) -> tuple[range, range]:
        """The rows and the columns that `region` reaches into; all of them for None."""
        part = self.bounds.intersection(region or self.bounds)
        if part is None:
            return range(0), range(0)
        x, y = part.x - self.bounds.x, part.y - self.bounds.y
        down = range(int(y // self.step_y), _steps(y + part.height, self.step_y))
        return down, range(int(x // self.step_x), _steps(x + part.width, self.step_x))

    def under(self, region: Region | None) -> list[int]:
        """The areas of that `span`, in order."""
        (down, across), columns = self.span(region), self.columns
        return [row * columns + column for row in down for column in across]


def _steps(extent: float, step: float) -> int:
    # An edge that rounding has put a hair past a step starts no new one.
    return max(1, math.ceil(extent / step - 1e-9))

"""The areas into which a slide is cut for analysis. Each is known by its number, row by row."""

import math
from dataclasses import dataclass

from histogui.domain.region import Region


@dataclass(frozen=True)
class Grid:
    bounds: Region
    step_x: float
    step_y: float

    @staticmethod
    def over(bounds: Region, side: float, quantum: float) -> "Grid":
        """Areas of roughly `side`, in whole `quantum`s, sized so that a field leaves no sliver."""

        def step(extent: float) -> float:
            return quantum * math.ceil(extent / max(1, round(extent / side)) / quantum)

        return Grid(bounds, step(bounds.width), step(bounds.height))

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

    def under(self, region: Region | None) -> list[int]:
        """The areas that `region` reaches into, in order; all of them for None."""
        part = self.bounds.intersection(region or self.bounds)
        if part is None:
            return []
        x, y, columns = part.x - self.bounds.x, part.y - self.bounds.y, self.columns
        across = range(int(x // self.step_x), _steps(x + part.width, self.step_x))
        down = range(int(y // self.step_y), _steps(y + part.height, self.step_y))
        return [row * columns + column for row in down for column in across]


def _steps(extent: float, step: float) -> int:
    # An edge that rounding has put a hair past a step starts no new one.
    return math.ceil(extent / step - 1e-9)

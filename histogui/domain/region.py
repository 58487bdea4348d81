"""A rectangle on a slide."""

from collections.abc import Sequence
from dataclasses import dataclass

MAX_SIDE_PX = 1_000_000
"""Of a slide: 75 mm at 0.1 µm/px fit."""
PLAUSIBLE_MPP = (0.02, 50.0)
"""From a camera behind a 100× objective to a scanner's overview."""


@dataclass(frozen=True)
class Region:
    """In level-0 pixels of the uncropped slide. It holds its top and left edges only."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def area(self) -> float:
        return self.width * self.height

    @staticmethod
    def around(x: float, y: float, side: float) -> Region:
        return Region(x - side / 2, y - side / 2, side, side)

    @staticmethod
    def spanning(regions: Sequence[Region]) -> Region:
        x, y = min(each.x for each in regions), min(each.y for each in regions)
        right, bottom = max(each.right for each in regions), max(each.bottom for each in regions)
        return Region(x, y, right - x, bottom - y)

    def mm2(self, mpp: float) -> float:
        return self.area * (mpp / 1000) ** 2

    def contains(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def grown(self, margin: float) -> Region:
        return Region(
            self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin
        )

    def intersection(self, other: Region) -> Region | None:
        x, y = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Region(x, y, right - x, bottom - y) if right > x and bottom > y else None

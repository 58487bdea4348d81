"""The viewer's pyramid of square tiles."""

import math
from dataclasses import dataclass

from histogui.domain.region import Region

TILE_PX = 512


@dataclass(frozen=True)
class Tile:
    """One pixel of it spans 2 ** `level` pixels of the slide. Levels may be negative."""

    level: int
    column: int
    row: int

    @property
    def downsample(self) -> float:
        return 2.0**self.level

    @property
    def region(self) -> Region:
        side = TILE_PX * self.downsample
        return Region(self.column * side, self.row * side, side, side)

    @property
    def parent(self) -> Tile:
        return Tile(self.level + 1, self.column // 2, self.row // 2)


def level_for(downsample: float) -> int:
    """The coarsest level that is enlarged by no more than a fifth when shown at `downsample`."""
    return math.floor(math.log2(downsample * 1.2))


def top_level(bounds: Region) -> int:
    """The finest level at which a tile is as large as `bounds`."""
    return max(0, math.ceil(math.log2(max(bounds.width, bounds.height) / TILE_PX)))


def tiles_over(region: Region | None, level: int) -> list[Tile]:
    """The tiles that cover `region`, from its middle outwards."""
    if region is None:
        return []
    side = TILE_PX * 2.0**level
    tiles = [
        Tile(level, column, row)
        for row in range(math.floor(region.y / side), math.ceil(region.bottom / side))
        for column in range(math.floor(region.x / side), math.ceil(region.right / side))
    ]
    return sorted(tiles, key=lambda tile: math.dist(tile.region.centre, region.centre))

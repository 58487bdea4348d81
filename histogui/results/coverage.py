"""What became of each part of a slide, in as few rectangles as a slide of many areas allows."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np

from histogui.domain.region import Region
from histogui.results import gaps
from histogui.results.area import Area, Status
from histogui.results.grid import Grid

_STATUSES = list(Status)


class Coverage:
    def __init__(self, grid: Grid, areas: Mapping[int, Area], unfamiliar: Collection[int]) -> None:
        """`unfamiliar` are the numbers of the areas in which the model declines."""
        self._grid, self._areas, self._unfamiliar = grid, areas, unfamiliar
        self._outcomes = np.full((grid.rows, grid.columns), _STATUSES.index(Status.NOT_ANALYSED))
        self._outcomes.flat[list(areas)] = [self._outcome(area) for area in areas.values()]

    def of(self, region: Region) -> list[tuple[Region, Status]]:
        """Rectangles that fill the part of `region` that lies on the slide."""
        cut = ((piece.intersection(region), status) for piece, status in self._reached_by(region))
        return [(piece, status) for piece, status in cut if piece]

    def _outcome(self, area: Area) -> int:
        """A place in `_STATUSES`. An area with gaps is like no other, and gets its own number."""
        if area.gaps is not None:
            return ~area.number
        examined = area.status == Status.EXAMINED
        return _STATUSES.index(self._examined(area.number) if examined else area.status)

    def _examined(self, number: int) -> Status:
        return Status.UNFAMILIAR if number in self._unfamiliar else Status.EXAMINED

    def _reached_by(self, region: Region) -> Iterator[tuple[Region, Status]]:
        grid, (down, across) = self._grid, self._grid.span(region)
        outcomes = self._outcomes[down.start : down.stop, across.start : across.stop]
        for outcome, (left, top, columns, rows) in gaps.blocks(outcomes):
            first = down[top] * grid.columns + across[left]
            if outcome < 0 and (flaws := self._areas[first].gaps) is not None:
                yield from gaps.pieces(flaws, grid.region(first), self._examined(first))
            else:
                last = first + (rows - 1) * grid.columns + columns - 1
                yield Region.spanning([grid.region(first), grid.region(last)]), _STATUSES[outcome]

"""Reading a map of flaws, as `Flaw` describes it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from histogui.domain.arrays import Floats, Ints
from histogui.domain.flaw import Flaw
from histogui.domain.region import Region
from histogui.results.area import Status


def cells_at(gaps: Ints, region: Region, points: Floats) -> Ints:
    """What a map of `region` holds at each point. One outside it gets the nearest cell."""
    shares = (points - (region.x, region.y)) / (region.width, region.height)
    counts = np.array(gaps.shape[::-1])
    across, down = (shares * counts).astype(np.int64).clip(0, counts - 1).T
    return np.asarray(gaps[down, across])


def pieces(gaps: Ints, region: Region, sound: Status) -> Iterator[tuple[Region, Status]]:
    """A map of `region` as rectangles that fill it, with `sound` where there is no gap."""
    height, width = region.height / gaps.shape[0], region.width / gaps.shape[1]
    for flaw, (left, top, columns, rows) in blocks(gaps):
        x, y = region.x + left * width, region.y + top * height
        yield (
            Region(x, y, columns * width, rows * height),
            Status[Flaw(flaw).name] if flaw else sound,
        )


def blocks(cells: Ints) -> Iterator[tuple[int, tuple[int, int, int, int]]]:
    """Rectangles of equal cells that fill a map: the value, and the left, top, width and height."""
    for line, top, rows in _runs(cells.tolist()):
        for value, left, columns in _runs(line):
            yield value, (left, top, columns, rows)


def _runs[T](values: Sequence[T]) -> Iterator[tuple[T, int, int]]:
    """Each run of equal values: the value, its start and its length."""
    start = 0
    for value, run in groupby(values):
        length = len(list(run))
        yield value, start, length
        start += length

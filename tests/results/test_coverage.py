from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from histogui.domain.flaw import Flaw
from histogui.domain.region import Region
from histogui.results.area import Area, Status
from histogui.results.coverage import Coverage
from histogui.results.grid import Grid

GRID = Grid(Region(5, 7, 37, 26), 10, 10, 0.5, 0.5)
FATES = Status.EXAMINED, Status.GLASS, Status.UNFAMILIAR, Status.NOT_ANALYSED, Status.BLURRED


def coverage_of(fates):
    """A blurred area is so in its left half only."""

    def stored(number, fate):
        gaps = np.array([[Flaw.BLURRED, Flaw.NONE]]) if fate == Status.BLURRED else None
        return Area(number, fate if fate == Status.GLASS else Status.EXAMINED, np.empty(0), gaps)

    areas = {n: stored(n, fate) for n, fate in enumerate(fates) if fate != Status.NOT_ANALYSED}
    return Coverage(GRID, areas, [n for n, fate in enumerate(fates) if fate == Status.UNFAMILIAR])


@given(
    st.lists(st.sampled_from(FATES), min_size=12, max_size=12),
    st.builds(Region, *[st.integers(0, 45)] * 2, *[st.integers(1, 45)] * 2),
)
def test_the_pieces_of_any_region_add_up_to_what_became_of_its_areas(fates, region):
    expected, found = Counter(), Counter()
    for number, fate in enumerate(fates):
        area = GRID.region(number)
        for side in (0, 1):
            half = Region(area.x + side * area.width / 2, area.y, area.width / 2, area.height)
            if part := half.intersection(region):
                expected[Status.EXAMINED if side and fate == Status.BLURRED else fate] += part.area
    for piece, status in coverage_of(fates).of(region):
        found[status] += piece.area
    assert found == pytest.approx(expected)


def test_like_areas_are_one_piece():
    assert coverage_of([Status.GLASS] * 12).of(GRID.bounds) == [(GRID.bounds, Status.GLASS)]

import pickle
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from histogui.domain.errors import HistoGUIError
from histogui.domain.region import Region
from histogui.domain.task import NUCLEI
from histogui.results.area import Status
from histogui.results.grid import Grid
from histogui.results.reader import read_results
from histogui.slides import Scale
from tests.results import planted
from tests.results.planted import GRID, RING, area, empty, model, request, row, store


def test_the_key_follows_all_that_shapes_the_results_and_nothing_else(home):
    base = replace(request(), segmenter=model(NUCLEI))
    others = [
        replace(base, fingerprint="e" * 32),
        replace(base, mpp=0.25),
        replace(base, model=model(thresholds={"grooves": 0.3})),
        replace(base, segmenter=model(NUCLEI, min_confidence=0.9)),
    ]
    assert len({each.key for each in [base, *others]}) == 5
    moved = replace(base, slide=home / "x.svs", region=GRID.bounds, first=GRID.bounds, device="cpu")
    assert moved.path == base.path
    assert base.path.is_relative_to(home)


@given(st.integers(1, 200_000), st.integers(1, 9000), st.floats(0.1, 1), st.integers(0, 999))
def test_a_grid_covers_its_bounds_exactly(width, height, mpp, corner):
    grid = Grid.over(Region(corner, 7, width, height), Scale(mpp, mpp, ""), 352, 8)
    numbers = grid.under(None)
    assert numbers == list(range(grid.rows * grid.columns))
    assert sum(grid.region(number).area for number in numbers) == pytest.approx(width * height)
    assert grid.under(grid.region(numbers[-1]).grown(-1e-3)) in ([], numbers[-1:])


def test_there_are_no_results_before_analysis():
    assert read_results(request()) is None


def test_a_nucleus_that_four_areas_saw_is_kept_once_and_touching_ones_are_kept_apart():
    asked = request()
    results = store(
        asked,
        area(asked, 0, [(1000.4, 1000.2), (993, 500)]),
        area(asked, 1, [(999.8, 1000.3), (1004, 500)]),
        area(asked, 3, [(1000.1, 999.9)]),
        area(asked, 4, [(1000.2, 1000.1)]),
    )
    assert results.shapes.centres.round().tolist() == [[993, 500], [1004, 500], [1000, 1000]]


def test_a_group_across_a_seam_is_one_group_once_both_sides_are_in():
    asked = request()
    half = store(asked, area(asked, 1, [*row(1010, 500, 3), (1500, 500)]))
    assert half.groups.tolist() == [0, 0, 0, 0]
    store(asked, area(asked, 0, row(938, 500, 3)))
    whole = read_results(asked, half)
    assert whole.groups.tolist() == [1, 1, 1, 1, 1, 1, 0]
    assert whole.shapes.centres[whole.row_of(half.ids[3])].tolist() == [1500, 500]
    assert read_results(asked, whole) is whole


def test_the_nearest_distance_is_unknown_until_no_nearer_nucleus_could_turn_up():
    asked = request()
    half = store(asked, area(asked, 0, [(990, 500), (890, 500), (850, 500)]))
    assert half.nearest_um == pytest.approx([np.nan, 20, 20], nan_ok=True)
    assert np.isnan(store(asked, *empty(Status.UNREADABLE, 1)).nearest_um[0])
    whole = store(asked, area(asked, 1, [(1020, 500)]))
    assert whole.nearest_um == pytest.approx([15, 20, 20, 15])


def test_viewport_and_outlines_agree_with_the_planted_nuclei():
    asked, random = request(), np.random.default_rng(0)
    corners = [(GRID.region(number).x, GRID.region(number).y) for number in range(6)]
    places = [corner + random.integers(20, 980, (50, 2)) for corner in corners]
    results = store(asked, *(area(asked, n, places[n]) for n in (4, 0, 5, 2, 1, 3)))
    centres, view = np.concatenate(places), Region(700.5, 600.5, 1500, 900)
    rows = results.inside(view)
    assert rows.tolist() == [n for n, centre in enumerate(centres) if view.contains(*centre)]
    backwards = rows[::-1]
    assert np.allclose(results.outlines(backwards), centres[backwards, None] + RING, atol=1e-3)
    assert len(results.inside(Region(-500, 0, 100, 100))) == 0


def test_a_region_reads_the_same_whatever_else_was_analysed():
    asked = replace(request(), region=Region(900, 0, 100, 1000))
    alone = store(asked, area(asked, 0, [(100, 100), *row(938, 500, 3)]))
    beside = store(asked, area(asked, 1, row(1010, 500, 3)))
    assert alone.asked.tolist() == beside.asked.tolist() == [1, 2, 3]
    assert alone.groups.tolist() == beside.groups.tolist()


def test_an_area_is_not_replaced_by_a_second_writer():
    asked = request()
    store(asked, area(asked, 0, [(100, 100)]))
    assert len(store(asked, area(asked, 0, row(100, 100, 2))).ids) == 1


def test_a_newer_or_damaged_file_is_refused_untouched():
    asked = request()
    store(asked)
    with closing(sqlite3.connect(asked.path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = asked.path.read_bytes()
    with pytest.raises(HistoGUIError, match="newer"):
        store(asked)
    assert asked.path.read_bytes() == before
    asked.path.write_bytes(b"not a database" * 100)
    with pytest.raises(HistoGUIError, match="damaged"):
        read_results(asked)


def test_results_reach_a_worker_whole_and_without_what_it_can_work_out():
    request = planted.request()
    results = planted.store(request, planted.area(request, 0, [(100, 100), (118, 100)], 0.9))
    fresh = pickle.dumps(results)
    calls, nearest_um = results.calls, results.nearest_um
    assert len(pickle.dumps(results)) == len(fresh)
    assert np.array_equal(pickle.loads(fresh).calls, calls)
    assert np.array_equal(pickle.loads(fresh).nearest_um, nearest_um)

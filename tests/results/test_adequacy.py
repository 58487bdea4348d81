import numpy as np
import shapely
from hypothesis import given
from hypothesis import strategies as st

from histogui.domain.adequacy import GroupVerdict
from histogui.domain.drawing import as_points
from histogui.results.adequacy import candidates
from histogui.results.human import HumanWork, lay_over
from histogui.results.reader import from_table
from tests.results import planted
from tests.results.planted import RING, row


def analysis(centres, probabilities=0.0, **card):
    request = planted.request(**card)
    return planted.store(request, planted.area(request, 0, centres, probabilities))


def verdict_on(found, place):
    return GroupVerdict("id", "s", "r", found.outline(place), int(found.sizes[place]), True)


def test_a_candidate_has_ten_nuclei_or_more_and_the_largest_is_first():
    results = analysis(row(50, 100, 10) + row(50, 300, 9) + row(50, 500, 14) + row(50, 700, 9, 90))
    assert candidates(results).sizes.tolist() == [14, 10]


def test_white_cells_do_not_make_up_the_ten():
    said = np.zeros((21, 10))
    said[0, -1] = 0.9
    results = analysis(row(50, 100, 10) + row(50, 300, 11), said, rejects=True)
    assert candidates(results).sizes.tolist() == [11]
    voted_out = tuple((as_points(RING + centre), False) for centre in row(50, 300, 2))
    assert not len(candidates(lay_over(results, HumanWork(verdicts=voted_out))))


def test_a_verdict_covers_its_group_however_the_next_analysis_cuts_it():
    whole, other = row(50, 100, 24), row(50, 500, 10)
    judged = [verdict_on(candidates(analysis(whole + other)), 0)]
    shifted = [(x + 2, y - 3) for x, y in whole]
    cut, grown = whole[:11] + whole[13:], row(50, 100, 38)
    for number, centres in enumerate((shifted, cut, grown)):
        again = analysis(centres + other, seed=number + 1)
        assert candidates(again, judged).sizes.tolist() == [10]


def test_a_group_in_the_bay_of_another_is_judged_apart():
    bay = row(50, 100, 20) + [(50, 124 + 24 * step) for step in range(12)] + row(50, 412, 20)
    results = analysis(bay + row(200, 250, 10))
    assert candidates(results, [verdict_on(candidates(results), 0)]).sizes.tolist() == [10]


@given(st.integers(0, 2**16), st.integers(30, 400))
def test_an_outline_holds_all_of_its_nuclei(seed, count):
    centres = np.random.default_rng(seed).uniform(10, 10 + 22 * count**0.5, (count, 2))
    request = planted.request()
    table = planted.area(request, 0, centres)[0].table
    results = from_table(request, planted.GRID, {}, np.arange(count), table)
    found = candidates(results)
    for place, number in enumerate(found.numbers):
        own = centres[results.groups == number]
        assert shapely.contains_xy(shapely.Polygon(found.outline(place)), own).all()

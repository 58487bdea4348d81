from dataclasses import replace

import numpy as np
import pytest

from histogui.domain.region import Region
from histogui.domain.task import COLORECTAL, NUCLEI, THYROID
from histogui.results.area import Status
from histogui.results.grid import Grid
from histogui.results.ranking import ranked
from histogui.results.results import tile_stride
from histogui.results.summary import summarise
from tests.results.planted import area, empty, request, row, store


def features(count, outputs=9, **columns):
    probabilities = np.zeros((count, outputs))
    for key, values in columns.items():
        probabilities[:, (*THYROID.keys, "not_target").index(key)] = values
    return probabilities


def test_grouped_nuclei_lead_and_a_label_that_is_not_validated_has_no_say():
    asked = request(not_validated=("grooves",), thresholds={"glassy": 0.3})
    given = features(6, glassy=[0.1, 0.2, 0.4, 0.25, 0.35, 0.9], grooves=[1, 0, 0, 0, 0, 0])
    results = store(asked, area(asked, 0, [*row(100, 100, 5), (800, 800)], given))
    assert ranked(results).tolist() == [2, 4, 3, 1, 0, 5]
    assert ranked(results, having=["glassy"]).tolist() == [2, 4, 5]
    assert ranked(results, having=["grooves"]).tolist() == []
    assert ranked(results, by="nearest_um")[-1] == 5
    summary = summarise(results)
    assert "grooves" not in summary.calls
    assert (summary.nuclei.grouped.calls["glassy"], summary.nuclei.grouped.assessed) == (2, 5)
    assert (summary.nuclei.loose.calls["glassy"], summary.nuclei.loose.assessed) == (1, 1)
    assert summary.nuclei.groups == 1


def test_what_is_not_a_target_leaves_the_counts_and_makes_no_group():
    asked = request(rejects=True)
    given = features(5, outputs=10, glassy=1, not_target=[0, 0, 0, 0, 0.8])
    results = store(asked, area(asked, 0, row(100, 100, 5), given))
    summary = summarise(results)
    assert results.statuses(results.asked) == ["ok"] * 4 + ["not-target"]
    assert (summary.count, summary.calls["glassy"], summary.nuclei.not_target) == (4, 4, 1)
    assert summary.nuclei.groups == 0
    assert 4 not in ranked(results)


def test_every_part_of_a_region_is_accounted_for():
    asked = replace(request(NUCLEI), region=Region(0, 500, 9000, 9000))
    others = *empty(Status.GLASS, 1, 3), *empty(Status.UNREADABLE, 4)
    summary = summarise(store(asked, area(asked, 0, [(100, 100), (100, 600)]), *others))
    assert summary.count == 1
    assert (summary.examined_mm2, summary.glass_mm2) == pytest.approx((0.125, 0.375))
    assert summary.not_examined_mm2 == pytest.approx({"unreadable": 0.25, "not-analysed": 0.375})


@pytest.mark.parametrize("task", [THYROID, NUCLEI, COLORECTAL])
def test_an_empty_slide_has_a_summary_and_a_gallery(task):
    results = store(request(task), *empty(Status.GLASS, *range(6)))
    assert summarise(results).count == len(ranked(results)) == len(results.nearest_um) == 0


def test_regions_are_unfamiliar_and_single_nuclei_never_are():
    asked = request(unfamiliar_above=2)
    results = store(
        asked,
        area(asked, 0, row(20, 100, 40), features(40, glassy=0.6), [9] + [1] * 39),
        area(asked, 1, row(1020, 500, 30), features(30, glassy=1), [1] + [9] * 29),
        area(asked, 2, [(2500, 500)], features(1, glassy=1), 9),
    )
    assert results.statuses(results.asked) == ["ok"] * 40 + ["unfamiliar"] * 30 + ["ok"]
    assert set(ranked(results)[:40]) == set(range(40))
    summary = summarise(results)
    assert (summary.count, summary.assessed, summary.calls["glassy"]) == (71, 41, 41)
    assert summary.not_examined_mm2["unfamiliar"] == pytest.approx(0.25)


def test_an_unfamiliar_slide_has_no_feature_counts():
    asked = request(unfamiliar_above=2)
    summary = summarise(store(asked, area(asked, 0, row(20, 100, 6), 1.0, 9)))
    assert (summary.count, summary.assessed, summary.calls) == (6, 0, {})


def test_a_small_focus_leads_its_fragment_and_doubt_is_indeterminate():
    asked = request(COLORECTAL, min_confidence=0.7)
    stride = tile_stride(COLORECTAL, asked.mpp)
    centres = row(400, 400, 12, stride) + row(400, 400 + 3 * stride, 3, stride)
    given = np.zeros((15, 7))
    given[:13, 0], given[13:, :2] = 0.99, 0.5
    given[5:7] = [[0.1, 0, 0.9, 0, 0, 0, 0], [0.2, 0, 0.8, 0, 0, 0, 0]]
    grid = Grid(Region(0, 0, 5000, 5000), 5000, 5000, 0.5, 0.5)
    polyp, crumb = summarise(store(asked, area(asked, 0, centres, given), grid=grid)).fragments
    assert (polyp.leading, polyp.calls) == (
        "Serrated adenoma",
        {"Normal": 10, "Serrated adenoma": 2},
    )
    assert [region.label for region in polyp.strongest[:2]] == ["Serrated adenoma", "Normal"]
    assert polyp.strongest[0].probability == pytest.approx(0.9)
    assert (crumb.leading, crumb.tiles, crumb.indeterminate) == ("indeterminate", 3, 2)


@pytest.mark.parametrize(("around", "place"), [(0, 0), (1, 1)])
def test_a_focus_just_short_of_a_call_is_listed_but_heads_nothing(around, place):
    asked = request(COLORECTAL, min_confidence=0.9)
    given = np.zeros((20, 7))
    given[:, around] = 0.99
    given[7] = [0.2, 0, 0.8, 0, 0, 0, 0]
    planted = area(asked, 0, row(400, 400, 20, tile_stride(COLORECTAL, asked.mpp)), given)
    grid = Grid(Region(0, 0, 9000, 9000), 9000, 9000, 0.5, 0.5)
    (polyp,) = summarise(store(asked, planted, grid=grid)).fragments
    assert polyp.leading == COLORECTAL.keys[around]
    assert [each.called for each in polyp.strongest] == [n != place for n in range(5)]
    assert polyp.strongest[place].label == "Serrated adenoma"

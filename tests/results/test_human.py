import csv
import json

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from histogui.domain.drawing import Correction, as_points
from histogui.domain.errors import HistoGUIError
from histogui.domain.geometry import corners
from histogui.domain.region import Region
from histogui.domain.task import NOT_TARGET, NUCLEI, THYROID
from histogui.domain.vote import Circumstances
from histogui.exchange.machine import export_results
from histogui.project import annotations, voting
from histogui.project.patches import Patch
from histogui.results.human import HumanWork, human_work, lay_over, read_overlaid
from histogui.results.reader import read_results
from histogui.results.store import open_store
from histogui.results.summary import summarise
from tests.results import planted
from tests.results.planted import RING

SLIDE = "f" * 32
PIXELS = np.zeros((8, 8, 3), np.uint8)


def analysed(centres=((100, 100), (118, 100), (300, 300)), **fields):
    request = planted.request(**fields)
    planted.store(request, planted.area(request, 0, centres, 0.1))
    return request


def reviewed(project, request, probability=0.9):
    """As the window does it, with the model answering `probability` to whatever awaits it."""
    found, work = read_results(request), human_work(project, request)
    waiting = lay_over(found, work).awaiting
    with open_store(request.path) as store:
        store.add_opinions(
            waiting, np.full((len(waiting), 1 + found.probabilities.shape[1]), probability)
        )
    return lay_over(found, work)


def places(results, rows=slice(None)):
    return sorted(map(tuple, results.shapes.centres[rows].round().tolist()))


def vote(project, reader, centre, answers):
    project.read_as(reader)
    patch = Patch.of(Region.around(*centre, 80), PIXELS)
    item = voting.new_item(project, THYROID, SLIDE, RING + centre, 0.5, patch)
    voting.cast(project, THYROID, [item], answers, Circumstances())


def test_a_drawn_nucleus_is_measured_counted_and_exported_once_classified(project, tmp_path):
    request = analysed()
    annotations.add_nucleus(project, SLIDE, corners(Region(500, 600, 20, 10)))
    early = lay_over(read_results(request), human_work(project, request))
    assert (len(early.ids), len(early.awaiting)) == (3, 1)
    with pytest.raises(HistoGUIError, match="yet to be classified"):
        export_results(early, tmp_path)

    results = reviewed(project, request)
    (row,) = results.inside(Region(490, 590, 40, 40))
    assert results.shapes.area_um2[row] == pytest.approx(50)
    assert results.outlines(np.array([row, 0]))[0].min(axis=0).tolist() == [500, 600]
    assert (summarise(results).count, summarise(results).calls["inclusion"]) == (4, 1)
    outlines, table, _ = export_results(results, tmp_path)
    *_, last = csv.DictReader(table.read_text().splitlines())
    assert (last["x"], last["area_um2"], last["p_inclusion"]) == ("510.0", "50.0", "0.9")
    features = json.loads(outlines.read_text())["features"][
        :-1
    ]  # the last is what was not analysed
    authors = [feature["properties"]["metadata"]["outlined by"] for feature in features]
    assert authors == ["model", "model", "model", "reader"]


def test_corrections_hold_over_another_analysis_and_can_be_undone(project):
    first = analysed()
    left, right, far = read_results(first).outlines(np.arange(3))
    annotations.merge_nuclei(project, SLIDE, [left, right])
    annotations.split_nucleus(project, SLIDE, far, [(280, 300), (320, 300)])
    second = analysed([(101, 100), (118, 101), (300, 299), (700, 700)], thresholds={"grooves": 0.4})
    before, after = reviewed(project, first), reviewed(project, second)
    assert places(before) == [(109, 100), (300, 297), (300, 303)]
    assert places(after) == [*places(before), (700, 700)]
    assert after.drawn == before.drawn

    project.undo()
    undone = reviewed(project, first)
    assert places(undone) == [(109, 100), (300, 300)]
    assert undone.drawn.items() < before.drawn.items()


def test_a_fully_corrected_region_keeps_its_outlines_under_any_model(project):
    patch = Patch.of(Region(50, 50, 150, 150), PIXELS)
    annotations.mark_corrected(project, SLIDE, patch, 0.5, [RING + np.array((100, 100))])
    other = analysed([(103, 100), (160, 160), (300, 300)], task=NUCLEI)
    assert places(lay_over(read_results(other), human_work(project, other))) == [
        (100, 100),
        (300, 300),
    ]


def test_a_drawn_nucleus_is_counted_only_with_the_area_that_it_lies_in(project):
    request = analysed()
    annotations.add_nucleus(project, SLIDE, RING + np.array((1500, 500)))
    assert len(reviewed(project, request).ids) == 3
    planted.store(request, planted.area(request, 1, [(1200, 200)]))
    assert places(reviewed(project, request))[-1] == (1500, 500)


def test_what_readers_agree_is_not_a_target_leaves_the_counts(project):
    request = analysed()
    vote(project, "Reader A", (100, 100), {"grooves": "present"})
    assert human_work(project, request) == HumanWork()
    vote(project, "Reader A", (300, 300), {NOT_TARGET.key: "present"})
    results = reviewed(project, request)
    assert (summarise(results).count, summarise(results).nuclei.not_target) == (2, 1)
    assert results.statuses(results.asked) == ["ok", "ok", "not-target"]
    vote(project, "Reader B", (300, 300), {"grooves": "absent"})
    assert summarise(reviewed(project, request)).count == 3


_spots = st.sets(st.tuples(st.integers(1, 59), st.integers(1, 39)), max_size=12)


@settings(max_examples=25, derandomize=True, suppress_health_check=list(HealthCheck), deadline=None)
@given(added=_spots, deleted=st.sets(st.integers(0, 5)))
def test_every_row_is_found_by_its_id_and_its_place(added, deleted):
    request = planted.request(NUCLEI)
    own = [(525 + 1000 * (number % 3), 525 + 1000 * (number // 3)) for number in range(6)]
    found = planted.store(request, *(planted.area(request, n, [at]) for n, at in enumerate(own)))
    new = [(50 * x, 50 * y) for x, y in added]
    rings = [[as_points(RING + at) for at in part] for part in ([own[n] for n in deleted], new)]
    results = lay_over(found, HumanWork((Correction("", SLIDE, "redraw", *map(tuple, rings)),)))
    assert places(results) == sorted(new + [at for n, at in enumerate(own) if n not in deleted])
    for row, outline in enumerate(results.outlines(results.asked)):
        assert results.row_of(results.ids[row]) == row
        assert results.inside(Region.around(*outline.mean(axis=0), 2)).tolist() == [row]


_some = st.sets(st.integers(0, 2)).map(sorted)


@settings(suppress_health_check=list(HealthCheck))
@given(steps=st.lists(st.tuples(_some, _some), max_size=5))
def test_a_reading_that_builds_on_the_last_equals_a_fresh_one(steps):
    centres = (100, 100), (118, 100), (300, 300)
    request, rings, reading = analysed(centres), [as_points(RING + at) for at in centres], None
    for deleted, rejected in steps:
        deletions = tuple(Correction("", SLIDE, "delete", (rings[n],), ()) for n in deleted)
        work = HumanWork(deletions, verdicts=tuple((rings[n], False) for n in rejected))
        reading = read_overlaid(request, lambda work=work: work, reading)
        left = [at for n, at in enumerate(centres) if n not in deleted + rejected]
        assert places(reading.results, reading.results.counted) == left
        assert len(reading.results.ids) == len(centres) - len(deleted)

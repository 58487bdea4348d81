import shutil
from dataclasses import replace

import numpy as np
import pytest

from histogui.analysis.run import analyse
from histogui.domain.errors import Cancelled, HistoGUIError
from histogui.domain.region import Region
from histogui.results.area import Status
from histogui.results.reader import read_results
from histogui.results.summary import summarise
from tests.analysis.slides import analysed, request, smear_at, spoil_first_tile

CENTRES = [(x, y) for x in range(20, 4200, 83) for y in (20, 35)]


@pytest.fixture(scope="module")
def strip(tmp_path_factory):
    """Twelve areas in a row."""
    path = tmp_path_factory.mktemp("slides") / "strip.tif"
    smear_at(path, CENTRES, 4224, 64)
    return path


def cancel_after_the_first_areas(progress):
    if progress.done:
        raise Cancelled


def test_the_visible_field_comes_first_and_a_resumed_analysis_equals_a_whole_one(strip):
    visible = Region(8000, 0, 100, 100)
    asked = request(strip, "thyroid", first=visible)
    with pytest.raises(Cancelled):
        analyse(asked, cancel_after_the_first_areas)
    partial, seen = read_results(asked), []
    assert 11 in partial.areas
    assert 0 not in partial.areas
    resumed = analysed(strip, "thyroid", seen.append)
    assert seen[-1].done == seen[-1].total == 12 - len(partial.areas)

    asked.path.unlink()
    whole = analysed(strip, "thyroid")
    assert len(whole.ids) == len(CENTRES)
    assert np.array_equal(resumed.ids, whole.ids)
    assert np.array_equal(resumed.nearest_um, whole.nearest_um)
    assert np.array_equal(resumed.probabilities, whole.probabilities)


def test_a_region_costs_only_its_areas_and_counts_only_its_nuclei(strip):
    results = analysed(strip, region=Region(0, 0, 300, 128))
    assert list(results.areas) == [0]
    assert summarise(results).count == 4
    with pytest.raises(HistoGUIError, match="outside"):
        analysed(strip, region=Region(0, 500, 300, 128))


def test_a_bad_tile_is_a_gap_and_the_rest_is_examined(strip, tmp_path):
    path = shutil.copy(strip, tmp_path / "bad.tif")
    spoil_first_tile(path)
    results = analysed(path)
    assert [status for _, status in results.coverage()] == [
        Status.UNREADABLE,
        *[Status.EXAMINED] * 11,
    ]
    assert len(results.ids) == sum(x >= 352 for x, _ in CENTRES)
    with pytest.raises(HistoGUIError, match="could be read"):
        analysed(path, region=Region(0, 0, 9, 9))


def test_a_damaged_results_file_is_made_anew(strip):
    asked = request(strip, region=Region(0, 0, 300, 128))
    asked.path.parent.mkdir(parents=True)
    asked.path.write_bytes(b"not a database" * 100)
    analyse(asked)
    assert len(read_results(asked).asked) == 4


def test_a_slide_that_was_replaced_is_not_filed_under_the_old_one(strip):
    with pytest.raises(HistoGUIError, match="has changed"):
        analyse(replace(request(strip), fingerprint="0" * 32))

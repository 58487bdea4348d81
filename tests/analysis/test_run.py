import shutil
import threading
from dataclasses import replace

import numpy as np
import pytest

from histogui.analysis.run import analyse, share_out
from histogui.domain.errors import Cancelled, HistoGUIError
from histogui.domain.progress import silent
from histogui.domain.region import Region
from histogui.jobs.job import Job
from histogui.jobs.worker import Worker
from histogui.results.area import Status
from histogui.results.reader import read_results
from histogui.results.summary import summarise
from tests.analysis.slides import AREA_UM, analysed, findings, request, smear_at, spoil_first_tile

TILE_PX = 256
CENTRES = [(x, y) for x in range(20, 12 * AREA_UM - 20, 83) for y in (20, 35)]


@pytest.fixture(scope="module")
def strip(tmp_path_factory):
    """Twelve areas in a row."""
    path = tmp_path_factory.mktemp("slides") / "strip.tif"
    smear_at(path, CENTRES, 12 * AREA_UM, 64)
    return path


def cancel_after_the_first_areas(progress):
    if progress.done:
        raise Cancelled


def test_the_visible_field_comes_first_and_a_resumed_analysis_equals_a_whole_one(strip):
    visible = Region(23 * AREA_UM, 0, 100, 100)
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


def test_an_analysis_that_was_killed_resumes_with_the_same_result(strip):
    asked, worker = request(strip, "thyroid"), Worker()
    job = Job("The analysis", "tests.analysis.slides:analyse_until_killed", {"asked": asked})
    with pytest.raises(HistoGUIError, match="abruptly"):
        worker.run(job, silent, threading.Event())
    kept, seen = len(read_results(asked).areas), []
    resumed = findings(analysed(strip, "thyroid", seen.append))
    assert 0 < kept == 12 - seen[-1].total < 12

    asked.path.unlink()
    assert resumed == findings(analysed(strip, "thyroid"))


@pytest.mark.parametrize("cores", [1, 2, 6, 8, 10, 12, 16, 28, 64])
def test_every_core_is_used_and_few_areas_are_in_hand(cores):
    threads, each = share_out(cores, "cpu")
    assert cores <= threads * each <= cores + each
    assert 2 <= threads <= 8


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
    (gap,) = [piece for piece, status in results.coverage() if status != Status.EXAMINED]
    assert (gap.x, gap.height) == (0, 128)
    assert TILE_PX < gap.width <= TILE_PX + 120  # what is within 16 µm of it, in cells of 44 µm
    assert len(results.ids) == sum(x >= gap.width / 2 for x, _ in CENTRES)
    assert summarise(results).not_examined_mm2 == pytest.approx({"unreadable": gap.area / 2000**2})


def test_a_damaged_results_file_is_made_anew(strip):
    asked = request(strip, region=Region(0, 0, 300, 128))
    asked.path.parent.mkdir(parents=True)
    asked.path.write_bytes(b"not a database" * 100)
    analyse(asked)
    assert len(read_results(asked).asked) == 4


def test_a_slide_that_was_replaced_is_not_filed_under_the_old_one(strip):
    with pytest.raises(HistoGUIError, match="has changed"):
        analyse(replace(request(strip), fingerprint="0" * 32))

"""Faults in the middle of an analysis."""

import shutil
import sys

import pytest

from histogui.catalog.library import find_model
from histogui.cli.slide_jobs import Settings, analyse_slide, export_slide
from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import silent
from histogui.results.area import Status
from histogui.results.reader import read_results
from tests.analysis.slides import analysed, request, smear_at


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be deleted there")
def test_a_slide_that_vanishes_keeps_what_was_done_and_leaves_no_false_gap(tmp_path):
    centres = [(x, 30) for x in range(100, 8000, 400)]
    smear_at(tmp_path / "kept.tif", centres, 8448, 64, mpp=1.0)
    path = shutil.copy(tmp_path / "kept.tif", tmp_path / "shared.tif")
    asked = request(path)

    def disconnect(progress):
        if progress.done and path.exists():
            path.write_bytes(b"")
            path.unlink()

    with pytest.raises(HistoGUIError, match="vanished"):
        analysed(path, report=disconnect)
    so_far = read_results(asked)
    assert so_far.areas
    assert all(area.status.final for area in so_far.areas.values())
    assert Status.NOT_ANALYSED in {status for _, status in so_far.coverage()}

    shutil.copy(tmp_path / "kept.tif", path)
    assert all(area.status.final for area in analysed(path).areas.values())


def test_results_with_one_wrong_bit_are_computed_again_for_an_export(tmp_path):
    smear_at(path := tmp_path / "smear.tif", [(30, 30), (60, 60)], 100, 100)
    settings = Settings(find_model("nuclei"), None, None, tmp_path, None, None, "", None, None)
    slide = analyse_slide(path, settings, [], silent)
    export_slide(slide, settings, silent)
    sound = (tmp_path / "smear.geojson").read_bytes()

    results = read_results(slide.request)
    stored = bytearray(results.path.read_bytes())
    stored[stored.index(results.outlines(results.asked)[0].tobytes()) + 2] ^= 1
    results.path.write_bytes(stored)
    export_slide(slide, settings, silent)
    assert (tmp_path / "smear.geojson").read_bytes() == sound

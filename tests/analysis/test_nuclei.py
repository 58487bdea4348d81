import cv2
import numpy as np
import pytest

from histogui.analysis.explain import explain
from histogui.analysis.run import open_examiner
from histogui.domain.geometry import match
from histogui.results.area import Status
from histogui.results.summary import summarise
from histogui.sample import Smear, random_smear, write_smear
from tests.analysis.slides import (
    AREA_UM,
    all_outlines,
    analysed,
    request,
    said_of,
    smear_at,
    write_pixels,
)


def test_nuclei_on_seams_and_corners_appear_once_and_whole(tmp_path):
    path = tmp_path / "seams.tif"
    smear_at(path, [], *[2 * AREA_UM] * 2)
    with open_examiner(request(path)) as examiner:
        seam = examiner.grid.step_um[0]
    offsets = enumerate([-6, -3.1, -3, -1, -0.1, 0, 0.1, 1, 2.9, 3, 6])
    on_seam = [(seam + offset, 20 + 19 * place) for place, offset in offsets]
    centres = [(seam, seam), *on_seam, *[(y, x) for x, y in on_seam]]
    smear = smear_at(path, centres, *[2 * AREA_UM] * 2)
    results = analysed(path)
    assert len(results.areas) == 4
    assert len(results.ids) == len(smear.cells)
    assert len(match(all_outlines(results), smear.outlines(0.5), 0.75)) == len(smear.cells)


def test_half_an_areas_shift_moves_the_count_under_one_percent(tmp_path):
    pixels = random_smear(700, 530, groups=4).draw(0, 0, 1400, 1060, 0.5)
    counts = []
    for shift in (0, AREA_UM):
        glass = pixels[0, 0].tolist()
        borders = shift, AREA_UM - shift, shift, AREA_UM - shift
        moved = cv2.copyMakeBorder(pixels, *borders, cv2.BORDER_CONSTANT, value=glass)
        counts.append(len(analysed(write_pixels(tmp_path / f"{shift}.tif", moved, 0.5)).ids))
    assert counts[0] > 200
    assert counts[1] == pytest.approx(counts[0], rel=0.01)


def test_an_area_of_600_nuclei_is_complete(tmp_path):
    centres = [(12 + 13 * x, 12 + 13 * y) for x in range(25) for y in range(24)]
    smear = smear_at(tmp_path / "dense.tif", centres, 340, 340)
    results = analysed(tmp_path / "dense.tif")
    assert len(results.areas) == 1
    assert len(match(all_outlines(results), smear.outlines(0.5))) == len(results.ids) == 600


def pen_marked():
    pixels = np.full((700, 700, 3), 243, np.uint8)
    for y, ink in [(120, (20, 20, 25)), (330, (25, 45, 150)), (540, (20, 110, 70))]:
        cv2.line(pixels, (90, y), (600, y + 60), ink, 130)
    grain = np.random.default_rng(0).normal(0, 9, (700, 700, 1)) * (pixels < 240)
    return cv2.GaussianBlur((pixels + grain).clip(0, 255).astype(np.uint8), (0, 0), 2)


@pytest.mark.parametrize(
    ("draw", "status"),
    [
        (lambda: Smear(350, 350).draw(0, 0, 700, 700, 0.5), Status.GLASS),
        (lambda: np.zeros((700, 700, 3), np.uint8), Status.OPAQUE),
        (lambda: Smear(350, 350, blood=1).draw(0, 0, 700, 700, 0.5), Status.EXAMINED),
        (pen_marked, Status.PEN),
    ],
    ids=["blank", "black", "blood", "pen"],
)
def test_nothing_is_found_where_there_are_no_nuclei(tmp_path, draw, status):
    # Among glass, since a picture that is dark all over is refused as fluorescence.
    pixels = np.full((700, 2816, 3), 243, np.uint8)
    pixels[:, :750] = np.pad(draw(), ((0, 0), (0, 50), (0, 0)), mode="reflect")
    results = analysed(write_pixels(tmp_path / "empty.tif", pixels, 0.5))
    assert results.coverage()[0][1] == status
    assert len(results.ids) == 0


def test_skipping_glass_keeps_every_lone_nucleus(tmp_path):
    centres = AREA_UM * np.array([(0.3, 0.3), (3.7, 0.1), (1.5, 1.9), (3.94, 1.95)])
    smear_at(tmp_path / "sparse.tif", centres.tolist(), 4 * AREA_UM, 2 * AREA_UM)
    summary = summarise(analysed(tmp_path / "sparse.tif"))
    assert summary.nuclei.loose.count == summary.count == 4
    assert summary.glass_mm2 == pytest.approx(summary.examined_mm2)


def test_the_same_tissue_at_two_scales_gives_the_same_counts_and_sizes(tmp_path):
    smear, found = random_smear(320, 320, groups=1), []
    for mpp in (0.25, 0.5):
        write_smear(tmp_path / f"{mpp}.tif", smear, mpp)
        found.append(analysed(tmp_path / f"{mpp}.tif").shapes.area_um2)
    assert len(found[0]) == pytest.approx(len(smear.cells), rel=0.1)
    assert len(found[1]) == pytest.approx(len(found[0]), rel=0.02)
    assert np.median(found[1]) == pytest.approx(np.median(found[0]), rel=0.03)


@pytest.mark.parametrize("mpp", [0.25, 0.5])
def test_an_explanation_is_of_the_nucleus_that_analysis_saw(tmp_path, mpp):
    smear_at(tmp_path / "two.tif", [(8, 8), (60, 40)], 100, 80, mpp)
    results = analysed(tmp_path / "two.tif", "thyroid")
    assert len(results.ids) == 2
    for row, outline in enumerate(all_outlines(results)):
        explanation = explain(results.request, outline)
        by_id = explain(results.request, int(results.ids[row]), keys=[])
        assert np.array_equal(by_id.picture, explanation.picture)
        said = said_of(results.request, explanation)
        assert said == pytest.approx(results.probabilities[row], abs=0.05)
        assert explanation.region.centre == pytest.approx(results.shapes.centres[row], abs=2)
        assert list(explanation.heatmaps) == list(results.card.task.keys)
        assert explanation.heatmaps["glassy"].shape == explanation.picture.shape[:2]

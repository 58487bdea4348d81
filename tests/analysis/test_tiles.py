"""With a classifier that goes by colour, so that each tile's right answer is known."""

from dataclasses import replace

import numpy as np
import pytest

from histogui.analysis import loaded
from histogui.domain.errors import HistoGUIError
from histogui.domain.task import COLORECTAL
from histogui.networks.classifier import Prediction
from histogui.results.summary import summarise
from tests.analysis.slides import all_outlines, analysed, write_pixels
from tests.results import planted

MODEL = planted.model(COLORECTAL, min_confidence=0.7)
PINK, PURPLE = (225, 150, 190), (110, 60, 150)
STRIDE_UM = 112 * COLORECTAL.mpp


class ByColour:
    card = MODEL.card

    def predict(self, pictures):
        probabilities = np.zeros((len(pictures), 7))
        probabilities[:, 2] = (pictures[..., 0] < 160).mean(axis=(1, 2))
        probabilities[:, 0] = 1 - probabilities[:, 2]
        return Prediction(probabilities, np.zeros(len(pictures)))


@pytest.fixture(autouse=True)
def by_colour(monkeypatch):
    monkeypatch.setattr(loaded, "classifier", lambda model, device: ByColour())


def painted(path, mpp, size, *boxes):
    """Lengths are in strides."""
    width, height = (round(length * STRIDE_UM / mpp) for length in size)
    pixels = np.full((height, width, 3), 245, np.uint8)
    for colour, *edges in boxes:
        left, top, right, bottom = (round(edge * STRIDE_UM / mpp) for edge in edges)
        pixels[top:bottom, left:right] = colour
    return write_pixels(path, pixels, mpp)


@pytest.mark.parametrize("mpp", [0.9, 1.7])
def test_a_focus_on_a_seam_leads_its_own_fragment_at_any_scale(tmp_path, mpp):
    boxes = (PINK, 1, 1, 11, 5), (PURPLE, 7, 2, 9, 4), (PINK, 13, 1, 15, 3)
    results = analysed(painted(tmp_path / "polyp.tif", mpp, (16, 6), *boxes), MODEL)
    assert len(results.areas) == 2
    polyp, crumb = summarise(results).fragments
    assert (polyp.leading, polyp.tiles) == ("Serrated adenoma", 11 * 5 - 4)
    focus = polyp.strongest[0]
    assert (focus.x, focus.y) == pytest.approx((8 * STRIDE_UM / mpp, 3 * STRIDE_UM / mpp), abs=1)
    assert focus.probability > 0.97
    assert (crumb.leading, crumb.tiles) == ("Normal", 5)
    assert results.shapes.area_um2 == pytest.approx((2 * STRIDE_UM) ** 2)


@pytest.mark.parametrize(("size", "count"), [((2, 2), 1), ((1.5, 1), 1), ((13.4, 2), 13)])
def test_tiles_cover_a_photograph_and_stay_inside_it(tmp_path, size, count):
    results = analysed(painted(tmp_path / "photo.tif", 1.4, size, (PINK, 0, 0, 99, 99)), MODEL)
    vertices, bounds = np.concatenate(all_outlines(results)), results.grid.bounds
    assert len(results.ids) == count
    assert vertices.min(axis=0) == pytest.approx((0, 0), abs=0.01)
    assert vertices.max(axis=0) == pytest.approx((bounds.right, bounds.bottom), abs=0.01)


def test_a_model_of_unknown_scale_declines_a_slide(tmp_path):
    unscaled = planted.model(replace(COLORECTAL, mpp=None))
    with pytest.raises(HistoGUIError, match="unknown scale"):
        analysed(painted(tmp_path / "photo.tif", 1.4, (2, 2)), unscaled)

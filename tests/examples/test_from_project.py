"""A vote teaches with the very pixels that analysis shows to the model."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from histogui.analysis import loaded
from histogui.analysis.scan import read_patch
from histogui.domain.geometry import corners
from histogui.domain.region import Region
from histogui.domain.task import COLORECTAL
from histogui.examples.crop import network_view
from histogui.examples.example import picture
from histogui.examples.from_project import read_project
from histogui.networks.classifier import Prediction
from histogui.project import voting
from histogui.slides import open_slide
from tests.analysis.slides import all_outlines, analysed, write_pixels
from tests.project.work import CHECK
from tests.results import planted

MODEL = planted.model(COLORECTAL)
VIEW, SIDE_UM = network_view(MODEL.card), 224 * COLORECTAL.mpp


class Recorder:
    card = MODEL.card

    def __init__(self):
        self.seen = []

    def predict(self, pictures):
        self.seen += list(pictures)
        return Prediction(np.full((len(pictures), 7), 1 / 7), np.zeros(len(pictures)))


def mottled(mpp, across, down):
    """So many tiles of tissue with detail of 6 µm, in which a shift of one pixel shows."""
    size = round(across * SIDE_UM / mpp), round(down * SIDE_UM / mpp)
    spots = np.random.default_rng(0).integers(0, 110, (round(down * 52), round(across * 52), 1))
    return cv2.resize(
        np.add(spots, (140, 40, 120)).astype(np.uint8), size, interpolation=cv2.INTER_CUBIC
    )


def taught(project, path, outlines, task=COLORECTAL):
    """By outline, the pictures that training gets from a vote on it."""
    with open_slide(path) as slide:
        mpp, key = slide.info.mpp, slide.info.fingerprint
        patches = [read_patch(slide, COLORECTAL, outline, mpp) for outline in outlines]
    items = [
        voting.new_item(project, COLORECTAL, key, outline, mpp, patch, "drawn")
        for outline, patch in zip(outlines, patches, strict=True)
    ]
    voting.cast(project, COLORECTAL, items, {"label": "Polyp"}, CHECK)
    examples = read_project(project.folder, task).items
    return [
        [picture(each, task, VIEW) for each in examples if each.name.startswith(new.item.id)]
        for new in items
    ]


def shown(path, monkeypatch):
    recorder = Recorder()
    monkeypatch.setattr(loaded, "classifier", lambda model, device: recorder)
    return analysed(path, MODEL), recorder.seen


def apart(first, second):
    return np.abs(first.astype(int) - second).mean()


@pytest.mark.parametrize(
    ("mpp", "size"), [(0.46, (2.2, 1.5)), (1.9, (2.2, 1.5)), (1.0, (0.8, 0.6))]
)
def test_a_voted_tile_is_the_tile_that_was_analysed(project, tmp_path, monkeypatch, mpp, size):
    path = write_pixels(tmp_path / "polyp.tif", mottled(mpp, *size), mpp)
    results, seen = shown(path, monkeypatch)
    assert seen
    for (voted,), tile in zip(taught(project, path, all_outlines(results)), seen, strict=True):
        assert apart(voted, tile) < 1 < apart(voted, np.roll(tile, 1, axis=1)) / 5


def test_a_voted_region_gives_its_tiles_of_tissue_and_no_glass(project, tmp_path, monkeypatch):
    pixels, side = mottled(0.7, 3, 2), SIDE_UM / 0.7
    pixels[:, round(2 * side) :] = 245
    path = write_pixels(tmp_path / "polyp.tif", pixels, 0.7)
    _, seen = shown(path, monkeypatch)
    (tiles,) = taught(project, path, [corners(Region(0, 0, 3 * side, 2 * side))])
    assert len(tiles) == 4
    assert all(min(apart(voted, tile) for tile in seen) < 1 for voted in tiles)


def test_a_vote_keeps_its_true_size_when_the_task_changes_scale(project, tmp_path):
    path, side = write_pixels(tmp_path / "polyp.tif", mottled(1.4, 2, 2), 1.4), 224
    outline = corners(Region(100, 100, side, side))
    ((voted,),) = taught(project, path, [outline], replace(COLORECTAL, mpp=1.6))
    with open_slide(path) as slide:
        assert apart(voted, slide.read(Region(100, 100, side, side), side / VIEW.size_px)) < 4

"""What the bundled models must do on the public data."""

import gc

import numpy as np
import pytest
import torch

from histogui.catalog.library import find_model
from histogui.catalog.model import bundled_models
from histogui.domain.geometry import measure
from histogui.examples.crop import cut_nuclei, example_view, network_view, resample
from histogui.examples.example import picture
from histogui.examples.images import read_picture
from histogui.examples.table import read_table
from histogui.networks.classifier import Classifier
from histogui.networks.device import choose_device
from histogui.networks.gradcam import heatmaps
from histogui.networks.segmenter import Segmenter
from histogui.sample import Cell, Smear

FIELD_MPP = 0.317


@pytest.fixture(scope="module")
def thyroid():
    return Classifier(find_model("thyroid"), choose_device("cpu"))


@pytest.fixture(scope="module")
def nuclei():
    return Segmenter(find_model("nuclei"), choose_device("cpu"))


@pytest.fixture(scope="module")
def cells(public_data):
    return read_table(public_data / "thyroid-cells")


def diameter_px(crop):
    return 2 * np.sqrt((crop.min(axis=2) < 225).sum() / np.pi)


def test_the_bundled_models_are_small_and_say_how_they_were_made():
    models = bundled_models()
    assert sum(model.weights.stat().st_size for model in models) < 30e6
    for model in models:
        assert model.card.command.startswith("histogui train ")
        assert not model.card.figures.material.same_slides
        assert model.card.credits
        assert model.card.limits


def test_a_tile_of_600_nuclei_is_complete_and_not_rescaled(nuclei):
    planted = [Cell(12 + 13 * (n % 25), 12 + 13 * (n // 25), diameter_um=9) for n in range(600)]
    pixels = Smear(340, 330, tuple(planted), seed=0, blood=0).draw(0, 0, 680, 660, nuclei.mpp)
    shapes = measure(nuclei.outline(pixels), nuclei.mpp)
    assert len(shapes.area_um2) == pytest.approx(600, abs=3)
    assert np.median(shapes.area_um2) == pytest.approx(np.pi * 4.5**2, rel=0.15)


def test_our_crops_of_a_field_match_the_published_ones(nuclei, cells, public_data):
    field = read_picture(public_data / "thyroid-fields/images/B5_219.jpg")
    outlines = nuclei.outline(resample(field, FIELD_MPP / nuclei.mpp)) * nuclei.mpp / FIELD_MPP
    ours = cut_nuclei(field, FIELD_MPP, outlines, example_view(cells.task))
    published = [example.load() for example in cells.items if example.group == "b5_219"]
    sizes = [np.median([diameter_px(crop) for crop in crops]) for crops in (ours, published)]
    assert sizes[0] == pytest.approx(sizes[1], rel=0.1)


def test_grad_cam_is_faithful_for_every_label(thyroid, cells):
    """Hiding the hottest quarter of a nucleus lowers the logit more than a random quarter does."""
    card, chance = thyroid.card, np.random.default_rng(0)
    drops = np.zeros((len(card.task.keys), 2))
    for example in cells.items[::14]:
        crop = picture(example, card.task, network_view(card))
        inside = np.argwhere(crop.min(axis=2) < 204)
        quarter = len(inside) // 4
        for column, heat in enumerate(heatmaps(thyroid, crop, card.task.keys)):
            hottest = inside[np.argsort(-heat[tuple(inside.T)])[:quarter]]
            # A compact patch, as the hottest part is: scattered pixels would be noise, not hiding.
            anywhere = inside[np.argsort(np.hypot(*(inside - chance.choice(inside)).T))[:quarter]]
            versions = np.stack([crop] * 3)
            for version, part in zip(versions[1:], (hottest, anywhere), strict=True):
                version[tuple(part.T)] = np.median(crop[tuple(inside.T)], axis=0)
            logits = thyroid.logits(versions)[0][:, column]
            drops[column] += logits[0] - logits[1:]
    assert (drops[:, 0] > drops[:, 1]).all()


@pytest.mark.parametrize(("radius_px", "trim_px"), [(10, 8), (23, 8), (26, 0), (31, 0)])
def test_only_white_canvas_is_trimmed_and_heat_stays_on_the_nucleus(thyroid, radius_px, trim_px):
    inside = np.hypot(*(np.indices((64, 64)) - 31.5)) < radius_px
    crop = np.where(inside[..., None], np.uint8([70, 30, 160]), np.uint8(255))
    assert thyroid.network.trims_px(thyroid.device.pictures(crop[None]) / 255).item() == trim_px
    heat = heatmaps(thyroid, crop, thyroid.card.task.keys).sum(axis=0)
    beyond = np.hypot(*(np.indices((64, 64)) - 31.5)) > radius_px + 12  # a cell and a half
    assert heat[beyond].sum() < 0.02 * heat.sum()
    assert np.abs(np.diff(heat)).max() < 0.3 * heat.max()  # a cell is four pixels wide


def test_a_nucleus_is_judged_alike_whatever_the_sizes_beside_it(thyroid):
    reach = np.hypot(*(np.indices((64, 64)) - 31.5))[..., None]
    crops = np.stack([np.where(reach < r, (70, 30, 160), 255) for r in (9, 30, 14, 27, 20)])
    alone = [thyroid.predict(crop[None]).probabilities[0] for crop in crops.astype(np.uint8)]
    together = thyroid.predict(crops.astype(np.uint8)).probabilities
    assert together == pytest.approx(np.array(alone), abs=0.01)


def test_grad_cam_leaves_nothing_behind(thyroid):
    crop = np.full((64, 64, 3), 255, np.uint8)
    crop[20:44, 20:44] = (70, 30, 160)

    def tensors_after(rounds):
        for _ in range(rounds):
            heatmaps(thyroid, crop, thyroid.card.task.keys)
        gc.collect()
        return sum(type(each) is torch.Tensor for each in gc.get_objects())

    assert tensors_after(1) >= tensors_after(112)  # a thousand maps
    assert not any(module._forward_hooks for module in thyroid.network.modules())


def test_a_class_is_hottest_on_its_own_half_of_a_tile(public_data):
    colorectal = Classifier(find_model("colorectal"), choose_device("cpu"))
    task, view = colorectal.card.task, network_view(colorectal.card)
    items, half = read_table(public_data / "colorectal", task).items, view.size_px // 2
    keys = "Polyp", "Adenocarcinoma"
    sides = ([e for e in items if key in e.readings[0].answers][::40] for key in keys)
    right = []
    for pair in zip(*sides, strict=False):
        tile = np.hstack([picture(example, task, view)[:, :half] for example in pair])
        maps = heatmaps(colorectal, tile, keys)
        right.append(maps[:, :, half:].sum(axis=(1, 2)) / maps.sum(axis=(1, 2)))
    of_polyp, of_carcinoma = np.median(right, axis=0)
    assert of_polyp < 0.3 < 0.7 < of_carcinoma


def test_the_edge_of_a_biopsy_is_as_familiar_as_its_middle(public_data):
    colorectal = Classifier(find_model("colorectal"), choose_device("cpu"))
    card, view = colorectal.card, network_view(colorectal.card)
    items = read_table(public_data / "colorectal", card.task).items[::100]
    tiles = np.stack([picture(example, card.task, view) for example in items])
    tiles[:, : view.size_px // 2] = 243
    assert not card.is_unfamiliar(colorectal.predict(tiles).strangeness)

import cv2
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from histogui.catalog.library import find_model
from histogui.domain.task import NUCLEI
from histogui.examples.example import Example, Examples
from histogui.networks.maskrcnn import trace
from histogui.training.evaluate import evaluate
from histogui.training.mosaic import FINE, draw_mosaic, read_field
from histogui.training.outline_scores import match
from histogui.training.recipe import Recipe
from histogui.training.train import train


def field(seed, colour=(70, 30, 160)):
    chance, instances = np.random.default_rng(seed), np.zeros((200, 200), np.uint8)
    for n in range(25):
        centre = 20 + 40 * np.array([n % 5, n // 5]) + chance.integers(-6, 7, 2)
        cv2.circle(instances, centre.tolist(), int(chance.integers(7, 11)), n + 1, -1)
    pixels = np.where(instances[..., None] > 0, colour, (235, 225, 235)).astype(np.uint8)
    return Example(
        str(seed), lambda: pixels, f"field {seed}", 0.5, load_instances=lambda: instances
    )


@given(st.integers(0, 999))
def test_a_mosaics_boxes_are_those_of_its_nuclei(seed):
    mosaic = draw_mosaic([read_field(field(0))], [1.0], 0.5, 2, np.random.default_rng(seed))
    assert mosaic.instances.max() == len(mosaic.boxes)
    for number, box in enumerate(mosaic.boxes, start=1):
        ys, xs = np.nonzero(mosaic.instances == number)
        assert (box * FINE).tolist() == [xs.min(), ys.min(), xs.max() + 1, ys.max() + 1]


def test_a_mask_is_traced_to_a_fraction_of_a_pixel():
    axis = (torch.arange(16) + 0.5) / 16 - 0.5
    mask = (0.35 - torch.hypot(axis[None] - 0.05, axis[:, None])) * 30
    (ring,) = trace(mask[None], torch.tensor([[100.0, 50, 120, 70]]))
    assert (ring - torch.tensor([111, 60])).norm(dim=1) == pytest.approx([7] * len(ring), abs=0.1)


def test_a_nucleus_is_matched_once_and_only_above_half():
    instances = np.zeros((20, 20), int)
    instances[:10, :10] = 1
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1.0]])
    outlines = np.array([square * (10, 5), square * (10, 6), square * 10])
    assert match(outlines, instances).tolist() == [False, True, False]


def test_fine_tuning_teaches_the_segmenter_a_new_kind_of_nucleus(tmp_path):
    pale_green = (200, 215, 190)
    examples = Examples(NUCLEI, tuple(field(seed, pale_green) for seed in range(5)))
    tuned = train(examples, Recipe(epochs=1, batch_size=8), tmp_path / "model")
    assert tuned.card.figures.material.groups == 1
    before, after = evaluate(examples, [find_model("nuclei"), tuned])
    assert after.overall["f1"] > max(before.overall["f1"], 0.8)

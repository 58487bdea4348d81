"""What only a GPU can show."""

import numpy as np
import pytest
import torch
from scipy.spatial import KDTree

from histogui.catalog.library import find_model
from histogui.domain.region import Region
from histogui.domain.task import NUCLEI
from histogui.examples.example import Examples
from histogui.examples.table import read_table
from histogui.networks.classifier import Classifier
from histogui.networks.device import choose_device
from histogui.networks.gradcam import heatmaps
from histogui.networks.segmenter import Segmenter
from histogui.sample import random_smear, write_smear
from histogui.training.predict import predict
from histogui.training.recipe import Recipe
from histogui.training.train import train
from tests.analysis.slides import AREA_UM, analysed, findings
from tests.examples.tables import nucleus, nucleus_table
from tests.training.test_segmenters import field

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


def test_the_gpu_is_chosen_and_named():
    assert choose_device().description == torch.cuda.get_device_name()


def test_outlines_agree_with_the_cpus():
    pixels = field(0).load()
    on_cpu, on_gpu = (
        np.sort(
            Segmenter(find_model("nuclei"), choose_device(name)).outline(pixels).mean(axis=1), 0
        )
        for name in ("cpu", "cuda")
    )
    assert on_gpu == pytest.approx(on_cpu, abs=0.3)


def test_a_slide_gives_what_it_does_on_the_cpu_and_the_same_when_resumed(tmp_path):
    path = tmp_path / "smear.tif"
    write_smear(path, random_smear(3 * AREA_UM, 2 * AREA_UM, groups=16), 0.32)
    on_cpu = analysed(path, "thyroid", device="cpu")
    on_cpu.path.unlink()
    on_gpu = analysed(path, "thyroid", device="cuda")
    apart_px, nearest = KDTree(on_gpu.shapes.centres).query(on_cpu.shapes.centres)
    assert len(on_gpu.ids) == pytest.approx(len(on_cpu.ids), rel=0.02)
    assert np.quantile(apart_px, 0.95) < 0.5
    assert np.quantile(abs(on_gpu.probabilities[nearest] - on_cpu.probabilities), 0.95) < 0.03

    whole = findings(on_gpu)
    on_gpu.path.unlink()
    analysed(path, "thyroid", device="cuda", region=Region(0, 0, 100, 100))
    assert findings(analysed(path, "thyroid", device="cuda")) == whole


def test_heatmaps_agree_with_the_cpus():
    crop = np.ascontiguousarray(nucleus(long=True, large=True)[48:176:2, 48:176:2])
    on_cpu, on_gpu = (
        heatmaps(Classifier(find_model("thyroid"), choose_device(name)), crop, ["enlargement"])
        for name in ("cpu", "cuda")
    )
    assert on_gpu == pytest.approx(on_cpu, abs=0.05)


def test_a_model_trained_on_the_gpu_says_the_same_on_the_cpu(tmp_path):
    examples = read_table(nucleus_table(tmp_path / "data"))
    recipe = Recipe(epochs=2, loss="spa-lpr", cutmix=True, weighted_sampling=True)
    model = train(examples, recipe, tmp_path / "model", device="cuda")
    on_cpu, on_gpu = (predict(examples, model, name).probabilities for name in ("cpu", "cuda"))
    assert on_gpu == pytest.approx(on_cpu, abs=0.03)


def test_the_segmenter_is_fine_tuned_on_the_gpu(tmp_path):
    examples = Examples(NUCLEI, tuple(field(seed) for seed in range(5)))
    model = train(examples, Recipe(epochs=1), tmp_path / "model", device="cuda")
    assert model.card.figures.overall["f1"] > 0.9

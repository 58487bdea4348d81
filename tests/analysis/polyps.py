"""A drawn polyp, and real models that learn its classes in seconds."""

import shutil
from functools import cache

import numpy as np

from histogui.catalog import library
from histogui.catalog.model import read_model, seal
from histogui.domain.task import COLORECTAL
from histogui.examples.example import Example, Examples, Reading
from histogui.training.recipe import Recipe
from histogui.training.train import train
from tests.analysis.slides import write_pixels

STRIDE_UM = 112 * COLORECTAL.mpp
NORMAL, POLYP, SERRATED, CARCINOMA = "Normal", "Polyp", "Serrated adenoma", "Adenocarcinoma"
STAINS = {
    NORMAL: (230, 160, 200),
    POLYP: (200, 90, 110),
    SERRATED: (120, 130, 210),
    CARCINOMA: (70, 20, 100),
}
STAINS |= {"HP": STAINS[POLYP], "SSA": STAINS[SERRATED]}
_TINY = Recipe(
    start="timm:test_convnext", pretrained=False, stages=2, input_px=32, smoothing="none",
    folds=1, batch_size=16, learning_rate=1e-2, early_stopping=False, backbone_rate=0.3,
    augmentation=False, epochs=20,
)  # fmt: skip


def tissue(key, height, width, seed=0):
    grain = np.random.default_rng(seed).integers(-14, 15, (height // 8 + 1, width // 8 + 1, 1))
    return (STAINS[key] + grain.repeat(8, 0).repeat(8, 1)[:height, :width]).astype(np.uint8)


def polyp_slide(path, mpp=1.0):
    """In strides: a normal fragment with a serrated focus about (4, 3), and a second fragment
    that is a polyp about (11, 3) and a carcinoma about (14, 3)."""
    boxes = (NORMAL, 1, 1, 7, 5), (SERRATED, 3, 2, 5, 4), (POLYP, 9, 1, 13, 5)
    pixels = np.full((*np.round(at(6, 17, mpp)).astype(int), 3), 245, np.uint8)
    for key, *edges in (*boxes, (CARCINOMA, 13, 1, 16, 5)):
        left, top, right, bottom = (round(edge * STRIDE_UM / mpp) for edge in edges)
        pixels[top:bottom, left:right] = tissue(key, bottom - top, right - left)
    return write_pixels(path, pixels, mpp)


def at(x, y, mpp=1.0):
    """From strides to pixels of the slide."""
    return x * STRIDE_UM / mpp, y * STRIDE_UM / mpp


@cache
def trained(task, folder):
    """It takes any drawn tissue for familiar, glass at its edge included."""
    keys = [key for key in task.keys if key in STAINS]

    def example(number):
        key = keys[number % len(keys)]
        pixels, readings = tissue(key, 224, 224, number), (Reading("Reader A", {key: True}),)
        group = f"case {number // len(keys) % 6}"
        return Example(str(number), pixels.copy, group, task.mpp, readings=readings)

    model = train(
        Examples(task, tuple(map(example, range(96)))), _TINY, folder / task.name, device="cpu"
    )
    seal(model.card.model_copy(update={"unfamiliar_above": None}), model.folder)
    return read_model(model.folder)


def approved(task, tmp_path_factory):
    """In use in this test's home folder, as a lab's own model is."""
    staged = library.folder() / ".staged"
    shutil.copytree(trained(task, tmp_path_factory.getbasetemp()).folder, staged)
    model = library.add(read_model(staged))
    library.approve(model, "Reader A")
    return model

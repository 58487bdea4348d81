"""The checks. Each judges its outcome, since a broken library may well return numbers."""

import platform
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np
import torch
from scipy.spatial import KDTree

from histogui import __version__, files
from histogui.analysis import loaded
from histogui.analysis.explain import explain
from histogui.analysis.run import analyse
from histogui.analysis.scan import request_for
from histogui.catalog.model import Model, read_model
from histogui.domain.arrays import Floats
from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import silent
from histogui.domain.region import Region
from histogui.networks.classifier import load_classifier
from histogui.networks.device import choose_device
from histogui.results.explanation import Explanation
from histogui.results.reader import read_results
from histogui.results.request import Request
from histogui.results.results import Results
from histogui.sample import Smear, random_smear, write_smear
from histogui.selftest import Trial
from histogui.slides import open_slide
from histogui.training.loop import Course, Run, fit
from histogui.training.progress import Tracker
from histogui.training.recipe import Recipe

_MPP = 0.3125
_LIBRARIES = ("torch", "torchvision", "timm", "grad-cam", "numpy", "openslide-bin")
_JPEG_ERROR = 5  # levels of 255, on average
_SAME_NUCLEUS_UM = 3
_LEAST_FOUND = 0.75


def versions(trial: Trial) -> str:
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    python = f"Python {platform.python_version()} on {platform.platform(terse=True)}"
    return f"HistoGUI {__version__}, {python}, {libraries}"


def device_in_use(trial: Trial) -> str:
    device = choose_device(trial.device)
    return device.description + f" (CUDA {torch.version.cuda})" * device.is_cuda


def slide(trial: Trial) -> str:
    width, height = _smear().size_px(_MPP)
    with open_slide(_slide_file(trial.folder)) as opened:
        read, mpp = opened.read(Region(0, 0, width, height), 1), opened.info.mpp
    error = np.abs(read.astype(int) - _smear().draw(0, 0, width, height, _MPP)).mean()
    _expect(error < _JPEG_ERROR, "The pixels that were read differ from those that were written.")
    _expect(mpp is not None and abs(mpp - _MPP) < 1e-3, "The slide's scale was misread.")
    return f"wrote and read {width} by {height} pixels"


def outlines(trial: Trial) -> str:
    drawn = np.array([(cell.x_um, cell.y_um) for cell in _smear().cells])
    distances_um, _ = KDTree(_analysed(trial, "nuclei").shapes.centres * _MPP).query(drawn)
    found = int((distances_um < _SAME_NUCLEUS_UM).sum())
    told = f"found {found} of {len(drawn)} drawn nuclei"
    _expect(found >= _LEAST_FOUND * len(drawn), f"It {told}, which is too few.")
    return told


def thyroid(trial: Trial) -> str:
    results = _analysed(trial, "thyroid")
    _expect_probabilities(results.probabilities)
    return f"{results.card.version} judged {len(results.ids)} nuclei"


def colorectal(trial: Trial) -> str:
    # Not by analysis, which may rightly decline a smear as tissue.
    tile = _explained(trial, "colorectal", 0, []).picture
    tiles = np.stack([tile, 255 - tile])  # unlike enough for any working model to tell apart
    classifier = loaded.classifier(_model("colorectal"), trial.device)
    probabilities = classifier.predict(tiles).probabilities
    _expect_probabilities(probabilities)
    _expect(np.allclose(probabilities.sum(axis=1), 1, atol=1e-3), "Its classes do not sum to 1.")
    return f"{classifier.card.version} judged {len(tiles)} tiles"


def grad_cam(trial: Trial) -> str:
    maps = np.stack(list(_explained(trial, "thyroid", 0, None).heatmaps.values()))
    _expect(np.isfinite(maps).all() and np.ptp(maps) > 0, "The heatmaps are blank.")
    return f"{len(maps)} heatmaps of one nucleus"


def training_step(trial: Trial) -> str:
    device, network = choose_device(trial.device), load_classifier(_model("thyroid"))
    nuclei = np.stack([_explained(trial, "thyroid", cell, []).picture for cell in range(4)])

    def loss() -> torch.Tensor:
        """Against the answer "present" for every label."""
        with device.mixed_precision():
            return torch.nn.functional.softplus(-network(device.pictures(nuclei) / 255)).mean()

    def one_step(seed: int, batch_size: int) -> Iterator[torch.Tensor]:
        yield loss()

    device.place(network.eval())
    before = loss().item()
    recipe = Recipe.model_validate({"epochs": 1, "learning_rate": 1e-4})
    run = Run(recipe, device, trial.folder / "checkpoints", Tracker(silent))
    fit(network, Course("self-test", len(nuclei), one_step), run)
    after = loss().item()
    told = f"the loss went from {before:.3f} to {after:.3f}"
    _expect(after < before, f"Nothing was learnt: {told}.")
    return told


def _expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise HistoGUIError(otherwise)


def _expect_probabilities(rows: Floats) -> None:
    in_range = len(rows) > 1 and ((rows >= 0) & (rows <= 1)).all()
    _expect(in_range and np.ptp(rows, axis=0).any(), "Its probabilities are missing or all alike.")


@cache
def _smear() -> Smear:
    return random_smear(width_um=320, height_um=240, groups=2, seed=3)


@cache
def _slide_file(folder: Path) -> Path:
    write_smear(folder / "smear.tiff", _smear(), _MPP)
    return folder / "smear.tiff"


def _model(name: str) -> Model:
    return read_model(files.BUNDLED_MODELS / name)


def _request(trial: Trial, name: str) -> Request:
    with open_slide(_slide_file(trial.folder)) as opened:
        return replace(
            request_for(opened.info, _model(name), _model("nuclei")), device=trial.device
        )


def _analysed(trial: Trial, name: str) -> Results:
    analyse(request := _request(trial, name))
    results = read_results(request)
    assert results is not None
    return results


def _explained(trial: Trial, name: str, cell: int, keys: list[str] | None) -> Explanation:
    return explain(_request(trial, name), _smear().cells[cell].outline_um() / _MPP, keys)

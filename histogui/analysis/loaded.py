"""Networks and a slide, kept at hand so that a warm worker answers at once."""

import atexit
from collections.abc import Iterable
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path

import numpy as np

from histogui.analysis.scan import Scan, open_scan
from histogui.catalog.card import ModelCard
from histogui.catalog.model import Model
from histogui.domain.arrays import Pixels
from histogui.examples.crop import WHITE, network_view
from histogui.networks.classifier import Classifier
from histogui.networks.device import Device, choose_device
from histogui.networks.maskrcnn import STRIDE
from histogui.networks.segmenter import Segmenter
from histogui.results.request import Request

_last_scan: dict[tuple[Path, str], Scan] = {}
_closer = ExitStack()
atexit.register(_closer.close)


def segmenter(model: Model, device: str | None) -> Segmenter:
    return _segmenter(model.folder, model.card.model_dump_json(), device)


def classifier(model: Model, device: str | None) -> Classifier:
    return _classifier(model.folder, model.card.model_dump_json(), device)


def kept_open(request: Request) -> Scan:
    """A reader asks about one slide many times, and opening it can take longer than the answer."""
    key = request.slide, request.key
    if key not in _last_scan:
        _last_scan.clear()
        _closer.close()
        _last_scan[key] = _closer.enter_context(open_scan(request))
    return _last_scan[key]


def warm_up(models: Iterable[Model], device: str | None = None) -> str:
    """Load the models, and say where they run and why. A network's first run is its slowest."""
    for model in models:
        if model.card.task.kind == "outlines":
            segmenter(model, device).outline(_glass(STRIDE))
        else:
            classifier(model, device).predict(_glass(network_view(model.card).size_px)[None])
    return device_named(device).description


@lru_cache
def device_named(name: str | None) -> Device:
    return choose_device(name)


# The whole card is in the key, so that a model retrained into the same folder is loaded afresh.
@lru_cache(maxsize=2)
def _segmenter(folder: Path, card: str, device: str | None) -> Segmenter:
    return Segmenter(Model(folder, ModelCard.model_validate_json(card)), device_named(device))


@lru_cache(maxsize=3)
def _classifier(folder: Path, card: str, device: str | None) -> Classifier:
    return Classifier(Model(folder, ModelCard.model_validate_json(card)), device_named(device))


def _glass(side_px: int) -> Pixels:
    return np.full((side_px, side_px, 3), WHITE, np.uint8)

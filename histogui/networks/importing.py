"""Taking in a model from elsewhere, once it has been seen to load."""

from pathlib import Path

from histogui.catalog import archive
from histogui.catalog.model import Model
from histogui.networks.classifier import load_classifier
from histogui.networks.segmenter import load_segmenter


def import_model(path: Path, own_lab: bool = False) -> Model:
    return archive.import_model(path, own_lab, _load)


def _load(model: Model) -> None:
    (load_segmenter if model.card.task.kind == "outlines" else load_classifier)(model)

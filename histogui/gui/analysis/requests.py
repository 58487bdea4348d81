"""What to ask of a slide, given the chosen model and the others that are in use."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from histogui.analysis.scan import request_for
from histogui.catalog.model import Model
from histogui.domain.errors import HistoGUIError
from histogui.gui.library.moved import open_entry
from histogui.project.cases import SlideEntry
from histogui.results.request import Request
from histogui.results.screening import screener_among


def segmenter(models: Sequence[Model]) -> Model | None:
    """The first of the models that outlines nuclei."""
    return next((model for model in models if model.card.task.kind == "outlines"), None)


def request_of(entry: SlideEntry, model: Model, models: Sequence[Model]) -> Request | None:
    """None if a listed slide has no scale. It is opened only if the project records none."""
    request = _request_of(entry, model, models)
    return replace(request, stain=entry.stain) if request else None


def _request_of(entry: SlideEntry, model: Model, models: Sequence[Model]) -> Request | None:
    outliner, screener = segmenter(models), screener_among(models, model.card.task)
    if entry.scale:
        path = next(filter(Path.exists, map(Path, entry.paths)), Path(entry.paths[0]))
        return Request(path, entry.fingerprint, entry.scale.mpp, model, outliner, screener=screener)
    with suppress(HistoGUIError):
        if slide := open_entry(entry):
            with slide:
                return request_for(slide.info, model, outliner, screener=screener)
    return None

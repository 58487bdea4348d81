"""What to ask of a slide that a project lists, given the models that are in use. No torch."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from histogui.analysis.scan import request_for
from histogui.catalog.model import Model
from histogui.domain.errors import HistoGUIError
from histogui.project.cases import SlideEntry, locate
from histogui.results.request import Request
from histogui.results.screening import screener_among
from histogui.slides import Slide, SlideInfo, open_slide


def segmenter(models: Sequence[Model]) -> Model | None:
    """The first of the models that outlines nuclei."""
    return next((model for model in models if model.card.task.kind == "outlines"), None)


def open_entry(entry: SlideEntry) -> Slide | None:
    """From any path at which it was seen; None if none of them holds it now."""
    opened: list[Slide] = []

    def fingerprint(path: Path) -> str:
        opened.append(open_slide(path))
        return opened[-1].info.fingerprint

    return opened[-1] if locate(entry, fingerprint) else None


def likely_path(entry: SlideEntry) -> Path:
    """The latest that exists, else the latest. The file is not opened."""
    return next(filter(Path.exists, map(Path, entry.paths)), Path(entry.paths[0]))


def request_on(
    info: SlideInfo, entry: SlideEntry, model: Model, models: Sequence[Model]
) -> Request:
    """For a slide that is open. Raises as `request_for` does."""
    mpp = entry.scale.mpp if entry.scale else None
    screener = screener_among(models, model.card.task)
    return replace(request_for(info, model, segmenter(models), mpp, screener), stain=entry.stain)


def request_of(entry: SlideEntry, model: Model, models: Sequence[Model]) -> Request | None:
    """None if a listed slide has no scale. It is opened only if the project records none."""
    if entry.scale:
        path = likely_path(entry)
        request = Request(path, entry.fingerprint, entry.scale.mpp, model, segmenter(models))
        return replace(request, screener=screener_among(models, model.card.task), stain=entry.stain)
    with suppress(HistoGUIError):
        if slide := open_entry(entry):
            with slide:
                return request_on(slide.info, entry, model, models)
    return None

"""What the workers of `histogui analyze` do for one slide.

The functions import what they need, so that the command's own process starts at once.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from histogui.catalog.model import Model
from histogui.domain.progress import Report
from histogui.domain.region import Region
from histogui.results.neighbours import LATE_IMPORTS
from histogui.results.request import Request
from histogui.results.store import DamagedResults

EXPORTS_NEED = ["histogui.exchange.machine", *LATE_IMPORTS]


@dataclass(frozen=True)
class Settings:
    model: Model
    segmenter: Model | None
    screener: Model | None
    out: Path
    mpp: float | None
    region: Region | None
    stain: str
    device: str | None
    scheduler: str | None


@dataclass(frozen=True)
class Analysed:
    request: Request
    stem: str
    """Of the slide's three files."""
    up_to_date: bool
    """Whether those files answer the request already."""
    note: str | None

    def where(self, out: Path) -> str:
        return f"{out / self.stem}.geojson, .csv and .json"


def analyse_slide(path: Path, settings: Settings, taken: list[str], report: Report) -> Analysed:
    """Fill its results file, unless its exports are up to date. `taken` are other slides' stems."""
    from histogui.analysis.scan import request_for
    from histogui.exchange.out_folder import free_stem, is_finished
    from histogui.results.screening import screener_among
    from histogui.slides import open_slide

    with open_slide(path) as slide:
        info = slide.info
    screener = screener_among([settings.screener], settings.model.card.task)
    request = request_for(info, settings.model, settings.segmenter, settings.mpp, screener)
    request = replace(request, region=settings.region, device=settings.device, stain=settings.stain)
    stem = free_stem(settings.out, request, taken)
    up_to_date = is_finished(settings.out, stem, request)
    if not up_to_date:
        _analyse(request, settings.scheduler, report)
    return Analysed(request, stem, up_to_date, info.planes_note)


def export_slide(slide: Analysed, settings: Settings, report: Report) -> str:
    """Write its three files. Returns what to tell the user."""
    try:
        found = _export(slide, settings.out, report)
    except DamagedResults:  # which are gone now
        _analyse(slide.request, settings.scheduler, report)
        found = _export(slide, settings.out, report)
    told = [f"{slide.request.slide.name}: {found}", slide.note, f"See {slide.where(settings.out)}."]
    return " ".join(filter(None, told))


def _analyse(request: Request, scheduler: str | None, report: Report) -> None:
    if scheduler:
        from histogui.analysis.cluster import analyse_on

        analyse_on(scheduler, request, report)
    else:
        from histogui.analysis.run import analyse

        analyse(request, report)


def _export(slide: Analysed, out: Path, report: Report) -> str:
    from histogui.exchange.machine import export_results
    from histogui.results.reader import read_results
    from histogui.results.summary import in_words

    results = read_results(slide.request)
    if results is None:
        raise DamagedResults(
            f"The results of {slide.request.slide} were deleted before they could be exported; "
            "analyse it again."
        )
    export_results(results, out, slide.stem, report)
    return in_words(results)

"""`histogui analyze`: from slides to three files each."""

import math
import threading
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, cast

import typer

from histogui.catalog.library import find_model, model_in_use
from histogui.catalog.model import Model
from histogui.cli.console import progress_bar, say
from histogui.domain.errors import HistoGUIError, sentence
from histogui.domain.progress import Report
from histogui.domain.region import Region
from histogui.domain.screening import SCREENS
from histogui.jobs.job import Job
from histogui.jobs.worker import Worker
from histogui.slides import find_slides, open_slide


@dataclass(frozen=True)
class Settings:
    model: Model
    segmenter: Model | None
    out: Path
    mpp: float | None = None
    region: Region | None = None
    device: str | None = None
    screener: Model | None = None


def command(
    slides: Annotated[list[Path], typer.Argument(help="Slides, or folders of slides.")],
    model: Annotated[str, typer.Option(help="A model's name or folder.")],
    out: Annotated[Path, typer.Option(help="The folder for the results.")],
    mpp: Annotated[float | None, typer.Option(help="µm per pixel; overrides the file.")] = None,
    region: Annotated[str | None, typer.Option(help="X,Y,W,H in level-0 pixels.")] = None,
    segmenter: Annotated[str, typer.Option(help="The model that outlines nuclei.")] = "nuclei",
    device: Annotated[str | None, typer.Option(help="cpu, cuda or mps.")] = None,
) -> None:
    """Analyse slides, and write a .geojson, a .csv and a .json for each."""
    chosen = find_model(model)
    task = chosen.card.task
    outliner = find_model(segmenter) if task.unit == "nucleus" and task.kind != "outlines" else None
    screener = model_in_use(SCREENS[task.name].task) if task.name in SCREENS else None
    part = _region(region) if region else None
    settings = Settings(chosen, outliner, out, mpp, part, device, screener)
    out.mkdir(parents=True, exist_ok=True)
    paths, stems = find_slides(slides), list[str]()
    worker = Worker()  # a decoder that crashes then costs one slide and not the batch
    try:
        for path in paths:
            arguments = {"path": path, "settings": settings, "taken": stems}
            job = Job(f"The analysis of {path}", f"{__name__}:analyse_to_folder", arguments)
            try:
                with progress_bar() as report:
                    stem, words = cast(tuple[str, str], worker.run(job, report, threading.Event()))
            except (HistoGUIError, OSError) as error:
                say(sentence(error))
            else:
                stems.append(stem)
                say(words)
    finally:
        worker.stop()
    if len(stems) < len(paths):
        raise typer.Exit(1)


def analyse_to_folder(
    path: Path, settings: Settings, taken: list[str], report: Report
) -> tuple[str, str]:
    """The worker's part: the stem of the slide's files, and what to tell the user."""
    # Imported here, so that the command's own process starts at once.
    from histogui.analysis.scan import request_for
    from histogui.exchange.machine import export_results
    from histogui.exchange.out_folder import free_stem, is_finished
    from histogui.results.reader import read_results
    from histogui.results.screening import screener_among
    from histogui.results.summary import in_words

    with open_slide(path) as slide:
        info = slide.info
    screener = screener_among([settings.screener], settings.model.card.task)
    request = request_for(info, settings.model, settings.segmenter, settings.mpp, screener)
    request = replace(request, region=settings.region, device=settings.device)
    stem = free_stem(settings.out, request, taken)
    where = f"{settings.out / stem}.geojson, .csv and .json"
    if is_finished(settings.out, stem, request):
        return stem, f"{path.name} is already analysed, in {where}."

    from histogui.analysis.run import analyse  # only now is torch worth its seconds

    analyse(request, report)
    results = read_results(request)
    assert results is not None
    export_results(results, settings.out, stem, report)
    told = [f"{path.name}: {in_words(results)}", info.planes_note, f"See {where}."]
    return stem, " ".join(filter(None, told))


def _region(text: str) -> Region:
    try:
        x, y, width, height = numbers = [float(part) for part in text.split(",")]
        if all(map(math.isfinite, numbers)) and width > 0 and height > 0:
            return Region(x, y, width, height)
    except ValueError:
        pass
    raise HistoGUIError(
        f"{text} is not a region; give X,Y,W,H in level-0 pixels, such as 0,0,2048,2048."
    )

"""`histogui analyze`: from slides to three files each."""

import math
import os
import threading
from concurrent.futures import Future, wait
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path
from typing import Annotated, cast

import typer

from histogui.catalog.library import find_model, model_in_use
from histogui.cli import slide_jobs
from histogui.cli.console import progress_bar, say
from histogui.cli.slide_jobs import EXPORTS_NEED, Analysed, Settings
from histogui.domain.errors import Cancelled, HistoGUIError
from histogui.domain.progress import Progress, Report, silent
from histogui.domain.region import Region
from histogui.domain.screening import SCREENS
from histogui.jobs.job import Job
from histogui.jobs.lane import Lane
from histogui.jobs.worker import Worker
from histogui.log import explain
from histogui.slides import find_slides

_MOST_EXPORTS = 4
_STAIN = "The slides' stain. In another than the model's, it makes no call."


def command(
    slides: Annotated[list[Path], typer.Argument(help="Slides, or folders of slides.")],
    model: Annotated[str, typer.Option(help="A model's name or folder.")],
    out: Annotated[Path, typer.Option(help="The folder for the results.")],
    mpp: Annotated[float | None, typer.Option(help="µm per pixel; overrides the file.")] = None,
    region: Annotated[str | None, typer.Option(help="X,Y,W,H in level-0 pixels.")] = None,
    segmenter: Annotated[str, typer.Option(help="The model that outlines nuclei.")] = "nuclei",
    stain: Annotated[str, typer.Option(help=_STAIN, show_default=False)] = "",
    device: Annotated[str | None, typer.Option(help="cpu, cuda or mps.")] = None,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask cluster.")] = None,
) -> None:
    """Analyse slides, and write a .geojson, a .csv and a .json for each that lacks them."""
    chosen = find_model(model)
    task = chosen.card.task
    outliner = find_model(segmenter) if task.unit == "nucleus" and task.kind != "outlines" else None
    screener = model_in_use(SCREENS[task.name].task) if task.name in SCREENS else None
    part = _region(region) if region else None
    settings = Settings(chosen, outliner, screener, out, mpp, part, stain, device, scheduler)
    paths = find_slides(slides)
    with ExitStack() as cleanup:
        worker = Worker()  # a decoder that crashes then costs one slide and not the batch
        cleanup.callback(worker.stop)
        if scheduler is not None:
            check = "histogui.analysis.cluster:check"
            job = Job("The call to the cluster", check, {"address": scheduler})
            worker.run(job, silent, threading.Event())
        out.mkdir(parents=True, exist_ok=True)
        report = cleanup.enter_context(progress_bar())
        # One keeps up with any workstation; a cluster finds nuclei faster than it can write them.
        count = min(os.process_cpu_count() or 1, len(paths), _MOST_EXPORTS) if scheduler else 1
        exporters = [Lane(warm=True) for _ in range(count)]
        for lane in exporters:
            cleanup.callback(lane.close)
            lane.submit(Job("The export", "histogui.jobs.job:preload", {"modules": EXPORTS_NEED}))
        finished = _work_through(paths, settings, worker, exporters, report)
    if finished < len(paths):
        raise typer.Exit(1)


def _work_through(
    paths: list[Path], settings: Settings, worker: Worker, exporters: list[Lane], report: Report
) -> int:
    """Export each slide while the next is analysed. Returns how many have their files."""
    stems, exports, lanes = list[str](), list[Future[object]](), cycle(exporters)
    all_analysed = threading.Event()

    def report_export(progress: Progress) -> None:
        if all_analysed.is_set():  # until then, the bar is the analysis's
            report(progress)

    for path in paths:
        arguments = {"path": path, "settings": settings, "taken": stems}
        job = Job(f"The analysis of {path}", f"{slide_jobs.__name__}:analyse_slide", arguments)
        try:
            slide = cast(Analysed, worker.run(job, report, threading.Event()))
        except Exception as error:
            say(explain(error))
            continue
        stems.append(slide.stem)
        if slide.up_to_date:
            say(f"{path.name} is already analysed, in {slide.where(settings.out)}.")
        else:
            arguments = {"slide": slide, "settings": settings}
            job = Job(f"The export of {path}", f"{slide_jobs.__name__}:export_slide", arguments)
            exports.append(next(lanes).submit(job, report_export).outcome)
            exports[-1].add_done_callback(_tell)
    worker.stop()
    all_analysed.set()
    wait(exports)
    return len(stems) - sum(export.exception() is not None for export in exports)


def _tell(export: Future[object]) -> None:
    error = export.exception()
    if not isinstance(error, Cancelled):
        say(explain(error) if error else str(export.result()))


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

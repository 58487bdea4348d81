"""Analysis of a slide, area by area, into its results file."""

import math
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path

import torch

from histogui.analysis import loaded
from histogui.analysis.nuclei import NucleusExaminer
from histogui.analysis.scan import model_mpp, open_scan
from histogui.analysis.tiles import TileExaminer
from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import Progress, Report, silent
from histogui.results.area import Area, Examined, Status
from histogui.results.grid import Grid
from histogui.results.request import Request
from histogui.results.store import DamagedResults, open_store
from histogui.slides import UnreadableArea

Examiner = NucleusExaminer | TileExaminer

_MAX_THREADS = 6  # each holds an area's pixels and feature maps, and Python runs only one at a time


def analyse(request: Request, report: Report = silent) -> None:
    """Add to `request.path` each area of the request that it lacks or could not read before.

    Stopping at any moment loses only the areas in hand.
    """
    with open_examiner(request) as examiner:
        grid = examiner.grid
        asked = grid.under(request.region)
        if not asked:
            raise HistoGUIError(
                f"The region lies outside {request.slide}; choose one within its "
                f"{grid.bounds.right:.0f} by {grid.bounds.bottom:.0f} pixels."
            )
        done = _finished_areas(request.path)
        todo = _in_order([number for number in asked if number not in done], grid, request)
        stage, count = f"Analysing {request.slide.name}", 0
        report(Progress(stage, count, len(todo)))
        with (
            open_store(request.path, create=True) as store,
            closing(_overlapped(examiner, todo)) as batches,
        ):
            store.start(grid)
            for batch in batches:
                store.add(batch)
                count += len(batch)
                report(Progress(stage, count, len(todo)))
            statuses = store.statuses()
    if all(statuses[number] == Status.UNREADABLE for number in asked):
        raise HistoGUIError(
            f"None of the area asked for in {request.slide} could be read; copy the slide again "
            "or rescan it."
        )


@contextmanager
def open_examiner(request: Request) -> Iterator[Examiner]:
    """What it finds in an area depends on the request and the area's number alone."""
    model, outliner, device = request.model, request.outliner, request.device
    model_mpp(model)
    with open_scan(request) as scan:
        if model.card.task.unit == "tile":
            yield TileExaminer.of(scan, request)
        else:
            assert outliner is not None, "a model of nuclei needs a segmenter"
            classifier = None if outliner is model else loaded.classifier(model, device)
            yield NucleusExaminer(scan, loaded.segmenter(outliner, device), classifier)


def examine(examiner: Examiner, number: int) -> Examined:
    try:
        return examiner.examine(number)
    except UnreadableArea as error:
        path = examiner.scan.slide.info.path
        if not path.exists():
            raise HistoGUIError(
                f"{path} vanished during analysis; reconnect its drive and analyse it again."
            ) from error
        return Area.empty(number, Status.UNREADABLE), []


def _finished_areas(path: Path) -> set[int]:
    with suppress(DamagedResults), open_store(path, create=True) as store:
        statuses = store.statuses() if store.grid() else {}
        return {number for number, status in statuses.items() if status.final}
    path.unlink()
    return set()


def _in_order(numbers: list[int], grid: Grid, request: Request) -> list[int]:
    if request.first is None:
        return numbers
    visible, middle = set(grid.under(request.first)), request.first.centre
    return sorted(
        numbers, key=lambda n: (n not in visible, math.dist(grid.region(n).centre, middle))
    )


def _overlapped(examiner: Examiner, numbers: list[int]) -> Generator[list[Examined], None, None]:
    """Examine several areas at once, a bounded way ahead of the caller, who writes meanwhile.

    While one thread decodes or crops, another keeps the network busy.
    """
    if len(numbers) <= 1:  # a single field is quickest with every core on its one area
        yield from ([examine(examiner, number)] for number in numbers)
        return
    cores = torch.get_num_threads()
    threads = min(max(2, cores), _MAX_THREADS, len(numbers))
    each = max(1, cores // threads)
    pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(each,))
    try:
        futures = (pool.submit(examine, examiner, number) for number in numbers)
        ahead = deque(islice(futures, 4 * threads))
        while ahead:
            batch = [ahead.popleft().result()]
            while ahead and ahead[0].done():
                batch.append(ahead.popleft().result())
            ahead.extend(islice(futures, len(batch)))
            yield batch
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)

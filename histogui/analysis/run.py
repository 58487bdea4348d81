"""Analysis of a slide on this machine, several areas at a time."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import torch

from histogui.analysis import loaded
from histogui.analysis.filling import Batches, fill
from histogui.analysis.nuclei import NucleusExaminer
from histogui.analysis.scan import Scan, model_mpp, open_scan
from histogui.analysis.tiles import TileExaminer
from histogui.domain.progress import Report, silent
from histogui.overlap import overlapped
from histogui.results.area import Area, Examined, Status
from histogui.results.request import Request
from histogui.slides import UnreadableArea

type Examiner = NucleusExaminer | TileExaminer

_MAX_THREADS = 8  # each holds an area's pixels and feature maps, and Python runs only one at a time
_AHEAD_PER_THREAD = 64  # about as many areas of glass as take the time of one of tissue


def analyse(request: Request, report: Report = silent) -> None:
    """`fill` the request's results file."""
    with open_examiner(request) as examiner:
        _fill(request, examiner, report)


def analyse_field(request: Request, report: Report = silent) -> None:
    """As `analyse`, in the warm worker, where the slide stays open for the next field."""
    _fill(request, _examiner(loaded.kept_open(request), request), report)


@contextmanager
def open_examiner(request: Request) -> Iterator[Examiner]:
    """What it finds in an area depends on the request and the area's number alone."""
    with open_scan(request) as scan:
        yield _examiner(scan, request)


def examine(examiner: Examiner, number: int) -> Examined:
    try:
        return examiner.examine(number)
    except UnreadableArea:
        return Area.empty(number, Status.UNREADABLE), []


def share_out(cores: int, device: str) -> tuple[int, int]:
    """How many areas to have in hand, and how many cores torch gets for each."""
    if device == "mps":  # whose backend is not safe to call from two threads
        return 1, cores
    each = math.ceil(cores / _MAX_THREADS)
    return max(2, math.ceil(cores / each)), each


def _examiner(scan: Scan, request: Request) -> Examiner:
    model, outliner, device = request.model, request.outliner, request.device
    model_mpp(model)
    if model.card.task.unit == "tile":
        return TileExaminer.of(scan, request)
    assert outliner is not None, "a model of nuclei needs a segmenter"
    classifier = None if outliner is model else loaded.classifier(model, device)
    return NucleusExaminer(scan, loaded.segmenter(outliner, device), classifier)


def _fill(request: Request, examiner: Examiner, report: Report) -> None:
    device = loaded.device_named(request.device).name
    fill(request, examiner.grid, partial(_examine_all, examiner, device), report)


def _examine_all(examiner: Examiner, device: str, numbers: list[int]) -> Batches:
    """While one thread decodes or crops, another keeps the network busy, and the caller writes.

    How an area is computed does not depend on how many are left, so a resumed run gives the same.
    """
    if examiner.grid.rows * examiner.grid.columns == 1:  # a photograph gets every core at once
        yield from ([examine(examiner, number)] for number in numbers)
        return
    cores = torch.get_num_threads()
    threads, each = share_out(cores, device)
    pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(each,))
    try:
        work = partial(examine, examiner)
        yield from overlapped(pool, work, numbers, _AHEAD_PER_THREAD * threads)
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)

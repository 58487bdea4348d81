"""Filling a results file with the areas that it lacks, wherever they are examined. No torch."""

import math
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from pathlib import Path

from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import Progress, Report
from histogui.results.area import Examined, Status
from histogui.results.grid import Grid
from histogui.results.request import Request
from histogui.results.store import DamagedResults, open_store
from histogui.results.trimming import mark_used, trim_if_due

type Batches = Generator[list[Examined]]
"""Each is stored in one transaction. Closing the generator stops the work."""


def fill(
    request: Request, grid: Grid, examine: Callable[[list[int]], Batches], report: Report
) -> None:
    """Add to `request.path` each area of the request that it lacks or could not read before.

    Stopping at any moment loses only the areas in hand.
    """
    asked = grid.under(request.region)
    if not asked:
        raise HistoGUIError(
            f"The region lies outside {request.slide}; choose one within its "
            f"{grid.bounds.right:.0f} by {grid.bounds.bottom:.0f} pixels."
        )
    mark_used([request.fingerprint])
    done = _finished_areas(request.path)
    todo = _in_order([number for number in asked if number not in done], grid, request)
    stage, count = f"Analysing {request.slide.name}", 0
    report(Progress(stage, count, len(todo)))
    with open_store(request.path, create=True) as store, closing(examine(todo)) as batches:
        store.start(grid)
        for batch in batches:
            store.add(batch)
            count += len(batch)
            report(Progress(stage, count, len(todo)))
        statuses = store.statuses()
    trim_if_due()
    if all(statuses[number] == Status.UNREADABLE for number in asked):
        raise HistoGUIError(
            f"None of the area asked for in {request.slide} could be read; copy the slide again "
            "or rescan it."
        )


def _finished_areas(path: Path) -> set[int]:
    with suppress(DamagedResults), open_store(path, create=True) as store:
        statuses = store.statuses() if store.grid() else {}
        return {number for number, status in statuses.items() if status.final}
    return set()


def _in_order(numbers: list[int], grid: Grid, request: Request) -> list[int]:
    if request.first is None:
        return numbers
    visible, middle = set(grid.under(request.first)), request.first.centre
    return sorted(
        numbers, key=lambda n: (n not in visible, math.dist(grid.region(n).centre, middle))
    )

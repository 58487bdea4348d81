"""From a results file to `Results`."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from histogui.domain.arrays import Floats, Ints, Outline
from histogui.results import neighbours, screening
from histogui.results.area import STRANGENESS, Area, shapes_of
from histogui.results.familiarity import unfamiliar_rows
from histogui.results.grid import Grid
from histogui.results.request import Request
from histogui.results.results import IDS_PER_AREA, Results
from histogui.results.store import open_store


def stored_outline(request: Request, item_id: int) -> Outline:
    """For a process that has not read the results."""
    number, place = divmod(item_id, IDS_PER_AREA)
    with open_store(request.path) as store:
        return store.outlines(number, [place])[0]


def read_results(request: Request, earlier: Results | None = None) -> Results | None:
    """What has been found so far in the areas that the request's region reaches; None if no file.

    An `earlier` reading is itself returned if no area is new.
    """
    path = request.path
    if not path.exists():
        return None
    with open_store(path) as store:
        grid = store.grid()
        if grid is None:
            return None
        statuses = store.statuses()
        stored = {n: statuses[n] for n in grid.under(request.region) if n in statuses}
        known = earlier and (earlier.request, {n: area.status for n, area in earlier.areas.items()})
        if known == (request, stored):
            return earlier
        areas = {number: store.area(number) for number in stored}
    return _assemble(request, grid, areas)


def _assemble(request: Request, grid: Grid, areas: dict[int, Area]) -> Results:
    judges = filter(None, (request.model, request.screener))
    width = STRANGENESS + sum(1 + len(model.card.outputs) for model in judges)
    tables = [area.table.reshape(-1, width) for area in areas.values()]
    sizes = np.array([len(table) for table in tables], np.int64)
    numbers = np.repeat(np.array(list(areas), np.int64), sizes)
    ids = numbers * IDS_PER_AREA - np.repeat(np.cumsum(sizes) - sizes, sizes)
    ids += np.arange(len(ids))
    kept = np.ones(len(ids), bool)
    if request.model.card.task.unit == "nucleus" and len(areas) > 1:
        kept[_doubles(tables, numbers, grid)] = False
    # Filled area by area, so that a million rows are never there twice.
    table, filled = np.empty((np.count_nonzero(kept), width), np.float32), 0
    for part, own in zip(tables, np.split(kept, np.cumsum(sizes)), strict=False):
        rows = part[own]
        table[filled : filled + len(rows)] = rows
        filled += len(rows)
    bare = {n: replace(Area.empty(n, area.status), gaps=area.gaps) for n, area in areas.items()}
    return from_table(request, grid, bare, ids[kept], table)


def _doubles(tables: list[Floats], numbers: Ints, grid: Grid) -> Ints:
    seen = shapes_of(np.concatenate([table[:, :STRANGENESS] for table in tables]))
    return neighbours.seam_doubles(grid.to_um(seen.centres), seen.minor_um, numbers, grid)


def from_table(
    request: Request, grid: Grid, areas: Mapping[int, Area], ids: Ints, table: Floats
) -> Results:
    """`table` is as `tabulate` makes it, with a row for each of the sorted `ids`."""
    card, numbers, stain = request.model.card, ids // IDS_PER_AREA, request.stain
    strangeness, end = table[:, STRANGENESS], STRANGENESS + 1 + len(card.outputs)
    unfamiliar = unfamiliar_rows(strangeness, numbers, card, stain)
    screened: Ints = np.full(len(ids), screening.ASKED, np.int8)
    if request.screener:
        screened = screening.reasons(
            card.task, request.screener.card, table[:, end:], numbers, stain
        )
        asked = screened == screening.ASKED
        # A carcinoma is strange to a model of polyps, and must not silence it on the polyp beside.
        unfamiliar = np.zeros(len(ids), bool)
        unfamiliar[asked] = unfamiliar_rows(strangeness[asked], numbers[asked], card, stain)
    return Results(request, request.path, grid, areas, ids, table, unfamiliar, screened)

"""`histogui analyze`, on the dense smear and on a slide of a million nuclei."""

import json
import multiprocessing
import shutil
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from subprocess import PIPE

import numpy as np
import psutil

from histogui import files
from histogui.analysis.scan import request_for
from histogui.catalog.library import find_model
from histogui.results.area import Area, Status, tabulate
from histogui.results.reader import read_results
from histogui.results.store import open_store
from histogui.slides import open_slide
from tests.benchmarks.figures import Figure, peak_mb, under
from tests.benchmarks.mosaics import DENSE, DENSE_10, FIELD, GIANT, GLASS, SPARSE, cache_folder

_AREAS_LEFT = 100


def _fill_giant():
    """With what analysis finds in each field of the dense slide, wherever that field recurs."""
    from histogui.analysis.run import open_examiner
    from tests.analysis.slides import all_outlines, analysed, request

    seen = analysed(DENSE.path, "thyroid")
    asked = request(GIANT.path, "thyroid")
    with open_examiner(asked) as examiner:
        grid = examiner.grid
    shapes, rings = seen.shapes, np.array(all_outlines(seen))
    table = tabulate(shapes, seen.strangeness, seen.probabilities)
    cells = (shapes.centres // FIELD).astype(int)
    rows_of = [np.flatnonzero(DENSE.layout[*cells.T[::-1]] == field) for field in range(36)]
    parts = defaultdict(list)
    for row, column in np.argwhere(GIANT.layout != GLASS).tolist():
        rows = rows_of[GIANT.layout[row, column]]
        shifts = ((column, row) - cells[rows]) * FIELD
        across, down = ((shapes.centres[rows] + shifts) // (grid.step_x, grid.step_y)).T
        numbers = (down * grid.columns + across).astype(int)
        for number in np.unique(numbers).tolist():
            parts[number].append((rows[numbers == number], shifts[numbers == number]))

    def examined(number):
        if number not in parts:
            return Area.empty(number, Status.GLASS), []
        rows, shifts = map(np.concatenate, zip(*parts[number], strict=True))
        items = table[rows]
        items[:, :2] += shifts
        return Area(number, Status.EXAMINED, items), list(rings[rows] + shifts[:, None])

    with open_store(asked.path, create=True) as store:
        store.start(grid)
        for start in range(0, grid.rows * grid.columns, grid.columns):
            store.add([examined(number) for number in range(start, start + grid.columns)])


def giant_results():
    """The request for the giant slide, whose results are then in this home."""
    with open_slide(GIANT.path) as slide:
        asked = request_for(slide.info, find_model("thyroid"), find_model("nuclei"))
    kept = cache_folder() / f"giant-{asked.key}.sqlite"
    if kept.exists():
        asked.path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(kept, asked.path)
        return asked
    for stale in cache_folder().glob("giant-*.sqlite"):
        stale.unlink()
    # In a process of its own, so that the caller's memory is not measured with torch in it.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        process.submit(_fill_giant).result()
    with files.written_whole(kept) as draft:
        shutil.copy(asked.path, draft)
    return asked


def assemble_all():
    for mosaic in (DENSE, DENSE_10, SPARSE, GIANT):
        width, height = mosaic.size
        yield Figure(
            str(mosaic.path), f"{width:,}×{height:,}, {mosaic.path.stat().st_size:,} bytes"
        )
    yield Figure("Nuclei on the giant slide", f"{len(read_results(giant_results()).ids):,}")


def analyze(mosaic):
    """Seconds from launch to exit, the peak MB of all its processes together, and the count."""
    out = files.home() / "out"
    options = str(mosaic.path), "--model", "thyroid", "--out", str(out)
    command = psutil.Popen([sys.executable, "-m", "histogui", "analyze", *options], stderr=PIPE)
    with peak_mb(command) as peak:
        start = time.perf_counter()
        _, told = command.communicate()
        took = time.perf_counter() - start
    assert command.returncode == 0, told
    return took, peak(), json.loads((out / f"{mosaic.name}.json").read_bytes())["count"]


def command_line():
    took, peak, count = analyze(DENSE_10)
    what = f"`analyze` on {DENSE_10.mm2:.1f} mm² with {count:,} nuclei, from launch to three files"
    yield Figure(what, f"{took:.0f} s, {peak:,.0f} MB")
    yield Figure("The same again, skipped as finished", f"{analyze(DENSE_10)[0]:.1f} s")

    with open_store(giant_results().path) as store, store.connection:
        tissue = [n for n, status in store.statuses().items() if status == Status.EXAMINED]
        left = [(number,) for number in tissue[len(tissue) // 2 :][:_AREAS_LEFT]]
        store.connection.executemany("DELETE FROM areas WHERE number = ?", left)
    yield from _giant(f"`analyze` resumes the giant slide with {_AREAS_LEFT} areas left")


def whole():
    yield from _giant("`analyze` on the whole giant slide")


def _giant(what):
    took, peak, count = analyze(GIANT)
    yield Figure(f"{what}, and exports {count:,} nuclei", f"{took:,.0f} s")
    yield under("Its peak memory, in all processes together", peak, 2000, "MB")

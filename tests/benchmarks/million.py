"""Storing, reading, ranking and exporting many nuclei: `python -m tests.benchmarks.million [N]`."""

import math
import os
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from histogui.domain.region import Region
from histogui.exchange.machine import export_results
from histogui.results.grid import Grid
from histogui.results.ranking import ranked
from histogui.results.reader import read_results
from histogui.results.store import open_store
from histogui.results.summary import summarise
from tests.results import planted

_PER_AREA, _SIDE = 600, 704


def timed(what, work):
    start = time.perf_counter()
    result = work()
    print(f"{what:34}{(time.perf_counter() - start) * 1000:10.1f} ms")
    return result


def fill(request, count):
    across = math.ceil(math.sqrt(count / _PER_AREA))
    grid = Grid(Region(0, 0, across * _SIDE, across * _SIDE), _SIDE, _SIDE, 0.5, 0.5)
    random = np.random.default_rng(0)
    with open_store(request.path, create=True) as store:
        store.start(grid)
        for number in grid.under(None):
            region = grid.region(number)
            centres = random.uniform(0, _SIDE, (_PER_AREA, 2)) + np.array([region.x, region.y])
            store.add([planted.area(request, number, centres, random.random((_PER_AREA, 9)))])


def main(count):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HISTOGUI_HOME"] = folder
        request = planted.request()
        timed("make and store", lambda: fill(request, count))
        results = timed("open", lambda: read_results(request))
        print(f"{len(results.ids):,} nuclei in {request.path.stat().st_size / 1e6:.0f} MB")
        timed("look for news", lambda: read_results(request, results))
        timed("groups, once", lambda: results.groups)
        timed("nearest distances, once", lambda: results.nearest_um)
        timed("summary", lambda: summarise(results))
        timed("rank", lambda: ranked(results))
        timed("sort by a feature", lambda: ranked(results, by="glassy"))
        timed("filter by a feature", lambda: ranked(results, having=["glassy"]))
        view = Region.around(*results.grid.bounds.centre, 1000)
        timed("outlines of a viewport", lambda: results.outlines(results.inside(view)))
        timed("density map", lambda: results.density(128))
        timed("export", lambda: export_results(results, Path(folder)))
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)

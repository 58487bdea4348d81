"""Finding adequacy candidates among many nuclei: `python -m tests.benchmarks.adequacy [COUNT]`."""

import sys
import time

import numpy as np

from histogui.domain.adequacy import GroupVerdict
from histogui.domain.region import Region
from histogui.results.adequacy import candidates
from histogui.results.area import STRANGENESS
from histogui.results.grid import Grid
from histogui.results.reader import from_table
from histogui.results.results import IDS_PER_AREA
from tests.results import planted

SIDE_PX, GROUP = 60_000, 20
GRID = Grid(Region(0, 0, SIDE_PX, SIDE_PX), 1000, 1000, 0.5, 0.5)


def scattered_groups(count):
    random, request = np.random.default_rng(0), planted.request()
    middles = random.uniform(100, SIDE_PX - 100, (count // GROUP, 2))
    centres = middles.repeat(GROUP, axis=0) + random.uniform(-45, 45, (len(middles) * GROUP, 2))
    areas = (centres // 1000).astype(int) @ (1, GRID.columns)
    centres, areas = centres[np.argsort(areas)], np.sort(areas)
    table = np.zeros((len(areas), STRANGENESS + 1 + len(request.model.card.outputs)), np.float32)
    table[:, :2] = centres
    ids = areas * IDS_PER_AREA + np.arange(len(areas)) - np.searchsorted(areas, areas)
    return from_table(request, GRID, {}, ids, table)


def timed(what, work):
    started = time.process_time()
    outcome = work()
    print(f"{what}: {1000 * (time.process_time() - started):,.0f} ms of CPU")
    return outcome


def main(count=1_000_000):
    results = scattered_groups(int(count))
    timed("grouping, which the summary shares", lambda: (results.groups, results.counted))
    found = timed("candidates", lambda: candidates(results))
    rings = timed("50 outlines", lambda: [found.outline(place) for place in range(50)])
    judged = [GroupVerdict("", "", "", ring, 20, True) for ring in rings]
    left = timed("candidates after 50 verdicts", lambda: candidates(results, judged))
    print(f"{len(results.ids):,} nuclei, {len(found):,} candidates, {len(left):,} left")


if __name__ == "__main__":
    main(*sys.argv[1:])

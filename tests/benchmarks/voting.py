"""python -m tests.benchmarks.voting [VOTES]: opening, voting and reading in a large project."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from histogui.domain.task import THYROID
from histogui.project import ballots, cases, history, voting
from histogui.project.patches import Patch
from histogui.project.store import Project
from tests.project.work import CHECK, item, square

PER_SLIDE = 500
READERS = ("Reader A", "Reader B", "Reader C", "Reader D")


def timed(what, work):
    start = time.perf_counter()
    result = work()
    print(f"{what}: {1000 * (time.perf_counter() - start):.0f} ms")
    return result


def fill(folder, votes):
    with Project.open(folder) as project:
        for slide in map(str, range(votes // (PER_SLIDE * len(READERS)))):
            cases.add_slide(project, slide, folder / slide)
            items = [item(project, 30 * i, slide) for i in range(PER_SLIDE)]
            for reader in READERS:
                project.read_as(reader)
                voting.cast(project, THYROID, items, dict.fromkeys(THYROID.keys, "absent"), CHECK)


def measure(folder):
    with timed("open", lambda: Project.open(folder)) as project:
        timed("list the slides", lambda: cases.slides(project))
        timed("one slide's ballots", lambda: ballots.ballots(project, THYROID, "0"))
        took = []
        for i in range(300):  # The first vote starts a backup, which runs meanwhile.
            pixels = np.random.default_rng(i).integers(0, 256, (160, 160, 3), np.uint8)
            patch = Patch.of(item(project).patch.region, pixels)
            new = voting.new_item(project, THYROID, "0", square(30 * i, 500), 0.25, patch)
            start = time.perf_counter()
            voting.cast(project, THYROID, [new], {"grooves": "present"}, CHECK)
            ballots.refreshed(project, new.item)
            took.append(1000 * (time.perf_counter() - start))
        print(
            "vote: median {:.1f} ms, 95th percentile {:.1f} ms".format(
                *np.percentile(took, [50, 95])
            )
        )
        timed("all ballots", lambda: ballots.ballots(project, THYROID))
        timed("conflicts", lambda: history.conflicts(project))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        fill(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 100_000)
        measure(Path(scratch))

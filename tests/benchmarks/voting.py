"""Opening, voting and reading in a large project."""

import time

import numpy as np

from histogui.domain.task import THYROID
from histogui.project import ballots, cases, history, voting
from histogui.project.patches import Patch
from histogui.project.store import Project, default_folder
from tests.benchmarks.figures import Figure
from tests.project.work import CHECK, item, square

VOTES = 100_000
PER_SLIDE = 500
READERS = ("Reader A", "Reader B", "Reader C", "Reader D")


def timed(what, work):
    start = time.perf_counter()
    work()
    return Figure(
        f"{what}, among {VOTES:,} votes", f"{1000 * (time.perf_counter() - start):.0f} ms"
    )


def fill(folder, votes):
    with Project.open(folder) as project:
        for slide in map(str, range(votes // (PER_SLIDE * len(READERS)))):
            cases.add_slide(project, slide, folder / slide)
            items = [item(project, 30 * i, slide) for i in range(PER_SLIDE)]
            for reader in READERS:
                project.read_as(reader)
                voting.cast(project, THYROID, items, dict.fromkeys(THYROID.keys, "absent"), CHECK)


def large_project():
    fill(default_folder(), VOTES)
    yield timed("Opening and closing the project", lambda: Project.open(default_folder()).close())
    with Project.open(default_folder()) as project:
        yield timed("Listing the slides", lambda: cases.slides(project))
        yield timed("One slide's ballots", lambda: ballots.ballots(project, THYROID, "0"))
        took = []
        for i in range(300):  # The first vote starts a backup, which runs meanwhile.
            pixels = np.random.default_rng(i).integers(0, 256, (160, 160, 3), np.uint8)
            patch = Patch.of(item(project).patch.region, pixels)
            new = voting.new_item(project, THYROID, "0", square(30 * i, 500), 0.25, patch)
            start = time.perf_counter()
            voting.cast(project, THYROID, [new], {"grooves": "present"}, CHECK)
            ballots.refreshed(project, new.item)
            took.append(1000 * (time.perf_counter() - start))
        median, high = np.percentile(took, [50, 95])
        yield Figure("Saving a vote: 95th percentile", f"{high:.1f} ms (median {median:.1f})")
        yield timed("All ballots", lambda: ballots.ballots(project, THYROID))
        yield timed("Finding conflicts", lambda: history.conflicts(project))

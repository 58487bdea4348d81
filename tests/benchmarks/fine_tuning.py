"""Fine-tuning `thyroid` from the window, against the paper's recipe.

    python -m tests.benchmarks.fine_tuning DATA/thyroid-cells [NUCLEI [EPOCHS [PAPER_BATCH]]]

The nuclei become check votes in ten cases that the bundled model does not know, so that the run
takes every step of the default recipe. The window turns its pages meanwhile. The last two
arguments only shorten a trial run.
"""

import gc
import math
import os
import statistics
import sys
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from histogui.domain.errors import Cancelled
from histogui.domain.task import THYROID
from histogui.exchange.table_in import import_table
from histogui.gui.app import launch, tune_process
from histogui.gui.training.runs import Runs
from histogui.jobs.job import Job
from histogui.project.store import Project, default_folder
from histogui.training.recipe import PRESETS, Recipe
from tests.benchmarks.on_screen import wait_ms

PAPER = PRESETS["huy-2025"]
_CASES, _TIMED_STEPS = 10, 3


def write_votes(data, count, folder):
    table = pd.read_csv(data / "labels.csv").sample(count, random_state=0)
    table["image"] = [str(data.resolve() / image) for image in table["image"]]
    table["group"] = [f"case {field % _CASES}" for field in pd.factorize(table["group"])[0]]
    table["split"] = "train"
    table.to_csv(path := folder / "labels.csv", index=False)
    return path


def paper_step_s(votes, batch_size):
    """A job. The weights are random, which makes a step no faster or slower."""
    from histogui.examples.table import read_table
    from histogui.training.progress import TrainingProgress
    from histogui.training.train import train

    times = []

    def note(progress):
        if isinstance(progress, TrainingProgress):
            times.append(time.perf_counter())
            if len(times) > _TIMED_STEPS:  # the first step warms up, and is not timed
                raise Cancelled

    recipe = PAPER.model_copy(update={"pretrained": False, "batch_size": batch_size})
    try:
        train(read_table(votes), recipe, votes.with_name("paper"), report=note)
    except Cancelled:
        return statistics.median(later - earlier for earlier, later in pairwise(times))


def main(folder, data, count=500, epochs=Recipe().epochs, paper_batch=PAPER.batch_size):  # noqa: B008
    votes = write_votes(data, count, folder)
    with Project.open(default_folder()) as project:
        import_table(project, votes, check_votes=True)
    tune_process()
    application = QApplication([])
    bench = launch(lambda _: gc.freeze())  # as `run` does
    bench.background.failed.listen(print)
    wait_ms(lambda: bench.session.model.value)
    warm, beats = [], []
    bench.background.run(Job("Waiting for the warm worker", "os:getpid"), warm.append)
    runs = bench.part(Runs)
    bench.window.page.set("Training")  # where the button is
    wait_ms(lambda: warm and not runs.busy.value)

    heart = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(lambda: beats.append((time.perf_counter(), time.process_time())))
    heart.start()
    runs.busy.on_change(lambda: runs.busy.value or application.exit())
    runs.from_project(THYROID, Recipe(epochs=epochs))
    for place, page in enumerate(("Review", "Models", "Review", "Training"), start=1):
        QTimer.singleShot(1000 * place, partial(bench.window.page.set, page))
    application.exec()
    heart.stop()
    ours_s, card = beats[-1][0] - beats[0][0], runs.made.value.card
    print(f"{count} nuclei: {ours_s:.1f} s from the click, in {len(card.curves)} fits")
    print(f"on {card.settings['device']}; calibrated: {card.checked_locally}")
    stalls_ms = 1000 * np.diff(beats, axis=0)
    for clock, own in zip(("the clock", "its own processor time"), stalls_ms.T, strict=True):
        at_s = beats[own.argmax()][0] - beats[0][0]
        print(f"longest stall of the window by {clock}: {own.max():.0f} ms, at {at_s:.1f} s")

    step, ended = [], []
    arguments = {"votes": votes, "batch_size": paper_batch}
    job = Job("The paper's recipe", "tests.benchmarks.fine_tuning:paper_step_s", arguments)
    bench.background.run(job, step.append, lane="paper", ended=lambda: ended.append(True))
    wait_ms(lambda: ended)
    bench.close()
    paper_s = step[0] * math.floor(count / paper_batch) * PAPER.epochs
    print(f"the paper's recipe, on every core: {step[0]:.2f} s a step, {paper_s:.0f} s in all")
    print(f"ours takes 1/{paper_s / ours_s:.1f} of that")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["HISTOGUI_HOME"] = home
        main(Path(home), Path(sys.argv[1]), *map(int, sys.argv[2:]))

"""Hard labels against the two default smoothings, with the whole network fine-tuned.

python -m tests.benchmarks.smoothing_tuned DATA/mitosis-votes

It is the default recipe, shortened, and uncalibrated. The strengths are the paper's. A seed's fit
to hard labels is also the first model of its confidence method.
"""

import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from histogui.catalog.library import find_model
from histogui.domain.progress import silent
from histogui.examples.table import read_table
from histogui.networks.device import choose_device
from histogui.training.classifiers import feed_of
from histogui.training.labelled import tabulate
from histogui.training.learner import HARD, Learner, Smoothing
from histogui.training.loop import Run
from histogui.training.origin import origin_of
from histogui.training.progress import Tracker
from histogui.training.recipe import Recipe
from histogui.training.splits import Fold, plan
from histogui.training.study import spread

SEEDS, EPOCHS = 3, 6
METHODS = HARD, Smoothing("agreement-nonlinear", 7.5), Smoothing("confidence-nonlinear", 5)


def scores_of(data, seed, checkpoints):
    task, recipe = data.examples.task, Recipe(epochs=EPOCHS, backbone_rate=0.5, seed=seed)
    drawn = plan(data.examples.items, data.measurable, 1, seed)
    origin = origin_of(recipe, find_model("thyroid"), task, task.keys)
    run = Run(recipe, choose_device(), checkpoints, Tracker(silent))
    learner = Learner(data, feed_of(data, origin, run, silent), origin.fresh, run)
    for method in METHODS:
        fitted = learner.fit("Study", Fold(drawn.pool, drawn.pool[:0]), method)
        yield method, learner.judge(fitted.network, drawn.test)


if __name__ == "__main__":
    examples = read_table(Path(sys.argv[1]))
    data = tabulate(examples, examples.task.keys, np.ones(len(examples.items), bool))
    runs = defaultdict(list)
    for seed in range(SEEDS):
        with TemporaryDirectory() as checkpoints:
            for method, score in scores_of(data, seed, Path(checkpoints)):
                print(f"seed {seed}, {method}: {score.known()}", file=sys.stderr)
                runs[method].append((score.auc, score.ece))
    print("| smoothing | AUC, % | ECE, % |\n|---|---|---|")
    for method, own in runs.items():
        print(f"| {method} | {' | '.join(map(spread, zip(*own, strict=True)))} |")

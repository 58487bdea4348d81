"""Huy et al.'s ablation with the small backbone: one factor at a time, from the bundled recipe,
untrimmed, and shortened to 15 epochs at twice the rate.

python -m tests.benchmarks.ablation DATA/thyroid-cells/paper-split.csv

Held-out fields are three folds by field, drawn from the paper's training and validation cells.
They choose the recipe; the paper's test cells choose nothing.
"""

import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.special import expit

from histogui.domain.progress import silent
from histogui.examples.table import read_table
from histogui.networks.device import choose_device
from histogui.stats import metrics
from histogui.training.classifiers import feed_of
from histogui.training.figures import auc_and_ece
from histogui.training.labelled import tabulate
from histogui.training.learner import HARD, Learner
from histogui.training.loop import Run
from histogui.training.origin import origin_of
from histogui.training.progress import Tracker
from histogui.training.recipe import Recipe
from histogui.training.splits import Fold, plan
from histogui.training.study import spread

SEEDS = 3
BASE = Recipe(
    start="timm:convnext-atto", stages=3, measurements=True, view_px=128, input_px=64, epochs=15,
    batch_size=128, learning_rate=0.006, weight_decay=0.2, backbone_rate=0, colour_jitter=0.1,
)  # fmt: skip
FACTORS = {
    "BCE, augmented": {},
    "focal": {"loss": "focal"},
    "ASL": {"loss": "asl"},
    "SPA": {"loss": "spa"},
    "SPA + LPR": {"loss": "spa-lpr"},
    "no augmentation": {"augmentation": False},
    "weighted sampling": {"weighted_sampling": True},
    "no balancing of groups": {"balance_groups": False},
    "CutMix": {"cutmix": True},
}


def figures(learner):
    """Macro AUC on held-out fields; micro- and macro-F1 on the paper's test cells."""
    data, seed = learner.data, learner.run.recipe.seed

    def fitted(name, fold):
        network = learner.fit(name, Fold(fold.train, fold.train[:0]), HARD).network
        return lambda rows: expit(learner.logits(network, rows))

    by_field = plan(data.examples.items, data.measurable, 3, 100 + seed).folds
    said = np.vstack([fitted(str(n), fold)(fold.held_out) for n, fold in enumerate(by_field)])
    auc, _ = auc_and_ece(said, np.vstack([data.truth[f.held_out] for f in by_field]), True)

    papers = plan(data.examples.items, data.measurable, 1, seed)
    (fold,), predict = papers.folds, fitted("paper", papers.folds[0])
    thresholds = metrics.best_thresholds(predict(fold.held_out), data.truth[fold.held_out])
    said = predict(papers.test)
    scores = metrics.multi_label_scores(said, said >= thresholds, data.truth[papers.test])
    return auc, scores["micro_f1"], scores["macro_f1"]


if __name__ == "__main__":
    examples = read_table(Path(sys.argv[1]))
    task = examples.task
    data = tabulate(examples, task.keys, np.ones(len(examples.items), bool))
    run = Run(BASE, choose_device(), Path(), Tracker(silent))
    feed = feed_of(data, origin_of(BASE, None, task, task.keys), run, silent)
    print(
        "| recipe | held-out fields: AUC | paper's split: micro-F1 | macro-F1 |\n|---|---|---|---|"
    )
    for name, change in FACTORS.items():
        rows = []
        for seed in range(SEEDS):
            recipe = BASE.model_copy(update=change | {"seed": seed})
            origin = origin_of(recipe, None, task, task.keys)
            with TemporaryDirectory() as scratch:
                own = replace(run, recipe=recipe, checkpoints=Path(scratch))
                rows.append(figures(Learner(data, feed, origin.fresh, own)))
        print(f"| {name} | {' | '.join(map(spread, zip(*rows, strict=True)))} |", flush=True)

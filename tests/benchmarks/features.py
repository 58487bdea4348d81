"""The bundled thyroid model's figures by field, beside those of label frequencies alone.

python -m tests.benchmarks.features DATA/thyroid-cells
"""

import sys
from pathlib import Path

import numpy as np

from histogui.catalog.library import find_model
from histogui.examples.table import read_table
from histogui.training.figures import score
from histogui.training.labelled import tabulate
from histogui.training.splits import plan

if __name__ == "__main__":
    card, examples = find_model("thyroid").card, read_table(Path(sys.argv[1]))
    data = tabulate(examples, card.task.keys, np.ones(len(examples.items), bool))
    frequencies = np.empty_like(data.truth)
    for fold in plan(examples.items, data.measurable, card.settings["folds"], card.seed).folds:
        frequencies[fold.held_out] = data.truth[fold.train].mean(axis=0)
    baseline = score(data, np.arange(len(frequencies)), frequencies, np.full(9, 0.5), "")
    print("| feature | present | AUC (95% interval) | frequencies only | ECE | floor | |")
    print("|---|---|---|---|---|---|---|")
    for label in card.task.labels:
        own = card.figures.per_label[label.key]
        print(
            f"| {label.title} | {own['present']:.0f} "
            f"| {own['auc']:.2f} ({own['auc_low']:.2f}–{own['auc_high']:.2f}) "
            f"| {baseline.per_label[label.key]['auc']:.2f} "
            f"| {own['ece']:.3f} | {own['ece_floor']:.3f} "
            f"| {'not validated' if label.key in card.not_validated else ''} |"
        )
    own = card.figures.overall
    print(
        f"| mean | | {own['macro_auc']:.3f} | {baseline.overall['macro_auc']:.3f} "
        f"| {own['ece']:.3f} | {own['ece_floor']:.3f} | |"
    )

"""Wei et al.'s two tables on frozen features: a linear layer per method and seed.

python -m tests.benchmarks.smoothing_frozen DATA/mitosis-votes
"""

import sys
from pathlib import Path
from typing import get_args

import numpy as np
import torch

from histogui.catalog.library import find_model
from histogui.domain.progress import silent
from histogui.examples.crop import input_view
from histogui.examples.table import read_table
from histogui.networks.classifier import run
from histogui.networks.device import choose_device
from histogui.stats import smoothing
from histogui.training.figures import auc_and_ece
from histogui.training.labelled import read_pictures, tabulate
from histogui.training.origin import origin_of
from histogui.training.recipe import Recipe
from histogui.training.splits import plan
from histogui.training.study import spread

SEEDS, STEPS = 10, 300


def features_of(examples):
    """Those that the default recipe starts from."""
    task, device = examples.task, choose_device()
    origin = origin_of(Recipe(), find_model("thyroid"), task, task.keys)
    pictures = read_pictures(examples.items, task, input_view(task, origin.preprocessing), silent)
    device.place(origin.network.eval())
    found = run(origin.network, device, pictures)[1].cpu()
    return ((found - found.mean(0)) / found.std(0)).numpy()


def probe(features, rows, targets, seed):
    """The probabilities of every example, from a layer fitted to `rows`."""
    torch.manual_seed(seed)
    everything, targets = torch.tensor(features), torch.tensor(targets, dtype=torch.float32)
    layer, own = torch.nn.Linear(features.shape[1], targets.shape[1]), everything[rows]
    optimiser = torch.optim.Adam(layer.parameters(), 3e-3)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for batch in torch.randint(len(rows), (STEPS, 256)):
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(layer(own[batch]), targets[batch]).backward()
        optimiser.step()
        schedule.step()
    return layer(everything).softmax(1).detach().numpy().astype(float)


def held_out_figures(method, data, features, seed):
    """With the strength that has the lowest validation ECE at no less than hard labels' AUC."""
    drawn = plan(data.examples.items, data.measurable, 1, seed)
    (fold,), votes = drawn.folds, data.votes
    hard = probe(features, fold.train, smoothing.targets("none", 0, votes[fold.train])[0], seed)
    fits = [hard]
    if method != "none":
        smoothed = (
            smoothing.targets(method, strength, votes[fold.train], hard[fold.train])[0]
            for strength in smoothing.strengths(method)
        )
        fits = [probe(features, fold.train, targets, seed) for targets in smoothed]

    def on(rows, predicted):
        return auc_and_ece(predicted[rows], data.truth[rows], multi_label=False)

    as_good = [fit for fit in fits if on(fold.held_out, fit)[0] >= on(fold.held_out, hard)[0]]
    return on(drawn.test, min(as_good or fits, key=lambda fit: on(fold.held_out, fit)[1]))


if __name__ == "__main__":
    examples = read_table(Path(sys.argv[1]))
    data = tabulate(examples, examples.task.keys, np.ones(len(examples.items), bool))
    features = features_of(examples)
    print("| smoothing | AUC, % | ECE, % |\n|---|---|---|")
    for method in get_args(smoothing.Method):
        runs = [held_out_figures(method, data, features, seed) for seed in range(SEEDS)]
        print(f"| {method} | {' | '.join(map(spread, zip(*runs, strict=True)))} |", flush=True)

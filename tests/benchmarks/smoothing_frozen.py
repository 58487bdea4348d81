"""Wei et al.'s two tables on frozen features: a linear layer per method and seed.

python -m tests.benchmarks.smoothing_frozen DATA/mitosis-votes
"""

import sys
from pathlib import Path
from typing import get_args

import numpy as np
import timm
import torch

from histogui.domain.progress import silent
from histogui.examples.crop import example_view
from histogui.examples.table import read_table
from histogui.networks.device import choose_device
from histogui.stats import smoothing
from histogui.training.figures import auc_and_ece
from histogui.training.labelled import read_pictures, tabulate
from histogui.training.splits import plan
from histogui.training.study import spread

BACKBONE, SEEDS, STEPS = "convnext_atto.d2_in1k", 10, 300


@torch.inference_mode()
def features_of(examples):
    device = choose_device()
    backbone = timm.create_model(BACKBONE, pretrained=True, num_classes=0).to(device.name).eval()
    pictures = read_pictures(examples.items, examples.task, example_view(examples.task), silent)
    batches = (device.pictures(batch) / 255 for batch in np.array_split(pictures, 100))
    found = torch.cat([backbone((batch - 0.45) / 0.225).cpu() for batch in batches])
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

"""`colorectal` as it was in its first fold, for benchmarks that need cases new to the model.

python -m tests.benchmarks.sibling OUT DATA/colorectal DATA/other-tissue

It has the bundled model's recipe and temperature, and has not seen a fifth of the cases.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from histogui.catalog.library import find_model
from histogui.catalog.model import seal
from histogui.cli.data import read_data
from histogui.training.about import About
from histogui.training.recipe import Recipe
from histogui.training.splits import plan
from histogui.training.train import train


def for_training_only(example):
    return replace(example, readings=tuple(replace(r, check=False) for r in example.readings))


def first_fold(examples, recipe):
    everything = np.ones(len(examples.items), bool)
    rows = plan(examples.items, everything, recipe.folds, recipe.seed).folds[0].train
    return replace(examples, items=tuple(for_training_only(examples.items[n]) for n in rows))


if __name__ == "__main__":
    out, *tables = map(Path, sys.argv[1:])
    card = find_model("colorectal").card
    recipe = Recipe.model_validate(card.settings, extra="ignore")
    examples = first_fold(read_data(tables, card.task), recipe)
    sibling = train(examples, recipe, out, About(stain=card.stain)).card
    borrowed = {"calibration": card.calibration, "min_confidence": card.min_confidence}
    seal(sibling.model_copy(update=borrowed), out)

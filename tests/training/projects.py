"""Projects with enough work in them to train on."""

import csv

from histogui.exchange.table_in import import_table
from histogui.training.recipe import Recipe
from tests.examples.tables import write_table

TINY = Recipe(
    start="timm:test_convnext", pretrained=False, stages=2, smoothing="none", epochs=2, folds=2,
    batch_size=8, learning_rate=2e-3, early_stopping=False,
)  # fmt: skip


def take_in(project, table, test_cases=(), check_votes=True, task=None):
    """Imports one of `tests.examples.tables`, with the cases of these numbers set aside."""
    with (table / "labels.csv").open(encoding="utf-8") as text:
        rows = list(csv.DictReader(text))
    set_aside = {f"case {number}" for number in test_cases}
    for row in rows:
        row["split"] = "test" if row["group"] in set_aside else "train"
    return import_table(project, write_table(table, rows), task, check_votes).task

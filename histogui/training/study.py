"""Comparing recipes over several seeds, as the papers' tables do."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean, stdev
from tempfile import TemporaryDirectory

from histogui.catalog.card import Figures
from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import Report, silent
from histogui.examples.example import Examples
from histogui.training.recipe import Recipe
from histogui.training.train import train


def repeat(
    examples: Examples,
    recipe: Recipe,
    seeds: Iterable[int],
    device: str | None = None,
    report: Report = silent,
) -> list[Figures]:
    """The held-out figures of each seed. The first seed's validation data chooses the strength."""
    found = []
    for seed in seeds:
        with TemporaryDirectory() as scratch:
            seeded = recipe.model_copy(update={"seed": seed})
            card = train(
                examples, seeded, Path(scratch, "model"), device=device, report=report
            ).card
        if card.figures is None:
            raise HistoGUIError("There are too few held-out examples to compare; give more data.")
        found.append(card.figures)
        if recipe.smoothing not in (None, "none"):
            recipe = recipe.model_copy(update={"strength": card.settings["strength_used"]})
    return found


def spread(values: Sequence[float]) -> str:
    """Mean ± SD, in per cent."""
    return f"{100 * mean(values):.1f} ± {100 * stdev(values) if len(values) > 1 else 0:.1f}"

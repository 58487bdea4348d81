"""A classifier's probabilities for each picture of a table or project."""

from dataclasses import dataclass

import numpy as np

from histogui.catalog.model import Model
from histogui.domain.arrays import Floats
from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import Progress, Report, silent
from histogui.examples.crop import network_view
from histogui.examples.example import Examples, picture
from histogui.networks.classifier import Classifier
from histogui.networks.device import choose_device

_CHUNK = 256


@dataclass(frozen=True)
class Predictions:
    statuses: list[str]
    """Per example: ok, unfamiliar (with the rest of its group) or unreadable."""
    probabilities: Floats
    """NaN where unreadable."""
    problems: list[str]


def predict(
    examples: Examples, model: Model, device: str | None = None, report: Report = silent
) -> Predictions:
    """One bad picture does not stop the others."""
    card, items = model.card, examples.items
    classifier, view = Classifier(model, choose_device(device)), network_view(card)
    probabilities = np.full((len(items), len(card.outputs)), np.nan)
    strangeness, problems = np.full(len(items), np.nan), []
    for start in range(0, len(items), _CHUNK):
        read = {}
        for row, example in enumerate(items[start : start + _CHUNK], start):
            try:
                read[row] = picture(example, card.task, view)
            except HistoGUIError as error:
                problems.append(str(error))
        if read:
            found = classifier.predict(np.stack(list(read.values())))
            probabilities[list(read)] = found.probabilities
            strangeness[list(read)] = found.strangeness
        report(Progress("Predicting", min(start + _CHUNK, len(items)), len(items)))

    statuses = ["unreadable"] * len(items)
    groups: dict[str, list[int]] = {}
    for row in np.flatnonzero(~np.isnan(strangeness)).tolist():
        groups.setdefault(items[row].group, []).append(row)
    for rows in groups.values():
        status = "unfamiliar" if card.is_unfamiliar(strangeness[rows]) else "ok"
        for row in rows:
            statuses[row] = status
    return Predictions(statuses, probabilities, problems)

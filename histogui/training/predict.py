"""A classifier's probabilities for each picture of a table or project."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from histogui.catalog.model import Model
from histogui.domain.arrays import Floats
from histogui.domain.errors import HistoGUIError
from histogui.domain.flaw import Flaw
from histogui.domain.progress import Progress, Report, silent
from histogui.domain.task import Task
from histogui.examples.crop import example_view, network_view
from histogui.examples.example import Example, Examples, picture
from histogui.examples.flaws import flaw_of
from histogui.networks.classifier import Classifier
from histogui.networks.device import choose_device
from histogui.results.familiarity import unfamiliar_examples

_CHUNK = 256


@dataclass(frozen=True)
class Predictions:
    statuses: list[str]
    """Per example: ok, unfamiliar (with the rest of its group), or the name of a `Flaw`."""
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
    statuses = ["unreadable"] * len(items)
    for start in range(0, len(items), _CHUNK):
        read = {}
        for row, example in enumerate(items[start : start + _CHUNK], start):
            kept = replace(example, load=cache(example.load))
            try:
                read[row], statuses[row] = picture(kept, card.task, view), _status(kept, card.task)
            except HistoGUIError as error:
                problems.append(str(error))
        if read:
            found = classifier.predict(np.stack(list(read.values())))
            probabilities[list(read)] = found.probabilities
            strangeness[list(read)] = found.strangeness
        report(Progress("Predicting", min(start + _CHUNK, len(items)), len(items)))

    sound = [row for row, status in enumerate(statuses) if status == "ok"]
    _, groups = np.unique([items[row].group for row in sound], return_inverse=True)
    verdicts = unfamiliar_examples(strangeness[sound], groups, card)
    for row, strange in zip(sound, verdicts, strict=True):
        if strange or card.is_other_stain(items[row].stain):
            statuses[row] = "unfamiliar"
    return Predictions(statuses, probabilities, problems)


def _status(example: Example, task: Task) -> str:
    """Blur and ink are told by their size, so a task with no scale cannot be checked for them."""
    view = example_view(task)
    flaw = flaw_of(picture(example, task, view), view.mpp) if task.mpp else Flaw.NONE
    return flaw.name.lower() if flaw else "ok"

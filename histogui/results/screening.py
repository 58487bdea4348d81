"""Where one model finds that another's question does not apply, as HP or SSA to a carcinoma."""

from collections.abc import Iterable

import numpy as np

from histogui.catalog.card import ModelCard
from histogui.catalog.model import Model
from histogui.domain.arrays import Floats, Ints
from histogui.domain.screening import SCREENS, Exclusion
from histogui.domain.task import Task
from histogui.results.familiarity import unfamiliar_rows

NOT_APPLICABLE = "not-applicable"
"""Not "ruled out" or "excluded", which beside a diagnosis would be read as its absence."""
ASKED = -1


def screener_among(models: Iterable[Model | None], task: Task) -> Model | None:
    """The first of the models that can screen a slide for `task`."""
    screen = SCREENS.get(task.name)
    for model in filter(None, models) if screen and task.unit == "tile" else ():
        own = model.card.task
        if screen and (own.name, own.kind) == (screen.task, "single-label") and own.mpp:
            return model
    return None


def exclusions(task: Task) -> tuple[Exclusion, ...]:
    return SCREENS[task.name].exclusions if task.name in SCREENS else ()


def reasons(
    task: Task, screener: ModelCard, opinions: Floats, numbers: Ints, stain: str = ""
) -> Ints:
    """For each tile a place in `exclusions`, else `ASKED`.

    `opinions` holds the screener's strangeness and then its probabilities; `numbers` the areas.
    A tile split between two grades of neoplasia is surely neoplastic, hence the sums.
    """
    keys = [None if x.key in screener.not_validated else x.key for x in screener.outputs]
    members = np.array([[key in each.classes for each in exclusions(task)] for key in keys])
    given = opinions[:, 1:] @ members
    confident = given.max(axis=1) >= max(screener.min_confidence, 0.5)
    familiar = ~unfamiliar_rows(opinions[:, 0], numbers, screener, stain)
    return np.asarray(np.where(confident & familiar, given.argmax(axis=1), ASKED))

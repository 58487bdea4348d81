"""The order of the gallery."""

from collections.abc import Collection

import numpy as np

from histogui.catalog.card import ModelCard
from histogui.domain.arrays import Floats, Ints
from histogui.results.results import Results

MEASUREMENTS = {
    "area_um2": "Area (µm²)",
    "major_um": "Long axis (µm)",
    "minor_um": "Short axis (µm)",
    "circularity": "Circularity",
    "nearest_um": "Nearest nucleus (µm)",
}


def weights(card: ModelCard) -> Floats:
    """How much each label of the task counts in ranking; one that is not validated, nothing."""
    labels = card.task.labels
    return np.array([x.weight * (x.key not in card.not_validated) for x in labels], np.float32)


def scores(results: Results) -> Floats:
    """Higher is more worth a look. It is an order, not a probability.

    Features add up; of exclusive classes the weightiest counts; with neither, size does.
    """
    weight = weights(results.card)
    if not weight.any():
        return results.shapes.area_um2
    given = results.probabilities[:, : len(weight)]
    if results.card.task.multi_label:
        weighed = np.einsum("ij,j->i", given, weight)
    else:
        weighed = (given * weight).max(axis=1)
    return _unless_declined(results, weighed)


def _unless_declined(results: Results, given: Floats) -> Floats:
    """Where the model makes no call its numbers order nothing: those are below 0, by size."""
    return np.where(results.declined, -1 / (1 + results.shapes.area_um2), given)


def measurement(results: Results, name: str) -> Floats:
    """The column of one of `MEASUREMENTS`."""
    return np.asarray(getattr(results if name == "nearest_um" else results.shapes, name))


def values(results: Results, by: str | None = None) -> Floats:
    """A label's probabilities, else one of `MEASUREMENTS`, else the scores."""
    keys = [label.key for label in results.card.outputs]
    if by in keys:
        return _unless_declined(results, results.probabilities[:, keys.index(by)])
    return measurement(results, by) if by else scores(results)


def ranked(results: Results, by: str | None = None, having: Collection[str] = ()) -> Ints:
    """The counted rows in which every label of `having` is called.

    Nuclei in groups come before loose ones, and within each the highest `values` first.
    """
    rows = results.counted
    for key in having:
        rows = rows[results.calls[rows, results.card.task.keys.index(key)]]
    rows = rows[np.argsort(-values(results, by)[rows])]
    grouped = (results.groups > 0)[rows]
    return np.concatenate([rows[grouped], rows[~grouped]])

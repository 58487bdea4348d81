"""How unsure a model is of a slide, so that such slides can be read first."""

import numpy as np

from histogui.results.results import Results

_NEAR_THRESHOLD = 0.1


def doubt(results: Results) -> float | None:
    """The share of the items that are unfamiliar, indeterminate, or near a feature's threshold.

    None where there is nothing to be unsure of.
    """
    card, rows = results.card, results.counted
    if not (len(rows) and card.task.labels):
        return None
    if card.task.multi_label:
        unsure = np.zeros(len(rows), bool)
        for column, key in enumerate(card.task.keys):
            if key not in card.not_validated:
                off = results.probabilities[rows, column] - card.threshold(key)
                unsure |= np.abs(off) < _NEAR_THRESHOLD
    else:
        unsure = ~results.calls[rows].any(axis=1) & ~results.not_applicable[rows]
    return float(np.mean(unsure | results.unfamiliar[rows]))

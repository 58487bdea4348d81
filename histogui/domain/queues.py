"""The orders in which items are put to a reader. Each function returns row numbers, first to last.

`probabilities`, `chosen` and `answered` are (items, labels); the last two come from `tally`.
A label that is not validated has NaN for its threshold, and counts for nothing.
"""

import math

import numpy as np

from histogui.domain.arrays import Floats, Ints


def most_suspicious(scores: Floats) -> Ints:
    return np.argsort(-scores, kind="stable")


def least_certain(probabilities: Floats, thresholds: Floats | None) -> Ints:
    """Nearest to a label's threshold; with no thresholds (one class), the closest contest."""
    if thresholds is None:
        ranked = np.sort(probabilities, axis=1)
        margin = ranked[:, -1] - ranked[:, -2]
    else:
        margin = np.ones(len(probabilities), probabilities.dtype)
        for column, threshold in zip(probabilities.T, thresholds.tolist(), strict=True):
            if not math.isnan(threshold):
                np.minimum(margin, np.abs(column - threshold), out=margin)
    # In 16 bits, which NumPy sorts in linear time.
    return np.argsort((np.nan_to_num(margin) * 0xFFFF).astype(np.uint16), kind="stable")


def at_random(ids: Ints, seed: int) -> Ints:
    """A shuffle in which items keep their order among themselves as more arrive."""
    keys = ids.astype(np.uint64) + np.random.SeedSequence(seed).generate_state(1, np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):  # SplitMix64
        keys = (keys ^ (keys >> np.uint64(shift))) * np.uint64(factor)
    return np.argsort(keys ^ (keys >> np.uint64(31)))


def readers_disagree(chosen: Ints, answered: Ints) -> Ints:
    """Only the items on which readers differ, the most evenly split first."""
    minority = np.minimum(chosen, answered - chosen) / np.maximum(answered, 1)
    return _positive_first(minority.sum(axis=1))


def model_disagrees(
    probabilities: Floats, thresholds: Floats | None, chosen: Ints, answered: Ints
) -> Ints:
    """Only the items on which the model's call goes against the readers, the surest first."""
    if thresholds is None:
        backed = chosen == chosen.max(axis=1, keepdims=True)
        return _positive_first(probabilities.max(axis=1) - (probabilities * backed).max(axis=1))
    against = np.sign(answered - 2 * chosen) * (probabilities - thresholds)
    return _positive_first(np.nanmax(against, axis=1, initial=0))


def hold_still(shown: Ints, ordered: Ints) -> Ints:
    """The ids that a reader has before them, unmoved, and then the rest of a new order."""
    return np.concatenate([shown, ordered[~np.isin(ordered, shown, assume_unique=True)]])


def _positive_first(scores: Floats) -> Ints:
    return most_suspicious(scores)[: np.count_nonzero(scores > 0)]

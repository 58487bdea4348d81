"""How well probabilities match the truth.

`truth` is (items, labels): 1, 0, or NaN where there is no majority answer. A figure that the
sample cannot give, such as the AUC of a label that is never present, is NaN.
"""

from collections.abc import Iterable

import numpy as np
from sklearn.metrics import average_precision_score

from histogui.domain.arrays import Bools, Floats, Ints

THRESHOLD_GRID = np.arange(0.02, 0.99, 0.01).round(2)
CHANCE_AUC = 0.55
"""A label whose interval reaches down to this is not validated."""
_RESAMPLES = 1000

type _Amounts = Floats | Ints | np.number


def auc(scores: Floats, truth: Floats) -> float:
    return float(_weighted_auc(scores, truth, np.ones((1, len(scores))))[0])


def auc_interval(scores: Floats, truth: Floats, groups: Ints) -> tuple[float, float]:
    """The 95% interval, by a bootstrap over groups."""
    chance = np.random.default_rng(0)
    _, groups = np.unique(groups, return_inverse=True)
    count = int(groups.max()) + 1
    if count < 2:
        return np.nan, np.nan
    draws = (chance.multinomial(count, [1 / count] * count, 50) for _ in range(_RESAMPLES // 50))
    aucs = np.concatenate([_weighted_auc(scores, truth, times[:, groups]) for times in draws])
    if np.isnan(aucs).all():
        return np.nan, np.nan
    low, high = np.nanpercentile(aucs, [2.5, 97.5])
    return float(low), float(high)


def _weighted_auc(scores: Floats, truth: Floats, weights: Floats | Ints) -> Floats:
    """One AUC per row of weights. Tied scores count half."""
    order = np.argsort(scores)
    _, starts = np.unique(scores[order], return_index=True)
    present, absent = (
        np.add.reduceat((weights * (truth == side))[:, order], starts, axis=1) for side in (1, 0)
    )
    wins = (present * (absent.cumsum(axis=1) - absent / 2)).sum(axis=1)
    return ratio(wins, present.sum(axis=1) * absent.sum(axis=1))


def ratio(part: _Amounts, whole: _Amounts) -> Floats:
    return np.asarray(part / np.where(whole > 0, whole, np.nan))


def mean(values: Iterable[float] | Floats) -> float:
    """Of those that are not NaN."""
    known = [value for value in values if not np.isnan(value)]
    return float(np.mean(known)) if known else np.nan


def f1(calls: Bools, truth: Floats, axis: int | None) -> Floats:
    hits = (calls & (truth == 1)).sum(axis=axis)
    return ratio(2 * hits, (calls & ~np.isnan(truth)).sum(axis=axis) + (truth == 1).sum(axis=axis))


def best_thresholds(probabilities: Floats, truth: Floats) -> Floats:
    """Per label, the grid value with the highest F1; a half where the label never occurs."""
    scores = np.nan_to_num([f1(probabilities >= value, truth, axis=0) for value in THRESHOLD_GRID])
    best: Floats = THRESHOLD_GRID[scores.argmax(axis=0)]
    best[~(truth == 1).any(axis=0)] = 0.5
    return best


def average_precision(scores: Floats, truth: Floats) -> float:
    known = ~np.isnan(truth)
    if not (truth == 1).any():
        return np.nan
    return float(average_precision_score(truth[known], scores[known]))


def multi_label_scores(probabilities: Floats, calls: Bools, truth: Floats) -> dict[str, float]:
    per_label, support = f1(calls, truth, axis=0), (truth == 1).sum(axis=0)
    answered = ~np.isnan(truth).all(axis=1)
    return {
        "micro_f1": float(f1(calls, truth, axis=None)),
        "macro_f1": mean(per_label),
        "weighted_f1": float(ratio(np.nansum(per_label * support), support.sum())),
        "sample_f1": mean(f1(calls, truth, axis=1)),
        "exact_match": mean(((calls == truth) | np.isnan(truth)).all(axis=1)[answered] * 1.0),
        "map_x": mean(_row_precisions(probabilities, truth)),
        "map_y": mean(map(average_precision, probabilities.T, truth.T, strict=True)),
    }


def _row_precisions(probabilities: Floats, truth: Floats) -> Floats:
    """`average_precision` of every row at once."""
    outranks = probabilities[:, None, :] >= probabilities[:, :, None]
    present, known = truth == 1, ~np.isnan(truth)
    precision = ratio((outranks & present[:, None]).sum(2), (outranks & known[:, None]).sum(2))
    return ratio(np.where(present, precision, 0).sum(axis=1), present.sum(axis=1))


def confusion(truth: Ints, predicted: Ints, classes: int) -> Ints:
    """Rows are the truth."""
    return np.bincount(truth * classes + predicted, minlength=classes**2).reshape(classes, classes)


def coverage(confidence: Floats, correct: Bools) -> list[tuple[float, float, float]]:
    """For each least confidence: the share of items that reach it, and their accuracy."""
    kept = ((least, confidence >= least) for least in (0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95))
    return [(least, float(k.mean()), float(correct[k].mean())) for least, k in kept if k.any()]

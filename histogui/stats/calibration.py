"""Making probabilities mean what they say, and measuring whether they do.

`truth` is (items, labels) throughout: 1, 0, or NaN where there is no majority answer.
"""

from typing import cast

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax, softmax

from histogui.domain.arrays import Floats

BINS = 15
# A flat or falling slope would erase or reverse the ranking of a weak label.
_SLOPE_RANGE = (0.05, 20.0)
_PRIOR = 0.5  # pulls towards no change, with about the weight of one example


def probabilities(
    logits: Floats, multi_label: bool, slopes: Floats | float = 1, intercepts: Floats | float = 0
) -> Floats:
    scaled = logits * slopes + intercepts
    return cast(Floats, expit(scaled) if multi_label else softmax(scaled, axis=-1))


def fit_calibration(logits: Floats, truth: Floats, multi_label: bool) -> tuple[Floats, Floats]:
    """Slopes and intercepts by maximum likelihood.

    Each label of a multi-label task has its own pair (Platt scaling). The classes of a
    single-label task share one temperature.
    """
    logits = logits.astype(np.float64)
    if multi_label:
        pairs = [_platt(column, known) for column, known in zip(logits.T, truth.T, strict=True)]
        return np.array(pairs)[:, 0], np.array(pairs)[:, 1]
    known = ~np.isnan(truth[:, 0])

    def loss(slope: Floats) -> float:
        fit = (log_softmax(logits[known] * slope[0], axis=1) * truth[known]).sum()
        return float(_PRIOR * np.log(slope[0]) ** 2 - fit)

    slope = minimize(loss, [1.0], bounds=[_SLOPE_RANGE]).x[0]
    return np.full(logits.shape[1], slope), np.zeros(logits.shape[1])


def _platt(logits: Floats, truth: Floats) -> Floats:
    known = ~np.isnan(truth)
    logits, signs = logits[known], 2 * truth[known] - 1

    def loss(pair: Floats) -> float:
        prior = _PRIOR * ((pair[0] - 1) ** 2 + pair[1] ** 2 / 4)
        return float(prior - log_expit(signs * (pair[0] * logits + pair[1])).sum())

    return cast(Floats, minimize(loss, [1.0, 0.0], bounds=[_SLOPE_RANGE, (None, None)]).x)


def reliability(confidence: Floats, outcomes: Floats) -> list[tuple[float, float, int]]:
    """Mean confidence, observed frequency and count, in each filled bin of equal width."""
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    members = [bins == filled for filled in np.unique(bins)]
    return [(float(confidence[m].mean()), float(outcomes[m].mean()), int(m.sum())) for m in members]


def ece(confidence: Floats, outcomes: Floats) -> float:
    """The expected calibration error."""
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - outcomes)).sum() / len(confidence))


def ece_floor(confidence: Floats, draws: int = 100) -> float:
    """The mean ECE of outcomes drawn from these very confidences: what perfection would score."""
    chance = np.random.default_rng(0)
    drawn = (chance.binomial(1, confidence).astype(np.float64) for _ in range(draws))
    return float(np.mean([ece(confidence, outcomes) for outcomes in drawn]))

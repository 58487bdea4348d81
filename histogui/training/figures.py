"""A classifier's probabilities against the truth, as the figures of a card."""

import math
from collections.abc import Mapping

import numpy as np

from histogui.catalog.card import Figures
from histogui.domain.arrays import Bools, Floats, Ints
from histogui.stats import metrics
from histogui.stats.calibration import ece, ece_floor, reliability
from histogui.training.labelled import Labelled


def auc_and_ece(probabilities: Floats, truth: Floats, multi_label: bool) -> tuple[float, float]:
    """The two figures by which epochs and smoothing strengths are compared."""
    auc = metrics.mean(map(metrics.auc, probabilities.T, truth.T, strict=True))
    if not multi_label:
        return auc, ece(*_top_class(probabilities, truth))
    known = ~np.isnan(truth)
    columns = zip(probabilities.T, truth.T, known.T, strict=True)
    return auc, metrics.mean(ece(p[k], t[k]) for p, t, k in columns if k.any())


def score(
    data: Labelled,
    rows: Ints,
    probabilities: Floats,
    thresholds: Floats,
    method: str,
    same_slides: bool = False,
    ranking: Floats | None = None,
) -> Figures:
    """`probabilities` are those of `rows`, which are all measurable.

    A model's one calibration changes no label's ranking, but a calibration per fold shifts the
    folds against each other. So pooled folds give their raw outputs as the `ranking`, for the AUC.
    """
    ranking = probabilities if ranking is None else ranking
    truth, groups = data.truth[rows], data.groups[rows]
    top = probabilities == probabilities.max(axis=1, keepdims=True)
    calls = probabilities >= thresholds if data.multi_label else top
    per_label, curves, matrices = {}, {}, {}
    for n, key in enumerate(data.keys):
        if (known := ~np.isnan(truth[:, n])).any():
            p, t, c = probabilities[known, n], truth[known, n], calls[known, n]
            per_label[key] = _label_scores(p, ranking[known, n], c, t, groups[known])
            curves[key] = reliability(p, t)
            matrices[key] = metrics.confusion(t.astype(int), c.astype(int), 2).tolist()
    overall = {
        name: metrics.mean(scores.get(part, math.nan) for scores in per_label.values())
        for name, part in (("macro_auc", "auc"), ("ece", "ece"), ("ece_floor", "ece_floor"))
    }
    if ranking is not probabilities:
        overall["macro_auc_calibrated"] = auc_and_ece(probabilities, truth, data.multi_label)[0]
    coverage = []
    if data.multi_label:
        overall |= metrics.multi_label_scores(probabilities, calls, truth)
    else:
        confidence, correct = _top_class(probabilities, truth)
        matrix = metrics.confusion(truth.argmax(1), probabilities.argmax(1), len(data.keys))
        overall |= {
            "accuracy": float(correct.mean()),
            "balanced_accuracy": metrics.mean(metrics.ratio(matrix.diagonal(), matrix.sum(axis=1))),
            "macro_f1": metrics.mean(metrics.f1(calls, truth, axis=0)[truth.any(axis=0)]),
            "ece": ece(confidence, correct),
            "ece_floor": ece_floor(confidence),
        }
        matrices, coverage = {"all": matrix.tolist()}, metrics.coverage(confidence, correct > 0)
    return Figures(
        method=method,
        material=data.material(rows, same_slides),
        overall=known_figures(overall),
        per_label=per_label,
        confusion=matrices,
        reliability={key: _rounded(points) for key, points in curves.items()},
        coverage=[(least, round(share, 4), round(right, 4)) for least, share, right in coverage],
    )


def not_validated(data: Labelled, rows: Ints, ranking: Floats) -> tuple[str, ...]:
    """The labels that these unseen rows do not show to be clear of chance."""

    def is_clear(scores: Floats, truth: Floats) -> bool:
        known = ~np.isnan(truth)
        if not known.any():
            return False
        low, _ = metrics.auc_interval(scores[known], truth[known], data.groups[rows[known]])
        return low > metrics.CHANCE_AUC

    columns = zip(data.keys, ranking.T, data.truth[rows].T, strict=True)
    return tuple(key for key, scores, truth in columns if not is_clear(scores, truth))


def known_figures(figures: Mapping[str, float]) -> dict[str, float]:
    return {name: round(value, 4) for name, value in figures.items() if not math.isnan(value)}


def _label_scores(
    scores: Floats, ranking: Floats, calls: Bools, truth: Floats, groups: Ints
) -> dict[str, float]:
    low, high = metrics.auc_interval(ranking, truth, groups)
    return known_figures(
        {
            "answered": len(truth),
            "present": int(truth.sum()),
            "auc": metrics.auc(ranking, truth),
            "auc_low": low,
            "auc_high": high,
            "average_precision": metrics.average_precision(ranking, truth),
            "f1": float(metrics.f1(calls, truth, axis=None)),
            "ece": ece(scores, truth),
            "ece_floor": ece_floor(scores),
        }
    )


def _top_class(probabilities: Floats, truth: Floats) -> tuple[Floats, Floats]:
    """The confidence in the most probable class, and 1 where it is the true one."""
    return probabilities.max(axis=1), truth[np.arange(len(truth)), probabilities.argmax(axis=1)]


def _rounded(points: list[tuple[float, float, int]]) -> list[tuple[float, float, int]]:
    return [(round(said, 4), round(seen, 4), count) for said, seen, count in points]

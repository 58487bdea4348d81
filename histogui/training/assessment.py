"""From a classifier's logits on unseen groups to its calibration, thresholds and figures."""

from dataclasses import dataclass, field

import numpy as np

from histogui.catalog.card import Calibration, Figures, ModelCard
from histogui.domain.arrays import Floats, Ints
from histogui.stats import metrics
from histogui.stats.calibration import fit_calibration, probabilities
from histogui.training.figures import not_validated, score
from histogui.training.labelled import Labelled

_WANTED_ACCURACY = 0.95
_CONFIDENCE_RANGE = (0.5, 0.9)


@dataclass(frozen=True)
class HeldOut:
    """Measurable rows, and their logits from a network that has not seen them."""

    rows: Ints
    logits: Floats
    method: str
    same_slides: bool = False
    parts: Ints = field(default_factory=lambda: np.zeros(0, int))
    """Each row's fold. A fold is scored with what the others were fitted to."""


@dataclass(frozen=True)
class _Fit:
    slopes: Floats
    intercepts: Floats
    thresholds: Floats


def assess(
    card: ModelCard, data: Labelled, held_out: HeldOut, test: HeldOut, calibrate: bool = True
) -> ModelCard:
    """The card with all that is fitted on `held_out`, scored on `test` if that is large enough."""
    fitted = None
    if data.can_measure(held_out.rows):
        fitted = _fit(data, held_out.rows, held_out.logits, calibrate)
        card = _with_fit(card, data, held_out, fitted, calibrate)
    if data.can_measure(test.rows):
        fitted = fitted or _no_fit(len(data.keys))
        scored, (predicted, thresholds) = test, _apply(fitted, test.logits, data.multi_label)
    elif fitted:
        scored, (predicted, thresholds) = held_out, _cross_fitted(data, held_out, calibrate)
    else:
        return card

    def figures(chosen: Ints) -> Figures:
        raw = probabilities(scored.logits[chosen], data.multi_label) if scored is held_out else None
        said = predicted[chosen], thresholds[chosen]
        return score(data, scored.rows[chosen], *said, scored.method, scored.same_slides, raw)

    sources = np.array([data.examples.items[row].source for row in scored.rows])
    overall = figures(np.arange(len(sources)))
    several = sorted(set(sources.tolist())) if len(set(sources)) > 1 else []
    return card.model_copy(
        update={
            "figures": overall,
            "figures_by_source": {str(s): figures(np.flatnonzero(sources == s)) for s in several},
            "not_validated": _doubted(data, held_out, test) if data.multi_label else (),
        }
    )


def _doubted(data: Labelled, held_out: HeldOut, test: HeldOut) -> tuple[str, ...]:
    """By every unseen example: a small lab's test cases alone leave each interval wide."""
    rows, first = np.unique(np.concatenate([held_out.rows, test.rows]), return_index=True)
    return not_validated(data, rows, np.concatenate([held_out.logits, test.logits])[first])


def _with_fit(
    card: ModelCard, data: Labelled, held_out: HeldOut, fitted: _Fit, calibrate: bool
) -> ModelCard:
    calibration = Calibration(
        slopes=tuple(fitted.slopes.round(4)),
        intercepts=tuple(fitted.intercepts.round(4)),
        material=data.material(held_out.rows, held_out.same_slides),
    )
    update: dict[str, object] = {"calibration": calibration if calibrate else None}
    if data.multi_label:
        update["thresholds"] = dict(zip(data.keys, fitted.thresholds.tolist(), strict=True))
    else:
        predicted, _ = _apply(fitted, held_out.logits, multi_label=False)
        update["min_confidence"] = _min_confidence(predicted, data.truth[held_out.rows])
    return card.model_copy(update=update)


def _min_confidence(predicted: Floats, truth: Floats) -> float:
    """The least confidence, within bounds, from which calls are as often right as is wanted."""
    lowest, highest = _CONFIDENCE_RANGE
    table = metrics.coverage(predicted.max(axis=1), predicted.argmax(1) == truth.argmax(1))
    enough = (least for least, _, accuracy in table if accuracy >= _WANTED_ACCURACY)
    return min(max(next(enough, highest), lowest), highest)


def _no_fit(outputs: int) -> _Fit:
    return _Fit(np.ones(outputs), np.zeros(outputs), np.full(outputs, 0.5))


def _fit(data: Labelled, rows: Ints, logits: Floats, calibrate: bool) -> _Fit:
    plain, truth = _no_fit(len(data.keys)), data.truth[rows]
    slopes, intercepts = plain.slopes, plain.intercepts
    if calibrate:
        slopes, intercepts = fit_calibration(logits, truth, data.multi_label)
    predicted = probabilities(logits, data.multi_label, slopes, intercepts)
    return _Fit(slopes, intercepts, metrics.best_thresholds(predicted, truth))


def _apply(fitted: _Fit, logits: Floats, multi_label: bool) -> tuple[Floats, Floats]:
    predicted = probabilities(logits, multi_label, fitted.slopes, fitted.intercepts)
    return predicted, np.broadcast_to(fitted.thresholds, predicted.shape)


def _cross_fitted(data: Labelled, held_out: HeldOut, calibrate: bool) -> tuple[Floats, Floats]:
    parts = held_out.parts
    if len(np.unique(parts)) < 2:
        parts = np.unique(data.groups[held_out.rows], return_inverse=True)[1] % 5
    predicted, thresholds = np.empty_like(held_out.logits), np.empty_like(held_out.logits)
    for part in np.unique(parts):
        own = parts == part
        fitted = _fit(data, held_out.rows[~own], held_out.logits[~own], calibrate)
        predicted[own], thresholds[own] = _apply(fitted, held_out.logits[own], data.multi_label)
    return predicted, thresholds

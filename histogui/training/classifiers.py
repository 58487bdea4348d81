"""Training a classifier for any task: choose the smoothing, cross-validate, fit, calibrate."""

from dataclasses import replace

import numpy as np
from torch import nn

from histogui.catalog.card import ModelCard
from histogui.catalog.model import Model
from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import Report
from histogui.domain.task import NOT_TARGET
from histogui.examples.crop import input_view
from histogui.examples.example import Examples
from histogui.networks.backbones import takes_one_size
from histogui.stats.smoothing import strengths
from histogui.training import splits
from histogui.training.assessment import HeldOut, assess
from histogui.training.familiar import learn_material
from histogui.training.feed import Feed, FrozenFeed
from histogui.training.labelled import Labelled, read_pictures, tabulate
from histogui.training.learner import HARD, Fitted, Learner, Smoothing
from histogui.training.loop import Run
from histogui.training.origin import Origin, origin_of
from histogui.training.splits import Fold, Plan

_MIN_EXAMPLES = 4
_MIN_REJECTED = 5
_BACKBONE_RATE = 0.5
_UNMEASURED_CONFIDENCE = 0.7


def train_classifier(
    card: ModelCard, examples: Examples, parent: Model | None, run: Run, report: Report
) -> tuple[ModelCard, nn.Module]:
    """Completes `card`, which has all that does not depend on the kind of network."""
    recipe, task = run.recipe, examples.task
    if not task.multi_label and recipe.loss not in ("bce", "focal"):
        raise HistoGUIError(f"The loss {recipe.loss} is for multi-label tasks; use bce or focal.")
    card = card.model_copy(update={"rejects": _rejects(examples, parent)})
    keys = tuple(label.key for label in card.outputs)
    data = _voted(examples, keys, parent)
    plan = splits.plan(data.examples.items, data.measurable, recipe.folds, recipe.seed)
    plan = replace(plan, folds=tuple(_measurable(fold, data) for fold in plan.folds))
    if min(len(fold.train) for fold in plan.folds) < _MIN_EXAMPLES:
        raise HistoGUIError(
            f"There are only {len(plan.pool)} labelled examples outside the test cases; "
            "label more before training."
        )
    origin = origin_of(recipe, parent, task, keys)
    if recipe.crop < 1 and takes_one_size(origin.architecture.backbone):
        raise HistoGUIError(
            f"{origin.architecture.backbone} takes pictures of one size only; train it uncropped."
        )
    if recipe.backbone_rate is None:
        rate = 0 if origin.architecture.measurements else _BACKBONE_RATE
        run = replace(run, recipe=recipe.model_copy(update={"backbone_rate": rate}))
    learner = Learner(data, feed_of(data, origin, run, report), origin.fresh, run)

    candidates = _candidates(learner, plan)
    stop_early = recipe.early_stopping and data.can_measure(plan.folds[0].held_out)
    chosen, first = _choose(learner, plan, candidates, stop_early)
    fits = [first] + [
        learner.fit(_fold_name(plan, n), fold, chosen, last_epoch=first.epochs)
        for n, fold in enumerate(plan.folds[1:], start=1)
    ]
    held_out = _held_out(learner, plan, fits, stop_early or len(candidates) > 1)
    final = first.network
    if len(plan.folds) > 1:
        everything = Fold(plan.pool, plan.pool[:0])
        final = learner.fit("All examples", everything, chosen, last_epoch=first.epochs).network
    unfamiliar_above = origin.unfamiliar_above
    if data.can_measure(plan.pool):
        pictures, groups = learner.feed.chunks(plan.pool), data.groups[plan.pool]
        unfamiliar_above = learn_material(final, run.device, task, pictures, groups)

    outcome = {
        "smoothing_used": chosen.method,
        "strength_used": chosen.strength,
        "epochs_used": first.epochs,
    }
    card = card.model_copy(
        update={
            "architecture": origin.architecture,
            "preprocessing": origin.preprocessing,
            "link": "spa" if recipe.loss.startswith("spa") else "identity",
            "thresholds": dict.fromkeys(keys, 0.5) if task.multi_label else {},
            "min_confidence": 0 if task.multi_label else _UNMEASURED_CONFIDENCE,
            "not_validated": _inherited_doubts(parent, keys) if task.multi_label else (),
            "unfamiliar_above": unfamiliar_above,
            "settings": card.settings | outcome,
        }
    )
    rows = plan.test[data.measurable[plan.test]]
    test = HeldOut(
        rows,
        learner.logits(final, rows),
        "The test examples, with calibration and thresholds from other examples",
        splits.cuts_groups(data.examples.items, plan.pool, rows),
    )
    return assess(card, data, held_out, test, recipe.calibration), final


def feed_of(data: Labelled, origin: Origin, run: Run, report: Report) -> Feed:
    task = data.examples.task
    pictures = read_pictures(
        data.examples.items, task, input_view(task, origin.preprocessing), report
    )
    shared = pictures, task, run.device
    if run.recipe.backbone_rate:
        return Feed(*shared)
    return FrozenFeed(*shared, origin.fresh(), run.recipe, report)


def _rejects(examples: Examples, parent: Model | None) -> bool:
    rejected = sum(
        any(reading.answers.get(NOT_TARGET.key) for reading in example.readings)
        for example in examples.items
    )
    knows_how = parent is not None and parent.card.rejects
    return examples.task.multi_label and (rejected >= _MIN_REJECTED or knows_how)


def _voted(examples: Examples, keys: tuple[str, ...], parent: Model | None) -> Labelled:
    items = tuple(each for each in examples.items if each.readings or each.adjudicated)
    unseen = splits.unseen(items, [parent.card] if parent else [], as_parents=True)
    return tabulate(replace(examples, items=items), keys, unseen)


def _measurable(fold: Fold, data: Labelled) -> Fold:
    return Fold(fold.train, fold.held_out[data.measurable[fold.held_out]])


def _fold_name(plan: Plan, index: int) -> str:
    return f"Fold {index + 1} of {len(plan.folds)}" if len(plan.folds) > 1 else "Training"


def _candidates(learner: Learner, plan: Plan) -> list[Smoothing]:
    """The smoothings to try, hard labels first where they are the baseline."""
    method, strength = learner.run.recipe.smoothing, learner.run.recipe.strength
    if method == "none":
        return [HARD]
    if strength is not None:
        return [Smoothing(method, strength)]
    options = [Smoothing(method, value) for value in strengths(method or "agreement-nonlinear")]
    return [HARD, *options] if learner.data.can_measure(plan.folds[0].held_out) else options[:1]


def _choose(
    learner: Learner, plan: Plan, candidates: list[Smoothing], stop_early: bool
) -> tuple[Smoothing, Fitted]:
    """Fit each on the first fold, and choose among the smoothings with the AUC of hard labels.

    The paper takes the lowest ECE. Where a calibration follows, that mends the ECE, so the best
    AUC wins. If none is as good, the default is hard labels.
    """
    fold, tracker = plan.folds[0], learner.run.tracker
    later_fits = len(plan.folds) if len(plan.folds) > 1 else 0

    def expect(chosen: Smoothing) -> None:
        each = 1 + learner.needs_first_model(chosen)
        tracker.expected = max(len(candidates), each) + later_fits * each

    expect(candidates[-1])
    fits = {each: learner.fit(_fold_name(plan, 0), fold, each, stop_early) for each in candidates}
    chosen = candidates[0]
    if len(candidates) > 1:
        scores = {each: learner.judge(fit.network, fold.held_out) for each, fit in fits.items()}
        recipe, smoothed = learner.run.recipe, candidates[1:]
        as_good = [each for each in smoothed if scores[each].auc >= scores[HARD].auc]
        chosen = min(
            as_good or (smoothed if recipe.smoothing else [HARD]),
            key=lambda each: -scores[each].auc if recipe.calibration else scores[each].ece,
        )
    expect(chosen)
    return chosen, fits[chosen]


def _held_out(learner: Learner, plan: Plan, fits: list[Fitted], tuned: bool) -> HeldOut:
    """Every fold's logits, on the examples that it left out."""
    pairs = zip(fits, plan.folds, strict=True)
    logits = [learner.logits(fitted.network, fold.held_out) for fitted, fold in pairs]
    folds = len(plan.folds)
    method = f"{folds} folds by group, pooled" if folds > 1 else "The validation examples"
    method += ", each part with calibration and thresholds from the others"
    if tuned:
        method += "; the smoothing or the epoch was chosen on some of these examples"
    return HeldOut(
        np.concatenate([fold.held_out for fold in plan.folds]),
        np.concatenate(logits),
        method,
        splits.cuts_groups(
            learner.data.examples.items, plan.folds[0].train, plan.folds[0].held_out
        ),
        np.repeat(np.arange(folds), [len(fold.held_out) for fold in plan.folds]),
    )


def _inherited_doubts(parent: Model | None, keys: tuple[str, ...]) -> tuple[str, ...]:
    """Until it is measured, a label is as validated as it was in the parent."""
    trusted = {label.key for label in parent.card.outputs} if parent else set()
    trusted -= set(parent.card.not_validated) if parent else set()
    return tuple(key for key in keys if key not in trusted)

"""Measuring finished models on examples that they have not seen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from histogui.catalog.card import Figures, ModelCard, group_hash
from histogui.catalog.model import WEIGHTS_FILE, Model, seal
from histogui.domain.arrays import Floats, Ints, Pixels
from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import Progress, Report, silent
from histogui.examples.crop import network_view
from histogui.examples.example import Examples
from histogui.files import written_whole
from histogui.networks.classifier import Classifier, calibrated
from histogui.networks.device import Device, choose_device
from histogui.networks.segmenter import Segmenter
from histogui.networks.weights import save_weights
from histogui.training import splits
from histogui.training.assessment import HeldOut, assess
from histogui.training.familiar import learn_material
from histogui.training.figures import score
from histogui.training.labelled import (
    MIN_CHECK_GROUPS,
    MIN_CHECK_ITEMS,
    Labelled,
    read_pictures,
    tabulate,
)
from histogui.training.mosaic import read_field
from histogui.training.outline_scores import match_field, with_figures

_CHUNK = 1024


def evaluate(
    examples: Examples, models: Sequence[Model], device: str | None = None, report: Report = silent
) -> list[Figures]:
    """Each model's figures on the same examples: the test ones, or all if none is marked.

    Groups that any of the models or their ancestors has seen are left out.
    """
    items, cards = examples.items, [model.card for model in models]
    chosen = splits.unseen(items, cards)
    if examples.local or any(example.split == "test" for example in items):
        chosen &= np.array([example.split == "test" for example in items], bool)
    if examples.task.kind != "outlines":
        chosen = tabulate(examples, examples.task.keys, chosen).measurable
    rows = np.flatnonzero(chosen)
    if not len(rows):
        raise HistoGUIError(
            f"No labelled test example is new to {' and '.join(card.name for card in cards)}, and "
            "a model is never scored on a case that it has seen; give examples from other cases."
        )
    where = choose_device(device)
    return [_figures(examples, rows, model, where, report) for model in models]


def _figures(
    examples: Examples, rows: Ints, model: Model, where: Device, report: Report
) -> Figures:
    card = model.card
    same_slides = any(group_hash(examples.items[n].group) in card.seen_groups for n in rows)
    if card.task.kind == "outlines":
        segmenter, matches = Segmenter(model, where), {}
        for done, n in enumerate(rows.tolist(), start=1):
            field = read_field(examples.items[n])
            matches[n] = match_field(segmenter.network, where, segmenter.mpp, field)
            report(Progress("Outlining", done, len(rows)))
        figures = with_figures(card, examples, matches, same_slides).figures
        assert figures is not None
        return figures
    keys = [label.key for label in card.outputs]
    data = tabulate(examples, keys, np.ones(len(examples.items), bool))
    predicted = calibrated(_logits(Classifier(model, where), data, rows, report), card)
    thresholds = np.array([card.threshold(key) for key in keys])
    method = "Unseen examples, with the model's own calibration and thresholds"
    return score(data, rows, predicted, thresholds, method, same_slides)


def recalibrate(
    examples: Examples, model: Model, out: Path, device: str | None = None, report: Report = silent
) -> Model:
    """The same weights in the new folder `out`, measured and calibrated on these examples.

    Their material and stain become the familiar ones, since the probabilities now hold for it.
    """
    if out.exists():
        raise HistoGUIError(f"{out} already exists; give a new folder for the model.")
    card, items = model.card, examples.items
    classifier = Classifier(model, choose_device(device))
    keys = [label.key for label in card.outputs]
    data = tabulate(examples, keys, splits.unseen(items, [card], as_parents=True))
    is_test = np.array([example.split == "test" for example in items], bool)
    rows, test_rows = (np.flatnonzero(data.measurable & side) for side in (~is_test, is_test))
    if not data.can_measure(rows):
        raise HistoGUIError(
            f"Only {len(rows)} examples can check {card.name}; it takes {MIN_CHECK_ITEMS}, "
            f"from {MIN_CHECK_GROUPS} or more cases that are not test cases and are new to it."
        )
    method = "Unseen cases, each with calibration and thresholds from the others"
    held_out = HeldOut(rows, _logits(classifier, data, rows, report), method)
    method = "The test examples, with calibration and thresholds from other examples"
    test = HeldOut(test_rows, _logits(classifier, data, test_rows, report), method)
    test = replace(test, same_slides=splits.cuts_groups(items, rows, test_rows))
    checked = assess(card, data, held_out, test)
    assert checked.calibration is not None
    seen = tuple(sorted({group_hash(items[n].group) for n in rows}))
    own = np.flatnonzero(~is_test)
    pictures = _pictures(card, data, own, report)
    limit = learn_material(
        classifier.network, classifier.device, card.task, pictures, data.groups[own]
    )
    update = {
        "unfamiliar_above": limit,
        "stain": examples.stains or card.stain,
        "name": out.name,
        "created": datetime.now(UTC).replace(microsecond=0),
        "parent": card.version,
        "calibration": checked.calibration.model_copy(update={"seen_groups": seen}),
    }
    with written_whole(out) as draft:
        draft.mkdir()
        save_weights(classifier.network, draft / WEIGHTS_FILE)
        return Model(out, seal(checked.model_copy(update=update), draft))


def _logits(classifier: Classifier, data: Labelled, rows: Ints, report: Report) -> Floats:
    chunks = _pictures(classifier.card, data, rows, report)
    return np.concatenate([classifier.logits(chunk)[0] for chunk in chunks]).astype(np.float64)


def _pictures(card: ModelCard, data: Labelled, rows: Ints, report: Report) -> Iterator[Pixels]:
    for chunk in np.array_split(rows, len(rows) // _CHUNK + 1):
        items = [data.examples.items[n] for n in chunk]
        yield read_pictures(items, card.task, network_view(card), report)

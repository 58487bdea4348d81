"""A model's opinion in the form of a reader's answers."""

from histogui.catalog.card import ModelCard
from histogui.domain.arrays import Floats
from histogui.domain.task import NOT_TARGET
from histogui.domain.vote import ABSENT, CLASS, PRESENT


def suggestion(card: ModelCard, probabilities: Floats) -> dict[str, str]:
    """From one item's row of `card.outputs`. Where the model makes no call there is no answer."""
    given = dict(zip((label.key for label in card.outputs), probabilities.tolist(), strict=True))
    called = {key: value >= card.threshold(key) for key, value in given.items()}
    if called.get(NOT_TARGET.key):
        return {NOT_TARGET.key: PRESENT}
    validated = [key for key in card.task.keys if key not in card.not_validated]
    if card.task.multi_label:
        return {key: PRESENT if called[key] else ABSENT for key in validated}
    top = max(card.task.keys, key=given.__getitem__)
    return {CLASS: top} if top in validated and called[top] else {}

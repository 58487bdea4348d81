"""Where the material is unlike what a model learnt from."""

import numpy as np

from histogui.catalog.card import ModelCard
from histogui.domain.arrays import Bools, Floats, Ints

_ENOUGH_FOR_AN_AREA = 30
_FEWEST_NUCLEI = 3


def unfamiliar_rows(strangeness: Floats, numbers: Ints, card: ModelCard, stain: str) -> Bools:
    """Of a slide's items, by the sorted `numbers` of their areas. In another stain, all are."""
    if card.is_other_stain(stain):
        return np.ones(len(numbers), bool)
    return _by_median(strangeness, numbers, card, _ENOUGH_FOR_AN_AREA)


def unfamiliar_examples(strangeness: Floats, groups: Ints, card: ModelCard) -> Bools:
    """Of a table's pictures, by their cases, which have less in common than a slide's areas."""
    order, verdicts = np.argsort(groups), np.empty(len(groups), bool)
    verdicts[order] = _by_median(strangeness[order], groups[order], card, _fewest(card))
    return verdicts


def _by_median(strangeness: Floats, numbers: Ints, card: ModelCard, enough: int) -> Bools:
    """Whether each item's part, of the sorted `numbers`, has too high a median strangeness.

    One odd nucleus in a familiar smear is what the reader is looking for. So a part with few items
    goes with the median of all, and one or two nuclei are never enough.
    """
    overall = len(numbers) >= _fewest(card) and card.is_unfamiliar(strangeness)
    parts = np.split(strangeness, np.flatnonzero(np.diff(numbers)) + 1)
    verdicts = [card.is_unfamiliar(part) if len(part) >= enough else overall for part in parts]
    return np.repeat(verdicts, [len(part) for part in parts])


def _fewest(card: ModelCard) -> int:
    return _FEWEST_NUCLEI if card.task.unit == "nucleus" else 1

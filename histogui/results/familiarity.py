"""Where the material is unlike what a model learnt from."""

import numpy as np

from histogui.catalog.card import ModelCard
from histogui.domain.arrays import Bools, Floats, Ints

_ENOUGH_FOR_AN_AREA = 30
_FEWEST_NUCLEI = 3


def unfamiliar_rows(strangeness: Floats, numbers: Ints, card: ModelCard) -> Bools:
    """Whether each item's area, by its number, has too high a median strangeness.

    One odd nucleus in a familiar smear is what the reader is looking for. So an area with few items
    goes with the median of all, and one or two nuclei are never enough.
    """
    fewest = _FEWEST_NUCLEI if card.task.unit == "nucleus" else 1
    if card.unfamiliar_above is None or len(numbers) < fewest:
        return np.zeros(len(numbers), bool)
    strange = strangeness > card.unfamiliar_above
    sizes, strange_counts = np.bincount(numbers), np.bincount(numbers, strange)
    verdicts = np.where(
        sizes >= _ENOUGH_FOR_AN_AREA, strange_counts > sizes / 2, strange.mean() > 0.5
    )
    return verdicts[numbers]

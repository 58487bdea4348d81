"""Where the material is unlike what a model learnt from."""

import numpy as np

from histogui.catalog.card import ModelCard
from histogui.domain.arrays import Bools, Floats, Ints

_ENOUGH_FOR_AN_AREA = 30
_FEWEST_NUCLEI = 3


def unfamiliar_rows(strangeness: Floats, numbers: Ints, card: ModelCard, stain: str) -> Bools:
    """Whether each item's area, of the sorted `numbers`, has too high a median strangeness.

    One odd nucleus in a familiar smear is what the reader is looking for. So an area with few items
    goes with the median of all, and one or two nuclei are never enough. In another stain than
    the card's, everything is unfamiliar.
    """
    if card.is_other_stain(stain):
        return np.ones(len(numbers), bool)
    fewest = _FEWEST_NUCLEI if card.task.unit == "nucleus" else 1
    overall = len(numbers) >= fewest and card.is_unfamiliar(strangeness)
    areas = np.split(strangeness, np.flatnonzero(np.diff(numbers)) + 1)
    verdicts = [
        card.is_unfamiliar(area) if len(area) >= _ENOUGH_FOR_AN_AREA else overall for area in areas
    ]
    return np.repeat(verdicts, [len(area) for area in areas])

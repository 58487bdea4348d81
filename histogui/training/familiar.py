"""Teaching a classifier which material is its own."""

import numpy as np
from torch import Tensor

from histogui.domain.arrays import Ints
from histogui.networks.familiarity import Reference

_PARTS = 5
_QUANTILE, _MARGIN = 0.95, 1.3


def fit_reference(reference: Reference, features: Tensor, groups: Ints) -> float:
    """Fit it to examples from two groups or more, and return the card's `unfamiliar_above`.

    That is some way beyond how strange these groups look to a reference fitted without them.
    """
    _, groups = np.unique(groups, return_inverse=True)
    strangeness = np.empty(len(groups))
    for part in np.unique(groups % _PARTS):
        own = groups % _PARTS == part
        reference.fit(features[~own])
        strangeness[own] = reference.strangeness(features[own]).cpu().numpy()
    reference.fit(features)
    medians = [np.median(strangeness[groups == group]) for group in np.unique(groups)]
    return round(float(np.quantile(medians, _QUANTILE)) * _MARGIN, 3)

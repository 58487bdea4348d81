"""How far readers agree beyond chance.

`ratings` is (items, readers): the number of the category that each chose, or `UNRATED`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from histogui.domain.arrays import Floats, Ints

UNRATED = -1
_RESAMPLES = 1000
_ENOUGH_GROUPS = 10


@dataclass(frozen=True)
class Kappa:
    value: float | None
    """None with no shared item, or when everyone gave one answer throughout."""
    interval: tuple[float, float] | None
    """95%, by bootstrap over groups, or over items where there are fewer than ten groups."""
    items: int


@dataclass(frozen=True)
class Agreement:
    fleiss: Kappa
    cohen: dict[tuple[str, str], Kappa]
    """For each pair of readers who share an item."""


def agreement(ratings: Ints, readers: Sequence[str], groups: Sequence[str]) -> Agreement:
    pairs = {
        (readers[a], readers[b]): cohen_kappa(ratings[:, a], ratings[:, b], groups)
        for a, b in combinations(range(len(readers)), 2)
    }
    return Agreement(fleiss_kappa(ratings, groups), {p: k for p, k in pairs.items() if k.items})


def cohen_kappa(first: Ints, second: Ints, groups: Sequence[str]) -> Kappa:
    """On the items that both rated."""
    both = (first != UNRATED) & (second != UNRATED)
    chosen = _one_hot(np.column_stack([first, second])[both])
    agreed = (first == second)[both].astype(np.float64)
    return _kappa(agreed, chosen[:, 0], chosen[:, 1], np.asarray(groups)[both])


def fleiss_kappa(ratings: Ints, groups: Sequence[str]) -> Kappa:
    """Each item with two readers or more weighs the same, however many it has."""
    shared = (ratings != UNRATED).sum(axis=1) >= 2
    counts = _one_hot(ratings[shared]).sum(axis=1)
    readers = counts.sum(axis=1)
    agreed = (counts * (counts - 1)).sum(axis=1) / (readers * (readers - 1))
    shares = counts / readers[:, None]
    return _kappa(agreed, shares, shares, np.asarray(groups)[shared])


def _one_hot(ratings: Ints) -> Floats:
    return np.equal(ratings[..., None], np.arange(ratings.max(initial=0) + 1)).astype(np.float64)


def _kappa(agreed: Floats, first: Floats, second: Floats, groups: NDArray[np.str_]) -> Kappa:
    """From each item's observed agreement and its shares of the two sides' marginals."""
    if not len(agreed):
        return Kappa(None, None, 0)
    terms = np.column_stack([np.ones(len(agreed)), agreed, first, second])
    value = _from_sums(terms.sum(axis=0, keepdims=True))
    if not len(value):
        return Kappa(None, None, len(agreed))

    names, group_of = np.unique(groups, return_inverse=True)
    units = terms
    if len(names) >= _ENOUGH_GROUPS:
        units = np.zeros((len(names), terms.shape[1]))
        np.add.at(units, group_of, terms)
    # Most units are alike, so drawing how often each kind occurs is far cheaper than drawing them.
    kinds, counts = np.unique(units, axis=0, return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(units), counts / len(units), _RESAMPLES)
    low, high = np.percentile(_from_sums(draws @ kinds), [2.5, 97.5]).tolist()
    return Kappa(float(value[0]), (low, high) if len(units) > 1 else None, len(agreed))


def _from_sums(sums: Floats) -> Floats:
    """κ for each row in which it is defined."""
    means = sums[:, 1:] / sums[:, :1]
    first, second = np.split(means[:, 1:], 2, axis=1)
    observed, expected = means[:, 0], (first * second).sum(axis=1)
    defined = expected < 1 - 1e-12
    return np.asarray((observed - expected)[defined] / (1 - expected[defined]))

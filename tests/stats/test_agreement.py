import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from histogui.stats.agreement import UNRATED, cohen_kappa, fleiss_kappa


def test_cohen_is_scikit_learns_and_its_interval_widens_with_clustering():
    rng = np.random.default_rng(0)
    first, noise = rng.integers(0, 3, (2, 40))
    second = np.where(rng.random(40) < 0.6, first, noise)
    copies = np.repeat(first, 10), np.repeat(second, 10)
    alone = cohen_kappa(*copies, list(map(str, range(400))))
    grouped = cohen_kappa(*copies, [str(i // 10) for i in range(400)])
    assert alone.value == pytest.approx(cohen_kappa_score(first, second))
    assert np.ptp(grouped.interval) > 2 * np.ptp(alone.interval)


def test_fleiss_with_a_varying_number_of_readers():
    ratings = np.array([[0, 0, 0], [1, 1, UNRATED], [0, 1, UNRATED], [1, UNRATED, UNRATED]])
    kappa = fleiss_kappa(ratings, list("abcd"))
    assert (kappa.value, kappa.items) == (pytest.approx((2 / 3 - 1 / 2) / (1 / 2)), 3)


def test_kappa_is_undefined_when_all_answers_are_the_same():
    assert fleiss_kappa(np.zeros((3, 2), int), list("abc")).value is None

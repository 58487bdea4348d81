from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from histogui.stats import smoothing
from histogui.stats.smoothing import Method, default_targets, targets, two_classes

METHODS = get_args(Method)


def every_count(readers):
    positive = np.arange(readers + 1)
    return np.stack([readers - positive, positive], axis=1)


@pytest.mark.parametrize(
    ("method", "strength", "expected"),
    [
        ("none", 0, [0, 0, 0, 0, 1, 1, 1, 1]),
        ("vanilla", 0.1, [0.05] * 4 + [0.95] * 4),
        ("agreement-linear", 0.1, [0.05, 0.1786, 0.3071, 0.4357, 0.5643, 0.6929, 0.8214, 0.95]),
        ("agreement-piecewise", 0.4, [0, 0.1333, 0.2667, 0.4, 0.5, 0.7333, 0.8667, 1]),
        ("agreement-nonlinear", 7.5, [0.023, 0.0642, 0.167, 0.3692, 0.6308, 0.833, 0.9358, 0.977]),
    ],
)
def test_seven_readers_get_the_papers_targets(method, strength, expected):
    found, usable = targets(method, strength, every_count(7))
    assert found[:, 1] == pytest.approx(expected, abs=1e-4)
    assert usable.all()


@pytest.mark.parametrize(
    ("method", "strength", "expected"),
    [
        ("confidence-vanilla", 0.1, [0.05, 0.95]),
        ("confidence-linear", 0.1, [0.23, 0.86]),
        ("confidence-piecewise", 0.4, [0.16, 0.92]),
        ("confidence-nonlinear", 5, [0.1824, 0.8808]),
    ],
)
def test_confidences_get_the_papers_targets(method, strength, expected):
    found, _ = targets(method, strength, every_count(1), two_classes(np.array([0.2, 0.9])))
    assert found[:, 1] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("method", METHODS)
@given(readers=st.integers(1, 40), share=st.floats(0.01, 1))
def test_targets_are_probabilities_that_never_fall_as_votes_rise(method, readers, share):
    votes = every_count(readers)
    strength = share * min(smoothing.max_strength(method), 30)
    found, _ = targets(method, strength, votes, votes / readers)
    assert ((found >= 0) & (found <= 1 + 1e-12)).all()
    assert found.sum(axis=1) == pytest.approx(1)
    assert (np.diff(found[:, 1]) >= -1e-12).all()


@pytest.mark.parametrize("method", METHODS)
@given(st.lists(st.integers(0, 6), min_size=3, max_size=7).filter(any))
def test_among_many_classes_more_votes_never_get_a_lower_target(method, counts):
    votes = np.array([counts])
    (found,), _ = targets(method, smoothing.strengths(method)[0], votes, votes / votes.sum())
    assert found.sum() == pytest.approx(1)
    assert (np.diff(found[np.argsort(counts)]) >= -1e-12).all()


def test_a_tie_trains_only_the_agreement_methods_and_no_vote_trains_none():
    votes = np.array([[1, 1], [0, 0]])
    assert targets("none", 0, votes)[1].tolist() == [False, False]
    assert targets("agreement-linear", 0.1, votes)[1].tolist() == [True, False]


@given(st.lists(st.floats(0.001, 1), min_size=2, max_size=7), st.floats(0.5, 20))
def test_the_default_never_undoes_a_lone_readers_answer(weights, phi):
    confidence = np.array([weights]) / sum(weights)
    votes = np.eye(len(weights), dtype=int)[:1]
    (found,), _ = default_targets(phi, votes, confidence)
    assert found.argmax() == 0


def test_the_default_ignores_the_model_where_several_readers_voted():
    votes = every_count(3)
    found, _ = default_targets(7.5, votes, two_classes(np.full(4, 0.01)))
    assert found == pytest.approx(targets("agreement-nonlinear", 7.5, votes)[0])

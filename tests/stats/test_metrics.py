import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, softmax
from sklearn import metrics as sk

from histogui.stats import metrics
from histogui.stats.calibration import ece, ece_floor, fit_calibration, probabilities, reliability


def sample(seed, items=60, labels=4):
    chance = np.random.default_rng(seed)
    predicted = chance.random((items, labels)).round(1)
    truth = (chance.random((items, labels)) < predicted) * 1.0
    truth[truth.sum(axis=1) == 0, 0] = 1
    return predicted, truth


@given(st.integers(0, 999))
def test_scores_agree_with_scikit_learn(seed):
    predicted, truth = sample(seed)
    calls = predicted >= 0.5
    expected = {
        "micro_f1": sk.f1_score(truth, calls, average="micro"),
        "macro_f1": sk.f1_score(truth, calls, average="macro"),
        "weighted_f1": sk.f1_score(truth, calls, average="weighted"),
        "sample_f1": sk.f1_score(truth, calls, average="samples"),
        "exact_match": sk.accuracy_score(truth, calls),
        "map_x": sk.label_ranking_average_precision_score(truth, predicted),
        "map_y": sk.average_precision_score(truth, predicted),
    }
    assert metrics.multi_label_scores(predicted, calls, truth) == pytest.approx(expected)
    auc = sk.roc_auc_score(truth[:, 1], predicted[:, 1])
    assert metrics.auc(predicted[:, 1], truth[:, 1]) == pytest.approx(auc)


def test_an_unanswered_label_is_not_absent():
    predicted, truth = sample(0)
    padded = np.vstack([predicted, np.ones((30, 4))]), np.vstack([truth, np.full((30, 4), np.nan)])
    with_gaps = metrics.multi_label_scores(padded[0], padded[0] >= 0.5, padded[1])
    assert with_gaps == pytest.approx(
        metrics.multi_label_scores(predicted, predicted >= 0.5, truth)
    )


def test_copies_within_a_group_do_not_narrow_the_interval():
    predicted, truth = sample(1)
    once = metrics.auc_interval(predicted[:, 1], truth[:, 1], np.arange(60))
    copies = (np.repeat(each, 9) for each in (predicted[:, 1], truth[:, 1], np.arange(60)))
    assert metrics.auc_interval(*copies) == pytest.approx(once)
    assert once[0] < metrics.auc(predicted[:, 1], truth[:, 1]) < once[1]


def test_the_threshold_separates_what_can_be_separated():
    predicted = np.array([[0.1], [0.2], [0.3], [0.35]])
    (threshold,) = metrics.best_thresholds(predicted, np.array([[0], [0], [1], [1.0]]))
    assert 0.2 < threshold <= 0.3


def test_ece_weighs_each_bins_gap_by_its_share():
    confidence, outcomes = np.array([0.9, 0.9, 0.9, 0.3]), np.array([1, 1, 0, 1.0])
    assert ece(confidence, outcomes) == pytest.approx(0.75 * (0.9 - 2 / 3) + 0.25 * 0.7)
    assert [count for *_, count in reliability(confidence, outcomes)] == [1, 3]


def test_the_floor_falls_with_the_sample():
    confidence = np.random.default_rng(0).uniform(0.5, 1, 10_000)
    assert ece_floor(confidence) < ece_floor(confidence[:400]) / 3


def test_calibration_recovers_each_labels_distortion():
    chance = np.random.default_rng(0)
    true = chance.normal(0, 2, (20_000, 2))
    truth = (chance.random(true.shape) < expit(true)) * 1.0
    distorted = true * (3, 0.5) + (1, -2)
    fitted = fit_calibration(distorted, truth, multi_label=True)
    assert probabilities(distorted, True, *fitted) == pytest.approx(expit(true), abs=0.03)


def test_calibration_recovers_a_temperature():
    chance = np.random.default_rng(0)
    true = chance.normal(0, 2, (5000, 4))
    truth = chance.multinomial(1, softmax(true, axis=1)) * 1.0
    slopes, _ = fit_calibration(true * 2.5, truth, multi_label=False)
    assert slopes == pytest.approx(0.4, abs=0.03)

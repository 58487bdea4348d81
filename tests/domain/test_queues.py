import numpy as np

from histogui.domain import queues

P = np.array([[0.9, 0.1], [0.45, 0.55], [0.2, 0.8]])
CHOSEN = np.array([[0, 2], [1, 1], [2, 1]])
ANSWERED = np.array([[2, 2], [2, 2], [3, 3]])


def test_orders():
    assert queues.most_suspicious(P[:, 1]).tolist() == [2, 1, 0]
    assert queues.least_certain(P, None).tolist() == [1, 2, 0]
    assert queues.least_certain(P, np.array([0.88, 0.7])).tolist() == [0, 2, 1]
    assert queues.readers_disagree(CHOSEN, ANSWERED).tolist() == [1, 2]
    for thresholds in (None, np.array([0.5, 0.5])):
        assert queues.model_disagrees(P, thresholds, CHOSEN, ANSWERED).tolist() == [0, 2]


def test_the_order_holds_as_results_arrive():
    few, many = queues.at_random(np.arange(500), 1), queues.at_random(np.arange(1000), 1)
    assert few.tolist() == many[many < 500].tolist()
    assert abs(np.corrcoef(many, np.arange(1000))[0, 1]) < 0.1
    assert queues.hold_still(np.array([3, 1]), np.array([0, 1, 2, 3])).tolist() == [3, 1, 0, 2]

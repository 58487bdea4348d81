import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from histogui.examples.example import Example, Reading
from histogui.training.splits import cuts_groups, plan


def example(group, present=True, split=None):
    return Example("", None, str(group), split=split, readings=(Reading("", {"a": present}),))


ITEMS = st.lists(st.builds(example, st.integers(0, 12), st.booleans()), min_size=1, max_size=80)


@given(ITEMS, st.integers(1, 6), st.integers(0, 99))
def test_no_fold_cuts_a_group_or_holds_an_example_out_twice(items, folds, seed):
    drawn = plan(items, np.ones(len(items), bool), folds, seed).folds
    for fold in drawn:
        assert len(fold.train)
        assert not cuts_groups(items, fold.train, fold.held_out)
        assert sorted([*fold.train, *fold.held_out]) == list(range(len(items)))
    held = np.concatenate([fold.held_out for fold in drawn])
    assert len(set(held)) == len(held)
    if len(drawn) > 1:
        assert len(held) == len(items)


def test_folds_are_drawn_inside_the_rest_and_hold_out_only_what_can_measure():
    items = [example(n, split="test" if n < 3 else None) for n in range(12)]
    drawn = plan(items, np.arange(12) < 9, 3, 0)
    assert drawn.test.tolist() == [0, 1, 2]
    assert sorted(np.concatenate([fold.held_out for fold in drawn.folds])) == list(range(3, 9))
    assert all(min(fold.train) >= 3 and {9, 10, 11} <= set(fold.train) for fold in drawn.folds)


def test_a_rare_label_reaches_every_fold():
    items = [example(group, present=group < 5) for group in range(40) for _ in range(5)]
    for fold in plan(items, np.ones(200, bool), 5, 0).folds:
        assert sum(items[n].readings[0].answers["a"] for n in fold.held_out) == 5

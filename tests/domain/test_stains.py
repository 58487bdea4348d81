import pytest
from hypothesis import given
from hypothesis import strategies as st

from histogui.domain.stains import differ

FAMILIES = (
    ["Giemsa", " giemsa ", "Giemsa-type", "MGG", "May-Grünwald", "Diff-Quik", "Diff Quick", "瑞氏"],
    ["Papanicolaou", "Pap", "PAP stain", "巴氏染色"],
    [
        "H&E",
        "HE",
        "h & e",
        "H+E",
        "H and E",
        "H.E.",
        "Haematoxylin and eosin",
        "HE染色",
        "nhuộm HE",
    ],
    ["PAS", "p.a.s."],
    ["Ki-67", "ki67"],
)


def test_names_differ_only_between_families():
    named = [(name, place) for place, family in enumerate(FAMILIES) for name in family]
    for one, ones in named:
        assert [differ(one, other) for other, _ in named] == [ones != each for _, each in named]


@pytest.mark.parametrize("both", ["Giemsa, Pap", "Pap + MGG", "Giemsa-type smears and Pap"])
def test_one_stain_in_common_is_enough(both):
    assert [differ(both, other) for other in ("Giemsa", "Pap", "H&E")] == [False, False, True]


@given(st.text(), st.sampled_from([None, "", " ", "?", "n/a", "Unknown"]))
def test_nothing_differs_from_itself_or_from_what_is_not_stated(text, unstated):
    assert not any([differ(text, text), differ(text, unstated), differ(unstated, text)])

from hypothesis import given, settings
from hypothesis import strategies as st

from histogui.domain import answering
from histogui.domain.task import SERRATED, THYROID

ANSWERS = st.dictionaries(
    st.sampled_from(THYROID.keys), st.sampled_from(["present", "absent", "cannot assess"])
)


@settings(derandomize=True, max_examples=50)
@given(ANSWERS | st.just({"not_target": "present"}), ANSWERS)
def test_filling_in_never_overrules_the_reader(mine, suggestion):
    rest = answering.the_rest(THYROID, mine, "absent")
    accepted = answering.accepted(THYROID, mine, suggestion)
    assert not (rest.keys() | accepted.keys()) & mine.keys()
    assert accepted.items() <= suggestion.items()
    assert answering.unanswered(THYROID, mine | rest) == []


def test_items_that_differ_all_get_the_class_and_lose_it_together():
    ssa, chosen = SERRATED.labels[1], {"label": "SSA"}
    assert answering.pressed(SERRATED, ssa, [{"label": "HP"}, chosen]) == chosen
    assert answering.pressed(SERRATED, ssa, [chosen, chosen]) == {"label": None}

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.results import planted


@given(st.lists(st.integers(0, 6), min_size=1, max_size=8))
def test_a_region_is_unfamiliar_when_its_median_passes_the_limit(strangeness):
    card = planted.model().card.model_copy(update={"unfamiliar_above": 3.0})
    assert card.is_unfamiliar(np.array(strangeness, np.float32)) == (np.median(strangeness) > 3)

import numpy as np
import pytest

from histogui.results import neighbours


@pytest.mark.parametrize("band", [1, 7, 100])
def test_groups_do_not_depend_on_the_bands_in_which_they_are_found(monkeypatch, band):
    centres = np.random.default_rng(band).uniform(0, 400, (400, 2)).round()
    whole = neighbours.group_numbers(centres, 20, 5)
    monkeypatch.setattr(neighbours, "_BAND", band)
    assert whole.max() > 5
    assert neighbours.group_numbers(centres, 20, 5).tolist() == whole.tolist()

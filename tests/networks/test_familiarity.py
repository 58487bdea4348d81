import pytest
import torch

from histogui.networks.familiarity import Reference

EARLY, DEEP = 120, 320


def fitted(width, deep):
    features = torch.randn(2000, width, generator=torch.Generator().manual_seed(0))
    reference = Reference(width, deep)
    reference.fit(features)
    return reference, features


@pytest.mark.parametrize(("width", "deep"), [(EARLY + DEEP, DEEP), (EARLY, 0), (EARLY, EARLY)])
def test_strangeness_is_about_one_on_the_training_data(width, deep):
    reference, features = fitted(width, deep)
    assert reference.strangeness(features).mean() == pytest.approx(1, abs=0.02)


def test_the_many_deep_features_do_not_drown_a_change_of_stain():
    def shifted(deep):
        reference, features = fitted(EARLY + DEEP, deep)
        features[:, :EARLY] += 1
        return reference.strangeness(features).median()

    assert shifted(0) < 1.4 < 1.8 < shifted(DEEP)

import numpy as np
import pytest

from histogui.domain.flaw import Flaw
from histogui.examples.crop import resample
from histogui.examples.flaws import flaw_of, survey
from histogui.examples.table import read_table
from histogui.sample import random_smear
from tests.analysis.spoiling import INKS, UNGRADABLE_UM, defocused, inked

MPP = 0.5


@pytest.fixture(scope="module")
def smear():
    """Eight cells of the map across, and four down."""
    return random_smear(352, 176, groups=1, blood=1).draw(0, 0, 704, 352, MPP)


@pytest.mark.parametrize("strength", [1, 0.4])
@pytest.mark.parametrize("mpp", [0.2, 0.5])
def test_blur_is_physical_and_does_not_depend_on_the_stains_strength(smear, mpp, strength):
    pixels = resample((255 - strength * (255 - smear)).astype(np.uint8), MPP / mpp)
    assert not survey(defocused(pixels, 1, mpp), mpp).any()
    assert (survey(defocused(pixels, UNGRADABLE_UM["nucleus"], mpp), mpp) == Flaw.BLURRED).all()


def test_noise_does_not_pass_for_detail_far_out_of_focus(smear):
    assert flaw_of(defocused(smear, 30, MPP), MPP) == Flaw.BLURRED


def test_a_sharp_cell_among_blur_is_kept(smear):
    pixels = defocused(smear, 5, MPP)
    pixels[88:176, 264:352] = smear[88:176, 264:352]
    assert np.argwhere(survey(pixels, MPP) == Flaw.NONE).tolist() == [[1, 3]]


@pytest.mark.parametrize("ink", INKS)
def test_a_stroke_costs_only_the_cells_that_it_touches(smear, ink):
    flaws = survey(inked(smear, ink, 100, 110, MPP), MPP)
    assert (flaws[:, 2:5] == Flaw.PEN).all()
    assert not flaws[:, [0, 1, 6, 7]].any()


def test_the_dark_around_a_round_field_is_opaque_and_not_pen(smear):
    pixels = smear.copy()
    pixels[:, :176] = 4
    assert survey(pixels, MPP)[:, [0, 1, 3]].tolist() == [[Flaw.OPAQUE] * 2 + [Flaw.NONE]] * 4


@pytest.mark.parametrize("shape", [(1, 1), (3, 500), (17, 17), (96, 97)])
@pytest.mark.parametrize("mpp", [0.1, 0.5, 1.4, 30])
def test_glass_of_any_size_has_no_flaw(shape, mpp):
    assert not survey(np.full((*shape, 3), 240, np.uint8), mpp).any()


def test_no_real_giemsa_group_or_thick_blood_is_taken_for_ink(public_data):
    for field in read_table(public_data / "thyroid-fields").items:
        flaws = survey(resample(field.load(), field.mpp / MPP), MPP)
        assert Flaw.PEN not in flaws, field.name

import math

import numpy as np
import pytest
import tifffile
from PIL import Image

from histogui.slides import NotBrightfield, ScaleNeeded, TooCoarse, analysis_scale
from tests.slides.drawn import info_of, picture, write_levels


def scanned(folder, mpp, pixels=None):
    pixels = picture() if pixels is None else pixels
    per_cm = {"resolution": (1e4 / mpp, 1e4 / mpp), "resolutionunit": "centimeter"}
    return info_of(write_levels(folder / "a.tif", pixels, **per_cm))


def test_the_file_gives_the_scale_unless_the_user_does(tmp_path):
    info = scanned(tmp_path, 0.25)
    assert analysis_scale(info, None, 1.2).mpp == pytest.approx(0.25)
    assert analysis_scale(info, 0.5, 1.2).mpp == 0.5


@pytest.mark.parametrize("dpi", [None, 72, 96, 300, 600, 1200])
@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif"])
def test_a_printing_resolution_is_no_scale(tmp_path, name, dpi):
    Image.fromarray(picture()).save(tmp_path / name, **({"dpi": (dpi, dpi)} if dpi else {}))
    info = info_of(tmp_path / name)
    assert info.mpp is None
    with pytest.raises(ScaleNeeded, match="implausible" if dpi else "does not record"):
        analysis_scale(info, None, 1.2)
    assert analysis_scale(info, 0.3, 1.2).origin == "entered by the user"


@pytest.mark.parametrize("answer", [0, -1, 0.001, 400, math.nan, math.inf])
def test_an_implausible_answer_is_asked_again(tmp_path, answer):
    with pytest.raises(ScaleNeeded, match="not a plausible"):
        analysis_scale(scanned(tmp_path, 0.25), answer, 1.2)


def test_an_overview_is_too_coarse(tmp_path):
    with pytest.raises(TooCoarse, match="8 µm/px"):
        analysis_scale(scanned(tmp_path, 8), None, 1.2)


@pytest.mark.parametrize("unit", ["um", "micron", "\\u00B5m"])
def test_imagej_states_its_own_unit(tmp_path, unit):
    options = {"imagej": True, "resolution": (4, 4), "metadata": {"unit": unit}}
    tifffile.imwrite(tmp_path / "a.tif", picture(), **options)
    assert info_of(tmp_path / "a.tif").mpp == 0.25


def test_fluorescence_is_declined_but_a_round_field_and_a_black_picture_are_not(tmp_path):
    rows, columns = np.indices((200, 300))
    field = (np.hypot(rows - 100, columns - 150) < 85)[..., None]
    assert scanned(tmp_path, 0.25, picture() * field).brightfield
    assert scanned(tmp_path, 0.25, picture() * 0).brightfield
    assert not scanned(tmp_path, 0.25, (picture() * field)[..., 0]).brightfield
    with pytest.raises(NotBrightfield):
        analysis_scale(scanned(tmp_path, 0.25, picture() * field * np.uint8([0, 1, 0])), 0.25, 1.2)

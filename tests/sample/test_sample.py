import cv2
import numpy as np
import openslide
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from histogui.domain.errors import Cancelled
from histogui.sample import Cell, Smear, is_sample, random_smear, sample_slide, write_pyramid
from histogui.sample.demo import sample_smear
from histogui.slides import open_slide
from tests.slides.drawn import difference, picture

SMEAR = random_smear(200, 150, groups=1, seed=1)


@pytest.fixture(scope="module")
def drawn():
    return SMEAR.draw(0, 0, 400, 300, mpp=0.5)


def test_the_seed_decides_the_picture(drawn):
    assert np.array_equal(random_smear(200, 150, 1, seed=1).draw(0, 0, 400, 300, 0.5), drawn)
    assert difference(random_smear(200, 150, 1, seed=2).draw(0, 0, 400, 300, 0.5), drawn).mean() > 9


@settings(max_examples=10)
@given(x=st.integers(0, 300), y=st.integers(0, 200))
def test_parts_join_without_seams(drawn, x, y):
    assert difference(SMEAR.draw(x, y, 100, 100, 0.5), drawn[y : y + 100, x : x + 100]).max() <= 4


def test_the_tissue_is_the_same_at_every_scale(drawn):
    halved = cv2.resize(SMEAR.draw(0, 0, 800, 600, 0.25), (400, 300), interpolation=cv2.INTER_AREA)
    assert difference(halved, drawn).mean() < 3


@given(
    diameter_um=st.floats(6, 14),
    elongation=st.floats(1, 2),
    angle=st.floats(0, 6),
    irregularity=st.floats(0, 0.1),
    seed=st.integers(0, 1000),
)
def test_a_planted_nucleus_fills_its_outline(**shape):
    smear = Smear(40, 40, [Cell(18.3, 21.7, cytoplasm=0, **shape)])
    outline = shapely.Polygon(smear.outlines(0.25)[0])
    rows, columns = np.indices((160, 160)) + 0.5
    inside = shapely.contains_xy(outline, columns, rows)
    stained = smear.draw(0, 0, 160, 160, 0.25)[..., 1] < 130
    assert (inside & stained).sum() / (inside | stained).sum() > 0.9
    assert outline.area / 16 == pytest.approx(np.pi * shape["diameter_um"] ** 2 / 4, rel=0.02)


@pytest.mark.parametrize("size", [(1, 1), (300, 200), (4203, 1101)])
def test_openslide_reads_each_level_of_a_pyramid(tmp_path, size):
    pixels = picture(*size)
    write_pyramid(tmp_path / "a.tiff", *size, 0.25, lambda x, y, w, h: pixels[y : y + h, x : x + w])
    with openslide.OpenSlide(tmp_path / "a.tiff") as slide:
        assert float(slide.properties["openslide.mpp-x"]) == pytest.approx(0.25)
        assert max(slide.level_dimensions[-1]) <= 1024
        for level, (width, height) in enumerate(slide.level_dimensions):
            covered = pixels[: height * 4**level, : width * 4**level]
            expected = cv2.resize(covered, (width, height), interpolation=cv2.INTER_AREA)
            stored = np.asarray(slide.read_region((0, 0), level, (width, height)))[..., :3]
            assert difference(stored[:-1, :-1], expected[:-1, :-1]).sum() <= 20 * expected.size


def test_cancelling_leaves_no_half_drawn_sample(home):
    def cancel(progress):
        raise Cancelled

    with pytest.raises(Cancelled):
        sample_slide(cancel)
    assert not [path for path in home.rglob("*") if path.is_file()]


def test_the_sample_is_drawn_once_and_says_that_it_is_synthetic():
    path = sample_slide()
    assert sample_slide(report=pytest.fail) == path
    assert is_sample(path)
    with open_slide(path) as slide:
        assert "synthetic" in slide.info.name.lower()
        assert slide.info.mpp * slide.info.width == pytest.approx(sample_smear().width_um)


def test_the_sample_is_an_adequate_smear_with_every_drawn_feature():
    cells = sample_smear().cells
    centres = shapely.points([(cell.x_um, cell.y_um) for cell in cells])
    groups = shapely.union_all(shapely.buffer(centres, 9)).geoms
    assert sum(shapely.contains(group, centres).sum() >= 10 for group in groups) >= 6
    assert sum(cell.groove for cell in cells) >= 10
    assert sum(cell.inclusion for cell in cells) >= 5

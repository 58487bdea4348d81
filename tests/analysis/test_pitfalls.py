"""What slide readers get wrong without anyone noticing, followed through to the results."""

from dataclasses import fields

import numpy as np
import pytest
import tifffile
from openslide import OpenSlide
from PIL import Image, ImageCms
from scipy import ndimage

from histogui.analysis import loaded
from histogui.analysis.blank import GLANCE_MPP, blank_status
from histogui.catalog.library import find_model
from histogui.cli.slide_jobs import Settings, analyse_slide, export_slide
from histogui.domain.progress import silent
from histogui.domain.region import Region
from histogui.examples.crop import resample
from histogui.examples.table import read_table
from histogui.results.summary import summarise
from histogui.sample import Cell, Smear
from histogui.slides import open_slide
from tests.analysis.slides import AREA_UM, analysed, write_pixels
from tests.analysis.test_tiles import MODEL, ByColour


@pytest.fixture(scope="module")
def three_cells():
    return Smear(64, 64, [Cell(12 + 20 * n, 32, seed=n) for n in range(3)]).draw(
        0, 0, 128, 128, 0.5
    )


@pytest.fixture
def mostly_unscanned(tmp_path, three_cells):
    tiles, path = iter([three_cells, *[None] * 7]), tmp_path / "sparse.svs"
    aperio = {"description": "Aperio Image Library\r\n|MPP = 0.5", "metadata": None}
    tifffile.imwrite(
        path, tiles, shape=(128, 4 * AREA_UM, 3), dtype=np.uint8, tile=(128, 128), **aperio
    )
    return path


def test_what_was_not_scanned_is_glass_and_no_gap(mostly_unscanned):
    summary = summarise(analysed(mostly_unscanned))
    assert (summary.count, summary.not_examined_mm2) == (3, {})
    assert summary.glass_mm2 == pytest.approx(summary.examined_mm2)


def test_what_was_not_scanned_has_the_scanners_background_colour(mostly_unscanned, monkeypatch):
    with OpenSlide(mostly_unscanned) as plain:
        stated = dict(plain.properties) | {"openslide.background-color": "F0E8DC"}
    monkeypatch.setattr(OpenSlide, "properties", stated)
    with open_slide(mostly_unscanned) as slide:
        assert (slide.read(Region(200, 0, 50, 50)) == (0xF0, 0xE8, 0xDC)).all()


def test_a_colour_profile_changes_no_probability(tmp_path, three_cells):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")
    found = []
    for name, profile in (("plain.png", None), ("profiled.png", swapped)):
        Image.fromarray(three_cells).save(tmp_path / name, icc_profile=profile, dpi=(50800, 50800))
        found.append(analysed(tmp_path / name, "thyroid"))
    assert found[0].path != found[1].path
    assert found[0].probabilities.shape == (3, 9)
    assert np.array_equal(found[0].probabilities, found[1].probabilities)


def test_the_command_line_says_that_one_plane_was_examined(tmp_path, three_cells):
    path, stack = tmp_path / "z.ome.tif", np.stack([three_cells] * 3)
    tifffile.imwrite(path, stack, tile=(64, 64), metadata={"axes": "ZYXS"})
    unset = dict.fromkeys(field.name for field in fields(Settings))
    given = {"model": find_model("nuclei"), "out": tmp_path, "mpp": 0.5, "stain": ""}
    settings = Settings(**unset | given)
    told = export_slide(analyse_slide(path, settings, [], silent), settings, silent)
    assert "3 nucleated cells" in told
    assert "One of 3 focal planes" in told


@pytest.mark.parametrize(
    ("colour", "gaps"), [((243, 243, 243), []), ((0, 0, 0), ["opaque"]), ((25, 45, 150), ["pen"])]
)
def test_no_tile_is_classified_on_glass_black_or_ink(tmp_path, monkeypatch, colour, gaps):
    monkeypatch.setattr(loaded, "classifier", lambda model, device: ByColour())
    pixels = np.full((224, 672, 3), 243, np.uint8)
    pixels[:, :224] = colour
    summary = summarise(analysed(write_pixels(tmp_path / "empty.tif", pixels, 1.4), MODEL))
    assert (summary.count, list(summary.not_examined_mm2)) == (0, gaps)


def test_no_real_nucleus_is_skipped_as_glass_even_alone(public_data):
    """Each is cut out and laid on the field's own glass, which is as sparse as a smear gets."""
    skipped = []
    for field in read_table(public_data / "thyroid-fields").items[::5]:
        pixels, numbers = field.load(), field.load_instances()
        glass = np.percentile(pixels[::8, ::8], 95, axis=(0, 1)).astype(np.uint8)
        for number, box in enumerate(ndimage.find_objects(numbers), start=1):
            if box:
                alone = np.full((160, 160, 3), glass)
                inside = numbers[box] == number
                alone[tuple(np.argwhere(inside).T.clip(0, 159))] = pixels[box][inside]
                skipped.append(blank_status(resample(alone, field.mpp / GLANCE_MPP)) is not None)
    assert len(skipped) > 500
    assert np.mean(skipped) < 0.01

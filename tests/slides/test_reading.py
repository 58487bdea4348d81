from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tifffile
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image, ImageCms

from histogui.domain.region import Region
from histogui.slides import UnreadableArea, open_slide
from histogui.slides.pyramid import DAMAGE_COLOUR, Level, best_level
from tests.slides.drawn import difference, picture, write_levels

PIXELS = picture()


@pytest.fixture(scope="module", params=["svs", "tiled", "strips", "png"])
def slide(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("Lâm sàng 病理") / f"tiêu bản.{request.param}"
    if request.param in ("svs", "tiled"):
        write_levels(path, PIXELS)
    elif request.param == "strips":
        tifffile.imwrite(path, PIXELS, rowsperstrip=7)
    else:
        Image.fromarray(PIXELS).save(path)
    with open_slide(path) as slide:
        yield slide


def shares(start, step, count, size):
    """How much of each output pixel each input pixel covers."""
    edges = start + step * np.arange(count + 1)[:, None]
    return np.diff(np.clip(edges - np.arange(size), 0, 1), axis=0) / step


def centre_of_ink(pixels):
    ink = 255.0 - pixels[..., 1]
    rows, columns = np.indices(ink.shape) + 0.5
    return np.array([(ink * columns).sum(), (ink * rows).sum()]) / ink.sum()


def blob(width, height, x, y, sigma):
    across = np.exp(-0.5 * ((np.arange(width) + 0.5 - x) / sigma) ** 2)
    down = np.exp(-0.5 * ((np.arange(height) + 0.5 - y) / sigma) ** 2)
    return np.dstack([(255.5 - 250 * np.outer(down, across)).astype(np.uint8)] * 3)


@given(x=st.integers(-80, 350), y=st.integers(-80, 250), side=st.integers(1, 150))
def test_whole_pixels_come_back_unchanged_with_glass_around(slide, x, y, side):
    padded = np.pad(PIXELS, ((300, 300), (300, 300), (0, 0)), constant_values=255)
    expected = padded[y + 300 : y + 300 + side, x + 300 : x + 300 + side]
    assert np.array_equal(slide.read(Region(x, y, side, side)), expected)


@given(x=st.floats(0, 100), y=st.floats(0, 50), side=st.floats(1, 130), step=st.floats(1, 9))
def test_reducing_averages_areas(slide, x, y, side, step):
    count = max(1, round(side / step))
    rows, columns = shares(y, step, count, 200), shares(x, step, count, 300)
    expected = np.einsum("iy,yxc,jx->ijc", rows, PIXELS, columns, optimize=True)
    assert difference(slide.read(Region(x, y, side, side), step), expected).max() < 4


@pytest.fixture(scope="module", params=["flat.tiff", "pyramid.tiff", "pyramid.svs"])
def dotted(request, tmp_path_factory):
    """Long, with sizes that no level divides, and a dot in the far corner."""
    path = tmp_path_factory.mktemp("dotted") / request.param
    write_levels(
        path, blob(4111, 527, 3950.3, 380.6, sigma=25), (1,) if "flat" in path.name else (1, 4, 16)
    )
    with open_slide(path) as slide:
        yield slide


@given(x=st.floats(3700, 3800), y=st.floats(150, 230), step=st.floats(0.5, 20))
@example(x=3700, y=150, step=16.28)
def test_a_dot_in_the_far_corner_is_where_it_was_drawn(dotted, x, y, step):
    seen = centre_of_ink(dotted.read(Region(x, y, 420, 420), step))
    assert seen == pytest.approx(((3950.3 - x) / step, (380.6 - y) / step), abs=0.25)


def test_a_level_within_one_percent_is_used():
    levels = [Level(None, downsample, downsample, None) for downsample in (1, 16.01, 64.08)]
    chosen = [best_level(levels, wanted).downsample_x for wanted in (0.5, 16, 63, 64, 500)]
    assert chosen == [1, 16.01, 16.01, 64.08, 64.08]


def test_pixels_that_are_not_square_are_made_square(tmp_path):
    squeezed = blob(200, 200, 100, 100, sigma=12)[::2]
    tifffile.imwrite(
        tmp_path / "a.tif", squeezed, resolution=(4e4, 2e4), resolutionunit="centimeter"
    )
    with open_slide(tmp_path / "a.tif") as slide:
        dot = slide.read_at(Region(0, 0, 200, 100), 0.5, slide.info.scale)[..., 0] < 128
    assert dot.shape == (100, 100)
    assert dot.any(axis=0).sum() == pytest.approx(dot.any(axis=1).sum(), abs=1)


def test_a_caller_may_write_on_what_it_read(slide):
    slide.read(Region(0, 0, 50, 50))[:] = 0
    assert np.array_equal(slide.read(Region(0, 0, 50, 50)), PIXELS[:50, :50])


@pytest.mark.parametrize("compression", ["jpeg", "zlib"])
@pytest.mark.parametrize("name", ["plain.tiff", "plain.ome.tiff"])
def test_a_bad_tile_costs_that_area_alone_in_every_thread(tmp_path, name, compression):
    path, pixels = tmp_path / name, picture(1024, 1024)
    tifffile.imwrite(path, pixels, tile=(256, 256), compression=compression)
    with tifffile.TiffFile(path) as tiff:
        start, length = tiff.pages[0].dataoffsets[5], tiff.pages[0].databytecounts[5]
    with path.open("r+b") as file:
        file.seek(start + length // 2)
        file.write(bytes(length - length // 2))

    def readable(index):
        y, x = (256 * place for place in divmod(index % 16, 4))
        try:
            tile = slide.read(Region(x, y, 256, 256))
        except UnreadableArea:
            return False
        return difference(tile, pixels[y : y + 256, x : x + 256]).mean() < 4 or None

    with open_slide(path) as slide, ThreadPoolExecutor(4) as threads:
        assert list(threads.map(readable, range(64))) == [i % 16 != 5 for i in range(64)]
        grey = (slide.thumbnail(256) == DAMAGE_COLOUR).all(axis=2)
    assert grey[64:128, 64:128].all()
    assert grey.mean() == pytest.approx(1 / 16, abs=0.001)


@pytest.mark.parametrize("name", ["a.png", "a.tiff", "a.ome.tiff"])
def test_the_colour_profile_is_for_display_only(tmp_path, name):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")
    if name == "a.png":
        Image.fromarray(PIXELS).save(tmp_path / name, icc_profile=swapped)
    else:
        tifffile.imwrite(tmp_path / name, PIXELS, tile=(64, 64), iccprofile=swapped)
    with open_slide(tmp_path / name) as slide:
        whole = slide.info.bounds
        assert slide.info.has_colour_profile
        assert difference(slide.view(whole, 1), PIXELS[..., ::-1]).max() <= 1
        assert np.array_equal(slide.view(whole, 1, colour_managed=False), PIXELS)
        assert np.array_equal(slide.read(whole), PIXELS)

import subprocess
import sys

import numpy as np
import pytest
import tifffile
from PIL import ExifTags, Image

from histogui.domain.region import Region
from histogui.slides import open_slide
from tests.slides.drawn import difference, info_of, picture, read_whole, write_levels

RGB = picture()
GREY = RGB[..., 0]
GREY_RGB = np.dstack([GREY] * 3)
PLANAR = RGB.transpose(2, 0, 1)
PALETTE = np.random.default_rng(0).integers(0, 256, (3, 256), np.uint16)
ALPHA = np.where(np.arange(300) < 100, 0, np.full((200, 1), 255)).astype(np.uint8)
RGBA = np.dstack([RGB * (ALPHA[..., None] > 0), ALPHA])
ON_GLASS = np.where(ALPHA[..., None], RGB, 255)

TIFFS = {
    "16-bit": (RGB.astype(np.uint16) * 257, {"tile": (64, 64)}, RGB),
    "12 bits in 16": (RGB.astype(np.uint16) * 16, {}, RGB),
    "big-endian": (RGB.astype(np.uint16) * 257, {"byteorder": ">"}, RGB),
    "float": (RGB.astype(np.float32) / 255, {"photometric": "rgb"}, RGB),
    "grey": (GREY, {"tile": (64, 64)}, GREY_RGB),
    "inverted grey": (255 - GREY, {"photometric": "miniswhite"}, GREY_RGB),
    "palette": (GREY, {"colormap": PALETTE * 257}, PALETTE.T[GREY]),
    "planar": (PLANAR, {"photometric": "rgb", "planarconfig": "separate", "tile": (64, 64)}, RGB),
    "channels": (
        PLANAR,
        {"photometric": "minisblack", "ome": True, "metadata": {"axes": "CYX"}},
        RGB,
    ),
    "alpha": (RGBA, {"tile": (64, 64)}, ON_GLASS),
    "CMYK": (np.dstack([255 - RGB, 0 * GREY]), {"photometric": "separated"}, RGB),
    "LZW": (RGB, {"compression": "lzw", "predictor": True, "rowsperstrip": 16}, RGB),
    "JPEG 2000": (RGB, {"compression": "jpeg2000", "tile": (128, 128)}, RGB),
}

LEICA = """<?xml version="1.0"?><scn xmlns="http://www.leica-microsystems.com/scn/2010/10/01">
<collection sizeX="500000" sizeY="400000">{}{}</collection></scn>"""
LEICA_IMAGE = """<image><creationDate>2020-01-01T00:00:00Z</creationDate>
<device model="Leica SCN400" version="1"/><pixels sizeX="300" sizeY="200">
<dimension sizeX="300" sizeY="200" r="0" ifd="{}"/></pixels>
<view sizeX="{}" sizeY="{}" offsetX="{}" offsetY="{}"/><scanSettings>
<objectiveSettings><objective>20</objective></objectiveSettings>
<illuminationSettings><numericalAperture>0.4</numericalAperture>
<illuminationSource>brightfield</illuminationSource></illuminationSettings></scanSettings></image>"""


@pytest.mark.parametrize("kind", TIFFS)
def test_tiffs_of_every_kind_give_the_same_rgb(tmp_path, kind):
    stored, options, expected = TIFFS[kind]
    tifffile.imwrite(tmp_path / "a.tif", stored, **options)
    assert difference(read_whole(tmp_path / "a.tif"), expected).max() <= 1
    assert info_of(tmp_path / "a.tif").brightfield


@pytest.mark.parametrize(
    ("image", "expected"),
    [
        (Image.fromarray(GREY), GREY_RGB),
        (Image.fromarray(GREY.astype(np.uint16) * 257), GREY_RGB),
        (Image.fromarray(GREY).convert("P"), GREY_RGB),
        (Image.fromarray(RGBA), ON_GLASS),
    ],
    ids=["grey", "16-bit", "palette", "alpha"],
)
def test_photographs_of_every_kind_give_the_same_rgb(tmp_path, image, expected):
    image.save(tmp_path / "a.png")
    assert np.array_equal(read_whole(tmp_path / "a.png"), expected)


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".bmp", ".webp", ".jp2"])
def test_a_photograph_is_known_by_its_content(tmp_path, suffix):
    Image.fromarray(RGB).save(tmp_path / f"a{suffix}", quality=95)
    misnamed = (tmp_path / f"a{suffix}").rename(tmp_path / "a.tif")
    assert difference(read_whole(misnamed), RGB).mean() < 3


def test_a_photograph_is_turned_as_the_camera_says(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(RGB).save(tmp_path / "a.jpg", exif=exif, quality=95)
    assert difference(read_whole(tmp_path / "a.jpg"), np.rot90(RGB, -1)).mean() < 3


@pytest.mark.parametrize("ome", [False, True])
def test_tiles_that_were_not_scanned_are_glass(tmp_path, ome):
    tiles = iter([RGB[:64, :64], None])
    tifffile.imwrite(
        tmp_path / "a.tif", tiles, shape=(64, 128, 3), dtype=np.uint8, tile=(64, 64), ome=ome
    )
    pixels = read_whole(tmp_path / "a.tif")
    assert np.array_equal(pixels[:, :64], RGB[:64, :64])
    assert (pixels[:, 64:] == 255).all()


def test_coordinates_are_of_the_uncropped_slide(tmp_path):
    macro = LEICA_IMAGE.format(0, 500_000, 400_000, 0, 0)
    scan = LEICA_IMAGE.format(1, 150_000, 100_000, 200_000, 50_000)
    with tifffile.TiffWriter(tmp_path / "a.scn") as tiff:
        tiff.write(0 * RGB, tile=(64, 64), description=LEICA.format(macro, scan), metadata=None)
        tiff.write(RGB, tile=(64, 64), metadata=None)
    with open_slide(tmp_path / "a.scn") as slide:
        assert (slide.info.width, slide.info.height) == (1000, 800)
        assert slide.info.bounds == Region(400, 100, 300, 200)
        assert np.array_equal(slide.thumbnail(), RGB)
        assert (slide.read(Region(0, 0, 400, 800)) == 255).all()


def test_a_z_stack_shows_its_middle_plane_and_says_so(tmp_path):
    stack = np.stack([picture(seed=seed) for seed in range(5)])
    tifffile.imwrite(tmp_path / "a.ome.tif", stack, tile=(64, 64), metadata={"axes": "ZYXS"})
    assert np.array_equal(read_whole(tmp_path / "a.ome.tif"), stack[2])
    assert "One of 5 focal planes" in info_of(tmp_path / "a.ome.tif").planes_note
    assert info_of(write_levels(tmp_path / "b.tif", RGB, (1, 2))).planes_note is None


def test_an_ome_pyramid_is_used_and_its_label_is_not(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.ome.tif") as tiff:
        tiff.write(picture(400, 400), metadata={"Name": "label image"})
        size = {"PhysicalSizeX": 250, "PhysicalSizeXUnit": "nm", "PhysicalSizeY": 0.25}
        tiff.write(RGB, tile=(64, 64), subifds=1, metadata=size)
        tiff.write(RGB[::2, ::2], tile=(64, 64), subfiletype=1)
    with open_slide(tmp_path / "a.ome.tif") as slide:
        assert (slide.info.downsamples, slide.info.mpp) == ((1, 2), 0.25)
        assert np.array_equal(slide.read(slide.info.bounds, 2), RGB[::2, ::2])


def test_a_photograph_loads_no_slide_library(tmp_path):
    Image.fromarray(RGB).save(tmp_path / "a.png")
    script = (
        "import sys; from histogui.slides import open_slide; open_slide(sys.argv[1]);"
        "print({'openslide', 'tifffile', 'pydicom', 'wsidicom'} & set(sys.modules))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.png"], text=True)
    assert loaded.strip() == "set()"

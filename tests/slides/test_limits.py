"""Small files that would take endless time or memory, and a file that goes away."""

import struct
import sys
import zlib

import imagecodecs
import numpy as np
import pytest
import tifffile

from histogui.domain.region import Region
from histogui.slides import UnreadableArea, open_slide, tiff_limits
from histogui.slides.errors import SlideVanished
from tests.slides.drawn import picture, write_levels
from tests.slides.test_opening import refusal


@pytest.mark.parametrize("bigtiff", [False, True])
@pytest.mark.parametrize("order", "<>")
def test_pages_in_a_loop_or_past_the_limit_are_refused(tmp_path, monkeypatch, bigtiff, order):
    path = tmp_path / "a.tif"
    tifffile.imwrite(path, np.stack([picture(16, 16)] * 3), bigtiff=bigtiff, byteorder=order)
    open_slide(path).close()
    with tifffile.TiffFile(path) as tiff, path.open("r+b") as file:
        file.seek(tiff.pages.next_page_offset)
        file.write(struct.pack(tiff.tiff.offsetformat, tiff.pages[1].offset))
    assert "damaged" in refusal(path)
    monkeypatch.setattr(tiff_limits, "MAX_PAGES", 2)
    assert "over 2 pages" in refusal(path)


@pytest.mark.parametrize(
    ("levels", "cause"),
    [
        ([(16, 1_200_000)], "1,000,000 pixels"),
        ([(65536, 65536), (512, 512)], "no smaller one near it"),
    ],
)
def test_levels_that_could_never_be_shown_are_refused(tmp_path, levels, cause):
    with tifffile.TiffWriter(tmp_path / "a.svs") as tiff:
        for shape in levels:
            count = int(np.prod(np.ceil(np.divide(shape, 4096))))
            tiff.write(
                iter([zlib.compress(b"")] * count), shape=(*shape, 3), dtype=np.uint8,
                tile=(4096, 4096), compression="zlib", description="Aperio", metadata=None,
            )  # fmt: skip
    assert cause in refusal(tmp_path / "a.svs")


def test_a_tile_that_is_a_bomb_is_only_unreadable(tmp_path):
    sound = imagecodecs.jpeg_encode(picture(64, 64))
    bomb = sound.replace(b"\x08\x00\x40\x00\x40", b"\x08\xff\x00\xff\x00")  # 65,280 px a side
    options = {"dtype": np.uint8, "tile": (64, 64), "compression": "jpeg", "ome": True}
    tiles = iter([bomb, *[sound] * 7])
    tifffile.imwrite(tmp_path / "a.tif", tiles, shape=(64, 512, 3), **options)
    with open_slide(tmp_path / "a.tif") as slide:
        assert slide.read(Region(400, 0, 64, 64)).std() > 10
        with pytest.raises(UnreadableArea):
            slide.read(Region(0, 0, 64, 64))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("<OME", '<!DOCTYPE OME [<!ENTITY a "b">]><OME', "damaged"),
        ('SizeZ="1"', 'SizeZ="2000000000"', "20,000 pages"),
        ('SizeY="200"', 'SizeY="2000000000"', "20,000 pages"),
        ("<TiffData", '<UUID FileName="/elsewhere/b.tif">b</UUID><TiffData', "another place"),
        ('PlaneCount="1"', 'PlaneCount="2000000000"', "20,000 pages"),
    ],
)
def test_ome_metadata_is_held_to_the_limits(tmp_path, old, new, cause):
    tifffile.imwrite(path := tmp_path / "a.ome.tif", picture(), metadata={"PhysicalSizeX": 0.5})
    xml = tifffile.tiffcomment(path).replace(old, new, 1)
    tifffile.tiffcomment(path, xml.encode())
    assert cause in refusal(path)


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be deleted there")
@pytest.mark.parametrize("name", ["a.svs", "a.tif"])
def test_a_slide_that_vanishes_says_so_and_is_not_grey(tmp_path, name):
    path = write_levels(tmp_path / name, picture(1000, 1000), (1, 4))
    with open_slide(path) as slide:
        path.write_bytes(b"")  # as on a share that has gone, reading fails
        path.unlink()
        for read in slide.read, slide.view:
            with pytest.raises(SlideVanished, match="reconnect"):
                read(Region(0, 0, 1000, 1000), 1)

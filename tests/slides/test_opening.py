import pickle
import struct
import zlib

import numpy as np
import pytest
import tifffile
from PIL import Image

from histogui.slides import UnreadableSlide, find_slides, fingerprint, open_slide
from tests.slides.drawn import info_of, picture, write_levels


def refusal(path):
    with pytest.raises(UnreadableSlide) as raised:
        open_slide(path)
    assert path.name in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize("suffix", [".svs", ".png", ".dcm"])
def test_each_cause_has_its_own_sentence(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    assert "does not exist" in refusal(path)
    path.touch()
    assert "is empty" in refusal(path)
    path.write_text("BMI,age\n" * 50, encoding="utf-8")
    assert "not an image" in refusal(path)


def test_a_folder_without_slides_says_so(tmp_path):
    assert "holds no slide" in refusal(tmp_path)
    write_levels(tmp_path / "a.svs", picture())
    assert "folder of slides" in refusal(tmp_path)


@pytest.mark.parametrize("kept", [0.001, 0.1, 0.5, 0.8, 0.99])
@pytest.mark.parametrize("name", ["a.tiff", "a.ome.tiff", "a.png", "a.jpg"])
def test_a_file_that_was_cut_short_is_refused_quietly(tmp_path, capfd, name, kept):
    path, pixels = tmp_path / name, picture(600, 400)
    if name == "a.tiff":
        write_levels(path, pixels, (1, 2, 4))
    elif name == "a.ome.tiff":
        tifffile.imwrite(path, pixels)
    else:
        Image.fromarray(pixels).save(path)
    data = path.read_bytes()
    path.write_bytes(data[: round(len(data) * kept)])
    assert "cut short" in refusal(path)
    assert capfd.readouterr().err == ""


def test_an_mrxs_without_its_folder_is_not_shown_as_a_photograph(tmp_path):
    Image.fromarray(picture()).save(tmp_path / "case 1.mrxs", "JPEG")
    assert "without its data folder" in refusal(tmp_path / "case 1.mrxs")
    (tmp_path / "case 1").mkdir()
    (tmp_path / "case 1" / "Slidedat.ini").touch()
    assert "damaged" in refusal(tmp_path / "case 1.mrxs")


@pytest.mark.parametrize("side", [11_000, 60_000])
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_a_png_bomb_is_refused_by_its_header(tmp_path, side):
    Image.new("RGB", (1, 1)).save(tmp_path / "a.png")
    data = (tmp_path / "a.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    checked = header + struct.pack(">I", zlib.crc32(header))
    (tmp_path / "a.png").write_bytes(data[:12] + checked + data[33:])
    assert "more than 120 megapixels" in refusal(tmp_path / "a.png")


@pytest.mark.parametrize(("tile", "limit"), [(8192, "2,500"), (16384, "120")])
def test_a_tiff_bomb_is_refused_by_its_header(tmp_path, tile, limit):
    tiles = (zlib.compress(b"") for _ in range(64))
    options = {"dtype": np.uint8, "tile": (tile, tile), "compression": "zlib"}
    tifffile.imwrite(tmp_path / "a.tif", tiles, shape=(8 * tile, 8 * tile, 3), **options)
    assert f"more than {limit} megapixels" in refusal(tmp_path / "a.tif")


def test_colours_that_would_be_shown_wrongly_are_refused(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", picture(), photometric="cielab")
    assert "colour model" in refusal(tmp_path / "a.tif")


@pytest.mark.parametrize("read_whole_bytes", [0, 2**26])
def test_the_fingerprint_follows_the_content(tmp_path, monkeypatch, read_whole_bytes):
    monkeypatch.setattr(fingerprint, "_READ_WHOLE_BYTES", read_whole_bytes)
    first, second = (
        write_levels(tmp_path / f"{seed}.tif", picture(900, 900, seed), compression=None)
        for seed in (1, 2)
    )
    before = info_of(first)
    assert pickle.loads(pickle.dumps(before)) == before
    assert info_of(first.rename(tmp_path / "moved.tif")).fingerprint == before.fingerprint
    assert info_of(second).fingerprint != before.fingerprint


def test_folders_are_walked_for_slides(tmp_path):
    slides = ["a.SVS", "b.mrxs", "v.vms", "sub/c.png"]
    for name in [*slides, "notes.txt", "._a.SVS", "b/Slidedat.ini", "b/preview.jpg", "v_map.jpg"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = find_slides([tmp_path, tmp_path / "a.SVS", tmp_path / "gone.svs"])
    assert found == [tmp_path / name for name in [*slides, "gone.svs"]]

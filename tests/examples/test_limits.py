"""Tables and pictures that are refused for their size or their tricks."""

import io
import zipfile

import numpy as np
import pytest
from openpyxl import Workbook
from PIL import Image

from histogui.domain.errors import HistoGUIError
from histogui.examples import sheet
from histogui.examples.images import read_instances, read_picture
from histogui.examples.sheet import read_sheet
from histogui.examples.table import read_table
from tests.examples.tables import save, write_table
from tests.intake.test_archive import zipped

SHEET = "xl/worksheets/sheet1.xml"


def workbook(path, change):
    """Two rows, whose worksheet's XML goes through `change`."""
    book, saved = Workbook(), io.BytesIO()
    book.active.append(["image", "label"])
    book.active.append(["a.png", "HP"])
    book.save(saved)
    with zipfile.ZipFile(saved) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return zipped(path, members | {SHEET: change(members[SHEET])})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml, "XML entities"),
        (lambda xml: xml + b" " * 17 * 2**20, "200 times"),
        (lambda xml: xml.replace(b'<row r="2"', b'<row r="2000000000"'), "1,000 rows"),
    ],
)
def test_a_workbook_is_held_to_the_limits(tmp_path, monkeypatch, change, cause):
    monkeypatch.setattr(sheet, "MAX_ROWS", 1000)
    with pytest.raises(HistoGUIError, match=cause):
        read_sheet(workbook(tmp_path / "a.xlsx", change), ["image"])


@pytest.mark.parametrize("claimed", [b"A1:A1", b"A1:XFD1048576"])
def test_the_extent_that_a_worksheet_claims_does_not_count(tmp_path, claimed):
    path = workbook(tmp_path / "a.xlsx", lambda xml: xml.replace(b"A1:B2", claimed))
    assert [row.cells for row in read_sheet(path, ["image"]).rows] == [
        {"image": "a.png", "label": "HP"}
    ]


@pytest.mark.parametrize("body", ["\na" * 2_000_001, ",a" * 16_384], ids=["rows", "columns"])
def test_a_csv_file_is_held_to_the_limits(tmp_path, body):
    (tmp_path / "a.csv").write_text(f"image{body}")
    with pytest.raises(HistoGUIError, match="2,000,000 rows, 16,384 columns"):
        read_sheet(tmp_path / "a.csv", ["image"])


def test_a_large_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(sheet.MAX_BYTES + 1)
    with pytest.raises(HistoGUIError, match="256 MB"):
        read_sheet(tmp_path / "a.csv", ["image"])


def test_accents_that_are_stored_apart_give_the_same_labels_and_readers(tmp_path):
    image = save(tmp_path, "a.png", np.zeros((8, 8, 3), np.uint8))
    write_table(tmp_path, [{"image": image, "reader": "Reader E\u0301", "le\u0301sion": 1}])
    examples = read_table(tmp_path)
    assert (examples.task.keys, examples.items[0].readings[0].reader) == (("lésion",), "Reader É")


def test_a_column_of_ids_does_not_become_a_task(tmp_path):
    image = save(tmp_path, "a.png", np.zeros((8, 8, 3), np.uint8))
    write_table(tmp_path, [{"image": image, "label": f"id {n // 2}"} for n in range(2002)])
    with pytest.raises(HistoGUIError, match="over 1,000"):
        read_table(tmp_path)


@pytest.mark.parametrize(
    ("members", "cause"),
    [({"../annotations.csv": ""}, "outside itself"), ({"images.zip": bytes(2**25)}, "200 times")],
    ids=["path", "bomb"],
)
def test_so_is_a_download_of_mhist_and_the_archive_in_it(tmp_path, members, cause):
    inner = zipped(tmp_path / "inner.zip", members)
    outer = zipped(tmp_path / "outer.zip", {"images.zip": inner.read_bytes()})
    for path in inner, outer:
        with pytest.raises(HistoGUIError, match=cause):
            read_table(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"P5 11000 11000 255 ", "120 megapixels"),
        (b"P5 60000 60000 255 ", "120 megapixels"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "cannot be read as a picture"),
    ],
)
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_a_picture_is_refused_by_its_header(tmp_path, content, cause):
    (tmp_path / "a.png").write_bytes(content)
    with pytest.raises(HistoGUIError, match=cause):
        read_picture(tmp_path / "a.png")


def test_a_mask_cannot_claim_billions_of_nuclei(tmp_path):
    Image.fromarray(np.full((8, 8), 2**31 - 1, np.int32)).save(tmp_path / "a.tif")
    with pytest.raises(HistoGUIError, match="1,000,000"):
        read_instances(tmp_path / "a.tif", tmp_path / "a.tif")

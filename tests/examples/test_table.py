import shutil

import numpy as np
import pytest
from openpyxl import Workbook

from histogui.domain.errors import HistoGUIError
from histogui.domain.task import SERRATED, THYROID
from histogui.examples.example import count_votes
from histogui.examples.table import read_table
from tests.examples.tables import mhist_download, nucleus_table, save, tile_table

CLEAN = "image,group,mpp,round,dark\nimages/é.png,A,0.25,1,0\nimages/b.png,B,0.25,0,\n"


@pytest.fixture
def folder(tmp_path):
    for name in ("é.png", "b.png"):
        save(tmp_path, name, np.zeros((8, 8, 3), np.uint8))
    return tmp_path


def read(folder, text, encoding="utf-8"):
    (folder / "labels.csv").write_bytes(text.encode(encoding))
    examples = read_table(folder)
    votes = count_votes(examples.items, examples.task, examples.task.keys)
    described = [(e.name, e.group, e.mpp, e.load().shape) for e in examples.items]
    return [key.lower() for key in examples.task.keys], described, np.array(votes).tolist()


def test_an_empty_cell_is_unanswered(folder):
    keys, _, (present, answered) = read(folder, CLEAN)
    assert (keys, present, answered) == (["round", "dark"], [[1, 0], [0, 0]], [[1, 1], [1, 0]])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace(",", ";").replace("0.25", "0,25"), "cp1252"),
        (CLEAN.replace(",", "\t").replace("\n", "\r\n"), "utf-16"),
        (CLEAN.replace("/", "\\"), "utf-8-sig"),
        ("Our labels, March\n\n" + CLEAN.replace("\n", "\n,,,,\n\n"), "utf-8"),
        (CLEAN.replace("image,group,mpp,round", " Image , GROUP,MPP,Round"), "utf-8"),
        (CLEAN.replace(",1,0", ",Yes,no").replace(",0,\n", ",FALSE,N/A\n"), "utf-8"),
        (CLEAN.replace("dark", "dark,notes").replace(",1,0", ',1,0,"odd, this"'), "utf-8"),
    ],
)
def test_a_table_as_labs_save_it_reads_as_the_clean_one(folder, text, encoding):
    assert read(folder, text, encoding) == read(folder, CLEAN)


def test_a_workbook_reads_as_the_clean_table(folder):
    book = Workbook()
    for row in (["Title"], CLEAN.split()[0].split(","), ["images/é.png", "A", 0.25, True, 0]):
        book.active.append(row)
    book.save(folder / "labels.xlsx")
    (example,) = read_table(folder).items
    assert (example.mpp, example.readings[0].answers) == (0.25, {"round": True, "dark": False})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("b.png", "c.png"), "row 3: the image images/c.png is missing"),
        (CLEAN + "images/b.png,B,0.25,maybe,1\n", "row 4: round is maybe"),
        (CLEAN + "images/b.png,B,0.25,1,1\n", "row 4: images/b.png is labelled twice"),
        (CLEAN + "images/b.png,C,0.25,0,\n", "row 4: its group differs"),
        (CLEAN.replace(",B,", ",,"), "row 3: its group is empty"),
        ("image,label\n" + "a,plain\nb,striped\n" * 6 + "c,plian\n", "row 14: no other row has"),
        (CLEAN.replace("0.25", "352.8"), "row 2: mpp is 352.8"),
        (CLEAN.replace("0.25", "0,25"), "row 2: it has more cells"),
        (CLEAN.replace("image,", "file,"), "no column called image"),
        ("image,label\n", "no rows"),
        ("", "no column called image"),
    ],
)
def test_a_fault_is_named_with_its_row(folder, text, message):
    with pytest.raises(HistoGUIError, match=message):
        read(folder, text)


def test_an_unknown_class_is_named_with_its_row(folder):
    (folder / "labels.csv").write_text("image,label\nimages/b.png,TA\n")
    with pytest.raises(HistoGUIError, match="row 2: the label TA is unknown"):
        read_table(folder, SERRATED)


def test_the_columns_define_the_task(tmp_path):
    assert read_table(nucleus_table(tmp_path / "a", items=6)).task == THYROID
    own = read_table(tile_table(tmp_path / "stripes", items=18, readers=3))
    assert (own.task.name, own.task.keys, own.task.size_px) == ("stripes", ("plain", "striped"), 32)
    assert [len(example.readings) for example in own.items] == [3] * 18


@pytest.mark.parametrize("packing", ["folder", "images.zip", "one archive"])
def test_an_mhist_download_gives_votes_and_its_partition(tmp_path, packing):
    path = mhist_download(tmp_path / "mhist", items=8)
    if packing != "folder":
        shutil.make_archive(path / "images", "zip", path, "images")
        shutil.rmtree(path / "images")
    if packing == "one archive":
        path = tmp_path / shutil.make_archive(tmp_path / "download", "zip", tmp_path, "mhist")
    examples = read_table(path)
    assert count_votes(examples.items, SERRATED, ["SSA"])[0].ravel().tolist() == list(range(8))
    assert [example.split for example in examples.items] == ["train"] * 4 + ["test"] * 4
    assert examples.items[7].load().shape == (224, 224, 3)

"""The report as a file: its text, its fonts, its labels, and what happens when it fails."""

import errno
import unicodedata
from pathlib import Path

import numpy as np
import pydicom
import pytest
import tifffile
from pypdf import PdfReader

from histogui.domain.errors import Cancelled, HistoGUIError
from histogui.project import cases
from histogui.project.conclusions import conclude
from histogui.slides import find_slides, open_slide
from histogui.slides.labels import label_images
from tests.report.reading import add_case, pictures_in, text_of

GREEN = (0, 200, 0)


def labelled_slide(path):
    """Its label is larger than the scan, and all green."""
    with tifffile.TiffWriter(path, ome=True) as tiff:
        tiff.write(np.full((300, 300, 3), GREEN, np.uint8), metadata={"Name": "label"})
        tiff.write(np.full((200, 200, 3), 230, np.uint8), metadata={"Name": "scan"})
    return path


def is_green(picture):
    return np.abs(np.mean(picture, axis=(0, 1)) - GREEN).max() < 10


def test_names_in_vietnamese_and_chinese_print_in_embedded_fonts(project, written, out):
    name = "Trần Thị Hường 陳美玲 张伟"
    project.read_as(unicodedata.normalize("NFD", "Đỗ Quỳnh"))
    conclude(project, cases.add_case(project, name), "", "可疑乳头状癌，≥ 2 µm。" * 40)  # noqa: RUF001
    text = written(name).replace(" ", "")
    assert name.replace(" ", "") in text
    assert "ĐỗQuỳnh" in text
    assert text.count("可疑乳头状癌") == 40
    assert "U+" not in text
    for font in PdfReader(out).pages[0]["/Resources"]["/Font"].values():
        assert "/FontFile2" in font.get_object()["/FontDescriptor"]


def test_a_character_with_no_glyph_is_neither_dropped_nor_a_box(project, written):
    cases.add_case(project, "A𠮷Bسع")
    text = written("A𠮷Bسع")
    assert "A[U+20BB7]B[U+0633][U+0639]" in text
    assert "printed as their Unicode numbers" in text


def test_users_text_stays_text(project, written, out):
    marked = '<b>x</b> &amp; <a href="file.txt">y</a> <img src="none.png"/> (\\'
    project.read_as(marked)
    conclude(project, cases.add_case(project, marked, stain=marked), "", marked)
    assert written(marked).count(marked) == 4
    assert "/Annots" not in PdfReader(out).pages[0]


def test_very_long_texts_run_on_over_the_pages(project, written, out):
    project.read_as("R" * 3000)
    conclude(project, cases.add_case(project, "名" * 2000), "", "line\n" * 999 + "end")
    text = written("名" * 2000)
    assert (text.count("line"), text.count("end ")) == (999, 1)
    pages = len(PdfReader(out).pages)
    assert f"Page {pages} of {pages}" in text


def test_the_label_is_in_the_report_only_if_asked_for(project, written, out, tmp_path):
    add_case(project, labelled_slide(tmp_path / "slide.ome.tif"))
    assert "Scale: not known, as the file does not record its scale" in written()
    assert [is_green(picture) for picture in pictures_in(out)] == [False]
    written(with_labels=True)
    assert sum(map(is_green, pictures_in(out))) == 1


def test_a_label_that_lies_beside_its_slide_is_not_listed(tmp_path):
    names = "a.svs", "a_label.jpg", "a.svs.Macro.png", "b_macro.jpg"
    for name in names:
        (tmp_path / name).touch()
    assert [path.name for path in find_slides([tmp_path])] == ["a.svs", "b_macro.jpg"]


@pytest.mark.parametrize(
    ("name", "titles"),
    [
        ("CMU-1-Small-Region.svs", ["Label", "Macro image"]),
        ("fluorescence.ndpi", ["Macro image"]),
        ("overview.dcm", []),
    ],
)
def test_real_slides_give_their_labels(public_data, name, titles):
    with open_slide(public_data / "slides" / name) as slide:
        assert list(label_images(slide.info.path)) == titles


def test_a_dicom_label_is_read_unless_it_is_cut_short(public_data, tmp_path):
    folder = public_data / "slides" / "dicom-ybr"
    with pytest.raises(HistoGUIError, match="cannot be read"):  # it holds 7 of its 463 rows
        label_images(folder)
    for path in folder.iterdir():
        dataset = pydicom.dcmread(path)
        if "VOLUME" not in dataset.ImageType:
            del dataset.PixelData
            dataset.set_pixel_data(np.full((40, 60, 3), GREEN, np.uint8), "RGB", 8)
        dataset.save_as(tmp_path / path.name)
    assert [is_green(picture) for picture in label_images(tmp_path).values()] == [True, True]


def test_a_failure_leaves_the_earlier_report_as_it_was(project, written, out, monkeypatch):
    cases.add_case(project, "C-1")
    written()
    before = out.read_bytes()

    def cancel(progress):
        raise Cancelled

    def fill_the_disk(path, *_):
        Path(path).write_bytes(b"%PDF")
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(Cancelled):
        written(report=cancel)
    monkeypatch.setattr("histogui.report.write.write_pdf", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        written()
    assert (list(out.parent.iterdir()), out.read_bytes()) == ([out], before)


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"case": "C-2"}, "has no case called C-2"),
        ({"reader": "Raeder A"}, "has no reader called Raeder A"),
        ({"blind": True}, "name that reader"),
    ],
)
def test_what_cannot_be_meant_is_refused(project, written, out, options, told):
    cases.add_case(project, "C-1")
    with pytest.raises(HistoGUIError, match=told):
        written(**options)
    assert not out.exists()


def test_the_command_works_beside_an_open_project(project, histogui, out, tmp_path):
    cases.add_case(project, "C-1", slides={"gone": tmp_path / "gone.svs"})
    code, _, told = histogui("report", project.folder, "--case", "c-1", "--out", out)
    assert (code, "gone.svs: Missing" in told) == (0, True)
    assert "gone.svs Missing" in text_of(out)
    assert str(tmp_path) not in text_of(out)

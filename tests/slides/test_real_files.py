import shutil

import pytest

from histogui.domain.region import Region
from histogui.slides import (
    NotBrightfield,
    ScaleNeeded,
    TooCoarse,
    UnreadableSlide,
    analysis_scale,
    find_slides,
    open_slide,
)
from tests.slides.drawn import difference, info_of

EXPECTED = {
    "CMU-1-Small-Region.svs": 0.499,
    "dicom-ybr": 0.499,
    "fluorescence.ndpi": NotBrightfield,
    "jpeg2000-no-scale.svs": ScaleNeeded,
    "jpeg2000.tiff": ScaleNeeded,
    "overview.dcm": TooCoarse,
    "qupath-export.ome.tif": 0.227,
    "wrong-scale.tiff": ScaleNeeded,
}


@pytest.fixture
def slides(public_data):
    return public_data / "slides"


def test_each_is_found_once(slides):
    assert sorted(path.name for path in find_slides([slides])) == sorted(EXPECTED)


@pytest.mark.parametrize(("name", "expected"), EXPECTED.items())
def test_each_is_shown_and_analysed_only_at_a_sound_scale(slides, name, expected):
    with open_slide(slides / name) as slide:
        assert slide.read(Region.around(*slide.info.bounds.centre, 600), 2).std() > 5
    if isinstance(expected, float):
        assert analysis_scale(slide.info, None, 1.2).mpp == pytest.approx(expected, abs=0.001)
    else:
        with pytest.raises(expected):
            analysis_scale(slide.info, None, 1.2)


@pytest.mark.parametrize("name", ["dicom-ybr", "jpeg2000.tiff", "wrong-scale.tiff"])
def test_every_reader_sees_the_same_tissue(slides, name):
    region = Region(900.5, 1800.25, 500, 400)
    with open_slide(slides / name) as copy, open_slide(slides / "CMU-1-Small-Region.svs") as slide:
        assert difference(copy.read(region, 3), slide.read(region, 3)).mean() < 4


@pytest.mark.parametrize("name", [name for name in EXPECTED if name != "dicom-ybr"])
@pytest.mark.parametrize("kept", [0.5, 0.95])
def test_each_is_refused_when_cut_short(slides, tmp_path, name, kept):
    data = (slides / name).read_bytes()
    (tmp_path / name).write_bytes(data[: round(len(data) * kept)])
    with pytest.raises(UnreadableSlide, match="damaged"):
        open_slide(tmp_path / name)


def test_a_dicom_series_is_one_slide_by_any_of_its_files(slides):
    files = list((slides / "dicom-ybr").iterdir())
    assert find_slides(files) == [slides / "dicom-ybr"]
    assert {info_of(file) for file in files} == {info_of(slides / "dicom-ybr")}


def test_dicom_series_that_share_a_folder_and_lack_suffixes_stay_apart(slides, tmp_path):
    for index, file in enumerate([*(slides / "dicom-ybr").iterdir(), slides / "overview.dcm"]):
        shutil.copyfile(file, tmp_path / f"IM{index}")
    assert {info_of(path).fingerprint for path in find_slides([tmp_path])} == {
        info_of(slides / name).fingerprint for name in ("dicom-ybr", "overview.dcm")
    }


def test_a_dicom_label_is_never_shown_as_the_slide(slides, tmp_path):
    *small, _ = sorted((slides / "dicom-ybr").iterdir(), key=lambda file: file.stat().st_size)
    for file in small:
        shutil.copyfile(file, tmp_path / file.name)
    with pytest.raises(UnreadableSlide, match="only a label or an overview"):
        open_slide(tmp_path)

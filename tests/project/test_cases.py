from dataclasses import replace

import pytest

from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import CameraPreset
from histogui.project import cases


def content(path):
    return path.read_text()


def test_photographs_become_one_case_at_the_presets_scale(project, tmp_path):
    preset = cases.save_preset(project, "Scope 1, 40×", line_px=400, line_um=100)
    photos = {"one": tmp_path / "1.jpg", "two": tmp_path / "2.jpg"}
    case = cases.add_case(project, "C-17", "Giemsa", photos, preset)

    assert project.all(CameraPreset) == [preset]
    assert [(s.name, s.case, s.scale.mpp) for s in cases.slides(project)] == [
        ("1.jpg", case.id, 0.25),
        ("2.jpg", case.id, 0.25),
    ]
    project.undo()
    assert cases.cases(project) == cases.slides(project) == []


def test_a_case_is_found_by_its_name_however_typed(project):
    case = cases.add_case(project, "Ca Việt")
    assert cases.add_case(project, " ca  VIỆT ") == case
    cases.change_case(project, replace(case, stain="H&E"))
    assert [case.stain for case in cases.cases(project)] == ["H&E"]


def test_slides_move_in_and_out_of_cases(project, tmp_path):
    cases.add_slide(project, "s", tmp_path / "a.svs")
    case = cases.add_case(project, "C")
    cases.move_slides(project, ["s"], case)
    assert cases.slides(project)[0].case == case.id
    cases.move_slides(project, ["s"], None)
    assert cases.slides(project)[0].case is None


def test_a_removed_slide_comes_back_with_its_scale(project, tmp_path):
    cases.add_slide(project, "s", tmp_path / "a.svs")
    cases.record_scale(project, ["s"], 0.5)
    cases.remove_slides(project, ["s"])
    assert cases.slides(project) == []
    cases.add_slide(project, "s", tmp_path / "a.svs")
    assert cases.slides(project)[0].scale.mpp == 0.5


@pytest.mark.parametrize("mpp", [0, -1, float("nan"), float("inf")])
def test_an_impossible_scale_is_refused(project, mpp):
    with pytest.raises(HistoGUIError, match="above zero"):
        cases.record_scale(project, ["s"], mpp)


def test_a_moved_slide_is_found_by_content_and_not_by_name(project, tmp_path):
    old, new = tmp_path / "a.svs", tmp_path / "renamed.svs"
    cases.add_slide(project, "tissue", old)
    old.write_text("another slide")
    new.write_text("tissue")
    assert cases.locate(cases.slides(project)[0], content) is None

    assert cases.relink(project, [tmp_path / "gone", old, new], content) == {"tissue": new}
    assert cases.locate(cases.slides(project)[0], content) == new

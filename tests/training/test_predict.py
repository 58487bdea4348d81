import csv
from dataclasses import replace

import pytest

from histogui.catalog.library import find_model
from histogui.catalog.model import read_model
from histogui.examples.crop import cut_nuclei, example_view
from histogui.examples.example import Example, Examples, Reading
from histogui.examples.from_project import read_project
from histogui.project import cases
from histogui.project.store import Project
from histogui.sample import Cell, Smear
from histogui.training.evaluate import recalibrate
from histogui.training.predict import predict
from tests.analysis.spoiling import UNGRADABLE_UM, defocused
from tests.examples.tables import save, write_table
from tests.project.work import vote


@pytest.fixture(scope="module")
def thyroid():
    return find_model("thyroid")


@pytest.fixture(scope="module")
def crops(thyroid):
    smear = Smear(120, 20, [Cell(10 + 20 * n, 10, seed=n) for n in range(6)])
    pixels, view = smear.draw(0, 0, 480, 80, 0.25), example_view(thyroid.card.task)
    return list(cut_nuclei(pixels, 0.25, smear.outlines(0.25), view))


def ungrouped(model, crops, **more):
    items = (Example(str(n), crop.copy, str(n), **more) for n, crop in enumerate(crops))
    return Examples(model.card.task, tuple(items))


def test_one_odd_nucleus_is_not_unfamiliar_though_the_table_has_no_groups(thyroid, crops):
    odd = [crop[..., [2, 0, 1]] for crop in crops]
    assert set(predict(ungrouped(thyroid, odd), thyroid).statuses) == {"unfamiliar"}
    assert set(predict(ungrouped(thyroid, [odd[0], *crops]), thyroid).statuses) == {"ok"}


@pytest.mark.parametrize(("stain", "status"), [("MGG", "ok"), ("Pap", "unfamiliar")])
def test_the_command_names_blur_and_another_stain(crops, tmp_path, histogui, stain, status):
    pictures = [defocused(crops[0], UNGRADABLE_UM["nucleus"], 0.16), *crops]
    rows = [{"image": save(tmp_path, f"{n}.png", pixels)} for n, pixels in enumerate(pictures)]
    data, out = write_table(tmp_path, rows), tmp_path / "said.csv"
    code, _, told = histogui("predict", data, "--model", "thyroid", "--stain", stain, "--out", out)
    with out.open(encoding="utf-8") as table:
        assert [row["status"] for row in csv.DictReader(table)] == ["blurred", *[status] * 6]
    assert code == 0
    assert "1 blurred" in told


def test_a_projects_pictures_have_their_cases_stain(tmp_path):
    with Project.open(tmp_path / "project") as project:
        vote(project, 100)
        (slide,) = {example.group for example in read_project(project.folder).items}
        cases.add_slide(project, slide, tmp_path / "a.svs")
        cases.add_case(project, "C1", "Pap", {slide: None})
    assert [example.stain for example in read_project(project.folder).items] == ["Pap"]


def test_checking_a_model_on_another_stain_makes_that_its_own(thyroid, crops, tmp_path):
    def voted(n, example):
        answers = dict.fromkeys(thyroid.card.task.keys, n % 2 == 0)
        return replace(example, group=f"case {n % 3}", readings=(Reading("Reader A", answers),))

    pap = ungrouped(thyroid, crops * 8, stain="Pap")
    pap = replace(pap, items=tuple(voted(n, example) for n, example in enumerate(pap.items)))
    checked = read_model(recalibrate(pap, thyroid, tmp_path / "checked").folder)
    assert checked.card.stain == "Pap"
    assert set(predict(pap, checked).statuses) == {"ok"}

"""With real models of tiles, on a drawn polyp."""

import csv
import json

import numpy as np
import pytest

from histogui.analysis.explain import explain
from histogui.analysis.regions import explain_region
from histogui.domain import task as tasks
from histogui.domain.geometry import corners
from histogui.domain.region import Region
from histogui.results.summary import summarise
from tests.analysis.polyps import CARCINOMA, SERRATED, approved, at, polyp_slide
from tests.analysis.slides import analysed, request, said_of


@pytest.fixture
def colorectal(tmp_path_factory):
    return approved(tasks.COLORECTAL, tmp_path_factory)


@pytest.fixture
def serrated(tmp_path_factory):
    return approved(tasks.SERRATED, tmp_path_factory)


@pytest.fixture(scope="module")
def slide(tmp_path_factory):
    return polyp_slide(tmp_path_factory.mktemp("polyp") / "polyp.tif")


def box(left, top, right, bottom):
    return corners(Region(*at(left, top), *at(right - left, bottom - top)))


def row_at(results, x, y):
    return np.linalg.norm(results.shapes.centres - at(x, y), axis=1).argmin()


def test_a_tile_is_explained_as_it_was_analysed(slide, colorectal):
    results = analysed(slide, colorectal)
    for row in (row_at(results, 3, 3), 0):
        (outline,) = results.outlines(np.array([row]))
        explanation = explain(results.request, outline, [SERRATED])
        assert corners(explanation.region) == pytest.approx(outline, abs=0.01)
        said = said_of(results.request, explanation)
        assert said == pytest.approx(results.probabilities[row], abs=0.03)


def test_a_region_is_told_by_its_strongest_tile_and_its_heat_lies_on_the_focus(slide, colorectal):
    opinion = explain_region(request(slide, colorectal), box(1, 1, 7, 5))
    assert len(opinion.tiles.ids) > 10
    assert opinion.heat.key == SERRATED
    assert opinion.place.centre == pytest.approx(at(4, 3), abs=at(1, 1)[0] / 2)
    heat, region = opinion.heat.values, opinion.heat.region
    y, x = np.divide(np.unravel_index(heat.argmax(), heat.shape), heat.shape)
    focus = Region(*at(3, 2), *at(2, 2)).grown(20)
    assert focus.contains(region.x + x * region.width, region.y + y * region.height)
    assert heat[:, : heat.shape[1] // 8].max() < 0.2


def test_a_region_that_cannot_be_judged_says_why(slide, colorectal):
    asked = request(slide, colorectal)
    assert "too little stained tissue" in explain_region(asked, box(7.8, 2, 8.2, 3))
    assert "over 2.5 mm across" in explain_region(asked, box(0, 0, 17, 6))
    assert "outside the slide" in explain_region(asked, box(20, 0, 22, 2))
    assert len(explain_region(asked, box(14, 3, 14.1, 3.1), CARCINOMA).tiles.ids) == 1


def test_hp_or_ssa_is_not_said_of_normal_mucosa_or_carcinoma(slide, colorectal, serrated):
    alone = analysed(slide, serrated)
    assert alone.calls.any(axis=1)[[row_at(alone, 2, 2), row_at(alone, 14.5, 3)]].all()

    results = analysed(slide, serrated, screener=colorectal)
    normal, focus, polyp, tumour = (row_at(results, x, 3) for x in (1.8, 4, 11, 14.5))
    assert [results.exclusion(row).key for row in (normal, tumour)] == ["normal", "neoplasia"]
    assert np.isnan(results.probabilities[[normal, tumour]]).all()
    assert results.calls[[normal, focus, polyp, tumour]].tolist() == [
        [0, 0],
        [0, 1],
        [1, 0],
        [0, 0],
    ]
    first, second = sorted(summarise(results).fragments, key=lambda each: each.bounds.x)
    assert first.leading == "SSA"
    assert second.leading != "HP"
    assert explain_region(results.request, box(13.5, 2, 15.5, 4)).heat is None


def test_the_command_line_screens_too(slide, colorectal, serrated, histogui, tmp_path):
    code, _, told = histogui("analyze", slide, "--model", serrated.card.name, "--out", tmp_path)
    assert (code, "look like normal mucosa" in told) == (0, True)
    with (tmp_path / "polyp.csv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    out = [row for row in rows if row["status"] == "not-applicable"]
    assert {row["screened_as"] for row in out} == {"normal", "neoplasia"}
    assert {(row["p_HP"], row["p_SSA"], row["call"]) for row in out} == {("", "", "")}
    summary = json.loads((tmp_path / "polyp.json").read_bytes())
    assert summary["screener_version"] == colorectal.card.version
    assert (sum(summary["not_applicable"].values()), summary["assessed"]) == (
        len(out),
        len(rows) - len(out),
    )
    features = json.loads((tmp_path / "polyp.geojson").read_bytes())["features"]
    said = [
        each["properties"] for each in features if "p_SSA" in each["properties"]["measurements"]
    ]
    assert len(said) == summary["assessed"]

"""From a spoilt slide to its summary and its files."""

import csv
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import shapely
from PIL import Image

from histogui.analysis import loaded
from histogui.analysis.gaps import gaps_in
from histogui.analysis.regions import explain_region
from histogui.analysis.scan import open_scan
from histogui.domain.geometry import corners
from histogui.domain.region import Region
from histogui.exchange.machine import export_results
from histogui.results.area import Status
from histogui.results.reader import read_results
from histogui.results.summary import in_words, summarise
from histogui.sample import Cell, Smear
from tests.analysis import polyps
from tests.analysis.slides import (
    AREA_UM,
    analysed,
    request,
    smear_at,
    spoil_first_tile,
    write_pixels,
)
from tests.analysis.spoiling import INKS, UNGRADABLE_UM, defocused, inked
from tests.analysis.test_tiles import MODEL, STRIDE_UM, ByColour

CENTRES = [(11 + 22 * x, 11 + 22 * y) for x in range(16) for y in range(4)]
FIELD_MM2 = 0.352 * 0.088


@pytest.fixture(scope="module")
def field():
    cells = [Cell(x, y, seed=seed) for seed, (x, y) in enumerate(CENTRES)]
    return Smear(352, 88, cells).draw(0, 0, 704, 176, 0.5)


@pytest.fixture
def by_colour(monkeypatch):
    monkeypatch.setattr(loaded, "classifier", lambda model, device: ByColour())


def test_a_half_blurred_field_keeps_its_sharp_half_and_every_file_agrees(field, tmp_path):
    pixels = np.hstack([field[:, :352], defocused(field, UNGRADABLE_UM["nucleus"], 0.5)[:, 352:]])
    results = analysed(write_pixels(tmp_path / "half.tif", pixels, 0.5))
    assert len(results.ids) == len(results.inside(Region(0, 0, 352, 176))) == len(CENTRES) / 2
    assert "Not examined: 0.0155 mm² blurred." in in_words(results)
    beside_the_gap = results.shapes.centres[:, 0] > 310
    assert np.array_equal(np.isnan(results.nearest_um), beside_the_gap)

    outlines, table, summary = (p.read_text("utf-8") for p in export_results(results, tmp_path))
    fields, (*nuclei, gap) = json.loads(summary), json.loads(outlines)["features"]
    assert fields["examined_mm2"] == pytest.approx(FIELD_MM2 / 2)
    assert fields["not_examined_mm2"] == pytest.approx({"blurred": FIELD_MM2 / 2})
    assert len(nuclei) == len(list(csv.DictReader(table.splitlines()))) == fields["count"]
    assert shapely.geometry.shape(gap["geometry"]).equals(shapely.box(352, 0, 704, 176))
    assert gap["properties"]["classification"]["name"] == "Not examined (blurred)"


def test_a_photograph_keeps_the_nuclei_beside_a_pen_stroke(field, tmp_path):
    Image.fromarray(inked(field, "blue", 140, 72, 0.5)).save(tmp_path / "pen.png", dpi=(50800,) * 2)
    results = analysed(tmp_path / "pen.png")
    assert summarise(results).not_examined_mm2 == pytest.approx({"pen": FIELD_MM2 / 4})
    assert len(results.ids) == len(CENTRES) * 3 / 4


def test_the_inside_of_a_wide_stroke_is_pen_too(tmp_path):
    pixels = inked(np.full((128, 2816, 3), 243, np.uint8), "green", -20, 420, 0.5)
    assert analysed(write_pixels(tmp_path / "wide.tif", pixels, 0.5)).areas[0].status == Status.PEN


def test_what_could_not_be_read_is_tried_again(tmp_path):
    path, sound = tmp_path / "share.tif", tmp_path / "sound.tif"
    smear_at(sound, CENTRES, 352, 88)
    spoil_first_tile(shutil.copy(sound, path))
    gappy = analysed(path)
    assert set(summarise(gappy).not_examined_mm2) == {"unreadable"}
    assert len(gappy.ids) == len(CENTRES) / 2

    mended = request(sound)
    mended.path.parent.mkdir(parents=True, exist_ok=True)
    gappy.path.replace(mended.path)
    assert len(analysed(sound).ids) == len(CENTRES)


def test_another_stain_gets_outlines_and_no_call_without_a_new_analysis(field, tmp_path):
    own = analysed(write_pixels(tmp_path / "pap.tif", field, 0.5), "thyroid", stain="Diff-Quik")
    assert summarise(own).assessed == len(CENTRES)
    other = read_results(replace(own.request, stain="Pap"), own)
    summary = summarise(other)
    assert (summary.count, summary.assessed, summary.calls) == (len(CENTRES), 0, {})
    assert summary.not_examined_mm2 == pytest.approx({"unfamiliar": FIELD_MM2})
    assert "The stain is Pap and the model knows Giemsa" in in_words(other)
    assert json.loads(export_results(other, tmp_path)[2].read_bytes())["stain"] == "Pap"


@pytest.mark.parametrize(
    ("reason", "spoil"),
    [
        ("blurred", lambda pixels: defocused(pixels, 2 * UNGRADABLE_UM["tile"], 1.4)),
        ("pen", lambda pixels: inked(pixels, "black", -20, 9999, 1.4)),
        ("pen", lambda pixels: inked(pixels, "blue", -20, 9999, 1.4)),
    ],
)
def test_spoilt_tiles_are_left_out_of_a_map_and_a_drawn_region(tmp_path, by_colour, reason, spoil):
    chance = np.random.default_rng(0)
    nuclei, glands = (chance.integers(-60, 10, (224 // px, 896 // px, 1)) for px in (4, 16))
    grain = nuclei.repeat(4, 0).repeat(4, 1) + glands.repeat(16, 0).repeat(16, 1)
    pixels = (polyps.STAINS[polyps.NORMAL] + grain).astype(np.uint8)
    pixels[:, 540:] = spoil(pixels)[:, 540:]
    results = analysed(write_pixels(tmp_path / "polyp.tif", pixels, 1.4), MODEL)
    assert results.shapes.centres[:, 0].tolist() == [112, 224, 336, 448]
    summary, tile_mm2 = summarise(results), (2 * STRIDE_UM / 1000) ** 2
    assert summary.not_examined_mm2 == pytest.approx({reason: 1.75 * tile_mm2})
    assert summary.examined_mm2 == pytest.approx(2.25 * tile_mm2)
    said = explain_region(results.request, corners(Region(680, 10, 200, 200)))
    assert said.startswith(f"Not examined: 1 tile ({reason}")


def test_a_bad_tile_costs_a_map_only_the_tiles_on_it(tmp_path, by_colour):
    path = write_pixels(tmp_path / "bad.tif", polyps.tissue(polyps.NORMAL, 224, 896), 1.4)
    spoil_first_tile(path)
    results = analysed(path, MODEL)
    assert results.shapes.centres[:, 0].tolist() == [448, 560, 672, 784]
    assert set(summarise(results).not_examined_mm2) == {"unreadable"}


def test_a_stroke_that_only_cuts_an_areas_corner_is_still_pen(tmp_path):
    side = 4 * AREA_UM  # in pixels: two areas each way
    y, x = np.indices((side, side))
    stroke = np.abs(x + y - side) < 160
    pixels = Smear(side / 2, side / 2, blood=1).draw(0, 0, side, side, 0.5)
    pixels[stroke] = pixels[stroke] * np.array(INKS["blue"])
    coverage = analysed(write_pixels(tmp_path / "pen.tif", pixels, 0.5)).coverage()
    for place in (side / 2 - 30, side / 2 + 30):
        assert [status for part, status in coverage if part.contains(place, place)] == [Status.PEN]


@pytest.mark.parametrize("sliver_px", [1, 3, 9])
def test_a_sliver_at_the_slides_edge_is_surveyed(field, tmp_path, sliver_px):
    with open_scan(request(write_pixels(tmp_path / "field.tif", field, 0.5))) as scan:
        sliver = Region(field.shape[1] - sliver_px, 0, sliver_px, field.shape[0])
        picture = scan.read(scan.surroundings(sliver, 16), 0.5)
        assert not gaps_in(scan, picture, sliver).any()

import csv
import json
from dataclasses import replace
from pathlib import Path
from uuid import UUID

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from histogui.domain.errors import Cancelled
from histogui.domain.geometry import polygons
from histogui.domain.region import Region
from histogui.domain.task import COLORECTAL, THYROID
from histogui.exchange.geojson_writer import Feature, write_geojson
from histogui.exchange.machine import export_results
from histogui.exchange.out_folder import free_stem, is_finished
from histogui.results.area import Status
from tests.results.planted import GRID, area, empty, request, row, store


def read(paths):
    outlines, table, summary = (path.read_text(encoding="utf-8") for path in paths)
    rows = list(csv.DictReader(table.splitlines()))
    return json.loads(outlines)["features"], rows, json.loads(summary)


def whole(asked, centres=((100, 100),), **more):
    return store(asked, area(asked, 0, centres, **more), *empty(Status.GLASS, *range(1, 6)))


def test_the_three_files_agree_and_only_qupaths_is_shifted(tmp_path):
    asked, grid = request(), replace(GRID, bounds=Region(500, 300, 3000, 2000))
    results = store(asked, area(asked, 0, row(600, 400, 2), 0.75), grid=grid)
    features, rows, summary = read(export_results(results, tmp_path / "kết quả 结果"))
    expected = ["id", "x", "y", "area_um2", "status", *(f"p_{key}" for key in THYROID.keys)]
    assert list(rows[0])[:14] == expected
    assert [rows[1][name] for name in ("x", "y", "status", "p_glassy", "nearest_um")] == [
        *("624.0", "400.0", "ok", "0.75", "12.0")
    ]
    assert float(rows[0]["area_um2"]) == pytest.approx(np.pi * 16, rel=0.01)
    centre = shapely.geometry.shape(features[1]["geometry"]).centroid
    assert (centre.x, centre.y) == pytest.approx((124, 100), abs=0.01)
    assert features[1]["properties"]["objectType"] == "detection"
    assert features[1]["properties"]["measurements"]["p_glassy"] == 0.75
    assert features[2]["properties"]["metadata"] == {"status": "not-analysed"}
    assert shapely.geometry.shape(features[2]["geometry"]).bounds == (0, 0, 3000, 2000)
    assert len({UUID(feature["id"]) for feature in features}) == summary["count"] + 1 == 3
    assert (summary["mpp"], summary["examined_mm2"], summary["model_version"]) == (0.5, 0.25, "v1")


def test_an_unknown_distance_is_an_empty_cell_and_no_measurement(tmp_path):
    features, rows, _ = read(export_results(whole(request()), tmp_path))
    assert rows[0]["nearest_um"] == ""
    assert "nearest_um" not in features[0]["properties"]["measurements"]


def test_a_blank_slide_still_has_its_header(tmp_path):
    paths = export_results(whole(request(), centres=[]), tmp_path)
    assert read(paths)[:2] == ([], [])
    assert paths[1].read_text().startswith("id,x,y,area_um2,status,p_elongation")


def test_tiles_carry_their_class_unless_it_is_in_doubt(tmp_path):
    given = [[0, 0.9, 0.1, 0, 0, 0, 0], [0, 0.5, 0.5, 0, 0, 0, 0]]
    results = whole(request(COLORECTAL, min_confidence=0.7), row(99, 99, 2), probabilities=given)
    features, rows, summary = read(export_results(results, tmp_path))
    names = [feature["properties"]["classification"]["name"] for feature in features]
    assert names == ["Polyp", "indeterminate"]
    assert [line["call"] for line in rows] == names
    assert summary["fragments"][0]["leading"] == "Polyp"


def test_an_unfamiliar_row_keeps_its_numbers_and_makes_no_call(tmp_path):
    results = whole(request(unfamiliar_above=1), row(99, 99, 4), probabilities=1, strangeness=2)
    features, rows, summary = read(export_results(results, tmp_path))
    assert (rows[0]["status"], rows[0]["p_glassy"]) == ("unfamiliar", "1.0")
    assert (features[0]["properties"]["metadata"]["calls"], summary["calls"]) == ("", {})


def test_a_cancelled_export_leaves_nothing(tmp_path):
    def cancel(progress):
        if "outlines" in progress.stage:
            raise Cancelled

    with pytest.raises(Cancelled):
        export_results(whole(request()), tmp_path, report=cancel)
    assert not list(tmp_path.iterdir())


def test_a_slide_overwrites_only_its_own_files(tmp_path):
    asked = request()
    namesake = replace(asked, slide=Path("other/smear.tif"), fingerprint="e" * 32)
    export_results(whole(asked), tmp_path)
    assert free_stem(tmp_path, asked) == "smear"
    assert free_stem(tmp_path, asked, taken=["Smear"]) == free_stem(tmp_path, namesake) == "smear-2"
    (tmp_path / "smear-2.geojson").write_text("a reader's own annotations")
    assert free_stem(tmp_path, namesake) == "smear-3"


def test_only_the_same_request_without_gaps_is_finished(tmp_path):
    asked = request()
    export_results(store(asked, *empty(Status.UNREADABLE, *range(6))), tmp_path)
    assert not is_finished(tmp_path, "smear", asked)
    paths = export_results(whole(asked), tmp_path)
    assert is_finished(tmp_path, "smear", asked)
    assert not is_finished(tmp_path, "smear", replace(asked, region=GRID.bounds))
    assert not is_finished(tmp_path, "smear", request(min_confidence=0.5))
    paths[1].unlink()
    assert not is_finished(tmp_path, "smear", asked)


@given(st.lists(st.tuples(st.floats(0, 3), st.floats(0, 0.05)), min_size=3, max_size=12))
def test_any_sliver_is_valid_as_written(tmp_path_factory, points):
    path = tmp_path_factory.getbasetemp() / "sliver.geojson"
    (shape,) = polygons([np.array(points) + 90_000])
    write_geojson(path, [Feature("id", shape, {"name": '"</b>'})], origin=(0.333, 0))
    (feature,) = json.loads(path.read_bytes())["features"]
    written = shapely.geometry.shape(feature["geometry"])
    coordinates = shapely.get_coordinates(written)
    assert written.is_valid
    assert np.array_equal(coordinates, coordinates.round(2))
    assert feature["properties"] == {"name": '"</b>'}

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from histogui.domain.drawing import Annotation, as_points
from histogui.domain.errors import HistoGUIError
from histogui.domain.region import Region
from histogui.exchange.annotations_in import import_annotations, read_annotations
from histogui.exchange.qupath_out import export_geojson
from histogui.project.store import Project, new_id
from tests.project.work import vote

SLIDE = Region(0, 0, 10**6, 10**6)
ASAP = """<?xml version="1.0"?><ASAP_Annotations><Annotations>
<Annotation Name="Lésion" Type="Polygon" PartOfGroup="Tumour" Color="#FF0010"><Coordinates>
<Coordinate Order="1" X="20,5" Y="10"/><Coordinate Order="0" X="10" Y="10"/>
<Coordinate Order="2" X="15" Y="30"/></Coordinates></Annotation></Annotations></ASAP_Annotations>"""
IMAGESCOPE = """<Annotations><Annotation Name="Polyp" LineColor="255"><Regions>
<Region Type="2" Text="a"><Vertices><Vertex X="0" Y="0"/><Vertex X="90" Y="60"/></Vertices></Region>
<Region Type="0" NegativeROA="1"><Vertices><Vertex X="40" Y="20"/><Vertex X="50" Y="20"/>
<Vertex X="45" Y="30"/></Vertices></Region></Regions></Annotation></Annotations>"""


@st.composite
def drawn(draw):
    shape = draw(st.sampled_from(["rectangle", "ellipse", "polygon", "freehand", "point", "ruler"]))
    x, y, size = draw(st.floats(500, 9e5)), draw(st.floats(500, 9e5)), draw(st.floats(10, 400))
    angles = np.linspace(0, 2 * np.pi, draw(st.integers(5, 30)), endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    points, holes = [(x, y), (x + size, y + size / 2)][: 1 if shape == "point" else 2], ()
    if shape in ("polygon", "freehand"):
        points = np.add((x, y), size * circle)
        holes = (as_points(np.add((x, y), size / 3 * circle)),) * draw(st.integers(0, 1))
    colour = draw(st.none() | st.tuples(*[st.integers(0, 255)] * 3))
    words = [draw(st.text(max_size=8)) for _ in range(3)]
    return Annotation(new_id(), "s", shape, as_points(points), holes, *words, colour)


@given(st.lists(drawn(), max_size=5), st.tuples(st.integers(0, 9999), st.integers(0, 9999)))
def test_geojson_round_trip(shapes, origin):
    with tempfile.TemporaryDirectory() as folder, Project.open(Path(folder)) as project:
        with project.edit("draw") as edit:
            for shape in shapes:
                edit.put(shape)
        vote(project)
        path = Path(folder, "out.geojson")
        assert export_geojson(project, "s", path, origin) == len(shapes) + 1
        assert [replace(one, slide="s") for one in read_annotations(path, origin)] == shapes
        assert import_annotations(project, "s", path, SLIDE, origin).unchanged == len(shapes)


def test_a_bare_qupath_cell_is_shifted_and_taken_once(project, tmp_path):
    ring = [[0, 0], [4, 0], [2, 3], [0, 0]]
    cell = {
        "geometry": {"type": "Point", "coordinates": [0, 0]},
        "nucleusGeometry": {"type": "MultiPolygon", "coordinates": [[ring]]},
        "properties": {"classification": {"names": ["Tumor", "Positive"], "colorRGB": -65536}},
    }
    (tmp_path / "a").write_text(json.dumps(cell))
    said = [str(import_annotations(project, "s", tmp_path / "a", SLIDE, (100, 10))) for _ in "12"]
    assert said == ["Took 1 × polygon.", "Took nothing new; 1 already there."]
    [one] = project.all(Annotation)
    assert one.points == ((100, 10), (104, 10), (102, 13))
    assert (one.classification, one.colour) == ("Tumor: Positive", (255, 0, 0))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_asap_is_not_shifted(tmp_path, encoding):
    (tmp_path / "a").write_text(ASAP, encoding)
    [one] = read_annotations(tmp_path / "a", (500, 500))
    assert one.points == ((10, 10), (20.5, 10), (15, 30))
    assert (one.name, one.classification, one.colour) == ("Lésion", "Tumour", (255, 0, 16))


def test_imagescope_holes_and_colours(tmp_path):
    (tmp_path / "a").write_text(IMAGESCOPE)
    [one] = read_annotations(tmp_path / "a")
    assert (one.shape, one.colour, len(one.holes)) == ("ellipse", (255, 0, 0), 1)


HOLE = IMAGESCOPE[IMAGESCOPE.index('<Region Type="0"') : IMAGESCOPE.index("</Regions>")]
BAD = {
    "entities": '<!DOCTYPE a [<!ENTITY b "c">]><Annotations>&b;</Annotations>',
    "nested too deeply": "[" * 100_000,
    "5,000,000 vertices": "[]," * 5_000_001,
    "1,000 excluded": IMAGESCOPE.replace("<Regions>", f"<Regions>{HOLE * 1000}"),
    "broken character": '{"geometry":{"type":"Point","coordinates":[1,2]},'
    '"properties":{"name":"\\ud800"}}',
    "object 2": '[{"geometry":{"type":"Point","coordinates":[1,2]}},{"geometry":3}]',
    "object 1": '{"geometry":{"type":"Point","coordinates":[NaN,2]}}',
    "outside this slide": '{"geometry":{"type":"Point","coordinates":[-50,2]}}',
    'X="ten"': ASAP.replace('X="10"', 'X="ten"'),
    "another kind": "<html/>",
    "export it again": "",
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_refused_whole(project, tmp_path, cause):
    (tmp_path / "a").write_text(BAD[cause], "utf-8")
    with pytest.raises(HistoGUIError, match=cause):
        import_annotations(project, "s", tmp_path / "a", SLIDE)
    assert project.all(Annotation) == []


def test_an_ellipse_and_a_note_are_written_as_qupath_reads_them(project, tmp_path):
    with project.edit("draw") as edit:
        edit.put(Annotation(new_id(), "s", "ellipse", ((0, 0), (90, 60)), note="Look here"))
    export_geojson(project, "s", tmp_path / "a")
    [feature] = json.loads((tmp_path / "a").read_text())["features"]
    assert feature["geometry"]["isEllipse"] is True
    assert np.ptp(feature["geometry"]["coordinates"][0], axis=0).tolist() == [90, 60]
    assert feature["properties"]["metadata"]["ANNOTATION_DESCRIPTION"] == "Look here"


def test_the_objects_nested_in_a_qupath_hierarchy_are_taken(tmp_path):
    child = {"geometry": {"type": "Point", "coordinates": [1, 2]}}
    root = {"geometry": {}, "properties": {"objectType": "root", "childObjects": [child]}}
    (tmp_path / "a").write_text(json.dumps(root))
    assert [one.points for one in read_annotations(tmp_path / "a")] == [((1, 2),)]

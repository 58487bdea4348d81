"""Each target makes a sound file in a folder, and returns it, a way to spoil it, and its reader."""

import csv
import json
import shutil
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import tifffile
from openpyxl import Workbook
from PIL import Image

from histogui import storage
from histogui.catalog import library
from histogui.catalog.archive import export_model, import_model
from histogui.catalog.card import Calibration, Material
from histogui.catalog.model import CARD_FILE, read_model
from histogui.domain.drawing import Annotation
from histogui.domain.region import Region
from histogui.domain.task import THYROID, Label, Task
from histogui.examples.from_project import read_project
from histogui.examples.images import read_instances, read_picture
from histogui.examples.table import read_table
from histogui.exchange.annotations_in import import_annotations
from histogui.exchange.qupath_out import export_geojson
from histogui.exchange.votes_out import export_consensus, export_votes
from histogui.gui.queue.entries import Key, Line, read_line, write_line
from histogui.gui.state.settings import Settings
from histogui.project import cases, history, voting
from histogui.project.merging import export_work, merge_work
from histogui.project.store import Project
from histogui.results.reader import read_results
from histogui.results.request import Request
from histogui.slides import open_slide
from histogui.training import order as orders
from histogui.training.about import read_about
from tests.catalog.shelved import shelved, staged
from tests.examples.tables import mhist_download, tile_table
from tests.exchange.test_annotations import ASAP, IMAGESCOPE
from tests.fuzzing.mutations import any_bytes, any_json, any_member, any_text, any_value
from tests.project import work
from tests.results import planted
from tests.slides.drawn import picture, write_levels

_RING = [[0, 0], [40, 0], [40, 30], [20, 40], [0, 0]]
_GEOJSON = [
    {
        "id": "a",
        "geometry": {"type": "Polygon", "coordinates": [_RING], "isEllipse": True},
        "properties": {"name": "A", "classification": {"name": "T", "color": [1, 2, 3]}},
    },
    {
        "geometry": {"type": "MultiPolygon", "coordinates": [[_RING, _RING]]},
        "properties": {"color": -256, "metadata": {"note": "n"}},
    },
    {"geometry": {"type": "LineString", "coordinates": _RING}},
    {"geometry": {"type": "MultiPoint", "coordinates": _RING}},
]


def _read_examples(path):
    for example in read_table(path).items:
        example.load()


def table(folder):
    return tile_table(folder, items=6, groups=2, readers=2) / "labels.csv", any_text, _read_examples


def workbook(folder):
    book = Workbook()
    for row in csv.reader(table(folder)[0].read_text("utf-8").splitlines()):
        book.active.append(row)
    book.save(folder / "labels.xlsx")
    return folder / "labels.xlsx", any_member, _read_examples


def mhist(folder):
    download = mhist_download(folder / "mhist", items=2)
    return Path(shutil.make_archive(download, "zip", download)), any_member, _read_examples


def _annotations(text, spoil, folder):
    def read(path):
        with Project.open(_afresh(folder / "project")) as project:
            import_annotations(project, "s", path, Region(0, 0, 1000, 1000))
            export_geojson(project, "s", folder / "out.geojson")

    (folder / "shapes").write_text(text, "utf-8")
    return folder / "shapes", spoil, read


def _calibrated(folder):
    material = Material(items=40, groups=2)
    fit = Calibration(slopes=(1,) * 9, intercepts=(0,) * 9, material=material)
    return staged(folder / "model", 1, calibration=fit, thresholds={"grooves": 0.4})


def card(folder):
    def read(path):
        request = Request(Path("smear.svs"), "f", 0.5, read_model(path.parent))
        request.path.unlink(missing_ok=True)
        assert len(planted.store(request, planted.area(request, 0, [(9, 9)])).calls) == 1

    return _calibrated(folder).folder / CARD_FILE, any_json, read


def model_file(folder):
    export_model(_calibrated(folder), folder / "a.histomodel")
    return folder / "a.histomodel", any_member, import_model


def approvals(folder):
    library.approve(shelved(1), "Reader A")
    return library.folder() / "approvals.json", any_json, lambda _: library.model_in_use("thyroid")


def about(folder):
    (folder / "about.toml").write_text('stain = "H&E"\ncredits = ["One", "Two"]\nlimits = []\n')
    return folder / "about.toml", any_text, read_about


def settings(folder):
    def read(path):
        stored = Settings(path, lambda save: save())
        stored.remembered("task", "").set("nuclei")
        assert all(isinstance(path, str) for path in stored.remembered("recent", []).value)
        if stored.problem:
            raise stored.problem

    (folder / "settings.json").write_text('{"format": 1, "task": "thyroid", "recent": ["a.svs"]}')
    return folder / "settings.json", any_json, read


def folders(folder):
    storage.save(storage.Storage({"results": folder}))
    return storage.path(), any_json, lambda _: storage.read()


def queue(folder):
    write_line(folder / "queue.json", Line().with_added([Key(folder / "a.svs", "thyroid")]))
    return folder / "queue.json", any_json, read_line


def order(folder):
    orders.place(orders.Order(task=THYROID, recipe=None, source=folder, as_of=1))
    return next(orders.workspace().glob("*.json")), any_json, lambda _: orders.standing()


def exported_work(folder):
    path = folder / "a.histowork"
    own = Task("own", "Own", "tile", "single-label", (Label("a", "A"), Label("b", "B")), 1.0)
    with Project.open(folder / "theirs") as project:
        cases.add_slide(project, "s", Path("smear.svs"))
        cases.move_slides(project, ["s"], cases.add_case(project, "Case 1"))
        cases.record_scale(project, ["s"], 0.5)
        work.vote(project)
        voting.cast(project, own, [work.item(project, task=own)], {"label": "a"}, work.CHECK)
        with project.edit("draw") as edit:
            edit.put(Annotation("a", "s", "ruler", ((0, 0), (9, 9))))
        export_work(project, path)

    def spoil(chance, data):
        if chance.random() < 0.2:
            return any_bytes(chance, data)
        path.write_bytes(data)
        with closing(sqlite3.connect(path)) as file, file:
            rows = file.execute("SELECT rowid, body FROM records ORDER BY kind, action").fetchall()
            row, body = chance.choice(rows)
            spoilt = any_value(chance, body.encode()).decode()
            file.execute("UPDATE records SET body = ? WHERE rowid = ?", (spoilt, row))
        return path.read_bytes()

    def read(path):
        with Project.open(_afresh(folder / "ours")) as project:
            merge_work(project, path)
            history.audit_trail(project)
            export_geojson(project, "s", folder / "out.geojson")
            for task in (THYROID, voting.tasks(project).get("own", own)):
                export_votes(project, task, folder / "votes.csv")
                export_consensus(project, task, folder / "consensus.csv")
                for example in read_project(project.folder, task).items:
                    example.load()

    return path, spoil, read


def results(folder):
    request = planted.request()
    sound = planted.store(request, planted.area(request, 0, planted.row(50, 50, 30), 0.25))
    outlines = sound.outlines(sound.asked)

    def spoil(chance, data):
        at = chance.choice([at for at, byte in enumerate(data) if byte])
        return data[:at] + chance.randbytes(1) + data[at + 1 :]

    def read(path):
        if (found := read_results(request)) and found.areas:
            assert np.array_equal(found.probabilities, sound.probabilities)
            assert np.array_equal(found.outlines(found.asked), outlines)

    return request.path, spoil, read


def _view(path):
    with open_slide(path) as slide:
        slide.thumbnail(64, colour_managed=True)
        slide.read(Region(0, 0, 40, 40))


def _tiff(name, folder, **options):
    return write_levels(folder / name, picture(200, 140), (1, 2), **options), any_bytes, _view


def ome_tiff(folder):
    def spoil(chance, data):
        start, end = data.index(b"<?xml"), data.index(b"</OME>") + len("</OME>")
        (folder / "a.ome.tif").write_bytes(data)
        tifffile.tiffcomment(folder / "a.ome.tif", any_text(chance, data[start:end]))
        return (folder / "a.ome.tif").read_bytes()

    metadata = {"axes": "ZYXS", "PhysicalSizeX": 0.5, "PhysicalSizeY": 0.5}
    tifffile.imwrite(folder / "a.ome.tif", np.stack([picture(48, 32)] * 2), metadata=metadata)
    return folder / "a.ome.tif", spoil, _view


def _photograph(name, read, folder):
    Image.fromarray(picture(48, 32)).save(folder / name, dpi=(50800, 50800))
    return folder / name, any_bytes, read


def mask(folder):
    Image.fromarray(picture(48, 32)).save(folder / "picture.png")
    Image.fromarray(picture(48, 32)[..., 0].astype(np.uint16)).save(folder / "mask.tif")
    return folder / "mask.tif", any_bytes, lambda path: read_instances(path, folder / "picture.png")


def _afresh(folder):
    shutil.rmtree(folder, ignore_errors=True)
    return folder


TARGETS = {
    **{make.__name__: make for make in (table, workbook, mhist, mask, card, model_file)},
    **{make.__name__: make for make in (approvals, about, settings, folders, queue, order)},
    "geojson": partial(_annotations, json.dumps({"features": _GEOJSON}), any_json),
    "asap": partial(_annotations, ASAP, any_text),
    "imagescope": partial(_annotations, IMAGESCOPE, any_text),
    "exported_work": exported_work,
    "results": results,
    "tiff": partial(_tiff, "a.tif"),
    "jpeg_tiff": partial(_tiff, "a.tif", compression="jpeg"),
    "svs": partial(_tiff, "a.svs", compression="jpeg"),
    "ome_tiff": ome_tiff,
    "jpeg": partial(_photograph, "a.jpg", _view),
    "png": partial(_photograph, "a.png", _view),
    "example": partial(_photograph, "a.tif", read_picture),
}

import csv
import json

import numpy as np
import pytest

from histogui.domain.errors import HistoGUIError
from histogui.domain.task import NUCLEI, SERRATED, THYROID
from histogui.examples.crop import cut_nuclei, example_view
from histogui.examples.example import count_votes
from histogui.examples.from_project import read_project
from histogui.exchange.table_in import import_table
from histogui.exchange.table_out import export_table
from histogui.exchange.votes_out import export_consensus, export_votes
from histogui.project import annotations, voting
from histogui.project.patches import Patch, plan_patch
from histogui.project.store import Project
from tests.project.work import CHECK, INFORMED, square, vote

FIELD = np.random.default_rng(0).integers(0, 256, (900, 900, 3), np.uint8)


def patch_of(task, outline, mpp):
    box = plan_patch(task, outline, mpp).region
    left, top, right, bottom = map(round, (box.x, box.y, box.right, box.bottom))
    return Patch.of(box, FIELD[top:bottom, left:right])


def cast(project, task, outline, mpp, answers):
    item = voting.new_item(project, task, "s", outline, mpp, patch_of(task, outline, mpp))
    voting.cast(project, task, [item], answers, CHECK)


def test_a_voted_nucleus_is_cut_as_analysis_cuts_it(project):
    cast(project, THYROID, square(200), 0.32, {"not_target": "present"})
    [example] = read_project(project.folder).items
    expected = cut_nuclei(FIELD, 0.32, [square(200)], example_view(THYROID))[0]
    assert np.array_equal(example.load(), expected)
    assert example.readings[0].answers == {"not_target": True}


def test_a_voted_region_becomes_tiles(project):
    cast(project, SERRATED, square(100, 100, 448), 1.25, {"label": "SSA"})
    tiles = read_project(project.folder).items
    assert [tile.readings[0].answers for tile in tiles] == [{"SSA": True}] * 4
    assert np.array_equal(tiles[1].load(), FIELD[100:324, 324:548])


def test_a_correction_trains_and_the_blind_answer_measures(project):
    vote(project, grooves="present")
    vote(project, how=INFORMED, grooves="absent")
    items = read_project(project.folder).items
    assert [count_votes(items, THYROID, ["grooves"], only)[0] for only in (False, True)] == [0, 1]


def test_votes_go_out_as_a_table_and_come_in_whole_or_not_at_all(project, tmp_path):
    vote(project, grooves="present", glassy="absent")
    vote(project, reader="Reader B", grooves="absent")
    vote(project, 300, not_target="present")
    assert export_table(project.folder, THYROID, tmp_path / "t") == 2
    last = tmp_path / "t/images/000001.png"
    whole = last.read_bytes()
    with Project.open(tmp_path / "copy") as copy:
        last.write_bytes(whole[:99])
        with pytest.raises(HistoGUIError, match="000001"):
            import_table(copy, tmp_path / "t")
        assert copy.database.records() == []
        last.write_bytes(whole)
        assert [import_table(copy, tmp_path / "t").votes for _ in "12"] == [3, 0]
    ours, theirs = (read_project(one.folder).items for one in (project, copy))
    for one, other in zip(ours, theirs, strict=True):
        assert {r.reader: r.answers for r in one.readings} == {
            r.reader: r.answers for r in other.readings
        }
        assert (one.group, one.split) == (other.group, other.split)
        assert np.array_equal(one.load(), other.load())
        assert not other.readings[0].check


def test_corrected_regions_go_out_and_come_in_as_masks(project, tmp_path):
    patch = patch_of(NUCLEI, square(90, 90, 100), 0.5)
    annotations.mark_corrected(project, "s", patch, 0.5, [square(100)])
    annotations.add_nucleus(project, "s", square(150, side=10))
    export_table(project.folder, NUCLEI, tmp_path / "t")
    with Project.open(tmp_path / "copy") as copy:
        import_table(copy, tmp_path / "t")
    [example] = read_project(copy.folder).items
    expected = np.zeros((100, 100), int)
    expected[10:30, 10:30], expected[10:20, 60:70] = 1, 2
    assert np.array_equal(example.load_instances(), expected)
    assert example.mpp == 0.5


def test_csv_holds_no_formula_and_names_a_tie(project, tmp_path):
    vote(project, reader="=1+1")
    vote(project, reader="Reader B", grooves="absent")

    def rows(export):
        export(project, THYROID, tmp_path / "out.csv")
        return list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))

    assert {row["reader"]: row["answer"] for row in rows(export_votes)} == {
        "'=1+1": "present",
        "Reader B": "absent",
    }
    assert rows(export_consensus)[0]["basis"] == "tie"


def test_agreement_needs_two_blind_readers_and_goes_by_label(project, histogui):
    for x, answer in ((100, "present"), (200, "absent")):
        vote(project, x, reader="Reader A", grooves=answer)
        vote(project, x, INFORMED, reader="Reader B", grooves="absent")
    code, _, message = histogui("agreement", project.folder)
    assert (code, "vote blind" in message) == (1, True)
    for x, answer in ((100, "present"), (200, "absent")):
        vote(project, x, reader="Reader C", grooves=answer)
    kappas = json.loads(histogui("agreement", project.folder, "--json")[1])["fleiss_kappa"]
    assert (kappas["grooves"], kappas["glassy"]) == (1, None)


def test_the_published_kappas_of_mitosis_votes(project, public_data, histogui):
    taken = import_table(project, public_data / "mitosis-votes")
    assert (taken.images, taken.groups, taken.votes) == (3720, 202, 3 * 3720)
    for data in (project.folder, public_data / "mitosis-votes"):
        found = json.loads(histogui("agreement", data, "--json")[1])
        assert round(found["fleiss_kappa"], 4) == 0.5776
        assert [round(k, 4) for k in found["cohen_kappa"].values()] == [0.5306, 0.5445, 0.6564]

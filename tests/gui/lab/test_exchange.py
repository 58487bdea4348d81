import json
from dataclasses import replace

from histogui.domain.drawing import Annotation
from histogui.domain.region import Region
from histogui.domain.vote import Vote
from histogui.project import cases, erasing, identity
from histogui.project.history import conflicts
from histogui.project.merging import export_work, synchronise
from histogui.project.store import Project
from tests.gui.driving import open_slide, words
from tests.gui.lab.choosing import asked, tick
from tests.project.work import vote


def test_merging_says_what_it_took_and_asks_about_namesakes(
    bench, library, use, pick, told, qtbot, tmp_path
):
    with Project.open(tmp_path / "other") as other:
        vote(other, reader="Reader A")
        cases.add_case(other, "C-1", "Giemsa")
        export_work(other, tmp_path / "work.histowork")
    use(lambda project: (project.read_as("Reader A"), cases.add_case(project, "C-1")))
    pick(tmp_path / "work.histowork")
    bench.actions["Merge work from a file…"].trigger()
    told("Took 1 vote, 1 case, 1 reader.")
    dialog = asked(bench, qtbot)
    assert "Are the two readers called Reader A the same person?" in words(dialog)
    tick(dialog, "Yes, the same case")
    dialog.confirm.click()
    assert [pair.first.name for pair in use(identity.namesakes)] == ["Reader A"]
    assert [case.stain for case in library.cases.value] == ["Giemsa"]


def test_a_shared_folder_brings_conflicts_and_erasures(
    bench, library, use, pick, told, qtbot, tmp_path
):
    (shared := tmp_path / "shared").mkdir()
    kept, doomed = use(lambda project: [cases.add_case(project, name) for name in ("C-1", "C-2")])
    pick(shared)
    bench.actions["Synchronise with the shared folder"].trigger()
    told("Took nothing new. Sent 3 changes.")
    use(lambda project: cases.change_case(project, replace(kept, stain="Giemsa")))
    with Project.open(tmp_path / "other") as other:
        other.read_as("Reader B")
        synchronise(other, shared)
        cases.change_case(other, replace(kept, stain="Papanicolaou"))
        erasing.erase_case(other, doomed)
        synchronise(other, shared)
    bench.actions["Synchronise with the shared folder"].trigger()
    dialog = asked(bench, qtbot)
    assert "Reader B has erased C-2" in words(dialog)
    tick(dialog, "Giemsa"), tick(dialog, "Yes, erase")
    dialog.confirm.click()
    assert use(conflicts) == []
    assert library.cases.value == (replace(kept, stain="Giemsa"),)


def test_annotations_come_in_with_or_without_the_offset_and_go_out(
    bench, use, pick, told, qtbot, pink_slide, tmp_path
):
    open_slide(bench, qtbot, pink_slide)
    slide = bench.session.slide.value
    slide.info = replace(slide.info, bounds=Region(100, 200, 2000, 1000))
    (tmp_path / "a.geojson").write_text('{"geometry":{"type":"Point","coordinates":[10,20]}}')
    for shifted in (True, False):
        pick(tmp_path / "a.geojson")
        bench.actions["Annotations from QuPath, ASAP or ImageScope…"].trigger()
        dialog = asked(bench, qtbot)
        if not shifted:
            tick(dialog, "offset")
        dialog.confirm.click()
        told("Took 1 × point.")
    assert [a.points for a in use(lambda p: p.all(Annotation))] == [((110, 220),), ((10, 20),)]
    pick(tmp_path / "out.geojson")
    bench.actions["Annotations for QuPath…"].trigger()
    asked(bench, qtbot).confirm.click()
    told("Wrote 2 objects")
    first = json.loads((tmp_path / "out.geojson").read_text())["features"][0]
    assert first["geometry"]["coordinates"] == [10, 20]


def test_votes_go_out_as_csv_and_as_a_table_that_comes_back(
    bench, jobs, use, pick, told, qtbot, tmp_path
):
    bench.actions["Votes as CSV…"].trigger()
    told("no votes to export")
    use(lambda project: [vote(project, reader=name) for name in ("Reader A", "Reader B")])
    for action, news in (("Votes as CSV…", "2 rows"), ("Consensus as CSV…", "consensus on")):
        pick(tmp_path / "out.csv")
        bench.actions[action].trigger()
        told(news)
    pick(tmp_path / "table")
    bench.actions["Labelled images as a table…"].trigger()
    qtbot.waitUntil(lambda: "folder" in jobs[-1][0].arguments)
    job, ticket = jobs[-1]
    ticket.outcome.set_result(job.run(lambda _: None))
    told("Wrote 1 labelled image")
    pick(tmp_path / "table" / "labels.csv")
    bench.actions["A table of labelled images…"].trigger()
    asked(bench, qtbot).confirm.click()
    told("with 2 new votes")
    assert len(use(lambda project: project.all(Vote))) == 4

import pytest

from histogui.analysis.explain import classify, explain
from histogui.domain.drawing import Annotation
from histogui.domain.region import Region
from histogui.domain.task import NUCLEI
from histogui.examples.from_project import read_project
from histogui.project import annotations, cases
from histogui.project.store import Project
from histogui.results import correcting
from histogui.results.human import human_work, lay_over
from histogui.slides import open_slide
from tests.analysis.slides import all_outlines, analysed, said_of, smear_at


def reviewed(project, found):
    work = human_work(project, found.request)
    classify(found.request, lay_over(found, work).awaiting)
    return lay_over(found, work)


def test_a_redrawn_nucleus_is_classified_and_no_analysis_changes_human_work(tmp_path):
    path = tmp_path / "smear.tiff"
    smear_at(path, [(40, 40), (80, 40), (60, 90)], 130, 130)
    found = analysed(path, "thyroid")
    request, old = found.request, all_outlines(found)[0]
    with Project.open(tmp_path / "project") as project, open_slide(path) as slide:
        cases.add_slide(project, request.fingerprint, path)
        annotations.draw(project, Annotation("a", request.fingerprint, "ruler", ((0, 0), (9, 9))))
        correcting.redraw(project, found, old.mean(axis=0) + (old - old.mean(axis=0)) * 1.5)
        results = reviewed(project, found)
        ((id, ring),) = results.drawn.items()
        row, said = results.row_of(id), said_of(request, explain(request, ring, keys=[]))
        assert len(results.ids) == 3
        assert results.shapes.area_um2[row] == pytest.approx(2.25 * found.shapes.area_um2[0], 0.01)
        assert results.probabilities[row] == pytest.approx(said, abs=1e-4)
        assert results.probabilities[row] != pytest.approx(found.probabilities[0], abs=1e-3)

        correcting.vouch(
            project, results, correcting.read_region(results, slide, Region(0, 0, 250, 250))
        )
        records = project.database.records()
        request.path.unlink()
        for model in ("thyroid", "nuclei"):
            again = reviewed(project, analysed(path, model))
            assert (again.drawn, len(again.ids)) == ({id: ring}, 3)
        assert project.database.records() == records
    assert len(read_project(tmp_path / "project", NUCLEI).items) == 1

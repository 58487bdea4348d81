from histogui.domain.region import Region
from histogui.domain.task import COLORECTAL, SERRATED
from histogui.project import glimpses
from histogui.project.conclusions import conclude
from histogui.project.glimpses import Sight
from tests.analysis import polyps
from tests.analysis.slides import analysed
from tests.report.reading import add_case


def test_a_small_focus_leads_its_fragment(project, written, tmp_path, tmp_path_factory):
    model = polyps.approved(COLORECTAL, tmp_path_factory)
    results = analysed(polyps.polyp_slide(tmp_path / "polyp.tiff"), model)
    conclude(project, add_case(project, results.request.slide), "Adenocarcinoma", "")
    text = written(reader="Reader A")
    assert "Reader’s conclusion Adenocarcinoma Reader A" in text
    assert "F2 · polyp.tiff Adenocarcinoma" in text
    assert "F1 · polyp.tiff Serrated adenoma" in text
    assert "1 · Adenocarcinoma" in text
    assert "2 · Serrated adenoma" in text
    assert model.card.version in text
    assert "Adequacy" not in text
    map_seen = Sight("Reader A", results.request.fingerprint, "tile", "model")
    assert glimpses.seen([(map_seen, Region.around(*polyps.at(1.5, 4.5), 2))]) == [True]


def test_suspected_neoplasia_is_told_beside_hp_or_ssa(project, written, tmp_path, tmp_path_factory):
    screener, model = (polyps.approved(task, tmp_path_factory) for task in (COLORECTAL, SERRATED))
    results = analysed(polyps.polyp_slide(tmp_path / "polyp.tiff"), model, screener=screener)
    add_case(project, results.request.slide)
    text = written()
    assert "Neoplasia or carcinoma is suspected" in text
    assert "1 · SSA/SSL" in text
    assert "nan" not in text.split()
    assert screener.card.version in text

"""Adequacy, the conclusion and the report, in the window."""

import pytest

from histogui.domain.errors import HistoGUIError
from histogui.domain.region import Region
from histogui.gui.adequacy.round import Round
from histogui.gui.analysis.feed import ResultsFeed, request_in
from histogui.gui.report import COUNTS, LABELS, REPORT
from histogui.gui.summary import SummaryPanel
from histogui.gui.table import Table
from histogui.project import cases
from histogui.project.conclusions import own_conclusion
from histogui.results.grid import Grid
from tests.gui.driving import open_slide, press, words
from tests.gui.lab.choosing import asked, photographs, tick
from tests.report.reading import add_case
from tests.report.test_file import labelled_slide
from tests.results import planted


def rows(*sizes):
    return [place for at, size in enumerate(sizes) for place in planted.row(50, 60 + 70 * at, size)]


def at_group(bench, qtbot, nuclei):
    going = bench.part(Round)
    qtbot.waitUntil(lambda: bool(going.in_view.value) and going.in_view.value.nuclei == nuclei)
    assert bench.session.camera.value.region.contains(*going.in_view.value.outline[0])


def summary_says(bench, qtbot, text):
    qtbot.waitUntil(lambda: text in words(bench.part(SummaryPanel)))


def test_the_reader_goes_round_the_groups_to_six(bench, plant, qtbot, told):
    plant(0, rows(9, *range(10, 17)), [0.1] * 100)
    summary_says(bench, qtbot, "Not judged: 7 groups")
    press(bench, qtbot, "G")
    for nuclei, key in zip(range(16, 9, -1), "YXYYYYY", strict=True):
        at_group(bench, qtbot, nuclei)
        press(bench, qtbot, key)
        press(bench, qtbot, key)  # a bounce must not judge the next group unseen
    told("6 groups confirmed: the rule of six is met.")
    press(bench, qtbot, "Ctrl+Z")
    summary_says(bench, qtbot, "5 of 6 groups confirmed")
    press(bench, qtbot, "G")
    at_group(bench, qtbot, 10)
    press(bench, qtbot, "H")
    assert "confirmed" not in words(bench.window)
    assert bench.part(Round).current.value is None


def test_the_round_and_the_counts_span_a_cases_photographs(bench, use, qtbot, tmp_path):
    paths = photographs(tmp_path / "C-1", 3)
    preset = use(lambda project: cases.save_preset(project, "Camera", 100, 50))
    use(lambda project: add_case(project, *paths, preset=preset, pooled=True))
    for path, size in zip(paths, (12, 11), strict=False):
        open_slide(bench, qtbot, path)
        request, grid = request_in(bench.session), Grid(Region(0, 0, 800, 600), 999, 999, 0.5, 0.5)
        planted.store(request, planted.area(request, 0, rows(size), float(size == 12)), grid=grid)
        bench.part(ResultsFeed).refresh(at_once=True)
        qtbot.waitUntil(lambda: bench.session.results.value is not None)
    summary_says(bench, qtbot, "Not judged: 2 groups")
    press(bench, qtbot, "G")
    for nuclei, path in zip((12, 11), paths, strict=False):
        at_group(bench, qtbot, nuclei)
        assert bench.session.slide.value.info.path == path
        press(bench, qtbot, "Y")
    summary_says(bench, qtbot, "2 of 6 groups confirmed")

    bench.actions[COUNTS].trigger()
    dialog = asked(bench, qtbot)
    grouped = dialog.findChildren(Table)[0]
    assert [grouped.topLevelItem(at).text(2) for at in range(3)] == [
        "12 of 23",
        "12 of 12",
        "0 of 11",
    ]
    assert "field 2.png" in words(dialog)


@pytest.fixture
def concluding(bench, plant, qtbot):
    """The dialog, for a slide that was in no case."""

    def concluding():
        bench.actions[REPORT].trigger()
        asked(bench, qtbot).confirm.click()
        return asked(bench, qtbot)

    return concluding


def test_the_conclusion_is_the_readers_and_the_report_is_a_job(
    bench, concluding, jobs, use, pick, qtbot, told, tmp_path
):
    dialog = concluding()
    assert dialog.category.value == ""
    dialog.category.set("Bethesda II: Benign")
    dialog.comment.setPlainText("Colloid nodule")
    pick(tmp_path / "pink.pdf")
    dialog.confirm.click()
    qtbot.waitUntil(lambda: jobs[-1][0].title == "The report")
    job, ticket = jobs[-1]
    assert (job.arguments["blind"], job.arguments["with_labels"]) == (False, False)
    saved = use(lambda project: own_conclusion(project, cases.find_case(project, "pink")))
    assert (saved.category, saved.case) == ("Bethesda II: Benign", job.arguments["case"])
    ticket.outcome.set_result([])
    told("Wrote")
    bench.actions[REPORT].trigger()
    assert asked(bench, qtbot).comment.toPlainText() == "Colloid nodule"


def test_a_blind_reader_gets_a_blind_report_or_a_warning(bench, concluding):
    bench.session.model_shown.set(False)
    dialog = concluding()
    assert not dialog.everything.isChecked()
    assert "reading blind" not in words(dialog)
    dialog.everything.click()
    assert "will not be blind" in words(dialog)


def test_a_conclusion_that_cannot_be_saved_stays_in_the_dialog(
    concluding, qtbot, told, monkeypatch
):
    def fail(*_, **__):
        raise HistoGUIError("The disk is full.")

    monkeypatch.setattr("histogui.gui.report.concluding.conclude", fail)
    dialog = concluding()
    dialog.comment.setPlainText("Much typing")
    tick(dialog, "conclusion only")
    told("The disk is full.")
    assert (dialog.isVisible(), dialog.confirm.isEnabled()) == (True, True)


def test_the_label_is_shown_when_asked_for(bench, qtbot, tmp_path):
    open_slide(bench, qtbot, labelled_slide(tmp_path / "slide.ome.tif"))
    bench.actions[LABELS].trigger()
    assert "LABEL" in words(asked(bench, qtbot))

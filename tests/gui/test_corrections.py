from dataclasses import replace

import numpy as np
import pytest

from histogui.domain.errors import HistoGUIError
from histogui.gui.corrections.bar import CorrectionBar
from histogui.gui.drawing.sheet import Sheet
from histogui.gui.gallery.panel import Gallery
from histogui.gui.summary import SummaryPanel
from histogui.results.store import open_store
from tests.gui.driving import drag, open_slide, press, words
from tests.results.planted import RING


@pytest.fixture
def close_up(bench, plant):
    plant(0, [(900, 500), (918, 500), (960, 500)], [0.1, 0.1, 0.1])
    bench.session.look(replace(bench.session.camera.value, x=950, y=510, zoom=3))


def asked(jobs):
    return [x for x in jobs if "drawn" in x[0].arguments and not x[1].outcome.done()]


def classify(jobs, qtbot):
    """In the worker's stead."""
    qtbot.waitUntil(lambda: bool(asked(jobs)))
    ((job, ticket),) = asked(jobs)
    request, drawn = job.arguments["request"], job.arguments["drawn"]
    with open_store(request.path) as store:
        store.add_opinions(drawn, np.full((len(drawn), 1 + len(request.model.card.outputs)), 0.9))
    ticket.outcome.set_result(None)


def wait_for(bench, qtbot, places):
    """Until the results, the summary and the gallery hold just these nuclei."""

    def check():
        results, summary = bench.session.results.value, bench.part(SummaryPanel).summary.value
        assert results
        assert summary
        assert summary.count == len(bench.part(Gallery).items.lineup.value) == len(places)
        assert sorted(map(tuple, results.shapes.centres.round().tolist())) == places

    qtbot.waitUntil(check)


def around(x, y, scale=1):
    return [*(scale * RING + (x, y)), scale * RING[0] + (x, y)]


def test_every_correction_reaches_the_panels_and_outlasts_a_restart(
    bench, close_up, jobs, qtbot, start, pink_slide
):
    session = bench.session
    press(bench, qtbot, "N")
    drag(bench, qtbot, *around(900, 540))
    classify(jobs, qtbot)
    wait_for(bench, qtbot, [(900, 500), (900, 540), (918, 500), (960, 500)])
    assert session.selection.value == tuple(session.results.value.drawn)
    assert bench.part(SummaryPanel).summary.value.calls["inclusion"] == 1
    press(bench, qtbot, "Shift+N")
    drag(bench, qtbot, *around(962, 500, 1.2))
    classify(jobs, qtbot)
    wait_for(bench, qtbot, [(900, 500), (900, 540), (918, 500), (962, 500)])
    press(bench, qtbot, "K")
    drag(bench, qtbot, (962, 480), (962, 520))
    classify(jobs, qtbot)
    wait_for(bench, qtbot, [(900, 500), (900, 540), (918, 500), (958, 500), (966, 500)])
    session.selection.set((0, 1))
    press(bench, qtbot, "J")
    classify(jobs, qtbot)
    wait_for(bench, qtbot, [(900, 540), (909, 500), (958, 500), (966, 500)])
    press(bench, qtbot, "Delete")
    wait_for(bench, qtbot, [(900, 540), (958, 500), (966, 500)])
    assert session.selection.value == ()
    press(bench, qtbot, "Ctrl+Z")
    wait_for(bench, qtbot, [(900, 540), (909, 500), (958, 500), (966, 500)])

    bench = start()
    open_slide(bench, qtbot, pink_slide)
    wait_for(bench, qtbot, [(900, 540), (909, 500), (958, 500), (966, 500)])
    assert not asked(jobs)


@pytest.mark.parametrize(
    ("key", "path", "advice"),
    [
        ("N", around(1030, 520), "has not been analysed"),
        ("Shift+N", around(900, 540), "touches no nucleus"),
        ("K", [(960, 480), (960, 500)], "does not divide"),
    ],
)
def test_a_slip_is_explained_and_changes_nothing(bench, close_up, qtbot, key, path, advice):
    before = bench.session.results.value
    press(bench, qtbot, key)
    drag(bench, qtbot, *path)
    qtbot.waitUntil(lambda: advice in words(bench.window.findChild(CorrectionBar)))
    assert bench.session.results.value is before


def test_only_an_analysed_rectangle_is_marked_as_fully_corrected(bench, close_up, qtbot):
    sheet, bar = bench.part(Sheet), bench.window.findChild(CorrectionBar)
    for right, outcome in ((1040, "has not been analysed"), (940, "with 2 nuclei")):
        sheet.add(sheet.sketch("rectangle", [(880, 480), (right, 520)]))
        press(bench, qtbot, "Shift+E")
        qtbot.waitUntil(lambda outcome=outcome: outcome in words(bar))
    qtbot.waitUntil(lambda: len(sheet.marks.value.regions) == 1)
    sheet.select(sheet.marks.value.by_id[next(iter(sheet.marks.value.regions))])
    assert sheet.editable.value is None
    press(bench, qtbot, "Delete")
    qtbot.waitUntil(lambda: not sheet.marks.value.regions)


def test_a_nucleus_that_could_not_be_classified_is_owned_up_to(bench, close_up, jobs, qtbot):
    press(bench, qtbot, "N")
    drag(bench, qtbot, *around(900, 540))
    qtbot.waitUntil(lambda: bool(asked(jobs)))
    asked(jobs)[0][1].outcome.set_exception(HistoGUIError("The slide has gone."))
    qtbot.waitUntil(lambda: "unclassified" in bench.session.notices.value)
    bench.session.notices.value["unclassified"].run()
    classify(jobs, qtbot)
    wait_for(bench, qtbot, [(900, 500), (900, 540), (918, 500), (960, 500)])
    assert "unclassified" not in bench.session.notices.value

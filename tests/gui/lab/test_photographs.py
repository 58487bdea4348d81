from dataclasses import replace

import numpy as np
import pytest

from histogui.domain.region import Region
from histogui.gui.gallery.panel import Gallery
from histogui.gui.state.lineup import OVERALL, Lineup, Order, line_up
from histogui.gui.summary import SummaryPanel
from histogui.gui.viewer.canvas import Viewer
from histogui.gui.voting.queues import open_check_queue
from histogui.jobs.worker import WorkerLost
from histogui.project import cases
from histogui.results.grid import Grid
from tests.gui.driving import LEFT, click_card, on_screen, words
from tests.gui.lab.choosing import asked, photographs
from tests.results import planted

GRID = Grid(Region(0, 0, 800, 600), 1000, 1000, 0.5, 0.5)


def found(request, *probabilities):
    centres = planted.row(100, 100, len(probabilities), apart=100)
    area = planted.area(request, 0, centres, np.reshape(probabilities, (-1, 1)))
    return planted.store(request, area, grid=GRID)


def test_a_preset_is_measured_and_serves_the_whole_folder(bench, library, qtbot, tmp_path):
    photographs(tmp_path / "C-17", 3)
    bench.session.asked_to_open.emit([tmp_path / "C-17"])
    asked(bench, qtbot).confirm.click()
    qtbot.waitUntil(lambda: bench.session.album.value is not None)
    qtbot.mousePress(bench.part(Viewer), LEFT, pos=on_screen(bench, 200, 400))
    qtbot.mouseRelease(bench.part(Viewer), LEFT, pos=on_screen(bench, 600, 400))
    dialog = asked(bench, qtbot)
    dialog.name.setText("Camera 40×")
    for wrong in ("", "0.1", "inf"):
        dialog.length.setText(wrong)
        dialog.confirm.click()
        assert "Type its length in µm" in words(dialog)
    dialog.length.setText("100,0")
    dialog.confirm.click()
    qtbot.waitUntil(lambda: bench.session.mpp.value == pytest.approx(0.25, 0.01))
    assert [e.scale.source for e in library.entries.value] == ["camera preset Camera 40×"] * 3
    assert [case.name for case in library.cases.value] == ["C-17"]


def test_two_folders_of_one_name_do_not_become_one_case(bench, use, qtbot, tmp_path):
    use(lambda project: cases.add_case(project, "40X"))
    bench.session.asked_to_open.emit(photographs(tmp_path / "40x", 2))
    dialog = asked(bench, qtbot)
    dialog.confirm.click()
    assert "There is a case 40x already" in words(dialog)


def analysing_three(bench, jobs, use, qtbot, tmp_path):
    """Open a case of three photographs, and ask for its analysis."""
    preset = use(lambda project: cases.save_preset(project, "Camera", 100, 50))
    paths = photographs(tmp_path / "C-17", 3)
    bench.session.asked_to_open.emit([tmp_path / "C-17"])
    dialog = asked(bench, qtbot)
    dialog.preset.set(preset)
    dialog.confirm.click()
    qtbot.waitUntil(lambda: bool(bench.session.album.value and bench.session.mpp.value))

    bench.actions["Analyse the whole slide"].trigger()
    qtbot.waitUntil(lambda: "requests" in jobs[-1][0].arguments)
    return paths


def test_one_gallery_and_one_summary_span_the_photographs(bench, jobs, use, qtbot, tmp_path):
    paths = analysing_three(bench, jobs, use, qtbot, tmp_path)
    job, ticket = jobs[-1]
    first, second, _ = job.arguments["requests"]
    found(first, 0.2, 0.8), found(second, 0.9, 0.6)
    ticket.outcome.set_result([])
    session, items, summary = bench.session, bench.part(Gallery).items, bench.part(SummaryPanel)
    qtbot.waitUntil(lambda: len(items.lineup.value) == 4 and items.lineup.value.in_order)
    qtbot.waitUntil(lambda: "3 of 4" in words(summary))
    assert "2 of 3 photographs analysed" in words(summary)

    def at(photograph, item):
        return session.slide.value.info.path == paths[photograph] and session.current.value == item

    order = items.lineup.value.ids.tolist()
    click_card(bench, qtbot, 0)
    for photograph, item in [(1, 0), (0, 1), (1, 1), (0, 0)]:
        qtbot.waitUntil(lambda photograph=photograph, item=item: at(photograph, item))
        assert items.queue_of_selection() == "most suspicious"
        assert bench.window.focusWidget() is bench.part(Gallery).grid
        bench.actions["Next item"].trigger()
    assert items.lineup.value.ids.tolist() == order

    session.model_shown.set(False)
    assert "3 of 4" not in words(summary)
    open_check_queue(bench)
    visited = set()
    while len(visited) < 4:
        qtbot.waitUntil(lambda: session.current.value is not None and items.place == len(visited))
        assert items.queue_of_selection() == "random"
        visited.add((session.slide.value.info.name, session.current.value))
        bench.actions["Next item"].trigger()


def test_a_photograph_that_kills_the_worker_costs_no_other(bench, jobs, use, qtbot, tmp_path):
    paths = analysing_three(bench, jobs, use, qtbot, tmp_path)
    jobs[-1][1].outcome.set_exception(WorkerLost())
    qtbot.waitUntil(lambda: len(jobs[-1][0].arguments.get("requests", ())) == 2)
    assert [request.slide for request in jobs[-1][0].arguments["requests"]] == paths[1:]
    jobs[-1][1].outcome.set_result([])
    qtbot.waitUntil(lambda: paths[0].name in bench.window.messages.text)


def test_other_orders_draw_on_each_photograph_in_proportion():
    small, large = (replace(planted.request(), fingerprint=name) for name in "ab")
    sources = found(small, 0.9, 0.9), None, found(large, *[0.1] * 6)
    lineup = line_up(sources, Order("Any", lambda results, _: results.asked), (), Lineup())
    assert sorted(lineup.at(place).slide for place in range(4)) == list("abbb")
    assert line_up(sources, OVERALL, (), Lineup()).span(0, 1) in [(0, 1), (1, 0)]

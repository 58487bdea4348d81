"""The Review page, on results with chosen contents."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from histogui.domain.errors import Cancelled
from histogui.domain.region import Region
from histogui.gui.analysis.runs import Analyses
from histogui.gui.gallery.panel import Gallery
from histogui.gui.inspector.panel import Inspector
from histogui.gui.state.colouring import PLAIN_RGB
from histogui.gui.state.lineup import Order
from histogui.gui.summary import SummaryPanel
from histogui.gui.viewer.canvas import Viewer
from histogui.gui.widgets import label
from histogui.results.explanation import Explanation
from tests.gui.driving import LEFT, PINK, click_card, colour_at, on_screen, open_slide, words

THREE = [(100, 100), (300, 300), (500, 500)]


def xs(bench):
    """The gallery's items, by where they lie."""
    results, ids = bench.session.results.value, bench.part(Gallery).items.lineup.value.ids
    return [round(results.shapes.centres[results.row_of(id), 0]) for id in ids]


def near(colour, expected):
    return np.abs(np.subtract(colour, expected)).max() < 12


def test_a_rectangle_is_drawn_analysed_and_cancelled(bench, jobs, qtbot, pink_slide):
    open_slide(bench, qtbot, pink_slide)
    qtbot.waitUntil(lambda: near(colour_at(bench, 1500, 1000), PINK))
    viewer, analyse = bench.part(Viewer), bench.actions["Analyse the rectangle"]
    assert not analyse.isEnabled()
    qtbot.keyClick(viewer, Qt.Key.Key_R)
    qtbot.mousePress(viewer, LEFT, pos=on_screen(bench, 2000, 1200))
    qtbot.mouseRelease(viewer, LEFT, pos=on_screen(bench, 1000, 800))
    analyse.trigger()
    job, ticket = jobs[-1]
    region = job.arguments["request"].region
    assert (region.x, region.y, region.width) == pytest.approx((1000, 800, 1000), abs=8)

    bench.actions["Cancel the analysis"].trigger()
    assert ticket._cancel.is_set()
    ticket.outcome.set_exception(Cancelled())
    qtbot.waitUntil(lambda: not bench.part(Analyses).busy.value)
    assert bench.window.messages.text == ""


def test_the_order_holds_still_while_results_stream_in(bench, plant, qtbot):
    plant(0, THREE, [0.2, 0.6, 0.4])
    click_card(bench, qtbot, 0)
    plant(1, [(1500, 500)], [0.9])
    assert xs(bench) == [300, 500, 100, 1500]
    bench.actions["Rank again"].trigger()
    qtbot.waitUntil(lambda: xs(bench) == [1500, 300, 500, 100])
    bench.part(Gallery).items.having.set(frozenset({"inclusion"}))
    qtbot.waitUntil(lambda: xs(bench) == [1500, 300])
    assert "2 of 4 nucleated cells" in words(bench.part(Gallery))


def test_items_are_selected_by_key_by_range_and_on_the_slide(bench, plant, qtbot):
    plant(0, THREE, [0.2, 0.6, 0.4])
    session, viewer = bench.session, bench.part(Viewer)
    qtbot.keyClick(viewer, Qt.Key.Key_Return)
    assert (session.camera.value.x, session.selection.value) == (pytest.approx(300), (1,))
    click_card(bench, qtbot, 2, Qt.KeyboardModifier.ShiftModifier)
    assert session.selection.value == (1, 2, 0)
    qtbot.mouseClick(viewer, LEFT, pos=on_screen(bench, 103, 98))
    assert session.selection.value == (0,)
    qtbot.mouseClick(viewer, LEFT, pos=on_screen(bench, 130, 100))
    assert session.selection.value == ()


def test_a_stale_heatmap_is_cancelled_and_never_shown(bench, jobs, plant, qtbot):
    plant(0, THREE, [0.2, 0.6, 0.4])
    jobs.clear()
    for count in (1, 2):
        bench.actions["Next item"].trigger()
        qtbot.waitUntil(lambda count=count: len(jobs) == count)
    answers = []
    for job, ticket in reversed(jobs):
        heat = {job.arguments["keys"][0]: np.ones((4, 4))}
        picture = np.zeros((4, 4, 3), np.uint8)
        answers.append(Explanation(Region(len(answers), 0, 1, 1), picture, heat))
        ticket.outcome.set_result(answers[-1])
    qtbot.wait(20)
    assert jobs[0][1]._cancel.is_set()
    assert bench.part(Inspector).inspection.explanation.value is answers[0]


def test_one_switch_hides_all_that_the_model_says(bench, plant, qtbot):
    plant(0, THREE, [0.2, 0.61, 0.4])
    inspector = bench.part(Inspector)
    inspector.labels.add_control(lambda shown: label(f"ask {shown.key}"))
    bench.actions["Next item"].trigger()
    bench.actions["Fill detections"].trigger()
    qtbot.waitUntil(lambda: "1 of 3" in words(bench.part(SummaryPanel)))
    qtbot.waitUntil(lambda: "61% | ask elongation" in words(inspector))
    assert "Grooves | not validated" in words(inspector)
    qtbot.waitUntil(lambda: colour_at(bench, 300, 300)[2] < 140)  # orange, for the highest

    bench.actions["Show the model’s opinion"].trigger()
    qtbot.waitUntil(lambda: xs(bench) == [100, 300, 500])
    plain = 0.6 * np.array(PINK) + 0.4 * np.array(PLAIN_RGB)
    qtbot.waitUntil(lambda: near(colour_at(bench, 300, 300), plain))
    assert "%" not in words(inspector)
    assert "ask elongation" in words(inspector)
    assert " of 3" not in words(bench.window)
    assert inspector.views.close_up.heat is None

    bench.actions["Show detections"].trigger()
    assert near(colour_at(bench, 300, 300), PINK)


def test_results_return_with_their_slide_and_scale(bench, plant, qtbot, pink_slide):
    plant(0, THREE, [0.2, 0.6, 0.4])
    qtbot.waitUntil(lambda: "Not analysed | 1.2 mm²" in words(bench.window))
    bench.session.entered_mpp.set(0.25)
    assert bench.session.results.value is None
    assert not len(bench.part(Gallery).items.lineup.value)
    open_slide(bench, qtbot, pink_slide)
    qtbot.waitUntil(lambda: len(bench.part(Gallery).items.lineup.value) == 3)


@pytest.mark.parametrize(
    ("task", "probabilities", "counted", "shown"),
    [
        ("colorectal", [0, 0, 0.8, 0.2, 0, 0, 0], "1 tile", "Serrated adenoma | 80%"),
        ("nuclei", [], "1 nucleated cell", "8.0 | Long µm"),
    ],
)
def test_the_card_drives_gallery_and_inspector(
    bench, plant, qtbot, task, probabilities, counted, shown
):
    session, inspector = bench.session, bench.part(Inspector)
    session.model.set(next(model for model in session.models.value if model.card.name == task))
    plant(0, [(500, 500)], probabilities)
    click_card(bench, qtbot, 0)
    qtbot.waitUntil(lambda: shown in words(inspector))
    qtbot.waitUntil(lambda: not inspector.views.surroundings.picture.isNull())
    assert counted in words(bench.part(Gallery))


def test_features_can_add_an_order_a_badge_and_sections(bench, plant, qtbot):
    plant(0, THREE, [0.2, 0.6, 0.4])
    gallery, badged = bench.part(Gallery), set()
    backwards = Order("Backwards", lambda results, _: results.asked[::-1], from_model=False)
    gallery.items.add_order(backwards)
    gallery.items.order.set(backwards)
    gallery.grid.add_badge(lambda painter, place, item: badged.add(item.id))
    gallery.add_control(label("one"))
    bench.part(Inspector).add_section(label("two"))
    bench.part(SummaryPanel).add_section(label("three"))
    bench.window.add_to_header(label("four"))
    qtbot.waitUntil(lambda: xs(bench) == [500, 300, 100] and len(badged) == 3)
    click_card(bench, qtbot, 0)
    qtbot.waitUntil(lambda: {"one", "two", "three", "four"} <= {*words(bench.window).split(" | ")})

    lineup = gallery.items.lineup.value
    bench.session.model_shown.set(False)
    assert gallery.items.lineup.value is lineup

"""From a slide of tiles to a heatmap and a vote."""

import numpy as np
import pytest
from PySide6.QtWidgets import QPushButton

from histogui.catalog import library
from histogui.domain import task as tasks
from histogui.domain.region import Region
from histogui.examples.from_project import read_project
from histogui.gui.analysis.feed import request_in
from histogui.gui.analysis.models import ModelChoice
from histogui.gui.analysis.runs import Analyses
from histogui.gui.cases.tree import UNCERTAIN_FIRST, CaseTree
from histogui.gui.inspector.panel import Inspector
from histogui.gui.library.library import Library
from histogui.gui.tiles.fragments import FragmentList
from histogui.gui.tiles.heat import HeatOverlay
from histogui.gui.tiles.legend import MapLegend
from histogui.gui.tiles.region_panel import RegionPanel
from histogui.gui.training.page import TrainingPage
from histogui.gui.viewer.canvas import Viewer
from histogui.gui.voting.witness import Witness
from histogui.project import glimpses
from histogui.results.colours import GREY, colour_of
from tests.analysis.polyps import CARCINOMA, NORMAL, SERRATED, approved, at, polyp_slide
from tests.analysis.slides import write_pixels
from tests.gui import driving
from tests.gui.driving import LEFT, PINK, colour_at, on_screen, open_slide, words
from tests.gui.voting.reading import on_disk, press, use
from tests.results import planted

SLOW_MS = 180_000
SURE, UNSURE = [0, 0, 0.9, 0.1, 0, 0, 0], [0.4, 0.3, 0.3, 0, 0, 0, 0]


def choose(bench, task):
    models = bench.session.models.value
    bench.session.model.set(next(model for model in models if model.card.task.name == task.name))


def analyse(bench, qtbot, task):
    choose(bench, task)
    bench.actions["Analyse the whole slide"].trigger()
    listed, busy = bench.part(FragmentList).fragments, bench.part(Analyses).busy
    qtbot.waitUntil(lambda: len(listed.value) == 2 and not busy.value, timeout=SLOW_MS)


def shows(bench, point, colour):
    return np.allclose(colour_at(bench, *point), colour, atol=4)


def test_from_a_polyp_to_a_heatmap_and_a_vote(start, qtbot, tmp_path, tmp_path_factory):
    approved(tasks.COLORECTAL, tmp_path_factory)
    approved(tasks.SERRATED, tmp_path_factory)
    bench = start()
    legend, heat, inspector = bench.part(MapLegend), bench.part(HeatOverlay), bench.part(Inspector)
    open_slide(bench, qtbot, polyp_slide(tmp_path / "polyp.tif"))
    analyse(bench, qtbot, tasks.COLORECTAL)
    legend.slider.setValue(100)
    for key, x in ((NORMAL, 6), (SERRATED, 4), (CARCINOMA, 15)):
        colour = colour_of(tasks.COLORECTAL, key)
        qtbot.waitUntil(lambda x=x, colour=colour: shows(bench, at(x, 3), colour))
    assert "Normal mucosa" in words(legend)
    qtbot.waitUntil(lambda: bench.part(FragmentList).fragments.value[0].leading == CARCINOMA)
    assert bench.part(FragmentList).fragments.value[1].leading == SERRATED

    qtbot.mouseClick(bench.part(Viewer), LEFT, pos=on_screen(bench, *at(4, 3)))
    qtbot.waitUntil(lambda: heat.laid.value is not None, timeout=SLOW_MS)
    assert heat.laid.value.region.centre == pytest.approx(at(4, 3), abs=1)
    assert inspector.inspection.label.value.key == SERRATED
    assert not shows(bench, at(4, 3), colour_of(tasks.COLORECTAL, SERRATED))
    press(bench, qtbot, "3")
    (vote,) = on_disk(bench)
    assert (vote.answers, vote.circumstances.model_visible) == ({"label": SERRATED}, True)

    driving.press(bench, qtbot, "R")
    driving.drag(bench, qtbot, at(9, 1), at(12, 3), at(13, 5))
    panel = bench.part(RegionPanel)
    qtbot.waitUntil(lambda: "the strongest of" in words(panel), timeout=SLOW_MS)
    assert heat.laid.value.region.contains(*at(11, 3))
    press(bench, qtbot, "2")
    examples = read_project(bench.part(Library).folder.value, tasks.COLORECTAL).items
    taught = sorted(key for each in examples for key in each.readings[0].answers)
    assert taught == ["Polyp"] * 4 + [SERRATED]

    driving.press(bench, qtbot, "M")
    analyse(bench, qtbot, tasks.SERRATED)
    qtbot.mouseClick(bench.part(Viewer), LEFT, pos=on_screen(bench, *at(14.5, 3)))
    qtbot.waitUntil(lambda: "takes this for neoplasia or carcinoma" in words(inspector))
    assert "%" not in words(inspector)
    assert bench.window.messages.text == ""


def test_a_blind_reader_sees_no_map_and_one_who_saw_it_is_not_blind(bench, plant, qtbot, jobs):
    session, legend = bench.session, bench.part(MapLegend)
    use(bench, qtbot, lambda project: project.read_as("Reader A"))
    sight = glimpses.Sight("Reader A", session.slide.value.info.fingerprint, "tile", "model")

    def seen():
        bench.part(Witness).flush()
        use(bench, qtbot, lambda _: None)
        return glimpses.seen([(sight, Region.around(800, 500, 1))])[0]

    session.model_shown.set(False)
    choose(bench, tasks.COLORECTAL)
    legend.slider.setValue(100)
    plant(0, [(500, 500), (813, 500)], SURE + UNSURE)
    session.region.set(((0, 0), (700, 0), (700, 600), (0, 600)))
    qtbot.waitUntil(lambda: shows(bench, (813, 500), PINK))
    hidden = legend, bench.part(FragmentList), bench.part(RegionPanel)
    assert not any(part.isVisible() for part in hidden)
    assert not seen()

    session.model_shown.set(True)
    qtbot.waitUntil(lambda: shows(bench, (813, 500), GREY) and "Indeterminate" in words(legend))
    assert all(part.isVisible() for part in hidden)
    assert seen()
    session.feature.set(SERRATED)
    qtbot.waitUntil(lambda: "100%" in words(legend) and not shows(bench, (813, 500), GREY))
    assert colour_at(bench, 500, 500)[0] > 200 > colour_at(bench, 813, 500)[0]
    legend.slider.setValue(0)
    assert shows(bench, (813, 500), PINK)


def test_a_fragments_strongest_region_is_one_click_away(bench, plant, qtbot):
    choose(bench, tasks.COLORECTAL)
    plant(0, [(200, 500), (513, 500), (826, 500)], UNSURE + SURE + UNSURE)
    listed = bench.part(FragmentList)
    qtbot.waitUntil(lambda: "3 tiles: 1 Serrated adenoma, 2 indeterminate" in words(listed))
    (line,) = (b for b in listed.findChildren(QPushButton) if "this tile" in b.accessibleName())
    qtbot.mouseClick(line, LEFT)
    assert bench.part(Inspector).inspection.item.value.centre == pytest.approx((513, 500))


def test_uncertain_slides_come_first_unless_the_reader_is_blind(bench, qtbot, tmp_path):
    choose(bench, tasks.COLORECTAL)
    for shade, (name, given) in enumerate(
        {"a": None, "b": [SURE, SURE], "c": [SURE, UNSURE]}.items()
    ):
        pixels = np.full((300, 300, 3), 100 + 20 * shade, np.uint8)
        open_slide(bench, qtbot, write_pixels(tmp_path / f"{name}.tif", pixels, 0.5))
        if given:
            asked = request_in(bench.session)
            planted.store(asked, planted.area(asked, 0, [(100, 100), (200, 200)], given))
    tree = bench.part(CaseTree).tree

    def lines():
        items = map(tree.topLevelItem, range(tree.topLevelItemCount()))
        return [item.text(0) + item.text(1) for item in items]

    bench.actions[UNCERTAIN_FIRST].trigger()
    qtbot.waitUntil(lambda: lines() == ["c.tif 50% unsure", "b.tif 0% unsure", "a.tif"])
    bench.session.model_shown.set(False)
    assert lines() == ["a.tif", "b.tif", "c.tif"]


def test_choosing_colorectal_with_no_model_offers_to_train_one(jobs, start, qtbot, monkeypatch):
    others = [model for model in library.bundled_models() if model.card.task.unit != "tile"]
    monkeypatch.setattr(library, "bundled_models", lambda: others)
    monkeypatch.setattr("histogui.gui.analysis.models.all_models", library.all_models)
    bench = start()
    choice = bench.part(ModelChoice)
    choice.activated.emit(choice.findText(f"{tasks.COLORECTAL.title} (no model yet)…"))
    offered = bench.part(TrainingPage).findChildren(QPushButton)
    assert bench.window.page.value == "Training"
    expected = "Train from our votes"
    qtbot.waitUntil(lambda: expected in [each.text() for each in offered if each.isVisible()])

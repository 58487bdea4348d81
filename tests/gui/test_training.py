"""The Training and Models pages, with the tests standing in for the workers."""

import pytest
from PySide6.QtWidgets import QLineEdit

from histogui.catalog import library
from histogui.domain.errors import Cancelled, HistoGUIError
from histogui.domain.progress import silent
from histogui.gui.analysis.models import ModelChoice
from histogui.gui.library.library import Library
from histogui.gui.models.facts import drawbacks, verdict
from histogui.gui.models.page import ModelsPage
from histogui.gui.training.page import TrainingPage
from histogui.gui.training.runs import Runs
from histogui.training.recipe import PRESETS, Recipe
from tests.catalog.shelved import loadable
from tests.examples.tables import mhist_download, nucleus_table
from tests.gui.driving import words
from tests.gui.pressing import offered, press, question
from tests.results import planted
from tests.training.projects import TINY, take_in


def submitted(jobs, function):
    return [(job, ticket) for job, ticket in jobs if job.function.endswith(f":{function}")]


def carry_out(qtbot, jobs, function):
    qtbot.waitUntil(lambda: bool(submitted(jobs, function)))
    job, ticket = submitted(jobs, function)[-1]
    ticket.outcome.set_result(job.run(silent))


@pytest.fixture
def page(bench, qtbot):
    bench.window.page.set("Training")
    page = bench.part(TrainingPage)
    qtbot.waitUntil(lambda: page.inventory.value is not None, timeout=20_000)
    return page


@pytest.fixture
def voted(bench, page, qtbot, tmp_path):
    table = nucleus_table(tmp_path / "nuclei", items=12, groups=2)
    bench.part(Library).use(lambda project: take_in(project, table, test_cases=[0]))
    qtbot.waitUntil(lambda: page.inventory.value.items == 12, timeout=20_000)
    return page


def test_an_empty_project_is_led_to_voting(page):
    assert set(offered(page)) == {"Advanced…", "Cast check votes"}
    assert "40 more check votes needed, in at least 2 cases" in words(page)


def test_with_too_few_check_votes_it_trains_but_promises_no_calibration(voted):
    assert "34 more check votes needed, in at least 1 further case" in words(voted)
    assert "will not be calibrated" in words(voted)
    assert set(offered(voted)) == {"Train", "Advanced…", "Cast check votes"}


def test_a_run_that_the_window_closed_on_resumes_by_itself(voted, jobs, start, qtbot):
    press(qtbot, voted, "Train")
    assert "Train" not in offered(voted)
    qtbot.waitUntil(lambda: len(submitted(jobs, "carry_out")) == 1)
    start()
    qtbot.waitUntil(lambda: len(submitted(jobs, "carry_out")) == 2)
    first, second = (job.arguments for job, _ in submitted(jobs, "carry_out"))
    assert first == second


@pytest.mark.parametrize("ending", [Cancelled(), HistoGUIError("Training ended abruptly.")])
def test_a_run_that_was_stopped_waits_to_be_resumed(voted, jobs, start, qtbot, ending):
    press(qtbot, voted, "Train")
    qtbot.waitUntil(lambda: "Cancel" in offered(voted))
    submitted(jobs, "carry_out")[0][1].outcome.set_exception(ending)
    qtbot.waitUntil(lambda: "Resume" in offered(voted))
    bench = start()
    bench.window.page.set("Training")
    qtbot.waitUntil(lambda: not bench.part(Runs).busy.value)
    assert len(submitted(jobs, "carry_out")) == 1
    press(qtbot, bench.window, "Resume")
    qtbot.waitUntil(lambda: len(submitted(jobs, "carry_out")) == 2)


def test_advanced_offers_every_setting_and_the_papers_own(bench, page, qtbot):
    press(qtbot, page, "Advanced…")
    dialog = question(bench)
    assert dialog.recipe() == Recipe()
    for title, preset in zip(("Wei et al. 2022", "Huy et al. 2025"), PRESETS.values(), strict=True):
        press(qtbot, dialog, title)
        assert dialog.recipe() == preset
    dialog.fields["epochs"].setText("0")
    press(qtbot, dialog, "Use these settings")
    assert "Epochs: Input should be greater than 0." in words(dialog)
    press(qtbot, dialog, "Defaults")
    dialog.fields["learning_rate"].setText(" 0,0007 ")
    press(qtbot, dialog, "Use these settings")
    assert page.recipe.value == Recipe(learning_rate=0.0007)
    assert "With learning rate 0.0007." in words(page)


def test_choosing_serrated_with_no_model_leads_to_one_from_mhist(bench, jobs, qtbot, tmp_path):
    choice, before = bench.part(ModelChoice), bench.session.model.value
    choice.activated.emit(choice.findText("Serrated polyp: HP or SSA/SSL (no model yet)…"))
    assert (bench.window.page.value, bench.session.model.value) == ("Training", before)
    page = bench.part(TrainingPage)
    page.recipe.set(TINY.model_copy(update={"epochs": 1, "input_px": 32, "folds": 1}))
    press(qtbot, page, "Train from MHIST…")
    place, scale = sorted(question(bench).findChildren(QLineEdit), key=QLineEdit.text)
    assert scale.text() == "1.25"
    place.setText(str(mhist_download(tmp_path, items=16)))
    scale.setText("2,0")
    press(qtbot, question(bench), "Train")
    carry_out(qtbot, jobs, "carry_out")
    press(qtbot, page, "Compare and approve")
    qtbot.waitUntil(lambda: "Approve…" in offered(bench.window))
    assert "2 µm/px" in words(bench.window)
    assert "Not calibrated" in words(bench.window)
    assert "forbid passing on" in words(bench.window)
    assert library.model_in_use("serrated") is None


def test_only_intervals_apart_make_a_model_better_or_worse():
    card = library.model_in_use("thyroid").card

    def figures(**lows):
        per_label = {key: {"auc_low": low, "auc_high": low + 0.1} for key, low in lows.items()}
        return card.figures.model_copy(update={"per_label": per_label})

    own = figures(grooves=0.8, crowding=0.5, elongation=0.75, glassy=0.9)
    rival = figures(grooves=0.6, crowding=0.7, elongation=0.7)
    assert verdict(card, own, rival) == "Clearly better on: Grooves. Clearly worse on: Crowding."
    assert "No label" in verdict(card, own, own)


def test_an_approver_is_told_of_the_calls_that_would_be_lost():
    in_use = planted.model(not_validated=("grooves",)).card
    candidate = planted.model(not_validated=("grooves", "crowding")).card
    lost, unchecked = drawbacks(candidate, in_use)
    assert lost.endswith(": Crowding.")
    assert drawbacks(in_use, candidate) == [unchecked]


def test_a_model_is_exported_imported_and_approved_only_by_name(
    bench, jobs, qtbot, tmp_path, monkeypatch
):
    model, path = library.add(loadable(library.folder() / ".new")), tmp_path / "carried.histomodel"
    for dialog in ("choose_new_file", "choose_file"):
        monkeypatch.setattr(f"histogui.gui.models.handling.{dialog}", lambda *_: path)
    bench.window.page.set("Models")
    page = bench.part(ModelsPage)
    press(qtbot, page, "Export…")
    carry_out(qtbot, jobs, "export_model")
    model.folder.rename(tmp_path / "gone")
    press(qtbot, page, "Import a model…")
    press(qtbot, question(bench), "Import")
    carry_out(qtbot, jobs, "import_model")
    qtbot.waitUntil(lambda: "has not changed" in bench.window.messages.text)
    assert [each.card.version for each in library.lab_models()] == [model.card.version]
    press(qtbot, page, "Approve…")
    question(bench).findChild(QLineEdit).setText(" ")
    press(qtbot, question(bench), "Approve")
    assert "type your name" in words(question(bench))
    assert library.approvals() == ()

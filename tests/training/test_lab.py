import pytest
from safetensors.torch import load_file

from histogui.catalog import library
from histogui.catalog.comparison import last_comparison
from histogui.domain.errors import Cancelled, HistoGUIError
from histogui.domain.task import NUCLEI, THYROID
from histogui.project.annotations import mark_corrected
from histogui.project.patches import Patch, plan_patch
from histogui.project.placement import draw_side
from histogui.project.store import Project
from histogui.sample import Cell, Smear
from histogui.training import order as orders
from histogui.training.inventory import Evidence, take_inventory
from histogui.training.lab import carry_out, compare
from histogui.training.order import Order
from histogui.training.progress import TrainingProgress
from histogui.training.recipe import Recipe
from tests.examples.tables import nucleus_table, tile_table
from tests.project import work
from tests.training.projects import TINY, take_in


@pytest.fixture
def project(tmp_path):
    with Project.open(tmp_path / "project") as project:
        yield project


def place(project, task, recipe):
    as_of = project.database.latest
    return orders.place(Order(task=task, recipe=recipe, source=project.folder, as_of=as_of))


def test_a_stopped_run_resumes_to_the_same_model_though_voting_went_on(project, tmp_path):
    task = take_in(project, tile_table(tmp_path / "stripes", items=48))
    unbroken = carry_out(place(project, task, TINY))

    def stop(progress):
        if isinstance(progress, TrainingProgress) and progress.done > 520:
            raise Cancelled

    with pytest.raises(Cancelled):
        carry_out(place(project, task, TINY), stop)
    take_in(project, tile_table(tmp_path / "more", items=6, first_group=10), task=task)
    reports = []
    assert carry_out(orders.standing(), reports.append) == unbroken
    assert min(progress.done for progress in reports if progress.stage == "Training") > 500
    assert (orders.standing(), orders.workspace().exists()) == (None, False)
    assert library.model_in_use(task.name) is None


def test_an_order_keeps_its_start_when_another_model_is_approved(project):
    version = library.model_in_use("thyroid").card.version
    place(project, THYROID, Recipe())
    assert orders.standing().recipe.start == version


def test_checking_takes_just_the_votes_that_the_inventory_asks_for(project, tmp_path):
    bundled = library.model_in_use("thyroid")
    take_in(project, nucleus_table(tmp_path / "nuclei", items=52, groups=4), test_cases=[0])
    slide = next(name for name in "abcdef" if draw_side(name) == "train")
    work.vote(project, 100, work.INFORMED, slide, "Reader A")
    found = take_inventory(project.folder, THYROID, bundled.card)
    assert (found.items, found.trainable, found.calibrating.items_needed) == (53, 40, 1)
    assert found.testing == Evidence(13, 1)
    assert [(r.name, r.items, r.checked) for r in found.readers][-1] == ("Reader A", 1, 0)
    assert [case.name for case in found.cases if case.test] == ["case 0"]
    assert {count.label.key: count.answered for count in found.labels}["grooves"] == 53
    with pytest.raises(HistoGUIError, match="Only 39"):
        carry_out(place(project, THYROID, None))

    work.vote(project, 300, work.CHECK, slide)
    assert take_inventory(project.folder, THYROID, bundled.card).calibrating.items_needed == 0
    checked = carry_out(place(project, THYROID, None))
    assert checked.card.checked_locally
    before, after = load_file(bundled.weights), load_file(checked.weights)
    assert all(before[name].equal(after[name]) for name in before if "reference" not in name)
    figures = last_comparison(bundled.card.version, checked.card.version).figures
    assert [each.material.items for each in figures.values()] == [13, 13]
    assert library.model_in_use("thyroid") == bundled


def test_cases_that_the_model_has_learnt_from_no_longer_count(project, tmp_path):
    task = take_in(project, tile_table(tmp_path / "stripes", items=48))
    model = carry_out(place(project, task, TINY.model_copy(update={"epochs": 1})))
    assert take_inventory(project.folder, task, None).calibrating == Evidence(48, 6)
    assert take_inventory(project.folder, task, model.card).calibrating == Evidence(0, 0)
    with pytest.raises(HistoGUIError, match="no check votes in a test case"):
        compare(project.folder, model, model)


def test_outlines_are_trained_from_corrected_regions_and_compared(project):
    smear = Smear(60, 60, [Cell(x, y) for x in (15, 45) for y in (15, 45)])
    plan = plan_patch(NUCLEI, work.square(0, 0, 120), 0.5)
    patch = Patch.of(plan.region, smear.draw(0, 0, 120, 120, 0.5))
    for slide in {draw_side(name): name for name in "abcdefghijklmnop"}.values():
        mark_corrected(project, slide, patch, 0.5, smear.outlines(0.5))
    bundled = library.model_in_use("nuclei")
    found = take_inventory(project.folder, NUCLEI, bundled.card)
    assert (found.items, found.outlines, found.trainable, found.testing.items) == (2, 8, 1, 1)
    model = carry_out(place(project, bundled.card.task, Recipe(epochs=1, batch_size=130)))
    figures = last_comparison(model.card.version, model.card.parent).figures
    assert [each.overall["nuclei"] for each in figures.values()] == [4, 4]

"""The whole loop, with the bundled models in real workers."""

from PySide6.QtWidgets import QLineEdit

from histogui.gui.analysis.runs import Analyses
from histogui.gui.library.library import Library
from histogui.gui.models.page import ModelsPage
from histogui.gui.review import REVIEW
from histogui.gui.training.page import TrainingPage
from histogui.gui.training.runs import Runs
from histogui.gui.voting.booth import Booth
from histogui.project.history import audit_trail
from histogui.project.store import Project
from histogui.sample import Cell, Smear, write_smear
from histogui.training.recipe import Recipe
from tests.examples.tables import nucleus_table
from tests.gui.driving import open_slide, words
from tests.gui.pressing import press, question
from tests.training.projects import take_in

SLOW_MS = 180_000


def analyse(bench, qtbot):
    """Returns the version that the results name."""
    bench.window.page.set(REVIEW)
    bench.actions["Analyse the whole slide"].trigger()
    busy, results = bench.part(Analyses).busy, bench.session.results
    qtbot.waitUntil(lambda: bool(results.value) and not busy.value, timeout=SLOW_MS)
    return results.value.card.version


def sign(bench, qtbot, verb, reader):
    before, dialog = bench.session.model.value, question(bench)
    dialog.findChild(QLineEdit).setText(reader)
    press(qtbot, dialog, verb)
    qtbot.waitUntil(lambda: bench.session.model.value != before)


def test_vote_train_compare_approve_analyse_again_and_roll_back(start, qtbot, tmp_path):
    bench, table = start(), nucleus_table(tmp_path / "earlier", items=60)
    session, library = bench.session, bench.part(Library)
    bundled = session.model.value.card.version
    library.use(lambda project: take_in(project, table, test_cases=[0, 1]))
    cells = [Cell(x, y) for x in (30, 60, 90) for y in (30, 60, 90)]
    write_smear(tmp_path / "smear.tiff", Smear(120, 120, cells), 0.25)
    session.model_shown.set(False)
    open_slide(bench, qtbot, tmp_path / "smear.tiff")
    assert analyse(bench, qtbot) == bundled

    bench.window.page.set("Training")
    training = bench.part(TrainingPage)
    press(qtbot, training, "Cast check votes")
    qtbot.waitUntil(lambda: bench.part(Booth).poll.value is not None)
    bench.actions["Answer 1"].trigger()
    bench.actions["The rest are absent"].trigger()
    qtbot.waitUntil(lambda: bench.part(Booth).pending.value == 0)
    bench.window.page.set("Training")
    counted = training.inventory
    qtbot.waitUntil(lambda: bool(counted.value) and counted.value.items == 61, timeout=SLOW_MS)
    assert counted.value.calibrating.items + counted.value.testing.items == 61

    training.recipe.set(Recipe(epochs=1, folds=2, smoothing="none"))
    press(qtbot, training, "Train")
    qtbot.waitUntil(lambda: not bench.part(Runs).busy.value, timeout=SLOW_MS)
    made = bench.part(Runs).made.value
    assert made, bench.window.messages.text
    assert (made.card.parent, made.card.checked_locally) == (bundled, True)
    assert session.model.value.card.version == bundled

    press(qtbot, training, "Compare and approve")
    models = bench.part(ModelsPage)
    qtbot.waitUntil(lambda: "AGAINST THE MODEL IN USE" in words(models))
    candidate, in_use = models.evidence.figures.values()
    assert candidate.material == in_use.material
    assert candidate.material.items == counted.value.testing.items
    qtbot.waitUntil(lambda: not models.evidence.plot.image.isNull(), timeout=SLOW_MS)

    press(qtbot, models, "Approve…")
    sign(bench, qtbot, "Approve", "Reader B")
    assert session.results.value is None
    assert analyse(bench, qtbot) == made.card.version != bundled

    bench.window.page.set("Models")
    press(qtbot, models, "Roll back…")
    sign(bench, qtbot, "Roll back", "Reader A")
    qtbot.waitUntil(lambda: session.results.value is not None)
    assert session.results.value.card.version == bundled
    with Project.read(library.folder.value) as project:
        trail = [(n.action, n.reader) for n in audit_trail(project) if n.kind == "ModelApproval"]
    assert trail == [("roll back model", "Reader A"), ("approve model", "Reader B")]

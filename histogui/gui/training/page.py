"""One button that trains, one that checks, and what there is to do either with."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from histogui.domain.task import SERRATED
from histogui.gui.library.library import Library
from histogui.gui.models.shelf import TRAINING, ModelShelf
from histogui.gui.review import REVIEW
from histogui.gui.state.observable import Value, follow
from histogui.gui.training import advice
from histogui.gui.training.advanced import Advanced, summary
from histogui.gui.training.holdings import Holdings
from histogui.gui.training.mhist import ask_mhist
from histogui.gui.training.run_card import RunCard
from histogui.gui.training.runs import Runs
from histogui.gui.voting.queues import open_check_queue
from histogui.gui.widgets import Elided, button, column, frame, label, row, scrolling, styled
from histogui.gui.workbench import Workbench
from histogui.results import wording
from histogui.training.recipe import Recipe

if TYPE_CHECKING:
    from histogui.training.inventory import Inventory

_SET_ASIDE = "About one case in five is set aside for testing, and never teaches a model."
_CHECK_VOTE = "A check vote is cast blind, on an item drawn at random."


class TrainingPage(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench, self._library = bench, bench.part(Library)
        self._shelf = shelf = bench.part(ModelShelf)
        self._runs = runs = bench.part(Runs)
        self.recipe = recipe = Value(Recipe())
        self.inventory: Value[Inventory | None] = Value(None)

        self._in_use, self._plan = Elided(role="muted"), label(wrap=True)
        self._uncalibrated = label(
            "With too few check votes, the new model will not be calibrated.", "caution", wrap=True
        )
        self._settings = label(role="small", wrap=True)
        self._train = button("", lambda: runs.from_project(shelf.task.value, recipe.value))
        self._mhist = button(
            "Train from MHIST…", lambda: ask_mhist(bench, shelf.task.value, recipe.value)
        )
        self._review = button("Go to Review", partial(bench.window.page.set, REVIEW), "primary")
        advanced = button("Advanced…", lambda: Advanced(bench, recipe).open(), "link")
        starts = row(self._review, self._mhist, self._train, None, advanced)
        training = self._plan, self._uncalibrated, self._settings, None, starts

        self._calibrating, self._testing = label(wrap=True), label(wrap=True)
        self._meaning = label(role="small", wrap=True)
        self._vote = button("Cast check votes", lambda: open_check_queue(bench, shelf.task.value))
        self._check = button(
            "Check on our material", lambda: runs.from_project(shelf.task.value, None)
        )
        self._check.setToolTip("Measure and calibrate the model in use, without training it")
        checks = row(self._vote, self._check, None)
        checking = self._calibrating, self._testing, self._meaning, None, checks

        cards = row(gap=12)
        for heading, parts in (("TRAIN A NEW MODEL", training), ("MEASURE IT", checking)):
            cards.addWidget(frame(column(label(heading, "heading"), *parts, margin=16), "card"), 1)
        top = row(shelf.task_choice(), self._in_use, gap=12)
        top.setStretch(1, 1)
        self.run, self.holdings = RunCard(bench), Holdings()
        body = column(top, self.run, cards, self.holdings, None, gap=12, margin=(20, 16))
        self.setLayout(column(scrolling(frame(body))))

        shelf.task_name.on_change(lambda: recipe.set(Recipe()))
        shelf.task.on_change(self._forget_count)
        recipe.watch(self._show_settings)
        library = self._library
        sources = bench.window.page, library.state, shelf.task, shelf.in_use
        # Posted, so that counting does not compete with the building of the page.
        follow(partial(bench.background.post, self._count), *sources)
        follow(self._show, self.inventory, shelf.task, shelf.in_use, runs.busy)

    def _forget_count(self) -> None:
        self._bench.background.drop(self)
        self.inventory.set(None)

    def _count(self) -> None:
        folder, task = self._library.folder.value, self._shelf.task.value
        in_use = self._shelf.stock.value.in_use(task.name)

        def count() -> Inventory:
            from histogui.training.inventory import take_inventory  # slow to import

            assert folder is not None
            return take_inventory(folder, task, in_use.card if in_use else None)

        self._bench.background.drop(self)
        if folder and self._bench.window.page.value == TRAINING:
            self._bench.background.read(count, self.inventory.set, topic=self)

    def _show_settings(self, recipe: Recipe) -> None:
        self._settings.setText(summary(recipe))
        self._settings.setVisible(recipe != Recipe())

    def _show(self) -> None:
        found, task, in_use = self.inventory.value, self._shelf.task.value, self._shelf.in_use.value
        voted = task.kind != "outlines"
        calibration = wording.calibration(in_use.card) if in_use and voted else ""
        self._in_use.setText(f"In use: {in_use.card.version}. {calibration}" if in_use else "")
        self._plan.setText(advice.training(found, in_use) if found else "Counting your work…")
        self._calibrating.setText(advice.calibrating(found) if found else "")
        self._calibrating.setVisible(voted)
        self._testing.setText(advice.testing(found) if found else "")
        self._meaning.setText(f"{_CHECK_VOTE} {_SET_ASIDE}" if voted else _SET_ASIDE)
        self.holdings.setVisible(bool(found and found.items))
        if found:
            self.holdings.fill(found)
        self._offer()

    def _offer(self) -> None:
        """Of the buttons that apply, the one for the next step stands out."""
        found, task, in_use = self.inventory.value, self._shelf.task.value, self._shelf.in_use.value
        idle, voted = not self._runs.busy.value, task.kind != "outlines"
        trainable = bool(found and found.trainable)
        enough = bool(found and not found.calibrating.items_needed)
        self._uncalibrated.setVisible(voted and trainable and not enough)
        self._train.setText("Train" if in_use else "Train from our votes")
        styled(self._train, "primary" if trainable or in_use else "").setEnabled(idle and trainable)
        self._mhist.setVisible(task.name == SERRATED.name)
        styled(self._mhist, "" if trainable or in_use else "primary").setEnabled(idle)
        self._review.setVisible(bool(found) and not (voted or trainable))
        self._vote.setVisible(voted)
        styled(self._vote, "primary" if found and in_use and not trainable else "")
        self._check.setVisible(voted and in_use is not None)
        self._check.setEnabled(idle and enough)

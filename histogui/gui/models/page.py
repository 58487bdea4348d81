"""A task's versions on the left; on the right, all that is known of the chosen one."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from histogui.catalog.model import Model
from histogui.gui.models import facts
from histogui.gui.models.evidence import Evidence
from histogui.gui.models.handling import ask_approval, ask_export, ask_import
from histogui.gui.models.shelf import AWAITING, IN_USE, TRAINING, ModelShelf
from histogui.gui.state.observable import follow
from histogui.gui.widgets import Elided, button, column, frame, hint, label, refill, row, scrolling
from histogui.gui.workbench import Workbench

_ROLES = {IN_USE: "step", AWAITING: "called"}


class ModelsPage(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._shelf = shelf = bench.part(ModelShelf)
        self._versions, self._buttons, self._card = column(gap=2), row(), column()
        self._title, self._standing = Elided(role="figure"), label(role="muted")
        self.evidence = Evidence(bench)

        listed = scrolling(frame(column(self._versions, None)))
        importing = button("Import a model…", partial(ask_import, bench))
        side = frame(
            column(shelf.task_choice(), label("VERSIONS", "heading"), listed, importing, margin=16),
            "panel",
        )
        side.setFixedWidth(320)
        top = row(column(self._title, self._standing, gap=0), self._buttons)
        top.setStretch(0, 1)
        details = scrolling(frame(column(self.evidence, self._card, None, gap=12)))
        self._details = frame(column(top, details, gap=12, margin=(20, 16)))
        train = button("Train one", partial(bench.window.page.set, TRAINING), "primary")
        empty = hint("There is no model for this task yet.")
        self._empty = frame(column(None, empty, row(None, train, None), None))
        self.setLayout(row(side, self._details, self._empty, gap=0))
        follow(self._show, shelf.stock, shelf.task, shelf.selected)

    def _show(self) -> None:
        shelf, stock = self._shelf, self._shelf.stock.value
        task = shelf.task.value.name
        models, in_use = stock.of(task)[::-1], stock.in_use(task)
        chosen = (model for model in models if model.card.version == shelf.selected.value)
        model = next(chosen, next(iter(models), None))
        refill(self._versions, *(self._entry(each, each is model) for each in models))
        self._details.setVisible(model is not None)
        self._empty.setVisible(model is None)
        if model:
            self._title.setText(model.card.version)
            self._standing.setText(f"{model.card.name} · {stock.standing(model)}")
            refill(self._buttons, *self._actions(model))
            refill(self._card, self._described(model))
            self.evidence.show_model(model, in_use)

    def _entry(self, model: Model, chosen: bool) -> QPushButton:
        card, standing = model.card, self._shelf.stock.value.standing(model)
        entry = button("", partial(self._shelf.selected.set, card.version), "entry")
        entry.setCheckable(chosen)
        entry.setChecked(chosen)
        entry.clicked.connect(lambda: entry.setChecked(chosen))
        entry.setAccessibleName(card.version)
        name = row(Elided(card.version, "strong"), label(standing, _ROLES.get(standing, "small")))
        name.setStretch(0, 1)
        origin = Elided(f"{card.name} · {facts.when(card.created)}", "small")
        entry.setLayout(column(name, origin, gap=0, margin=(8, 6)))
        return entry

    def _actions(self, model: Model) -> list[QPushButton]:
        bench, stock, task = self._bench, self._shelf.stock.value, model.card.task.name
        export = button("Export…", partial(ask_export, bench, model))
        if model is stock.in_use(task):
            if earlier := stock.in_use(task, steps_back=1):
                back = partial(ask_approval, bench, earlier, "Roll back to")
                return [export, button("Roll back…", back)]
            return [export]
        if model.card.version in stock.successions[task]:
            back = partial(ask_approval, bench, model, "Roll back to")
            return [export, button("Roll back to this…", back)]
        approve = partial(ask_approval, bench, model, "Approve")
        return [export, button("Approve…", approve, "primary")]

    def _described(self, model: Model) -> QWidget:
        grid = QGridLayout()
        grid.setSpacing(10)
        grid.setColumnStretch(1, 1)
        lines = facts.described(model, self._shelf.stock.value)
        for line, (heading, text) in enumerate(lines.items()):
            value = label(text, wrap=True)
            value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            grid.addWidget(label(heading, "muted"), line, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(value, line, 1)
        settings = label(facts.settings(model.card), "small", wrap=True)
        return frame(
            column(label("MODEL CARD", "heading"), grid, settings, gap=10, margin=16), "card"
        )

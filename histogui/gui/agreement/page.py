"""The Agreement page: the figures on the left, the disagreements on the right."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from histogui.domain.task import NOT_TARGET
from histogui.gui.agreement.docket import Docket, disagreements
from histogui.gui.agreement.hearing import Hearing
from histogui.gui.agreement.study import Findings, Study
from histogui.gui.agreement.tables import (
    LABEL_HEADER,
    PAIR_HEADER,
    Row,
    kappa_cells,
    pair_rows,
    question_title,
)
from histogui.gui.state.observable import follow
from histogui.gui.table import Table
from histogui.gui.voting.booth import Booth
from histogui.gui.voting.deck import READ
from histogui.gui.widgets import Choice, button, column, frame, hint, label, row, scrolling
from histogui.gui.workbench import Workbench

_NO_VOTES = "Once two readers have voted blind on the same items, their agreement is shown here."
_METHOD = (
    "κ is 0 for agreement by chance and 1 for full agreement. It counts each reader’s first "
    "blind vote, and leaves out “cannot assess”."
)
_NO_CALL = (
    "The model makes no call on this for the items that were read blind: they are unlike what it "
    "learnt from, or the label is not validated."
)
_TOO_FEW = "No item has blind votes from two readers yet. A reading list gives them the same items."


class AgreementPage(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._model_shown = bench.session.model_shown
        self.study = study = Study(bench)
        self.docket = docket = Docket(study, bench.part(Booth))
        self.hearing = Hearing(bench, study, docket)
        self._questions: list[str] = []
        self._task, self._note = Choice("Task", study.chosen), label(role="small", wrap=True)
        self.labels, self.pairs = Table(10, selectable=True), Table(6)
        self.labels.itemSelectionChanged.connect(self._choose)
        self._pairs_title, self._model_note = label(role="heading"), label(role="small", wrap=True)
        self.compare = button("Compare with the model", study.compare_with_model)
        model = row(self._model_note, self.compare)
        model.setStretch(0, 1)
        parts = self._task, self._note, self.labels, self._pairs_title, self.pairs, model, None
        left = frame(column(scrolling(frame(column(*parts, gap=10, margin=16)))), "panel")
        left.setFixedWidth(560)
        self._full = frame(row(left, self.hearing, gap=0))

        self._hint = hint()
        self._go = button("Go to the reading lists", lambda: bench.window.page.set(READ), "primary")
        self._empty = frame(column(None, self._hint, row(None, self._go, None), None))
        self.setLayout(column(self._full, self._empty))
        follow(self._show, study.findings, study.counting)
        sources = study.findings, study.model, study.comparing, self._model_shown
        follow(self._show_pairs, docket.question, *sources)

    def _show(self) -> None:
        findings, counting = self.study.findings.value, self.study.counting.value
        self._full.setVisible(findings is not None)
        self._empty.setVisible(findings is None)
        self._hint.setText("Counting the votes…" if counting else _NO_VOTES)
        self._go.setVisible(not counting)
        if findings is None or counting:
            return
        self._task.offer([(task.title, task.name) for task in findings.tasks])
        self._task.setCurrentIndex(findings.tasks.index(findings.task))
        shared = any(one.readers.fleiss.items for one in findings.by_question.values())
        self._note.setText(_METHOD if shared else _TOO_FEW)
        asked = (*findings.by_question, NOT_TARGET.key)
        differ = {question: len(disagreements(findings, question)) for question in asked}
        self._questions = [q for q in asked if q in findings.by_question or differ[q]]
        question = self.docket.question
        if question.value not in self._questions:
            question.set(max(self._questions, key=differ.__getitem__))
        rows = [_label_row(findings, one, differ[one]) for one in self._questions]
        with QSignalBlocker(self.labels):  # the selection wanders while rows are removed
            self.labels.fill(LABEL_HEADER, rows)
            self.labels.select(self._questions.index(question.value))

    def _choose(self) -> None:
        if (place := self.labels.selected) is not None:
            self.docket.question.set(self._questions[place])

    def _show_pairs(self) -> None:
        findings, question = self.study.findings.value, self.docket.question.value
        if findings is None:
            return
        found, model = findings.by_question.get(question), self.study.model.value
        shown = self._model_shown.value
        self._pairs_title.setText(f"IN PAIRS: {question_title(findings.task, question).upper()}")
        self.pairs.fill(PAIR_HEADER, pair_rows(found, shown) if found else ())
        self.compare.setVisible(model is not None and shown)
        self.compare.setEnabled(not self.study.comparing.value)
        note = "This task has no model yet."
        if model and not shown:
            note = "The model stays hidden while you read blind."
        elif findings.opinions and found and not found.with_model:
            note = _NO_CALL
        elif model:
            note = f"Model {model.card.version}. Votes that it learnt from will flatter it."
        self._model_note.setText(note)


def _label_row(findings: Findings, question: str, differ: int) -> Row:
    found = findings.by_question.get(question)
    figures = kappa_cells(found.readers.fleiss) if found else ("", "", "")
    return question_title(findings.task, question), *figures, f"{differ:,}"

"""One disagreement: the item, every opinion side by side, and the final answer."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QWidget

from histogui.domain.ballot import Ballot
from histogui.domain.task import NOT_TARGET
from histogui.domain.telling import answer_in_words
from histogui.domain.vote import ABSENT, Vote
from histogui.gui.agreement import AGREEMENT
from histogui.gui.agreement.docket import Docket, verdicts
from histogui.gui.agreement.study import Findings, Study
from histogui.gui.agreement.tables import question_title
from histogui.gui.state.observable import follow
from histogui.gui.voting.booth import Booth
from histogui.gui.voting.kept_picture import KeptPicture
from histogui.gui.voting.poll import middle_of
from histogui.gui.voting.stepping import Stepper
from histogui.gui.voting.witness import Witness
from histogui.gui.widgets import (
    Elided,
    button,
    column,
    frame,
    hint,
    label,
    refill,
    row,
    styled,
    tooltip,
)
from histogui.gui.workbench import Workbench
from histogui.results import wording

_ACROSS = 4


class Hearing(QFrame):
    def __init__(self, bench: Workbench, study: Study, docket: Docket) -> None:
        super().__init__()
        self._bench, self._study, self._docket = bench, study, docket
        self._booth = booth = bench.part(Booth)
        self._title, self._where = Elided(role="title"), Elided(role="small")
        self.picture, self._empty, self._status = KeptPicture(bench), hint(), label(role="small")
        self._opinions, self._finals = column(), column()
        self._stepper = Stepper(self, docket.step)
        self.show_unread = button("", partial(docket.unread_shown.set, True), "link")
        self.show_unread.setToolTip("Your later votes on those that you look at will not be blind.")
        final = row(label("FINAL ANSWER", "heading"), None, self._status)
        self._case = frame(column(self._where, self.picture, self._opinions, final, self._finals))
        foot = row(None, self._stepper, self.show_unread, None)
        layout = column(self._title, self._case, self._empty, foot, margin=16)
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        for number in range(1, 10):
            QShortcut(QKeySequence(str(number)), self, autoRepeat=False).activated.connect(
                partial(self._press, number)
            )
        sources = docket.current, docket.listed, docket.place, docket.held_back, docket.question
        follow(self._show, *sources, booth.pending, bench.session.model_shown, bench.window.page)

    def _press(self, number: int) -> None:
        if findings := self._study.findings.value:
            for answer in verdicts(findings.task, self._docket.question.value)[number - 1 : number]:
                self._docket.adjudicate(answer)

    def _show(self) -> None:
        docket, findings = self._docket, self._study.findings.value
        if findings is None or self._bench.window.page.value != AGREEMENT:
            return
        ballot, listed, question = docket.current.value, docket.listed.value, docket.question.value
        place, held = docket.place.value, docket.held_back.value
        self._title.setText(f"Disagreements: {question_title(findings.task, question)}")
        self._case.setVisible(ballot is not None)
        self._empty.setVisible(ballot is None)
        self._stepper.setVisible(bool(listed))
        self._stepper.show_place(place, len(listed))
        styled(self.show_unread, "link" if listed else "primary").setVisible(held > 0)
        self.show_unread.setText(f"Show {held:,} that you have not read")
        if ballot is None:
            self._empty.setText(self._why_empty())
            return
        item = ballot.item
        self._where.setText(item.imported_as or findings.slide_names.get(item.slide, ""))
        self.picture.show_items(findings.task, [one.item for one in listed[place : place + 2]])
        refill(self._opinions, _grid(self._cards(findings, ballot), _ACROSS))
        answers = enumerate(verdicts(findings.task, question), 1)
        refill(self._finals, _grid([self._final(findings, ballot, *one) for one in answers], 3))
        settled = "Saved. The readers’ votes are kept." if ballot.settled(question) else "Not set"
        self._status.setText("Saving…" if self._booth.pending.value else settled)

    def _why_empty(self) -> str:
        docket = self._docket
        if listed := docket.listed.value:
            left = sum(docket.latest(ballot).disputed(docket.question.value) for ballot in listed)
            return f"That was the last. {wording.counted(left, 'disagreement')} left open."
        if docket.held_back.value:
            return "Readers differ only on items that you have not read. They stay hidden for now."
        return "No readers differ on this."

    def _cards(self, findings: Findings, ballot: Ballot) -> list[QWidget]:
        task, question, item = findings.task, self._docket.question.value, ballot.item
        names, witness = self._booth.roster.value.names, self._bench.part(Witness)

        def card(name: str, vote: Vote) -> QWidget:
            now, first = (answer_in_words(task, question, a) for a in (vote.answers, vote.blind))
            return _card(name, now, "blind" if first == now else first and f"blind: {first}")

        voters = sorted(ballot.votes, key=lambda id: names.get(id, ""))
        cards = [card(names.get(id, "?"), ballot.votes[id]) for id in voters]
        witness.saw("others", item.slide, task.unit, middle_of(item))
        if item.id in findings.opinions and self._bench.session.model_shown.value:
            call = answer_in_words(task, question, findings.opinions[item.id])
            cards.append(_card("The model", call or "No call", ""))
            witness.saw("model", item.slide, task.unit, middle_of(item))
        return cards

    def _final(self, findings: Findings, ballot: Ballot, number: int, answer: str) -> QPushButton:
        question = self._docket.question.value
        title = answer_in_words(findings.task, question, {question: answer})
        made = button("", partial(self._docket.adjudicate, answer), "verdict")
        made.setLayout(row(Elided(f"{number}  {title}" if number <= 9 else title), margin=(10, 0)))
        made.setAccessibleName(title)
        made.setToolTip(tooltip(title))
        made.setCheckable(True)
        implied = ABSENT if question == NOT_TARGET.key and ballot.adjudicated else None
        made.setChecked(ballot.adjudicated.get(question, implied) == answer)
        return made


def _card(name: str, answer: str, note: str) -> QWidget:
    lines = Elided(name, "small"), Elided(answer or "Not answered", "strong"), Elided(note, "small")
    card = frame(column(*lines, gap=0, margin=(10, 6)), "card")
    card.setToolTip(tooltip(f"{name}: {answer}"))
    return card


def _grid(parts: Sequence[QWidget], across: int) -> QWidget:
    layout = QGridLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    for index, part in enumerate(parts):
        layout.addWidget(part, *divmod(index, across))
        layout.setColumnStretch(index % across, 1)
    return frame(layout)

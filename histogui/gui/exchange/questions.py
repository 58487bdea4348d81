"""What a merge cannot decide by itself. No answer is chosen beforehand, and any may wait."""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QRadioButton, QWidget

from histogui.domain.lab import Case, Reader
from histogui.domain.vote import Vote
from histogui.gui.cases.erasing import erase
from histogui.gui.library.library import Library
from histogui.gui.library.shelf import Shelf, read_shelf
from histogui.gui.projects.describing import content, subject
from histogui.gui.question import Question
from histogui.gui.widgets import caption, column, frame, label, scrolling
from histogui.gui.workbench import Workbench
from histogui.project import erasing, history, identity
from histogui.project.store import Project
from histogui.results import wording

_AT_A_TIME = 50
_LINE_LETTERS = 72
_LATER = "What you leave open is kept under Project > Questions left by merging."


@dataclass(frozen=True)
class Answer:
    text: str
    act: Callable[[Project], object]
    erases: tuple[str, ...] | None = None
    """The slides, if `act` is an erasure."""


@dataclass(frozen=True)
class OpenQuestion:
    text: str
    detail: str
    answers: tuple[Answer, ...]


def ask_open_questions(bench: Workbench, if_none: str = "") -> None:
    def ask(questions: list[OpenQuestion]) -> None:
        if questions:
            MergeQuestions(bench, questions).open()
        elif if_none:
            bench.window.messages.tell(if_none)

    bench.part(Library).use(partial(_open_questions, bench.session.model_shown.value), ask)


class MergeQuestions(Question):
    def __init__(self, bench: Workbench, questions: list[OpenQuestion]) -> None:
        self._bench, self._more = bench, len(questions) > _AT_A_TIME
        self._answers: dict[QRadioButton, Answer] = {}
        cards = scrolling(frame(column(*map(self._card, questions[:_AT_A_TIME]), None)))
        cards.setFixedHeight(min(420, 135 * len(questions)))
        super().__init__(
            bench.window,
            f"Merging has left {wording.counted(len(questions), 'question')}",
            cards,
            label(_LATER, "muted", wrap=True),
            confirm="Save the answers",
            answer=self._save,
            cancel="Later",
            width=640,
        )

    def _card(self, question: OpenQuestion) -> QWidget:
        texts = (
            label(question.text, "strong", wrap=True),
            label(question.detail, "muted", wrap=True),
        )
        layout = column(*texts, gap=5, margin=12)
        card = frame(layout, "card")
        for answer in question.answers:
            option = QRadioButton(caption(textwrap.fill(answer.text, _LINE_LETTERS)))
            layout.addWidget(option)
            self._answers[option] = answer
        return card

    def _save(self) -> None:
        chosen = [answer for option, answer in self._answers.items() if option.isChecked()]
        for answer in chosen:
            if answer.erases is None:
                self._bench.part(Library).use(answer.act)
            else:
                erase(self._bench, answer.erases, answer.act)
        if chosen and self._more:
            ask_open_questions(self._bench)


def _open_questions(answers_shown: bool, project: Project) -> list[OpenQuestion]:
    """Erasures come last, so that no other answer writes again what they have erased."""
    shelf = read_shelf(project)
    return [
        *_namesakes(project, shelf),
        *_conflicts(project, shelf, answers_shown),
        *_erasures(project, shelf),
    ]


def _namesakes(project: Project, shelf: Shelf) -> Iterator[OpenQuestion]:
    one = identity.Identities(project)

    def told_apart(thing: Reader | Case) -> str:
        if isinstance(thing, Reader):
            return f"began work on {history.first_recorded(project, thing):%Y-%m-%d at %H:%M}"
        names = [entry.name for entry in shelf.slides if entry.case == one(thing.id)]
        slides = ", ".join(names[:3]) + ("…" if names[3:] else "") or "no slide"
        return f"has {slides} ({thing.stain})" if thing.stain else f"has {slides}"

    for pair in identity.namesakes(project):
        kind, whole = ("readers", "person") if isinstance(pair.first, Reader) else ("cases", "case")
        answer = partial(identity.answer_namesakes, question=pair)
        yield OpenQuestion(
            f"Are the two {kind} called {pair.first.name} the same {whole}?",
            f"One {told_apart(pair.first)}; the other {told_apart(pair.second)}.",
            (
                Answer(f"Yes, the same {whole}", partial(answer, same=True)),
                Answer("No, keep them apart", partial(answer, same=False)),
            ),
        )


def _conflicts(project: Project, shelf: Shelf, answers_shown: bool) -> Iterator[OpenQuestion]:
    one = identity.Identities(project)
    for conflict in history.conflicts(project):
        standing = conflict.revisions[-1]
        # A vote is its reader's to settle, and showing it to another would end their blindness.
        if isinstance(vote := standing.thing, Vote) and one(vote.reader) != one(project.reader.id):
            continue
        if standing.kind == "Adjudication" and not answers_shown:
            continue
        yield OpenQuestion(
            f"Which revision holds ({subject(standing, shelf)})?",
            "It was changed on two workstations. The first holds until you choose.",
            tuple(
                Answer(
                    f"{content(r, shelf)} ({r.reader}, {r.at.astimezone():%Y-%m-%d %H:%M})",
                    partial(history.resolve, conflict=conflict, chosen=r),
                )
                for r in reversed(conflict.revisions)
            ),
        )


def _erasures(project: Project, shelf: Shelf) -> Iterator[OpenQuestion]:
    for gone in erasing.erased_elsewhere(project):
        names = [case.name for case in shelf.cases if case.id in gone.cases]
        names = names or [entry.name for entry in shelf.slides if entry.fingerprint in gone.slides]
        work = partial(erasing.erase, cases=gone.cases, slides=gone.slides)
        yield OpenQuestion(
            f"{gone.by} has erased {', '.join(names)} on another workstation. Erase it here too?",
            f"All work on {wording.counted(len(gone.slides), 'slide')} would go, backups included.",
            (
                Answer("Not now", lambda _: None),
                Answer("Yes, erase it for good: this cannot be undone", work, gone.slides),
            ),
        )

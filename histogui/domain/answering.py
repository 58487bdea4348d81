"""What each of a reader's gestures changes. An untouched question stays unanswered."""

from collections.abc import Sequence

from histogui.domain.task import NOT_TARGET, Label, Task
from histogui.domain.vote import ABSENT, CANNOT_ASSESS, CLASS, PRESENT, Answers, questions

_NEXT: dict[str | None, str | None] = {None: PRESENT, PRESENT: ABSENT, ABSENT: CANNOT_ASSESS}


def on_label(task: Task, answers: Answers, label: Label) -> str | None:
    """What the answers say of one label; of a task's classes, only the chosen one is present."""
    if task.multi_label or label == NOT_TARGET:
        return answers.get(label.key)
    return {label.key: PRESENT, CANNOT_ASSESS: CANNOT_ASSESS}.get(answers.get(CLASS, ""))


def pressed(task: Task, label: Label, items: Sequence[Answers]) -> dict[str, str | None]:
    """A feature goes round: present, absent, cannot assess, unanswered. A class goes on and off.

    Items that differ all start from the beginning.
    """
    found = {on_label(task, answers, label) for answers in items}
    now = found.pop() if len(found) == 1 else None
    if label == NOT_TARGET:
        return {label.key: None if now == PRESENT else PRESENT}
    if task.multi_label:
        return {label.key: _NEXT.get(now)}
    return {CLASS: None if now == PRESENT else label.key}


def unanswered(task: Task, answers: Answers) -> list[str]:
    """Nothing more is asked of what is not a target cell."""
    if answers.get(NOT_TARGET.key) == PRESENT:
        return []
    return [question for question in questions(task) if question not in answers]


def the_rest(task: Task, answers: Answers, answer: str) -> dict[str, str]:
    return dict.fromkeys(unanswered(task, answers), answer)


def accepted(task: Task, answers: Answers, suggestion: Answers) -> dict[str, str]:
    """The suggestions, where the reader has not answered for themselves."""
    open_to_it = unanswered(task, answers) if answers else suggestion
    return {question: suggestion[question] for question in open_to_it if question in suggestion}


def withdrawn(answers: Answers) -> dict[str, None]:
    return dict.fromkeys(answers)

"""Votes in words."""

from collections.abc import Mapping

from histogui.domain import answering
from histogui.domain.ballot import Ballot
from histogui.domain.task import NOT_TARGET, Task
from histogui.domain.vote import CANNOT_ASSESS, CLASS, PRESENT, Answers, Vote


def answer_in_words(task: Task, question: str, answers: Answers) -> str:
    """Empty if there is none."""
    if answers.get(NOT_TARGET.key) == PRESENT:
        return NOT_TARGET.title
    if question == NOT_TARGET.key:
        return "A target cell" if answers else ""
    answer = answers.get(question, "")
    return next((x.title for x in task.labels if x.key == answer), answer.capitalize())


def in_brief(task: Task, answers: Answers) -> str:
    if not task.multi_label or answers.get(NOT_TARGET.key) == PRESENT:
        return answer_in_words(task, CLASS, answers)
    present, unsure = (
        ", ".join(label.title for label in task.labels if answers.get(label.key) == wanted)
        for wanted in (PRESENT, CANNOT_ASSESS)
    )
    left = len(answering.unanswered(task, answers))
    parts = present or "none present", unsure and f"cannot assess {unsure}", left and f"{left} open"
    return "; ".join(part for part in parts if part)


def of_the_others(task: Task, ballot: Ballot | None, me: str, names: Mapping[str, str]) -> str:
    """A line for the final answer and for each other reader."""
    if ballot is None:
        return ""
    others = {names.get(id, "?"): vote for id, vote in ballot.votes.items() if id != me}
    said = [("Adjudicated", ballot.adjudicated)]
    said += [(name, others[name].answers) for name in sorted(others)]
    return "\n".join(f"{name}: {in_brief(task, answers)}" for name, answers in said if answers)


def standing(task: Task, vote: Vote | None) -> str:
    """What has been saved of the reader's own vote, and as what."""
    if vote is None or not vote.answers:
        return "Not answered"
    left = len(answering.unanswered(task, vote.answers))
    kind = "blind check vote" if vote.check else "blind" if vote.blind else "not blind"
    return f"Saved, {kind}" + f" · {left} open" * bool(left)

"""The disagreements on one question, and their adjudication. No widgets."""

from histogui.domain.answering import unanswered
from histogui.domain.ballot import Ballot
from histogui.domain.task import NOT_TARGET, Task
from histogui.domain.vote import CANNOT_ASSESS, PRESENT, choices
from histogui.gui.agreement.study import Findings, Study
from histogui.gui.state.observable import Value, derived, follow
from histogui.gui.voting.booth import Booth
from histogui.project import ballots, voting
from histogui.project.store import Project


def disagreements(findings: Findings, question: str) -> list[Ballot]:
    """Where readers differ now, or did in their first blind votes. The open ones come first."""
    at_first = findings.by_question.get(question)
    ids = {ballot.item.id for ballot in at_first.disagreements} if at_first else set()
    found = [b for b in findings.ballots if b.item.id in ids or len(b.count(question)) > 1]
    return sorted(found, key=lambda ballot: not ballot.disputed(question))


def verdicts(task: Task, question: str) -> tuple[str, ...]:
    """The final answers that can be given, in the order of their keys."""
    answers = choices(task, question)
    answers = answers[::-1] if PRESENT in answers else answers
    return answers if question == NOT_TARGET.key else (*answers, CANNOT_ASSESS)


class Docket:
    def __init__(self, study: Study, booth: Booth) -> None:
        self._study, self._booth = study, booth
        self.question = Value("")
        self.unread_shown = Value(False)
        """Items that the reader has not answered are held back, so that they can be read blind."""
        self.held_back = Value(0)
        self.listed = Value[tuple[Ballot, ...]](())
        self.place = Value(0)
        self._settled = Value[dict[str, Ballot]]({})
        """What was adjudicated since the findings were read."""
        self.current = derived(self._current, self.listed, self.place, self._settled)
        study.findings.on_change(lambda: self._settled.set({}))
        me = derived(lambda: booth.roster.value.me, booth.roster)
        me.on_change(lambda: self.unread_shown.set(False))
        follow(self._list, study.findings, self.question, self.unread_shown, me)

    def latest(self, ballot: Ballot) -> Ballot:
        return self._settled.value.get(ballot.item.id, ballot)

    def step(self, places: int) -> None:
        self.place.set(min(max(self.place.value + places, 0), len(self.listed.value)))

    def adjudicate(self, answer: str) -> None:
        """Giving the same answer again withdraws it."""
        findings, shown, question = (
            self._study.findings.value,
            self.current.value,
            self.question.value,
        )
        if findings is None or shown is None:
            return

        def save(project: Project) -> Ballot:
            again = ballots.refreshed(project, shown).adjudicated.get(question) == answer
            change = {question: None if again else answer}
            voting.adjudicate(project, findings.task, [shown.item], change)
            return ballots.refreshed(project, shown)

        self._booth.edit(
            save, lambda saved: self._settled.set(self._settled.value | {saved.item.id: saved})
        )

    def _current(self) -> Ballot | None:
        listed, place = self.listed.value, self.place.value
        return self.latest(listed[place]) if place < len(listed) else None

    def _list(self) -> None:
        findings, question = self._study.findings.value, self.question.value
        me, before = self._booth.roster.value.me, self.current.value
        every = disagreements(findings, question) if findings and me else []

        def answered(ballot: Ballot) -> bool:
            answers = ballot.votes[me].answers if me in ballot.votes else {}
            return bool(findings and answers and question not in unanswered(findings.task, answers))

        listed = tuple(b for b in every if self.unread_shown.value or answered(b))
        places = (i for i, b in enumerate(listed) if before and b.item.id == before.item.id)
        self.held_back.set(len(every) - len(listed))
        self.listed.set(())
        self.place.set(next(places, 0))
        self.listed.set(listed)

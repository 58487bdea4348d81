"""Where the keys and buttons of voting lead, on whichever page they are used. No widgets."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from histogui.domain import answering
from histogui.domain.drawing import Correction
from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import LabTask, Reader, Sameness
from histogui.domain.task import BUILT_IN, Label, Task
from histogui.domain.vote import Adjudication, ReadingList, Vote
from histogui.gui.library.library import Library
from histogui.gui.library.project_state import ProjectState
from histogui.gui.state.observable import Event, Value, derived, follow
from histogui.gui.voting.poll import MOST_AT_ONCE, Gesture, Poll, save
from histogui.gui.voting.witness import Witness
from histogui.gui.workbench import Workbench
from histogui.project import voting
from histogui.project.identity import Identities, reader_names
from histogui.project.store import Project


@dataclass(frozen=True)
class Roster:
    me: str = ""
    """The id that ballots know the present reader by."""
    names: Mapping[str, str] = field(default_factory=dict)


class Booth:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._library = bench, bench.part(Library)
        self._witness = bench.part(Witness)
        self._polls: dict[str, Value[Poll | None]] = {}
        self._own_record: object = None
        self.poll = Value[Poll | None](None)
        """That of the page in view. Its ballots hold only what has been saved."""
        self.roster = Value(Roster())
        self.tasks = Value[Mapping[str, Task]](BUILT_IN)
        self.pending = Value(0)
        """How many edits are on their way to the disk."""
        self.revealed = Value(False)
        """Whether the reader, having answered blind, has asked what the others say."""
        self.stale = Event[None]()
        """Ballots must be read again: the page has turned, or they were changed elsewhere."""
        self.answered = derived(self._answered, self.poll, self.roster)
        subject = derived(self._subject, self.poll, self.roster)
        subject.on_change(lambda: self.revealed.set(False))
        follow(self._note_others, self.poll, self.revealed, self.roster)
        bench.window.page.on_change(self._turn)
        bench.window.page.on_change(lambda: self.stale.emit(None))
        self._library.reader.on_change(lambda: self.roster.set(Roster()))
        self._library.state.watch(self._follow_project)

    def add_poll(self, page: str, poll: Value[Poll | None]) -> None:
        self._polls[page] = poll
        follow(self._turn, poll)

    @property
    def others_shown(self) -> bool:
        poll = self.poll.value
        return bool(poll and self.roster.value.me and (self.revealed.value or not poll.blind))

    def press(self, label: Label) -> None:
        self._vote(lambda task, mine, _: [answering.pressed(task, label, mine)] * len(mine))

    def answer_the_rest(self, answer: str) -> None:
        self._vote(lambda task, mine, _: [answering.the_rest(task, one, answer) for one in mine])

    def accept(self) -> None:
        self._vote(
            lambda task, mine, suggested: [
                answering.accepted(task, *pair) for pair in zip(mine, suggested, strict=True)
            ]
        )

    def withdraw(self) -> None:
        self._vote(lambda _task, mine, _: [answering.withdrawn(one) for one in mine])

    def edit[T](self, work: Callable[[Project], T], then: Callable[[T], object]) -> None:
        """Change ballots without `stale`: `then`, called only on success, shows the change."""

        def done(outcome: tuple[T, object]) -> None:
            result, self._own_record = outcome
            then(result)

        self._witness.flush()
        self.pending.set(self.pending.value + 1)
        self._library.use(
            lambda project: (work(project), project.database.last_record()),
            done,
            ended=lambda: self.pending.set(self.pending.value - 1),
        )

    def _vote(self, gesture: Gesture) -> None:
        poll = self.poll.value
        if poll and len(poll.subjects) > MOST_AT_ONCE:
            self._bench.fail(
                HistoGUIError(f"One vote covers {MOST_AT_ONCE} items at most; select fewer.")
            )
        elif poll:
            queue = poll.queue()
            self.edit(lambda project: save(project, poll, queue, gesture), poll.saved)

    def _turn(self) -> None:
        offered = self._polls.get(self._bench.window.page.value)
        self.poll.set(offered.value if offered else None)

    def _subject(self) -> object:
        poll = self.poll.value
        return poll and (poll.task, poll.blind, poll.subjects[-1].place, self.roster.value.me)

    def _answered(self) -> bool:
        poll, me = self.poll.value, self.roster.value.me
        return bool(poll and not answering.unanswered(poll.task, poll.subjects[-1].answers_of(me)))

    def _note_others(self) -> None:
        if (poll := self.poll.value) and self.others_shown:
            subject = poll.subjects[-1]
            if subject.has_others(self.roster.value.me):
                self._witness.saw("others", subject.slide, poll.task.unit, subject.place)

    def _follow_project(self, state: ProjectState | None) -> None:
        if state is None:
            return
        if state.touches(Reader, Sameness):
            self._library.use(_roster, self.roster.set)
        if state.touches(LabTask):
            self._library.use(voting.tasks, self.tasks.set)
        own = state.last_record == self._own_record and not state.touches(Sameness)
        if not own and state.touches(Vote, Adjudication, ReadingList, Correction, Sameness):
            self.stale.emit(None)


def _roster(project: Project) -> Roster:
    return Roster(Identities(project)(project.reader.id), reader_names(project))

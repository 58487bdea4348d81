"""Working through a reading list. It is always read blind. No widgets."""

from collections.abc import Mapping

from histogui.domain import answering
from histogui.domain.ballot import Ballot
from histogui.domain.vote import Item, ReadingList
from histogui.gui.library.library import Library
from histogui.gui.library.project_state import ProjectState
from histogui.gui.state.observable import Value, follow
from histogui.gui.voting.booth import Booth
from histogui.gui.voting.poll import Poll, Subject
from histogui.gui.workbench import Workbench
from histogui.project import ballots, voting
from histogui.project.store import Project

READ = "Read"


class Deck:
    def __init__(self, bench: Workbench) -> None:
        self._library, self._booth = bench.part(Library), bench.part(Booth)
        self._page, self._session = bench.window.page, bench.session
        self.lists = Value[tuple[ReadingList, ...]](())
        self.chosen = Value[ReadingList | None](None)
        self.ballots = Value[tuple[Ballot, ...]](())
        self.place = Value(0)
        """One past the last item is the end of the list."""
        self.poll = Value[Poll | None](None)
        self._resume = True
        self._library.state.watch(self._list)
        self.chosen.on_change(self._start_afresh)
        self._booth.roster.on_change(self._follow_reader)
        self._reader = ""
        self._booth.stale.listen(lambda _: self._load())
        follow(self._ask, self.ballots, self.place, self._booth.tasks)
        self._booth.add_poll(READ, self.poll)

    def step(self, places: int) -> None:
        self.place.set(min(max(self.place.value + places, 0), len(self.ballots.value)))

    def open_places(self) -> list[int]:
        """Of the items that the reader has not finished."""
        chosen, me = self.chosen.value, self._booth.roster.value.me
        task = self._booth.tasks.value.get(chosen.task) if chosen else None
        return [
            place
            for place, ballot in enumerate(self.ballots.value)
            if me not in ballot.votes
            or (task and answering.unanswered(task, ballot.votes[me].answers))
        ]

    def resume(self) -> None:
        self.place.set(next(iter(self.open_places()), len(self.ballots.value)))

    def _list(self, state: ProjectState | None) -> None:
        def show(found: list[ReadingList]) -> None:
            self.lists.set(tuple(reversed(found)))
            if self.chosen.value not in found:
                self.chosen.set(found[-1] if found else None)

        if state and state.touches(ReadingList):
            self._library.use(lambda project: project.all(ReadingList), show)

    def _follow_reader(self) -> None:
        before, self._reader = self._reader, self._booth.roster.value.me
        if self._reader != before:
            self._start_afresh()

    def _start_afresh(self) -> None:
        self._resume = True
        self.ballots.set(())
        self._load()

    def _load(self) -> None:
        chosen = self.chosen.value
        if chosen is None or self._page.value != READ or not self._booth.roster.value.me:
            return

        def show(found: list[Ballot]) -> None:
            if chosen == self.chosen.value:
                resume, self._resume = self._resume, False
                self.place.set(len(found) if resume else min(self.place.value, len(found)))
                self.ballots.set(tuple(found))
                if resume:
                    self.resume()

        self._library.use(lambda project: _ballots_of(project, chosen), show)

    def _ask(self) -> None:
        chosen, found, place = self.chosen.value, self.ballots.value, self.place.value
        task = self._booth.tasks.value.get(chosen.task) if chosen else None
        if chosen is None or task is None or place >= len(found):
            self.poll.set(None)
            return

        def saved(changed: Mapping[int, Ballot]) -> None:
            new = {ballot.item.id: ballot for ballot in changed.values()}
            self.ballots.set(tuple(new.get(old.item.id, old) for old in self.ballots.value))

        model = self._session.model_of(task.name)
        version = model.card.version if model else ""
        subject = Subject.stored(place, found[place])
        self.poll.set(Poll(task, (subject,), lambda: chosen.queue, saved, model=version))


def _ballots_of(project: Project, chosen: ReadingList) -> list[Ballot]:
    task = voting.tasks(project)[chosen.task]
    slides = {item.slide for id in chosen.items if (item := project.get(Item, id))}
    found = [ballot for slide in slides for ballot in ballots.ballots(project, task, slide)]
    return ballots.of_list(found, chosen)

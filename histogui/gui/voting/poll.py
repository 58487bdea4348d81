"""What is put to the reader, and how their answers reach the project. No widgets."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from histogui.domain.ballot import Ballot
from histogui.domain.drawing import bounds
from histogui.domain.region import Region
from histogui.domain.task import Task
from histogui.domain.vote import Answers, Circumstances, Item, Queue
from histogui.project import ballots, glimpses, voting
from histogui.project.glimpses import Sight
from histogui.project.identity import Identities
from histogui.project.store import Project
from histogui.project.voting import Changes, NewItem

MOST_AT_ONCE = 500

type Gesture = Callable[[Task, Sequence[Answers], Sequence[Answers]], Sequence[Changes]]
"""From the reader's answers so far and the model's suggestions, item by item, to the changes."""


@dataclass(frozen=True, eq=False)
class Subject:
    """A nucleus, tile or region, which the project may not hold yet."""

    key: int
    """Tells it from the others of its poll."""
    slide: str
    place: Region
    """Whoever saw an opinion anywhere in here may have seen one of this item."""
    ballot: Ballot | None
    make: Callable[[Project], Item | NewItem]
    """May read the slide."""
    suggestion: Answers = field(default_factory=dict)

    @staticmethod
    def stored(key: int, ballot: Ballot) -> Subject:
        item = ballot.item
        return Subject(key, item.slide, middle_of(item), ballot, lambda _: item)

    def answers_of(self, reader: str) -> Answers:
        vote = self.ballot.votes.get(reader) if self.ballot else None
        return vote.answers if vote else {}

    def has_others(self, reader: str) -> bool:
        """Whether anyone else has said anything of it."""
        ballot = self.ballot
        return bool(ballot and (ballot.adjudicated or ballot.votes.keys() - {reader}))


@dataclass(frozen=True, eq=False)
class Poll:
    task: Task
    subjects: tuple[Subject, ...]
    """The last is the one in close-up."""
    queue: Callable[[], Queue]
    saved: Callable[[Mapping[int, Ballot]], object]
    """Is given, by key, the ballots as they stand once a vote is on disk."""
    blind: bool = True
    model_shown: bool = False
    model: str = ""


def middle_of(item: Item) -> Region:
    box = bounds(item.outline)
    return core(*box.centre, min(box.width, box.height))


def core(x: float, y: float, length: float) -> Region:
    """Of an item: it meets the same item's in another analysis, but not its neighbours'."""
    return Region.around(x, y, length / 4)


def stored_item(subject: Subject, project: Project) -> Item | NewItem:
    return subject.ballot.item if subject.ballot else subject.make(project)


def save(project: Project, poll: Poll, queue: Queue, gesture: Gesture) -> dict[int, Ballot]:
    """The gesture applies to what is on disk, which a quick reader is ahead of."""
    me, subjects = Identities(project)(project.reader.id), poll.subjects
    items = [stored_item(subject, project) for subject in subjects]
    before = [
        ballots.refreshed(project, s.ballot or (item.item if isinstance(item, NewItem) else item))
        for s, item in zip(subjects, items, strict=True)
    ]
    now = [replace(s, ballot=ballot) for s, ballot in zip(subjects, before, strict=True)]
    changes = gesture(poll.task, [s.answers_of(me) for s in now], [s.suggestion for s in now])
    marks = zip(items, changes, _circumstances(project, poll, queue, now, me), strict=True)
    if changed := [mark for mark in marks if mark[1]]:
        voting.cast_each(project, poll.task, changed)
    return {
        subject.key: ballots.refreshed(project, ballot)
        for subject, ballot, change in zip(subjects, before, changes, strict=True)
        if change
    }


def _circumstances(
    project: Project, poll: Poll, queue: Queue, subjects: Sequence[Subject], me: str
) -> list[Circumstances]:
    name, unit = project.reader.name, poll.task.unit
    saw = glimpses.seen(
        [
            (Sight(name, s.slide, unit, whose), s.place)
            for s in subjects
            for whose in ("model", "others")
        ]
    )
    return [
        Circumstances(
            queue,
            model_visible=model or poll.model_shown,
            others_visible=others or (not poll.blind and subject.has_others(me)),
            model=poll.model,
        )
        for subject, model, others in zip(subjects, saw[::2], saw[1::2], strict=True)
    ]

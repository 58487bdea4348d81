"""Casting votes, adjudicating, and making reading lists."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

from histogui.domain.drawing import as_points
from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import LabTask
from histogui.domain.task import BUILT_IN, NOT_TARGET, Task
from histogui.domain.vote import (
    CANNOT_ASSESS,
    PRESENT,
    Adjudication,
    Answers,
    Circumstances,
    Item,
    Queue,
    ReadingList,
    Vote,
    choices,
    questions,
)
from histogui.project.patches import Patch
from histogui.project.placement import place
from histogui.project.store import Edit, Project, derived_id, new_id, now

type Changes = Mapping[str, str | None]
"""Answers by question, as `Answers`. None withdraws one; what is left out stays as it is."""


@dataclass(frozen=True)
class NewItem:
    """An item that the project does not hold yet."""

    item: Item
    patch: Patch


def new_item(
    project: Project,
    task: Task,
    slide: str,
    outline: ArrayLike,
    mpp: float,
    patch: Patch,
    analysis: str = "",
) -> NewItem:
    """Touches no file. `patch` follows `plan_patch`; `analysis` names what drew the outline."""
    points = as_points(outline)
    id = item_prefix(task) + derived_id(slide, points)
    origin = derived_id(project.station, analysis)
    return NewItem(Item(id, slide, task.name, points, mpp, patch.region, patch.key, origin), patch)


def item_prefix(task: Task) -> str:
    """How the ids of a task's items, votes and adjudications start."""
    return f"{derived_id(task.name)[:8]}:"


def tasks(project: Project) -> dict[str, Task]:
    """By name: the built-in ones and the lab's own."""
    return {own.id: own.task for own in project.all(LabTask)} | BUILT_IN


def cast(
    project: Project,
    task: Task,
    items: Sequence[Item | NewItem],
    changes: Changes,
    circumstances: Circumstances,
) -> list[Vote]:
    """`cast_each`, with the same answers on all of these items."""
    return cast_each(project, task, [(item, changes, circumstances) for item in items])


def cast_each(
    project: Project, task: Task, marks: Sequence[tuple[Item | NewItem, Changes, Circumstances]]
) -> list[Vote]:
    """Save the reader's answers on several items as one edit, and return their votes.

    A blind answer can be put right until the reader turns to another item or sees more.
    """
    last = project.next_undo
    just_voted = {change.thing.id for change in last.changes} if last else set()
    votes = []
    with project.edit("vote", marks[0][2].model if marks else "") as edit:
        for asked, changes, circumstances in marks:
            item = keep(project, edit, task, asked)
            old = project.get(Vote, f"{item.id}:{edit.author}")
            answers = _changed(old.answers if old else {}, changes, task)
            informed = not circumstances.blind or bool(old and old.informed)
            blind = old.blind if old else {}
            if not informed:
                blind = _blind(old, answers, old is not None and old.id in just_voted)
            check = old.check if old and old.blind else circumstances.queue == "random"
            vote = Vote(
                item.id, item.slide, edit.author, answers, circumstances,
                blind, check and bool(blind), informed, old.since if old else now(),
            )  # fmt: skip
            edit.put(vote)
            votes.append(vote)
    return votes


def _blind(old: Vote | None, answers: dict[str, str], still_open: bool) -> dict[str, str]:
    if old is None or not old.blind or (still_open and old.blind == old.answers):
        return answers
    if NOT_TARGET.key in answers or NOT_TARGET.key in old.blind:
        return old.blind
    return answers | old.blind


def adjudicate(project: Project, task: Task, items: Sequence[Item], changes: Changes) -> None:
    """Set final answers. The votes stay as they are."""
    with project.edit("adjudicate") as edit:
        for item in items:
            old = project.get(Adjudication, item.id)
            answers = _changed(old.answers if old else {}, changes, task)
            edit.put(Adjudication(item.id, item.slide, edit.author, answers))


def _changed(answers: Answers, changes: Changes, task: Task) -> dict[str, str]:
    for question, answer in changes.items():
        if question not in (*questions(task), NOT_TARGET.key) or (
            answer not in (*choices(task, question), CANNOT_ASSESS, None)
        ):
            raise ValueError(f"{task.name} has no answer {answer!r} to {question!r}")
    if changes.get(NOT_TARGET.key) == PRESENT:
        return {NOT_TARGET.key: PRESENT}
    merged = {**answers, NOT_TARGET.key: None, **changes}
    return {question: answer for question, answer in merged.items() if answer}


def make_reading_list(
    project: Project, name: str, task: Task, items: Sequence[Item | NewItem], queue: Queue
) -> ReadingList:
    """The items are kept with their pixels, so the list can be read where the slides are not."""
    if not name.strip() or not items:
        raise HistoGUIError("A reading list needs a name and at least one item; give it both.")
    with project.edit("make reading list") as edit:
        ids = tuple(keep(project, edit, task, item).id for item in items)
        reading_list = ReadingList(new_id(), name.strip(), task.name, ids, queue)
        edit.put(reading_list)
    return reading_list


def keep(project: Project, edit: Edit, task: Task, item: Item | NewItem) -> Item:
    """Store an item with all that is needed to understand it, unless it is there."""
    if isinstance(item, Item):
        if project.get(Item, item.id) is None:
            raise HistoGUIError("That item's case has been erased; choose another item.")
        return item
    if known := project.get(Item, item.item.id):
        return known
    if task.name not in BUILT_IN:
        edit.put(LabTask(task), undoable=False)
    place(project, edit, item.item.slide)
    project.database.insert_picture(item.item.picture, item.item.slide, item.patch.png)
    edit.put(item.item, undoable=False)
    return item.item

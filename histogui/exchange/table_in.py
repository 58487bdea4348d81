"""A table of labelled images, taken into a project."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import shapely
from scipy import ndimage

from histogui.domain.arrays import Bools, Ints
from histogui.domain.drawing import CorrectedRegion, Points, as_points
from histogui.domain.geometry import corners
from histogui.domain.lab import Case, Membership, Placement, Reader, Side, name_key
from histogui.domain.progress import Progress, Report, silent
from histogui.domain.region import Region
from histogui.domain.task import NOT_TARGET, Task
from histogui.domain.vote import ABSENT, CLASS, PRESENT, Circumstances, Item, Vote
from histogui.examples.example import Example, Examples
from histogui.examples.table import read_table
from histogui.project.cases import cases
from histogui.project.patches import Patch
from histogui.project.placement import draw_side
from histogui.project.store import Edit, Project, derived_id, new_id, now
from histogui.project.voting import NewItem, item_prefix, keep, tasks

_IMPORTED = Circumstances("imported", model_visible=False, others_visible=False)
_NO_READER = "Imported table"


@dataclass(frozen=True)
class TableTaken:
    task: Task
    images: int
    groups: int
    votes: int
    """New or changed."""
    split_kept: bool
    """False if the table's split cuts through its groups, which a project's never does."""

    def __str__(self) -> str:
        votes = "" if self.task.kind == "outlines" else f" with {self.votes:,} new votes"
        split = "" if self.split_kept else " Its split cuts through groups, so a new one was drawn."
        return (
            f"Took {self.images:,} images of {self.groups:,} groups{votes}, "
            f"for the task {self.task.title}.{split}"
        )


def import_table(
    project: Project,
    path: Path,
    task: Task | None = None,
    check_votes: bool = False,
    report: Report = silent,
) -> TableTaken:
    """Take all of a table or none; each group becomes a case. Taking it again adds nothing.

    Its votes count as blind. They measure models only with `check_votes`, by which the user
    vouches that the images were drawn at random.
    """
    table = _read(project, path, task)
    sides = defaultdict(set)
    for example in table.items:
        sides[example.group].add(example.split)
    split_kept = all(len(found) == 1 for found in sides.values())
    known_cases = {name_key(case.name): case for case in cases(project)}
    votes = 0
    with project.edit("import table") as edit:

        @cache
        def reader(name: str) -> Reader:
            edit.put(named := project.reader_named(name or _NO_READER), undoable=False)
            return named

        for group, found in sides.items():
            side = found.pop() if split_kept else None
            _add_group(project, edit, group, side, known_cases.get(name_key(group)))
        for done, example in enumerate(table.items):
            report(Progress("Taking in the images", done, len(table.items)))
            pixels = example.load()
            patch = Patch.of(Region(0, 0, pixels.shape[1], pixels.shape[0]), pixels)
            if example.load_instances:
                _add_region(edit, example, patch, example.load_instances())
                continue
            item = keep(project, edit, table.task, _item(example, table.task, patch))
            for reading in example.readings:
                answers = _answers(reading.answers, table.task)
                vote = Vote(
                    item.id, item.slide, reader(reading.reader).id, answers, _IMPORTED,
                    blind=answers, check=check_votes, informed=False, since=now(),
                )  # fmt: skip
                old = project.get(Vote, vote.id)
                # What a reader has since said in the project is not a table's to overwrite.
                if not old or (
                    old.circumstances == _IMPORTED and vote != replace(old, since=vote.since)
                ):
                    edit.put(vote)
                    votes += 1
    return TableTaken(table.task, len(table.items), len(sides), votes, split_kept)


def _read(project: Project, path: Path, task: Task | None) -> Examples:
    """With the project's own task of that name if it has these labels, else under a new name."""
    table = read_table(path, task)
    known = tasks(project)
    while (other := known.get(table.task.name)) and other != table.task:
        if other.kind == table.task.kind and set(table.task.keys) <= set(other.keys):
            return replace(table, task=other)
        table = replace(table, task=replace(table.task, name=f"{other.name}+"))
    return table


def _slide(group: str) -> str:
    """A table's group has no slide file, but is erased and split like one."""
    return derived_id("table", group)


def _add_group(
    project: Project, edit: Edit, group: str, side: Side | None, case: Case | None
) -> None:
    slide = _slide(group)
    if project.get(Placement, slide) is None:
        edit.put(Placement(slide, group, side or draw_side(group)), undoable=False)
    if project.get(Membership, slide) is None:
        if case is None:
            edit.put(case := Case(new_id(), group))
        edit.put(Membership(slide, case.id))


def _item(example: Example, task: Task, patch: Patch) -> NewItem:
    slide = _slide(example.group)
    id = item_prefix(task) + derived_id(slide, example.name, patch.key)
    item = Item(
        id, slide, task.name, as_points(corners(patch.region)), example.mpp,
        patch.region, patch.key, origin="table", imported_as=example.name,
    )  # fmt: skip
    return NewItem(item, patch)


def _answers(flags: Mapping[str, bool], task: Task) -> dict[str, str]:
    if task.multi_label or NOT_TARGET.key in flags:
        return {key: PRESENT if flag else ABSENT for key, flag in flags.items()}
    return {CLASS: next(iter(flags))}


def _add_region(edit: Edit, example: Example, patch: Patch, instances: Ints) -> None:
    slide = _slide(example.group)
    boxes = enumerate(ndimage.find_objects(instances), start=1)
    outlines = tuple(
        _trace(instances[box] == n, box[1].start, box[0].start) for n, box in boxes if box
    )
    id = derived_id(slide, example.name, patch.key)
    edit.database.insert_picture(patch.key, slide, patch.png)
    edit.put(CorrectedRegion(id, slide, patch.region, example.mpp or 1.0, outlines, patch.key))


def _trace(mask: Bools, left: int, top: int) -> Points:
    """Along the outer edges of the pixels of a mask's largest piece."""
    rows, columns = np.nonzero(np.diff(np.pad(mask, ((0, 0), (1, 1))), axis=1))
    runs = shapely.box(columns[::2], rows[::2], columns[1::2], rows[::2] + 1)
    piece = max(shapely.get_parts(shapely.union_all(runs)), key=lambda part: part.area)
    return as_points(np.add(piece.simplify(0).exterior.coords[:-1], (left, top)))

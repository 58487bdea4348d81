"""A project's votes and corrected regions as examples, cut from the pixels that it keeps."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import product
from pathlib import Path

import numpy as np
import shapely

from histogui.domain.arrays import Ints, Outline, Pixels
from histogui.domain.ballot import Ballot, said
from histogui.domain.drawing import CorrectedRegion, Points, bounds
from histogui.domain.errors import HistoGUIError
from histogui.domain.geometry import polygons, rectangle
from histogui.domain.lab import Placement, RecordedScale
from histogui.domain.region import Region
from histogui.domain.task import NOT_TARGET, NUCLEI, Task
from histogui.domain.vote import CLASS, PRESENT, Answers, Item, questions
from histogui.examples.crop import cut_nuclei, example_view, frame
from histogui.examples.example import Example, Examples, Reading
from histogui.examples.tissue import MIN_TISSUE, tissue_share
from histogui.project.annotations import outlines_in
from histogui.project.ballots import ballots, voted_tasks
from histogui.project.cases import slides
from histogui.project.identity import reader_names
from histogui.project.patches import load_picture
from histogui.project.placement import draw_side, placements
from histogui.project.store import Project


def read_project(folder: Path, task: Task | None = None, as_of: int | None = None) -> Examples:
    """A task's examples; by default, of the only task there is work for. It takes no lock.

    `split` is "test" throughout the project's test cases. Pictures are read on demand.
    `as_of` is as for `Project.read`.
    """
    with Project.read(folder, as_of) as project:
        task = task or only_task(project)
        placed = placements(project)
        stains = {entry.fingerprint: entry.stain for entry in slides(project)}
        found = _regions(project) if task.kind == "outlines" else _voted(project, task)
        items = []
        for example in found:
            slide = example.group
            place = placed.get(slide) or Placement(slide, slide, draw_side(slide))
            stain = stains.get(slide, "")
            items.append(replace(example, group=place.group, split=place.side, stain=stain))
    return Examples(task, tuple(items), local=True)


def only_task(project: Project) -> Task:
    found = voted_tasks(project) or ([NUCLEI] if project.all(CorrectedRegion) else [])
    if not found:
        raise HistoGUIError(f"{project.folder} holds no votes yet; vote on some items first.")
    if len(found) > 1:
        raise HistoGUIError(
            f"{project.folder} holds votes for several tasks; choose one of "
            f"{', '.join(task.name for task in found)} with --task."
        )
    return found[0]


def _voted(project: Project, task: Task) -> Iterator[Example]:
    """Grouped by slide, so far."""
    names = reader_names(project)
    scales = {scale.slide: scale.mpp for scale in project.all(RecordedScale)}
    for ballot in ballots(project, task):
        item = ballot.item
        readings = tuple(_readings(ballot, task, names))
        final = _flags(ballot.adjudicated, task) or None
        if not (readings or final):
            continue
        labelled = Example(
            item.imported_as or item.id, partial(_picture, project.folder, item.picture),
            item.slide, item.mpp, readings=readings, adjudicated=final,
        )  # fmt: skip
        if item.imported_as:
            yield labelled
            continue
        mpp = scales.get(item.slide) or item.mpp or 1.0
        labelled = replace(labelled, mpp=task.mpp)
        if task.unit == "nucleus":
            yield replace(labelled, load=partial(_nucleus, project.folder, item, mpp, task))
            continue
        tiles = _tiles(item.outline, example_view(task).side_um / mpp)
        loads = [partial(_tile, project.folder, item, tile, task) for tile in tiles]
        for number, load in enumerate(_on_tissue(loads)):
            yield replace(labelled, name=f"{item.id}:{number}", load=load)


def _readings(ballot: Ballot, task: Task, names: dict[str, str]) -> Iterator[Reading]:
    voided = [q for q in questions(task) if ballot.settled(q) and not ballot.consensus(q)]
    for reader, vote in sorted(ballot.votes.items()):
        if flags := _flags(vote.answers, task, voided):
            blind = _flags(vote.blind, task, voided)
            corrected = blind if blind and blind != flags else None
            yield Reading(names.get(reader, reader), flags, vote.check and bool(blind), corrected)


def _flags(answers: Answers, task: Task, voided: Collection[str] = ()) -> dict[str, bool]:
    if said(answers, NOT_TARGET.key) == PRESENT:
        return {NOT_TARGET.key: True}
    given = {q: answer for q in questions(task) if q not in voided and (answer := said(answers, q))}
    if task.multi_label:
        return {key: answer == PRESENT for key, answer in given.items()}
    return {given[CLASS]: True} if given else {}


def _tiles(outline: Points, side: float) -> list[Region]:
    """Those of a grid over a region that lie mostly in it; at least one."""
    box, shape = bounds(outline), polygons([np.array(outline)])[0]
    columns, rows = (
        middle + side * (np.arange(count := max(int(length / side + 0.25), 1)) - (count - 1) / 2)
        for middle, length in zip(box.centre, (box.width, box.height), strict=True)
    )
    grid = [Region.around(x, y, side) for y, x in product(rows, columns)]
    inside = [shape.intersection(rectangle(tile)).area for tile in grid]
    enough = min(side**2 / 2, max(inside))
    return [tile for tile, area in zip(grid, inside, strict=True) if area >= enough]


def _on_tissue(loads: list[partial[Pixels]]) -> list[partial[Pixels]]:
    """The glass around a polyp is not of its class. The tile with the most tissue always stays."""
    if len(loads) == 1:
        return loads
    shares = [tissue_share(load()) for load in loads]
    enough = min(MIN_TISSUE, max(shares))
    return [load for load, share in zip(loads, shares, strict=True) if share >= enough]


def _picture(folder: Path, key: str) -> Pixels:
    with Project.read(folder) as project:
        return load_picture(project, key)


_shared_picture = lru_cache(maxsize=2)(_picture)
"""A region's many tiles are cut from one decoding."""


def _in_patch(outline: Outline, patch: Region, pixels: Pixels) -> Outline:
    height, width = pixels.shape[:2]
    scale = (width / patch.width, height / patch.height)
    return np.asarray((outline - (patch.x, patch.y)) * scale)


def _nucleus(folder: Path, item: Item, mpp: float, task: Task) -> Pixels:
    pixels = _picture(folder, item.picture)
    outline = _in_patch(np.array(item.outline), item.patch, pixels)
    patch_mpp = mpp * item.patch.width / pixels.shape[1]
    return np.asarray(cut_nuclei(pixels, patch_mpp, [outline], example_view(task))[0])


def _tile(folder: Path, item: Item, tile: Region, task: Task) -> Pixels:
    pixels, view = _shared_picture(folder, item.picture), example_view(task)
    # It is `view.size_px`, unless the slide's scale or the task's has been changed since the vote.
    span = round(tile.width * max(pixels.shape[:2]) / max(item.patch.width, item.patch.height))
    corner = np.subtract((tile.x, tile.y), (item.patch.x, item.patch.y)) * span / tile.width
    room = np.maximum(np.subtract(pixels.shape[1::-1], span), 0)
    left, top = corner.round().astype(int).clip(0, room)
    return frame(pixels[top : top + span, left : left + span], view.side_um / span, view)


def _regions(project: Project) -> Iterator[Example]:
    scales = {scale.slide: scale.mpp for scale in project.all(RecordedScale)}
    for region in sorted(project.all(CorrectedRegion), key=lambda region: region.id):
        pixels = load_picture(project, region.picture)
        outlines = [_in_patch(ring, region.region, pixels) for ring in outlines_in(project, region)]
        yield Example(
            region.id,
            partial(_picture, project.folder, region.picture),
            region.slide,
            scales.get(region.slide, region.mpp) * region.region.width / pixels.shape[1],
            load_instances=partial(_instances, outlines, pixels.shape[0], pixels.shape[1]),
        )


def _instances(outlines: list[Outline], height: int, width: int) -> Ints:
    """Each pixel belongs to the outline that holds its centre."""
    instances = np.zeros((height, width), np.int32)
    for number, shape in enumerate(polygons(outlines), start=1):
        if not shape.is_empty:
            left, top, right, bottom = np.clip(shape.bounds, 0, (width - 1, height - 1) * 2)
            y, x = np.mgrid[int(top) : int(bottom) + 1, int(left) : int(right) + 1]
            inside = shapely.contains_xy(shape, x + 0.5, y + 0.5)
            instances[y[inside], x[inside]] = number
    return instances

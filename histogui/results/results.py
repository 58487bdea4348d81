"""The results of a request, as they stood when they were read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path

import numpy as np

from histogui.catalog.card import ModelCard
from histogui.domain.arrays import Bools, Floats, Ints, Outline
from histogui.domain.drawing import Points
from histogui.domain.geometry import Shapes
from histogui.domain.region import Region
from histogui.domain.screening import Exclusion
from histogui.domain.task import NOT_TARGET, Task
from histogui.results import gaps, neighbours, screening
from histogui.results.area import SEAM_UM, STRANGENESS, Area, Status, shapes_of
from histogui.results.coverage import Coverage
from histogui.results.grid import Grid
from histogui.results.once import worked_out_once
from histogui.results.request import Request
from histogui.results.store import open_store

GROUP_LINK_UM = 20.0
MIN_GROUP = 5
IDS_PER_AREA = 100_000
_SEEN = Status.EXAMINED, Status.PARTLY_READ, Status.GLASS


@dataclass(frozen=True, eq=False)
class Results:
    """Columns with a row per item (nucleus or tile), in the order of their ids.

    A row holds for this reading only, an id for every reading. Only `outlines` touches the file.
    `groups` and `nearest_um` take seconds for a million rows when they are first used.
    """

    request: Request
    path: Path
    grid: Grid
    areas: Mapping[int, Area]
    """Without their tables, which would double the memory."""
    ids: Ints
    table: Floats
    """As `tabulate` makes it."""
    unfamiliar: Bools
    """The item lies in a region unlike the model's training data, where it makes no call."""
    screened: Ints
    """As `screening.reasons` gives them."""
    # The rest is readers' work, which `human.lay_over` fills in.
    drawn: Mapping[int, Points] = field(default_factory=dict)
    """By id, the outlines that readers drew."""
    awaiting: tuple[Points, ...] = ()
    """Drawn too, but without a row until the model has classified them."""
    verdicts: Mapping[int, bool] = field(default_factory=dict)
    """By id, whether the readers take the item for a target."""

    def __getstate__(self) -> dict[str, object]:
        """A worker is sent nothing that it can work out."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def card(self) -> ModelCard:
        return self.request.model.card

    @cached_property
    def shapes(self) -> Shapes:
        return shapes_of(self.table)

    @property
    def strangeness(self) -> Floats:
        return self.table[:, STRANGENESS]

    @cached_property
    def probabilities(self) -> Floats:
        """A column for each of `card.outputs`; NaN in the rows that are `not_applicable`."""
        given = self.table[:, STRANGENESS + 1 :][:, : len(self.card.outputs)]
        if self.request.screener is None:
            return given
        return np.where(self.not_applicable[:, None], np.float32("nan"), given)

    @cached_property
    def not_applicable(self) -> Bools:
        """The screening model takes the tile for something of which the question is not asked."""
        return np.asarray(self.screened != screening.ASKED)

    @cached_property
    def declined(self) -> Bools:
        """The model has nothing to say of the item, for either reason."""
        return self.unfamiliar | self.not_applicable

    @cached_property
    def asked(self) -> Ints:
        """The rows in the request's region; the others are there as their neighbours."""
        region = self.request.region
        return self.inside(region) if region else np.arange(len(self.ids))

    @cached_property
    def targets(self) -> Bools:
        """False for a white cell or debris, which leaves the counts. Readers outrank the model."""
        targets = np.ones(len(self.ids), bool)
        if self.card.rejects:
            rejected = self.probabilities[:, -1] >= self.card.threshold(NOT_TARGET.key)
            targets = ~rejected | self.unfamiliar
        targets[np.searchsorted(self.ids, list(self.verdicts))] = list(self.verdicts.values())
        return targets

    @cached_property
    def counted(self) -> Ints:
        """The rows of the targets that were asked for."""
        return self.asked[self.targets[self.asked]]

    @cached_property
    def calls(self) -> Bools:
        """Per label of the task, whether the model calls it. A row may have no call."""
        card, keys = self.card, self.card.task.keys
        given = self.probabilities[:, : len(keys)]
        called = given >= np.array([card.threshold(key) for key in keys], np.float32)
        if card.task.kind == "single-label":
            called &= np.arange(len(keys)) == given.argmax(axis=1)[:, None]
        validated = np.array([key not in card.not_validated for key in keys], bool)
        return np.asarray(called & validated & (self.targets & ~self.declined)[:, None])

    @worked_out_once
    def groups(self) -> Ints:
        """The number, from 1, of a nucleus's group or a tile's fragment; 0 for a loose nucleus."""
        link, min_size = GROUP_LINK_UM, MIN_GROUP
        if self.card.task.unit == "tile":
            link, min_size = 1.5 * tile_stride(self.card.task, mpp=1), 1
        numbers = np.zeros(len(self.ids), np.int32)
        centres = self.grid.to_um(self.shapes.centres[self.targets])
        numbers[self.targets] = neighbours.group_numbers(centres, link, min_size)
        return numbers

    @worked_out_once
    def nearest_um(self) -> Floats:
        """Centre to centre; NaN where a nearer nucleus might lie in an area not examined."""
        known = [n for n, area in self.areas.items() if area.status in _SEEN]
        unseen = [
            piece
            for number in known
            if (flaws := self.areas[number].gaps) is not None
            for piece, status in gaps.pieces(flaws, self.grid.region(number), Status.EXAMINED)
            if status not in _SEEN
        ]
        centres = self.grid.to_um(self.shapes.centres)
        return neighbours.nearest_distances(centres, self.grid, known, unseen).astype(np.float32)

    def statuses(self, rows: Ints) -> list[str]:
        reasons = [~self.targets[rows], self.unfamiliar[rows], self.not_applicable[rows]]
        names = ["not-target", Status.UNFAMILIAR.value, screening.NOT_APPLICABLE]
        return list(np.select(reasons, names, "ok").tolist())

    def exclusion(self, row: int) -> Exclusion | None:
        """Why the question does not apply to a tile, if it does not."""
        place = int(self.screened[row])
        return None if place == screening.ASKED else screening.exclusions(self.card.task)[place]

    def row_of(self, item_id: int) -> int | None:
        row = int(np.searchsorted(self.ids, item_id))
        return row if row < len(self.ids) and self.ids[row] == item_id else None

    def inside(self, region: Region) -> Ints:
        """The rows whose centres lie in `region`."""
        down, across = self.grid.span(region.grown(2 * SEAM_UM / self.request.mpp))
        if not (down and across):
            return np.empty(0, np.int64)
        ends = np.array([down[0], down[-1]]) * self.grid.columns + (across.start, across.stop)
        start, stop = np.searchsorted(self.ids, ends * IDS_PER_AREA)
        x, y = self.shapes.centres[start:stop].T
        held = (region.x <= x) & (x < region.right) & (region.y <= y) & (y < region.bottom)
        return np.asarray(start + np.flatnonzero(held))

    def outlines(self, rows: Ints) -> list[Outline]:
        """In level-0 pixels, in the order of `rows`."""
        ids = self.ids[rows]
        numbers, places = np.divmod(ids, IDS_PER_AREA)
        drawn = np.isin(ids, list(self.drawn))
        found = {at: np.array(self.drawn[ids[at]]) for at in np.flatnonzero(drawn).tolist()}
        with open_store(self.path) as store:
            for number in np.unique(numbers[~drawn]).tolist():
                here = np.flatnonzero((numbers == number) & ~drawn)
                outlines = store.outlines(number, places[here].tolist())
                found.update(zip(here.tolist(), outlines, strict=True))
        return [found[index] for index in range(len(rows))]

    def coverage(self, within: Region | None = None) -> list[tuple[Region, Status]]:
        """The request's region, or its part `within` another, in pieces with their outcomes."""
        scope = self.request.region or self.grid.bounds
        part = scope.intersection(within) if within else scope
        return self._coverage.of(part) if part else []

    @cached_property
    def _coverage(self) -> Coverage:
        strange = np.flatnonzero(np.bincount(self.ids[self.unfamiliar] // IDS_PER_AREA))
        return Coverage(self.grid, self.areas, set(strange.tolist()))


def tile_stride(task: Task, mpp: float) -> float:
    """Level-0 pixels from one tile to the next: they overlap by half."""
    assert task.mpp is not None
    return task.size_px // 2 * task.mpp / mpp

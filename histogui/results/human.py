"""Readers' work, laid over what a model found. The outcome is `Results` like any other.

Neither side is written to: the work is told in outlines, so it fits any analysis of the slide.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from histogui.domain import corrections
from histogui.domain.arrays import Floats, Ints
from histogui.domain.corrections import arrays
from histogui.domain.drawing import CorrectedRegion, Correction, Points, bounds
from histogui.domain.geometry import match, measure
from histogui.domain.region import Region
from histogui.domain.task import NOT_TARGET
from histogui.project.ballots import ballots
from histogui.project.store import Project
from histogui.results.area import Status, tabulate
from histogui.results.reader import from_table, read_results
from histogui.results.request import Request
from histogui.results.results import IDS_PER_AREA, Results
from histogui.results.store import open_store, outline_key

_DRAWN_IDS = IDS_PER_AREA // 2
"""The upper half of each area's ids is for the nuclei that readers draw."""
_REACH_UM = 10.0


@dataclass(frozen=True)
class HumanWork:
    corrections: tuple[Correction, ...] = ()
    regions: tuple[CorrectedRegion, ...] = ()
    verdicts: tuple[tuple[Points, bool], ...] = ()
    """Outlines, each with whether the readers take it for a target."""


def human_work(project: Project, request: Request) -> HumanWork:
    """What bears on the request's results, and no more: most votes leave it equal."""
    card, slide = request.model.card, request.fingerprint
    verdicts = tuple(
        (ballot.item.outline, not ballot.not_target)
        for ballot in ballots(project, card.task, slide)
        if not ballot.retired
        and (ballot.not_target or (card.rejects and ballot.consensus(NOT_TARGET.key)))
    )
    if card.task.unit != "nucleus":
        return HumanWork(verdicts=verdicts)
    changes, regions = project.all(Correction, slide), project.all(CorrectedRegion, slide)
    return HumanWork(tuple(changes), tuple(regions), verdicts)


def lay_over(found: Results, work: HumanWork) -> Results:
    """`found` is as `read_results` gave it. This reads the results file.

    A drawn nucleus joins once its area has been analysed and it has been classified. Until
    `analysis.explain.classify` has done that, it is in `awaiting`.
    """
    return _judged(_corrected(found, work) if work.corrections or work.regions else found, work)


@dataclass(frozen=True)
class Overlaid:
    found: Results
    work: HumanWork
    results: Results

    def has_rows_for(self, found: Results, work: HumanWork) -> bool:
        """Whether at most the verdicts differ."""
        same_work = work == replace(self.work, verdicts=work.verdicts)
        return found is self.found and same_work and not self.results.awaiting


def read_overlaid(
    request: Request, read_work: Callable[[], HumanWork], earlier: Overlaid | None = None
) -> Overlaid | None:
    """None while nothing is analysed, and `earlier` itself if nothing has changed."""
    found = read_results(request, earlier.found if earlier else None)
    if not (found and found.areas):
        return None
    work = read_work()
    if earlier and earlier.has_rows_for(found, work):
        if work == earlier.work:
            return earlier
        results = _judged(earlier.results, work)
    else:
        results = lay_over(replace(found), work)  # `found` is kept, and is to gather no columns
    _ = results.calls, results.groups  # worked out now, so that a UI thread only looks them up
    return Overlaid(found, work, results)


def seen(results: Results, region: Region) -> bool:
    """Whether analysis has been through all of a region, so that it can be corrected."""
    areas = [results.areas.get(number) for number in results.grid.under(region)]
    return bool(areas) and all(area and area.status != Status.UNREADABLE for area in areas)


def _corrected(found: Results, work: HumanWork) -> Results:
    touched = [bounds(ring) for step in work.corrections for ring in (*step.removed, *step.added)]
    rows = _rows_near(found, touched + [region.region for region in work.regions])
    outcome = corrections.lay_over(found.outlines(rows), work.corrections, work.regions)
    with open_store(found.path) as store:
        opinions = store.opinions()
    added = sorted(ring for ring in outcome.added if seen(found, _middle(ring)))
    if not found.card.outputs:  # a model that only outlines has no opinion to wait for
        opinions = {outline_key(ring): np.zeros(1, np.float32) for ring in added}
    rings = [ring for ring in added if outline_key(ring) in opinions]
    drawn = _numbered(found, rings)

    ids = np.concatenate([found.ids, np.array(list(drawn), np.int64)])
    kept = np.delete(np.arange(len(ids)), rows[outcome.hidden])
    kept = kept[np.argsort(ids[kept], kind="stable")]
    table = _rows_of_both(found.table, _table(found, rings, opinions), kept)
    return replace(
        from_table(found.request, found.grid, found.areas, ids[kept], table),
        drawn=drawn,
        awaiting=tuple(ring for ring in added if outline_key(ring) not in opinions),
    )


def _judged(results: Results, work: HumanWork) -> Results:
    if not work.verdicts:
        return replace(results, verdicts={}) if results.verdicts else results
    outlines, is_target = zip(*work.verdicts, strict=True)
    rows = _rows_near(results, [bounds(outline) for outline in outlines])
    pairs = match(results.outlines(rows), arrays(outlines)).tolist()
    verdicts = {int(results.ids[rows[place]]): is_target[voted] for place, voted in pairs}
    return replace(results, verdicts=verdicts)


def _rows_of_both(first: Floats, second: Floats, rows: Ints) -> Floats:
    """As if one stood under the other, without another copy of a million rows."""
    if not len(first):
        return second[rows]
    table, later = first.take(rows, axis=0, mode="clip"), rows >= len(first)
    table[later] = second[rows[later] - len(first)]
    return table


def _rows_near(results: Results, boxes: Sequence[Region]) -> Ints:
    reach = _REACH_UM / results.request.mpp
    near = [results.inside(box.grown(reach)) for box in boxes]
    return np.unique(np.concatenate([np.empty(0, np.int64), *near]))


def _middle(ring: Points) -> Region:
    x, y = measure(arrays([ring]), 1).centres[0].tolist()
    return Region(x, y, 0.01, 0.01)


def _numbered(results: Results, rings: Sequence[Points]) -> dict[int, Points]:
    """An id follows from the outline, so that it holds whatever else is drawn or undone."""
    drawn: dict[int, Points] = {}
    for ring in rings:
        first = results.grid.under(_middle(ring))[0] * IDS_PER_AREA + _DRAWN_IDS
        place = int(outline_key(ring), 16)
        while first + place % _DRAWN_IDS in drawn:
            place += 1
        drawn[first + place % _DRAWN_IDS] = ring
    return drawn


def _table(results: Results, rings: Sequence[Points], opinions: dict[str, Floats]) -> Floats:
    outlines = arrays(rings)
    in_um = measure([results.grid.to_um(outline) for outline in outlines], 1)
    shapes = replace(in_um, centres=measure(outlines, 1).centres)
    size = len(rings), 1 + len(results.card.outputs)
    said = np.reshape([opinions[outline_key(ring)] for ring in rings], size)
    return tabulate(shapes, said[:, 0], said[:, 1:])

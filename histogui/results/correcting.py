"""From what a reader does to the nuclei in view, to a correction in the project.

`results` are those with the human work laid over them. A gesture that misses raises `Slip`.
"""

from collections.abc import Sequence

import numpy as np
import shapely

from histogui.domain.arrays import Floats, Outline
from histogui.domain.corrections import Slip, tidy
from histogui.domain.drawing import CorrectedRegion, Correction, bounds
from histogui.domain.geometry import corners, polygons
from histogui.domain.region import Region
from histogui.domain.task import NUCLEI
from histogui.project import annotations
from histogui.project.patches import Patch, plan_patch
from histogui.project.store import Project
from histogui.results.human import seen
from histogui.results.results import Results
from histogui.slides import Slide

_LARGEST_UM = 80


def add(project: Project, results: Results, stroke: Floats) -> Correction:
    return annotations.add_nucleus(project, results.request.fingerprint, _ring(results, stroke))


def redraw(project: Project, results: Results, stroke: Floats) -> Correction:
    """In place of the nucleus that it shares most with."""
    ring = _ring(results, stroke)
    near = _outlines_near(results, bounds(ring))
    shared = shapely.area(shapely.intersection(polygons(near), shapely.Polygon(ring)))
    if not shared.any():
        raise Slip("That outline touches no nucleus; for one that was missed, choose Add.")
    old = near[shared.argmax()]
    return annotations.redraw_nucleus(project, results.request.fingerprint, old, ring)


def split(project: Project, results: Results, cut: Floats) -> Correction:
    """The nucleus that the line runs furthest through."""
    near = _outlines_near(results, bounds(cut))
    through = shapely.length(shapely.intersection(polygons(near), shapely.LineString(cut)))
    if not through.any():
        raise Slip("That line touches no nucleus; draw it right across one.")
    old = near[through.argmax()]
    return annotations.split_nucleus(project, results.request.fingerprint, old, cut)


def merge(project: Project, results: Results, ids: Sequence[int]) -> Correction:
    return annotations.merge_nuclei(project, results.request.fingerprint, _outlines(results, ids))


def delete(project: Project, results: Results, ids: Sequence[int]) -> Correction:
    return annotations.delete_nuclei(project, results.request.fingerprint, _outlines(results, ids))


def read_region(results: Results, slide: Slide, region: Region) -> Patch:
    """The pixels that `vouch` needs. It may take seconds."""
    if not seen(results, region):
        raise Slip("Part of that rectangle has not been analysed; analyse and correct it first.")
    plan = plan_patch(NUCLEI, corners(region), results.request.mpp)
    return Patch.of(plan.region, slide.read(plan.region, plan.downsample))


def vouch(project: Project, results: Results, patch: Patch) -> CorrectedRegion:
    """Record that every nucleus in the patch has its outline, and nothing else has one."""
    shown = [*_outlines_near(results, patch.region), *map(np.array, results.awaiting)]
    request = results.request
    return annotations.mark_corrected(project, request.fingerprint, patch, request.mpp, shown)


def _ring(results: Results, stroke: Floats) -> Outline:
    ring = np.array(tidy(stroke))
    box = bounds(ring)
    if max(box.width, box.height) * results.request.mpp > _LARGEST_UM:
        raise Slip(f"That is over {_LARGEST_UM} µm across; zoom in and draw around one nucleus.")
    if not seen(results, Region.around(*box.centre, 1)):
        raise Slip("This part of the slide has not been analysed; analyse it first.")
    return ring


def _outlines_near(results: Results, region: Region) -> list[Outline]:
    return results.outlines(results.inside(region.grown(_LARGEST_UM / 2 / results.request.mpp)))


def _outlines(results: Results, ids: Sequence[int]) -> list[Outline]:
    return results.outlines(np.flatnonzero(np.isin(results.ids, ids)))

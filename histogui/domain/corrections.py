"""The geometry of correcting outlines, and of laying corrections over any analysis."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely import ops

from histogui.domain.arrays import Bools, Floats, Outline
from histogui.domain.drawing import CorrectedRegion, Correction, Points, as_points
from histogui.domain.errors import HistoGUIError
from histogui.domain.geometry import Geometries, match, polygons, rectangle

_SMALLEST_PX2 = 2.0
_UNCHANGED_IOU = 0.95


class Slip(HistoGUIError):
    """A gesture that makes no correction. The reader need only try again."""


def arrays(rings: Sequence[Points]) -> list[Outline]:
    return [np.array(ring) for ring in rings]


def tidy(drawn: ArrayLike) -> Points:
    """A stroke as a simple ring; of one that crosses itself, the largest loop."""
    stroke = np.asarray(drawn, np.float64)
    rings = _rings(polygons([stroke])[0]) if len(stroke) >= 3 else []
    if not rings:
        raise Slip("That outline encloses nothing; draw it around the nucleus.")
    return rings[0]


def split(outline: ArrayLike, cut: ArrayLike) -> list[Points]:
    """The pieces into which a line cuts an outline, largest first."""
    line = np.asarray(cut, np.float64)
    whole = shapely.Polygon(tidy(outline))
    pieces = _rings(ops.split(whole, shapely.LineString(line))) if len(line) >= 2 else []
    if len(pieces) < 2:
        raise Slip("That line does not divide the nucleus; draw it right across.")
    return pieces


def merge(outlines: Sequence[ArrayLike]) -> Points:
    """One ring around neighbouring outlines, bridging the gaps between them."""
    if len(outlines) < 2:
        raise Slip("Merging takes two nuclei or more; select them first.")
    parts = polygons(arrays([tidy(outline) for outline in outlines]))
    union = shapely.union_all(parts)
    size = float(np.sqrt(shapely.area(parts).min()))
    for reach in size * np.array([0, 0.125, 0.25, 0.5, 1]):
        closed = shapely.union(union, union.buffer(reach).buffer(-reach))
        if len(rings := _rings(closed.simplify(0.05))) == 1:
            return rings[0]
    raise Slip("Those nuclei lie too far apart to be one; select neighbours.")


def _rings(shape: shapely.Geometry) -> list[Points]:
    parts = [part for part in shapely.get_parts(shape) if part.area >= _SMALLEST_PX2]
    parts.sort(key=lambda part: -part.area)
    return [as_points(part.exterior.coords[:-1]) for part in parts]


@dataclass(frozen=True)
class Corrected:
    hidden: Bools
    """Per outline of the analysis: a reader has deleted or replaced it."""
    added: list[Points]
    """The readers' outlines, which have yet to be classified."""


def lay_over(
    outlines: Sequence[Outline],
    corrections: Sequence[Correction],
    regions: Sequence[CorrectedRegion] = (),
) -> Corrected:
    """Apply a slide's corrections, oldest first, to the outlines of any analysis of it.

    An outline gives way if a reader's covers half of it, or if it lies in a fully corrected
    region; but one that is just what the reader vouched for stays.
    """
    shapes = polygons(outlines)
    vouched = [ring for region in regions for ring in region.outlines]
    touched = [ring for change in corrections for ring in (*change.removed, *change.added)]
    hidden = _half_covered(shapes, polygons(arrays(touched + vouched)))
    for region in regions:
        hidden |= shapely.contains(rectangle(region.region), shapely.centroid(shapes))
    drawn = _standing(vouched, corrections)
    candidates = np.flatnonzero(hidden)
    same = match([outlines[row] for row in candidates.tolist()], arrays(drawn), _UNCHANGED_IOU)
    hidden[candidates[same[:, 0]]] = False
    found = set(same[:, 1].tolist())
    return Corrected(hidden, [ring for row, ring in enumerate(drawn) if row not in found])


def _standing(start: list[Points], corrections: Sequence[Correction]) -> list[Points]:
    """The readers' outlines that no later step removed or drew again."""
    steps = [(ring, True) for ring in start]
    for change in corrections:
        steps += [(ring, False) for ring in change.removed]
        steps += [(ring, True) for ring in change.added]
    shapes = polygons(arrays([ring for ring, _ in steps]))
    earlier, later = shapely.STRtree(shapes).query(shapes, predicate="intersects")
    replaced = (later > earlier) & (_iou(shapes[earlier], shapes[later]) >= 0.5)
    gone = set(earlier[replaced].tolist())
    return [ring for row, (ring, adds) in enumerate(steps) if adds and row not in gone]


def retired(outlines: Sequence[Outline], corrections: Sequence[Correction]) -> Bools:
    """Per voted outline: whether it is of a nucleus from before a split or a merge."""
    recut = [change for change in corrections if change.kind in ("split", "merge")]
    result = np.zeros(len(outlines), np.bool_)
    if not recut:
        return result
    old = [ring for change in recut for ring in change.removed]
    new = _standing([], corrections)
    shapes, known = polygons(outlines), polygons(arrays(old + new))
    rows, others = shapely.STRtree(known).query(shapes, predicate="intersects")
    iou = _iou(shapes[rows], known[others])
    for pair in np.lexsort((others, iou.round(2))):  # The best fit has the last word.
        result[rows[pair]] = iou[pair] >= 0.5 and others[pair] < len(old)
    return result


def _iou(first: Geometries, second: Geometries) -> Floats:
    shared = shapely.area(shapely.intersection(first, second))
    either = shapely.area(first) + shapely.area(second) - shared
    return np.asarray(shared / np.maximum(either, 1e-12))


def _half_covered(shapes: Geometries, covers: Geometries) -> Bools:
    rows, others = shapely.STRtree(covers).query(shapes, predicate="intersects")
    covered = np.zeros(len(shapes), np.bool_)
    for row, near in zip(
        np.unique(rows), np.split(others, np.flatnonzero(np.diff(rows)) + 1), strict=False
    ):
        shared = shapes[row].intersection(shapely.union_all(covers[near]))
        covered[row] = 2 * shared.area >= shapes[row].area
    return covered

"""The size and shape of outlines, and which outlines are the same nucleus."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from histogui.domain.arrays import Floats, Ints, Outline
from histogui.domain.region import Region

type Geometries = NDArray[np.object_]
"""An array of shapely's geometries."""

_TINY = 1e-12
_HALO = 1.22


@dataclass(frozen=True)
class Shapes:
    """One entry per outline. The axes are those of the ellipse with the same second moments."""

    centres: Floats
    """(n, 2), in the outlines' own pixels."""
    area_um2: Floats
    major_um: Floats
    minor_um: Floats
    circularity: Floats
    """4π · area / perimeter²: 1 for a circle."""


def measure(outlines: Sequence[Outline] | Floats, mpp: float) -> Shapes:
    """Measure simple rings, of either winding, whose pixels are `mpp` µm wide."""
    if not len(outlines):
        return Shapes(np.empty((0, 2)), *np.empty((4, 0)))
    sizes = vertex_counts(outlines)
    starts = np.cumsum(sizes) - sizes
    vertices = np.concatenate(outlines, dtype=np.float64)
    # Moments about the slide's distant origin would cancel to noise.
    origins = np.add.reduceat(vertices, starts) / sizes[:, None]
    x, y = (vertices - np.repeat(origins, sizes, axis=0)).T
    following = np.arange(1, len(vertices) + 1)
    following[starts + sizes - 1] = starts
    u, v = x[following], y[following]

    cross = x * v - u * y
    signed_area = np.add.reduceat(cross, starts) / 2
    divisor = np.where(np.abs(signed_area) < _TINY, np.inf, signed_area)

    def moment(terms: Floats) -> Floats:
        return np.asarray(np.add.reduceat(terms * cross, starts) / divisor)

    cx, cy = moment(x + u) / 6, moment(y + v) / 6
    xx = moment(x * x + x * u + u * u) / 12 - cx * cx
    yy = moment(y * y + y * v + v * v) / 12 - cy * cy
    xy = moment(x * v + 2 * x * y + 2 * u * v + u * y) / 24 - cx * cy
    mean, spread = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    perimeter = np.add.reduceat(np.hypot(u - x, v - y), starts)
    return Shapes(
        centres=origins + np.column_stack([cx, cy]),
        area_um2=np.abs(signed_area) * mpp**2,
        major_um=4 * mpp * np.sqrt(np.maximum(mean + spread, 0)),
        minor_um=4 * mpp * np.sqrt(np.maximum(mean - spread, 0)),
        circularity=4 * np.pi * np.abs(signed_area) / np.maximum(perimeter**2, _TINY),
    )


def vertex_counts(outlines: Sequence[Outline] | Floats) -> Ints:
    return np.fromiter(map(len, outlines), np.int64, len(outlines))


def corners(region: Region) -> Outline:
    left, top, right, bottom = region.x, region.y, region.right, region.bottom
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], np.float64)


def rectangle(region: Region) -> shapely.Polygon:
    return shapely.box(region.x, region.y, region.right, region.bottom)


def halo(outline: Outline) -> Outline:
    """A line just outside a nucleus, which points it out and hides none of its membrane."""
    centre = outline.mean(axis=0)
    return np.asarray(centre + (outline - centre) * _HALO)


def polygons(outlines: Sequence[Outline]) -> Geometries:
    """Rings of three vertices or more as valid shapes; one that crosses itself is mended."""
    if not len(outlines):
        return np.empty(0, object)
    owners = np.repeat(np.arange(len(outlines)), vertex_counts(outlines))
    shapes: Geometries = shapely.polygons(
        shapely.linearrings(np.concatenate(outlines), indices=owners)
    )
    broken = ~shapely.is_valid(shapes)
    shapes[broken] = shapely.make_valid(shapes[broken], method="structure", keep_collapsed=False)
    return shapes


def match(first: Sequence[Outline], second: Sequence[Outline], min_iou: float = 0.5) -> Ints:
    """(n, 2) index pairs that overlap by `min_iou` or more: one to one, the best first."""
    these, those = polygons(first), polygons(second)
    i, j = shapely.STRtree(those).query(these, predicate="intersects")
    shared = shapely.area(shapely.intersection(these[i], those[j]))
    iou = shared / (shapely.area(these[i]) + shapely.area(those[j]) - shared)
    partners: dict[int, int] = {}
    taken: set[int] = set()
    for pair in np.argsort(-iou, kind="stable")[: np.count_nonzero(iou >= min_iou)]:
        if i[pair] not in partners and j[pair] not in taken:
            partners[i[pair]] = j[pair]
            taken.add(j[pair])
    return np.array(list(partners.items()), np.int64).reshape(-1, 2)

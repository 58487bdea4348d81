"""What a reader draws on a slide, in level-0 pixels."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from histogui.domain.arrays import Outline
from histogui.domain.geometry import corners
from histogui.domain.region import Region

type Points = tuple[tuple[float, float], ...]
"""Vertices as they are stored: rounded, comparable and hashable."""

Shape = Literal["rectangle", "ellipse", "polygon", "freehand", "point", "ruler", "polyline"]
CorrectionKind = Literal["add", "delete", "redraw", "split", "merge"]

_ELLIPSE_VERTICES = 72
_BEYOND_ANY_SLIDE_PX = 1e9


def as_points(vertices: ArrayLike) -> Points:
    with np.errstate(over="ignore"):  # `require_points` refuses such a coordinate
        return tuple((x, y) for x, y in np.asarray(vertices, np.float64).round(2).tolist())


def bounds(vertices: ArrayLike) -> Region:
    array = np.asarray(vertices, np.float64)
    (left, top), (right, bottom) = array.min(0).tolist(), array.max(0).tolist()
    return Region(left, top, right - left, bottom - top)


def require_points(points: Points, least: int, most: float = math.inf) -> None:
    if not least <= len(points) <= most:
        raise ValueError(f"this shape cannot have {len(points)} points")
    if not all(abs(value) < _BEYOND_ANY_SLIDE_PX for point in points for value in point):
        raise ValueError("a coordinate is not on any slide")


@dataclass(frozen=True)
class Annotation:
    id: str
    slide: str
    shape: Shape
    points: Points
    """Two opposite corners of a rectangle or of an ellipse's box; a ruler's ends; one point;
    else the vertices, without repeating the first."""
    holes: tuple[Points, ...] = ()
    name: str = ""
    note: str = ""
    classification: str = ""
    """The class or group that it had in another program."""
    colour: tuple[int, int, int] | None = None

    def __post_init__(self) -> None:
        exactly = {"point": 1, "ruler": 2, "rectangle": 2, "ellipse": 2}.get(self.shape)
        require_points(self.points, exactly or (3 if self.has_area else 2), exactly or math.inf)
        for hole in self.holes:
            require_points(hole, 3)

    @property
    def has_area(self) -> bool:
        return self.shape not in ("point", "ruler", "polyline")

    @property
    def outline(self) -> Outline:
        """The vertices to draw: a ring if it has an area."""
        box = bounds(self.points)
        if self.shape == "rectangle":
            return corners(box)
        if self.shape == "ellipse":
            angles = np.linspace(0, math.tau, _ELLIPSE_VERTICES, endpoint=False)
            circle = np.column_stack([np.cos(angles), np.sin(angles)])
            return np.asarray(box.centre + circle * (box.width / 2, box.height / 2))
        return np.array(self.points)


@dataclass(frozen=True)
class Correction:
    """A change to the segmenter's outlines, told in outlines so that it fits any analysis."""

    id: str
    slide: str
    kind: CorrectionKind
    removed: tuple[Points, ...]
    added: tuple[Points, ...]

    def __post_init__(self) -> None:
        for ring in (*self.removed, *self.added):
            require_points(ring, 3)


@dataclass(frozen=True)
class CorrectedRegion:
    """A region in which a reader vouches for every outline: training data for `nuclei`."""

    id: str
    slide: str
    region: Region
    mpp: float
    outlines: tuple[Points, ...]
    picture: str
    """The key of the region's pixels in the project."""

    def __post_init__(self) -> None:
        for ring in self.outlines:
            require_points(ring, 3)


def closed_shape(points: Points) -> Annotation:
    """The plainest shape for another program's ring, on no slide yet."""
    ring = points[:-1] if len(points) > 1 and points[0] == points[-1] else points
    if len(ring) < 3:
        return Annotation("", "", "point" if len(ring) == 1 else "polyline", ring)
    upright = all(a[0] == b[0] or a[1] == b[1] for a, b in pairwise((*ring, ring[0])))
    if len(ring) == len(set(ring)) == 4 and upright:
        return Annotation("", "", "rectangle", (min(ring), max(ring)))
    return Annotation("", "", "polygon", ring)

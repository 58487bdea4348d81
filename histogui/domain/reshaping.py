"""Moving, reshaping and measuring annotations, and steadying what is drawn by hand."""

from dataclasses import replace

import numpy as np
import shapely

from histogui.domain.arrays import Floats, Outline
from histogui.domain.drawing import Annotation, as_points, bounds
from histogui.domain.geometry import corners, polygons

type Point = tuple[float, float]

_BOXES = ("rectangle", "ellipse")
_CHAINS = ("polygon", "freehand", "polyline")
_STEADYING_PX = 5


def handles(annotation: Annotation) -> Outline:
    """The points by which it is reshaped: the corners of its box, or its own."""
    boxed = annotation.shape in _BOXES
    return corners(bounds(annotation.points)) if boxed else np.array(annotation.points)


def moved(annotation: Annotation, by: Point) -> Annotation:
    holes = tuple(as_points(np.add(hole, by)) for hole in annotation.holes)
    return replace(annotation, points=as_points(np.add(annotation.points, by)), holes=holes)


def with_handle(annotation: Annotation, index: int, at: Point) -> Annotation:
    points = handles(annotation)
    points[index] = at
    if annotation.shape in _BOXES:
        points = points[[index - 2, index]]
    return replace(annotation, points=as_points(points))


def with_vertex(annotation: Annotation, at: Point) -> Annotation:
    """With one more, on the nearest edge. A shape that has a fixed number stays as it is."""
    if annotation.shape not in _CHAINS:
        return annotation
    points = np.array(annotation.points)
    edges = np.stack([points, np.roll(points, -1, axis=0)], axis=1)
    lines = shapely.linestrings(edges if annotation.has_area else edges[:-1])
    nearest = shapely.distance(lines, shapely.Point(at)).argmin()
    return replace(annotation, points=as_points(np.insert(points, nearest + 1, at, axis=0)))


def without_vertex(annotation: Annotation, index: int) -> Annotation:
    """A shape that cannot spare one stays as it is."""
    if annotation.shape not in _CHAINS or len(annotation.points) <= 2 + annotation.has_area:
        return annotation
    return replace(annotation, points=annotation.points[:index] + annotation.points[index + 1 :])


def border(annotation: Annotation) -> shapely.Geometry:
    """The lines that are drawn of it, or its point."""
    if annotation.shape == "point":
        return shapely.Point(annotation.points[0])
    if not annotation.has_area:
        return shapely.LineString(annotation.points)
    return shapely.Polygon(annotation.outline, annotation.holes).boundary


def size(annotation: Annotation, pixel: Point) -> float:
    """Its area, or if it has none its length, where a pixel is that wide and high."""
    if not annotation.has_area:
        return float(np.hypot(*(np.diff(annotation.points, axis=0) * pixel).T).sum())
    if annotation.shape == "ellipse":
        area = np.pi / 4 * bounds(annotation.points).area
    else:
        rings = [annotation.outline, *map(np.array, annotation.holes)]
        whole, *holes = shapely.area(polygons(rings)).tolist()
        area = whole - sum(holes)
    return float(area * pixel[0] * pixel[1])


def steadied(stroke: Floats, screen_px: float) -> Floats:
    """Without the steps of the screen's pixels, which would pass for a wrinkled membrane."""
    dense = shapely.get_coordinates(shapely.LineString(stroke).segmentize(screen_px))
    padded = np.pad(dense, ((_STEADYING_PX // 2,) * 2, (0, 0)), "reflect", reflect_type="odd")
    means = np.lib.stride_tricks.sliding_window_view(padded, _STEADYING_PX, axis=0).mean(axis=-1)
    return np.asarray(shapely.get_coordinates(shapely.LineString(means).simplify(0.3 * screen_px)))

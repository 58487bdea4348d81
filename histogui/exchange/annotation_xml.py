"""The XML of ASAP and of Aperio ImageScope. Both count in level-0 pixels of the whole slide."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

import shapely
from defusedxml import DefusedXmlException, ElementTree
from PIL import ImageColor

from histogui.domain.drawing import Annotation, Points, as_points, closed_shape
from histogui.domain.geometry import polygons

MAX_HOLES = 1000
"""Of a layer, since each is tried against every shape that it overlaps."""


def parse_xml(text: str) -> Iterator[Annotation]:
    """Raises `ValueError` or `SyntaxError`, with the cause."""
    try:
        root: Element = ElementTree.fromstring(text)
    except DefusedXmlException as error:
        raise ValueError("it declares XML entities") from error
    if root.tag == "ASAP_Annotations":
        layers = map(_asap, root.iterfind("Annotations/Annotation"))
    elif root.tag == "Annotations":
        layers = map(_imagescope, root.iterfind("Annotation"))
    else:
        raise ValueError("it is XML of another kind")
    for layer in layers:
        yield from layer


def _points(vertices: Iterable[Element]) -> Points:
    return as_points([(_number(vertex, "X"), _number(vertex, "Y")) for vertex in vertices])


def _number(element: Element, attribute: str, default: str = "") -> float:
    text = element.get(attribute, default)
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise ValueError(f'a {element.tag} has {attribute}="{text[:20]}"') from None


def _asap(element: Element) -> list[Annotation]:
    vertices = element.findall("Coordinates/Coordinate")
    points = _points(sorted(vertices, key=lambda vertex: _number(vertex, "Order", "0")))
    kind = element.get("Type", "Polygon").casefold()
    if kind in ("dot", "pointset"):
        shapes = [Annotation("", "", "point", (point,)) for point in points]
    elif kind == "measurement":
        shapes = [Annotation("", "", "ruler", points)]
    elif kind in ("polygon", "spline", "rectangle"):
        shapes = [closed_shape(points)] if points else []
    else:
        raise ValueError(f"an annotation has the unknown type {kind[:20]}")
    name, group = element.get("Name", ""), element.get("PartOfGroup", "None")
    red, green, blue, *_ = ImageColor.getrgb(element.get("Color") or "#F4FA58")
    group = "" if group == "None" else group
    return [replace(s, name=name, classification=group, colour=(red, green, blue)) for s in shapes]


def _imagescope(layer: Element) -> list[Annotation]:
    red, green, blue = (int(layer.get("LineColor") or 65280) & 0xFFFFFF).to_bytes(3, "little")
    shapes: list[Annotation] = []
    holes: list[Annotation] = []
    for region in layer.iterfind("Regions/Region"):
        if points := _points(region.iterfind("Vertices/Vertex")):
            shape = replace(
                _imagescope_shape(region.get("Type", "0"), points),
                name=region.get("Text", ""),
                classification=layer.get("Name", ""),
                colour=(red, green, blue),
            )
            (holes if region.get("NegativeROA") == "1" and shape.has_area else shapes).append(shape)
    if len(holes) > MAX_HOLES:
        raise ValueError(f"a layer has over {MAX_HOLES:,} excluded regions")
    return _with_holes(shapes, holes)


def _imagescope_shape(kind: str, points: Points) -> Annotation:
    if kind in ("1", "2") and len(points) == 2:
        return Annotation("", "", "rectangle" if kind == "1" else "ellipse", points)
    if kind in ("3", "4") and len(points) == 2:
        return Annotation("", "", "polyline" if kind == "3" else "ruler", points)
    return closed_shape(points)


def _with_holes(shapes: list[Annotation], holes: list[Annotation]) -> list[Annotation]:
    """A hole goes to the smallest shape that it overlaps. One with none is kept, and marked."""
    rows = [row for row, shape in enumerate(shapes) if shape.has_area]
    areas = polygons([shapes[row].outline for row in rows])
    tree = shapely.STRtree(areas)
    for hole, area in zip(holes, polygons([hole.outline for hole in holes]), strict=True):
        around = [i for i in tree.query(area, "intersects") if not area.covers(areas[i])]
        if around:
            row = rows[min(around, key=lambda i: shapely.area(areas[i]))]
            shapes[row] = replace(shapes[row], holes=(*shapes[row].holes, as_points(hole.outline)))
        else:
            shapes.append(replace(hole, classification=f"{hole.classification} (excluded)".strip()))
    return shapes

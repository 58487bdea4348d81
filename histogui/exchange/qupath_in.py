"""The shapes in QuPath's GeoJSON, of any version."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import (
    AliasChoices,
    BaseModel,
    BeforeValidator,
    Field,
    FiniteFloat,
    JsonValue,
    TypeAdapter,
    ValidationError,
)

from histogui.domain.drawing import Annotation, Points, as_points, closed_shape
from histogui.domain.geometry import polygons
from histogui.exchange.qupath_out import KIND_KEY, NOT_ANNOTATIONS, NOTE_KEY, Origin

_Channel = Annotated[int, Field(ge=0, le=255)]
_Colour = Annotated[list[_Channel], Field(min_length=3, max_length=4)] | int | None
_Position = Annotated[list[FiniteFloat], Field(min_length=2)]
_LINE = TypeAdapter(list[_Position])


class _Classification(BaseModel):
    name: str = ""
    names: list[str] = []
    color: _Colour = None
    colorRGB: int | None = None


class _Properties(BaseModel):
    name: str | int | None = None
    classification: _Classification | str | None = None
    color: _Colour = None
    metadata: dict[str, JsonValue] | None = None
    children: list[_Feature] = Field([], validation_alias=AliasChoices("childObjects", "children"))


class _Geometry(BaseModel):
    type: Literal[
        "Point", "MultiPoint", "LineString", "MultiLineString", "Polygon", "MultiPolygon",
        "GeometryCollection",
    ]  # fmt: skip
    coordinates: list[object] = []
    geometries: list[_Geometry] = []
    isEllipse: bool = False


class _Feature(BaseModel):
    id: str | int | None = None
    geometry: Annotated[_Geometry | None, BeforeValidator(lambda given: given or None)]
    """The root of a hierarchy has an empty one."""
    nucleusGeometry: _Geometry | None = None
    properties: _Properties | None = None


def parse_geojson(text: str, origin: Origin) -> Iterator[Annotation]:
    """Of a cell, its nucleus. Raises `ValueError` or `RecursionError`."""
    document = json.loads(text)
    if isinstance(document, dict):
        document = document.get("features", [document])
    if not isinstance(document, list):
        raise ValueError("it holds no list of objects")
    for number, entry in enumerate(document, start=1):
        try:
            yield from _shapes_of(_Feature.model_validate(entry), origin)
        except ValidationError as error:
            place = next((p for p in error.errors()[0]["loc"] if isinstance(p, str)), "geometry")
            raise ValueError(f"object {number} has no valid {place}") from error
        except ValueError as error:
            raise ValueError(f"object {number}: {error}") from error


def _shapes_of(feature: _Feature, origin: Origin) -> Iterator[Annotation]:
    properties = feature.properties or _Properties()
    metadata, group = properties.metadata or {}, properties.classification
    if not isinstance(group, _Classification):
        group = _Classification(name=group or "")
    for child in properties.children:
        yield from _shapes_of(child, origin)
    geometry = feature.nucleusGeometry or feature.geometry
    if geometry is None or metadata.get(KIND_KEY) in NOT_ANNOTATIONS:
        return
    for shape in _parts(geometry, origin):
        kind = "ellipse" if geometry.isEllipse else metadata.get(KIND_KEY)
        yield replace(
            _as_drawn(shape, kind),
            # Before version 0.4, QuPath wrote the object's class where the id belongs.
            id="" if str(feature.id).startswith("Path") else str(feature.id or ""),
            name=str(properties.name or ""),
            note=str(metadata.get(NOTE_KEY) or ""),
            classification=group.name or ": ".join(group.names),
            colour=_rgb(properties.color or group.color or group.colorRGB),
        )


def _parts(geometry: _Geometry, origin: Origin) -> Iterator[Annotation]:
    def line(positions: object) -> Points:
        xy = [position[:2] for position in _LINE.validate_python(positions)]
        return as_points(np.reshape(xy, (-1, 2)) + origin)

    for member in geometry.geometries:
        yield from _parts(member, origin)
    many = geometry.type.startswith("Multi")
    for part in filter(None, geometry.coordinates if many else [geometry.coordinates]):
        if geometry.type.endswith("Point"):
            yield Annotation("", "", "point", line([part]))
        elif geometry.type.endswith("LineString"):
            points = line(part)
            yield Annotation("", "", "ruler" if len(points) == 2 else "polyline", points)
        elif isinstance(part, list):
            outer, *inner = map(line, part)
            holes = tuple(ring[:-1] if ring[:1] == ring[-1:] else ring for ring in inner)
            yield replace(closed_shape(outer), holes=holes)
        else:
            raise ValueError("a polygon has no rings")


def _as_drawn(shape: Annotation, kind: object) -> Annotation:
    """With the tool that it was drawn with, unless it has since been bent out of that shape."""
    if shape.shape == "ruler" and kind == "polyline":
        return replace(shape, shape="polyline")
    if shape.shape == "polygon" and kind == "freehand":
        return replace(shape, shape="freehand")
    if shape.shape == "polygon" and kind == "ellipse":
        box = as_points([np.min(shape.points, axis=0), np.max(shape.points, axis=0)])
        ellipse = replace(shape, shape="ellipse", points=box)
        ideal, actual = polygons([ellipse.outline, shape.outline])
        if ideal.symmetric_difference(actual).area < 0.02 * ideal.area:
            return ellipse
    return shape


def _rgb(colour: list[int] | int | None) -> tuple[int, int, int] | None:
    if colour is None:
        return None
    red, green, blue = (colour & 0xFFFFFF).to_bytes(3) if isinstance(colour, int) else colour[:3]
    return red, green, blue

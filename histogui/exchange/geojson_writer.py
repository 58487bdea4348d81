"""GeoJSON as QuPath reads it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import shapely

from histogui import files
from histogui.domain.geometry import Geometries

_DECIMALS = 2
_BATCH = 2000


@dataclass(frozen=True)
class Feature:
    id: str
    """A UUID."""
    geometry: shapely.Geometry
    """In level-0 pixels of the uncropped slide."""
    properties: Mapping[str, object]
    is_ellipse: bool = False
    """QuPath then takes the ellipse in the polygon's bounding box."""


def write_geojson(
    path: Path, features: Iterable[Feature], origin: tuple[float, float] = (0, 0)
) -> None:
    """Stream a FeatureCollection. `origin` is the corner of the slide's bounds: QuPath's (0, 0).

    Every shape is valid as written, to two decimals.
    """
    remaining = iter(features)
    encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode
    with files.written_whole(path) as draft, draft.open("w", encoding="utf-8") as out:
        out.write('{"type":"FeatureCollection","features":[')
        separator = "\n"
        while batch := list(islice(remaining, _BATCH)):
            shapes = _rounded(np.array([feature.geometry for feature in batch], object), origin)
            for feature, shape in zip(batch, shapely.to_geojson(shapes), strict=True):
                geometry = f'{shape[:-1]},"isEllipse":true}}' if feature.is_ellipse else shape
                out.write(
                    f'{separator}{{"type":"Feature","id":{encode(feature.id)},'
                    f'"geometry":{geometry},"properties":{encode(feature.properties)}}}'
                )
                separator = ",\n"
        out.write("\n]}\n")


def _rounded(shapes: Geometries, origin: tuple[float, float]) -> Geometries:
    rounded: Geometries = shapely.transform(shapes, lambda xy: (xy - origin).round(_DECIMALS))
    # Rounding can fold a thin shape over itself. Snapping mends that, but is too slow for all.
    broken = ~shapely.is_valid(rounded)
    mended = shapely.make_valid(rounded[broken], method="structure", keep_collapsed=False)
    rounded[broken] = shapely.set_precision(mended, 10**-_DECIMALS)
    return rounded

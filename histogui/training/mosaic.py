"""Training pictures for the segmenter: mosaics of random patches, with their nuclei.

Mask R-CNN pays a fixed price per picture, so a step takes two mosaics and not many small patches.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from scipy.ndimage import find_objects

from histogui.domain.arrays import Floats, Ints, Pixels
from histogui.examples.crop import resample
from histogui.examples.example import Example

PATCH_PX = 112
FINE = 2
"""Outlines are kept at this many times the network's resolution."""
_BLANK_SHARE, _PEN_SHARE = 0.015, 0.03
_SMALLEST_PX = 2.0
_PENS = ((20, 40, 150), (10, 110, 70), (15, 15, 20), (190, 30, 40), (30, 120, 170))


@dataclass(frozen=True)
class Field:
    pixels: Pixels
    instances: Ints
    mpp: float
    source: str
    centres: Floats
    """Of the nuclei, as (x, y)."""


@dataclass(frozen=True)
class Mosaic:
    pixels: Pixels
    instances: Ints
    """`FINE` times as large, with i + 1 in the nucleus of box i."""
    boxes: Floats


def read_field(example: Example) -> Field:
    assert example.load_instances is not None
    assert example.mpp is not None
    _, dense = np.unique(np.pad(example.load_instances(), 1), return_inverse=True)
    instances = dense[1:-1, 1:-1].astype(np.int32)
    boxes = _boxes(instances)[1] * FINE
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    return Field(example.load(), instances, example.mpp, example.source, centres)


def field_weights(fields: Sequence[Field]) -> Floats:
    """By area within a data set; each data set by the root of its area, so a small one is heard."""
    areas = [field.instances.size * field.mpp**2 for field in fields]
    totals: Counter[str] = Counter()
    for field, area in zip(fields, areas, strict=True):
        totals[field.source] += round(area)
    shares = np.array([a / totals[f.source] ** 0.5 for f, a in zip(fields, areas, strict=True)])
    return cast(Floats, shares / shares.sum())


def draw_mosaic(
    fields: Sequence[Field], weights: Floats, mpp: float, side: int, chance: np.random.Generator
) -> Mosaic:
    """`side` × `side` patches at `mpp`."""
    patches, maps, boxes = [], [], [np.zeros((0, 4))]
    count = 0
    for place, index in enumerate(chance.choice(len(fields), side * side, p=weights).tolist()):
        pixels, instances = _spoil(*_patch(fields[index], mpp, chance), chance)
        numbers, own = _boxes(instances)
        renumbered = np.zeros(instances.max() + 1, np.int32)
        renumbered[numbers] = count + 1 + np.arange(len(numbers))
        count += len(numbers)
        patches.append(resample(pixels, 1 / FINE))
        maps.append(renumbered[instances])
        boxes.append(own + np.array([place % side, place // side] * 2) * PATCH_PX)

    def joined(parts: Sequence[Pixels] | Sequence[Ints]) -> Ints:
        return np.vstack([np.hstack(parts[row : row + side]) for row in range(0, side**2, side)])

    return Mosaic(cast(Pixels, joined(patches)), joined(maps), np.concatenate(boxes))


def _patch(field: Field, mpp: float, chance: np.random.Generator) -> tuple[Pixels, Ints]:
    size = PATCH_PX * FINE
    scales = np.exp(chance.triangular(-0.5, 0, 0.35) + chance.uniform(-0.1, 0.1, 2))
    scales *= mpp / FINE / field.mpp * np.array([chance.choice([-1, 1]), 1])
    # Half of the patches lie square, so that they reach the edges of small fields.
    angle = (
        chance.uniform(0, 2 * math.pi)
        if chance.random() < 0.5
        else chance.integers(4) * math.pi / 2
    )
    linear = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * scales
    extent = np.array(field.instances.shape[::-1])
    slack = np.maximum(extent - np.abs(scales).max() * size * 0.9, 0) / 2
    offset = chance.uniform(-slack, slack)
    if len(field.centres) and chance.random() < 0.3:  # most of a smear is glass and blood
        near = chance.choice(field.centres) + chance.uniform(-0.4, 0.4, 2) * size * scales
        offset = np.clip(near - extent / 2, -slack, slack)
    centre = (extent - 1) / 2 + offset
    affine = np.column_stack([linear, centre - linear @ np.full(2, (size - 1) / 2)])
    glass = (float(chance.uniform(215, 255)),) * 3
    smooth, nearest = (
        flag | cv2.WARP_INVERSE_MAP for flag in (cv2.INTER_LINEAR, cv2.INTER_NEAREST)
    )
    pixels = cv2.warpAffine(field.pixels, affine, (size, size), flags=smooth, borderValue=glass)
    instances = cv2.warpAffine(
        field.instances.view(np.float32), affine, (size, size), flags=nearest
    )
    return cast(Pixels, pixels), instances.view(np.int32)


def _spoil(pixels: Pixels, instances: Ints, chance: np.random.Generator) -> tuple[Pixels, Ints]:
    """Now and then, glass, darkness or a marker pen: nothing in the data sets shows these."""
    if chance.random() < _BLANK_SHARE:
        level = chance.choice([chance.uniform(0, 30), chance.uniform(190, 255)])
        noise = chance.normal(level + chance.normal(0, 4, 3), chance.uniform(0, 4), pixels.shape)
        pixels, instances = noise.clip(0, 255).astype(np.uint8), np.zeros_like(instances)
    if chance.random() < _PEN_SHARE:
        stroke = np.zeros(instances.shape, np.float32)
        path = chance.integers(-60, len(stroke) + 60, (3, 2)).astype(np.int32)
        cv2.polylines(stroke, [path], False, 1.0, int(chance.integers(40, 200)))
        grain = cv2.resize(
            chance.normal(0, 1, (14, 14)), stroke.shape, interpolation=cv2.INTER_CUBIC
        )
        cover = cv2.GaussianBlur(stroke, (0, 0), chance.uniform(1, 6))
        cover = cover * (0.95 + grain * chance.uniform(0, 0.12)).clip(0, 1)
        ink = chance.choice(_PENS) + chance.normal(0, 15, 3)
        pixels = (pixels + (ink - pixels) * cover[..., None]).clip(0, 255).astype(np.uint8)
        instances = np.where(stroke > 0, 0, instances)
    return pixels, instances


def _boxes(instances: Ints) -> tuple[Ints, Floats]:
    """The numbers and boxes of the nuclei that are more than a sliver."""
    found = [
        (number, spans[1].start, spans[0].start, spans[1].stop, spans[0].stop)
        for number, spans in enumerate(find_objects(instances), start=1)
        if spans is not None
    ]
    table = np.array(found, np.int64).reshape(-1, 5)
    boxes = table[:, 1:] / FINE
    whole = (boxes[:, 2:] - boxes[:, :2] >= _SMALLEST_PX).all(axis=1)
    return table[whole, 0], boxes[whole]

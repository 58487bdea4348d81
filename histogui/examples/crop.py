"""The pictures that a classifier sees. Training and analysis both get them here."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from histogui.catalog.card import ModelCard, Preprocessing
from histogui.domain.arrays import Floats, Outline, Pixels
from histogui.domain.task import Task

WHITE = 255
SAME_SCALE = 0.015
"""Resampling by less than this would only blur."""
_SHARPEN_SIGMA_UM = 0.35
_SHARPEN_AMOUNT = 1.25  # matches the texture of the published crops of one field
_SUBPIXELS = 4


@dataclass(frozen=True)
class View:
    """A square of `size_px` pixels at `mpp` µm/px."""

    mpp: float
    size_px: int

    @property
    def side_um(self) -> float:
        return self.mpp * self.size_px


def example_view(task: Task) -> View:
    """The task's own picture, as tables hold it: for a nucleus, the paper's white canvas."""
    return View(task.mpp or 1.0, task.size_px)


def input_view(task: Task, preprocessing: Preprocessing) -> View:
    reduction = preprocessing.view_px / preprocessing.input_px
    return View(example_view(task).mpp * reduction, preprocessing.input_px)


def network_view(card: ModelCard) -> View:
    """What a classifier takes."""
    assert card.preprocessing is not None
    return input_view(card.task, card.preprocessing)


def resample(pixels: Pixels, factor: float) -> Pixels:
    """Enlarge by `factor` about the top left corner, averaging over areas when reducing."""
    method = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    return cast(Pixels, cv2.resize(pixels, None, fx=factor, fy=factor, interpolation=method))


def frame(pixels: Pixels, mpp: float, view: View, unit_is_nucleus: bool = False) -> Pixels:
    """The middle of a picture, as `view` sees it.

    Where the picture falls short, a nucleus's canvas goes on in white and tissue is mirrored.
    """
    span = round(view.side_um / mpp)
    top, left = ((length - span) // 2 for length in pixels.shape[:2])
    middle = pixels[max(top, 0) : top + span, max(left, 0) : left + span]
    padding = [
        (max(-start, 0), span - length - max(-start, 0))
        for start, length in zip((top, left), middle.shape, strict=False)
    ]
    if unit_is_nucleus:
        middle = np.pad(middle, [*padding, (0, 0)], constant_values=WHITE)
    else:
        middle = np.pad(middle, [*padding, (0, 0)], mode="symmetric")
    return resample(middle, view.size_px / span)


def crop_centre(outline: Outline) -> Floats:
    """The point of an outline that lands in the middle of its crop."""
    return (outline.min(axis=0) + outline.max(axis=0)) / 2


def cut_nuclei(
    pixels: Pixels, mpp: float, outlines: Sequence[Outline] | Floats, view: View
) -> Pixels:
    """The paper's crop of each outline, stacked: sharpened, at true size, centred on white.

    Outlines are in the coordinates of `pixels`, and may overhang it.
    """
    crops = np.full((len(outlines), view.size_px, view.size_px, 3), WHITE, np.uint8)
    if not len(outlines):
        return crops
    factor = mpp / view.mpp if abs(mpp / view.mpp - 1) > SAME_SCALE else 1.0
    ink = cast(Pixels, cv2.bitwise_not(_sharpen(resample(pixels, factor), view.mpp)))
    for crop, outline in zip(crops, outlines, strict=True):
        _paste(ink, outline * factor, crop)
    return crops


def _sharpen(pixels: Pixels, mpp: float) -> Pixels:
    blurred = cv2.GaussianBlur(pixels, (0, 0), _SHARPEN_SIGMA_UM / mpp)
    return cast(Pixels, cv2.addWeighted(pixels, 1 + _SHARPEN_AMOUNT, blurred, -_SHARPEN_AMOUNT, 0))


def _paste(ink: Pixels, outline: Outline, crop: Pixels) -> None:
    """Take the ink inside the outline from the white crop. Only its bounding box is touched."""
    size = len(crop)
    (x0, y0), (x1, y1) = outline.min(axis=0).tolist(), outline.max(axis=0).tolist()
    crop_x, crop_y = round((x0 + x1 - size) / 2), round((y0 + y1 - size) / 2)
    left, right = max(int(x0), crop_x, 0), min(int(x1) + 1, crop_x + size, ink.shape[1])
    top, bottom = max(int(y0), crop_y, 0), min(int(y1) + 1, crop_y + size, ink.shape[0])
    if right <= left or bottom <= top:
        return
    width, height = right - left, bottom - top
    inside = np.zeros((height * _SUBPIXELS, width * _SUBPIXELS), np.uint8)
    cv2.fillPoly(inside, [((outline - (left, top)) * _SUBPIXELS).astype(np.int32)], 255)
    cover = cv2.resize(inside, (width, height), interpolation=cv2.INTER_AREA)
    taken = cv2.multiply(ink[top:bottom, left:right], cv2.merge([cover] * 3), scale=1 / 255)
    crop[top - crop_y : bottom - crop_y, left - crop_x : right - crop_x] = WHITE - taken

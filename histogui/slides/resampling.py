"""From a level's whole pixels to a picture at any position and scale."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from histogui.domain.arrays import Colour, Pixels
from histogui.slides.pyramid import Level, Patch, filled
from histogui.slides.source import Box

_NEGLIGIBLE_PX = 1e-3


class Axis(NamedTuple):
    """`length` output pixels, each `step` wide, from the edge at `start`."""

    start: float
    step: float
    length: int

    @property
    def end(self) -> float:
        return self.start + self.step * self.length

    def reduced(self, downsample: float) -> Axis:
        return Axis(self.start / downsample, self.step / downsample, self.length)


def resample(level: Level, across: Axis, down: Axis, background: Colour) -> Patch:
    """The axes are in level-0 pixels. Reducing averages areas; enlarging interpolates."""
    across, down = across.reduced(level.downsample_x), down.reduced(level.downsample_y)
    enlarging = min(across.step, down.step) < 1
    (left, right), (top, bottom) = _span(across, enlarging), _span(down, enlarging)
    box = Box(left, top, right, bottom)
    pixels, whole = _padded(level, box, background)
    across, down = across._replace(start=across.start - left), down._replace(start=down.start - top)
    scaled = _interpolated(pixels, across, down) if enlarging else _averaged(pixels, across, down)
    return Patch(np.require(scaled, requirements=["C", "W"]), whole)


def _span(axis: Axis, enlarging: bool) -> tuple[int, int]:
    """The level's pixels that have a part in the output."""
    if enlarging:
        reach = (1 - axis.step) / 2 if axis.step < 1 else 0
        return math.floor(axis.start - reach), math.ceil(axis.end + reach)
    first = math.floor(axis.start + _NEGLIGIBLE_PX)
    shifted = axis.start - first > _NEGLIGIBLE_PX
    return first, first + math.ceil(axis.step * axis.length - _NEGLIGIBLE_PX) + shifted


def _padded(level: Level, box: Box, background: Colour) -> Patch:
    inside = box.clipped(level.extent)
    if inside == box:
        return level.read(box)
    pixels = filled(box.height, box.width, background)
    if not (inside.width and inside.height):
        return Patch(pixels, whole=True)
    patch = level.read(inside)
    pixels[inside.within(box)] = patch.pixels
    return Patch(pixels, patch.whole)


def _averaged(pixels: Pixels, across: Axis, down: Axis) -> Pixels:
    picture: cv2.typing.MatLike = pixels
    if max(across.start, down.start) > _NEGLIGIBLE_PX:
        # OpenCV averages from a pixel's edge only, so the fraction is shifted away first.
        taps_x, taps_y = (np.array([1 - axis.start, axis.start]) for axis in (across, down))
        picture = cv2.sepFilter2D(
            picture, -1, taps_x, taps_y, anchor=(0, 0), borderType=cv2.BORDER_REPLICATE
        )
    if across.step != 1 or down.step != 1:
        height, width, _ = pixels.shape
        if round(width / across.step) == width and round(height / down.step) == height:
            return _interpolated(pixels, across, down)  # OpenCV would copy, ignoring the step
        picture = cv2.resize(
            picture, None, fx=1 / across.step, fy=1 / down.step, interpolation=cv2.INTER_AREA
        )
    return np.asarray(picture[: down.length, : across.length], np.uint8)


def _interpolated(pixels: Pixels, across: Axis, down: Axis) -> Pixels:
    centre_to_centre = np.array(
        [
            [across.step, 0, across.start + (across.step - 1) / 2],
            [0, down.step, down.start + (down.step - 1) / 2],
        ]
    )
    picture = cv2.warpAffine(
        pixels,
        centre_to_centre,
        (across.length, down.length),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return np.asarray(picture, np.uint8)

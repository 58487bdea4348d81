"""What a file format has to provide, and the rules that all formats share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from histogui.domain.arrays import Colour, Pixels
from histogui.domain.region import Region
from histogui.slides.scale import Scale

MAX_LEVEL_STEP = 32
"""From a level with more than `MAX_COARSEST_PIXELS` to the next."""
MAX_COARSEST_PIXELS = 2_500_000_000
"""The most in a file's smallest level, all of which has to be read to show the whole slide."""

WHITE: Colour = (255, 255, 255)
type Samples = NDArray[Any]
"""(height, width, channels), of whatever depth the file has."""


class Box(NamedTuple):
    """Whole pixels of one level, without the right and bottom edges."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def clipped(self, other: Box) -> Box:
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(left, top, max(left, right), max(top, bottom))

    def within(self, outer: Box) -> tuple[slice, slice]:
        """This box's rows and columns in an array that holds `outer`."""
        return (
            slice(self.top - outer.top, self.bottom - outer.top),
            slice(self.left - outer.left, self.right - outer.left),
        )

    def cells(self, width: int, height: int) -> list[Box]:
        """The cells of a grid from the level's corner that this box touches."""
        return [
            Box(x, y, x + width, y + height)
            for y in range(self.top - self.top % height, self.bottom, height)
            for x in range(self.left - self.left % width, self.right, width)
        ]


@dataclass(frozen=True)
class Source:
    """An open file."""

    format: str
    levels: tuple[Box, ...]
    """Finest first. Each spans the whole slide."""
    read: Callable[[int, Box], Pixels]
    """A box inside a level, from any thread. After raising anything, it still works."""
    close: Callable[[], None]
    scale: Scale | None
    bounds: Region | None = None
    background: Colour = WHITE
    planes: int = 1
    fluorescence: bool = False
    """Whether the metadata says so; the pixels are looked at as well."""
    colour_profile: bytes | None = None
    identity: str = ""
    """Stands for content that lies in other files than the one opened."""


def spot_checks(area: Box) -> list[Box]:
    """A few small boxes spread over an area, by which to judge it without reading it all."""
    return [
        Box(x - 32, y - 32, x + 32, y + 32).clipped(area)
        for y in range(area.top + area.height // 8, area.bottom, area.height // 4 + 1)
        for x in range(area.left + area.width // 8, area.right, area.width // 4 + 1)
    ]


def white_level(samples: Samples) -> float:
    """The value that means white. Cameras put 10, 12 or 14 bits into 16-bit files."""
    brightest = float(np.nan_to_num(samples, posinf=0).max(initial=0))
    if samples.dtype.kind in "fb" and brightest < 2:
        return 1.0
    return float(2 ** max(8, int(brightest).bit_length()) - 1)


def eight_bit(samples: Samples, white: float) -> Pixels:
    if samples.dtype == np.uint8 and white == 255:
        return samples
    scaled = np.nan_to_num(samples.astype(np.float32) * (255 / white))
    return np.asarray(scaled.round().clip(0, 255), np.uint8)


def flattened(rgba: Pixels, background: Colour) -> Pixels:
    """RGBA laid on the background, so that what was not scanned looks like glass."""
    rgb = np.asarray(cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB), np.uint8)
    alpha = cv2.extractChannel(rgba, 3)
    if alpha.min() == 255:
        return rgb
    opacity = alpha.astype(np.float32) / 255
    glass = cv2.merge([np.full_like(alpha, value) for value in background])
    return np.asarray(cv2.blendLinear(rgb, glass, opacity, 1 - opacity), np.uint8)

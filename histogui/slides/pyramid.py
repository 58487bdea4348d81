"""A slide's levels: those in its file, and those built where the file has none."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from histogui.domain.arrays import Colour, Pixels
from histogui.slides.source import Box, Source

DAMAGE_COLOUR: Colour = (128, 128, 128)
_DAMAGE_CELL_PX = 256
_LEVEL_TOLERANCE = 1.01
_BUILT_STEP = 4
_BUILT_TILE_PX = 256
_BUILT_TILES_KEPT = 256


class Patch(NamedTuple):
    pixels: Pixels
    whole: bool
    """False if some of it could not be decoded, and is `DAMAGE_COLOUR`."""


@dataclass(frozen=True)
class Level:
    extent: Box
    downsample_x: float
    downsample_y: float
    """Per axis: sizes are rounded, and the mean would misplace the far end of a long slide."""
    read: Callable[[Box], Patch]
    """A box inside the extent."""


def filled(height: int, width: int, colour: Colour) -> Pixels:
    return np.tile(np.array(colour * width, np.uint8), (height, 1)).reshape(height, width, 3)


def build_pyramid(source: Source) -> list[Level]:
    """Finest first, with no gap so wide that a small picture needs a huge read."""
    full = source.levels[0]
    levels = []
    for index, extent in enumerate(source.levels):
        read = partial(_read_stored, source, index)
        levels.append(Level(extent, full.width / extent.width, full.height / extent.height, read))
        following = source.levels[index + 1 :]
        floor_px = max(following[0]) * 1.5 if following else _BUILT_TILE_PX / 2
        while max(levels[-1].extent) / _BUILT_STEP > floor_px:
            levels.append(_reduced(levels[-1]))
    return levels


def best_level(levels: list[Level], downsample: float) -> Level:
    """The coarsest level that is fine enough; one of 64.08 will do for 64."""
    limit = downsample * _LEVEL_TOLERANCE
    fine_enough = [
        level for level in levels if min(level.downsample_x, level.downsample_y) <= limit
    ]
    return fine_enough[-1] if fine_enough else levels[0]


def _read_stored(source: Source, index: int, box: Box) -> Patch:
    try:
        return Patch(source.read(index, box), whole=True)
    except MemoryError:
        raise
    except Exception:  # decoders raise every kind of error for a bad tile
        cells = box.cells(_DAMAGE_CELL_PX, _DAMAGE_CELL_PX)
    if len(cells) == 1:
        return Patch(filled(box.height, box.width, DAMAGE_COLOUR), whole=False)
    parts = [cell.clipped(box) for cell in cells]
    return _assembled(box, parts, partial(_read_stored, source, index))


def _assembled(box: Box, cells: list[Box], read: Callable[[Box], Patch]) -> Patch:
    pixels = np.empty((box.height, box.width, 3), np.uint8)
    whole = True
    for cell in cells:
        patch, part = read(cell), cell.clipped(box)
        pixels[part.within(box)] = patch.pixels[part.within(cell)]
        whole &= patch.whole
    return Patch(pixels, whole)


def _reduced(finer: Level) -> Level:
    """A level made tile by tile from the one below, as it is asked for."""
    kept: OrderedDict[Box, Patch] = OrderedDict()
    lock = threading.Lock()

    def tile(cell: Box) -> Patch:
        with lock:  # held while building, or every thread of a viewer would build the same tile
            patch = kept.pop(cell, None) or build(cell)
            if patch.whole:  # the failure may pass, as on a network share
                kept[cell] = patch
            if len(kept) > _BUILT_TILES_KEPT:
                kept.popitem(last=False)
            return patch

    def build(cell: Box) -> Patch:
        below = Box(*(edge * _BUILT_STEP for edge in cell)).clipped(finer.extent)
        pixels, whole = finer.read(below)
        short_y, short_x = -below.height % _BUILT_STEP, -below.width % _BUILT_STEP
        padded = cv2.copyMakeBorder(pixels, 0, short_y, 0, short_x, cv2.BORDER_REPLICATE)
        shrink = 1 / _BUILT_STEP
        small = cv2.resize(padded, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        return Patch(np.asarray(small, np.uint8), whole)

    return Level(
        Box(*(-(-edge // _BUILT_STEP) for edge in finer.extent)),
        finer.downsample_x * _BUILT_STEP,
        finer.downsample_y * _BUILT_STEP,
        lambda box: _assembled(box, box.cells(_BUILT_TILE_PX, _BUILT_TILE_PX), tile),
    )

"""Writing a drawn slide as a tiled, pyramidal JPEG TIFF."""

import math
import os
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from histogui import files
from histogui.domain.arrays import Pixels
from histogui.domain.progress import Progress, Report, silent
from histogui.sample.smear import Smear

type Draw = Callable[[int, int, int, int], Pixels]
"""The pixels of x, y, width and height."""

_TILE_PX = 256
_BLOCK_PX = 1024
_LEVEL_STEP = 4
_JPEG_QUALITY = 90


def write_smear(path: Path, smear: Smear, mpp: float, report: Report = silent) -> None:
    write_pyramid(path, *smear.size_px(mpp), mpp, partial(smear.draw, mpp=mpp), report)


def write_pyramid(
    path: Path, width: int, height: int, mpp: float | None, draw: Draw, report: Report = silent
) -> None:
    """Each pixel is asked for once. Memory holds one band of rows; smaller levels wait on disk."""
    from tifffile import TiffWriter  # the window imports this package before its first picture

    with (
        files.written_whole(path) as draft,
        TiffWriter(draft, bigtiff=True) as tiff,
        tempfile.TemporaryFile(dir=draft.parent) as scratch,
    ):
        full_width, used_bytes = width, 0
        while True:
            shape = max(1, height // _LEVEL_STEP), max(1, width // _LEVEL_STEP), 3
            if hasattr(os, "posix_fallocate"):  # else a full disk would kill the process
                os.posix_fallocate(scratch.fileno(), used_bytes, math.prod(shape))
            smaller = np.memmap(scratch, np.uint8, "r+", used_bytes, shape)
            per_cm = 1e4 / mpp * width / full_width if mpp else None
            tiff.write(
                _tiles(width, height, draw, smaller, silent if used_bytes else report),
                shape=(height, width, 3),
                dtype=np.uint8,
                tile=(_TILE_PX, _TILE_PX),
                photometric="rgb",
                compression="jpeg",
                compressionargs={"level": _JPEG_QUALITY},
                subfiletype=1 if used_bytes else 0,
                resolution=(per_cm, per_cm) if per_cm else None,
                resolutionunit="centimeter" if per_cm else None,
                metadata=None,
            )
            if max(width, height) <= _BLOCK_PX:
                return
            height, width, _ = shape
            draw, used_bytes = partial(_cut, smaller), used_bytes + smaller.nbytes


def _cut(pixels: Pixels, x: int, y: int, width: int, height: int) -> Pixels:
    return pixels[y : y + height, x : x + width]


def _tiles(
    width: int, height: int, draw: Draw, smaller: Pixels, report: Report
) -> Iterator[Pixels]:
    """Row by row, filling `smaller` with the next level on the way."""
    for top in range(0, height, _BLOCK_PX):
        report(Progress("Drawing the sample slide", top, height))
        rows = min(_BLOCK_PX, height - top)
        lefts = range(0, width, _BLOCK_PX)
        band = np.hstack([draw(x, top, min(_BLOCK_PX, width - x), rows) for x in lefts])
        reduced = smaller[top // _LEVEL_STEP : (top + _BLOCK_PX) // _LEVEL_STEP]
        if reduced.size:
            down, across, _ = reduced.shape
            whole = band[: down * _LEVEL_STEP, : across * _LEVEL_STEP]
            reduced[:] = cv2.resize(whole, (across, down), interpolation=cv2.INTER_AREA)
        for y in range(0, rows, _TILE_PX):
            for x in range(0, width, _TILE_PX):
                tile = band[y : y + _TILE_PX, x : x + _TILE_PX]
                # Padding with black would ring into the slide's last pixels.
                below, beside = _TILE_PX - tile.shape[0], _TILE_PX - tile.shape[1]
                padded = cv2.copyMakeBorder(tile, 0, below, 0, beside, cv2.BORDER_REPLICATE)
                yield np.asarray(padded, np.uint8)

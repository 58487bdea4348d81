"""The pixels of a TIFF of any layout, depth and colour model, as 8-bit RGB."""

import io
import math
from contextlib import suppress
from functools import lru_cache

import numpy as np
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TIFF, TiffFile, TiffPage, TiffPageSeries

from histogui.domain.arrays import Pixels
from histogui.intake.picture import PHOTOGRAPHS, open_picture
from histogui.slides.source import (
    WHITE,
    Box,
    Samples,
    eight_bit,
    flattened,
    spot_checks,
    white_level,
)

_CACHE_BYTES = 256 * 2**20
_JPEG_END = b"\xff\xd9"
_COLOUR_MODELS = (
    PHOTOMETRIC.RGB,
    PHOTOMETRIC.MINISBLACK,
    PHOTOMETRIC.MINISWHITE,
    PHOTOMETRIC.PALETTE,
    PHOTOMETRIC.SEPARATED,
)


def channel_count(series: TiffPageSeries) -> int:
    """Of channels that are stored as pictures of their own."""
    return dict(zip(series.axes, series.shape, strict=True)).get("C", 1)


def has_known_colours(series: TiffPageSeries) -> bool:
    page = series.keyframe
    if page.photometric == PHOTOMETRIC.YCBCR:  # only these decoders turn it into RGB
        return page.compression in TIFF.IMAGE_COMPRESSIONS
    return page.photometric in _COLOUR_MODELS


class TiffPixels:
    """Reads the middle focal plane of the first time point, and at most three channels."""

    def __init__(self, tiff: TiffFile, series: TiffPageSeries) -> None:
        tiff.filehandle.set_lock(True)
        self._page = series.keyframe
        indices = _shown_pages(series)
        self._levels = [[_page(level, index) for index in indices] for level in series.levels]
        piece_bytes = math.prod(self._page.chunks) * series.dtype.itemsize
        # Tiles are cheap to decode again; a strip is needed by every read across the picture.
        budget = _CACHE_BYTES // 4 if self._page.is_tiled else _CACHE_BYTES
        self._piece = lru_cache(max(3, budget // piece_bytes))(self._decode)
        self._white = self._find_white(series)

    def read(self, level: int, box: Box) -> Pixels:
        samples = self._samples(level, box)
        page = self._page
        if page.photometric == PHOTOMETRIC.PALETTE and page.colormap is not None:
            palette = eight_bit(page.colormap.T, white_level(page.colormap))
            return palette[samples[..., 0].astype(np.intp)]
        pixels = eight_bit(samples, self._white)
        if page.photometric == PHOTOMETRIC.MINISWHITE:
            pixels = 255 - pixels
        if page.photometric == PHOTOMETRIC.SEPARATED:
            light = 255 - pixels.astype(np.float32)
            return eight_bit(light[..., :3] * light[..., 3:4], 255**2)
        has_alpha = page.extrasamples[-1:] in ((EXTRASAMPLE.ASSOCALPHA,), (EXTRASAMPLE.UNASSALPHA,))
        colours = pixels[..., :-1] if has_alpha else pixels
        rgb = colours[..., :3] if colours.shape[2] > 2 else colours[..., [0, -1, -1]]
        if has_alpha:
            return flattened(np.dstack([rgb, pixels[..., -1]]), WHITE)
        return np.ascontiguousarray(rgb)

    def _samples(self, level: int, box: Box) -> Samples:
        page = self._levels[level][0]
        width = page.tilewidth or page.imagewidth
        height = page.tilelength or page.rowsperstrip
        across, down = math.ceil(page.imagewidth / width), math.ceil(page.imagelength / height)
        separate, depth, _, _, together = page.shaped
        layers = []
        for channel in range(len(self._levels[level])):
            for sample in range(separate):
                layer = np.empty((box.height, box.width, together), page.dtype)
                for cell in box.cells(width, height):
                    row = sample * depth * down + cell.top // height
                    piece = self._piece(level, channel, row * across + cell.left // width)
                    part = cell.clipped(box)
                    layer[part.within(box)] = (
                        self._white if piece is None else piece[0][part.within(cell)]
                    )
                layers.append(layer)
        return layers[0] if len(layers) == 1 else np.dstack(layers)

    def _decode(self, level: int, channel: int, index: int) -> Samples | None:
        """One tile or strip, or None where the scanner left it out."""
        page = self._levels[level][channel]
        if not page.databytecounts[index]:
            return None
        file = page.parent.filehandle
        with file.lock:
            file.seek(page.dataoffsets[index])
            data = file.read(page.databytecounts[index])
        if page.compression == COMPRESSION.JPEG and _JPEG_END not in data:
            raise ValueError("The decoder would fill in the rest of this tile without a word.")
        if page.compression in TIFF.IMAGE_COMPRESSIONS:
            # Their decoders take as much memory as the tile's own header asks for.
            with suppress(OSError):  # a header that Pillow does not know
                open_picture(io.BytesIO(data), PHOTOGRAPHS).close()
        return page.decode(data, index, jpegtables=page.jpegtables)[0]

    def _find_white(self, series: TiffPageSeries) -> float:
        if self._page.bitspersample <= 8:
            return float(2**self._page.bitspersample - 1)
        self._white = 0
        coarsest = series.levels[-1].keyframe
        whites = []
        for box in spot_checks(Box(0, 0, coarsest.imagewidth, coarsest.imagelength)):
            with suppress(Exception):  # a bad tile is reported to whoever asks for it
                whites.append(white_level(self._samples(len(self._levels) - 1, box)))
        return max(whites)


def _page(level: TiffPageSeries, index: int) -> TiffPage:
    frame = level[index]
    if frame is None:
        raise ValueError("The file's metadata names a plane that is missing.")
    page = frame.aspage()
    page.init_decode()  # not safe to leave to the first of several threads
    return page


def _shown_pages(series: TiffPageSeries) -> list[int]:
    outer = len(series.shape) - len(series.keyframe.shape)
    pages = np.arange(math.prod(series.shape[:outer])).reshape(series.shape[:outer])
    chosen = tuple(
        slice(3) if axis == "C" else size // 2 if axis == "Z" else 0
        for axis, size in zip(series.axes, pages.shape, strict=False)
    )
    return [int(index) for index in np.ravel(pages[chosen])]

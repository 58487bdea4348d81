"""Scanners' formats, through OpenSlide."""

from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
from openslide import OpenSlide, OpenSlideCache

from histogui.domain.arrays import Colour, Pixels
from histogui.domain.region import Region
from histogui.slides.scale import claimed
from histogui.slides.source import Box, Source, flattened

_CACHE_BYTES = 64 * 2**20
_SEVERAL_FILES = (".mrxs", ".vms", ".vmu")


def open_scanner_file(path: Path) -> Source:
    handles = _Handles(path)
    slide = handles.take()
    properties = dict(slide.properties)
    vendor = properties["openslide.vendor"]
    background = _background(properties)
    downsamples = slide.level_downsamples

    def read(level: int, box: Box) -> Pixels:
        corner = round(box.left * downsamples[level]), round(box.top * downsamples[level])
        handle = handles.take()
        try:
            rgba = handle.read_region(corner, level, (box.width, box.height))
        except BaseException:
            handle.close()
            raise
        handles.give_back(handle)
        return flattened(np.asarray(rgba), background)

    source = Source(
        format=vendor,
        levels=tuple(Box(0, 0, *size) for size in slide.level_dimensions),
        read=read,
        close=handles.close,
        scale=claimed(
            properties.get("openslide.mpp-x"),
            properties.get("openslide.mpp-y"),
            "TIFF resolution" if vendor == "generic-tiff" else "scanner",
        ),
        bounds=_bounds(properties),
        background=background,
        planes=int(properties.get("hamamatsu.NoLayers", 1)),  # of a VMS or VMU slide
        colour_profile=slide.color_profile.tobytes() if slide.color_profile else None,
        identity=properties.get("openslide.quickhash-1", "")
        if path.suffix.lower() in _SEVERAL_FILES
        else "",
    )
    handles.give_back(slide)
    return source


class _Handles:
    """One bad tile fails a handle for good, so no two reads share one at the same time."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._cache = OpenSlideCache(_CACHE_BYTES)
        self._idle: deque[OpenSlide] = deque()
        self._closed = False

    def take(self) -> OpenSlide:
        with suppress(IndexError):
            return self._idle.pop()
        handle = OpenSlide(self._path)
        handle.set_cache(self._cache)
        return handle

    def give_back(self, handle: OpenSlide) -> None:
        self._idle.append(handle)
        if self._closed:
            self.close()

    def close(self) -> None:
        self._closed = True
        with suppress(IndexError):
            while True:
                self._idle.pop().close()


def _background(properties: Mapping[str, str]) -> Colour:
    red, green, blue = bytes.fromhex(properties.get("openslide.background-color", "FFFFFF"))
    return red, green, blue


def _bounds(properties: Mapping[str, str]) -> Region | None:
    keys = [f"openslide.bounds-{side}" for side in ("x", "y", "width", "height")]
    if not all(key in properties for key in keys):
        return None
    return Region(*(int(properties[key]) for key in keys))

"""DICOM slides, through OpenSlide or, for what it refuses, wsidicom."""

import warnings
from contextlib import suppress
from dataclasses import replace

import numpy as np
from openslide import OpenSlideError

from histogui.domain.arrays import Pixels
from histogui.slides.dicom_series import Series
from histogui.slides.errors import damaged
from histogui.slides.scale import claimed
from histogui.slides.scanner import open_scanner_file
from histogui.slides.source import Box, Source


def open_dicom(series: Series) -> Source:
    source = _open(series)
    try:
        # Frames are stored row by row, so a file that was cut short lacks its last corner.
        for index, level in enumerate(source.levels):
            source.read(index, Box(level.right - 1, level.bottom - 1, level.right, level.bottom))
    except Exception as error:
        source.close()
        raise damaged(series.files[0]) from error
    return source


def _open(series: Series) -> Source:
    if series.planes == 1:
        with suppress(OpenSlideError):
            return open_scanner_file(series.files[0])
    with warnings.catch_warnings(action="ignore"):  # of values that bend the standard
        return replace(_open_with_wsidicom(series), planes=series.planes)


def _open_with_wsidicom(series: Series) -> Source:
    import pydicom
    from wsidicom import WsiDicom

    slide = WsiDicom.open(series.files)
    levels = list(slide.levels)

    def read(level: int, box: Box) -> Pixels:
        image = slide.read_region((box.left, box.top), levels[level].level, (box.width, box.height))
        return np.array(image.convert("RGB"))

    header = pydicom.dcmread(series.files[0], stop_before_pixels=True)
    paths = header.get("OpticalPathSequence")
    return Source(
        format="dicom",
        levels=tuple(Box(0, 0, level.size.width, level.size.height) for level in levels),
        read=read,
        close=slide.close,
        scale=claimed(slide.mpp.width, slide.mpp.height, "scanner"),
        colour_profile=paths[0].get("ICCProfile") if paths else None,
    )

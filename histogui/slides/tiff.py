"""TIFF files: choosing their reader, and what OpenSlide does not tell of them."""

import logging
import math
import re
import struct
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from defusedxml import ElementTree
from openslide import OpenSlide, OpenSlideError
from tifffile import COMPRESSION, PHOTOMETRIC, RESUNIT, TiffFile, TiffPageSeries

from histogui.intake.picture import MAX_PIECE_PIXELS
from histogui.slides.errors import UnreadableSlide, damaged, too_large
from histogui.slides.scale import UM_PER_INCH, Scale, claimed
from histogui.slides.scanner import open_scanner_file
from histogui.slides.source import Box, Source
from histogui.slides.tiff_limits import check_chain, check_ome
from histogui.slides.tiff_pixels import TiffPixels, channel_count, has_known_colours

# What tifffile would print about a broken file reaches the user as one sentence instead.
logging.getLogger("tifffile").addHandler(logging.NullHandler())

_NOT_THE_SLIDE = re.compile(r"(label|macro|overview|thumbnail|map)( image)?", re.IGNORECASE)
_UM_PER_UNIT = {"nm": 1e-3, "mm": 1e3, "cm": 1e4, "m": 1e6} | dict.fromkeys(
    ("µm", "μm", "um", "micron", "microns", "\\u00B5m"), 1.0
)
_UM_PER_RESOLUTION_UNIT: dict[int, float] = {
    RESUNIT.INCH: UM_PER_INCH,
    RESUNIT.CENTIMETER: 1e4,
    RESUNIT.MILLIMETER: 1e3,
    RESUNIT.MICROMETER: 1,
}
_NDPI_FLUORESCENCE_FILTER = 65434


def open_tiff(path: Path) -> Source:
    """Through OpenSlide where it sees all that the file holds, else through tifffile."""
    check_chain(path)
    with ExitStack() as cleanup:
        tiff = cleanup.enter_context(TiffFile(path))
        check_ome(path, tiff)
        series = _slide_series(path, tiff)
        _check_extent(path, tiff, series)
        planes = math.prod(size for axis, size in _axes(series) if axis in "ZIQ")
        fluorescence = channel_count(series) not in (1, 3) or (
            tiff.is_ndpi and bool(series.keyframe.tags.valueof(_NDPI_FLUORESCENCE_FILTER))
        )
        if _suits_openslide(path, tiff, series):
            with suppress(OpenSlideError):
                return replace(open_scanner_file(path), planes=planes, fluorescence=fluorescence)
        if not has_known_colours(series):
            raise UnreadableSlide(f"{path} has an unusual colour model; save it as an RGB TIFF.")
        pixels = TiffPixels(tiff, series)
        return Source(
            format="ome-tiff" if tiff.is_ome else "tiff",
            levels=tuple(
                Box(0, 0, level.keyframe.imagewidth, level.keyframe.imagelength)
                for level in series.levels
            ),
            read=pixels.read,
            scale=_scale(tiff, series),
            planes=planes,
            fluorescence=fluorescence,
            colour_profile=series.keyframe.iccprofile,
            close=cleanup.pop_all().close,
        )


def _axes(series: TiffPageSeries) -> list[tuple[str, int]]:
    return list(zip(series.axes, series.shape, strict=True))


def _slide_series(path: Path, tiff: TiffFile) -> TiffPageSeries:
    """The largest image that is not a label or an overview, which can show a patient's name."""
    if not tiff.series:
        raise damaged(path)
    scans = [series for series in tiff.series if not _NOT_THE_SLIDE.fullmatch(series.name)]
    if not scans:
        raise UnreadableSlide(f"{path} holds only a label or an overview; open the scan itself.")
    return max(scans, key=lambda series: series.keyframe.imagewidth * series.keyframe.imagelength)


def _check_extent(path: Path, tiff: TiffFile, series: TiffPageSeries) -> None:
    if tiff.is_ndpi:  # one huge strip, and offsets that wrap at 4 GB: OpenSlide checks these
        return
    keyframes = [level.keyframe for level in series.levels]
    if any(math.prod(it.chunks) > MAX_PIECE_PIXELS * min(4, it.shaped[-1]) for it in keyframes):
        raise too_large(path, "in one piece", MAX_PIECE_PIXELS)
    file = tiff.filehandle
    file.seek(tiff.pages.next_page_offset or 0)
    (missing_page,) = struct.unpack(tiff.tiff.offsetformat, file.read(tiff.tiff.offsetsize))
    pages = [page for level in series.levels for page in level if page and page.parent is tiff]
    end = max(np.add(page.dataoffsets, page.databytecounts).max() for page in pages)
    if max(end, missing_page) > file.size:
        raise damaged(path)


def _suits_openslide(path: Path, tiff: TiffFile, series: TiffPageSeries) -> bool:
    vendor = OpenSlide.detect_format(path)
    if vendor != "generic-tiff":
        return vendor is not None
    page = series.keyframe
    return (
        series is tiff.series[0]
        # OpenSlide notices more damage in JPEG tiles; in all others, tifffile does.
        and page.compression == COMPRESSION.JPEG
        and series.axes == "YXS"
        and series.dtype == np.uint8
        and page.photometric in (PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR)
        and not (tiff.is_ome or tiff.is_imagej or page.subifds or page.extrasamples)
        and all(other.aspage().is_reduced for other in tiff.pages[1:])
    )


def _scale(tiff: TiffFile, series: TiffPageSeries) -> Scale | None:
    page = series.keyframe
    if series.kind == "ome":
        images = ElementTree.fromstring(tiff.ome_metadata).findall("{*}Image/{*}Pixels")
        size = str(page.imagewidth), str(page.imagelength)
        for image in images:
            if (image.get("SizeX"), image.get("SizeY")) == size and image.get("PhysicalSizeX"):
                across, down = (
                    float(image.get(f"PhysicalSize{axis}", 0))
                    * _UM_PER_UNIT.get(image.get(f"PhysicalSize{axis}Unit", "µm"), 0)
                    for axis in "XY"
                )
                return claimed(across, down, "OME metadata")
    if tiff.is_svs and (stated := re.search(r"\|MPP = ([\d.]+)", page.description)):
        return claimed(stated[1], None, "scanner")
    unit_um = _UM_PER_RESOLUTION_UNIT.get(page.resolutionunit, 0)
    if tiff.imagej_metadata:
        unit_um = _UM_PER_UNIT.get(tiff.imagej_metadata.get("unit", ""), unit_um)
    if page.resolution == (1, 1) and not tiff.is_imagej:  # what writers put for "unknown"
        return None
    across, down = (unit_um / count if count else 0 for count in page.resolution)
    return claimed(across, down, "TIFF resolution")

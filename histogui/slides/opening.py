"""Opening a slide: choosing its reader, and naming the cause when there is none."""

import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import astuple
from itertools import pairwise
from pathlib import Path

import numpy as np

from histogui.domain.arrays import Pixels
from histogui.domain.errors import HistoGUIError, is_out_of_memory
from histogui.domain.region import MAX_SIDE_PX, Region
from histogui.slides.dicom_series import Series, is_dicom
from histogui.slides.errors import UnreadableSlide, damaged, too_large
from histogui.slides.finding import absolute, dicom_slide, find_slides
from histogui.slides.fingerprint import fingerprint
from histogui.slides.info import SlideInfo
from histogui.slides.slide import Slide
from histogui.slides.source import (
    MAX_COARSEST_PIXELS,
    MAX_LEVEL_STEP,
    Box,
    Source,
    spot_checks,
)

_TIFF_STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_PHOTOGRAPH_START = re.compile(rb"(?s)\xff\xd8|\x89PNG|BM.{4}\0{4}|RIFF.{4}WEBP|.{4}jP  ")


def open_slide(path: Path | str) -> Slide:
    """Open a slide file, a photograph, or a DICOM series by its folder or any of its files.

    Raises `UnreadableSlide`. Close the slide, or use it in a `with` block.
    """
    return _opener(absolute(path))


def open_here(path: Path) -> Slide:
    """Decoded in this process."""
    return Slide(*open_source(path))


_opener: Callable[[Path], Slide] = open_here


def open_through(opener: Callable[[Path], Slide]) -> None:
    """Have `open_slide` use this from now on: a native crash concerns the whole process."""
    global _opener
    _opener = opener


def open_source(path: Path) -> tuple[SlideInfo, Source]:
    try:
        with ExitStack() as cleanup:
            series = None
            if path.is_dir() or is_dicom(path):
                path, series = dicom_slide(path)
            source = _open_series(path, series) if series else _open_file(path)
            cleanup.callback(source.close)
            _check_levels(path, source)
            info = _describe(path, series.files if series else (path,), source)
            cleanup.pop_all()
            return info, source
    except HistoGUIError:
        raise
    except FileNotFoundError as error:
        raise UnreadableSlide(
            f"{path} does not exist; check the path, and that its drive is connected."
        ) from error
    except PermissionError as error:
        raise UnreadableSlide(f"{path} may not be read; ask for permission to read it.") from error
    except Exception as error:  # decoders raise every kind of error for a broken file
        if is_out_of_memory(error):
            raise UnreadableSlide(
                f"{path} is damaged or needs more memory than is free; close other programs, or "
                "copy it again."
            ) from error
        raise damaged(path) from error


def _check_levels(path: Path, source: Source) -> None:
    """A small file can claim so many pixels that to show or to list them would never end."""
    full, coarsest = source.levels[0], source.levels[-1]
    if coarsest.width * coarsest.height > MAX_COARSEST_PIXELS:
        raise too_large(path, "in its smallest level", MAX_COARSEST_PIXELS)
    if max(*full, *(astuple(source.bounds) if source.bounds else ())) > MAX_SIDE_PX:
        raise UnreadableSlide(f"{path} is over {MAX_SIDE_PX:,} pixels long; save a part of it.")
    if min(min(level.width, level.height) for level in source.levels) < 1:
        raise damaged(path)
    for level, following in pairwise(source.levels):
        alone = max(level) > MAX_LEVEL_STEP * max(following)
        if alone and level.width * level.height > MAX_COARSEST_PIXELS:
            raise too_large(path, "in a level with no smaller one near it", MAX_COARSEST_PIXELS)


# Each reader is imported when it is needed, so that no format pays for another's library.


def _open_series(path: Path, series: Series) -> Source:
    from histogui.slides.dicom import open_dicom

    if not series.files:
        raise UnreadableSlide(
            f"{path} holds only a label or an overview; copy the slide's whole DICOM folder."
        )
    return open_dicom(series)


def _open_file(path: Path) -> Source:
    if path.is_dir():
        if find_slides([path]) == [path]:
            raise UnreadableSlide(f"{path} is a folder that holds no slide; choose another.")
        raise UnreadableSlide(f"{path} is a folder of slides; choose one of them.")
    if path.stat().st_size == 0:
        raise UnreadableSlide(f"{path} is empty; copy it again from the scanner or the archive.")
    with path.open("rb") as file:
        start = file.read(12)
    # An MRXS file is itself a JPEG overview, which must not pass for the slide.
    if path.suffix.lower() == ".mrxs":
        if not (path.with_suffix("") / "Slidedat.ini").is_file():
            raise UnreadableSlide(
                f"{path} is without its data folder; copy the folder {path.stem} to lie beside it."
            )
    elif _PHOTOGRAPH_START.match(start):
        from histogui.slides.photograph import open_photograph

        return open_photograph(path)
    elif start.startswith(_TIFF_STARTS):
        from histogui.slides.tiff import open_tiff

        return open_tiff(path)
    elif is_dicom(path):
        raise UnreadableSlide(
            f"{path} is a DICOM file that is damaged or not a whole-slide image; "
            "export the slide again."
        )
    return _open_other_scanner_file(path)


def _open_other_scanner_file(path: Path) -> Source:
    from openslide import OpenSlide

    from histogui.slides.scanner import open_scanner_file

    if OpenSlide.detect_format(path) is None and path.suffix.lower() != ".mrxs":
        raise UnreadableSlide(
            f"{path} is not an image in a format that HistoGUI reads; "
            "choose a scanner's slide, a TIFF, a DICOM slide, a JPEG or a PNG."
        )
    return open_scanner_file(path)


def _describe(path: Path, files: tuple[Path, ...], source: Source) -> SlideInfo:
    full = source.levels[0]
    bounds = source.bounds or Region(0, 0, full.width, full.height)
    return SlideInfo(
        path=path,
        name=path.name if path.is_dir() else path.stem,
        format=source.format,
        width=full.width,
        height=full.height,
        bounds=bounds,
        claimed_scale=source.scale,
        downsamples=tuple(
            (full.width / level.width + full.height / level.height) / 2 for level in source.levels
        ),
        planes=source.planes,
        brightfield=not (_glows_in_the_dark(_spots(path, source, bounds)) or source.fluorescence),
        has_colour_profile=source.colour_profile is not None,
        fingerprint=fingerprint(files, source.identity),
    )


def _spots(path: Path, source: Source, bounds: Region) -> Pixels:
    """A list of pixels from all over the slide. A file that yields none is no slide."""
    coarsest = source.levels[-1]
    shrink = coarsest.width / source.levels[0].width
    edges = (bounds.x, bounds.y, bounds.right, bounds.bottom)
    spots = []
    for box in spot_checks(Box(*(round(edge * shrink) for edge in edges)).clipped(coarsest)):
        with suppress(Exception):  # a bad tile is reported to whoever asks for it
            spots.append(source.read(len(source.levels) - 1, box).reshape(-1, 3))
    if not spots:
        raise damaged(path)
    return np.concatenate(spots)


def _glows_in_the_dark(pixels: Pixels) -> bool:
    """Mostly black with some signal. A photograph's round field is too, but it has lit glass."""
    red, green, blue = pixels.T
    dark = np.maximum(np.maximum(red, green), blue) < 50
    # A single channel is stored as grey, where a bright signal would pass for glass.
    lit = (np.minimum(np.minimum(red, green), blue) > 110) & (red != blue).any()
    return bool(0.5 < dark.mean() < 1 and lit.mean() < 0.05)

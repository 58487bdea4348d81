"""Photographs from a microscope's camera, through Pillow."""

import warnings
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps

from histogui.domain.arrays import Pixels
from histogui.slides.errors import too_large
from histogui.slides.scale import UM_PER_INCH, Scale, claimed
from histogui.slides.source import (
    MAX_PIECE_PIXELS,
    WHITE,
    Box,
    Source,
    eight_bit,
    flattened,
    white_level,
)

_FORMATS = ("JPEG", "PNG", "BMP", "WEBP", "JPEG2000")


def open_photograph(path: Path) -> Source:
    """Decodes the whole picture, turned as its EXIF orientation says."""
    with _opened(path) as image:
        scale = _scale(image)
        profile = image.info.get("icc_profile") if image.mode in ("RGB", "RGBA", "P") else None
        ImageOps.exif_transpose(image, in_place=True)
        pixels = _rgb(image)
        whole = Box(0, 0, *image.size)
        return Source(
            format=str(image.format).lower(),
            levels=(whole,),
            read=lambda level, box: pixels[box.within(whole)].copy(),
            close=lambda: None,
            scale=scale,
            colour_profile=profile,
        )


def _opened(path: Path) -> Image.Image:
    refusal = too_large(path, "in one piece", MAX_PIECE_PIXELS)
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(path, formats=_FORMATS)
    except Image.DecompressionBombError as error:
        raise refusal from error
    if image.width * image.height > MAX_PIECE_PIXELS:
        image.close()
        raise refusal
    return image


def _scale(image: Image.Image) -> Scale | None:
    across, down = (UM_PER_INCH / dpi if dpi else 0 for dpi in image.info.get("dpi", (0, 0)))
    if image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8):
        across, down = down, across
    return claimed(across, down, "picture's resolution")


def _rgb(image: Image.Image) -> Pixels:
    if image.mode.startswith(("I", "F")):
        grey = np.asarray(image)
        return np.dstack([eight_bit(grey, white_level(grey))] * 3)
    if image.has_transparency_data:
        return flattened(np.asarray(image.convert("RGBA")), WHITE)
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))

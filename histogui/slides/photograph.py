"""Photographs from a microscope's camera, through Pillow."""

from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps

from histogui.domain.arrays import Pixels
from histogui.intake.picture import MAX_PIECE_PIXELS, PHOTOGRAPHS, TooManyPixels, open_picture
from histogui.slides.errors import too_large
from histogui.slides.scale import UM_PER_INCH, Scale, claimed
from histogui.slides.source import (
    WHITE,
    Box,
    Source,
    eight_bit,
    flattened,
    white_level,
)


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
    try:
        return open_picture(path, PHOTOGRAPHS)
    except TooManyPixels as error:
        raise too_large(path, "in one piece", MAX_PIECE_PIXELS) from error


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

"""Pictures that are decoded in one piece, through Pillow."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from PIL import Image

MAX_PIECE_PIXELS = 120_000_000
"""The most that is decoded at once: a photograph, or one strip or tile of a TIFF."""
PHOTOGRAPHS = ("JPEG", "PNG", "BMP", "WEBP", "JPEG2000")


class TooManyPixels(ValueError):
    pass


def open_picture(source: Path | IO[bytes], formats: Sequence[str]) -> Image.Image:
    """Reads only the header. Of Pillow's other formats, some would start other programs."""
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(source, formats=list(formats))
    except Image.DecompressionBombError as error:
        raise TooManyPixels from error
    if image.width * image.height > MAX_PIECE_PIXELS:
        image.close()
        raise TooManyPixels
    return image

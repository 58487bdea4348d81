"""Pictures that are decoded in one piece, through Pillow."""

import logging
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from PIL import Image

MAX_PIECE_PIXELS = 120_000_000
"""The most that is decoded at once: a photograph, or one strip or tile of a TIFF."""
PHOTOGRAPHS = ("JPEG", "PNG", "BMP", "WEBP", "JPEG2000")

# What Pillow would print about a broken or large file reaches the user as one sentence instead.
warnings.filterwarnings("ignore", module=r"PIL\.")
logging.getLogger("PIL").addHandler(logging.NullHandler())


class TooManyPixels(ValueError):
    pass


def open_picture(source: Path | IO[bytes], formats: Sequence[str]) -> Image.Image:
    """Reads only the header. Of Pillow's other formats, some would start other programs."""
    try:
        image = Image.open(source, formats=list(formats))
    except Image.DecompressionBombError as error:
        raise TooManyPixels from error
    if image.width * image.height > MAX_PIECE_PIXELS:
        image.close()
        raise TooManyPixels
    return image

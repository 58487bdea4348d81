"""The picture files that a table names."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image, ImageOps

from histogui.domain.arrays import Ints, Pixels
from histogui.domain.errors import HistoGUIError
from histogui.intake.picture import MAX_PIECE_PIXELS, PHOTOGRAPHS, TooManyPixels, open_picture

MAX_INSTANCES = 1_000_000
_FORMATS = (*PHOTOGRAPHS, "TIFF", "GIF", "PPM")


@contextmanager
def _opened(source: Path | IO[bytes]) -> Iterator[Image.Image]:
    name = source if isinstance(source, Path) else source.name
    try:
        with open_picture(source, _FORMATS) as image:
            yield image
    except TooManyPixels as error:
        raise HistoGUIError(
            f"{name} has over {MAX_PIECE_PIXELS // 10**6} megapixels; cut it into smaller pictures."
        ) from error
    except MemoryError:
        raise
    except Exception as error:  # decoders raise every kind of error for a broken file
        raise HistoGUIError(
            f"{name} cannot be read as a picture; replace it, or take its row out of the table."
        ) from error


def read_picture(source: Path | IO[bytes]) -> Pixels:
    """Upright 8-bit RGB, with anything transparent laid on white."""
    with _opened(source) as image:
        upright = ImageOps.exif_transpose(image)
        if upright.mode.startswith("I;16"):  # Pillow would clip it
            upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
        white = Image.new("RGBA", upright.size, "white")
        return np.asarray(Image.alpha_composite(white, upright.convert("RGBA")).convert("RGB"))


def read_instances(path: Path, picture: Path) -> Ints:
    """A map with one number per nucleus, and 0 between them."""
    with _opened(path) as image:
        instances = np.asarray(image).astype(np.int32)
    with _opened(picture) as image:
        size = ImageOps.exif_transpose(image).size
    if instances.shape != size[::-1]:
        raise HistoGUIError(
            f"{path} is not a one-channel mask of the size of {picture.name}; "
            "save it as a 16-bit PNG with one number per nucleus."
        )
    if instances.min() < 0 or instances.max() > MAX_INSTANCES:
        raise HistoGUIError(f"{path} has numbers outside 0 to {MAX_INSTANCES:,}; count from 1 up.")
    return instances

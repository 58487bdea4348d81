"""Small slide files, drawn for the tests."""

import cv2
import numpy as np
import tifffile

from histogui.domain.region import Region
from histogui.slides import open_slide


def picture(width=300, height=200, seed=0):
    """Smooth colours, different everywhere."""
    coarse = np.random.default_rng(seed).integers(60, 256, (height // 20 + 2, width // 20 + 2, 3))
    return cv2.resize(coarse.astype(np.uint8), (width, height), interpolation=cv2.INTER_LINEAR)


def write_levels(path, pixels, steps=(1,), **options):
    """A lossless tiled TIFF. One named .svs is Aperio's, which OpenSlide reads."""
    height, width = pixels.shape[:2]
    options = {"tile": (128, 128), "compression": "zlib", "metadata": None} | options
    if path.suffix == ".svs":
        options["description"] = "Aperio Image Library\r\n|MPP = 0.25"
    with tifffile.TiffWriter(path) as tiff:
        for step in steps:
            level = cv2.resize(
                pixels, (width // step, height // step), interpolation=cv2.INTER_AREA
            )
            tiff.write(level, subfiletype=int(step > 1 and path.suffix != ".svs"), **options)
    return path


def read_whole(path):
    with open_slide(path) as slide:
        return slide.read(Region(0, 0, slide.info.width, slide.info.height))


def info_of(path):
    with open_slide(path) as slide:
        return slide.info


def difference(first, second):
    assert first.shape == second.shape
    return np.abs(first.astype(float) - second)

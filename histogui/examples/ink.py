"""Where a marker pen has been.

Colour alone cannot tell: Giemsa is as blue as ink, and thick blood as black. But a stroke is a
long, even film. Only the core of a thick group of cells is as even, and that is seldom long.
"""

import cv2
import numpy as np

from histogui.domain.arrays import Bools, Floats, Pixels
from histogui.examples.crop import resample

PIXEL_UM, _WINDOW_UM, _SHORTEST_STROKE_UM = 4.0, 48.0, 150.0
# In grey levels.
_EVEN_WITHIN = 20.0
_DENSE_BELOW, _BLACK_BELOW, _NO_LIGHT_BELOW = 80, 50, 8


def is_inky(colours: Floats) -> Bools:
    """Dense black, blue, green or red; not the pinks, purples and browns of stains."""
    red, green, blue = np.moveaxis(colours, -1, 0)
    cool = (green > red - 12) & (np.minimum(red, blue) < _DENSE_BELOW)
    black, scarlet = colours.max(axis=-1) < _BLACK_BELOW, 3 * np.maximum(green, blue) < red
    return np.asarray(cool | black | scarlet)


def is_unlit(colours: Floats) -> Bools:
    """Darker than ink, as outside a photograph's round field."""
    return np.asarray(colours.max(axis=-1) < _NO_LIGHT_BELOW)


def covered(pixels: Pixels, mpp: float) -> tuple[Bools, Bools]:
    """Two coarse masks of the whole picture: what is as dark and even as ink, and what is unlit."""
    if min(pixels.shape[:2]) * mpp < _WINDOW_UM:
        return np.zeros(pixels.shape[:2], bool), np.zeros(pixels.shape[:2], bool)
    step = max(1, round(PIXEL_UM / mpp))
    side = max(3, round(_WINDOW_UM / (step * mpp)))
    small = resample(pixels, 1 / step).astype(np.float32)
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    colours, mean, square = (cv2.blur(each, (side, side)) for each in (small, grey, grey * grey))
    even = square - mean * mean < _EVEN_WITHIN**2
    inked, unlit = np.zeros((2, *even.shape), np.uint8)
    films = np.asarray(colours[even], np.float32)
    inked[even], unlit[even] = is_inky(films), is_unlit(films)
    # From the windows' centres to all that they hold, and to the soft edge of the stroke.
    reach = np.ones((side + 3, side + 3), np.uint8)
    _, numbers, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(inked, reach))
    lengths = boxes[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1)
    strokes = lengths >= min(_SHORTEST_STROKE_UM / (step * mpp), *even.shape)
    strokes[0] = False  # the background
    return strokes[np.asarray(numbers, np.int32)], cv2.dilate(unlit, reach) > 0

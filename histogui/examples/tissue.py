"""Which tiles lie on tissue. Analysis classifies only those, so only those may teach a model."""

import cv2
import numpy as np

from histogui.domain.arrays import Bools, Pixels

MIN_TISSUE = 0.3


def tissue_share(tile: Pixels) -> float:
    """Only a tile's middle counts, so that fragments a tile apart are not joined."""
    top, left = (length // 4 for length in tile.shape[:2])
    return float(_stained(tile[top : tile.shape[0] - top, left : tile.shape[1] - left]).mean())


def _stained(pixels: Pixels) -> Bools:
    """Tissue is coloured and darker than glass, whatever the stain."""
    red, green, blue = cv2.split(pixels)
    lowest, highest = cv2.min(cv2.min(red, green), blue), cv2.max(cv2.max(red, green), blue)
    return np.asarray((lowest < 220) & (highest - lowest > 15))

"""Where a picture is too blurred to grade.

Defocus takes fine detail and leaves coarse, so the ratio of the two tells it, whatever the
strength of the stain or the number of cells.
"""

import cv2
import numpy as np

from histogui.domain.arrays import Bools, Floats, Pixels
from histogui.examples.crop import resample

_FINEST_DETAIL_UM = 1.0
"""Chromatin and the nuclear membrane. Anything finer is mostly the camera's noise."""

_BLURRED_BELOW, _SURELY_SHARP = 0.51, 0.6
# In grey levels. Far out of focus, noise is all the detail that is left, and it looks sharp.
_MIN_CONTRAST, _NOISE = 5.0, 3.0
_NOISE_SHARE = 0.25


def detail_um(mpp: float) -> float:
    """The size of the detail that a model needs, if it looks at pixels of `mpp`."""
    return max(_FINEST_DETAIL_UM, 2 * mpp)


def blurred(pixels: Pixels, mpp: float, shape: tuple[int, int]) -> Bools:
    """For each of `shape` equal cells. One with nothing in it goes with its neighbours."""
    grey = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)
    factor = 2 * mpp / detail_um(mpp)
    if min(grey.shape) * factor < 16:  # too small to tell
        return np.zeros(shape, bool)
    picture = cv2.pyrDown((grey if factor > 0.98 else resample(grey, factor)).astype(np.float32))

    def mean(values: cv2.typing.MatLike) -> Floats:
        return np.asarray(cv2.resize(values, shape[::-1], interpolation=cv2.INTER_AREA))

    fine, coarse = (
        np.sqrt(mean(np.square(cv2.Laplacian(level, -1))))
        for level in (picture, cv2.pyrDown(picture))
    )
    contrast = np.sqrt(np.maximum(mean(np.square(picture)) - np.square(mean(picture)), 0))
    only_noise = fine < np.minimum(_NOISE, _NOISE_SHARE * contrast)
    soft = only_noise | (fine < _BLURRED_BELOW * coarse)
    telling = contrast >= _MIN_CONTRAST

    # Focus drifts over many cells, so they vote; but a sharp group among blurred blood is kept.
    own = np.where(soft, 1, -1).astype(np.float32) * telling
    votes = cv2.boxFilter(own, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
    doubtful = soft | (fine < _SURELY_SHARP * coarse)
    return np.asarray(np.where(telling, doubtful & (votes + own / 2 > 0), votes >= 2))

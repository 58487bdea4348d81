"""Noise that is fixed to the glass, so that it is the same in every tile and at every scale."""

from functools import cache

import cv2
import numpy as np

from histogui.domain.arrays import Floats

_SIDE = 512
_TEXELS_PER_GRAIN = 4


def noise(x: Floats, y: Floats, grain: float) -> Floats:
    """Smooth, with mean 0 and deviation 1, in blobs about `grain` wide, at 2-D arrays of places."""
    columns, rows = (
        (axis * (_TEXELS_PER_GRAIN / grain)).astype(np.float32)
        for axis in np.broadcast_arrays(x, y)
    )
    columns, rows = (axis - _SIDE * np.floor(axis / _SIDE) for axis in (columns, rows))
    values = cv2.remap(_texture(), columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
    return np.asarray(values, np.float32)


def noise_over(x: Floats, y: Floats, grain: float) -> Floats:
    """`noise` over the grid of evenly spaced columns `x` and rows `y`, but much faster."""
    texels = _TEXELS_PER_GRAIN / grain
    step = (x[1] - x[0]) * texels
    place = np.array([[step, 0, x[0] * texels % _SIDE], [0, step, y[0] * texels % _SIDE]])
    values = cv2.warpAffine(
        _texture(),
        place,
        (len(x), len(y)),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_WRAP,
    )
    return np.asarray(values, np.float32)


@cache
def _texture() -> Floats:
    white = np.random.default_rng(0).standard_normal((_SIDE, _SIDE))
    frequency = np.hypot(np.fft.fftfreq(_SIDE)[:, None], np.fft.rfftfreq(_SIDE))
    smooth = np.fft.irfft2(
        np.fft.rfft2(white) * np.exp(-((frequency * 1.6 * _TEXELS_PER_GRAIN) ** 2))
    )
    return np.asarray((smooth - smooth.mean()) / smooth.std(), np.float32)

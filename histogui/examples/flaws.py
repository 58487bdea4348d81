"""What keeps a picture, or part of it, from being graded."""

from collections.abc import Sequence

import cv2
import numpy as np

from histogui.domain.arrays import Bools, Floats, Ints, Pixels
from histogui.domain.flaw import Flaw
from histogui.examples import focus, ink

_CELL_DETAILS = 44
"""A cell's side, in units of the finest detail: 44 µm for nuclei, a third of a colorectal tile."""
_TOLERATED_INK = 0.15
_TOLERATED_FLAWS = 1 / 4


def survey(pixels: Pixels, mpp: float, covered: Sequence[Bools] = ()) -> Ints:
    """A map of the picture's flaws, for a model that looks at it at this scale.

    `covered` is as `ink.covered` gives it, from a caller who has seen beyond the picture's edges.
    """
    cell_px = _CELL_DETAILS * focus.detail_um(mpp) / mpp
    rows, columns = (max(1, round(length / cell_px)) for length in pixels.shape[:2])
    shape = rows, columns
    masks = covered or ink.covered(pixels, mpp)
    inked, unlit = (share(mask, shape) > _TOLERATED_INK for mask in masks)
    blurred = focus.blurred(pixels, mpp, shape)
    # Ink has a soft edge, since it lies above the plane of focus; and dense cells far out of focus
    # are as even as ink. Where the two meet, blur that is found elsewhere too tells which it is.
    if np.count_nonzero(blurred & ~_widened(inked)) > 1:
        blurred, inked = blurred | inked & _widened(blurred), inked & ~_widened(blurred)
    else:
        inked |= blurred & _widened(inked)
    unlit |= (inked | blurred) & _widened(unlit)
    flaws = Flaw.OPAQUE, Flaw.PEN, Flaw.BLURRED
    return np.select([unlit, inked, blurred], flaws, Flaw.NONE).astype(np.uint8)


def flaw_of(pixels: Pixels, mpp: float) -> Flaw:
    """Of a picture that is graded as a whole."""
    return prevailing(survey(pixels, mpp))


def prevailing(cells: Ints) -> Flaw:
    """The commonest flaw, if there are too many to grade what they cover."""
    flaws = cells[cells != Flaw.NONE]
    if len(flaws) < _TOLERATED_FLAWS * cells.size:
        return Flaw.NONE
    return Flaw(int(np.bincount(flaws).argmax()))


def share(mask: Bools, shape: tuple[int, ...]) -> Floats:
    """How much of each of `shape` equal cells the mask covers."""
    values = mask.astype(np.float32)
    return np.asarray(cv2.resize(values, shape[::-1], interpolation=cv2.INTER_AREA))


def _widened(cells: Bools) -> Bools:
    return cv2.dilate(cells.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0

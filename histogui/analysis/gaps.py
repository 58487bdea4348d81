"""The parts of a picture of a slide that cannot be examined. No torch."""

import cv2
import numpy as np

from histogui.analysis.scan import Picture
from histogui.domain.arrays import Bools, Ints, Pixels
from histogui.domain.flaw import Flaw
from histogui.domain.region import Region
from histogui.examples.flaws import flaw_of, share, survey
from histogui.examples.tissue import MIN_TISSUE, tissue_share
from histogui.results.area import Status
from histogui.slides.pyramid import DAMAGE_COLOUR

_CLEAR_OF_DAMAGE_UM = 16.0
"""A nucleus nearer than this might be cut."""


def gaps_in(picture: Picture, region: Region) -> Ints:
    """A map of the flaws in a region that the picture holds."""
    ends = picture.from_slide(np.array([(region.x, region.y), (region.right, region.bottom)]))
    (left, top), (right, bottom) = ends.round().astype(int).clip(0).tolist()
    inside = np.s_[top : max(bottom, top + 1), left : max(right, left + 1)]
    gaps = survey(picture.pixels[inside], picture.mpp)
    if not picture.whole:
        side = 2 * round(_CLEAR_OF_DAMAGE_UM / picture.mpp) + 1
        near = cv2.dilate(_damage(picture.pixels).astype(np.uint8), np.ones((side, side), np.uint8))
        gaps[share(near[inside] > 0, gaps.shape) > 0] = Flaw.UNREADABLE
    return gaps


def tile_flaw(tile: Pixels, mpp: float, whole: bool = True) -> Flaw:
    """Why a tile is not classified, if it is not. `whole` is of the picture that it is cut from."""
    if not whole and _damage(tile).any():
        return Flaw.UNREADABLE
    if tissue_share(tile) >= MIN_TISSUE:
        return flaw_of(tile, mpp)
    # Black ink has no colour, so it is not tissue; but neither is it glass.
    dark = np.mean(tile[::4, ::4, 1] < 128) >= MIN_TISSUE
    flaw = flaw_of(tile, mpp) if dark else Flaw.NONE
    return flaw if flaw in (Flaw.PEN, Flaw.OPAQUE) else Flaw.GLASS


def status_with(gaps: Ints) -> Status:
    return Status.PARTLY_READ if (gaps == Flaw.UNREADABLE).any() else Status.EXAMINED


def _damage(pixels: Pixels) -> Bools:
    """A block of the very grey that stands in for undecodable pixels, which no camera gives."""
    grey = cv2.inRange(pixels, np.array(DAMAGE_COLOUR), np.array(DAMAGE_COLOUR))
    return cv2.morphologyEx(grey, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)) > 0

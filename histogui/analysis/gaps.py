"""The parts of a picture of a slide that cannot be examined. No torch."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from histogui.analysis.scan import Picture, Scan
from histogui.domain.arrays import Bools, Ints, Pixels
from histogui.domain.flaw import Flaw
from histogui.domain.region import Region
from histogui.examples import ink
from histogui.examples.flaws import prevailing, share, survey
from histogui.examples.tissue import MIN_TISSUE, tissue_share
from histogui.results.area import Status
from histogui.results.gaps import cells_at
from histogui.slides import UnreadableArea
from histogui.slides.pyramid import DAMAGE_COLOUR
from histogui.slides.source import Box

_CLEAR_OF_DAMAGE_UM = 16.0
"""A nucleus nearer than this might be cut."""
_INK_CONTEXT_UM = 80.0
_LATTICE = (np.indices((8, 8)).reshape(2, -1).T + 0.5) / 8
"""Points all over a square of side 1."""


def gaps_in(scan: Scan, picture: Picture, region: Region) -> Ints:
    """A map of the flaws in a region that the picture holds."""
    inside = _window(picture, region)
    gaps = survey(picture.pixels[inside], picture.mpp, _covered(scan, region))
    if not picture.whole:
        side = 2 * round(_CLEAR_OF_DAMAGE_UM / picture.mpp) + 1
        near = cv2.dilate(_damage(picture.pixels).astype(np.uint8), np.ones((side, side), np.uint8))
        gaps[share(near[inside] > 0, gaps.shape) > 0] = Flaw.UNREADABLE
    return gaps


def tile_flaws(pixels: Pixels, mpp: float, boxes: Sequence[Box], whole: bool) -> list[Flaw]:
    """For each tile of a picture, why it is not classified, if it is not.

    Tiles overlap, so the picture is surveyed once for all of them; and glass not at all.
    """
    surveyed = cache(lambda: survey(pixels, mpp))
    frame = Box(0, 0, pixels.shape[1], pixels.shape[0])

    def judge(box: Box) -> Flaw:
        tile = pixels[box.within(frame)]
        if not whole and _damage(tile).any():
            return Flaw.UNREADABLE
        tissue = tissue_share(tile) >= MIN_TISSUE
        # Black ink has no colour, so it is not tissue; but neither is it glass.
        if not tissue and np.mean(tile[::8, ::8, 1] < 128) < MIN_TISSUE:
            return Flaw.GLASS
        points = (box.left, box.top) + _LATTICE * (box.width, box.height)
        flaw = prevailing(cells_at(surveyed(), Region(*frame), points))
        return flaw if tissue or flaw in (Flaw.PEN, Flaw.OPAQUE) else Flaw.GLASS

    return [judge(box) for box in boxes]


def status_with(gaps: Ints) -> Status:
    return Status.PARTLY_READ if (gaps == Flaw.UNREADABLE).any() else Status.EXAMINED


def _window(picture: Picture, region: Region) -> tuple[slice, slice]:
    """The picture's rows and columns in the region; at least one, even of a sliver."""
    ends = picture.from_slide(np.array([(region.x, region.y), (region.right, region.bottom)]))
    (left, top), (right, bottom) = ends.round().astype(int).clip(0).tolist()
    left, top = min(left, picture.pixels.shape[1] - 1), min(top, picture.pixels.shape[0] - 1)
    return slice(top, max(bottom, top + 1)), slice(left, max(right, left + 1))


def _covered(scan: Scan, region: Region) -> list[Bools]:
    """From a wider view: a stroke that only cuts the region's corner does not look like one."""
    try:
        wide = scan.read(scan.surroundings(region, _INK_CONTEXT_UM), ink.PIXEL_UM)
    except UnreadableArea:  # the region's own pixels must then do
        return []
    return [mask[_window(wide, region)] for mask in ink.covered(wide.pixels, wide.mpp)]


def _damage(pixels: Pixels) -> Bools:
    """A block of the very grey that stands in for undecodable pixels, which no camera gives."""
    grey = cv2.inRange(pixels, np.array(DAMAGE_COLOUR), np.array(DAMAGE_COLOUR))
    return cv2.morphologyEx(grey, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)) > 0

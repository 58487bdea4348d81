"""Telling empty areas from those worth a network's time."""

import cv2
import numpy as np

from histogui.analysis.scan import Scan
from histogui.domain.arrays import Pixels
from histogui.domain.region import Region
from histogui.examples.ink import is_inky, is_unlit
from histogui.results.area import Status
from histogui.slides import UnreadableArea

GLANCE_MPP = 2.1
"""A lone nucleus is still three pixels wide, and the sensor's noise is averaged away."""

_MIN_CONTRAST = 20
_DARKEST_GLASS = 150


def blank_status(pixels: Pixels) -> Status | None:
    """An `empty_status`, if no pixel stands out; so a smear's scattered cells are never lost."""
    darkest, brightest, _, _ = cv2.minMaxLoc(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
    return None if brightest - darkest >= _MIN_CONTRAST else empty_status(pixels)


def empty_status(pixels: Pixels) -> Status:
    """What an area is that holds nothing to analyse."""
    colour = np.array(cv2.mean(pixels)[:3])
    if is_inky(colour) and not is_unlit(colour):
        return Status.PEN
    return Status.GLASS if colour.mean() >= _DARKEST_GLASS else Status.OPAQUE


def glance(scan: Scan, region: Region) -> Status | None:
    """`blank_status` from a coarse level, where the file stores one that is far cheaper to read."""
    usable = [d for d in scan.slide.info.downsamples if 2 <= d <= GLANCE_MPP / scan.scale.mpp]
    if not usable:
        return None
    try:
        return blank_status(scan.read(region, GLANCE_MPP).pixels)
    except UnreadableArea:  # the fine level may be sound
        return None

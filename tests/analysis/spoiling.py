"""Pictures spoilt as a microscope or a marker pen would spoil them."""

import cv2
import numpy as np

UNGRADABLE_UM = {"nucleus": 4.0, "tile": 12.0}
"""Discs of defocus: half a nucleus wide, which leaves no chromatin, groove or membrane; and wider
than a nucleus, which leaves no nuclei in an epithelium."""

INKS = {
    "black": (0.10, 0.10, 0.12),
    "blue": (0.10, 0.20, 0.65),
    "green": (0.08, 0.40, 0.28),
    "red": (0.80, 0.10, 0.14),
}
"""The share of red, green and blue light that each lets through."""


def defocused(pixels, disc_um, mpp):
    """Each point spread over a disc, and then the sensor's noise, which is always sharp."""
    radius = disc_um / 2 / mpp
    reach = int(np.ceil(radius)) + 1
    disc = (radius + 0.5 - np.hypot(*np.mgrid[-reach : reach + 1, -reach : reach + 1])).clip(0, 1)
    noise = 2 * np.random.default_rng(0).standard_normal(pixels.shape, np.float32)
    return (cv2.filter2D(pixels, -1, disc / disc.sum()) + noise).clip(0, 255).astype(np.uint8)


def inked(pixels, ink, left_um, width_um, mpp):
    """Under an upright stroke. It lies on the coverslip, so its edges are soft."""
    x_um = (np.arange(pixels.shape[1]) + 0.5) * mpp
    depth = (np.minimum(x_um - left_um, left_um + width_um - x_um) / 10 + 0.5).clip(0, 1)
    return (pixels * np.power(INKS[ink], depth[:, None])).astype(np.uint8)

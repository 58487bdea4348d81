"""Laying down stain, and looking at it through a microscope.

Each part of the smear adds to the density of its stain; light is absorbed by the sum.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from histogui.domain.arrays import Floats, Pixels
from histogui.sample.cell import Cell
from histogui.sample.texture import noise, noise_over

GLASS = np.array([253, 250, 247])
# Red, green and blue absorbance per unit of each stain, in the order of `Stains`.
_ABSORBANCE = np.array(
    [(0.60, 0.74, 0.35), (0.62, 0.56, 0.05), (0.68, 1.62, 0.36), (0.07, 0.15, 0.0)]
)
_BLUR_UM = 0.3
_HALO_UM = 0.8
_DRYING_UM = 0.9
OPTICS_REACH_UM = 4 * (_HALO_UM + _BLUR_UM + _DRYING_UM)
_BEARINGS = np.linspace(-np.pi, np.pi, 97)

type Window = tuple[slice, slice]


class Stains(NamedTuple):
    blood: Floats
    cytoplasm: Floats
    chromatin: Floats
    film: Floats
    """Protein and thin colloid on the glass."""


class Canvas:
    """A rectangle of pixels of `mpp` µm, from the pixel (`left`, `top`) of the smear."""

    def __init__(self, left: int, top: int, width: int, height: int, mpp: float) -> None:
        self._mpp = mpp
        self._x_um = (left + 0.5 + np.arange(width)) * mpp
        self._y_um = (top + 0.5 + np.arange(height)) * mpp
        self._edge_um = max(mpp, 0.3)
        self._stains = Stains(*np.zeros((4, height, width), np.float32))

    def add_red_cell(
        self, x_um: float, y_um: float, radius_um: float, density: float, pallor: float
    ) -> None:
        window, dx, dy = self._around(x_um, y_um, 1.15 * radius_um + self._edge_um)
        squash = 1 + 0.09 * math.sin(97 * x_um)
        distance = np.sqrt(
            (dx * squash) ** 2 + ((dy + 0.1 * math.sin(89 * y_um) * dx) / squash) ** 2
        )
        disc = self._inside(radius_um - distance) * density
        disc *= 1 - pallor * np.exp(distance * distance * (-4 / radius_um**2))
        blood = self._stains.blood[window]
        # Red cells press against each other rather than pile up.
        blood[:] = np.maximum(blood, disc) + 0.13 * np.minimum(blood, disc)

    def add_cell(self, cell: Cell) -> None:
        window, dx, dy = self._around(cell.x_um, cell.y_um, cell.reach_um)
        if not (dx.size and dy.size):
            return
        cos, sin = math.cos(cell.angle), math.sin(cell.angle)
        along, across = dx * cos + dy * sin, dy * cos - dx * sin
        long_um, short_um = cell.semi_axes_um
        u, v = along / long_um, across / short_um
        contour = np.interp(np.arctan2(v, u), _BEARINGS, cell.contour(_BEARINGS))
        depth_um = (contour - np.hypot(u, v)) * cell.diameter_um / 2
        grain_x, grain_y = along + cell.seed % 251, across + cell.seed % 241

        frayed_um = depth_um + cell.cytoplasm_um * (
            1 + 0.2 * noise(grain_x, grain_y, 5).clip(-2, 1.5)
        )
        body = cell.cytoplasm * np.sqrt((frayed_um / 3.5).clip(0, 1)) * (frayed_um / 1.2).clip(0, 1)
        cytoplasm = self._stains.cytoplasm[window]
        cytoplasm[:] = np.maximum(cytoplasm, body) + 0.1 * np.minimum(cytoplasm, body)

        density = 1 + 0.19 * noise(grain_x, grain_y, 0.85) + 0.11 * noise(grain_y, grain_x, 2.2)
        density += 0.22 * np.exp(-((depth_um / 0.7) ** 2))  # the membrane
        if cell.groove:
            fold_um = across - 0.7 * u**2 + 0.3
            density += 0.6 * np.exp(-((fold_um / 0.35) ** 2))
            density -= 0.3 * np.exp(-(((fold_um - 0.8) / 0.5) ** 2))
        if cell.inclusion:
            rim_um = 0.52 * short_um - np.hypot((along - 0.15 * long_um) / 1.15, across)
            density += 0.35 * np.exp(-(((rim_um + 0.3) / 0.4) ** 2))
            density *= 1 - 0.72 * self._inside(rim_um)
        self._stains.chromatin[window] += cell.chromatin * density * self._inside(depth_um)

    def photograph(self, film: float) -> Pixels:
        """With `film` from 0, for clean glass, to 1."""
        x, y, stains = self._x_um, self._y_um, self._stains
        fine, coarse = noise_over(x, y, 1.3), noise_over(x, y, 6)
        stains.chromatin[:] += stains.cytoplasm * (0.08 * noise_over(x, y, 23) + 0.04).clip(0)
        stains.cytoplasm[:] *= 1 + 0.11 * fine + 0.15 * coarse
        stains.blood[:] = self._dried(stains.blood, fine, coarse)
        if film:
            wash = (noise_over(x + 5000, y, 330) * 0.3 + 0.4 + 0.08 * noise_over(x, y, 41)).clip(0)
            debris = (fine + 0.5 * coarse + wash - 2.9).clip(0, 0.9) * 9
            stains.film[:] = film * (wash * (1 + 0.2 * fine + 0.15 * coarse) + debris)
        exponent = np.column_stack([-_ABSORBANCE.T, np.log(GLASS)])
        light = cv2.exp(cv2.transform(cv2.merge(list(stains)), exponent))
        light = cv2.GaussianBlur(cv2.convertScaleAbs(light), (0, 0), _BLUR_UM / self._mpp)
        # Microscope cameras sharpen, which leaves a bright halo around dark things.
        soft = cv2.GaussianBlur(light, (0, 0), _HALO_UM / self._mpp)
        return np.asarray(cv2.addWeighted(light, 1.55, soft, -0.55, 0), np.uint8)

    def _dried(self, blood: Floats, fine: Floats, coarse: Floats) -> Floats:
        """Drying dents the red cells, and joins those that touch."""
        spread = cv2.GaussianBlur(blood, (0, 0), _DRYING_UM / self._mpp)
        cover = ((spread - 0.24) * 5 + 0.12 * fine + 0.33 * coarse.clip(-2, 2)).clip(0, 1)
        return np.asarray(cover * np.maximum(blood, 1.1 * spread) * (1 + 0.03 * fine))

    def _around(self, x_um: float, y_um: float, reach_um: float) -> tuple[Window, Floats, Floats]:
        """The pixels near a place, and their offsets from it as a row and a column."""
        columns = slice(*self._x_um.searchsorted((x_um - reach_um, x_um + reach_um)))
        rows = slice(*self._y_um.searchsorted((y_um - reach_um, y_um + reach_um)))
        dx, dy = self._x_um[None, columns] - x_um, self._y_um[rows, None] - y_um
        return (rows, columns), dx.astype(np.float32), dy.astype(np.float32)

    def _inside(self, depth_um: Floats) -> Floats:
        return (depth_um / self._edge_um + 0.5).clip(0, 1)

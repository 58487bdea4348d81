"""A nucleated cell to be drawn, and the shape of its nucleus."""

import math
from dataclasses import dataclass

import numpy as np

from histogui.domain.arrays import Floats, Outline

_HARMONICS = np.arange(3, 8)
_VERTICES = 64


@dataclass(frozen=True)
class Cell:
    """The defaults make a bland follicular cell. Lengths are of the nucleus unless named."""

    x_um: float
    y_um: float
    diameter_um: float = 9.0
    """Of the circle with the same area."""
    elongation: float = 1.1
    """The long axis over the short one."""
    angle: float = 0.0
    """Of the long axis, in radians."""
    irregularity: float = 0.02
    """How far the contour strays from an ellipse, as a share of the radius."""
    chromatin: float = 1.0
    """Its density: about 0.7 in a pale nucleus and 1.6 in a lymphocyte's."""
    groove: bool = False
    inclusion: bool = False
    cytoplasm: float = 0.7
    """Its density; 0 leaves the nucleus bare."""
    cytoplasm_um: float = 4.5
    """How far it reaches beyond the nucleus."""
    seed: int = 0
    """Decides the details of contour and texture."""

    @property
    def semi_axes_um(self) -> tuple[float, float]:
        stretch = math.sqrt(self.elongation)
        return self.diameter_um / 2 * stretch, self.diameter_um / 2 / stretch

    @property
    def reach_um(self) -> float:
        """Nothing of the cell lies farther from its centre."""
        return self.semi_axes_um[0] * (1 + 2 * self.irregularity) + 1.5 * self.cytoplasm_um + 1

    def contour(self, bearings: Floats) -> Floats:
        """The contour's distance from the centre, in a frame where the ellipse is a unit circle."""
        random = np.random.default_rng(self.seed)
        weights = random.uniform(0.3, 1, len(_HARMONICS)) / _HARMONICS**1.5
        phases = random.uniform(0, 2 * np.pi, len(_HARMONICS))
        waves = np.cos(bearings[..., None] * _HARMONICS + phases) @ (weights / weights.sum())
        return np.asarray(1 + 2 * self.irregularity * waves)

    def outline_um(self) -> Outline:
        bearings = np.linspace(0, 2 * np.pi, _VERTICES, endpoint=False)
        long_um, short_um = self.semi_axes_um
        ring = self.contour(bearings) * (
            long_um * np.cos(bearings) + 1j * short_um * np.sin(bearings)
        )
        ring = ring * np.exp(1j * self.angle)
        return np.column_stack([self.x_um + ring.real, self.y_um + ring.imag])

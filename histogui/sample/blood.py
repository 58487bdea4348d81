"""Where a smear's red cells lie: in rouleaux and clumps, thick here and thin there."""

import numpy as np

from histogui.domain.arrays import Bools, Floats
from histogui.sample.cell import Cell
from histogui.sample.texture import noise

_CHAINS_PER_UM2 = 1 / 260
_LONGEST_CHAIN = 14
_DRIFT_UM = 260


def red_cells(
    width_um: float, height_um: float, blood: float, cells: tuple[Cell, ...], seed: int
) -> Floats:
    """Rows of x, y and radius in µm, density, and central pallor. They keep clear of `cells`."""
    random = np.random.default_rng([seed, 1])
    chains = round(width_um * height_um * _CHAINS_PER_UM2 * blood)
    if not chains:
        return np.empty((0, 5))
    shape = chains, _LONGEST_CHAIN
    starts = random.uniform(0, width_um, chains) + 1j * random.uniform(0, height_um, chains)
    headings = random.uniform(0, 2 * np.pi, (chains, 1)) + random.normal(0, 1.15, shape).cumsum(1)
    places = starts[:, None] + (random.uniform(3.5, 6.6, shape) * np.exp(1j * headings)).cumsum(1)

    # Spreading draws the blood out along the slide.
    drift = noise(places.real / 1.8 + 1000 * seed, places.imag + places.real / 6, _DRIFT_UM)
    thickness = 1 / (1 + np.exp(-1.7 * drift[:, :1]))
    lengths = 0.75 + random.exponential(1, (chains, 1)) * (0.4 + 9 * thickness**2)
    kept = np.arange(1, _LONGEST_CHAIN + 1) <= lengths
    rows = np.dstack(
        [
            places.real,
            places.imag,
            random.normal(3.15, 0.25, shape),
            (0.62 + 0.5 * thickness) * random.normal(1, 0.09, shape),
            (1 - thickness) * random.uniform(0.1, 0.75, shape),
        ]
    )[kept]
    return np.asarray(rows[_clear_of(cells, rows)])


def _clear_of(cells: tuple[Cell, ...], rows: Floats) -> Bools:
    from scipy.spatial import KDTree

    clear = np.ones(len(rows), bool)
    tree = KDTree(rows[:, :2])
    for cell in cells:
        room_um = cell.semi_axes_um[0] + max(4, 0.7 * cell.cytoplasm_um + 1)
        clear[tree.query_ball_point((cell.x_um, cell.y_um), room_um)] = False
    return clear

"""Arranging cells as an aspirate has them: in sheets, with strays and white cells between."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from histogui.sample.cell import Cell
from histogui.sample.smear import Smear

_WHITE_CELLS_PER_UM2 = 1 / 45_000
_LARGEST_GROUP_UM = 125.0


def random_smear(
    width_um: float, height_um: float, groups: int, seed: int = 0, blood: float = 0.8
) -> Smear:
    """Every other group, from the first, has the nuclear features of papillary carcinoma."""
    random = np.random.default_rng([seed, 0])
    room_um = min(math.sqrt(width_um * height_um / max(groups, 1)), width_um, height_um)
    radius_um = min(_LARGEST_GROUP_UM, 0.34 * room_um)
    centres = _spread(random, complex(width_um, height_um), groups, margin_um=1.3 * radius_um)
    cells: list[Cell] = []
    for index, centre in enumerate(centres):
        size = 1.0 if index == 0 else random.uniform(0.3, 0.9)
        cells += _sheet(random, centre, radius_um * size, atypical=index % 2 == 0)
    loose = [
        _follicular(random, place, atypical=index % 2 == 0, heading=0, cytoplasm=0.15)
        for index, centre in enumerate(centres)
        for place in centre + radius_um * random.normal(0, 0.8, (7, 2)) @ (1, 1j)
    ]
    for _ in range(round(width_um * height_um * _WHITE_CELLS_PER_UM2)):
        loose.append(_white_cell(random, random.uniform(0, width_um), random.uniform(0, height_um)))
    for cell in loose:
        if all(math.hypot(cell.x_um - it.x_um, cell.y_um - it.y_um) > 22 for it in cells):
            cells.append(cell)
    inside = [
        cell
        for cell in cells
        if min(cell.x_um, cell.y_um, width_um - cell.x_um, height_um - cell.y_um) > cell.diameter_um
    ]
    return Smear(width_um, height_um, tuple(inside), seed, blood)


def _spread(random: Generator, size: complex, count: int, margin_um: float) -> list[complex]:
    """The middle, then each time the loneliest of a few random places."""
    places = [size / 2]
    while len(places) < count:
        corner = size.real - margin_um, size.imag - margin_um
        tries = random.uniform(margin_um, corner, (25, 2)) @ (1, 1j)
        places.append(tries[abs(tries[:, None] - places).min(axis=1).argmax()])
    return places[:count]


def _sheet(random: Generator, centre: complex, radius_um: float, atypical: bool) -> Iterator[Cell]:
    """A lobed sheet: an orderly honeycomb or, if atypical, crowded towards one thick spot."""
    heading = random.uniform(0, np.pi)
    phases = random.uniform(0, 2 * np.pi, 2)
    thick_spot = 0.3 * radius_um * np.exp(1j * random.uniform(0, 2 * np.pi))
    spacing_um = 12.0 if atypical else 9.8
    tries = random.uniform(-1.5, 1.5, (round(160 * (radius_um / spacing_um) ** 2) + 1, 2)) @ (1, 1j)
    bearings = np.angle(tries)
    edge = 0.82 + 0.2 * np.cos(2 * (bearings - heading)) + 0.13 * np.cos(3 * bearings + phases[0])
    edge += 0.08 * np.cos(5 * bearings + phases[1])
    placed = np.empty(0, complex)
    for offset, depth in zip(tries * radius_um, 1 - abs(tries) / edge, strict=True):
        if depth < 0:
            continue
        thickness = math.exp(-((abs(offset - thick_spot) / (0.4 * radius_um)) ** 2)) * atypical
        if abs(placed - offset).min(initial=math.inf) > spacing_um * (1 - 0.25 * thickness):
            placed = np.append(placed, offset)
            cytoplasm = 0.4 + 0.42 * min(1, 2 * depth) + 0.3 * thickness
            yield _follicular(random, centre + offset, atypical, heading, cytoplasm)


def _follicular(
    random: Generator, place: complex, atypical: bool, heading: float, cytoplasm: float
) -> Cell:
    enlarged, elongated, irregular, pale, grooved, included = (
        atypical & (random.random(6) < (0.2, 0.3, 0.3, 0.25, 0.18, 0.05))
    ).tolist()
    diameter_um = 12.6 if enlarged or included else 10.2 if atypical else 8.2
    return Cell(
        x_um=float(place.real),
        y_um=float(place.imag),
        diameter_um=diameter_um * random.normal(1, 0.07),
        elongation=random.uniform(1.4, 1.75) if elongated else random.uniform(1.02, 1.3),
        angle=heading + random.normal(0, 0.7),
        irregularity=random.uniform(0.05, 0.09) if irregular else 0.028,
        chromatin=(0.68 if pale else 0.95 if atypical else 1.1) * random.normal(1, 0.1),
        groove=grooved and not included,
        inclusion=included,
        cytoplasm=cytoplasm * random.normal(1, 0.12),
        cytoplasm_um=2.5 + 5 * min(1, 1.6 * cytoplasm),
        seed=int(random.integers(2**31)),
    )


def _white_cell(random: Generator, x_um: float, y_um: float) -> Cell:
    neutrophil = random.random() < 0.5
    return Cell(
        x_um,
        y_um,
        diameter_um=random.normal(6.8, 0.3),
        elongation=1.3 if neutrophil else 1.05,
        angle=random.uniform(0, np.pi),
        irregularity=0.3 if neutrophil else 0.02,
        chromatin=1.6,
        cytoplasm=0.3 if neutrophil else 0.9,
        cytoplasm_um=3.0 if neutrophil else 1.5,
        seed=int(random.integers(2**31)),
    )

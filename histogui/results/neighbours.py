"""What follows from where items lie. It is worked out on reading, so no seam shows in it.

Centres and distances are in µm, as `Grid.to_um` gives them.
"""

from typing import TYPE_CHECKING

import numpy as np
import shapely

from histogui.domain.arrays import Bools, Floats, Ints
from histogui.domain.geometry import corners
from histogui.domain.region import Region
from histogui.results.area import SEAM_UM
from histogui.results.grid import Grid

# SciPy is imported where it is used, or it would hold up the first picture of a slide.
if TYPE_CHECKING:
    from scipy.spatial import KDTree

LATE_IMPORTS = ["scipy.sparse.csgraph", "scipy.spatial"]
_BAND = 50_000


def seam_doubles(centres: Floats, minor_um: Floats, numbers: Ints, grid: Grid) -> Ints:
    """The rows of nuclei that a neighbouring area holds too, further from its own edge."""
    width, height = grid.step_um
    depth = np.minimum(
        _depth(centres[:, 0] - numbers % grid.columns * width, width),
        _depth(centres[:, 1] - numbers // grid.columns * height, height),
    )
    reach = 2 * SEAM_UM
    near = np.flatnonzero(depth < SEAM_UM + reach)
    a, b = near[_tree(centres[near]).query_pairs(reach, output_type="ndarray").T]
    apart = np.linalg.norm(centres[a] - centres[b], axis=1)
    same = (numbers[a] != numbers[b]) & (apart < np.minimum(minor_um[a], minor_um[b]) / 2)
    return np.unique(np.where(depth[a] < depth[b], a, b)[same])


def nearest_distances(centres: Floats, grid: Grid, known: list[int], gaps: list[Region]) -> Floats:
    """To the nearest other centre; NaN where a nearer one might lie outside the `known` areas, or
    in their `gaps`."""
    distances: Floats = _tree(centres).query(centres, k=[2])[0][:, 0]
    distances[np.isinf(distances)] = np.nan
    unknown = np.ones((grid.rows, grid.columns), np.int32)
    unknown.flat[known] = 0
    if unknown.any():
        distances[_reaches(unknown, grid, centres, np.nan_to_num(distances))] = np.nan
    if gaps:
        distances[_near_gaps(gaps, grid, centres, np.nan_to_num(distances))] = np.nan
    return distances


def group_numbers(centres: Floats, link: float, min_size: int) -> Ints:
    """Numbers, from 1, the chains of `min_size` centres within `link` of another; 0 elsewhere."""
    # In overlapping bands, since a million nuclei in sheets make many times as many pairs.
    order = np.argsort(centres[:, 1]).astype(np.int32)
    heights, links = centres[order, 1], [np.empty((0, 2), np.int32)]
    for start in range(0, len(order), _BAND):
        lowest = heights[start : start + _BAND][-1]
        rows = order[start : np.searchsorted(heights, lowest + link, "right")]
        chains = _chains(len(rows), _tree(centres[rows]).query_pairs(link, output_type="ndarray"))
        leaders = np.empty(len(rows), np.int32)
        leaders[chains] = rows
        links.append(np.column_stack([rows, leaders[chains]]))
    chains = _chains(len(centres), np.concatenate(links))
    large = np.bincount(chains) >= min_size
    return np.asarray((np.cumsum(large) * large)[chains])


def _chains(count: int, pairs: Ints) -> Ints:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(pairs), bool), pairs.T), shape=(count, count))
    return np.asarray(connected_components(links, directed=False)[1])


def _depth(along: Floats, length: float) -> Floats:
    return np.asarray(np.minimum(along, length - along))


def _tree(centres: Floats) -> KDTree:
    from scipy.spatial import KDTree

    return KDTree(centres, balanced_tree=False, compact_nodes=False)


def _near_gaps(gaps: list[Region], grid: Grid, centres: Floats, radii: Floats) -> Ints:
    """The rows whose circles reach a gap."""
    flawed = np.zeros((grid.rows, grid.columns), np.int32)
    flawed.flat[[number for gap in gaps for number in grid.under(gap)]] = 1
    rows = np.flatnonzero(_reaches(flawed, grid, centres, radii))
    tree = shapely.STRtree(shapely.polygons([grid.to_um(corners(gap)) for gap in gaps]))
    return np.asarray(rows[tree.query(shapely.points(centres[rows]), "dwithin", radii[rows])[0]])


def _reaches(marked: Ints, grid: Grid, centres: Floats, radii: Floats) -> Bools:
    """Whether the square around each centre reaches a marked area, by a summed-area table."""
    sums = np.pad(marked.cumsum(0).cumsum(1), (1, 0))

    def cells(points: Floats) -> Ints:
        steps = points / grid.step_um
        return np.asarray(steps.clip(0, (grid.columns - 1, grid.rows - 1)).astype(np.int32).T)

    left, top = cells(centres - radii[:, None])
    right, bottom = cells(centres + radii[:, None]) + 1
    return np.asarray(sums[bottom, right] + sums[top, left] > sums[top, right] + sums[bottom, left])

"""A tile of outlines or, from further away, of the density of nuclei. Runs in any thread.

OpenCV draws, because it takes a tile's outlines in a few calls and frees the interpreter meanwhile.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from histogui.domain.arrays import Floats, Ints, Pixels
from histogui.gui.state.colouring import Colouring, tinted
from histogui.gui.state.tiles import TILE_PX, Tile
from histogui.results.colours import STEPS
from histogui.results.results import Results

COARSEST_OUTLINES_MPP = 1.7
_REACH_UM = 30
_FRACTION_BITS = 4
_FILL_OPACITY = 0.4
_CELL_PX = 4
_BLUR_CELLS = 3
_DENSE_PER_MM2 = 4000


@dataclass(frozen=True, eq=False)
class Look:
    colouring: Colouring
    filled: bool


def draw_nuclei(results: Results, look: Look, tile: Tile) -> Pixels | None:
    """Premultiplied RGBA; None where there is nothing to draw."""
    mpp = results.request.mpp
    near = tile.downsample * mpp <= COARSEST_OUTLINES_MPP
    margin = _REACH_UM / mpp if near else _BLUR_CELLS * _CELL_PX * tile.downsample
    rows = results.inside(tile.region.grown(margin))
    if not len(rows):
        return None
    return (_outlines if near else _density)(results, rows, look, tile)


def _outlines(results: Results, rows: Ints, look: Look, tile: Tile) -> Pixels:
    outlines = results.outlines(rows)
    # OpenCV counts from a pixel's middle, and takes fractions in fixed point.
    vertices = (_in_tile(np.concatenate(outlines), tile) - 0.5) * (1 << _FRACTION_BITS)
    ends = np.cumsum([len(outline) for outline in outlines])
    rings = np.split(vertices.round().astype(np.int32), ends[:-1])
    steps = look.colouring.steps[rows]
    picture = np.zeros((TILE_PX, TILE_PX, 4), np.uint8)
    batches = [
        (
            [*look.colouring.colours[step].tolist(), 255],
            [rings[i] for i in np.flatnonzero(steps == step)],
        )
        for step in np.unique(steps)
    ]
    for colour, batch in batches if look.filled else ():
        wash = [channel * _FILL_OPACITY for channel in colour]
        for ring in batch:  # one by one, or where two overlap would be left empty
            cv2.fillPoly(picture, [ring], wash, cv2.LINE_8, _FRACTION_BITS)
    thickness = 2 if tile.downsample * results.request.mpp < 0.17 else 1
    for colour, batch in batches * 2:  # twice, since OpenCV's smooth lines are faint
        cv2.polylines(picture, batch, True, colour, thickness, cv2.LINE_AA, _FRACTION_BITS)
    return picture


def _density(results: Results, rows: Ints, look: Look, tile: Tile) -> Pixels:
    """The more nuclei, the more opaque; the colour is that of their mean."""
    side = TILE_PX // _CELL_PX + 2 * _BLUR_CELLS
    places = _in_tile(results.shapes.centres[rows], tile) / _CELL_PX + _BLUR_CELLS
    across, down = places.astype(np.int32).clip(0, side - 1).T
    cells = down * side + across

    def smoothed(weights: Floats | None) -> Floats:
        sums = np.bincount(cells, weights, side * side).reshape(side, side).astype(np.float32)
        blurred = cv2.GaussianBlur(sums, (2 * _BLUR_CELLS + 1,) * 2, 0.9)
        return np.asarray(blurred[_BLUR_CELLS:-_BLUR_CELLS, _BLUR_CELLS:-_BLUR_CELLS], np.float32)

    steps = look.colouring.steps[rows].astype(np.float32)
    valued = (steps < STEPS).astype(np.float32)
    counts, with_value = smoothed(None), smoothed(valued)
    mean = (smoothed(steps * valued) / np.maximum(with_value, 1e-6)).round().astype(np.uint8)
    colours = look.colouring.colours[np.where(with_value >= counts / 2, mean, np.intp(-1))]
    cell_mm2 = (_CELL_PX * tile.downsample * results.request.mpp / 1000) ** 2
    return tinted(colours, 0.7 * np.sqrt(np.minimum(counts / cell_mm2 / _DENSE_PER_MM2, 1)))


def _in_tile(points: Floats, tile: Tile) -> Floats:
    return np.asarray((points - (tile.region.x, tile.region.y)) / tile.downsample)

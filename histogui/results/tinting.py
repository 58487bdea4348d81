"""The colour of each tile on the map, and a part of that map. Runs in any thread."""

from dataclasses import dataclass

import numpy as np

from histogui.domain.arrays import Colour, Ints, Pixels
from histogui.domain.region import Region
from histogui.results import ranking
from histogui.results.area import Status
from histogui.results.colours import GAP_COLOURS, GREY, HEAT_RAMP, colour_of, step_of
from histogui.results.results import Results, tile_stride


@dataclass(frozen=True, eq=False)
class Tinting:
    colours: Pixels
    """RGBA for each row of the results; clear where the model has nothing to say."""
    legend: tuple[tuple[str, Colour | None], ...]
    """What each colour on this slide means, apart from the ramp; None for clear."""
    ramped: bool


def tinting(results: Results, key: str | None) -> Tinting:
    """By the probability of one label, else by the class that is called."""
    task = results.card.task
    kinds: list[tuple[str, Colour | None]] = []
    if key is None:
        kinds += [(label.title, colour_of(task, label.key)) for label in task.labels]
        kinds.append(("No feature called", None) if task.multi_label else ("Indeterminate", GREY))
        kind = _called(results)
    else:
        kinds += [("", (red, green, blue)) for red, green, blue in HEAT_RAMP.tolist()]
        kind = step_of(ranking.values(results, key)).astype(np.intp)
    kind[results.unfamiliar], kind[results.not_applicable] = len(kinds), len(kinds) + 1
    kinds += [("Unfamiliar: no call", GAP_COLOURS[Status.UNFAMILIAR]), ("Not applicable", None)]
    palette = np.array([(*rgb, 255) if rgb else (0, 0, 0, 0) for _, rgb in kinds], np.uint8)
    present = (kinds[index] for index in np.unique(kind).tolist())
    return Tinting(palette[kind], tuple(entry for entry in present if entry[0]), key is not None)


def _called(results: Results) -> Ints:
    """Of several features, the weightiest and then likeliest; past the last label if none."""
    count = len(results.card.task.labels)
    weighed = (1 + ranking.weights(results.card)) * results.probabilities[:, :count]
    best = np.where(results.calls, weighed, -1).argmax(axis=1)
    return np.where(results.calls.any(axis=1), best, count)


def draw_map(results: Results, tint: Tinting, region: Region, downsample: float) -> Pixels | None:
    """Tiles overlap by half, so each colours its middle; at the slide's edge, out to that edge."""
    grid, task = results.grid, results.card.task
    stride = np.array([tile_stride(task, grid.mpp_x), tile_stride(task, grid.mpp_y)])
    rows = results.inside(region.grown(1.1 * stride.max()))
    if not len(rows):
        return None
    centres, slide = results.shapes.centres[rows], grid.bounds
    first, last = np.array([slide.x, slide.y]), np.array([slide.right, slide.bottom])
    starts = np.where(centres - first < 1.01 * stride, first, centres - stride / 2)
    ends = np.where(last - centres < 1.01 * stride, last, centres + stride / 2)
    corner = region.x, region.y
    edges = np.hstack([np.floor((starts - corner) / downsample),
                       np.ceil((ends - corner) / downsample)])  # fmt: skip
    width, height = (max(1, round(side / downsample)) for side in (region.width, region.height))
    picture = np.zeros((height, width, 4), np.uint8)
    boxes = edges.clip(0, (width, height) * 2).astype(int).tolist()
    for (left, top, right, bottom), colour in zip(boxes, tint.colours[rows], strict=True):
        picture[top:bottom, left:right] = colour
    return picture

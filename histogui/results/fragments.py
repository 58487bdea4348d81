"""Each piece of tissue, told by its strongest regions: an average would hide a small focus."""

from dataclasses import dataclass

import numpy as np

from histogui.domain.arrays import Ints
from histogui.domain.region import Region
from histogui.results.area import Status
from histogui.results.ranking import weights
from histogui.results.reader import Results, tile_stride

INDETERMINATE = "indeterminate"
MAX_REGIONS = 5


@dataclass(frozen=True)
class StrongRegion:
    """A tile, with its calibrated probability for the label that it was given."""

    id: int
    x: float
    y: float
    label: str
    probability: float


@dataclass(frozen=True)
class Fragment:
    """It has no probability of its own: only those of tiles are calibrated."""

    number: int
    bounds: Region
    leading: str
    """The key of its strongest region's label, else "indeterminate" or "unfamiliar"."""
    strongest: tuple[StrongRegion, ...]
    """The weightiest label first; no two overlap."""
    tiles: int
    indeterminate: int
    unfamiliar: int
    calls: dict[str, int]
    """How many tiles have each label that is called at all."""


def fragments(results: Results) -> tuple[Fragment, ...]:
    """For a task of tiles."""
    rows = results.counted[np.argsort(results.groups[results.counted], kind="stable")]
    breaks = np.flatnonzero(np.diff(results.groups[rows])) + 1
    return tuple(_fragment(results, part) for part in np.split(rows, breaks) if len(part))


def _fragment(results: Results, rows: Ints) -> Fragment:
    keys, calls = results.card.task.keys, results.calls[rows]
    stride = tile_stride(results.card.task, results.request.mpp)
    centres = results.shapes.centres[rows]
    (left, top), (width, height) = centres.min(axis=0).tolist(), np.ptp(centres, axis=0).tolist()
    strongest = _strongest(results, rows, stride)
    uncalled = int(np.count_nonzero(~calls.any(axis=1)))
    unfamiliar = int(np.count_nonzero(results.unfamiliar[rows]))
    # A few tiles of nothing notable do not speak for tissue that is mostly in doubt.
    notable = calls[:, weights(results.card) > 0].any()
    if notable or uncalled < len(rows) / 2:
        leading = strongest[0].label
    else:
        leading = Status.UNFAMILIAR.value if unfamiliar > uncalled / 2 else INDETERMINATE
    return Fragment(
        number=int(results.groups[rows[0]]),
        bounds=Region(left, top, width, height).grown(stride),
        leading=leading,
        strongest=strongest,
        tiles=len(rows),
        indeterminate=uncalled - unfamiliar,
        unfamiliar=unfamiliar,
        calls={key: n for key, n in zip(keys, calls.sum(axis=0).tolist(), strict=True) if n},
    )


def _strongest(results: Results, rows: Ints, stride: float) -> tuple[StrongRegion, ...]:
    places, labels = np.nonzero(results.calls[rows])
    rows = rows[places]
    centres, probabilities = results.shapes.centres[rows], results.probabilities[rows, labels]
    order = np.lexsort((-probabilities, -weights(results.card)[labels]))
    regions: list[StrongRegion] = []
    while len(order) and len(regions) < MAX_REGIONS:
        best = order[0]
        x, y = centres[best].tolist()
        key, probability = results.card.task.keys[labels[best]], float(probabilities[best])
        regions.append(StrongRegion(int(results.ids[rows[best]]), x, y, key, probability))
        order = order[np.abs(centres[order] - centres[best]).max(axis=1) > 1.99 * stride]
    return tuple(regions)

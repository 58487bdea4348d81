"""A segmenter's outlines against a field's true nuclei: F1 at an IoU of a half."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from histogui.catalog.card import Figures, Material, ModelCard
from histogui.domain.arrays import Bools, Floats, Ints
from histogui.examples.crop import resample
from histogui.examples.example import Examples
from histogui.networks.device import Device
from histogui.networks.maskrcnn import NucleiNetwork
from histogui.networks.segmenter import detect
from histogui.training.figures import known_figures
from histogui.training.mosaic import Field

SCORE_GRID = np.arange(0.3, 0.91, 0.025).round(3)


@dataclass(frozen=True)
class Matches:
    scores: Floats
    hits: Bools
    """Per outline, whether it is a true nucleus that no likelier outline has claimed."""
    nuclei: int


def match_field(network: NucleiNetwork, device: Device, mpp: float, field: Field) -> Matches:
    factor = field.mpp / mpp
    outlines, scores = detect(network, device, resample(field.pixels, factor), SCORE_GRID[0])
    return Matches(scores, match(outlines / factor, field.instances), int(field.instances.max()))


def match(outlines: Floats, instances: Ints) -> Bools:
    """Judged on the field's own pixels. Above an IoU of a half, a match is unique."""
    areas = np.bincount(instances.ravel())
    hits, claimed = np.zeros(len(outlines), bool), set()
    for n, outline in enumerate(outlines):
        left, top = outline.min(axis=0).astype(int)
        right, bottom = outline.max(axis=0).astype(int) + 1
        under = instances[top:bottom, left:right]
        ys, xs = np.indices(under.shape) + 0.5
        inside = under[shapely.contains_xy(shapely.Polygon(outline), xs + left, ys + top)]
        shared = np.bincount(inside, minlength=len(areas))[1:]
        for number in np.flatnonzero(2 * shared > len(inside) + areas[1:] - shared):
            hits[n] = number not in claimed
            claimed.add(number)
    return hits


def pooled(matches: Sequence[Matches], min_score: float) -> dict[str, float]:
    found = sum(int((each.scores >= min_score).sum()) for each in matches)
    hits = sum(int(each.hits[each.scores >= min_score].sum()) for each in matches)
    nuclei = sum(each.nuclei for each in matches)
    return {
        "f1": 2 * hits / max(found + nuclei, 1),
        "precision": hits / max(found, 1),
        "recall": hits / max(nuclei, 1),
        "nuclei": nuclei,
    }


def best_min_score(by_source: Mapping[str, Sequence[Matches]]) -> float:
    """The least score with the best F1. Each data set counts alike, however many its nuclei."""
    scores = [sum(pooled(own, least)["f1"] for own in by_source.values()) for least in SCORE_GRID]
    return float(SCORE_GRID[np.argmax(scores)])


def with_figures(
    card: ModelCard, examples: Examples, matches: Mapping[int, Matches], same_slides: bool
) -> ModelCard:
    """The card with the figures of these matches, which are keyed by their example's index."""

    def figures(rows: list[int]) -> Figures:
        groups = len({examples.items[n].group for n in rows})
        return Figures(
            method="Outlines of the test fields, pooled, matched at an IoU above 0.5",
            material=Material(
                items=len(rows), groups=groups, same_slides=same_slides, local=examples.local
            ),
            overall=known_figures(pooled([matches[n] for n in rows], card.min_confidence)),
        )

    by_source: dict[str, list[int]] = defaultdict(list)
    for n in matches:
        by_source[examples.items[n].source].append(n)
    each = {source: figures(rows) for source, rows in by_source.items() if len(by_source) > 1}
    return card.model_copy(update={"figures": figures(list(matches)), "figures_by_source": each})

"""Colours for numbers. Each ramp can be read with any colour blindness, and on any stain."""

from dataclasses import dataclass

import numpy as np

from histogui.domain.arrays import Floats, Ints, Pixels
from histogui.results import ranking
from histogui.results.colours import STEPS, ramp, step_of
from histogui.results.results import Results

PLAIN_RGB = (0, 215, 235)
NO_CALL_RGB = (235, 235, 235)


def tinted(colours: Pixels, opacity: Floats) -> Pixels:
    """Premultiplied RGBA."""
    alpha = opacity[..., None]
    return np.concatenate([colours * alpha, 255 * alpha], axis=-1).astype(np.uint8)


OUTLINE_RAMP = ramp((0, 140, 255), PLAIN_RGB, (255, 235, 60), (255, 120, 0))


@dataclass(frozen=True, eq=False)
class Colouring:
    steps: Ints
    """A place in `colours` for each row of the results."""
    colours: Pixels
    """One colour, or the ramp and then one for rows that have no value."""
    ends: tuple[str, str] | None
    """What the ends of the ramp stand for."""


def colouring(results: Results, feature: str | None, model_shown: bool) -> Colouring:
    """Probabilities span the ramp from 0 to 1; anything else, its range on this slide."""
    plain = Colouring(np.zeros(len(results.ids), np.uint8), np.array([PLAIN_RGB], np.uint8), None)
    measured = feature in ranking.MEASUREMENTS
    if not measured and not (model_shown and results.card.task.labels):
        return plain
    values = ranking.values(results, feature)
    known = np.isfinite(values) if measured else results.targets & ~results.unfamiliar
    if not known.any():
        return plain
    low, high, ends = 0.0, 1.0, ("0%", "100%")
    if measured or not feature:
        sample = values[known]
        low, high = np.percentile(sample[:: len(sample) // 10_000 + 1], (2, 98)).tolist()
        ends = (f"{low:.3g}", f"{high:.3g}") if measured else ("low", "high")
    steps = np.where(known, step_of((values - low) / max(high - low, 1e-6)), STEPS)
    return Colouring(steps, np.vstack([OUTLINE_RAMP, NO_CALL_RGB]).astype(np.uint8), ends)

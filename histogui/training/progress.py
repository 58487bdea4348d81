"""What a training run tells of itself. Light enough for the window to import."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from histogui.domain.progress import Progress, Report

_STEPS = 1000


class EpochScore(NamedTuple):
    """All but `loss` are on held-out examples, and NaN in a fit that holds none out."""

    loss: float = math.nan
    held_out_loss: float = math.nan
    auc: float = math.nan
    ece: float = math.nan

    def known(self) -> dict[str, float]:
        return {name: round(v, 4) for name, v in self._asdict().items() if math.isfinite(v)}


type Curves = dict[str, tuple[EpochScore, ...]]
"""The learning curves of each fit, by its name, in order."""


@dataclass(frozen=True)
class TrainingProgress(Progress):
    curves: Curves


class Tracker:
    """Turns the progress of a run's several fits into that of the whole."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._finished = 0
        self.expected = 1
        """How many fits the run takes in all, as far as is known."""
        self.curves: Curves = {}

    def advance(self, name: str, share: float, scores: Sequence[EpochScore]) -> None:
        self.curves[name] = tuple(scores)
        done = (self._finished + share) / max(self.expected, self._finished + 1)
        self._report(TrainingProgress(name, round(done * _STEPS), _STEPS, dict(self.curves)))

    def finish(self, name: str, scores: Sequence[EpochScore]) -> None:
        self.advance(name, 1.0, scores)
        self._finished += 1

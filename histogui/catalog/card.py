"""`card.json`: all that is known of a model but its weights."""

import hashlib
from typing import Literal

import numpy as np
from pydantic import AwareDatetime, BaseModel, ConfigDict, JsonValue, PositiveInt

from histogui.domain import stains
from histogui.domain.arrays import Floats
from histogui.domain.task import NOT_TARGET, Label, Task

CARD_FORMAT = 1


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Architecture(_Part):
    backbone: str
    """A timm architecture's name."""
    stages: PositiveInt | None = None
    """How many of the backbone's stages are kept; None keeps all."""
    measurements: bool = False
    """Whether the head also sees measurements of the nucleus."""
    trim: bool = False
    """Whether a nucleus that fits in the central three quarters is seen without the rest."""
    papers_head: bool = False
    """Without measurements: whether the head is the papers', which reads no peaks."""
    four_turns: bool = False
    """Whether a prediction is the mean over a picture's four quarter turns."""


class Preprocessing(_Part):
    """The network sees the central `view_px` of a task's example, resampled to `input_px`."""

    view_px: PositiveInt
    input_px: PositiveInt


class Material(_Part):
    """The unseen examples on which something was measured."""

    items: int
    groups: int
    same_slides: bool = False
    """The split cut through groups, so the figures flatter the model."""
    local: bool = False
    """The examples are this lab's own check votes."""


class Calibration(_Part):
    """Each output's logit becomes slope · logit + intercept."""

    slopes: tuple[float, ...]
    intercepts: tuple[float, ...]
    material: Material
    seen_groups: tuple[str, ...] = ()
    """Groups that only the calibration has seen. A fine-tuned descendant is free of them."""


class Figures(_Part):
    """Held-out figures, named as in `histogui evaluate --json`."""

    method: str
    material: Material
    overall: dict[str, float]
    per_label: dict[str, dict[str, float]] = {}
    confusion: dict[str, list[list[int]]] = {}
    """Rows are the truth. One 2×2 matrix per label, or one of all classes under "all"."""
    reliability: dict[str, list[tuple[float, float, int]]] = {}
    """Per label, each filled bin's mean probability, observed frequency and count."""
    coverage: list[tuple[float, float, float]] = []
    """Single-label: a least confidence, the share that reaches it, and that share's accuracy."""


class ModelCard(_Part):
    format: int = CARD_FORMAT
    name: str
    version: str
    """Changes whenever any output could. Every result names it."""
    weights_sha256: str | None = None
    """Set with the version. Weights with one wrong byte would load, and give wrong answers."""
    created: AwareDatetime
    task: Task
    architecture: Architecture
    preprocessing: Preprocessing | None = None
    """None for a segmenter, which takes tiles of any size at the task's scale."""
    rejects: bool = False
    """Whether there is a last, further output for "not a target cell"."""
    link: Literal["identity", "spa"] = "identity"
    """How the network's outputs become logits."""
    stain: str | None = None
    calibration: Calibration | None = None
    thresholds: dict[str, float] = {}
    """Per label of a multi-label task, the probability from which the model calls it present."""
    min_confidence: float = 0.0
    """Below it, a single-label prediction is indeterminate and an outline is dropped."""
    not_validated: tuple[str, ...] = ()
    """Labels too near chance on unseen groups: they make no call and do not count in ranking."""
    figures: Figures | None = None
    figures_by_source: dict[str, Figures] = {}
    """The same for each data set, where there were several."""
    unfamiliar_above: float | None = None
    """A region whose items' median strangeness exceeds this is unlike the training data."""
    limits: tuple[str, ...] = ()
    credits: tuple[str, ...] = ()
    command: str = ""
    settings: dict[str, JsonValue] = {}
    curves: dict[str, list[dict[str, float]]] = {}
    """For each fit of the training run, the loss and held-out figures of each epoch."""
    seed: int = 0
    parent: str | None = None
    """The version that this one was fine-tuned from."""
    seen_groups: tuple[str, ...] = ()
    """`group_hash` of each group that this model or an ancestor has seen."""
    unseen_split: str | None = None
    """Names a table's test rows that it has not seen, though it saw others of their groups."""

    @property
    def outputs(self) -> tuple[Label, ...]:
        """The labels of the probability columns, in order."""
        return (*self.task.labels, NOT_TARGET) if self.rejects else self.task.labels

    @property
    def checked_locally(self) -> bool:
        return self.calibration is not None and self.calibration.material.local

    def threshold(self, key: str) -> float:
        """The least probability at which a label is called; a class must also be the likeliest."""
        is_class = self.task.kind == "single-label" and key in self.task.keys
        return self.min_confidence if is_class else self.thresholds.get(key, 0.5)

    def in_another_lab(self) -> ModelCard:
        """The same card, for readers to whom the material that it was checked on is not local."""

        def foreign[Measured: (Calibration, Figures)](measured: Measured) -> Measured:
            material = measured.material.model_copy(update={"local": False})
            return measured.model_copy(update={"material": material})

        update = {
            "calibration": self.calibration and foreign(self.calibration),
            "figures": self.figures and foreign(self.figures),
        }
        return self.model_copy(update=update)

    def is_other_stain(self, stain: str) -> bool:
        """Then all of a slide is unfamiliar. A model that only outlines has no call to withhold."""
        return bool(self.task.labels) and stains.differ(self.stain, stain)

    def is_unfamiliar(self, strangeness: Floats) -> bool:
        """Of a whole region's items: one odd nucleus is what the reader is looking for."""
        limit = self.unfamiliar_above
        if limit is None or not len(strangeness):
            return False
        # A count is far quicker than a median, and settles all but a tie.
        majority = 2 * int(np.count_nonzero(strangeness > limit)) - len(strangeness)
        return majority > 0 if majority else bool(np.median(strangeness) > limit)


def group_hash(group: str) -> str:
    """Stands for a case or slide in a card, which may leave the lab."""
    return hashlib.sha256(group.encode()).hexdigest()[:16]

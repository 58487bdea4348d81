"""What is asked about a nucleus or a tile. A task is data: nothing else knows the built-in ones."""

from dataclasses import dataclass
from typing import Literal

from histogui.domain.region import PLAUSIBLE_MPP

Unit = Literal["nucleus", "tile"]
Kind = Literal["single-label", "multi-label", "outlines"]

MAX_LABELS = 1000
SIDES_PX = range(8, 8192 + 1)
_MAX_NAME = 200


@dataclass(frozen=True)
class Label:
    key: str
    """As in tables and in `p_<key>` columns."""
    title: str
    """As the reader sees it."""
    weight: float = 1.0
    """How much it counts when items are ranked for the reader's attention."""


@dataclass(frozen=True)
class Task:
    """An example of a task is a square picture of `size_px` pixels at `mpp` µm/px.

    Of two classes, the second is the positive one. `mpp` is None for a task that was learnt
    from pictures of unknown scale, whose models cannot analyse a slide.
    """

    name: str
    title: str
    unit: Unit
    kind: Kind
    labels: tuple[Label, ...]
    mpp: float | None
    size_px: int = 224

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(label.key for label in self.labels)

    @property
    def multi_label(self) -> bool:
        return self.kind == "multi-label"

    @property
    def objection(self) -> str | None:
        """What rules out a task from a file, in words that follow "a task with"."""
        if self.kind != "outlines" and not 0 < len(self.labels) <= MAX_LABELS:
            return f"no labels or over {MAX_LABELS:,}"
        if len(set(self.keys)) < len(self.keys):
            return "two labels of one name"
        if self.size_px not in SIDES_PX:
            return f"pictures outside {SIDES_PX[0]} to {SIDES_PX[-1]:,} pixels a side"
        if self.mpp is not None and not PLAUSIBLE_MPP[0] <= self.mpp <= PLAUSIBLE_MPP[1]:
            return "a scale outside {:g} to {:g} µm/px".format(*PLAUSIBLE_MPP)
        if len(self.name) > _MAX_NAME:
            return f"a name of over {_MAX_NAME} letters"
        return None


NOT_TARGET = Label("not_target", "Not a target cell", weight=0)
"""A further output of a nucleus model that has learnt to know white cells and debris."""

NUCLEI = Task("nuclei", "Nuclear outlines", "nucleus", "outlines", (), mpp=0.5)

THYROID = Task(
    "thyroid",
    "Thyroid smear: nuclear features",
    "nucleus",
    "multi-label",
    (
        Label("elongation", "Elongation"),
        Label("grooves", "Grooves"),
        Label("inclusion", "Intranuclear inclusion", weight=2),
        Label("glassy", "Ground-glass nucleus"),
        Label("crowding", "Crowding"),
        Label("wrinkled", "Wrinkled membrane"),
        Label("enlargement", "Enlargement"),
        Label("irregular", "Irregular contour"),
        Label("overlapping", "Overlapping"),
    ),
    mpp=0.16,
)

COLORECTAL = Task(
    "colorectal",
    "Colorectal biopsy: tissue classes",
    "tile",
    "single-label",
    (
        Label("Normal", "Normal mucosa", weight=0),
        Label("Polyp", "Polyp"),
        Label("Serrated adenoma", "Serrated adenoma", weight=2),
        Label("Low-grade IN", "Low-grade intraepithelial neoplasia", weight=3),
        Label("High-grade IN", "High-grade intraepithelial neoplasia", weight=4),
        Label("Adenocarcinoma", "Adenocarcinoma", weight=5),
        Label("Other tissue", "Other tissue", weight=0),
    ),
    mpp=1.4,
)

SERRATED = Task(
    "serrated",
    "Serrated polyp: HP or SSA/SSL",
    "tile",
    "single-label",
    (Label("HP", "Hyperplastic polyp", weight=0), Label("SSA", "SSA/SSL")),
    mpp=1.25,
)

BUILT_IN = {task.name: task for task in (THYROID, COLORECTAL, SERRATED, NUCLEI)}

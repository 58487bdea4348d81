"""What was found in one area of a slide: the unit of work, and of storage."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from histogui.domain.arrays import Floats, Ints, Outline
from histogui.domain.geometry import Shapes

SEAM_UM = 3.0
"""An area also keeps the nuclei centred this far outside it, since two views of a nucleus on a
seam may each put it in the other's area. Reading drops the doubles."""

STRANGENESS = 6
"""In an area's table the shape comes before this column, and the probabilities after it.
A screening model's strangeness and probabilities follow those."""


class Status(StrEnum):
    EXAMINED = "examined"
    GLASS = "glass"
    OPAQUE = "opaque"
    PEN = "pen"
    BLURRED = "blurred"
    UNREADABLE = "unreadable"
    PARTLY_READ = "partly-read"
    """Only of a stored area: it is examined, but for gaps that another try might read."""
    # These two are never stored: they are found on reading.
    UNFAMILIAR = "unfamiliar"
    NOT_ANALYSED = "not-analysed"

    @property
    def final(self) -> bool:
        """Whether analysing a stored area again would change nothing."""
        return self not in (Status.UNREADABLE, Status.PARTLY_READ)


@dataclass(frozen=True)
class Area:
    number: int
    status: Status
    table: Floats
    """A row per item, as `tabulate` makes it; flat when it comes from the file."""
    gaps: Ints | None = None
    """Its map of flaws, if some of it was not examined. No item lies there."""

    @staticmethod
    def empty(number: int, status: Status) -> Area:
        return Area(number, status, np.empty(0, np.float32))


type Examined = tuple[Area, Sequence[Outline]]
"""An area with its items' outlines, in level-0 pixels."""


def tabulate(shapes: Shapes, strangeness: Floats, probabilities: Floats) -> Floats:
    sizes = shapes.area_um2, shapes.major_um, shapes.minor_um, shapes.circularity
    return np.column_stack([shapes.centres, *sizes, strangeness, probabilities]).astype(np.float32)


def shapes_of(table: Floats) -> Shapes:
    return Shapes(table[:, :2], *table[:, 2:STRANGENESS].T)

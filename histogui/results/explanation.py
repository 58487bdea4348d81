"""Why a model says what it does of one nucleus, tile or region."""

from dataclasses import dataclass

from histogui.domain.arrays import Floats, Pixels
from histogui.domain.region import Region
from histogui.results.results import Results


@dataclass(frozen=True)
class Explanation:
    region: Region
    """The square of the slide that the picture and each heatmap cover."""
    picture: Pixels
    """What the network saw."""
    heatmaps: dict[str, Floats]
    """Grad-CAM by label key, each the picture's size and in [0, 1]."""


@dataclass(frozen=True, eq=False)
class Heat:
    """Grad-CAM of one label over a region, in [0, 1]."""

    key: str
    region: Region
    values: Floats


@dataclass(frozen=True, eq=False)
class RegionOpinion:
    """A region has no probability of its own, so it is told by its strongest tile."""

    tiles: Results
    """They are in no file, and have no outlines."""
    row: int
    place: Region
    """Of that row's tile."""
    heat: Heat | None
    """None where the model declines every tile."""
    left_out: str = ""
    """A sentence, if some of the region is blurred, inked or unreadable."""

"""Why a model says what it does of one nucleus or tile."""

from dataclasses import dataclass

from histogui.domain.arrays import Floats, Pixels
from histogui.domain.region import Region


@dataclass(frozen=True)
class Explanation:
    region: Region
    """The square of the slide that the picture and each heatmap cover."""
    picture: Pixels
    """What the network saw."""
    probabilities: Floats
    """Of `card.outputs`."""
    heatmaps: dict[str, Floats]
    """Grad-CAM by label key, each the picture's size and in [0, 1]."""

"""A class or a heatmap has the same colours in the window, in QuPath and in the report."""

import numpy as np

from histogui.domain.arrays import Colour, Floats, Ints, Pixels
from histogui.domain.task import Task
from histogui.results.area import Status

STEPS = 32
GREY = (128, 128, 128)
# Okabe and Ito's colours, which readers with any common colour blindness tell apart.
COLOURS = (
    (0, 158, 115),
    (86, 180, 233),
    (240, 228, 66),
    (230, 159, 0),
    (204, 121, 167),
    (213, 94, 0),
    (0, 114, 178),
)

GAP_COLOURS: dict[str, Colour] = {
    Status.BLURRED: (230, 159, 0),
    Status.PEN: (0, 190, 140),
    Status.OPAQUE: (150, 150, 150),
    Status.UNREADABLE: (213, 60, 0),
    Status.UNFAMILIAR: (40, 40, 40),
    Status.NOT_ANALYSED: (90, 100, 125),
}
"""For each reason why part of a slide was not examined."""


def colour_of(task: Task, key: str) -> Colour:
    """Of two classes the positive one is vermilion, as the last of a graded series is."""
    colours = (COLOURS[1], COLOURS[5]) if len(task.keys) == 2 else COLOURS
    return colours[task.keys.index(key) % len(colours)]


def ramp(*stops: Colour) -> Pixels:
    """`STEPS` colours through the stops."""
    places = np.linspace(0, len(stops) - 1, STEPS)
    channels = [np.interp(places, range(len(stops)), channel) for channel in np.transpose(stops)]
    return np.column_stack(channels).astype(np.uint8)


def step_of(shares: Floats) -> Ints:
    return np.asarray((np.nan_to_num(shares).clip(0, 1) * (STEPS - 1)).round().astype(np.uint8))


def heat_opacities(heatmap: Floats) -> Floats:
    """Cold parts are clear, so that the cell shows through."""
    return np.asarray(heatmap.clip(0, 1) ** 0.6)


HEAT_RAMP = ramp((40, 60, 200), (0, 190, 200), (255, 235, 60), (255, 90, 0))

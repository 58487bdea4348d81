"""A key nucleus or tile: among its neighbours, with its heatmap, and its probabilities."""

import cv2
import numpy as np
from reportlab.platypus import Flowable, Spacer

from histogui.domain.drawing import bounds
from histogui.domain.geometry import halo
from histogui.report.figures import Figure, Ring, bar, blended, square_on, view
from histogui.report.key_items import KeyItem
from histogui.report.layout import MODEL, Cell, Story, beside
from histogui.report.lettering import MUTED, shortened, text
from histogui.results import wording
from histogui.results.colours import HEAT_RAMP, heat_opacities, step_of
from histogui.slides import Slide, UnreadableArea, open_slide

_NEIGHBOURS_UM = 48.0
"""The same for every nucleus, so that a large one looks large."""
_NEIGHBOUR_TILES = 2
_HEAT_OPACITY = 0.55
_BETWEEN = 3


def card_of(key: KeyItem, width: float) -> Story:
    side = (width - _BETWEEN) / 2
    with open_slide(key.results.request.slide) as slide:
        pictures = _among_neighbours(slide, key, side), "", _heated(slide, key, side)
    x, y = key.centre
    place = f"{shortened(key.finding.slide, 28)} at {x:.0f}, {y:.0f}"
    if key.results.card.task.unit == "nucleus":
        place += f" · {key.results.shapes.area_um2[key.row]:.0f} µm²"
    called = key.results.calls[key.row, key.results.card.task.labels.index(key.label)]
    return [
        text(f"{key.number} · {key.label.title}" + " (not called)" * (not called), "strong"),
        beside([pictures], (side, _BETWEEN, side)),
        Spacer(0, 1.5),
        text(place, "faint"),
        Spacer(0, 1.5),
        _probabilities(key, width),
    ]


def _among_neighbours(slide: Slide, key: KeyItem, side: float) -> Figure:
    results, outline = key.results, key.outline
    if results.card.task.unit == "nucleus":
        region = square_on(slide, *key.centre, _NEIGHBOURS_UM / results.request.mpp)
        outline = halo(outline)
    else:
        region = square_on(slide, *key.centre, _NEIGHBOUR_TILES * bounds(outline).width)
    room = side, side
    return Figure(view(slide, region, room), region, room, [Ring(outline)], results.grid.mpp_x)


def _heated(slide: Slide, key: KeyItem, side: float) -> Cell:
    from histogui.analysis.explain import explain  # only now is torch worth its seconds

    try:
        explained = explain(key.results.request, key.outline, [key.label.key])
    except UnreadableArea:
        return text("No heatmap: the slide cannot be read here.", "faint")
    pixels = view(slide, explained.region, (side, side))
    heat = np.asarray(cv2.resize(explained.heatmaps[key.label.key], pixels.shape[1::-1]), float)
    pixels = blended(pixels, HEAT_RAMP[step_of(heat)], _HEAT_OPACITY * heat_opacities(heat))
    return Figure(pixels, explained.region, (side, side), mpp=key.results.grid.mpp_x)


def _probabilities(key: KeyItem, width: float) -> Flowable:
    results, card = key.results, key.results.card
    widths = 0.74 * width - 21, 0.26 * width, 21
    rows: list[list[Cell]] = []
    for column, label in enumerate(card.task.labels):
        if label.key not in card.not_validated:
            given = float(results.probabilities[key.row, column])
            call = results.calls[key.row, column]
            role = "called" if call else "small"
            meter = bar(
                given, widths[1], MODEL if call else MUTED, card.threshold(label.key) or None
            )
            rows.append(
                [text(label.title, role), meter, text(wording.percent(given), role, right=True)]
            )
    return beside(rows, widths, "MIDDLE")

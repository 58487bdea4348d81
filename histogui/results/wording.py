"""Numbers and model cards, in a pathologist's words."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

from histogui.domain.screening import SCREENS
from histogui.domain.task import Label, Task

if TYPE_CHECKING:
    from histogui.catalog.card import ModelCard
    from histogui.results.results import Results

NOT_VALIDATED = "not validated"


def percent(probability: float) -> str:
    """Never 0% or 100%, which no model knows."""
    return "<1%" if probability < 0.01 else ">99%" if probability > 0.99 else f"{probability:.0%}"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def items(count: int, card: ModelCard) -> str:
    """Not "follicular cells": the segmenter finds white cells too."""
    return counted(count, "tile" if card.task.unit == "tile" else "nucleated cell")


def nuclei(count: int) -> str:
    return counted(count, "nucleus", "nuclei")


def examples(count: int, task: Task) -> str:
    """What a model of the task learns from, and is measured on."""
    if task.kind == "outlines":
        return counted(count, "region")
    return counted(count, "tile") if task.unit == "tile" else nuclei(count)


def measured(value: float) -> str:
    if math.isnan(value):
        return "–"
    return f"{value:.{0 if value >= 100 else 1 if value > 1 else 2}f}"


def round_length(longest: float) -> float:
    """For a scale bar: the greatest of 1, 2 and 5 times a power of ten, up to `longest`."""
    decade = 10.0 ** math.floor(math.log10(longest))
    return next((step * decade for step in (5, 2) if step * decade <= longest), decade)


def length(um: float) -> str:
    return f"{um / 1000:g} mm" if um >= 1000 else f"{um:g} µm"


def area(mm2: float) -> str:
    return f"{mm2:,.1f} mm²" if mm2 >= 10 else f"{mm2:.2g} mm²"


def time_left(seconds: float) -> str:
    if seconds < 55:
        return f"about {max(5, 5 * round(seconds / 5))} s left"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"about {hours} h {minutes} min left" if hours else f"about {minutes} min left"


def titled(label: Label, card: ModelCard) -> str:
    return f"{label.title} ({NOT_VALIDATED})" if label.key in card.not_validated else label.title


def caveat(results: Results, row: int) -> str:
    """Why the model says nothing of an item, else what its numbers are worth."""
    if results.card.is_other_stain(stain := results.request.stain):
        return f"No call: the stain is {stain}, and the model knows {results.card.stain}."
    if results.unfamiliar[row]:
        return "No call: this region is unlike the material that the model learnt from."
    if (reason := results.exclusion(row)) and (screener := results.request.screener):
        name = screener.card.task.name
        return f"Not applicable: the {name} model takes this for {reason.title.lower()}."
    return calibration(results.card)


def alarms(not_applicable: Mapping[str, int], card: ModelCard) -> list[str]:
    """What the screening model has seen that matters more than the question that was asked."""
    return [
        f"{reason.title} is suspected in {counted(count, 'tile')}: see the {screen.task} model."
        for screen in filter(None, [SCREENS.get(card.task.name)])
        for reason in screen.exclusions
        if reason.grave and (count := not_applicable.get(reason.key))
    ]


def calibration(card: ModelCard) -> str:
    """On what the probabilities were made to mean what they say."""
    if card.calibration is None:
        return "Not calibrated, and not checked on your material: read the numbers as an order."
    material = card.calibration.material
    sample = examples(material.items, card.task)
    if material.same_slides:
        measured = f"Calibrated on {sample} from the same slides that it learnt from"
    else:
        measured = f"Calibrated on {sample} from {material.groups:,} unseen cases or fields"
    if card.checked_locally:
        return f"{measured} of your own material."
    stain = f" ({card.stain})" if card.stain else ""
    return f"{measured}{stain}; not checked on your material."

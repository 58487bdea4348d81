"""The two lines under a picture in the gallery."""

from typing import NamedTuple

from histogui.gui.state.item import Item
from histogui.results import ranking, wording


class Caption(NamedTuple):
    title: str
    value: str = ""
    place: str = ""


def caption_of(item: Item, feature: str | None, model_shown: bool) -> Caption:
    """What the item was ranked by, else the model's likeliest call, else its size."""
    results, place = item.results, ""
    nucleus = results.card.task.unit == "nucleus"
    if nucleus and model_shown:  # what belongs to a group can depend on the model's opinion
        place = "grouped" if results.groups[item.row] else "loose"
    if model_shown and results.card.task.labels and feature not in ranking.MEASUREMENTS:
        return Caption(*_opinion(item, feature), place)
    if not nucleus:
        return Caption("")
    name = feature if feature in ranking.MEASUREMENTS else "major_um"
    title, _, unit = ranking.MEASUREMENTS[name].rstrip(")").partition(" (")
    value = wording.measured(ranking.measurement(results, name)[item.row])
    return Caption(title, f"{value} {unit}", place)


def _opinion(item: Item, feature: str | None) -> tuple[str, str]:
    card = item.results.card
    if item.results.unfamiliar[item.row]:
        return "Unfamiliar", ""
    if item.results.not_applicable[item.row]:
        return "Not applicable", ""
    asked = (label for label in card.task.labels if label.key == feature)
    label = next(asked, None) or next(iter(item.calls), None)
    if label is None:
        return "No feature called" if card.task.multi_label else "Indeterminate", ""
    title = wording.NOT_VALIDATED if label.key in card.not_validated else label.title
    return title, wording.percent(item.probabilities[label.key])

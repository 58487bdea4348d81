"""What items can be coloured and ranked by."""

from histogui.catalog.card import ModelCard
from histogui.results import wording
from histogui.results.ranking import MEASUREMENTS


def features(card: ModelCard, model_shown: bool) -> list[tuple[str, str]]:
    """The title and key of each label and measurement."""
    labels = card.task.labels if model_shown else ()
    measurements = MEASUREMENTS if card.task.unit == "nucleus" else {}
    return [
        *((wording.titled(label, card), label.key) for label in labels),
        *((title, key) for key, title in measurements.items()),
    ]

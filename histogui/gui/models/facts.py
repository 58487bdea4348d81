"""A model's card, and how it compares with another, in words."""

from datetime import datetime

from histogui.catalog.card import Figures, ModelCard
from histogui.catalog.model import Model
from histogui.gui.models.shelf import Stock
from histogui.results import wording


def when(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def described(model: Model, stock: Stock) -> dict[str, str]:
    """By heading; what the card does not say is left out."""
    card = model.card
    doubted = [label.title for label in card.outputs if label.key in card.not_validated]
    approvals = [each for each in stock.approvals if each.version == card.version]
    facts = {
        "Lineage": "  →  ".join([*reversed(stock.ancestors(model)), card.version]),
        "Made": when(card.created),
        "Approved": "\n".join(f"{when(each.at)} by {each.reader}" for each in approvals),
        "Probabilities": "" if card.task.kind == "outlines" else wording.calibration(card),
        "Not validated": ", ".join(doubted),
        "Stain": card.stain or "",
        "Scale": f"{card.task.mpp:g} µm/px" if card.task.mpp else "Unknown, so not for slides",
        "Limits, inherited too" if card.parent else "Limits": "\n".join(card.limits),
        "Credits": "\n".join(card.credits),
    }
    return {heading: text for heading, text in facts.items() if text}


def settings(card: ModelCard) -> str:
    given = {"backbone": card.architecture.backbone, **card.settings}
    return " · ".join(f"{k.replace('_', ' ')}: {v}" for k, v in given.items() if v is not None)


def verdict(card: ModelCard, own: Figures, rival: Figures) -> str:
    """Cautious: only intervals that do not overlap count as a difference."""

    def ahead(one: Figures, other: Figures) -> str:
        return ", ".join(
            label.title
            for label in card.outputs
            if one.per_label.get(label.key, {}).get("auc_low", 0)
            > other.per_label.get(label.key, {}).get("auc_high", 1)
        )

    differences = {"better": ahead(own, rival), "worse": ahead(rival, own)}
    clear = [f"Clearly {how} on: {labels}." for how, labels in differences.items() if labels]
    return " ".join(clear) or "No label is clearly better or worse."


def drawbacks(card: ModelCard, in_use: ModelCard | None) -> list[str]:
    """What a reader must know before putting this one in use."""
    doubted = set(card.not_validated).difference(in_use.not_validated if in_use else ())
    silent = ", ".join(label.title for label in card.outputs if label.key in doubted)
    found = [f"It will make no call on labels that are not validated for it: {silent}."]
    unchecked = bool(card.outputs) and not card.checked_locally
    return found * bool(silent) + [wording.calibration(card)] * unchecked

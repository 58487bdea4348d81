"""A model's card and figures, in words and table cells."""

from collections.abc import Mapping
from datetime import datetime

from histogui.catalog.card import Figures, ModelCard
from histogui.catalog.model import Model
from histogui.domain.task import Task
from histogui.gui.models.shelf import Stock
from histogui.gui.state import wording

_NONE = "–"
_OUTLINE_FIGURES = {
    "recall": "Nuclei that it finds",
    "precision": "Outlines that are right",
    "f1": "Both together (F1)",
}


def when(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def examples(count: int, task: Task) -> str:
    if task.kind == "outlines":
        return wording.counted(count, "region")
    return wording.counted(count, *(("tile",) if task.unit == "tile" else ("nucleus", "nuclei")))


def material(figures: Figures, task: Task) -> str:
    found = figures.material
    if found.same_slides:
        return f"{examples(found.items, task)} from slides that it also learnt from"
    one, many = ("case", "cases") if found.local else ("case or field", "cases or fields")
    return f"{examples(found.items, task)} from " + wording.counted(
        found.groups, f"unseen {one}", f"unseen {many}"
    )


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


def scores(card: ModelCard, models: Mapping[str, Figures]) -> list[list[str]]:
    """A header, a row per output and one for the whole; the models stand side by side."""
    measured = list(models.values())
    if card.task.kind == "outlines":
        return [["", *models]] + [
            [title, *(_share(figures.overall.get(key)) for figures in measured)]
            for key, title in _OUTLINE_FIGURES.items()
        ]
    names = [f", {name}" if len(models) > 1 else "" for name in models]
    rows = [["Label", "Present", *(f"{what}{name}" for what in ("AUC", "Error") for name in names)]]
    for label in card.outputs:
        own = [figures.per_label.get(label.key, {}) for figures in measured]
        present = f"{own[0]['present']:,.0f} of {own[0]['answered']:,.0f}" if own[0] else _NONE
        rows.append([wording.titled(label, card), present, *map(_auc, own), *map(_ece, own)])
    whole = [figures.overall for figures in measured]
    aucs = [f"{each['macro_auc']:.2f}" if "macro_auc" in each else _NONE for each in whole]
    return [*rows, ["All labels", "", *aucs, *map(_ece, whole)]]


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


def _auc(scores: Mapping[str, float]) -> str:
    if "auc" not in scores:
        return _NONE
    if "auc_low" not in scores:
        return f"{scores['auc']:.2f} (no interval)"
    return "{auc:.2f} ({auc_low:.2f}–{auc_high:.2f})".format_map(scores)


def _ece(scores: Mapping[str, float]) -> str:
    if "ece" not in scores:
        return _NONE
    return f"{_share(scores['ece'])} ({_share(scores.get('ece_floor'))})"


def _share(value: float | None) -> str:
    return _NONE if value is None else f"{value:.1%}"

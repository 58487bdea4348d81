"""A model's held-out figures, in words and table cells."""

from collections.abc import Mapping

from histogui.catalog.card import Figures, ModelCard
from histogui.domain.task import Task
from histogui.results import wording
from histogui.results.wording import examples

_NONE = "–"
_OUTLINE_FIGURES = {
    "recall": "Nuclei that it finds",
    "precision": "Outlines that are right",
    "f1": "Both together (F1)",
}


def material(figures: Figures, task: Task) -> str:
    found = figures.material
    if found.same_slides:
        return f"{examples(found.items, task)} from slides that it also learnt from"
    one, many = ("case", "cases") if found.local else ("case or field", "cases or fields")
    return f"{examples(found.items, task)} from " + wording.counted(
        found.groups, f"unseen {one}", f"unseen {many}"
    )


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

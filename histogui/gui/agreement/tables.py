"""κ for each label, and for each pair of readers."""

from collections.abc import Sequence

from histogui.domain.task import NOT_TARGET, Task
from histogui.project.concordance import Concordance
from histogui.stats.agreement import Kappa

type Row = Sequence[str]

LABEL_HEADER = ("All readers", "Fleiss’ κ", "95% interval", "Items", "Differ")
PAIR_HEADER = ("Pair", "Cohen’s κ", "95% interval", "Items")


def question_title(task: Task, question: str) -> str:
    return next((x.title for x in (*task.labels, NOT_TARGET) if x.key == question), "Class")


def kappa_cells(kappa: Kappa) -> Row:
    """The value, its interval and the number of items."""
    interval = "{:.2f} to {:.2f}".format(*kappa.interval) if kappa.interval else "–"
    return "–" if kappa.value is None else f"{kappa.value:.2f}", interval, f"{kappa.items:,}"


def pair_rows(found: Concordance, with_model: bool) -> list[Row]:
    pairs = {" and ".join(pair): kappa for pair, kappa in found.readers.cohen.items()}
    if with_model:
        pairs |= {f"{name} and the model": kappa for name, kappa in found.with_model.items()}
    return [(who, *kappa_cells(kappa)) for who, kappa in pairs.items()]

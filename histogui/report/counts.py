"""The model's calls on each slide and on the whole case, each with its denominator."""

from collections.abc import Sequence
from dataclasses import dataclass

from histogui.catalog.card import ModelCard
from histogui.domain.task import Label
from histogui.report.survey import Finding
from histogui.results.pooling import pooled
from histogui.results.summary import Summary, Tally

NO_COUNT = "–"
NO_COUNT_MEANS = "A dash is not a count of 0: the model could assess nothing there."


@dataclass(frozen=True)
class Counts:
    """A table. The first column names the slide."""

    title: str
    header: list[str]
    rows: list[list[str]]

    @property
    def has_dash(self) -> bool:
        return any(NO_COUNT in cells[1:] for cells in self.rows)


def counted_labels(card: ModelCard) -> list[Label]:
    return [label for label in card.task.labels if label.key not in card.not_validated]


def tallies(summary: Summary) -> dict[str, Tally]:
    """By title. Loose nuclei are more often white cells, so they are never added to the others."""
    if nuclei := summary.nuclei:
        return {"Nuclei in groups": nuclei.grouped, "Loose nuclei": nuclei.loose}
    return {"Tiles": summary}


def called(tally: Tally, label: Label) -> str:
    count = tally.calls.get(label.key)
    return NO_COUNT if count is None else f"{count:,} of {tally.assessed:,}"


def by_slide(findings: Sequence[Finding]) -> list[Counts]:
    """Of one model's findings, with a last row for the case."""
    labels = counted_labels(findings[0].results.card)
    whole = tallies(pooled([finding.summary for finding in findings]))
    named = [*((each.slide, tallies(each.summary)) for each in findings), ("Whole case", whole)]
    return [
        Counts(
            title,
            [title, "Found", *(label.title for label in labels)],
            [
                [name, f"{own[title].count:,}", *(called(own[title], label) for label in labels)]
                for name, own in named
            ],
        )
        for title in whole
    ]

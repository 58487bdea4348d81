"""A slide in counts, each with its denominator, and how much of it was looked at."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from histogui.domain.arrays import Ints
from histogui.results.area import Status
from histogui.results.fragments import Fragment, fragments, tally_not_applicable
from histogui.results.request import Request
from histogui.results.results import Results
from histogui.results.screening import exclusions

NOT_EXAMINED: dict[str, str] = {
    Status.BLURRED: "Blurred",
    Status.PEN: "Pen or too thick",
    Status.OPAQUE: "Opaque",
    Status.UNREADABLE: "Unreadable in the file",
    Status.UNFAMILIAR: "Unfamiliar to the model",
    Status.NOT_ANALYSED: "Not analysed",
}
"""Each reason's title, in the order in which they are listed."""


@dataclass(frozen=True)
class Tally:
    """Of `count` items the model `assessed` those that it did not decline."""

    count: int
    assessed: int
    calls: dict[str, int]
    """In how many of the assessed each label is called. There is no entry, which is not a count
    of 0, for a label that is not validated or when nothing was assessed."""


@dataclass(frozen=True)
class Nuclei:
    groups: int
    grouped: Tally
    loose: Tally
    not_target: int
    """These are in no other count."""


@dataclass(frozen=True)
class Summary(Tally):
    """It counts nucleated cells, or tiles of tissue."""

    examined_mm2: float
    glass_mm2: float
    not_examined_mm2: dict[str, float]
    """By reason: a key of `NOT_EXAMINED`."""
    nuclei: Nuclei | None
    fragments: tuple[Fragment, ...] | None
    not_applicable: dict[str, int]
    """By the key of the reason, the tiles that the screening model has set aside."""


def summarise(results: Results) -> Summary:
    mm2: dict[str, float] = defaultdict(float)
    for piece, status in results.coverage():
        mm2[status] += piece.mm2(results.request.mpp)
    tiled = results.card.task.unit == "tile"
    whole = _tally(results, results.counted)
    return Summary(
        count=whole.count,
        assessed=whole.assessed,
        calls=whole.calls,
        examined_mm2=mm2.pop(Status.EXAMINED, 0.0),
        glass_mm2=mm2.pop(Status.GLASS, 0.0),
        not_examined_mm2={str(reason): mm2[reason] for reason in NOT_EXAMINED if reason in mm2},
        nuclei=None if tiled else _nuclei(results),
        fragments=fragments(results) if tiled else None,
        not_applicable=tally_not_applicable(results, results.counted),
    )


def in_words(results: Results) -> str:
    summary = summarise(results)
    things = "nucleated cells" if summary.nuclei else "tiles of tissue"
    gaps = [
        f"{mm2:.3g} mm² {NOT_EXAMINED[reason].lower()}"
        for reason, mm2 in summary.not_examined_mm2.items()
    ]
    found = f"{summary.count:,} {things}; {summary.examined_mm2:.3g} mm² examined."
    for reason in exclusions(results.card.task):
        if count := summary.not_applicable.get(reason.key):
            found += f" Not applicable to {count:,} that look like {reason.title.lower()}."
    if gaps:
        found += f" Not examined: {', '.join(gaps)}."
    return " ".join(filter(None, [found, other_stain(results.request)]))


def other_stain(request: Request) -> str | None:
    """A sentence, if the stated stain is why the model makes no call."""
    card = request.model.card
    if not card.is_other_stain(request.stain):
        return None
    return f"The stain is {request.stain} and the model knows {card.stain}, so it makes no call."


def _nuclei(results: Results) -> Nuclei:
    rows = results.counted
    groups = results.groups[rows]
    return Nuclei(
        groups=int(np.count_nonzero(np.bincount(groups)[1:])),
        grouped=_tally(results, rows[groups > 0]),
        loose=_tally(results, rows[groups == 0]),
        not_target=len(results.asked) - len(rows),
    )


def _tally(results: Results, rows: Ints) -> Tally:
    counts = zip(results.card.task.keys, results.calls[rows].sum(axis=0).tolist(), strict=True)
    assessed = int(np.count_nonzero(~results.declined[rows]))
    calls = {key: count for key, count in counts if key not in results.card.not_validated}
    return Tally(len(rows), assessed, calls if assessed else {})
